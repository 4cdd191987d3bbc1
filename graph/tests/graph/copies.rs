//! Copies, chance, particles, and the nodes that choose what shows when.

use flipwire_graph::{Compiled, Value, kurbo::Point};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_numbers, assert_reports, compile, merged, quads, time};

fn with_dot(nodes: Json) -> Compiled {
    compile(merged(json!({ "dot": ["rect", { "size": 2 }], "which": ["copy", {}] }), nodes))
}

fn places(compiled: &Compiled, wire: &str, seconds: f64) -> Vec<(f64, f64)> {
    let round = |value: f64| (value * 1e4).round() / 1e4;
    let centres = quads(compiled, wire, seconds).into_iter().map(|quad| quad.bounds().center());
    centres.map(|Point { x, y }| (round(x), round(y))).collect()
}

fn length(compiled: &Compiled, wire: &str) -> String {
    compiled.value(wire).unwrap().length().to_string()
}

#[test]
fn copies_start_in_turn_and_know_which_they_are() {
    let compiled = with_dot(json!({
        "place": ["vec2", { "x": "@which.index", "y": "@which.fraction" }],
        "moved": ["transform", { "clip": "@dot", "position": "@place" }],
        "heard": ["marker", { "clip": "@moved", "name": "pop" }],
        "row": ["repeat", { "clip": "@heard", "count": 3, "delay": 0.5 }],
        "none": ["repeat", { "clip": "@moved", "count": 0 }],
    }));
    assert_eq!(length(&compiled, "row"), "1 s");
    assert_eq!(places(&compiled, "row", 0.49), [(0.0, 0.0)]);
    assert_eq!(places(&compiled, "row", 0.5), [(0.0, 0.0), (1.0, 0.5)]);
    assert_eq!(places(&compiled, "row", 1.0), [(0.0, 0.0), (1.0, 0.5), (2.0, 1.0)]);
    assert_eq!(places(&compiled, "none", 0.0), []);
    let markers = compiled.value("row").unwrap().markers().unwrap();
    assert_eq!(markers.iter().map(|marker| marker.at.seconds()).collect::<Vec<_>>(), [0.0, 0.5, 1.0]);
    assert_numbers(&compiled, "which.fraction", &[(0.0, 0.0)]);
}

#[test]
fn copies_are_laid_out() {
    let laid = |ports: Json| {
        let ports = merged(json!({ "clip": "@dot", "count": 4, "spacing": 10, "radius": 5 }), ports);
        places(&with_dot(json!({ "all": ["repeat", ports] })), "all", 0.0)
    };
    assert_eq!(laid(json!({ "layout": "grid" })), [(-5.0, -5.0), (5.0, -5.0), (-5.0, 5.0), (5.0, 5.0)]);
    assert_eq!(laid(json!({ "layout": "circle" })), [(5.0, 0.0), (0.0, 5.0), (-5.0, 0.0), (0.0, -5.0)]);
    assert_eq!(
        laid(json!({ "layout": "path", "path": "M0 0 H9" })),
        [(0.0, 0.0), (3.0, 0.0), (6.0, 0.0), (9.0, 0.0)]
    );
    let square = laid(json!({ "layout": "path", "path": "M0 0 H9 V9 H0 Z" }));
    assert_eq!(square, [(0.0, 0.0), (9.0, 0.0), (9.0, 9.0), (0.0, 9.0)]);
}

#[test]
fn chance_follows_the_seed_and_the_whole_path_of_copies() {
    let cloud = |seed: u32, id: &str| {
        let compiled = with_dot(json!({
            id: ["random", { "max": [100, 100], "seed": seed }],
            "moved": ["transform", { "clip": "@dot", "position": format!("@{id}") }],
            "inner": ["repeat", { "clip": "@moved", "count": 3 }],
            "outer": ["repeat", { "clip": "@inner", "count": 3 }],
        }));
        places(&compiled, "outer", 0.0)
    };
    let spots = cloud(1, "a");
    assert!((0..9).all(|index| !spots[..index].contains(&spots[index])), "{spots:?}");
    assert_eq!(spots, cloud(1, "renamed"));
    assert_ne!(spots, cloud(2, "a"));
}

