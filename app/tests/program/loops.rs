//! The loop check.

use flipwire_graph::{Cancel, Compiler, Folder, LoopCheck};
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
    let value_loop =
        json!({ "relay": ["loop", { "clip": "@change" }], "it": ["transform", { "clip": "@moved" }] });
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
        "it": ["transform", { "clip": "@moved" }],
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

/// `count` dots, each on a loop of its own length that closes or not, and then one whose loop is the longest.
fn crowd(count: u32, closes: bool) -> Json {
    let mut nodes =
        json!({ "dot": ["rect", { "size": 2 }], "last": ["tween", { "to": [20, 0], "duration": 50 }] });
    for index in 0..=count {
        let keys = json!([
            { "at": 0, "value": [0, 0] },
            { "at": 0.5, "value": [9, 0] },
            { "at": format!("{}/100", 100 + index), "value": [0, if closes { 0 } else { 9 }] },
        ]);
        nodes[format!("sway{index}")] = json!(["keyframes", { "keys": keys }]);
        let way = if index == count { "@last".to_owned() } else { format!("@sway{index}") };
        // Some loop the value, and some the picture.
        let first = format!("first{index}");
        let second = format!("second{index}");
        if index % 2 == 0 {
            nodes[&first] = json!(["loop", { "clip": way }]);
            nodes[&second] = json!(["transform", { "clip": "@dot", "position": format!("@{first}") }]);
        } else {
            nodes[&first] = json!(["transform", { "clip": "@dot", "position": way }]);
            nodes[&second] = json!(["loop", { "clip": format!("@{first}") }]);
        }
    }
    nodes["it"] =
        json!(["stack", { "clips": (0..=count).map(|index| format!("@second{index}")).collect::<Json>() }]);
    nodes
}

fn check_within(max_steps: u64, nodes: &Json) -> LoopCheck {
    let document = project_text(json!({ "size": [64, 64] }), nodes).parse().unwrap();
    let compiled = Compiler::new(Folder::new(".")).compile(&document);
    compiled.check_loops(&compiled.output(None).unwrap(), max_steps, &Cancel::default())
}

#[test]
fn loops_that_close_cost_steps_in_proportion_to_their_number_and_hide_no_jump() {
    for count in [300, 3000] {
        let check = check_within(400 * u64::from(count), &crowd(count, true));
        assert_eq!(check.gave_up, None);
        assert_eq!(
            check.seams.iter().map(|seam| seam.warning.node.as_deref()).collect::<Vec<_>>(),
            [Some("last")]
        );
    }
}

#[test]
fn a_check_that_gives_up_says_where_and_why() {
    let check = check_within(100_000, &crowd(100, false));
    let message = check.gave_up.unwrap().message;
    assert!(
        message.contains("of 101 restarts, the first at 1.") && message.contains("limit of 100000 steps"),
        "{message}"
    );
    assert!(!check.seams.is_empty());
    assert!(check_within(100, &crowd(100, true)).gave_up.is_some());

    let failing = json!({ "relay": ["expr", { "code": "if t > 0.9 { throw \"late\" } vec2(t, 0)" }] });
    let said = warnings("position", slide(0, 20), failing);
    assert!(
        said.contains("the loop check gave up on 1 of 1 restarts, the first at 1 s") && said.contains("late"),
        "{said}"
    );
}

#[test]
fn a_jump_is_found_in_many_copies_behind_a_cover_or_when_another_loop_reveals_it() {
    let many = json!({ "ever": ["loop", { "clip": "@moved" }], "it": ["repeat", { "clip": "@ever", "count": 1100, "delay": 2 }] });
    let by_copy = json!({
        "copy": ["copy", {}],
        "reach": ["multiply", { "a": "@change", "b": "@copy" }],
        "relay": ["loop", { "clip": "@reach" }],
        "it": ["repeat", { "clip": "@moved", "count": 2 }],
    });
    let covered = json!({
        "ever": ["loop", { "clip": "@moved" }],
        "glow": ["glow", { "clip": "@ever", "radius": 16 }],
        "cover": ["rect", { "size": [44, 12], "color": "black" }],
        "thing": ["rect", { "size": [8, 8] }],
        "it": ["stack", { "clips": ["@glow", "@cover"] }],
    });
    let revealed = json!({
        "relay": ["loop", { "clip": "@change" }],
        "pulse": ["keyframes", { "keys": [{ "at": 0, "value": 1 }, { "at": 1, "value": 0 }, { "at": 2, "value": 1 }] }],
        "fade": ["loop", { "clip": "@pulse" }],
        "it": ["transform", { "clip": "@moved", "opacity": "@fade" }],
    });
    for changes in [many, by_copy, covered, revealed] {
        let said = warnings("position", slide(-10, 10), changes.clone());
        assert!(said.contains("`change`: the position jumps by 20 px"), "{changes}: {said}");
    }
}

#[test]
fn a_loop_that_does_nothing_says_why_and_whole_repeats_the_intro() {
    let ends_in = |looping: Json| {
        let changes = json!({ "thing": ["rect", { "size": "@throb" }], "throb": ["wave", { "center": 8, "amplitude": 1, "period": 0.4 }], "it": ["loop", looping] });
        warnings("position", slide(0, 20), changes)
    };
    for (looping, words) in [
        (json!({ "clip": "@moved" }), "port `whole`: this loop does nothing, as the clip is endless already"),
        (json!({ "clip": "@thing", "times": 2 }), "switch `whole` on to count its rounds"),
        (json!({ "clip": "@thing" }), "as the clip loops already"),
        (json!({ "clip": "@moved", "whole": true }), "jumps by 20 px at 1.2 s"),
    ] {
        let said = ends_in(looping);
        assert!(said.contains(words) && said.lines().count() == 1, "{said:?} should say {words:?}");
    }
    assert_eq!(ends_in(json!({ "clip": "@thing", "whole": true })), "");
    assert!(
        warnings("position", slide(0, 0), json!({ "it": ["loop", { "clip": "@thing" }] }))
            .contains("a still")
    );
}
