//! The loop check.

use serde_json::{Value as Json, json};

use crate::{flipwire, project_text};

/// What `check` says when a tween drives one port of a looping transform. `changes` replaces nodes.
fn warnings(port: &str, [from, to]: [Json; 2], changes: Json) -> String {
    let mut nodes = json!({
        "thing": ["rect", { "size": [8, 4] }],
        "change": ["tween", { "from": from, "to": to }],
        "relay": ["multiply", { "a": "@change", "b": 1 }],
        "moved": ["transform", { "clip": "@thing", port: "@relay" }],
        "it": ["loop", { "clip": "@moved" }],
    });
    changes.as_object().unwrap().iter().for_each(|(id, node)| nodes[id] = node.clone());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.flipwire"), project_text(json!({ "size": [64, 64] }), &nodes))
        .unwrap();
    let output = flipwire(folder.path()).args(["check", "."]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

fn slide(from: i32, to: i32) -> [Json; 2] {
    [json!([from, 0]), json!([to, 0])]
}

#[test]
fn a_jump_is_laid_at_the_node_where_it_begins() {
    let value_loop = json!({ "relay": ["loop", { "clip": "@change" }] });
    let late = json!({ "ever": ["loop", { "clip": "@moved" }], "slow": ["stretch", { "clip": "@ever" }], "it": ["delay", { "clip": "@slow" }] });
    let two_parts = json!({ "rest": ["transform", { "clip": "@thing", "position": [9, 0] }], "both": ["concat", { "clips": ["@moved", "@rest"], "each": 1 }], "it": ["loop", { "clip": "@both" }] });
    let on_twos = json!({ "relay": ["stepped", { "clip": "@change" }] });
    let growing = json!({ "moved": ["ellipse", { "size": "@relay" }] });
    for (said, words) in [
        (warnings("position", slide(0, 20), json!({})), "`change`: the position jumps by 20 px at 1 s"),
        (warnings("position", slide(0, 200), value_loop), "`change`: the position jumps by 200 px"),
        (warnings("position", slide(0, 20), late), "20 px at 3 s"),
        (warnings("position", slide(0, 9), two_parts), "`rest`: the position jumps by 9 px at 2 s"),
        (warnings("position", slide(0, 20), on_twos), "`change`: the position jumps by 20 px"),
        (warnings("rotation", [json!(9), json!(30)], growing), "`change`: the size jumps by 21 px"),
        (warnings("rotation", [json!(0), json!(400)], json!({})), "`change`: the rotation jumps by 40°"),
        (warnings("scale", [json!(1), json!(2)], json!({})), "`change`: the scale jumps by 1"),
        (warnings("opacity", [json!(1), json!(0)], json!({})), "`change`: the opacity jumps by 1"),
    ] {
        assert!(said.contains(words) && said.lines().count() == 1, "{said:?} should say {words:?}");
    }
}

#[test]
fn what_cannot_be_seen_to_jump_is_no_fault() {
    let blinking = json!({
        "fade": ["ping_pong", { "clip": "@rise", "times": 1 }], "rise": ["tween", { "duration": 0.5 }],
        "moved": ["transform", { "clip": "@thing", "position": "@relay", "opacity": "@fade" }],
    });
    let tiles = json!({
        "tile": ["rect", { "size": 4 }],
        "thing": ["repeat", { "clip": "@tile", "count": 15, "columns": 15, "layout": "grid", "spacing": 8 }],
    });
    let steps = json!({
        "shape": ["param", { "value": "square" }],
        "relay": ["wave", { "shape": "@shape", "amplitude": [9, 0] }],
    });
    for (case, said) in [
        ("a whole turn", warnings("rotation", [json!(0), json!(720)], json!({}))),
        (
            "a star's fifth",
            warnings("rotation", [json!(0), json!(72)], json!({ "thing": ["star", { "size": 50 }] })),
        ),
        (
            "a turn on twos",
            warnings(
                "rotation",
                [json!(0), json!(360)],
                json!({ "relay": ["stepped", { "clip": "@change" }] }),
            ),
        ),
        ("off the canvas", warnings("position", slide(-36, 36), json!({}))),
        ("invisible", warnings("position", slide(0, 20), blinking)),
        ("one tile on", warnings("position", slide(0, 8), tiles)),
        ("steps", warnings("position", slide(0, 8), steps)),
        (
            "there and back",
            warnings("position", slide(0, 20), json!({ "it": ["ping_pong", { "clip": "@moved" }] })),
        ),
        ("faded", warnings("position", slide(0, 20), json!({ "it": ["crossfade", { "clip": "@moved" }] }))),
    ] {
        assert_eq!(said, "", "{case}");
    }
}
