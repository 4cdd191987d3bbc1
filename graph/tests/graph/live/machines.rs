//! The rules by which a machine goes from state to state.

use flipwire_graph::DrawList;

use super::*;

#[test]
fn a_look_goes_on_until_nothing_holds_and_never_enters_a_state_twice() {
    let compiled = compile(json!({
        "on": control("on", "toggle"), "a": still(0), "d": still(30),
        "short": tween(10, 11, 1.0), "b": marked("@short", "passed", 0.0), "c": still(20),
        "it": states("a b c d", json!([
            { "from": "a", "to": "b", "when": "on" }, { "from": "b", "to": "c" },
            { "from": "c", "to": "d", "at_end": true, "fade": 2 }, { "from": "d", "to": "b" },
        ])),
    }));
    let late = played(&compiled, "it", json!([{ "at": 1, "set": { "on": true } }]));
    assert_values(&late, 1e-9, &[(1.0, 0.0), (2.0, 15.0), (9.0, 30.0)]);
    assert_eq!(heard(&late, 10), [""; 0]);
    assert_values(&played(&compiled, "it", json!([{ "at": 0, "set": { "on": true } }])), 0.0, &[(0.0, 30.0)]);
}

#[test]
fn an_end_comes_before_the_events_of_its_instant_and_a_trigger_waits_for_its_buffer() {
    let jumps = |buffer: f64, at: f64| {
        let compiled = compile(json!({
            "jump": ["control", { "name": "jump", "type": "trigger", "buffer": buffer }],
            "fall": tween(0, 1, 1.0), "idle": still(2), "leap": tween(3, 4, 0.01),
            "it": states("fall idle leap", json!([
                { "from": "fall", "to": "idle", "at_end": true }, { "from": "idle", "to": "leap", "when": "jump" },
                { "from": "leap", "to": "idle", "at_end": true },
            ])),
        }));
        let clip = played(&compiled, "it.state", json!([{ "at": at, "fire": "jump" }]));
        // The trigger is spent, though its buffer has not run out.
        assert_values(&clip, 0.0, &[(1.015, 1.0)]);
        clip.at(1.0).unwrap() == 2.0
    };
    assert_eq!(
        [jumps(0.0, 1.0), jumps(0.0, 0.99), jumps(0.3, 0.7), jumps(0.3, 0.69), jumps(0.3, 0.9)],
        [true, false, true, false, true]
    );
}

#[test]
fn a_loop_is_left_where_it_comes_round_at_its_own_speed_and_its_last_marker_is_heard() {
    let compiled = compile(json!({
        "halt": control("halt", "toggle"), "pace": ["control", { "name": "pace", "value": 1 }],
        "lap": tween(0, 1, 1.0), "stride": marked("@lap", "step", 1.0), "walk": ["loop", { "clip": "@stride" }],
        "rest": tween(5, 6, 1.0), "stop": marked("@rest", "sigh", 0.0),
        "it": ["states", {
            "clips": ["@walk", "@stop"], "names": ["walk", "stop"], "speeds": { "walk": "pace" },
            "transitions": [{ "from": "walk", "to": "stop", "when": "halt", "at_end": true }],
        }],
    }));
    let events =
        json!([{ "at": 1.5, "set": { "halt": true, "pace": -3 } }, { "at": 3, "set": { "pace": 0.5 } }]);
    let clip = played(&compiled, "it", events);
    assert_values(&clip, 1e-9, &[(2.5, 0.5), (3.5, 0.75), (4.0, 5.0), (4.5, 5.5)]);
    assert_eq!(heard(&clip, 10), ["step@1", "sigh@4", "step@4"]);
    assert_eq!(heard(&numbers(&compiled, "it"), 2), ["step@1", "step@2"]);
    assert_values(&numbers(&compiled, "it"), 1e-6, &[(1e8 + 0.25, 0.25)]);
}

#[test]
fn a_machine_in_a_state_runs_unseen_but_is_heard_only_while_that_is_current() {
    let compiled = compile(json!({
        "down": control("down", "toggle"), "air": still(-1),
        "lap": tween(0, 1, 1.0), "stride": marked("@lap", "step", 0.25),
        "ground": states("stride", json!([{ "from": "*", "to": "stride", "at_end": true, "restart": true }])),
        "machine": states("air ground", json!([{ "from": "air", "to": "ground", "when": "down" }])),
        "it": ["stretch", { "clip": "@machine", "factor": 3 }],
    }));
    let clip = played(&compiled, "it", json!([{ "at": 1.5, "set": { "down": true } }]));
    assert_values(&clip, 1e-9, &[(1.5, 0.5), (2.75, 0.75)]);
    assert_eq!(heard(&clip, 4), ["step@2.25", "step@3.25"]);
}

