//! Plays the manual's game of a button, a health bar and a character in each engine, with real input events.
//!
//! A driver carries out a folder's `script.txt`, whose fields are parted by tabs. It leaves each sound that the game has
//! played in `log.txt`.
//!
//! | Line | Does |
//! | --- | --- |
//! | `move X Y`, `press`, `release` | Moves the pointer, or its button. |
//! | `keydown KEY`, `keyup KEY` | With `Left`, `Right`, `Up` or `space`. |
//! | `frames N` | Runs the engine's loop so many times, for 1/60 s each. |
//! | `shot FILE` | Saves the window as a PNG. |

use std::{collections::BTreeMap, fs, path::Path, process::Command, sync::LazyLock};

use flipwire_gpu::{Backend, Renderer, View};
use flipwire_graph::{
    Color, Compiler, Document, DrawList, Folder, Instance, Picture, Texture,
    kurbo::{Affine, Rect},
};

use super::{
    assert_alike, copy_folder, files_in, game_code, in_a_folder_with, love, play_in_godot,
    play_in_love_both_ways, run,
};
use crate::{expect, flipwire, repository};

const WINDOW: [u32; 2] = [960, 600];
/// Each project, its clip, and where the game puts it.
const CAST: [(&str, &str, (f64, f64)); 3] = [
    ("button", "main", (200.0, 110.0)),
    ("health", "main", (600.0, 110.0)),
    ("ranger", "character", (480.0, 570.0)),
];
/// Most shots fall in a fade or a bounce, where one frame too many would show.
const SCRIPT: &str = "move 20 300, frames 11, shot 1.png, \
    move 220 115, keydown Right, frames 7, shot 2.png, frames 30, \
    press, keydown space, frames 5, keyup space, shot 3.png, frames 14, \
    release, keydown Up, frames 8, keyup Up, shot 4.png, \
    keydown space, frames 1, keyup space, frames 25, shot 5.png, \
    keyup Right, keydown Left, move 700 400, frames 61, keydown space, frames 4, keyup space, shot 6.png, \
    press, keyup Left, frames 6, release, shot 7.png";

/// The exports, the script, and what each shot must show and the log must say. Made once for all the engines.
static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let instances = CAST.map(|(name, clip, _)| {
        let project = repository().join("projects").join(name);
        let file = format!("{name}.flipmesh");
        expect(flipwire(folder).arg("export").arg(&project).args(["--renderer", "cpu", "-o", &file]), 0);
        let document = Document::open(&project.join(format!("{name}.flipwire"))).unwrap();
        Compiler::new(Folder::new(project)).compile(&document).instance(Some(clip)).unwrap()
    });
    let mut game = Game { instances, health: 250.0, is_hovering: false, heard: Vec::new() };
    SCRIPT.split(", ").for_each(|line| game.carry_out(line, folder));
    assert!(["click", "step", "leap", "land"].iter().all(|sound| game.heard.iter().any(|own| own == sound)));
    fs::write(folder.join("heard.txt"), game.heard.join("\n")).unwrap();
    fs::write(folder.join("script.txt"), SCRIPT.replace(", ", "\n").replace(' ', "\t")).unwrap();
    files_in(folder)
});

/// The same game, on the projects themselves.
struct Game {
    instances: [Instance; 3],
    health: f64,
    is_hovering: bool,
    heard: Vec<String>,
}

impl Game {
    fn carry_out(&mut self, line: &str, folder: &Path) {
        let [button, bar, ranger] = &mut self.instances;
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["move", x, _] => {
                self.is_hovering = x == "220";
                button.set("hover", self.is_hovering).unwrap();
            }
            ["press"] => button.set("press", self.is_hovering).unwrap(),
            ["release"] => button.set("press", false).unwrap(),
            ["keydown", "space"] => {
                self.health -= 60.0;
                bar.set("health", self.health).unwrap();
                bar.fire("hit").unwrap();
            }
            ["keydown", "Up"] => ranger.fire("jump").unwrap(),
            ["keydown", "Right"] => ranger.set("speed", 1.0).unwrap(),
            ["keydown", "Left"] => ranger.set("speed", -1.0).unwrap(),
            ["keyup", "Left" | "Right"] => ranger.set("speed", 0.0).unwrap(),
            ["keyup", _] => {}
            ["frames", count] => (0..count.parse().unwrap()).for_each(|_: u32| self.advance()),
            ["shot", file] => self.draw().save(folder.join(format!("ours-{file}"))).unwrap(),
            _ => unreachable!("the script has `{line}`"),
        }
    }

    fn advance(&mut self) {
        for instance in &mut self.instances {
            instance.advance(1.0 / 60.0).unwrap();
            self.heard.extend(instance.markers().iter().map(|marker| marker.name.to_string()));
        }
    }

    fn draw(&mut self) -> image::RgbaImage {
        let [width, height] = WINDOW;
        let window = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut pictures =
            vec![Picture::sprite(Texture::solid(), window).tinted(Color([0.0, 0.0, 0.0, 1.0]))];
        for (instance, (_, _, position)) in self.instances.iter_mut().zip(CAST) {
            pictures.push(instance.picture().unwrap().transformed(Affine::translate(position)));
        }
        let mut list = DrawList::default();
        list.fill(&Picture::stack(pictures)).unwrap();
        let bitmap = Renderer::new(Backend::Cpu).unwrap().render(&list, &View::new(WINDOW)).unwrap();
        image::RgbaImage::from_vec(width, height, bitmap.pixels().concat()).unwrap()
    }
}

