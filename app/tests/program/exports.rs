//! Presets, watching, splitting and video.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use flipwire_gpu::{Backend, Renderer};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{expect, flipwire, project_text};

/// A square of a `tint` that slides for half a second, on a canvas of odd size.
fn slide(tint: &str) -> Json {
    json!({ "format": 1, "canvas": { "size": [33, 17], "fps": 10 },
        "nodes": {
            "tint": { "type": "param", "in": { "value": tint } },
            "box": { "type": "rect", "in": { "size": 12, "color": { "wire": "tint" } } },
            "way": { "type": "tween", "in": { "from": [-4, 0], "to": [4, 0], "duration": 0.5 } },
            "moved": { "type": "transform", "in": { "clip": { "wire": "box" }, "position": { "wire": "way" } } } },
        "outputs": { "main": "moved" } })
}

fn folder_with(project: &Json) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.flipwire"), project.to_string()).unwrap();
    folder
}

fn export(folder: &Path, flags: &str) -> Command {
    let mut command = flipwire(folder);
    command.args(["export", "p.flipwire"]).args(flags.split_whitespace());
    command
}

fn middle(path: &Path) -> [u8; 4] {
    let image = image::open(path).unwrap().into_rgba8();
    image.get_pixel(image.width() / 2, image.height() / 2).0
}

#[test]
fn a_bare_export_rebuilds_every_preset_byte_for_byte() {
    let folder = folder_with(&slide("red"));
    let root = folder.path();
    assert!(expect(&mut export(root, ""), 2).contains("--save-preset"));
    expect(&mut export(root, "-o game/box.json --save-preset sheet --scale 3/2 --power-of-two"), 0);
    expect(&mut export(root, "-o web/box.apng --save-preset blue --set tint=blue --renderer cpu"), 0);
    let saved: Json = serde_json::from_slice(&fs::read(root.join("p.flipwire")).unwrap()).unwrap();
    let has_card = Renderer::new(Backend::Auto).unwrap().backend() == Backend::Gpu;
    let automatic = if has_card { "gpu" } else { "cpu" };
    assert_eq!(
        saved["exports"],
        json!({ "sheet": { "output": "game/box.json", "scale": 1.5, "renderer": automatic, "power_of_two": true },
                "blue": { "output": "web/box.apng", "set": { "tint": "blue" }, "renderer": "cpu" } })
    );

    let files = ["game/box.json", "game/box.png", "web/box.apng"].map(|name| root.join(name));
    let first = files.clone().map(|file| fs::read(file).unwrap());
    files.iter().for_each(|file| fs::remove_file(file).unwrap());
    expect(flipwire(&root.join("game")).args(["export", ".."]), 0);
    assert_eq!(files.clone().map(|file| fs::read(file).unwrap()), first);

    expect(&mut export(root, "--preset blue --set tint=lime"), 0);
    assert_eq!((middle(&files[2]), fs::read(&files[1]).unwrap()), ([0, 255, 0, 255], first[1].clone()));
    assert!(expect(&mut export(root, "--preset bleu"), 1).contains("did you mean `blue`"));
}

#[test]
fn a_broken_preset_is_named_and_holds_no_other_up() {
    let mut project = slide("red");
    project["exports"] = json!({ "a": { "output": "a.gif", "scael": 2 }, "b": { "output": "b.gif", "fps": 0 }, "c": { "output": "c.gif" }, "d": { "output": "s.json" }, "e": { "output": "s.tres", "scale": 2 } });
    let folder = folder_with(&project);
    for command in ["export", "check"] {
        let said = expect(flipwire(folder.path()).args([command, "."]), 1);
        assert!(
            said.contains("`a` has no setting `scael`; did you mean `scale`")
                && said.contains("bad `fps`")
                && said.contains("`e` would replace a file of preset `d`"),
            "{said}"
        );
    }
    assert!(folder.path().join("c.gif").exists());
}

