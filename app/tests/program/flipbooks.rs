//! Aseprite files for Unity and strips for GameMaker, as readers that others wrote see them.

use std::{fs, path::Path, process::Command};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{expect, flipwire, project_text, repository};

/// `walk` loops over two steps of 0.1 s and 0.3 s, and the second has two markers and an anchor. `hit` slides for
/// 0.25 s on a canvas of its own.
fn hero() -> Json {
    let nodes = json!({
        "red": ["rect", { "size": 4, "color": "red" }],
        "blue": ["rect", { "size": [6, 2], "color": "#0000ff80" }],
        "armed": ["anchor", { "clip": "@blue", "name": "hand", "position": [3, -1] }],
        "first": ["hold", { "clip": "@red", "by": 0.1 }],
        "second": ["hold", { "clip": "@armed", "by": 0.3 }],
        "steps": ["concat", { "clips": ["@first", "@second"] }],
        "heard": ["marker", { "clip": "@steps", "name": "step", "at": 0.1 }],
        "dusty": ["marker", { "clip": "@heard", "name": "dust", "at": 0.1 }],
        "it": ["loop", { "clip": "@dusty" }],
        "way": ["tween", { "from": [0, -2], "to": [0, -12], "duration": 0.25 }],
        "slid": ["transform", { "clip": "@red", "position": "@way" }],
    });
    let mut project: Json = project_text(json!({ "size": [16, 12], "fps": 10 }), &nodes).parse().unwrap();
    project["outputs"] =
        json!({ "walk": "it", "hit": { "wire": "slid", "size": [8, 20], "origin": [0.5, 1] } });
    project
}

fn folder_with(project: &Json) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.flipwire"), project.to_string()).unwrap();
    folder
}

