//! What each built-in node does.

use flipwire_graph::{Meaning, Paint, Port, Registry, Type, Value, kurbo::Vec2};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_numbers, assert_reports, compile, point, quads};

#[test]
fn every_node_is_documented_and_builds_from_its_defaults() {
    let bones =
        json!([{ "name": "arm" }, { "name": "hand", "parent": "arm", "position": [5, 0], "length": 5 }]);
    for spec in Registry::built_in().iter() {
        assert!(
            spec.summary().ends_with('.') && spec.ports.iter().all(|port| port.doc.ends_with('.')),
            "{}",
            spec.id
        );
        let given = [
            ("clip", json!("@box")),
            ("mask", json!("@box")),
            ("map", json!("@box")),
            ("source", json!("a.png")),
            ("text", json!("a")),
            ("pose", json!("@rest")),
            ("over", if spec.id == "overlay" { json!("@rest") } else { Json::Null }),
            ("bytes", json!("00 00")),
        ];
        let given = given
            .into_iter()
            .filter(|(port, _)| !["pen_code", "puppet"].contains(&&*spec.id) || *port != "source");
        let names_bone = |port: &&Port| port.meaning == Meaning::Bone;
        let given =
            given.chain(spec.ports.iter().filter(names_bone).map(|port| (&*port.name, json!("hand"))));
        let ports: Json =
            given.filter(|(port, value)| spec.port(port).is_some() && !value.is_null()).collect();
        let compiled = Project::new().with_image("a.png", 10, 2).compile(
            json!({ "grow": ["tween", {}], "box": ["rect", { "size": "@grow" }], "rest": ["skeleton", { "bones": bones }], "it": [spec.id, ports] }),
        );
        assert_eq!(compiled.diagnostics(), [], "{}", spec.id);
        for output in &spec.outputs {
            assert!(
                output.types.contains(&compiled.value(&format!("it.{}", output.name)).unwrap().ty()),
                "{}",
                spec.id
            );
        }
    }
}

#[test]
fn time_nodes_move_a_tween_about() {
    let compiled = compile(json!({
        "a": ["tween", { "to": 10 }],
        "slow": ["stretch", { "clip": "@a", "factor": "4/3" }],
        "late": ["delay", { "clip": "@a", "by": 2 }],
        "held": ["hold", { "clip": "@a" }],
        "back": ["reverse", { "clip": "@held" }],
        "both": ["ping_pong", { "clip": "@a" }],
        "twice": ["ping_pong", { "clip": "@a", "times": 2 }],
        "shifted": ["offset", { "clip": "@both", "by": 0.5 }],
        "dial": ["tween", { "from": 2, "to": 0, "duration": 4 }],
        "driven": ["remap", { "clip": "@slow", "progress": "@dial" }],
        "eased": ["ease", { "clip": "@a" }],
    }));
    assert_numbers(&compiled, "slow", &[(1.0, 7.5)]);
    assert_numbers(&compiled, "late", &[(1.0, 0.0), (2.5, 5.0)]);
    assert_numbers(&compiled, "back", &[(0.5, 10.0), (1.75, 2.5)]);
    assert_numbers(&compiled, "twice", &[(3.25, 7.5), (4.5, 0.0)]);
    assert_numbers(&compiled, "shifted", &[(0.0, 5.0), (1.75, 2.5)]);
    assert_numbers(&compiled, "driven", &[(1.0, 10.0), (3.0, 5.0)]);
    assert_numbers(&compiled, "eased", &[(0.25, 0.625)]);
}

#[test]
fn trim_finds_an_end_for_an_endless_clip() {
    let compiled = compile(json!({
        "wave": ["wave", { "period": 3 }],
        "late": ["delay", { "clip": "@wave", "by": 2 }],
        "round": ["trim", { "clip": "@wave" }],
        "intro": ["trim", { "clip": "@late" }],
        "after": ["trim", { "clip": "@late", "start": 2 }],
    }));
    let lengths = ["round", "intro", "after"].map(|id| compiled.value(id).unwrap().length().to_string());
    assert_eq!(lengths, ["3 s", "2 s", "3 s"]);
}

