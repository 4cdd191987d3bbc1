//! Plays meshes in real engines.

use std::{collections::BTreeMap, fs, path::Path, process::Command, sync::LazyLock};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Bitmap, Compiler, Document, Folder, Time};
use image::{Rgba, RgbaImage};
use serde_json::json;

use super::{
    assert_alike, copy_folder, files_in, game_code, in_a_folder_with, play_in_godot, play_in_love_both_ways,
    run,
    vectors::{self, Vectors},
};
use crate::{expect, flipwire, project_text, repository};

/// Each project with the slots that are replaced, and instants in milliseconds that lie between its frames.
const SHOTS: [(&str, &[&str], &[i64]); 6] = [
    ("book", &["cover"], &[517, 1_351]),
    ("book", &[], &[1_613, 3_847, 4_911, 5_783, 6_109]),
    ("book", &["last_page"], &[4_013, 5_921]),
    ("fish", &[], &[411, 947, 1_583, 3_219]),
    ("butterfly", &[], &[113, 1_747, 3_381, 4_789]),
    ("blends@2x", &[], &[417]),
];

/// The exports, the script, and our own render of each shot. Made once for all the engines.
static FILES: LazyLock<(BTreeMap<String, Vec<u8>>, Vectors)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let spell =
        RgbaImage::from_fn(50, 68, |x, y| Rgba([(x * 5) as u8, (y * 3) as u8, (x / 10 * 60) as u8, 255]));
    spell.save(folder.join("spell.png")).unwrap();
    vectors::write_project(folder);
    write_blends(folder);
    let project = |name: &str| {
        let own = folder.join(format!("{name}.flipwire"));
        if own.exists() { own } else { repository().join(format!("projects/{name}/{name}.flipwire")) }
    };
    for name in ["vectors", "book", "fish", "butterfly", "blends@2x"] {
        let file = format!("{name}.flipmesh");
        expect(flipwire(folder).arg("export").arg(project(name)).args(["--renderer", "cpu", "-o", &file]), 0);
    }
    let mut newer = fs::read(folder.join("blends@2x.flipmesh")).unwrap();
    newer[8] = 2;
    fs::write(folder.join("newer.flipmesh"), newer).unwrap();

    // The manual's game has opened the book and replaced its cover.
    let mut script = vec!["refuse\tnewer.flipmesh".to_owned()];
    let mut open = "book";
    let mut replaced = &["cover"][..];
    for (index, (name, slots, instants)) in SHOTS.into_iter().enumerate() {
        if index > 0 {
            script.extend(replaced.iter().map(|slot| format!("replace\t{slot}")));
            script.extend((name != open).then(|| format!("open\t{name}.flipmesh")));
            script.extend(slots.iter().map(|slot| format!("replace\t{slot}\tspell.png")));
        }
        open = name;
        replaced = slots;
        let mut compiler = Compiler::new(Folder::new(project(name).parent().unwrap()));
        slots
            .iter()
            .for_each(|slot| compiler.set_slot(slot, Bitmap::from_fn([50, 68], |x, y| spell[(x, y)].0)));
        let export =
            Export::new(compiler.compile(&Document::open(&project(name)).unwrap()).output(None).unwrap());
        for &milliseconds in instants {
            let at = Time::new(milliseconds, 1000).unwrap();
            let file = format!("{name}-{milliseconds}.png");
            export
                .write_still(
                    at,
                    &folder.join(format!("ours-{file}")),
                    &mut Renderer::new(Backend::Cpu).unwrap(),
                )
                .unwrap();
            script.extend([format!("seek\t{}", at.seconds()), format!("shot\t{file}")]);
        }
    }
    let vectors = Vectors::new(folder);
    script.push("open\tvectors.flipmesh".to_owned());
    script.extend(vectors.script.iter().cloned());
    fs::write(folder.join("script.txt"), script.join("\n")).unwrap();
    (files_in(folder), vectors)
});

