//! `rope`.

use flipwire_graph::{
    Compiled, Value,
    kurbo::{ParamCurve, Point, Vec2},
};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, compile, document, merged, point, quads};

fn rope_among(others: Json, ports: Json) -> Compiled {
    compile(merged(others, json!({ "rope": ["rope", ports] })))
}

fn rope(ports: Json) -> Compiled {
    rope_among(json!({}), ports)
}

fn joints(compiled: &Compiled, seconds: f64) -> Vec<Point> {
    let Value::Path(path) = compiled.value("rope.path").unwrap() else { panic!() };
    let path = path.at(seconds).unwrap();
    path.segments().take(1).map(|first| first.start()).chain(path.segments().map(|bone| bone.end())).collect()
}

fn instants(duration: f64) -> impl Iterator<Item = f64> {
    (0..=200).map(move |step| duration * f64::from(step) / 200.0)
}

#[track_caller]
fn assert_near(actual: Vec2, expected: (f64, f64), tolerance: f64) {
    assert!((actual - expected.into()).length() <= tolerance, "{actual:?} is not {expected:?}");
}

#[test]
fn a_loose_rope_falls_and_drifts_with_the_wind() {
    let compiled = rope(json!({ "pin_start": false, "drag": 0, "wind": [400, 0], "duration": 1 }));
    assert_near(point(&compiled, "rope.point", 0.5), (250.0, 250.0), 1.0);
}

#[test]
fn a_slack_rope_starts_and_stays_on_its_catenary() {
    let compiled = rope(json!({ "pin_end": true, "length": 260, "along": 0.5, "duration": 1 }));
    instants(1.0)
        .for_each(|seconds| assert_near(point(&compiled, "rope.point", seconds), (100.0, 73.76), 1.0));
}

#[test]
fn a_whipped_rope_follows_its_pin_holds_together_and_keeps_its_limits() {
    let whip = json!({ "whip": ["wave", { "amplitude": [0, 60], "period": 0.5 }] });
    let compiled = rope_among(whip, json!({ "start": "@whip", "angle_limit": 20, "duration": 2 }));
    for seconds in instants(2.0) {
        let joints = joints(&compiled, seconds);
        assert_near(joints[0].to_vec2(), point(&compiled, "whip", seconds).into(), 0.2);
        let bones: Vec<Vec2> = joints.array_windows().map(|[a, b]| *b - *a).collect();
        assert!((bones.iter().map(|bone| bone.length()).sum::<f64>() - 200.0).abs() < 4.0, "at {seconds}");
        assert!(
            bones.array_windows().all(|[a, b]| a.cross(*b).atan2(a.dot(*b)).abs().to_degrees() < 27.0),
            "at {seconds}"
        );
    }
}

#[test]
fn bones_rest_on_the_floor_by_their_own_thickness() {
    let compiled = rope(json!({ "pin_start": false, "floor": 60, "thickness": [4, 24] }));
    let joints = joints(&compiled, 3.0);
    assert!((joints[1].y - 57.5).abs() < 1.5 && (joints[17].y - 48.5).abs() < 1.5, "{joints:?}");
}

#[test]
fn a_rope_drapes_over_a_circle_and_rides_a_rising_box() {
    let shapes = json!({
        "ball": ["ellipse", { "size": 60 }],
        "peg": ["transform", { "clip": "@ball", "position": [100, 50] }],
        "plank": ["rect", { "size": [400, 20] }],
        "rise": ["tween", { "from": [100, 40], "to": [100, -20], "duration": 2 }],
        "lift": ["transform", { "clip": "@plank", "position": "@rise" }],
    });
    let on = |shape| {
        rope_among(
            shapes.clone(),
            json!({ "pin_start": false, "colliders": [shape], "along": 0.5, "drag": 3 }),
        )
    };
    let draped = on("@peg");
    assert_near(point(&draped, "rope.point", 3.0), (100.0, 18.0), 2.0);
    assert!(joints(&draped, 3.0)[0].y > 80.0);
    assert_near(point(&on("@lift"), "rope.point", 3.0), (100.0, -32.0), 1.0);
}

