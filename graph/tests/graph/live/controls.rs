//! Controls, the takes that set them, and where they may not go.

use super::*;

#[test]
fn a_control_is_read_on_the_instances_clock_whatever_time_does() {
    let compiled = compile(json!({
        "lift": ["control", { "name": "lift", "max": 50 }],
        "rise": tween(0, 1, 1.0),
        "sum": ["add", { "a": "@rise", "b": "@lift" }],
        "back": ["reverse", { "clip": "@sum" }],
        "it": ["loop", { "clip": "@back" }],
    }));
    assert_eq!(numbers(&compiled, "sum").length().to_string(), "1 s");
    assert!(numbers(&compiled, "it").is_live() && !numbers(&compiled, "rise").is_live());
    let events = json!([{ "at": 2, "set": { "lift": 7 } }, { "at": "1/2", "set": { "lift": 99 } }, { "at": 2, "set": { "lift": 20 } }]);
    let clip = played(&compiled, "it", events);
    assert_values(&clip, 1e-9, &[(2.25, 20.75), (0.25, 0.75), (0.5, 50.5), (99.0, 21.0)]);
    assert!(!clip.is_live());
}

#[test]
fn a_starting_value_is_replaced_by_name_and_rebuilds_only_what_hangs_on_it() {
    let nodes = json!({
        "knob": control("open", "toggle"), "shut": still(0), "wide": still(1),
        "door": states("shut wide", json!([{ "from": "shut", "to": "wide", "when": "open" }])),
        "twice": ["multiply", { "a": "@door", "b": 2 }],
    });
    let mut project = Project::new();
    assert_values(&numbers(&project.compile(nodes.clone()), "twice"), 0.0, &[(0.0, 0.0)]);
    assert_eq!(project.compile(nodes.clone()).rebuilt(), 0);
    project.compiler.set_param("open", true);
    let compiled = project.compile(nodes.clone());
    assert_values(&numbers(&compiled, "twice"), 0.0, &[(0.0, 2.0)]);
    assert_eq!(compiled.rebuilt(), 3);
    project.compiler.set_param("opem", true);
    assert_reports(&project.compile(nodes), &["`param` node or control `opem`", "did you mean `open`"]);
}

#[test]
fn a_live_value_is_refused_where_it_could_not_be_followed() {
    for (node, words) in [
        (json!(["wave", { "phase": "@x" }]), ["port `phase`", "`param`", "`remap`"]),
        (json!(["marker", { "name": "@x" }]), ["port `name`", "is live", "from `x`"]),
        (
            json!(["rope", { "start": "@other", "end": "@point", "length": 9 }]),
            ["node `it`", "ahead of time", "`chain`"],
        ),
        (json!(["control", { "name": "x", "min": 1 }]), ["port `min`", "differs", "`x`"]),
        (
            json!(["control", { "name": "y", "type": "vec2", "value": "red" }]),
            ["port `value`", "is a vec2", "#ff0000"],
        ),
    ] {
        let controls = json!({ "x": control("x", "number"), "point": control("point", "vec2"), "other": control("other", "vec2") });
        assert_reports(&compile(merged(controls, json!({ "it": node }))), &words);
    }
}

#[test]
fn a_script_makes_controls_and_machines_and_its_closures_follow_them() {
    let script = r#"fn inputs() { [number("x")] }
        fn output() { "number" }
        fn build(p) {
            let tap = control("tap", "trigger");
            let machine = states([0, 100], ["off", "on"], #{ transitions: [#{ from: "off", to: "on", when: "tap" }] });
            let x = p.x;
            machine + anim(1, |t| x.at(0) + t)
        }"#;
    let nodes = json!({ "x": control("x", "number"), "it": ["s.rhai", { "x": "@x" }] });
    let compiled = Project::new().with_file("s.rhai", script).compile(nodes.clone());
    assert_eq!(compiled.controls().map(|control| &*control.name).collect::<Vec<_>>(), ["x", "tap"]);
    let clip = played(&compiled, "it", json!([{ "at": 2, "fire": ["tap"], "set": { "x": 10 } }]));
    assert_values(&clip, 1e-9, &[(0.5, 0.5), (2.0, 111.0)]);

    let reads_ahead = r#"fn inputs() { [number("x")] } fn output() { "number" } fn build(p) { p.x.at(0) }"#;
    assert_reports(
        &Project::new().with_file("s.rhai", reads_ahead).compile(nodes),
        &["port `x`", "ahead of time"],
    );
}

#[test]
fn a_bad_take_says_where_and_why() {
    let event = |event: Json| json!({ "duration": 1, "events": [{ "at": 0 }, event] });
    for (take, words) in [
        (
            event(json!({ "at": 0, "set": { "sped": 1 } })),
            "event 2: there is no control `sped`; did you mean `speed`?",
        ),
        (event(json!({ "at": 0, "set": { "speed": [1, 2] } })), "`speed` is a number, and cannot be set to"),
        (event(json!({ "at": 0, "set": { "jump": 1 } })), "`jump` is a trigger, so fire it"),
        (event(json!({ "at": 0, "fire": ["speed"] })), "`speed` is no trigger"),
        (event(json!({ "at": 0, "fires": ["jump"] })), "no field `fires`; did you mean `fire`?"),
        (event(json!({ "at": -1 })), "`at` cannot be below 0"),
        (event(json!({ "fire": ["jump"] })), "`at` expects a time"),
        (json!({ "duration": 3601 }), "limit of 3600 seconds"),
        (json!([]), "should look like"),
    ] {
        let mut document =
            document(json!({ "a": control("speed", "number"), "b": control("jump", "trigger") }));
        document.set_entry("takes", "demo", Some(take));
        assert_reports(&Project::new().compiler.compile(&document), &["error: take `demo`", words]);
    }
}