/// A translucent bar in each blend mode, and a blurred one, over two colours. Several engines take `@2x` for a
/// density.
fn write_blends(folder: &Path) {
    let mut nodes = json!({
        "half": ["rect", { "size": [120, 30], "color": "#d0a030", "pivot": [0, 0] }],
        "bar": ["rect", { "size": [20, 50], "color": "#40c0ffa0", "pivot": [0, 0] }],
        "soft": ["blur", { "clip": "@bar" }],
        "way": ["tween", { "from": [90, 0], "to": [95, 10] }],
        "moved": ["transform", { "clip": "@soft", "position": "@way" }],
        "it": ["stack", { "clips": ["@half", "@add_", "@multiply_", "@screen_", "@moved"] }],
    });
    for (index, mode) in ["add", "multiply", "screen"].into_iter().enumerate() {
        nodes[mode] = json!(["blend", { "clip": "@bar", "mode": mode }]);
        nodes[format!("{mode}_")] =
            json!(["transform", { "clip": format!("@{mode}"), "position": [5 + 25 * index, 5] }]);
    }
    let canvas = json!({ "size": [120, 60], "origin": [0, 0], "background": "#603070" });
    fs::write(folder.join("blends@2x.flipwire"), project_text(canvas, &nodes)).unwrap();
}

/// `play` gets a folder with the exports and the script.
fn check(play: impl Fn(&Path)) {
    let (files, vectors) = &*FILES;
    in_a_folder_with(files, |folder| {
        play(folder);
        check_results(folder, vectors);
    });
}

fn check_results(folder: &Path, vectors: &Vectors) {
    let log = fs::read_to_string(folder.join("log.txt")).unwrap();
    let (refusal, reports) = log.split_once('\n').unwrap();
    assert!(refusal.contains("has format 2, but this player reads only 1"), "{refusal}");
    assert_eq!(reports.lines().count(), vectors.reports.len());
    vectors.reports.iter().zip(reports.lines()).for_each(|(report, line)| report.check(line));
    for (name, _, instants) in SHOTS {
        for file in instants.iter().map(|milliseconds| format!("{name}-{milliseconds}.png")) {
            let [ours, theirs] = [format!("ours-{file}"), file.clone()]
                .map(|file| image::open(folder.join(file)).unwrap().into_rgb8());
            assert_alike(&ours, &theirs, &file);
        }
    }
}

fn play_in_chromium(engine: &str, section: &str) {
    check(|folder| {
        fs::write(folder.join("game.js"), game_code("meshes", section)).unwrap();
        run(Command::new("node").arg(repository().join("engines/web/mesh/play.js")).arg(engine).arg(folder));
    });
}

#[test]
fn phaser_plays_meshes() {
    play_in_chromium("phaser", "Phaser");
}

#[test]
fn pixi_plays_meshes() {
    play_in_chromium("pixi", "PixiJS");
}

#[test]
fn love_plays_meshes() {
    play_in_love_both_ways(|play| {
        check(|folder| {
            copy_folder("love-mesh", folder);
            fs::write(folder.join("game.lua"), game_code("meshes", "LÖVE")).unwrap();
            play(folder);
        });
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_plays_meshes() {
    check(|folder| {
        copy_folder("godot-mesh", folder);
        fs::write(folder.join("game.gd"), game_code("meshes", "Godot 4")).unwrap();
        play_in_godot(folder, "60", &[]);
    });
}

#[test]
fn a_preview_page_scrubs_a_clip_with_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let title = "a <b> &amp; {{data}}";
    let folder = folder.path();
    write_blends(folder);
    let text = fs::read_to_string(folder.join("blends@2x.flipwire")).unwrap();
    let outputs = format!(r#""first":"bar",{}:"it""#, json!("</script>"));
    fs::write(folder.join("blends@2x.flipwire"), text.replace(r#""main":"it""#, &outputs)).unwrap();
    expect(
        flipwire(folder).args(["export", ".", "--renderer", "cpu", "-o", &format!("out/{title}.html")]),
        0,
    );
    assert_eq!(fs::read_dir(folder.join("out")).unwrap().count(), 1);
    fs::rename(folder.join(format!("out/{title}.html")), folder.join("preview.html")).unwrap();
    run(Command::new("node")
        .arg(repository().join("engines/web/mesh/preview.js"))
        .arg(folder)
        .args(["</script>", "0.4"]));
    assert_eq!(fs::read_to_string(folder.join("log.txt")).unwrap(), format!("{title}\n0.40 / 1.00 s"));
    let ours = [
        "render",
        ".",
        "--clip",
        "</script>",
        "--at",
        "0.4",
        "--scale",
        "2",
        "--renderer",
        "cpu",
        "-o",
        "ours.png",
    ];
    expect(flipwire(folder).args(ours), 0);
    let [ours, theirs] =
        ["ours.png", "shot.png"].map(|file| image::open(folder.join(file)).unwrap().into_rgb8());
    assert_alike(&ours, &theirs, "the page");
}
