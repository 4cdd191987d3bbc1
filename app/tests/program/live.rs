//! Takes and machines on the command line.

use std::fs;

use serde_json::{Value as Json, json};

use crate::{expect, flipwire, project_text};

/// A box that flashes for 0.2 s when it is hit, which in the take `demo` it is at 0.3 s.
fn target() -> tempfile::TempDir {
    let transitions = json!([{ "from": "calm", "to": "hurt", "when": "hit" }, { "from": "hurt", "to": "calm", "at_end": true }]);
    let nodes = json!({
        "hit": ["control", { "name": "hit", "type": "trigger" }],
        "size": ["control", { "name": "size", "value": 4 }],
        "calm": ["rect", { "size": "@size" }],
        "red": ["rect", { "size": 8, "color": "red" }],
        "held": ["hold", { "clip": "@red", "by": 0.2 }],
        "hurt": ["marker", { "clip": "@held", "name": "ouch" }],
        "it": ["states", { "clips": ["@calm", "@hurt"], "names": ["calm", "hurt"], "transitions": transitions }],
    });
    let mut project: Json = project_text(json!({ "size": [8, 8], "fps": 10 }), &nodes).parse().unwrap();
    project["takes"] = json!({ "demo": { "duration": 1, "events": [{ "at": 0.3, "fire": ["hit"] }] } });
    // The editor lists each state as a clip too.
    project["outputs"]["hurt"] = json!("hurt");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.flipwire"), project.to_string()).unwrap();
    folder
}

#[test]
fn a_take_is_sampled_and_exported_and_kept_in_a_preset_but_makes_no_mesh() {
    let folder = target();
    let run = |line: &str, code| expect(flipwire(folder.path()).args(line.split(' ')), code);
    let sampled: Json = run("sample . it --take demo --at 0,0.3,0.5 --set size=2", 0).parse().unwrap();
    assert_eq!([&sampled["live"], &sampled["duration"]], [&json!(true), &json!(1.0)]);
    assert_eq!(sampled["markers"], json!([{ "name": "ouch", "at": 0.3 }]));
    assert_eq!([0, 1, 2].map(|index| sampled["values"][index][0]["corners"][2][0].clone()), [1.0, 4.0, 1.0]);

    run("export . -o f_#.png --take demo --renderer cpu --save-preset frames", 0);
    assert!(fs::read_to_string(folder.path().join("a.flipwire")).unwrap().contains(r#""take": "demo""#));
    let is_red = |frame| {
        image::open(folder.path().join(format!("f_{frame}.png"))).unwrap().to_rgba8()[(0, 0)].0
            == [255, 0, 0, 255]
    };
    assert_eq!((0..10).filter(|frame| is_red(*frame)).collect::<Vec<_>>(), [3, 4]);

    assert!(run("export . -o m.flipmesh --take demo", 1).contains("a mesh cannot be made from a take"));
    assert!(run("render . -o r.png --take deno", 1).contains("did you mean `demo`"));
}

#[test]
fn a_sheet_of_a_machine_has_a_clip_for_each_state() {
    let folder = target();
    let output =
        flipwire(folder.path()).args(["export", ".", "-o", "s.json", "--renderer", "cpu"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && said.contains("`calm` is live") && !said.contains("`hurt` is live"),
        "{said}"
    );
    let sheet: Json = fs::read_to_string(folder.path().join("s.json")).unwrap().parse().unwrap();
    assert_eq!(sheet["animations"].as_object().unwrap().keys().collect::<Vec<_>>(), ["calm", "hurt"]);
}
