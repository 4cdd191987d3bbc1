//! Plays sprite sheets in real engines.

use std::{fs, iter, path::Path, process::Command};

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{ODD_NAME, copy_folder, game_code, on_a_display, play_in_godot, run};
use crate::{expect, flipwire, repository};

/// A step is a whole number of ticks, which hardly ever land on a frame's boundary.
const TICKS_PER_SECOND: u32 = 77;
/// They cover the intro and more than two periods.
const SINGLE_TICKS: usize = 100;
/// Each passes over whole frames, as in a game that stutters.
const LONG_STEPS: [u32; 6] = [21, 19, 23, 14, 21, 17];

/// How a sheet is exported and shown.
#[derive(Clone, Copy)]
struct Variant {
    name: &'static str,
    has_pages: bool,
    scale_x: i32,
}

/// Several engines take `@2x` for the image's density.
const ONE_PAGE: Variant = Variant { name: "hero@2x", has_pages: false, scale_x: 1 };
const MIRRORED_PAGES: Variant = Variant { name: "hero", has_pages: true, scale_x: -1 };

impl Variant {
    /// The manual's code, with this sheet's name.
    fn game_code(self, section: &str) -> String {
        let code = game_code("engines", section);
        let rename =
            |code: String, quote| code.replace(&format!("{quote}hero"), &format!("{quote}{}", self.name));
        ['\'', '"'].into_iter().fold(code, rename)
    }

    /// What each engine's driver takes.
    fn arguments(self) -> Vec<String> {
        let settings = [TICKS_PER_SECOND.to_string(), self.scale_x.to_string()];
        settings.into_iter().chain(steps().map(|ticks| ticks.to_string())).collect()
    }
}

fn steps() -> impl Iterator<Item = u32> {
    iter::repeat_n(1, SINGLE_TICKS).chain(LONG_STEPS)
}

/// An intro of 0.2 s, and a loop of 0.4 s whose frames differ in size, place and duration. One is empty.
fn write_project(folder: &Path) {
    let art = RgbaImage::from_fn(36, 12, |x, y| match (x % 12 < 5 + x / 12 * 3 && y > x / 12, y > 8) {
        (false, _) => Rgba([0; 4]),
        (true, is_faint) => Rgba([(x * 7) as u8, (y * 20) as u8, 200, if is_faint { 128 } else { 255 }]),
    });
    art.save(folder.join("art.png")).unwrap();
    let wire = |id: &str| json!({ "wire": id });
    let node = |kind: &str, ports: Json| json!({ "type": kind, "in": ports });
    let frames = |order: Json, fps: u32| {
        node("frames", json!({ "source": "art.png", "cell": [12, 12], "order": order, "fps": fps }))
    };
    let project = json!({
        "format": 1,
        "canvas": { "size": [64, 64], "fps": 20, "pixel_art": true, "background": "#204060" },
        "nodes": {
            "wake": frames(json!([2, 1]), 10),
            "woken": node("marker", json!({ "clip": wire("wake"), "name": "yawn" })),
            "quick": frames(json!([0, 1]), 20),
            "armed": node("anchor", json!({ "clip": wire("quick"), "name": "muzzle", "position": [5, -2] })),
            "turned": node("transform", json!({ "clip": wire("armed"), "position": [7, -3], "rotation": 90 })),
            "slow": frames(json!([2]), 5),
            "stepped": node("marker", json!({ "clip": wire("slow"), "name": ODD_NAME })),
            "nothing": node("rect", json!({ "size": 0 })),
            "round": node("concat", json!({ "clips": (["turned", "stepped", "nothing"].map(wire)), "each": 0.1 })),
            "begun": node("marker", json!({ "clip": wire("round"), "name": "step" })),
            "ever": node("loop", json!({ "clip": wire("begun") })),
            "all": node("concat", json!({ "clips": (["woken", "ever"].map(wire)) })),
        },
        "outputs": {
            ODD_NAME: { "wire": "wake", "size": [16, 48], "background": "transparent" },
            "idle": { "wire": "all", "size": [32, 24], "origin": [0.25, 0.625], "background": "transparent" },
        },
    });
    fs::write(folder.join("hero.flipwire"), project.to_string()).unwrap();
    let mut whole_screen = project;
    whole_screen["outputs"] = json!({ "main": "all" });
    fs::write(folder.join("screen.flipwire"), whole_screen.to_string()).unwrap();
}

fn export(folder: &Path, file: &str, variant: Variant) {
    let pages = ["--max-size", if variant.has_pages { "20" } else { "256" }];
    expect(
        flipwire(folder).args(["export", "hero.flipwire", "--renderer", "cpu", "-o", file]).args(pages),
        0,
    );
}

/// `play` gets the folder with the export.
fn check(extension: &str, variants: &[Variant], play: impl Fn(&Path, Variant)) {
    for &variant in variants {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write_project(folder);
        export(folder, &format!("{}.{extension}", variant.name), variant);
        assert_eq!(folder.join(format!("{}-1.png", variant.name)).exists(), variant.has_pages);
        play(folder, variant);
        compare(folder, variant.scale_x < 0);
    }
}