#[test]
fn concat_gives_stills_a_length_or_warns() {
    let nodes =
        |ports: Json| compile(json!({ "a": ["tween", {}], "w": ["wave", {}], "all": ["concat", ports] }));
    assert_numbers(
        &nodes(json!({ "clips": [7, "@a", 9], "each": 2 })),
        "all",
        &[(1.9, 7.0), (2.5, 0.5), (3.0, 9.0)],
    );
    assert_numbers(&nodes(json!({ "clips": [7, 9] })), "all", &[(0.0, 9.0)]);
    assert_reports(&nodes(json!({ "clips": ["@a", 7] })), &["warning", "part 2 is a still"]);
    assert_reports(&nodes(json!({ "clips": ["@w", "@a"] })), &["warning", "part 1 is endless"]);
}

#[test]
fn waves_have_their_shapes() {
    let cases = [
        ("sine", [0.0, 0.5_f64.sqrt(), 0.0, -1.0]),
        ("triangle", [0.0, 0.5, 0.0, -1.0]),
        ("square", [1.0, 1.0, -1.0, -1.0]),
        ("saw", [0.0, 0.25, -1.0, -0.5]),
    ];
    for (shape, values) in cases {
        let compiled = compile(
            json!({ "w": ["wave", { "shape": shape, "period": 8, "phase": -0.25, "amplitude": 3 }] }),
        );
        let expected: Vec<_> =
            [2.0, 3.0, 6.0, 8.0].into_iter().zip(values.map(|value| 3.0 * value)).collect();
        assert_numbers(&compiled, "w", &expected);
    }
}

#[test]
fn numbers_combine_with_each_component() {
    let compiled = compile(json!({
        "t": ["tween", { "to": 4 }],
        "v": ["vec2", { "x": "@t", "y": 3 }],
        "less": ["subtract", { "a": 10, "b": "@v" }],
        "scaled": ["multiply", { "a": "@less", "b": [2, -1] }],
        "mixed": ["mix", { "a": "@scaled", "b": 0, "amount": -1 }],
        "parts": ["split", { "value": "@mixed" }],
    }));
    assert_numbers(&compiled, "parts", &[(0.5, 32.0)]);
    assert_numbers(&compiled, "parts.y", &[(0.5, -14.0)]);
}

#[test]
fn a_param_takes_its_type_from_its_value_unless_told() {
    let cases = [
        (json!({ "value": 1 }), Type::Number),
        (json!({ "value": [1, 2] }), Type::Vec2),
        (json!({ "value": "#f00" }), Type::Color),
        (json!({ "value": "1/30" }), Type::Time),
        (json!({ "value": "hello" }), Type::Text),
        (json!({ "value": true }), Type::Toggle),
        (json!({ "value": "red", "type": "text" }), Type::Text),
        (json!({ "value": 0.5, "type": "time" }), Type::Time),
        (json!({ "value": "M0 0 L1 1", "type": "path" }), Type::Path),
    ];
    for (ports, ty) in cases {
        assert_eq!(compile(json!({ "p": ["param", ports] })).value("p").map(Value::ty), Ok(ty));
    }
}

/// The top left corner, in its sheet, of what shows at each whole second.
fn cells(ports: Json, seconds: u32) -> Vec<[u32; 2]> {
    let compiled = Project::new().with_image("sheet.png", 4, 4).compile(json!({ "f": ["frames", ports] }));
    assert_eq!(compiled.value("f").unwrap().length().to_string(), format!("{seconds} s"));
    let cell = |second| match quads(&compiled, "f", f64::from(second))[0].texture.paint() {
        Paint::Image { cell, .. } => cell.origin,
        other => panic!("{other:?}"),
    };
    (0..seconds).map(cell).collect()
}

#[test]
fn frames_cuts_a_sheet_row_by_row() {
    let sheet = |order: Json, direction| json!({ "source": "sheet.png", "cell": [2, 2], "fps": 1, "order": order, "direction": direction });
    assert_eq!(cells(sheet(json!([]), "forward"), 4), [[0, 0], [2, 0], [0, 2], [2, 2]]);
    assert_eq!(cells(sheet(json!([3, 1]), "reverse"), 2), [[2, 0], [2, 2]]);
    assert_eq!(cells(sheet(json!([0, 1, 2]), "ping_pong"), 4), [[0, 0], [2, 0], [0, 2], [2, 0]]);
    assert_eq!(cells(sheet(json!([1]), "ping_pong"), 1), [[2, 0]]);
}