/// Returns all that the program said.
#[track_caller]
fn export(folder: &Path, flags: &str, code: i32) -> String {
    let mut command = flipwire(folder);
    let output = command.args(["export", "p.flipwire", "--renderer", "cpu"]).args(flags.split_whitespace());
    let output = output.output().unwrap();
    let said = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

fn render(folder: &Path, clip: &str, at: &str) -> image::RgbaImage {
    let arguments =
        ["render", "p.flipwire", "--renderer", "cpu", "--clip", clip, "--at", at, "-o", "frame.png"];
    expect(flipwire(folder).args(arguments), 0);
    image::open(folder.join("frame.png")).unwrap().into_rgba8()
}

/// Frames side by side, or one at a `corner` of a larger canvas.
fn pasted(size: [u32; 2], frames: impl IntoIterator<Item = (image::RgbaImage, [i64; 2])>) -> Vec<u8> {
    let mut canvas = image::RgbaImage::new(size[0], size[1]);
    for (frame, [x, y]) in frames {
        image::imageops::replace(&mut canvas, &frame, x, y);
    }
    canvas.into_raw()
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

const HIT_INSTANTS: [&str; 4] = ["0", "0.1", "0.2", "0.25"];

#[test]
#[cfg_attr(windows, ignore = "it needs Node.js, which Wine lacks")]
fn two_other_readers_find_every_clip_event_and_anchor_in_an_aseprite_file() {
    let folder = folder_with(&hero());
    let root = folder.path();
    let said = export(root, "-o hero.aseprite", 0);
    // 6 of the canvas's 26 rows lie below the pivot.
    assert!(said.contains("X 0.5 and Y 0.23077") && said.contains("6 frames of 16 × 26"), "{said}");
    let mut node = Command::new("node");
    node.arg(repository().join("engines/web/aseprite.js")).arg(root.join("hero.aseprite"));
    let found: [Json; 2] = serde_json::from_str(&expect(&mut node, 0)).unwrap();

    let walk = ["0", "0.1"].map(|at| (render(root, "walk", at), [0, 14]));
    let hit = HIT_INSTANTS.map(|at| (render(root, "hit", at), [4, 0]));
    let frames: Vec<Vec<u8>> = walk.into_iter().chain(hit).map(|frame| pasted([16, 26], [frame])).collect();
    for reader in &found {
        assert_eq!(reader["size"], json!([16, 26]));
        assert_eq!(reader["durations"], json!([100, 300, 100, 100, 50, 100]));
        assert_eq!(reader["tags"], json!([["walk", 0, 1], ["hit", 2, 5]]));
        assert_eq!(
            reader["slices"],
            json!([["pivot", [[0, [8, 20]]]], ["hand", [[0, null], [1, [11, 19]], [2, null]]]])
        );
        assert!(reader["frames"] == json!(frames));
    }
    assert_eq!(found[0]["repeats"], json!([0, 1]));
    let mut events: Vec<Vec<String>> = serde_json::from_value(found[1]["events"].clone()).unwrap();
    events[1].sort();
    assert_eq!(json!(events), json!([[], ["event:dust", "event:step"], [], [], [], []]));
}

#[test]
fn an_exported_aseprite_file_comes_back_in_as_the_same_clip() {
    let folder = folder_with(&hero());
    let root = folder.path();
    export(root, "-o hero.aseprite", 0);
    let before = ["0.05", "0.35", "0.45"].map(|at| render(root, "walk", at));
    let nodes = json!({ "art": ["frames", { "source": "hero.aseprite", "tag": "walk" }], "it": ["loop", { "clip": "@art" }] });
    fs::write(root.join("p.flipwire"), project_text(json!({ "size": [16, 12], "pixel_art": true }), &nodes))
        .unwrap();
    assert!(["0.05", "0.35", "0.45"].map(|at| render(root, "main", at)) == before);
}

#[test]
fn an_aseprite_files_events_come_back_in_as_markers_when_they_are_asked_for() {
    let folder = folder_with(&hero());
    let root = folder.path();
    export(root, "-o hero.aseprite", 0);
    let markers = |ports: Json| {
        fs::write(root.join("p.flipwire"), project_text(json!({}), &json!({ "it": ["frames", ports] })))
            .unwrap();
        let sample: Json = expect(flipwire(root).args(["sample", "p.flipwire", "it"]), 0).parse().unwrap();
        let mut markers = sample["markers"].as_array().unwrap().clone();
        markers.sort_by_key(|marker| marker["name"].to_string());
        Json::from(markers)
    };
    assert_eq!(
        markers(json!({ "source": "hero.aseprite", "tag": "walk", "events": true })),
        json!([{ "name": "dust", "at": 0.1 }, { "name": "step", "at": 0.1 }])
    );
    assert_eq!(markers(json!({ "source": "hero.aseprite", "tag": "hit", "events": true })), json!([]));
    assert_eq!(markers(json!({ "source": "hero.aseprite", "tag": "walk" })), json!([]));
}

#[test]
fn a_part_that_a_flag_names_wins_over_a_presets_duration() {
    let mut project = hero();
    project["exports"] = json!({ "web": { "output": "walk.gif", "clip": "walk", "duration": 2 } });
    let folder = folder_with(&project);
    assert_ne!(export(folder.path(), "", 0), export(folder.path(), "--part loop", 0));
}

#[test]
fn an_aseprite_file_that_was_painted_over_is_kept_beside_the_next_export() {
    let folder = folder_with(&hero());
    let file = folder.path().join("art/hero.aseprite");
    let again = || export(folder.path(), "-o art/hero.aseprite", 0);
    again();
    let fresh = fs::read(&file).unwrap();
    assert!(!again().contains("kept"));
    for (number, edit) in [(1, 7), (2, 9)] {
        let mut painted = fresh.clone();
        *painted.last_mut().unwrap() ^= edit;
        fs::write(&file, &painted).unwrap();
        let copy = format!("hero.aseprite.{number}~");
        assert!(again().contains(&copy));
        assert!(fs::read(file.with_file_name(copy)).unwrap() == painted && fs::read(&file).unwrap() == fresh);
    }
    assert_eq!(names_in(&folder.path().join("art")).len(), 3);
}

#[test]
fn what_an_aseprite_file_cannot_hold_is_refused_or_pointed_out() {
    let mut project = hero();
    project["nodes"]["heard"]["in"]["name"] = "left foot".into();
    assert!(
        export(folder_with(&project).path(), "-o a.ase", 0).contains("`left foot` is not a method's name")
    );
    project["nodes"]["second"]["in"]["by"] = 66.into();
    project["outputs"] = json!({ "main": "steps" });
    assert!(export(folder_with(&project).path(), "-o a.ase", 1).contains("one frame lasts 66 s"));
    project["outputs"] = json!({ "x".repeat(70_000): "red" });
    assert!(export(folder_with(&project).path(), "-o a.ase", 1).contains("limit"));
}

/// The colour of a clear pixel is for filtering alone.
fn visible(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.chunks_mut(4).filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.fill(0));
    bytes
}

#[test]
#[cfg_attr(windows, ignore = "it needs ffmpeg, which Wine lacks")]
fn strips_are_evenly_timed_and_come_with_their_settings() {
    let folder = folder_with(&hero());
    let root = folder.path();
    let said = export(root, "--format gamemaker -o game/spr.png", 0);
    assert_eq!(names_in(&root.join("game")), ["spr_hit_strip4.png", "spr_walk_strip4.png"]);
    for words in [
        "`spr_walk_strip4.png`: origin 8 × 6, speed 10 frames per second; broadcast",
        "`step` on image 1",
        "`spr_hit_strip4.png`: origin 4 × 20, speed 10 frames per second, plays once",
        "8 frames in 2 strips",
    ] {
        assert!(said.contains(words), "{said}");
    }
    for (clip, instants) in [("walk", ["0", "0.1", "0.2", "0.3"]), ("hit", HIT_INSTANTS)] {
        let frames = instants.map(|at| render(root, clip, at));
        let (width, height) = frames[0].dimensions();
        let places = (0..).map(|column| [column * i64::from(width), 0]);
        let expected = pasted([4 * width, height], frames.into_iter().zip(places));
        let file = root.join(format!("game/spr_{clip}_strip4.png"));
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).arg(&file).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
        assert!(visible(ffmpeg.output().unwrap().stdout) == expected, "{clip}");
        assert!(visible(image::open(&file).unwrap().into_rgba8().into_raw()) == expected, "{clip}");
    }
    let said = export(root, "--format gamemaker -o game/spr.png --fps 20", 0);
    assert!(
        said.contains("spr_walk_strip8.png")
            && said.contains("`spr_walk_strip4.png` is not from this export")
    );
}