#[test]
fn ranges_of_frames_add_up_to_the_whole_sequence() {
    let folder = folder_with(&slide("red"));
    expect(&mut export(folder.path(), "--renderer cpu -o whole/#.png"), 0);
    for (range, count) in [("..2", "2 frames"), ("2..5", "3 frames"), ("5..99", "1 frame ")] {
        assert!(
            expect(&mut export(folder.path(), &format!("--renderer cpu -o parts/#.png --frames {range}")), 0)
                .contains(count)
        );
    }
    let read = |set: &str| {
        (0..7)
            .map(|index| fs::read(folder.path().join(format!("{set}/{index}.png"))).ok())
            .collect::<Vec<_>>()
    };
    assert_eq!(read("parts"), read("whole"));
    assert!(expect(&mut export(folder.path(), "-o #.png --frames 6..9"), 1).contains("0..6"));
    assert!(expect(&mut export(folder.path(), "-o a.gif --frames 0..2"), 1).contains("PNG sequence"));
    expect(&mut export(folder.path(), "-o #.png --frames 3..3"), 2);
}

#[test]
fn watching_follows_edits_and_art_and_outlives_a_broken_file() {
    let folder = folder_with(&slide("red"));
    let project = folder.path().join("p.flipwire");
    let out = folder.path().join("out.apng");
    let mut watcher = export(folder.path(), "-o out.apng --watch --renderer cpu")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for = |text: &str| assert!(lines.any(|line| line.contains(text)));
    let replace = |path: &Path, bytes: &[u8]| {
        flipwire_graph::StagedFile::write(path, |out| out.write_all(bytes)).unwrap().commit().unwrap()
    };
    let mut seen = Vec::new();
    wait_for("watching");
    replace(&project, b"{");
    wait_for("not valid JSON");
    seen.push(middle(&out));

    let mut with_art = slide("red");
    with_art["nodes"]["box"] = json!({ "type": "image", "in": { "source": "art.svg" } });
    replace(&project, with_art.to_string().as_bytes());
    wait_for("cannot find `art.svg`");
    wait_for("watching");
    for color in ["blue", "lime"] {
        let art = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"><path d="M0 0h12v12H0z" fill="{color}"/></svg>"#
        );
        replace(&folder.path().join("art.svg"), art.as_bytes());
        wait_for("watching");
        seen.push(middle(&out));
    }
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(seen, [[255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 255]]);
}

