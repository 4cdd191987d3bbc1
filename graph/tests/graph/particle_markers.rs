//! The markers inside particles.

use flipwire_graph::{Anim, Compiled, Picture, Time, Value};
use serde_json::{Value as Json, json};

use crate::project::{compile, merged, time};

/// `sparks` throws out a clip of 1 s, which has the marker `pop` and an anchor that shows only from then on.
fn sparks(at: f64, ports: Json, more: Json) -> Compiled {
    let nodes = json!({
        "dot": ["rect", {}],
        "tip": ["anchor", { "clip": "@dot", "name": "popped" }],
        "before": ["hold", { "clip": "@dot", "by": at }],
        "after": ["trim", { "clip": "@tip", "end": format!("{}/100", 100 - (at * 100.0) as u32) }],
        "life": ["concat", { "clips": ["@before", "@after"] }],
        "spark": ["marker", { "clip": "@life", "name": "pop", "at": at }],
        "sparks": ["particles", merged(json!({ "clip": "@spark" }), ports)],
    });
    compile(merged(nodes, more))
}

fn clip(compiled: &Compiled, wire: &str) -> Anim<Picture> {
    let Value::Picture(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a picture") };
    clip.clone()
}

fn heard(compiled: &Compiled, wire: &str) -> Vec<f64> {
    clip(compiled, wire).all_markers().unwrap().iter().map(|marker| marker.at.seconds()).collect()
}

/// The markers must lie just where one more particle is seen to pop.
#[track_caller]
fn assert_heard_as_seen(compiled: &Compiled, wire: &str) -> usize {
    let clip = clip(compiled, wire);
    let popped = |seconds: f64| clip.at(seconds).unwrap().anchors().unwrap().len();
    let heard = heard(compiled, wire);
    for at in &heard {
        assert_eq!(popped(at + 1e-7), popped(at - 1e-7) + 1, "at {at}");
    }
    heard.len()
}

#[test]
fn a_burst_gives_a_marker_once_if_any_particle_lives_to_it() {
    let burst = |at: f64, ports: Json| heard(&sparks(at, ports, json!({})), "sparks");
    assert_eq!(burst(0.25, json!({})), [0.25]);
    assert_eq!(burst(0.0, json!({})), [0.0]);
    assert_eq!(burst(0.25, json!({ "count": 100_000 })), [0.25]);
    assert_eq!(burst(1.0, json!({ "variation": 0 })), [1.0]);
    for ports in
        [json!({ "lifetime": 0.4 }), json!({ "lifetime": 0.5, "variation": 0 }), json!({ "count": 0 })]
    {
        assert_eq!(burst(0.5, ports), [0.0; 0]);
    }
}

#[test]
fn a_stream_gives_one_for_each_particle_that_lives_to_it() {
    let stream =
        |ports: Json| sparks(0.75, merged(json!({ "mode": "stream", "count": 40 }), ports), json!({}));
    assert_eq!(assert_heard_as_seen(&stream(json!({ "variation": 0.2 })), "sparks"), 40);
    assert_eq!(assert_heard_as_seen(&stream(json!({ "variation": 0.2, "period": "1/3" })), "sparks"), 40);
    let some = assert_heard_as_seen(&stream(json!({ "variation": 0.5 })), "sparks");
    assert!((10..30).contains(&some), "{some}");
    let later = clip(&stream(json!({ "variation": 0 })), "sparks").markers(time("7"), time("9")).unwrap();
    assert_eq!(later.len(), 80);
}

#[test]
fn each_copy_of_an_emitter_has_its_own_times_and_time_nodes_carry_them() {
    let more = json!({
        "three": ["repeat", { "clip": "@sparks", "count": 3 }],
        "slow": ["stretch", { "clip": "@three", "factor": 3 }],
        "nested": ["particles", { "clip": "@sparks", "count": 2, "variation": 0 }],
        "late": ["repeat", { "clip": "@nested", "count": 2, "delay": 5 }],
    });
    let compiled = sparks(0.25, json!({ "mode": "stream", "count": 5 }), more);
    let counts = ["three", "slow", "nested", "late"].map(|wire| assert_heard_as_seen(&compiled, wire));
    assert_eq!(counts, [15, 15, 10, 20]);
}

#[test]
fn a_marker_in_the_size_is_stretched_over_the_life() {
    let more =
        json!({ "shrink": ["tween", { "duration": 4 }], "half": ["marker", { "clip": "@shrink", "at": 2 }] });
    let compiled = sparks(0.25, json!({ "size": "@half", "lifetime": 3, "variation": 0 }), more);
    assert_eq!(heard(&compiled, "sparks"), [0.25, 1.5]);
}

#[test]
fn too_many_are_thinned_out_with_a_warning_and_other_markers_stay() {
    let more = json!({
        "own": ["marker", { "clip": "@sparks", "name": "own" }],
        "short": ["trim", { "clip": "@sparks", "end": 1 }],
        "dial": ["tween", { "duration": 100_000 }],
        "crawl": ["remap", { "clip": "@short", "progress": "@dial" }],
    });
    let compiled = sparks(0.25, json!({ "mode": "stream", "count": 2000 }), more);
    let own = clip(&compiled, "own");
    assert_eq!(own.marker_warning(Time::ZERO, Time::ONE), None);
    let markers = own.markers(Time::ZERO, time("100")).unwrap();
    let count = |name: &str| markers.iter().filter(|marker| *marker.name == *name).count();
    assert_eq!([count("own"), count("pop")], [101, 25_000]);
    assert!(own.marker_warning(Time::ZERO, time("100")).unwrap().message.contains("limit of 100000 markers"));
    assert_eq!(heard(&compiled, "crawl"), [0.0; 0]);
}