#[test]
fn a_per_copy_setting_builds_each_copy_anew() {
    let nodes = |count: u32| {
        with_dot(json!({
            "slide": ["tween", { "from": [0, 0], "to": [4, 0], "duration": 4 }],
            "moved": ["transform", { "clip": "@dot", "position": "@slide" }],
            "late": ["delay", { "clip": "@moved", "by": "@which" }],
            "inner": ["repeat", { "clip": "@late", "count": count }],
            "outer": ["repeat", { "clip": "@inner", "count": count }],
        }))
    };
    let compiled = nodes(3);
    assert_eq!(length(&compiled, "outer"), "6 s");
    assert_eq!(places(&compiled, "outer", 2.5), [(2.5, 0.0), (1.5, 0.0), (0.5, 0.0)].repeat(3));
    assert_reports(&nodes(1001), &["inner", "limit", "setting"]);
    assert_reports(&nodes(200), &["outer", "limit", "built again"]);

    let compiled = with_dot(json!({
        "wait": ["random", {}],
        "late": ["hold", { "clip": "@dot", "by": "@wait" }],
        "ever": ["stack", { "clips": ["@late"], "ended": "hide" }],
        "all": ["repeat", { "clip": "@ever", "count": 500, "delay": "1/30" }],
        "less": ["subtract", { "a": 1, "b": "@which" }],
        "bad": ["delay", { "clip": "@dot", "by": "@less" }],
        "broken": ["repeat", { "clip": "@bad" }],
    }));
    assert_reports(&compiled, &["broken", "copy 2", "`bad`"]);
}

#[test]
fn scripts_see_which_copy_they_are_in() {
    let mut project = Project::new();
    let script = r#"fn inputs() { [number("x", 0)] }
        fn build(p) { rect(2).transform(anim(1, |t| vec2(p.x.at(t), t))).outline(0).stepped(2) }"#;
    std::fs::write(project.folder.path().join("it.rhai"), script).unwrap();
    let compiled = project.compile(json!({
        "which": ["copy", {}],
        "it": ["it.rhai", { "x": "@which" }],
        "all": ["repeat", { "clip": "@it", "count": 2000 }],
    }));
    assert_eq!(compiled.diagnostics(), []);
    assert_eq!(places(&compiled, "all", 0.75)[1999], (1999.0, 0.5));
}

#[test]
fn noise_is_smooth_bounded_and_loops() {
    let compiled =
        compile(json!({ "n": ["noise", { "amplitude": 3, "frequency": 4.2, "period": 2, "seed": 5 }] }));
    assert_eq!(length(&compiled, "n"), "2 s loop");
    let Value::Number(clip) = compiled.value("n").unwrap() else { panic!("not a number") };
    let values: Vec<f64> = (0..=4000).map(|step| clip.at(f64::from(step) / 1000.0).unwrap()).collect();
    assert!(values.windows(2).all(|pair| pair[0].abs() <= 3.0 && (pair[0] - pair[1]).abs() < 0.05));
    assert!(values.iter().any(|value| (value - values[0]).abs() > 0.5));
    assert!((0..2000).all(|step| (values[step] - values[step + 2000]).abs() < 1e-9));
}

#[test]
fn a_particle_flies_as_small_steps_would_take_it() {
    for drag in [0.0, 1.5] {
        let compiled = with_dot(json!({ "one": ["particles", {
            "clip": "@dot", "count": 1, "lifetime": 2, "direction": 0, "spread": 0, "speed": 100,
            "gravity": [0, 80], "drag": drag, "variation": 0,
        }] }));
        let mut place = [0.0; 2];
        let mut velocity = [100.0, 0.0];
        let step = 1e-5;
        for _ in 0..100_000 {
            velocity =
                [velocity[0] - drag * velocity[0] * step, velocity[1] + (80.0 - drag * velocity[1]) * step];
            place = [place[0] + velocity[0] * step, place[1] + velocity[1] * step];
        }
        let (x, y) = places(&compiled, "one", 1.0)[0];
        assert!((x - place[0]).abs() + (y - place[1]).abs() < 0.01, "{x}, {y} is not {place:?}");
        assert_eq!(places(&compiled, "one", 2.0), []);
    }
}

#[test]
fn a_stream_wraps_round_its_period() {
    let compiled = with_dot(json!({
        "fade": ["tween", { "from": 1, "to": 0, "duration": 7 }],
        "all": ["particles", { "clip": "@dot", "mode": "stream", "count": 10, "lifetime": 3, "variation": 0, "size": "@fade" }],
    }));
    assert_eq!(length(&compiled, "all"), "1 s loop");
    assert_eq!(places(&compiled, "all", 0.0).len(), 30);
    assert_eq!(places(&compiled, "all", 0.0), places(&compiled, "all", 1.0));
    for quad in quads(&compiled, "all", 0.3) {
        let age = quad.bounds().center().to_vec2().length() / 150.0;
        assert!((quad.bounds().width() - 2.0 * (1.0 - age / 3.0)).abs() < 1e-6);
    }
}

