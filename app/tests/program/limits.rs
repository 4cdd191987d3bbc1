//! Graphs that ask for too much.

use serde_json::{Value as Json, json};

use crate::{expect, flipwire, project_text};

/// `level` makes the nodes of a level, which end in `NEXT`, from the wire `@LAST`.
fn doubling(first: Json, level: Json) -> Json {
    let mut nodes =
        json!({ "way": ["tween", { "to": [9, 9] }], "dot": ["rect", { "size": 4 }], "n0": first });
    for index in 0..40 {
        let text = level
            .to_string()
            .replace("LAST", &format!("n{index}"))
            .replace("NEXT", &format!("n{}", index + 1));
        nodes.as_object_mut().unwrap().extend(text.parse::<Json>().unwrap().as_object().unwrap().clone());
    }
    nodes
}

#[test]
fn what_doubles_at_every_level_is_shared_or_meets_a_limit() {
    let moving = json!(["transform", { "clip": "@dot", "position": "@way" }]);
    let ending = |mut nodes: Json, it: Json| (nodes["it"] = it, nodes).1;
    let picture = json!(["stack", { "clips": ["@n40"] }]);
    let number = json!(["rect", { "size": "@n40" }]);
    let delayed = json!({ "NEXT_": ["delay", { "clip": "@LAST", "by": 0.001 }], "NEXT": ["stack", { "clips": ["@LAST", "@NEXT_"] }] });
    let twice = json!({ "NEXT_": ["concat", { "clips": ["@LAST", "@LAST"] }], "NEXT": ["stretch", { "clip": "@NEXT_", "factor": 0.5 }] });
    let marked = json!(["marker", { "clip": "@held", "name": "tick" }]);
    let marked = ending(doubling(marked, twice.clone()), picture.clone()).to_string().replacen(
        '{',
        r#"{"held":["hold",{"clip":"@dot"}],"#,
        1,
    );
    let many = |shape: Json| json!({ "size": ["random", { "min": 300, "max": 900 }], "one": shape, "it": ["repeat", { "clip": "@one", "count": 100_000 }] });
    let cases = [
        (ending(doubling(moving.clone(), delayed), picture.clone()), Some("quads in a frame")),
        (ending(doubling(moving, twice), picture), None),
        (marked.parse().unwrap(), Some("markers")),
        (
            ending(
                doubling(json!(["tween", {}]), json!({ "NEXT": ["twice.rhai", { "a": "@LAST" }] })),
                number,
            ),
            Some("limit"),
        ),
        (many(json!(["star", { "size": "@size" }])), Some("texture pixels")),
        (many(json!(["handwriting", { "text": "Hello, world" }])), Some("steps")),
        (many(json!(["rect", { "size": "@size" }])), Some("pixels to fill")),
    ];
    let script = r#"fn inputs() { [number("a", 0)] } fn output() { "number" } fn build(p) { anim(1, |t| p.a.at(t) + p.a.at(t * 0.9)) }"#;
    for (nodes, limit) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("twice.rhai"), script).unwrap();
        std::fs::write(folder.path().join("p.flipwire"), project_text(json!({}), &nodes)).unwrap();
        let said = expect(
            flipwire(folder.path()).args(["export", ".", "--renderer", "cpu", "--fps", "2", "-o", "p.json"]),
            limit.is_some().into(),
        );
        assert!(limit.is_none_or(|limit| said.contains("limit") && said.contains(limit)), "{said}");
    }
}

#[test]
fn the_markers_of_particles_reach_a_sheet_and_too_many_fail_nothing() {
    for (count, is_too_many) in [(10, false), (60_000, true)] {
        let nodes = json!({
            "dot": ["rect", { "size": 1 }],
            "held": ["hold", { "clip": "@dot" }],
            "born": ["marker", { "clip": "@held", "name": "born" }],
            "pop": ["marker", { "clip": "@born", "name": "pop", "at": 0.5 }],
            "it": ["particles", { "clip": "@pop", "mode": "stream", "count": count }],
        });
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("p.flipwire"), project_text(json!({ "size": [8, 8] }), &nodes))
            .unwrap();
        for line in ["export . --renderer cpu --fps 2 -o p.lua", "check ."] {
            let output = flipwire(folder.path()).args(line.split(' ')).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(
                output.status.success() && said.contains("do not pass their markers on") == is_too_many,
                "{said}"
            );
        }
        let pops = std::fs::read_to_string(folder.path().join("p.lua")).unwrap().matches("\"pop\"").count();
        assert_eq!(pops, if is_too_many { count / 8 } else { count });
    }
}