#[test]
fn frames_plays_a_list_of_files_and_explains_a_bad_cut() {
    let mut project = Project::new().with_image("a.png", 2, 2).with_image("b.png", 6, 2);
    let compiled = project.compile(json!({ "f": ["frames", { "source": ["b.png", "a.png"] }] }));
    assert_eq!([0.0, 1.0 / 12.0].map(|t| quads(&compiled, "f", t)[0].bounds().width()), [6.0, 2.0]);
    assert_reports(
        &project.compile(json!({ "f": ["frames", { "source": "a.png", "cell": [3, 2] }] })),
        &["`cell`", "2 × 2"],
    );
    assert_reports(
        &project.compile(json!({ "f": ["frames", { "source": "b.png", "cell": [4, 2] }] })),
        &["warning", "left out"],
    );
    assert_reports(
        &project.compile(json!({ "f": ["frames", { "source": "a.png", "order": [1] }] })),
        &["`order`", "0 to 0"],
    );
}

#[test]
fn a_damaged_or_oversized_image_is_named() {
    let mut project = Project::new().with_image("wide.png", 20_000, 1);
    std::fs::write(project.folder.path().join("text.png"), "not an image").unwrap();
    assert_reports(
        &project.compile(json!({ "i": ["image", { "source": "text.png" }] })),
        &["text.png", "is not a PNG"],
    );
    assert_reports(
        &project.compile(json!({ "i": ["image", { "source": "wide.png" }] })),
        &["wide.png", "limit"],
    );
    assert_reports(
        &project.compile(json!({ "i": ["image", { "source": "wida.png" }] })),
        &["did you mean `wide.png`"],
    );
}

#[test]
fn transform_scales_then_turns_then_moves_about_its_pivot() {
    let compiled = compile(json!({
        "box": ["rect", { "size": [4, 2], "pivot": [0, 0], "color": "#ff000080" }],
        "moved": ["transform", { "clip": "@box", "scale": [2, -1], "rotation": 90, "position": [10, 20], "pivot": [1, 0], "opacity": 7 }],
    }));
    let quad = &quads(&compiled, "moved", 0.0)[0];
    assert_eq!(
        quad.corners.map(|corner| [corner.x, corner.y]),
        [[10.0, 18.0], [10.0, 26.0], [12.0, 26.0], [12.0, 18.0]]
    );
    assert_eq!(quad.colors[0].to_string(), "#ff000080");
}

#[test]
fn a_stack_holds_hides_or_loops_its_shorter_parts() {
    for (ended, widths) in [("hold", vec![1.0, 4.0]), ("hide", vec![1.0]), ("loop", vec![1.0, 2.0])] {
        let compiled = compile(json!({
            "still": ["rect", { "size": 1 }],
            "long": ["hold", { "clip": "@still", "by": 1.5 }],
            "size": ["tween", { "to": 4 }],
            "short": ["rect", { "size": "@size" }],
            "all": ["stack", { "clips": ["@long", "@short"], "ended": ended }],
        }));
        assert_eq!(
            quads(&compiled, "all", 9.0).iter().map(|quad| quad.bounds().width()).collect::<Vec<_>>(),
            widths
        );
    }
}

#[test]
fn waves_and_noise_move_about_their_center() {
    let compiled = compile(json!({
        "number": ["wave", { "amplitude": 2, "center": 10 }],
        "pair": ["wave", { "amplitude": 2, "center": [10, 20] }],
        "plain": ["noise", { "amplitude": [3, 3] }],
        "raised": ["noise", { "amplitude": [3, 3], "center": 7 }],
    }));
    assert_numbers(&compiled, "number", &[(0.0, 10.0), (0.25, 12.0), (1.75, 8.0)]);
    assert_eq!(point(&compiled, "pair", 0.25), (12.0, 22.0).into());
    assert_eq!(point(&compiled, "raised", 0.3), point(&compiled, "plain", 0.3) + Vec2::new(7.0, 7.0));
}