#[test]
fn a_loop_of_awkward_steps_keeps_its_length_in_a_strip() {
    let mut project = hero();
    project["nodes"]["second"]["in"]["by"] = 0.333.into();
    let said = export(folder_with(&project).path(), "--format gamemaker --clip walk -o s", 0);
    // 4 images in 0.433 s.
    assert!(said.contains("`s_walk_strip4.png`: origin 8 × 6, speed 9.2379 frames"), "{said}");
}

#[test]
fn no_clip_name_spoils_an_export() {
    let long = "é".repeat(300);
    let names = ["CON", "a:b", "a_b", "Run", "run", "run_2", "../up", "a?*\"<>|", "end.", &long];
    let mut project = hero();
    project["outputs"] = names.iter().map(|name| (*name, "red")).collect();
    let folder = folder_with(&project);
    export(folder.path(), "--format gamemaker -o strips/s.png", 0);
    let parts = ["CON", "Run", "___up", "a______", "a_b_2", "a_b", "end_", "run_2", "run_3", &long[..80]];
    assert_eq!(names_in(&folder.path().join("strips")), parts.map(|part| format!("s_{part}_strip1.png")));
    for file in ["s.aseprite", "s.json", "s.tres", "s.lua", "s.flipmesh", "s.html"] {
        export(folder.path(), &format!("-o others/{file}"), 0);
    }
    let sheet: Json =
        serde_json::from_slice(&fs::read(folder.path().join("others/s.json")).unwrap()).unwrap();
    assert!(sheet["animations"].as_object().unwrap().keys().eq(names));
}
