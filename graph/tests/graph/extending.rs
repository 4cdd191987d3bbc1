//! Nodes from outside the crate, and what ports say that they mean.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use flipwire_graph::{Anim, Category, Compiled, Meaning, NodeSpec, Port, Registry, Time, Type, Value};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_numbers, assert_reports, bypass, document, quads};

const NUMBER: &[Type] = &[Type::Number];

/// Gives its input's first value, times `factor`, as a still.
fn frozen(id: &str, factor: f64) -> NodeSpec {
    let ports = [Port::animated("x", NUMBER, "Any number.").default(1)];
    NodeSpec::new(id, Category::Values, "Freezes.", ports, ("value", NUMBER), move |node| {
        Ok(Anim::still(factor * node.read(&node.get::<Anim<f64>>("x")?, 0.0)?))
    })
}

fn with(spec: NodeSpec) -> Project {
    let mut project = Project::new();
    project.compiler.set_registry(Registry::built_in().with(spec));
    project
}

fn meaning(compiled: &Compiled, kind: &str, port: &str) -> Meaning {
    compiled.registry().get(kind).unwrap().port(port).unwrap().meaning
}

#[test]
fn an_added_node_serves_projects_and_scripts_and_takes_the_place_of_its_namesake() {
    let script = "fn output() { \"number\" }\nfn build(p) { node(\"wave\", #{ x: 4 }) }";
    let nodes = json!({ "direct": ["wave", { "x": 2 }], "scripted": ["s.rhai", {}] });
    let mut project = with(frozen("wave", 10.0)).with_file("s.rhai", script);
    let compiled = project.compile(nodes.clone());
    assert_numbers(&compiled, "direct", &[(0.25, 20.0)]);
    assert_numbers(&compiled, "scripted", &[(0.25, 40.0)]);
    assert_eq!(compiled.registry().iter().filter(|spec| spec.id == "wave").count(), 1);

    project.compiler.set_registry(Registry::built_in().with(frozen("wave", 1.0)));
    assert_numbers(&project.compile(nodes), "direct", &[(0.25, 2.0)]);
}

#[test]
fn what_an_added_node_reads_as_it_builds_differs_by_copy() {
    let compiled = with(frozen("frozen", 10.0)).compile(json!({
        "index": ["copy", {}],
        "side": ["frozen", { "x": "@index" }],
        "grown": ["add", { "a": "@side", "b": 2 }],
        "box": ["rect", { "size": "@grown" }],
        "all": ["repeat", { "clip": "@box", "count": 3 }],
    }));
    let widths: Vec<f64> = quads(&compiled, "all", 0.0).iter().map(|quad| quad.bounds().width()).collect();
    assert_eq!(widths, [2.0, 12.0, 22.0]);
}

#[test]
fn a_node_that_gives_too_few_outputs_fails_alone() {
    let outputs = [("a", NUMBER), ("b", NUMBER)];
    let spec = NodeSpec::with_outputs("odd", Category::Values, "", [], &outputs, |_| Ok(Vec::<Value>::new()));
    let compiled = with(spec).compile(json!({ "it": ["odd", {}], "other": ["tween", {}] }));
    assert_reports(&compiled, &["`it`", "gives 0 outputs, but declares 2"]);
}

#[test]
fn a_clip_is_sampled_once_for_all_copies_unless_it_differs_among_them() {
    let calls = Arc::new(AtomicU32::new(0));
    let counter = calls.clone();
    let count = move |value: f64| {
        counter.fetch_add(1, Ordering::Relaxed);
        value
    };
    let same = Anim::from_fn(Time::ONE, count.clone()).unwrap();
    assert_eq!(same.copies(3).at(0.5), Ok(vec![0.5; 3]));
    assert_eq!(calls.swap(0, Ordering::Relaxed), 1);

    let own = Anim::copy_index().map(f64::from).map(count);
    assert_eq!(own.zip(&own, |a, b| a + b).copies(3).at(0.0), Ok(vec![0.0, 2.0, 4.0]));
    assert_eq!(calls.load(Ordering::Relaxed), 3);
}

#[test]
fn a_script_says_what_its_ports_mean() {
    let compile = |ports: &str| {
        let script = format!("fn inputs() {{ [{ports}] }}\nfn build(p) {{ rect() }}");
        Project::new().with_file("s.rhai", &script).compile(json!({ "it": ["s.rhai", {}] }))
    };
    let compiled = compile("point(\"aim\").means(\"position\"), seconds(\"duration\"), number(\"other\")");
    let meanings = ["aim", "duration", "other"].map(|port| meaning(&compiled, "s.rhai", port));
    assert_eq!(meanings, [Meaning::Position, Meaning::Duration, Meaning::Plain]);
    assert_reports(&compile("point(\"aim\").means(\"positon\")"), &["s.rhai:1", "did you mean `position`"]);
    assert_reports(
        &compile("toggle(\"on\").means(\"angle\")"),
        &["only a port that takes a number can mean `angle`"],
    );
}

#[test]
fn a_script_s_own_function_called_means_is_still_its_own() {
    let script =
        "fn output() { \"number\" }\nfn means(a, b) { 7 }\nfn build(p) { means(number(\"x\"), \"angle\") }";
    let compiled = Project::new().with_file("s.rhai", script).compile(json!({ "it": ["s.rhai", {}] }));
    assert_numbers(&compiled, "it", &[(0.0, 7.0)]);
}

#[test]
fn a_bypass_passes_the_port_that_says_so() {
    let script = "fn inputs() { [number(\"a\"), number(\"b\").means(\"passes\")] }\n\
                  fn output() { \"number\" }\nfn build(p) { p.a + p.b }";
    let mut graph = document(json!({ "it": ["s.rhai", { "a": 1, "b": 2 }] }));
    bypass(&mut graph, "it");
    assert_numbers(&Project::new().with_file("s.rhai", script).compiler.compile(&graph), "it", &[(0.0, 2.0)]);
}

#[test]
fn a_group_s_port_means_only_what_it_says() {
    let inner = document(json!({
        "aim": ["input", { "value": [1, 2], "means": "position" }],
        "turn": ["input", { "value": 0 }],
        "moved": ["transform", { "clip": "@dot", "position": "@aim", "rotation": "@turn" }],
        "dot": ["rect", {}],
    }));
    let nodes = inner.to_string().parse::<Json>().unwrap()["nodes"].take();
    let whole = json!({ "format": 1, "groups": { "g": { "nodes": nodes, "outputs": { "main": "moved" } } } });
    let compiled = Project::new().compiler.compile(&whole.to_string().parse().unwrap());
    assert_eq!(
        ["aim", "turn"].map(|port| meaning(&compiled, "groups/g", port)),
        [Meaning::Position, Meaning::Plain]
    );
}