#[test]
fn a_stream_warns_if_it_cuts_its_emitters_motion() {
    let with_period = |period: f64| {
        with_dot(json!({
        "sway": ["wave", { "amplitude": [9, 0], "period": period }],
        "all": ["particles", { "clip": "@dot", "mode": "stream", "position": "@sway" }],
        }))
    };
    assert_eq!(with_period(0.5).diagnostics(), []);
    assert_reports(&with_period(1.5), &["warning", "position", "1.5 s loop"]);
}

#[test]
fn hidden_copies_count_as_work() {
    let compiled = with_dot(json!({
    "inner": ["repeat", { "clip": "@dot", "count": 100_000, "delay": 100, "layout": "grid" }],
    "outer": ["repeat", { "clip": "@inner", "count": 100_000 }],
    }));
    let Value::Picture(clip) = compiled.value("outer").unwrap() else { panic!("not a picture") };
    assert!(clip.at(0.0).unwrap_err().to_string().contains("limit"));
}

#[test]
fn counts_and_sizes_past_a_limit_are_refused() {
    for node in [
        json!(["repeat", { "clip": "@dot", "count": 100_001 }]),
        json!(["particles", { "clip": "@dot", "mode": "stream", "count": 1000, "lifetime": 1000 }]),
        json!(["star", { "points": 4_000_000_000_u32 }]),
        json!(["ribbon", { "clip": "@dot", "points": 5000 }]),
        json!(["blur", { "clip": "@dot", "radius": 1e9 }]),
        json!(["text", { "size": 1e9 }]),
        json!(["text", { "text": "a".repeat(10_001) }]),
    ] {
        assert_reports(&with_dot(json!({ "it": node })), &["error", "limit"]);
    }
}

#[test]
fn switch_stepped_and_crossfade_choose_what_shows() {
    let compiled = compile(json!({
        "ramp": ["tween", { "to": 4, "duration": 4 }],
        "pick": ["switch", { "clips": [10, "@ramp", 30], "index": "@ramp" }],
        "twos": ["stepped", { "clip": "@ramp", "fps": 0.4 }],
        "ever": ["loop", { "clip": "@ramp" }],
        "jerky": ["stepped", { "clip": "@ever", "fps": "1/3" }],
        "closed": ["crossfade", { "clip": "@ramp" }],
    }));
    assert_numbers(&compiled, "pick", &[(0.9, 10.0), (1.5, 1.5), (4.0, 30.0)]);
    let Value::Number(twos) = compiled.value("twos").unwrap() else { panic!("not a number") };
    assert_eq!(twos.cuts(time("0"), time("4")), Some(vec![time("2.5")]));
    assert_numbers(&compiled, "twos", &[(2.4, 0.0), (2.5, 2.5), (3.9, 2.5), (4.0, 4.0)]);
    assert_eq!([length(&compiled, "jerky"), length(&compiled, "closed")], ["12 s loop", "3 s loop"]);
    assert_numbers(&compiled, "closed", &[(0.0, 3.0), (0.5, 2.0), (1.0, 1.0), (3.0 - 1e-7, 3.0)]);
}

#[test]
fn a_ribbon_covers_its_part_of_the_path() {
    let compiled = with_dot(json!({
        "grow": ["tween", {}],
        "it": ["ribbon", { "clip": "@dot", "path": "M0 0 V100", "width": 8, "end": "@grow", "points": 2 }],
    }));
    let bounds = quads(&compiled, "it", 0.5)[0].bounds();
    assert_eq!([bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(f64::round), [-4.0, 0.0, 4.0, 50.0]);
}

#[test]
fn a_whole_random_number_warns_of_a_range_that_holds_none() {
    let warnings = |min: f64, max: f64| {
        let nodes = json!({ "it": ["random", { "min": min, "max": max, "whole": true }] });
        crate::project::compile(nodes).warnings_for("it").len()
    };
    assert_eq!(
        [warnings(0.2, 0.8), warnings(0.8, 0.2), warnings(0.2, 1.0), warnings(2.0, 2.0)],
        [1, 1, 0, 0]
    );
}
