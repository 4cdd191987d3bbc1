//! `smooth`, `play`, `blend_space` and `chain`, live and worked out ahead.

use std::f64::consts::TAU;

use super::*;
use crate::project::{point, quads};

#[test]
fn a_spring_is_exact_at_each_step_whatever_its_damping() {
    let omega = TAU / 0.5;
    let swing = omega * 0.75_f64.sqrt();
    let rates = [-1.0, 1.0].map(|sign| omega * (1.5 + sign * 1.25_f64.sqrt()));
    let left: [(f64, &dyn Fn(f64) -> f64); 3] = [
        (0.0, &|t| (1.0 + omega * t) * (-omega * t).exp()),
        (0.5, &|t| (-0.5 * omega * t).exp() * ((swing * t).cos() + 0.5 * omega / swing * (swing * t).sin())),
        (-0.5, &|t| {
            (rates[1] * (-rates[0] * t).exp() - rates[0] * (-rates[1] * t).exp()) / (rates[1] - rates[0])
        }),
    ];
    for (bounce, left) in left {
        let compiled = compile(
            json!({ "x": control("x", "number"), "it": ["smooth", { "value": "@x", "time": 0.5, "bounce": bounce }] }),
        );
        let clip =
            played(&compiled, "it", json!([{ "at": 0, "set": { "x": 5 } }, { "at": 1, "set": { "x": 6 } }]));
        assert_values(&clip, 0.0, &[(0.0, 5.0), (1.0, 5.0)]);
        assert_values(&clip, 1e-9, &[0.025, 0.1, 0.5].map(|t| (1.0 + t, 6.0 - left(t))));
    }
}

#[test]
fn with_nothing_live_a_spring_ends_at_rest_or_closes_its_loop() {
    let smoothed = |source: Json| {
        let nodes = json!({
            "jump": ["tween", { "to": 10, "duration": 0.5, "curve": "steps(1)" }],
            "beat": ["wave", { "shape": "square", "amplitude": 10, "period": "2/7" }],
            "source": source, "it": ["smooth", { "value": "@source", "bounce": 0.5 }],
        });
        Some(numbers(&compile(nodes), "it")).filter(|clip| !clip.is_live()).unwrap()
    };
    let settled = smoothed(json!(["add", { "a": "@jump" }]));
    assert!((0.9..1.6).contains(&settled.length().finite().unwrap().seconds()));
    assert!(settled.at(0.62).unwrap() > 11.0 && settled.at(0.4) == Ok(0.0) && settled.at(9.0) == Ok(10.0));

    for (source, has_intro) in
        [(json!(["add", { "a": "@beat" }]), false), (json!(["add", { "a": "@beat", "b": "@jump" }]), true)]
    {
        let clip = smoothed(source);
        let cycle = clip.length().cycle().unwrap();
        assert_eq!((cycle.period, cycle.intro > Time::ZERO), (Time::new(2, 7).unwrap(), has_intro));
        for seam in
            [cycle.intro.seconds(), cycle.intro.seconds() + 2.0 / 7.0].into_iter().filter(|at| *at > 0.0)
        {
            assert_values(&clip, 1e-3, &[(seam - 1e-7, clip.at(seam).unwrap())]);
        }
    }
}

#[test]
fn each_copy_has_a_spring_of_its_own() {
    let compiled = compile(json!({
        "x": control("x", "number"), "copy": ["copy", {}], "aim": ["multiply", { "a": "@x", "b": "@copy" }],
        "soft": ["smooth", { "value": "@aim" }], "place": ["vec2", { "x": "@soft" }],
        "box": ["rect", {}], "moved": ["transform", { "clip": "@box", "position": "@place" }],
        "it": ["repeat", { "clip": "@moved", "count": 3 }],
    }));
    let take =
        compiled.read_take(&json!({ "duration": 9, "events": [{ "at": 1, "set": { "x": 50 } }] })).unwrap();
    let Value::Picture(clip) = compiled.value("it").unwrap().under(&take).unwrap() else {
        panic!("no picture")
    };
    let widening =
        clip.at(9.0).unwrap().frame().unwrap().width() - clip.at(0.0).unwrap().frame().unwrap().width();
    assert!((widening - 100.0).abs() < 1e-6 && quads(&compiled, "it", 0.0).len() == 3, "{widening}");
}