#[test]
fn slack_starts_above_the_floor_and_a_collider_may_grow() {
    let slack = rope(json!({ "pin_end": true, "length": 400, "floor": 20 }));
    assert!(instants(3.0).all(|seconds| joints(&slack, seconds).iter().all(|joint| joint.y < 22.0)));
    let shapes = json!({ "grow": ["tween", { "to": [600, 200], "duration": 0.1 }], "box": ["rect", { "size": "@grow", "pivot": [0.5, -0.5] }] });
    assert_near(
        point(
            &rope_among(
                shapes,
                json!({ "pin_start": false, "start": [0, -100], "end": [200, -100], "colliders": ["@box"] }),
            ),
            "rope.point",
            3.0,
        ),
        (200.0, 98.0),
        1.0,
    );
}

#[test]
fn stretch_is_how_much_longer_it_hangs() {
    for floor in [json!(null), json!(1000)] {
        let compiled = rope(json!({ "end": [0, 200], "stretch": 0.5, "drag": 8, "floor": floor }));
        assert_near(point(&compiled, "rope.point", 3.0), (0.0, 300.0), 10.0);
    }
}

#[test]
fn a_stretched_rope_snaps_back_when_released() {
    let compiled =
        rope(json!({ "pin_end": true, "length": 100, "stretch": 0.5, "gravity": [0, 0], "release": 1 }));
    assert_near(point(&compiled, "rope.point", 1.0), (200.0, 0.0), 1e-6);
    assert!(point(&compiled, "rope.point", 1.2).x < 120.0);
}

#[test]
fn a_stiff_rope_takes_its_bend() {
    let compiled =
        rope(json!({ "pin_start": false, "gravity": [0, 0], "stiffness": 0.5, "bend": 90, "drag": 4 }));
    let joints = joints(&compiled, 3.0);
    let first = joints[1] - joints[0];
    let last = joints[18] - joints[17];
    assert!((first.cross(last).atan2(first.dot(last)).to_degrees() - 90.0).abs() < 3.0);
}

#[test]
fn a_loop_closes_in_position_and_velocity_or_warns() {
    let swaying = |period: f64, drag: f64| {
        let sway = json!({ "sway": ["wave", { "amplitude": [30, 0], "period": period }] });
        rope_among(
            sway,
            json!({ "start": "@sway", "end": [0, 200], "loop": true, "duration": 1, "drag": drag, "bones": 6 }),
        )
    };
    for (compiled, warnings) in [(swaying(1.0, 2.0), 0), (swaying(1.0, 0.0), 1)] {
        assert_eq!(compiled.diagnostics().len(), warnings, "{:?}", compiled.diagnostics());
        assert_eq!(compiled.value("rope").unwrap().length().to_string(), "1 s loop");
        let tip = |step: i32| point(&compiled, "rope.point", f64::from(step) / 120.0);
        let kink = |step: i32| (tip(step - 1) - tip(step) * 2.0 + tip(step + 1)).length();
        assert!(kink(120) <= 1.5 * (2..118).map(kink).fold(0.0, f64::max));
    }
    assert!(swaying(0.8, 2.0).diagnostics().iter().any(|warning| warning.port.as_deref() == Some("start")));
}

