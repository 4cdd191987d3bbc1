//! Plays sprite sheets in real engines.

use std::{fs, path::Path, process::Command};

use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{ODD_NAME, copy_folder, game_code, on_a_display, play_in_godot, run};
use crate::{expect, flipwire, repository};

/// No step lands on a frame's boundary, and they cover the intro and more than two periods.
const STEPS_PER_SECOND: u32 = 77;
const STEPS: u32 = 100;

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

/// Plays one page as it is, and then several pages mirrored. `play` gets the folder and the driver's arguments.
fn check(file: &str, play: impl Fn(&Path, bool, [String; 3])) {
    for (has_pages, scale_x) in [(false, 1), (true, -1)] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write_project(folder);
        let pages = ["--max-size", if has_pages { "20" } else { "256" }];
        expect(
            flipwire(folder).args(["export", "hero.flipwire", "--renderer", "cpu", "-o", file]).args(pages),
            0,
        );
        assert_eq!(folder.join("hero-1.png").exists(), has_pages);
        play(folder, has_pages, [STEPS.to_string(), STEPS_PER_SECOND.to_string(), scale_x.to_string()]);
        compare(folder, scale_x < 0);
    }
}

/// An engine may drop what is left of a step where the intro ends, and so lag by one, but never drift.
fn compare(folder: &Path, is_mirrored: bool) {
    let (rate, duration) = (STEPS_PER_SECOND.to_string(), format!("{}/{STEPS_PER_SECOND}", STEPS + 1));
    let ours = [
        "export",
        "screen.flipwire",
        "--renderer",
        "cpu",
        "-o",
        "ours/#.png",
        "--fps",
        &rate,
        "--duration",
        &duration,
    ];
    expect(flipwire(folder).args(ours), 0);
    let open = |name: String| image::open(folder.join(name)).unwrap().into_rgb8();
    let log = fs::read_to_string(folder.join("log.txt")).unwrap();
    assert_eq!(log.lines().count(), STEPS as usize);
    let mut heard = Vec::new();
    for (step, line) in (0..STEPS).zip(log.lines()) {
        let mut theirs = open(format!("{step}.png"));
        if is_mirrored {
            image::imageops::flip_horizontal_in_place(&mut theirs);
        }
        let is_like = |instant: &u32| {
            let ours = open(format!("ours/{instant}.png"));
            ours.dimensions() == theirs.dimensions()
                && ours.iter().zip(theirs.iter()).all(|(a, b)| a.abs_diff(*b) <= 1)
        };
        let shown = [step + 1, step].into_iter().find(is_like);
        assert!(shown.is_some(), "step {step} differs from our render");
        let milliseconds = shown.unwrap() * 1000 / STEPS_PER_SECOND;
        let fields: Vec<&str> = line.split('\t').collect();
        let muzzle = [0, 1].map(|axis| fields[axis].parse::<f64>().unwrap());
        let is_armed = milliseconds >= 200 && (milliseconds - 200) % 400 < 100;
        assert_eq!(muzzle, if is_armed { [9.0, 2.0] } else { [0.0; 2] }, "at step {step}");
        heard.extend(fields[2..].iter().map(|name| (*name, (milliseconds + 25) / 50 * 50)));
    }
    let periods = [200, 600, 1000].into_iter().flat_map(|start| [("step", start), (ODD_NAME, start + 100)]);
    assert_eq!(heard, [("yawn", 0)].into_iter().chain(periods).collect::<Vec<_>>());
}

fn play_in_chromium(engine: &str, code: String, folder: &Path, arguments: [String; 3]) {
    fs::write(folder.join("game.js"), code).unwrap();
    run(Command::new("node")
        .arg(repository().join("engines/web/play.js"))
        .arg(engine)
        .arg(folder)
        .args(arguments));
}

#[test]
fn phaser_plays_a_sheet() {
    check("hero.json", |folder, has_pages, arguments| {
        let loader = if has_pages { "multiatlas('hero', " } else { "atlas('hero', 'hero.png', " };
        play_in_chromium(
            "phaser",
            game_code("engines", "Phaser").replace("atlas('hero', 'hero.png', ", loader),
            folder,
            arguments,
        );
    });
}

#[test]
fn pixi_plays_a_sheet() {
    check("hero.json", |folder, _, arguments| {
        play_in_chromium("pixi", game_code("engines", "PixiJS"), folder, arguments)
    });
}

#[test]
fn love_plays_a_sheet() {
    check("hero.lua", |folder, _, arguments| {
        copy_folder("love", folder);
        fs::write(folder.join("game.lua"), game_code("engines", "LÖVE")).unwrap();
        run(on_a_display("love", folder).arg(folder).args(arguments));
    });
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_plays_a_sheet() {
    check("hero.tres", |folder, _, arguments| {
        copy_folder("godot", folder);
        fs::write(folder.join("game.gd"), game_code("engines", "Godot 4")).unwrap();
        play_in_godot(folder, &arguments[1], &arguments);
    });
}
