//! Groups, bypassed nodes and keyframes.

use flipwire_graph::{Compiled, Compiler, Document, Folder};
use serde_json::{Value as Json, json};

use crate::project::{assert_numbers, assert_reports, compile, document, point, quads};

fn with_groups(nodes: Json, groups: &[(&str, Json, &str)]) -> Document {
    let mut project = document(nodes);
    for (name, nodes, output) in groups {
        let mut group = document(nodes.clone());
        group.set_entry("outputs", "out", Some(json!(output)));
        project.set_group(name, group);
    }
    project
}

fn compiled(document: &Document) -> Compiled {
    Compiler::new(Folder::new(".")).compile(document)
}

fn scaler() -> (&'static str, Json, &'static str) {
    let nodes = json!({ "x": ["input", { "value": 1 }], "by": ["param", { "value": 2 }], "product": ["multiply", { "a": "@x", "b": "@by" }] });
    ("scale", nodes, "product")
}

#[test]
fn each_use_of_a_group_has_its_own_values_however_deep() {
    let twice = json!({ "x": ["input", {}], "a": ["groups/scale", { "x": "@x" }], "b": ["groups/scale", { "x": "@a.out", "by": 5 }] });
    let nodes = json!({ "rise": ["tween", {}], "plain": ["groups/scale", {}], "wired": ["groups/twice", { "x": "@rise" }], "set": ["groups/twice", { "x": 3 }] });
    let compiled = compiled(&with_groups(nodes, &[scaler(), ("twice", twice, "b")]));
    assert_eq!(compiled.diagnostics(), []);
    for (wire, expected) in [("plain", 2.0), ("wired.out", 5.0), ("set", 30.0), ("set/a", 6.0)] {
        assert_numbers(&compiled, wire, &[(0.5, expected)]);
    }
    assert_numbers(&compiled.inside("set/b"), "by", &[(0.0, 5.0)]);
    let ports = &compiled.registry().get("groups/scale").unwrap().ports;
    assert_eq!(
        ports.iter().map(|port| (port.name.as_str(), port.is_animated)).collect::<Vec<_>>(),
        [("x", true), ("by", false)]
    );
}

#[test]
fn a_groups_users_follow_a_renamed_or_removed_port() {
    let mut project = with_groups(json!({ "a": ["groups/scale", { "x": 4, "by": 3 }] }), &[scaler()]);
    let mut group = project.group("scale").unwrap();
    group.rename_node("x", "value").unwrap();
    project.set_group("scale", group.clone());
    assert_numbers(&compiled(&project), "a", &[(0.0, 12.0)]);
    group.remove_node("by");
    project.set_group("scale", group);
    assert_eq!(project.node("a").unwrap().json()["in"], json!({ "value": 4 }));
}

#[test]
fn a_faulty_group_is_named_and_one_that_doubles_meets_a_limit() {
    let used = |kind: &str, ports: Json| {
        compiled(&with_groups(
            json!({ "a": [kind, ports] }),
            &[scaler(), ("self", json!({ "b": ["groups/self", {}] }), "b")],
        ))
    };
    assert_reports(&used("groups/scael", json!({})), &["did you mean `scale`"]);
    assert_reports(&used("groups/scale", json!({ "bx": 1 })), &["node `a`, port `bx`", "no such port"]);
    assert_reports(&used("groups/scale", json!({ "x": true })), &["node `a/product`, port `a`"]);
    assert_reports(&used("groups/self", json!({})), &["contains itself"]);

    let names: Vec<String> = (0..30).map(|level| format!("g{level}")).collect();
    let level = |pair: &[String]| {
        let inner = json!([format!("groups/{}", pair[1]), {}]);
        json!({ "a": inner, "b": inner })
    };
    let groups: Vec<_> = names.windows(2).map(|pair| (pair[0].as_str(), level(pair), "b")).collect();
    let doubled = compiled(&with_groups(json!({ "a": ["groups/g0", {}] }), &groups));
    assert!(doubled.value("a").unwrap_err().message.contains("limit"));
}

#[test]
fn a_bypassed_node_hands_on_its_input_or_nothing() {
    let mut project = document(json!({
        "rise": ["tween", {}],
        "broken": ["reverse", {}],
        "sum": ["add", { "a": 5, "b": "@rise" }],
        "slow": ["remap", { "clip": "@rise", "progress": "@broken" }],
        "box": ["rect", {}],
    }));
    for id in ["sum", "slow", "box"] {
        let mut node = project.node(id).unwrap().json().clone();
        node["bypass"] = true.into();
        project.set_entry("nodes", id, Some(node));
    }
    let compiled = compiled(&project);
    ["sum", "slow"].into_iter().for_each(|id| assert_numbers(&compiled, id, &[(0.25, 0.25)]));
    assert!(quads(&compiled, "box", 0.0).is_empty());
}

#[test]
fn keyframes_hold_ease_jump_and_overshoot() {
    let keys = |keys: Json| {
        compile(
            json!({ "k": ["keyframes", { "keys": keys }], "e": ["ease", { "clip": "@k", "curve": "back_out" }] }),
        )
    };
    let unordered = keys(
        json!([{ "at": 3, "value": 0 }, { "at": 1, "value": 4, "curve": "quad_in" }, { "at": "2/1", "value": 8 }, { "at": 2, "value": 2 }, { "at": 3, "value": 9 }]),
    );
    assert_numbers(&unordered, "k", &[(0.5, 4.0), (1.5, 5.0), (2.0, 2.0), (2.5, 1.0), (3.0, 9.0)]);
    assert!(point(&keys(json!([{ "at": 0, "value": 0 }, { "at": 1, "value": [10, 0] }])), "e", 0.6).x > 10.5);
    assert_reports(&keys(json!([{ "at": 0, "vaule": 1 }])), &["did you mean `value`"]);
    assert_reports(&keys(json!([{ "at": -1, "value": 1 }])), &["`at` must be 0 or more"]);
    assert_reports(&keys(json!([{ "at": 0, "value": 1 }, { "at": 1, "value": "red" }])), &["cannot mix"]);
    assert_reports(&keys(json!([])), &["at least one key"]);
}

#[test]
fn an_output_of_the_project_follows_a_renamed_output_of_a_group() {
    let mut project = with_groups(json!({ "it": ["groups/scale", {}] }), &[scaler()]);
    project.set_entry("outputs", "main", Some(json!("it.out")));
    let mut group = project.group("scale").unwrap();
    group.set_entry("outputs", "out", None);
    group.set_entry("outputs", "scaled", Some(json!("product")));
    project.set_group("scale", group);
    assert_eq!(project.outputs().next().unwrap().1.unwrap().to_string(), "it.scaled");
}
