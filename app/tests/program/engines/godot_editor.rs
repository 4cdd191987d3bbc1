//! Holds the Godot player to its place in the editor, and in a shipped game.

use std::{fs, path::Path};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{copy_folder, on_a_display};
use crate::{expect, flipwire, project_text, repository};

/// What `play` in `engines/godot-editor/game.gd` sees after its first line.
const PLAYED: [&str; 5] = [
    "the slider at (40, 0)",
    "1 batch of a file that only code names",
    "mood enter calm",
    "mood enter hurt",
    "the marker ouch",
];

/// It has a control of each type, and two with names that the node has too. Its tip is at `aim` + `position`.
fn panel(ink: &str) -> Json {
    let transitions = json!([
        { "from": "calm", "to": "hurt", "when": "hit" },
        { "from": "hurt", "to": "calm", "when": "armed and speed > 0.9" },
    ]);
    json!({
        "aim": ["control", { "name": "aim", "type": "vec2" }],
        "armed": ["control", { "name": "armed", "type": "toggle" }],
        "hit": ["control", { "name": "hit", "type": "trigger" }],
        "ink": ["control", { "name": "ink", "type": "color", "value": ink }],
        "position": ["control", { "name": "position", "type": "vec2" }],
        "speed": ["control", { "name": "speed", "min": -1, "max": 1 }],
        "box": ["rect", {}],
        "calm": ["anchor", { "clip": "@box", "name": "tip" }],
        "hurt": ["marker", { "clip": "@calm", "name": "ouch" }],
        "mood": ["states", { "clips": ["@calm", "@hurt"], "names": ["calm", "hurt"], "transitions": transitions }],
        "place": ["add", { "a": "@aim", "b": "@position" }],
        "it": ["transform", { "clip": "@mood", "position": "@place", "tint": "@ink" }],
    })
}

fn slider() -> Json {
    json!({
        "box": ["rect", {}],
        "tipped": ["anchor", { "clip": "@box", "name": "tip" }],
        "way": ["tween", { "from": [0, 0], "to": [80, 0], "duration": 0.5, "curve": "linear" }],
        "it": ["transform", { "clip": "@tipped", "position": "@way" }],
    })
}

fn export(folder: &Path, nodes: &Json, file: &str, player: &str) {
    fs::write(folder.join("it.flipwire"), project_text(json!({ "size": [400, 400] }), nodes)).unwrap();
    expect(flipwire(folder).args(["export", ".", "--renderer", "cpu", "--player", player, "-o", file]), 0);
}

/// A game with the player in two folders, of which one has only format 1.
fn imported_game() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export(folder.path(), &panel("#ffffff"), "live/panel.flipmesh", "godot");
    export(folder.path(), &panel("#ff0000"), "live/newer.flipmesh", "godot");
    export(folder.path(), &slider(), "baked/slider.flipmesh", "godot");
    copy_folder("godot-editor", folder.path());
    seen(folder.path(), &["--import"]);
    folder
}

/// What a driver says that it saw, and the errors that Godot printed.
fn seen_with_errors(folder: &Path, arguments: &[&str]) -> [Vec<String>; 2] {
    let mut godot = on_a_display(&std::env::var("GODOT").unwrap(), folder);
    let output = godot.arg("--headless").args(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("SCRIPT ERROR") && !said.contains("leaked"), "{said}");
    ["saw ", "ERROR: "]
        .map(|start| said.lines().filter_map(|line| line.strip_prefix(start)).map(str::to_owned).collect())
}

