//! Tangents through keys.

use flipwire_graph::{Compiled, Curve, Value};
use serde_json::{Value as Json, json};

use crate::{
    project::{assert_numbers, assert_reports, compile, point},
    script::run,
};

fn keyed(keys: Json) -> Compiled {
    compile(json!({ "k": ["keyframes", { "keys": keys }] }))
}

/// A smooth key on each second.
fn smooth(values: &[f64]) -> impl Fn(f64) -> f64 + use<> {
    let keys =
        values.iter().enumerate().map(|(at, value)| json!({ "at": at, "value": value, "tangent": "smooth" }));
    let Ok(Value::Number(clip)) = keyed(keys.collect()).value("k").cloned() else { panic!("no numbers") };
    move |seconds| clip.at(seconds).unwrap()
}

#[test]
fn smooth_keys_have_no_corner_and_never_overshoot() {
    let values = [0.0, 1.0, 50.0, 51.0, 51.0, -20.0, 3.0];
    let value = smooth(&values);
    for (index, [from, to]) in values.array_windows().enumerate() {
        let start = index as f64;
        assert_eq!(value(start), *from);
        let mut inside = (0..100).map(|step| value(start + f64::from(step) / 100.0));
        assert!(inside.all(|value| (from.min(*to) - 1e-9..=from.max(*to) + 1e-9).contains(&value)));
        let bend = value(start + 1e-6) - 2.0 * value(start) + value((start - 1e-6).max(0.0));
        assert!(bend.abs() < 1e-8, "a corner at {start} s");
    }
}

#[test]
fn smooth_keys_that_end_as_they_begin_pass_the_seam_at_one_speed() {
    let value = smooth(&[0.0, 20.0, 0.0, -20.0, 0.0]);
    for speed in [value(1e-6) / 1e-6, -value(4.0 - 1e-6) / 1e-6] {
        assert!((speed - 20.0).abs() < 1e-3, "{speed}");
    }
}

#[test]
fn slopes_and_holds_shape_a_span_unless_it_has_a_curve() {
    let keys = keyed(json!([
        { "at": 0, "value": 0, "tangent": 8 },
        { "at": 2, "value": 0, "tangent": { "in": -8, "out": 99 }, "curve": "quad_in" },
        { "at": 3, "value": 4, "tangent": "held" },
        { "at": 4, "value": 9, "tangent": "smooth" },
    ]));
    assert_numbers(&keys, "k", &[(1.0, 4.0), (2.5, 1.0), (3.99, 4.0), (4.0, 9.0)]);
    let arc = keyed(json!([{ "at": 0, "value": [0, 0], "tangent": [8, -8] }, { "at": 1, "value": [8, 0] }]));
    assert_eq!(point(&arc, "k", 0.5), (4.0, -1.0).into());
    for wrong in [json!("smoth"), json!({ "in": 1 }), json!([1, 2, 3])] {
        assert_reports(
            &keyed(json!([{ "at": 0, "value": 0, "tangent": wrong }])),
            &["`tangent`", "\"held\""],
        );
    }
}

#[test]
fn a_script_gives_its_keys_tangents() {
    let script = run(
        r#"keyframes([#{ at: 0, value: 0, tangent: "smooth" }, #{ at: 1, value: 32, tangent: 0 }], #{})"#,
    );
    assert_numbers(&script, "mine", &[(0.25, 5.0)]);
}

#[test]
fn a_reversed_curve_retraces_the_first() {
    let bezier = "cubic-bezier(0.25, 0.1, 0.3, 1.2)".parse().unwrap();
    for curve in Curve::named().map(|(_, curve)| curve).chain([bezier]) {
        assert!((curve.reversed().at(0.3) + curve.at(0.7) - 1.0).abs() < 1e-9, "{curve}");
    }
}