#[test]
fn a_watcher_leaves_unchanged_files_alone_and_writes_the_rest_as_a_fresh_export_does() {
    let mut project = slide("red");
    project["nodes"]["dot"] = json!({ "type": "ellipse", "in": { "size": 6 } });
    project["outputs"]["dot"] = "dot".into();
    project["exports"] = json!({ "a": { "output": "main.gif" }, "b": { "output": "dot.gif", "clip": "dot" },
        "c": { "output": "all.json" }, "d": { "output": "all.aseprite" } });
    let folder = folder_with(&project);
    let mut watcher = export(folder.path(), "--watch --renderer cpu").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut unchanged = || [(); 4].map(|()| lines.next().unwrap().ends_with("unchanged"));
    assert_eq!(unchanged(), [false; 4]);
    let save = |project: &Json| {
        project
            .to_string()
            .parse::<flipwire_graph::Document>()
            .unwrap()
            .save(&folder.path().join("p.flipwire"))
            .unwrap()
    };
    project["nodes"]["dot"]["in"]["size"] = 10.into();
    save(&project);
    assert_eq!(unchanged(), [true, false, false, false]);
    fs::write(folder.path().join("main.gif"), "spoilt").unwrap();
    project["nodes"]["dot"]["note"] = "Only words.".into();
    save(&project);
    assert_eq!(unchanged(), [false, true, true, true]);
    watcher.kill().and_then(|()| watcher.wait()).unwrap();

    let fresh = folder_with(&project);
    expect(&mut export(fresh.path(), "--renderer cpu"), 0);
    for name in ["main.gif", "dot.gif", "all.json", "all.png", "all.aseprite"] {
        assert!(
            fs::read(folder.path().join(name)).unwrap() == fs::read(fresh.path().join(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs ffmpeg, which Wine lacks")]
fn video_keeps_its_frames_colours_and_alpha_and_repeats_its_bytes() {
    let folder = folder_with(&slide("#e08020"));
    for (name, decoder, [width, height], behind) in
        [("-v.mp4", "h264", [34, 18], 255), ("v.webm", "libvpx-vp9", [33, 17], 0)]
    {
        let write = || {
            expect(&mut export(folder.path(), &format!("--renderer cpu --output={name}")), 0);
            fs::read(folder.path().join(name)).unwrap()
        };
        assert_eq!(write(), write());
        let mut decode = Command::new("ffmpeg");
        decode
            .args(["-c:v", decoder, "-i"])
            .arg(folder.path().join(name))
            .args("-f rawvideo -pix_fmt rgba -".split(' '));
        let bytes = decode.output().unwrap().stdout;
        let pixels = bytes.as_chunks::<4>().0;
        assert_eq!(pixels.len(), 6 * width * height);
        let is_near =
            |found: [u8; 4], expected: [u8; 4]| found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 6);
        let [inside, outside] = [12, 30].map(|x| pixels[8 * width + x]);
        assert!(is_near(inside, [0xe0, 0x80, 0x20, 255]), "{name}: {inside:?}");
        // Under a clear pixel, any colour will do.
        assert!(
            if behind == 0 { outside[3] == 0 } else { is_near(outside, [0, 0, 0, behind]) },
            "{name}: {outside:?}"
        );
    }
}

/// The first frame of a video, and what ffmpeg says of it. Like the program, it uses the one in `FFMPEG`.
fn first_frame(path: &Path, decoder: &str) -> (Vec<[u8; 4]>, String) {
    let mut decode = Command::new(std::env::var_os("FFMPEG").unwrap_or("ffmpeg".into()));
    decode.args(["-c:v", decoder, "-i"]).arg(path).args("-frames:v 1 -f rawvideo -pix_fmt rgba -".split(' '));
    let output = decode.output().unwrap();
    (output.stdout.as_chunks().0.to_vec(), String::from_utf8(output.stderr).unwrap())
}

#[test]
#[cfg_attr(windows, ignore = "it needs ffmpeg, which Wine lacks")]
fn video_says_what_its_colours_mean() {
    let folder = folder_with(&slide("#20c040"));
    for (name, decoder, width) in [("v.mp4", "h264", 34), ("v.webm", "libvpx-vp9", 33)] {
        expect(&mut export(folder.path(), &format!("--renderer cpu -o {name}")), 0);
        let (pixels, said) = first_frame(&folder.path().join(name), decoder);
        let input = said.lines().find(|line| line.contains("Video:")).unwrap();
        assert!(input.contains("(tv, bt709/bt709/iec61966-2-1"), "{input}");
        let found = pixels[8 * width + 12];
        assert!(found.iter().zip([0x20, 0xc0, 0x40]).all(|(a, b)| a.abs_diff(b) <= 4), "{name}: {found:?}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs ffmpeg, which Wine lacks")]
fn a_webm_has_no_dark_rim() {
    let nodes = json!({
        "red": ["ellipse", { "size": 27, "color": "red", "pivot": [1.2, 0.5] }],
        "lime": ["ellipse", { "size": 27, "color": "lime", "pivot": [-0.2, 0.5] }],
        "it": ["stack", { "clips": ["@red", "@lime"] }],
    });
    let folder = folder_with(&project_text(json!({ "size": [80, 40] }), &nodes).parse().unwrap());
    expect(&mut export(folder.path(), "--renderer cpu -o v.webm"), 0);
    let (pixels, _) = first_frame(&folder.path().join("v.webm"), "libvpx-vp9");
    let shown: Vec<_> = pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > 32).collect();
    assert!((1100..1400).contains(&shown.len()), "{} pixels show", shown.len());
    for (index, pixel) in shown {
        let expected = if index % 80 < 40 { [255, 0, 0] } else { [0, 255, 0] };
        assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 16), "{pixel:?} at {index}");
    }
}

#[test]
fn a_missing_or_failing_ffmpeg_is_explained_and_the_old_video_stays() {
    let folder = folder_with(&slide("red"));
    fs::write(folder.path().join("v.mp4"), "old").unwrap();
    let said = expect(export(folder.path(), "-o v.mp4 --renderer cpu").env("PATH", ""), 1);
    assert!(said.contains("video needs ffmpeg") && said.contains("install it"), "{said}");
    let said = expect(
        export(folder.path(), "-o v.mp4 --renderer cpu").env("FFMPEG", env!("CARGO_BIN_EXE_flipwire")),
        1,
    );
    assert!(said.contains("ffmpeg failed") && said.contains("unexpected argument"), "{said}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read(folder.path().join("v.mp4")).unwrap(), b"old");
}