#[track_caller]
fn seen(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let [seen, errors] = seen_with_errors(folder, arguments);
    assert!(errors.is_empty(), "{errors:#?}");
    seen
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_plays_in_the_editor_and_saves_and_keys_controls() {
    let game = imported_game();
    let expected = [
        "playing change the scene: false",
        "speed_scale as EditorPropertyFloat",
        "controls/aim as EditorPropertyVector2",
        "controls/armed as EditorPropertyCheck",
        "controls/hit as EditorPropertyCheck",
        "controls/ink as EditorPropertyColor",
        "controls/position as EditorPropertyVector2",
        "controls/speed as EditorPropertyFloat",
        "a range from -1 to 1",
        "the state hurt",
        "the new export start ink at ff0000ff",
    ];
    assert_eq!(seen(game.path(), &["--editor", "--", "edit"]), expected);

    let scene = fs::read_to_string(game.path().join("level.tscn")).unwrap();
    let kept: Vec<_> =
        scene.lines().filter(|line| line.starts_with("controls/") || line.starts_with("speed")).collect();
    assert_eq!(kept, ["controls/position = Vector2(3, 4)", "controls/speed = 0.5", "speed = 2.0"]);
    let expected = [&["speed 0.5, and the tip at (3, 4)"], &PLAYED[..], &["the keyed tip at (43, -16)"]];
    assert_eq!(seen(game.path(), &["--fixed-fps", "60"]), expected.concat());
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_ships_meshes_with_no_export_filter() {
    let game = imported_game();
    let shop = tempfile::tempdir().unwrap();
    seen(game.path(), &["--export-pack", "Linux", shop.path().join("game.pck").to_str().unwrap()]);
    game.close().unwrap();
    let expected = [&["speed 0.0, and the tip at (0, 0)"], &PLAYED[..], &["the keyed tip at (40, -20)"]];
    assert_eq!(seen(shop.path(), &["--main-pack", "game.pck", "--fixed-fps", "60"]), expected.concat());
}

#[test]
fn a_mesh_is_copied_for_shipping_only_where_needed_and_the_copy_is_never_stale() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let copy = folder.join("it.flipmesh.tres");
    export(folder, &slider(), "it.flipmesh", "love");
    assert!(!copy.exists());
    export(folder, &slider(), "it.flipmesh", "godot");
    assert!(copy.exists() && !folder.join("flipwire_mesh_live.gd").exists());

    export(folder, &panel("#ffffff"), "it.flipmesh", "none");
    let text = fs::read_to_string(copy).unwrap();
    let numbers = text.split(['(', ')']).nth(1).unwrap().split(',');
    let bytes: Vec<u8> = numbers.map(|number| number.parse().unwrap()).collect();
    assert_eq!(bytes, fs::read(folder.join("it.flipmesh")).unwrap());
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_tells_controls_from_properties_and_names_mistakes() {
    let game = imported_game();
    let expected = [
        "vec2 aim, toggle armed, trigger hit, color ink, vec2 position, number speed",
        "mood enter calm",
        "the control speed at 1 after 3 seconds",
        "the node at 9, and the tip at (11, 22)",
        "a file with no such control play for 0.25 seconds",
    ];
    assert_eq!(seen(game.path(), &["--", "name_controls"])[..expected.len()], expected);

    let [seen, errors] = seen_with_errors(game.path(), &["--", "misuse"]);
    let expected = [
        "the mesh has no control sped, only aim, armed, hit, ink, position, speed",
        "the control aim is a vec2, and cannot be set to 1",
        "the control speed is a number, and cannot be set to nan",
        "the control hit is a trigger, so fire it",
        "the control armed is no trigger, so set it",
        "the mesh has no machine mod, only mood",
        "the clip main is live, and cannot be sought",
        "the clip main is live, and cannot be sought",
        "a live clip only runs forwards",
        "one update is past the limit of 3600 seconds",
        "the mesh has no control hit",
        "res://live/panel.flipmesh has format 2, but this player reads only 1; use the one exported with it",
    ];
    assert_eq!(errors, expected);
    assert_eq!(seen[0], "the time 0");
}

#[test]
#[ignore = "needs Godot 4: `make test-godot` runs it"]
fn godot_refuses_or_survives_damaged_meshes() {
    const COPIES: &str = "40";
    let game = imported_game();
    let folder = game.path();
    for name in ["health", "ranger", "slingshot"] {
        let mut export = flipwire(folder);
        export.arg("export").arg(repository().join("projects").join(name));
        expect(
            export.args(["--renderer", "cpu", "--player", "godot", "-o", &format!("live/{name}.flipmesh")]),
            0,
        );
    }
    seen(folder, &["--import"]);
    for name in ["baked/slider", "live/panel", "live/health", "live/ranger", "live/slingshot"] {
        let file = format!("res://{name}.flipmesh");
        let [refused, errors] = seen_with_errors(folder, &["--script", "damage.gd", "--", COPIES, &file]);
        assert_eq!(
            refused[..3],
            ["_cut", "_change_stream", "_cut_content"].map(|harm| format!("{harm} {COPIES}"))
        );
        assert!(errors.contains(&format!("{file} is damaged")), "{errors:?}");
    }
}