#[test]
fn a_playhead_hears_each_crossing_either_way_and_once_where_it_stops() {
    let nodes = json!({
        "rate": ["control", { "name": "rate", "value": 1 }], "lap": tween(0, 1, 1.0),
        "begun": marked("@lap", "start", 0.0), "once": marked("@begun", "end", 1.0), "ever": ["loop", { "clip": "@once" }],
        "finite": ["play", { "clip": "@once", "speed": "@rate" }], "endless": ["play", { "clip": "@ever", "speed": "@rate" }],
        "dial": ["remap", { "clip": "@once", "progress": "@rate" }],
    });
    let compiled = compile(nodes);
    let [finite, endless, dial] = ["finite", "endless", "dial"]
        .map(|id| played(&compiled, id, json!([{ "at": 1.5, "set": { "rate": -1 } }])));
    assert_values(&finite, 1e-9, &[(1.25, 1.0), (2.0, 0.5), (4.0, 0.0)]);
    assert_eq!(heard(&finite, 9), ["start@0", "end@1", "start@2.5"]);
    assert_values(&endless, 1e-9, &[(1.25, 0.25), (2.25, 0.75), (3.25, 0.75)]);
    assert_eq!(heard(&endless, 3), ["start@0", "end@1", "start@1", "end@2", "start@2", "end@3", "start@3"]);
    assert_eq!(heard(&dial, 9), ["end@0", "start@1.51"]);
}

#[test]
fn with_nothing_live_play_and_blend_space_know_their_lengths() {
    let compiled = compile(json!({
        "lap": tween(0, 1, 1.0), "stride": marked("@lap", "step", 0.5), "ever": ["loop", { "clip": "@stride" }],
        "slow": tween(10, 11, 2.0), "ramp": tween(0, 2, 0.5),
        "twice": ["play", { "clip": "@stride", "speed": 2 }], "back": ["play", { "clip": "@ever", "speed": -0.5 }],
        "spun": ["play", { "clip": "@ever", "speed": "@ramp" }], "flung": ["play", { "clip": "@lap", "speed": "@ramp" }],
        "gait": ["blend_space", { "clips": ["@ever", "@slow"], "amount": 0.25 }],
    }));
    let lengths =
        ["twice", "back", "spun", "flung", "gait"].map(|id| numbers(&compiled, id).length().to_string());
    assert_eq!(lengths, ["0.5 s", "2 s loop", "0.5 s + 0.5 s loop", "91/120 s", "1.25 s loop"]);
    assert_values(&numbers(&compiled, "back"), 1e-9, &[(100.5, 0.75)]);
    assert_values(&numbers(&compiled, "flung"), 1e-8, &[(9.0, 1.0)]);
    assert_values(&numbers(&compiled, "gait"), 1e-9, &[(125.25, 2.7)]);
    assert_eq!(heard(&numbers(&compiled, "back"), 4), ["step@1", "step@3"]);
    assert_eq!(heard(&numbers(&compiled, "gait"), 2), ["step@0.63", "step@1.88"]);
}

#[test]
fn a_chain_hangs_to_its_length_and_its_stretch_and_lies_on_its_floor() {
    let hanging = |ports: Json| {
        let compiled =
            compile(json!({ "it": ["chain", merged(json!({ "length": 100, "drag": 8 }), ports)] }));
        assert_eq!(point(&compiled, "it.point", 0.0), (100.0, 0.0).into());
        assert!(compiled.value("it.point").unwrap().length().finite().unwrap().seconds() < 10.0);
        point(&compiled, "it.point", 60.0)
    };
    for (ports, y) in [
        (json!({}), 100.0),
        (json!({ "links": 64 }), 100.0),
        (json!({ "stretch": 0.5 }), 150.0),
        (json!({ "floor": 40 }), 40.0),
    ] {
        assert!((hanging(ports.clone()).y - y).abs() < 1.0, "{ports}: {}", hanging(ports.clone()));
    }
    let swung = compile(
        json!({ "sway": ["wave", { "amplitude": [30, 0], "period": 1.5 }], "it": ["chain", { "start": "@sway", "drag": 3 }] }),
    );
    assert_eq!(swung.value("it.path").unwrap().length().to_string(), "1.5 s loop");
    assert!((point(&swung, "it.point", 1.5 - 1e-7) - point(&swung, "it.point", 0.0)).length() < 1e-3);
}

#[test]
fn a_chain_is_not_thrown_about_by_a_pointer_that_moves_in_jumps() {
    let compiled = compile(json!({
        "hand": control("hand", "vec2"), "it": ["chain", { "start": "@hand", "end": [0, 100], "length": 100 }],
        "hanging": ["subtract", { "a": "@it.point", "b": "@hand" }], "parts": ["split", { "value": "@hanging" }],
    }));
    let instants = || (0..100).map(|tick| f64::from(tick) / 20.0);
    let event =
        |at: f64| json!({ "at": at, "set": { "hand": [40.0 * (3.5 * at).sin(), 25.0 * (5.0 * at).sin()] } });
    let drop = played(&compiled, "parts.y", instants().map(event).collect());
    let least = instants().map(|at| drop.at(at + 0.04).unwrap()).fold(f64::INFINITY, f64::min);
    assert!((60.0..95.0).contains(&least), "{least}");
}