#[test]
fn the_picture_plays_along_the_whole_rope_and_is_simulated_once() {
    let mut project = Project::new();
    let mut document = document(json!({
        "fade": ["tween", { "from": "red", "to": "blue" }],
        "skin": ["rect", { "size": [50, 8], "color": "@fade" }],
        "rope": ["rope", { "clip": "@skin", "points": 5, "gravity": [0, 0] }],
        "moved": ["transform", { "clip": "@rope" }],
    }));
    let strip = quads(&project.compiler.compile(&document), "rope", 2.0);
    assert_eq!(
        (strip.len(), strip[0].uvs[0], strip[3].uvs[2], strip[0].colors[0].to_string()),
        (4, [0.0; 2], [1.0; 2], "#0000ff".into())
    );
    assert_near(strip[3].corners[2].to_vec2(), (200.0, 4.0), 0.01);
    document.set_input("moved", "rotation", Some(json!(5))).unwrap();
    assert_eq!(project.compiler.compile(&document).rebuilt(), 1);
}

#[test]
fn a_degenerate_rope_stays_near_its_pin() {
    let cases = [
        json!({ "bones": 1 }),
        json!({ "bones": 1, "pin_end": true, "length": 300 }),
        json!({ "bones": 2, "pin_end": true, "end": [0, 0], "length": 100 }),
        json!({ "end": [0, 0], "length": 300, "pin_end": true, "angle_limit": 5 }),
        json!({ "end": [0, 50], "length": 200, "pin_end": true }),
        json!({ "pin_end": true, "length": 20 }),
        json!({ "thickness": 0, "floor": -20, "angle_limit": 0 }),
        json!({ "thickness": [500, 0], "floor": 0 }),
        json!({ "duration": 0 }),
        json!({ "end": [0.1, 0] }),
        json!({ "bones": 200, "duration": 1 }),
    ];
    for ports in cases {
        let compiled = rope(ports.clone());
        assert!(
            instants(3.0).all(|seconds| joints(&compiled, seconds)
                .iter()
                .all(|joint| joint.to_vec2().length() < 420.0)),
            "{ports}"
        );
    }
}

#[test]
fn an_impossible_rope_is_explained() {
    let cases = [
        (json!({ "end": [0, 0] }), ["`length`", "no length"]),
        (json!({ "pin_end": true, "length": 100 }), ["warning", "200 px apart"]),
        (json!({ "duration": 1e7 }), ["`duration`", "limit"]),
        (json!({ "bones": 1e6 }), ["`bones`", "limit"]),
        (json!({ "start": [1e30, 0], "length": 5 }), ["`start`", "limit"]),
        (json!({ "loop": true, "duration": 0 }), ["`duration`", "above 0"]),
    ];
    for (ports, words) in cases {
        assert_reports(&rope(ports), &words);
    }
}

#[test]
fn a_collider_is_solid_for_as_long_as_it_shows() {
    let shelf = |wire: &str| {
        let shapes = json!({
            "box": ["rect", { "size": [600, 40], "pivot": [0.5, -2] }], "none": ["stack", {}],
            "held": ["hold", { "clip": "@box", "by": 1 }], "gap": ["hold", { "clip": "@none", "by": 0.05 }],
            "late": ["concat", { "clips": ["@gap", "@held"] }], "brief": ["concat", { "clips": ["@held", "@gap"] }],
        });
        point(&rope_among(shapes, json!({ "pin_start": false, "colliders": [wire] })), "rope.point", 3.0).y
    };
    assert!((shelf("@late") - 78.0).abs() < 1.0 && shelf("@brief") > 500.0);
}

#[test]
fn a_bare_rope_is_drawn_at_its_thickness_and_has_no_tilt_when_it_hangs_straight() {
    let compiled = rope(json!({ "end": [0, 200], "thickness": [3, 3, 3, 60], "duration": 0.1 }));
    let strip = quads(&compiled, "rope", 0.0);
    let widths = [&strip[0], &strip[strip.len() - 1]].map(|quad| quad.bounds().width().round());
    assert_eq!(widths, [3.0, 60.0]);
    let tilts = [compiled, rope(json!({ "duration": 0.1 }))].map(|compiled| {
        let Value::Number(tilt) = compiled.value("rope.tilt").unwrap() else { panic!() };
        tilt.at(0.0).unwrap().round()
    });
    assert_eq!(tilts, [0.0, -90.0]);
}