#[test]
fn a_fade_draws_both_pictures_but_has_only_the_new_ones_anchors() {
    let compiled = compile(json!({
        "on": control("on", "toggle"), "box": ["rect", {}],
        "old": ["anchor", { "clip": "@box", "name": "old" }], "new": ["anchor", { "clip": "@box", "name": "new" }],
        "it": states("old new", json!([{ "from": "old", "to": "new", "when": "on", "fade": 1 }])),
    }));
    let take = compiled
        .read_take(&json!({ "duration": 3, "events": [{ "at": 1, "set": { "on": true } }] }))
        .unwrap();
    let Value::Picture(clip) = compiled.value("it").unwrap().under(&take).unwrap() else {
        panic!("no picture")
    };
    for (seconds, opacities) in [(1.25, vec![1.0, 0.5]), (1.75, vec![0.5, 1.0]), (2.0, vec![1.0])] {
        let picture = clip.at(seconds).unwrap();
        let mut list = DrawList::default();
        list.fill(&picture).unwrap();
        assert_eq!(list.quads().iter().map(|quad| quad.colors[0].0[3]).collect::<Vec<_>>(), opacities);
        assert_eq!(
            picture.anchors().unwrap().iter().map(|anchor| &*anchor.name).collect::<Vec<_>>(),
            ["new"]
        );
    }
}

#[test]
fn a_machine_that_races_is_refused() {
    let nodes = |when: &str| {
        let transitions = json!([{ "from": "a", "to": "b", "at_end": true, "when": when }, { "from": "b", "to": "a", "at_end": true }]);
        json!({ "go": control("go", "toggle"), "a": tween(0, 1, 1e-6), "b": tween(1, 0, 1e-6), "it": states("a b", transitions) })
    };
    assert_reports(&compile(nodes("")), &["node `it`", "limit of 1000 changes of state"]);
    let clip = played(&compile(nodes("go")), "it", json!([{ "at": 5, "set": { "go": true } }]));
    assert!(clip.at(6.0).unwrap_err().to_string().contains("limit of 1000 changes of state"));
    assert_values(&clip, 0.0, &[(4.0, 1.0)]);
}

#[test]
fn a_bad_transition_is_named_and_so_is_a_state_that_cannot_be_reached() {
    let when = |text: &str| json!({ "from": "idle", "to": "run", "when": text });
    for (transition, words) in [
        (
            when("sped > 1"),
            "error: node `it`, port `transitions`: transition 1: there is no control `sped`; did you mean `speed`?",
        ),
        (when("speed => 1"), "`speed => 1` is not a condition"),
        (when("speed > fast"), "`speed > fast` is not a condition"),
        (when("speed or jump"), "`speed or jump` is not a condition"),
        (when("speed and"), "`speed and` is not a condition"),
        (when("not jump"), "in `not jump`, a trigger can only stand by itself"),
        (when("aim > 1"), "the control is a vec2"),
        (json!({ "from": "idle", "to": "rnu" }), "no state `rnu`; did you mean `run`?"),
        (json!({ "from": "idle" }), "it needs `to`"),
        (json!({ "from": "idle", "to": "run", "fades": 1 }), "no field `fades`; did you mean `fade`?"),
        (json!({ "from": "idle", "to": "run", "at_end": "yes" }), "`at_end` expects a toggle"),
        (
            json!({ "from": "*", "to": "run", "when": "speed", "restart": true }),
            "`restart` needs a trigger or `at_end`",
        ),
        (
            json!({ "from": "run", "to": "idle" }),
            "warning: node `it`, port `transitions`: the state `run` can never be reached",
        ),
    ] {
        let nodes = json!({
            "it": states("idle run", json!([transition])), "idle": still(0), "run": still(1),
            "a": control("speed", "number"), "b": control("jump", "trigger"), "c": control("aim", "vec2"),
        });
        assert_reports(&compile(nodes), &[words]);
    }
}

#[test]
fn waiting_for_the_end_of_a_state_that_has_none_is_a_warning() {
    let nodes = |first: &str| {
        json!({
            "dial": ["control", { "name": "dial" }],
            "eased": ["smooth", { "value": "@dial" }],
            "cut": ["trim", { "clip": "@eased", "end": 1 }],
            "it": ["states", { "clips": [first, 5], "names": ["a", "b"], "transitions": [{ "from": "a", "to": "b", "at_end": true }] }],
        })
    };
    crate::project::assert_reports(
        &crate::project::compile(nodes("@eased")),
        &["warning", "`a` never ends", "trim"],
    );
    assert_eq!(crate::project::compile(nodes("@cut")).diagnostics(), []);
}

#[test]
fn machines_that_share_machines_are_split_into_no_more_states_than_the_limit() {
    let mut nodes = json!({ "m0": ["rect", {}] });
    for level in 1..=24 {
        let inner = format!("@m{}", level - 1);
        nodes[format!("m{level}")] = json!(["states", { "clips": [inner, inner], "names": ["a", "b"] }]);
    }
    let mut document = document(nodes);
    document.set_output("main", Some(Wire::new("m24")));
    let compiled = Project::new().compiler.compile(&document);
    let count = compiled.each_state(compiled.output(None).unwrap()).len();
    assert!((2_000..=4_096).contains(&count), "{count}");
}
