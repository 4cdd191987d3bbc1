//! Markers through time warps, and anchors through transforms.

use flipwire_graph::{Anim, Compiled, Curve, Time, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::project::{assert_reports, compile, merged, time};

/// When `hit`, a second long and marked at `at`, is heard in the node `out`.
#[track_caller]
fn assert_heard(at: f64, nodes: Json, expected: &[f64]) {
    let base = json!({ "a": ["tween", {}], "hit": ["marker", { "clip": "@a", "name": "hit", "at": at }] });
    let compiled = compile(merged(base, nodes));
    let heard: Vec<f64> =
        compiled.value("out").unwrap().markers().unwrap().iter().map(|marker| marker.at.seconds()).collect();
    let is_right =
        heard.len() == expected.len() && heard.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_right, "heard {heard:?}, not {expected:?}");
}

#[test]
fn a_marker_follows_each_time_node() {
    for (kind, ports, expected) in [
        ("stretch", json!({ "factor": 3 }), &[0.75][..]),
        ("reverse", json!({}), &[0.75]),
        ("delay", json!({ "by": 2 }), &[2.25]),
        ("hold", json!({}), &[0.25]),
        ("offset", json!({ "by": 0.25 }), &[0.0]),
        ("trim", json!({ "end": 0.25 }), &[]),
        ("trim", json!({ "start": 0.5 }), &[]),
        ("loop", json!({ "times": 3 }), &[0.25, 1.25, 2.25]),
        ("loop", json!({}), &[0.25]),
        ("ping_pong", json!({}), &[0.25, 1.75]),
        ("ease", json!({ "curve": "quad_in" }), &[0.5]),
        ("ease", json!({ "curve": "steps(3)" }), &[1.0 / 3.0]),
    ] {
        assert_heard(0.25, json!({ "out": [kind, merged(json!({ "clip": "@hit" }), ports)] }), expected);
    }
    assert_heard(0.25, json!({ "out": ["add", { "a": "@hit", "b": "@hit" }] }), &[0.25]);
}

#[test]
fn under_an_ease_only_the_first_crossing_counts_even_a_touch() {
    let eased = |curve: &str| json!({ "out": ["ease", { "clip": "@hit", "curve": curve }] });
    assert_heard(1.0, eased("bounce_out"), &[4.0 / 11.0]);
    assert_heard(1.0, eased("back_out"), &[1.0 / 2.70158]);
    assert_heard(1.0, eased("quint_out"), &[1.0]);
    assert_heard(0.0, eased("back_in"), &[0.0]);
}

#[test]
fn a_remap_hears_every_crossing_but_not_a_loop_starting_again() {
    let driven = |dial: &str| json!({ "dial": [dial, { "clip": "@a", "times": 2 }], "out": ["remap", { "clip": "@hit", "progress": "@dial" }] });
    assert_heard(0.25, driven("loop"), &[0.25, 1.25]);
    assert_heard(0.0, driven("loop"), &[0.0, 1.0]);
    assert_heard(0.25, driven("ping_pong"), &[0.25, 1.75, 2.25, 3.75]);
    assert_heard(1.0, driven("ping_pong"), &[1.0, 3.0]);
}

#[test]
fn markers_at_ends_and_on_stills_and_loops_are_kept_once() {
    assert_heard(1.0, json!({ "out": ["loop", { "clip": "@hit" }] }), &[1.0]);
    assert_heard(
        0.0,
        json!({ "ever": ["loop", { "clip": "@hit" }], "out": ["trim", { "clip": "@ever", "end": 2 }] }),
        &[0.0, 1.0],
    );
    assert_heard(
        1.0,
        json!({ "ever": ["loop", { "clip": "@hit" }], "out": ["trim", { "clip": "@ever", "start": 1, "end": 2 }] }),
        &[1.0],
    );
    assert_heard(
        0.0,
        json!({ "cue": ["marker", { "clip": 5 }], "out": ["concat", { "clips": ["@a", "@cue", "@a"] }] }),
        &[1.0],
    );
    let on_a_loop = json!({ "ever": ["loop", { "clip": "@a" }], "cue": ["marker", { "clip": "@ever", "at": 0.5 }], "out": ["trim", { "clip": "@cue", "end": 2 }] });
    assert_heard(0.0, on_a_loop, &[0.5, 1.5]);
    assert_reports(
        &compile(json!({ "a": ["tween", {}], "late": ["marker", { "clip": "@a", "at": 2 }] })),
        &["warning", "never happens"],
    );
}