/// `play` gets a folder with the exports and the script.
fn check(play: impl Fn(&Path)) {
    in_a_folder_with(&FILES, |folder| {
        play(folder);
        let [heard, log] =
            ["heard.txt", "log.txt"].map(|file| fs::read_to_string(folder.join(file)).unwrap());
        assert_eq!(log, heard);
        for file in SCRIPT.split(", ").filter_map(|line| line.strip_prefix("shot ")) {
            let [ours, theirs] = [&format!("ours-{file}"), file]
                .map(|file| image::open(folder.join(file)).unwrap().into_rgb8());
            assert_alike(&ours, &theirs, file);
        }
    });
}

fn play_in_chromium(engine: &str, section: &str) {
    check(|folder| {
        fs::write(folder.join("game.js"), game_code("players", section)).unwrap();
        run(Command::new("node").arg(repository().join("engines/web/game/play.js")).arg(engine).arg(folder));
    });
}

#[test]
fn phaser_plays_the_game() {
    play_in_chromium("phaser", "Phaser");
}

#[test]
fn pixi_plays_the_game() {
    play_in_chromium("pixi", "PixiJS");
}

#[test]
fn love_plays_the_game() {
    play_in_love_both_ways(|play| {
        check(|folder| {
            copy_folder("love-game", folder);
            fs::write(folder.join("game.lua"), game_code("players", "LÖVE")).unwrap();
            play(folder);
        });
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_plays_the_game() {
    check(|folder| {
        copy_folder("godot-game", folder);
        fs::write(folder.join("game.gd"), game_code("players", "Godot 4")).unwrap();
        play_in_godot(folder, "60", &[]);
    });
}

#[test]
fn an_update_allocates_nothing_in_javascript() {
    in_a_folder_with(&FILES, |folder| {
        run(Command::new("node")
            .arg("--expose-gc")
            .arg(repository().join("engines/web/garbage.js"))
            .arg(folder));
    });
}

#[test]
fn an_update_allocates_nothing_in_love() {
    for hidden in ["NO_JIT", "NO_FFI"] {
        in_a_folder_with(&FILES, |folder| {
            copy_folder("../app/benches/peers/tools/love-crowd", folder);
            let said = expect(love(folder).arg("3").env(hidden, "1"), 0);
            assert_eq!(said.split_whitespace().last().unwrap().parse(), Ok(0.0), "{said}");
        });
    }
}

/// With `MANUAL_OUTPUT` set to a folder, it leaves the walk-through's picture there.
#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_runs_the_button_of_the_walk_through() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let project = repository().join("docs/finished/button.flipwire");
    expect(flipwire(folder).arg("export").arg(project).args(["-o", "button.flipmesh"]), 0);
    copy_folder("godot-game", folder);
    fs::write(folder.join("game.gd"), game_code("make-a-button", "6. Run it in Godot")).unwrap();
    let script = "move 20 300, frames 30, shot idle.png, move 310 205, frames 30, shot hover.png, \
        press, frames 30, shot pressed.png, release, frames 30, shot released.png";
    fs::write(folder.join("script.txt"), script.replace(", ", "\n").replace(' ', "\t")).unwrap();
    play_in_godot(folder, "60", &[]);
    let shot = |name: &str| image::open(folder.join(format!("{name}.png"))).unwrap().into_rgb8();
    let width = |name| shot(name).rows().nth(200).unwrap().filter(|pixel| pixel.0 != [0; 3]).count();
    assert_eq!(["idle", "hover", "pressed", "released"].map(width), [200, 220, 180, 220]);
    if let Some(output) = std::env::var_os("MANUAL_OUTPUT") {
        let part = image::imageops::crop_imm(&shot("hover"), 120, 120, 360, 160).to_image();
        part.save(Path::new(&output).join("button-godot.png")).unwrap();
    }
}