/// Each marker with its time in milliseconds.
fn markers() -> impl Iterator<Item = (&'static str, u32)> {
    let periods = (200..).step_by(400).flat_map(|start| [("step", start), (ODD_NAME, start + 100)]);
    iter::once(("yawn", 0)).chain(periods)
}

/// An engine may drop what is left of a tick where the intro ends, and so lag by one, but never drift.
fn compare(folder: &Path, is_mirrored: bool) {
    let rate = TICKS_PER_SECOND.to_string();
    let duration = format!("{}/{rate}", steps().sum::<u32>() + 1);
    let ours = ["export", "screen.flipwire", "--renderer", "cpu", "-o", "ours/#.png"];
    expect(flipwire(folder).args(ours).args(["--fps", &rate, "--duration", &duration]), 0);
    let open = |name: String| image::open(folder.join(name)).unwrap().into_rgb8();
    let log = fs::read_to_string(folder.join("log.txt")).unwrap();
    assert_eq!(log.lines().count(), steps().count());
    let mut unheard = markers().peekable();
    let mut now = 0;
    for (step, (ticks, line)) in steps().zip(log.lines()).enumerate() {
        now += ticks;
        let mut theirs = open(format!("{step}.png"));
        if is_mirrored {
            image::imageops::flip_horizontal_in_place(&mut theirs);
        }
        let is_like = |instant: &u32| {
            let ours = open(format!("ours/{instant}.png"));
            ours.dimensions() == theirs.dimensions()
                && ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        let shown = [now, now - 1].into_iter().find(is_like);
        assert!(shown.is_some(), "step {step} differs from our render");
        let milliseconds = shown.unwrap() * 1000 / TICKS_PER_SECOND;
        let fields: Vec<&str> = line.split('\t').collect();
        let muzzle = [0, 1].map(|axis| fields[axis].parse::<f64>().unwrap());
        let is_armed = milliseconds >= 200 && (milliseconds - 200) % 400 < 100;
        assert_eq!(muzzle, if is_armed { [9.0, 2.0] } else { [0.0; 2] }, "at step {step}");
        let passed = iter::from_fn(|| unheard.next_if(|(_, at)| *at <= milliseconds));
        assert_eq!(fields[2..], passed.map(|(name, _)| name).collect::<Vec<_>>(), "at step {step}");
    }
}

fn play_in_chromium(engine: &str, code: String, folder: &Path, variant: Variant) {
    fs::write(folder.join("game.js"), code).unwrap();
    run(Command::new("node")
        .arg(repository().join("engines/web/play.js"))
        .arg(engine)
        .arg(folder)
        .args(variant.arguments()));
}

#[test]
fn phaser_plays_a_sheet() {
    check("json", &[ONE_PAGE, MIRRORED_PAGES], |folder, variant| {
        let name = variant.name;
        let mut code = variant.game_code("Phaser");
        if variant.has_pages {
            code =
                code.replace(&format!("atlas('{name}', '{name}.png', "), &format!("multiatlas('{name}', "));
        }
        play_in_chromium("phaser", code, folder, variant);
    });
}

#[test]
fn phaser_plays_a_sheet_as_one_of_aseprite() {
    check("json", &[ONE_PAGE], |folder, variant| {
        play_in_chromium("phaser", variant.game_code("Clips that belong to one sprite"), folder, variant);
    });
}

#[test]
fn pixi_plays_a_sheet_beside_another() {
    check("json", &[ONE_PAGE, MIRRORED_PAGES], |folder, variant| {
        // The driver loads it too, and any warning is a failure.
        export(folder, "other.json", variant);
        play_in_chromium("pixi", variant.game_code("PixiJS"), folder, variant);
    });
}

#[test]
fn love_plays_a_sheet() {
    check("lua", &[ONE_PAGE, MIRRORED_PAGES], |folder, variant| {
        copy_folder("love", folder);
        fs::write(folder.join("game.lua"), variant.game_code("LÖVE")).unwrap();
        run(on_a_display("love", folder).arg(folder).args(variant.arguments()));
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_plays_a_sheet() {
    check("tres", &[ONE_PAGE, MIRRORED_PAGES], |folder, variant| {
        copy_folder("godot", folder);
        fs::write(folder.join("game.gd"), variant.game_code("Godot 4")).unwrap();
        play_in_godot(folder, &TICKS_PER_SECOND.to_string(), &variant.arguments());
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_keeps_time_over_frames_of_unequal_length() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder);
    export(folder, "hero.tres", ONE_PAGE);
    copy_folder("godot-pace", folder);
    let options = ["--headless", "--fixed-fps", "60", "--script", "driver.gd"];
    run(on_a_display(&std::env::var("GODOT").unwrap(), folder).args(options));
}