#[test]
fn shared_markers_cost_little_and_endless_ones_meet_a_limit() {
    let marked = Anim::from_fn(Time::ONE, |t| t).unwrap().marked("m", Time::ZERO).unwrap();
    let shared =
        (0..2000).fold(marked.clone(), |clip, _| clip.zip(&clip.hold(Time::ZERO).unwrap(), f64::max));
    assert_eq!(shared.all_markers().unwrap().len(), 1);
    let doubled = (0..28).fold(marked.clone(), |clip, _| clip.then(&clip).unwrap());
    for clip in [doubled, marked.looped_times(900_000_000).unwrap()] {
        assert!(clip.all_markers().unwrap_err().to_string().contains("limit"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn at_a_marker_a_warped_clip_shows_what_was_marked(tenths in 1..10_i64, warps in prop::collection::vec(0..6, 0..6)) {
        let at = Time::new(tenths, 10).unwrap();
        let marked = Anim::from_fn(Time::ONE, |t| t).unwrap().marked("m", at).unwrap();
        let warped = warps.iter().fold(marked, |clip, warp| match warp {
            0 => clip.reverse(),
            1 => clip.stretch(time("2/3")),
            2 => clip.delay(time("0.3")),
            3 => clip.looped_times(2),
            4 => clip.ping_pong(),
            _ => clip.ease("sine_in_out".parse::<Curve>().unwrap()),
        }.unwrap());
        let markers = warped.all_markers().unwrap();
        prop_assert_eq!(markers.len(), 1 << warps.iter().filter(|warp| [3, 4].contains(*warp)).count());
        for marker in markers {
            prop_assert!((warped.at(marker.at).unwrap() - at.seconds()).abs() < 1e-6);
        }
    }
}

#[track_caller]
fn assert_anchor(compiled: &Compiled, wire: &str, seconds: f64, expected: [f64; 3]) {
    let Value::Picture(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a picture") };
    let anchors = clip.at(seconds).unwrap().anchors().unwrap();
    let [anchor] = anchors.as_slice() else { panic!("{wire} has {anchors:?}") };
    let found = [anchor.position.x, anchor.position.y, anchor.angle];
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{wire}: {found:?}");
}

#[test]
fn an_anchor_follows_transforms_crops_pages_and_ropes() {
    let compiled = compile(json!({
        "card": ["rect", { "size": [40, 20] }],
        "gun": ["anchor", { "clip": "@card", "name": "muzzle", "position": [10, 5] }],
        "turned": ["transform", { "clip": "@gun", "rotation": 90, "scale": 2, "position": [100, 0] }],
        "cropped": ["crop", { "clip": "@gun", "size": [4, 4] }],
        "page": ["page_curl", { "front": "@gun", "size": [200, 100], "thickness": 0 }],
        "rope": ["rope", { "clip": "@gun", "start": [0, 0], "end": [0, 80], "gravity": [0, 0] }],
    }));
    assert_anchor(&compiled, "turned", 0.0, [90.0, 20.0, 90.0]);
    assert_anchor(&compiled, "cropped", 0.0, [10.0, 5.0, 0.0]);
    assert_anchor(&compiled, "page", 0.0, [165.0, 75.0, 0.0]);
    assert_anchor(&compiled, "rope", 0.0, [-5.0, 60.0, 90.0]);
}
