//! How the time of a node's inputs follows its own, whatever built the node.

use flipwire_graph::{Compiled, Compiler, Document, Folder, InputClocks, Timing, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::project::{Project, bypass, document, merged};

/// Its value is its own time, so whatever only retimes it gives the time at which it reads it.
fn ramp() -> Json {
    json!({ "ramp": ["tween", { "to": 2, "duration": 2 }] })
}

fn script(body: &str) -> String {
    format!("fn inputs() {{ [number(\"x\")] }}\nfn output() {{ \"number\" }}\nfn build(p) {{ {body} }}")
}

fn only_input(compiled: &Compiled, graph: &Document, id: &str) -> InputClocks {
    assert_eq!(compiled.diagnostics(), []);
    let [input] = compiled.input_clocks(graph.node(id).unwrap(), None).try_into().unwrap();
    input
}

fn through_script(body: &str, source: Json) -> (Compiled, InputClocks) {
    let graph = document(merged(source, json!({ "it": ["s.rhai", { "x": "@ramp" }] })));
    let compiled = Project::new().with_file("s.rhai", &script(body)).compiler.compile(&graph);
    let input = only_input(&compiled, &graph, "it");
    (compiled, input)
}

#[track_caller]
fn assert_reads_as_it_plays(compiled: &Compiled, input: &InputClocks, what: &str) {
    let Value::Number(clip) = compiled.value("it").unwrap() else { panic!("{what}") };
    let end = clip.length().finite().map_or(9.0, |end| end.seconds());
    for share in [0.071, 0.293, 0.531, 0.947] {
        let played = clip.at(share * end).unwrap();
        let (local, _) = input.reading(share * end);
        // Outside a trim the clip holds still, while the clock runs on.
        if input.clocks.iter().all(|clock| clock.reading_if_seen(share * end).is_none())
            && what.contains("delay")
        {
            continue;
        }
        assert!((local.clamp(0.0, 2.0) - played).abs() < 1e-4, "{what} at {share}: {local}, not {played}");
    }
}

/// A chain of time nodes as the group `g`, which the node `it` uses.
fn grouped(inner: Json, output: &str) -> Document {
    let json = |document: Document| document.to_string().parse::<Json>().unwrap();
    let mut whole = json(document(merged(ramp(), json!({ "it": ["groups/g", { "x": "@ramp" }] }))));
    let group = |nodes: Json, output: &str| {
        let nodes = json(document(merged(json!({ "x": ["input", {}] }), nodes)))["nodes"].take();
        json!({ "nodes": nodes, "outputs": { "main": output } })
    };
    let slow = json!({ "slow": ["stretch", { "clip": "@x", "factor": 4 }] });
    whole["groups"] = json!({ "g": group(inner, output), "slow": group(slow, "slow") });
    whole.to_string().parse().unwrap()
}

#[test]
fn a_script_reads_its_input_by_the_clock_that_it_built() {
    for body in [
        "p.x.delay(1).stretch(2)",
        "p.x.trim(0.5, 1.5).ping_pong()",
        "concat([p.x.reverse(), p.x.stretch(0.5), p.x.ease(\"quad_in\")])",
        "p.x.stretch(0.5).looped(2).delay(1).hold(2)",
        "p.x.looped().delay(0.7)",
        "p.x.remap(tween(1, 0.25, 3))",
        "p.x.looped().offset(0.75).map(|v| v)",
        "let x = p.x; anim(5, |t| x.at((t - 1) / 2))",
        "let x = p.x; anim(3, |t| x.at(t * t / 4)).delay(1)",
        "let x = p.x; anim(4, |t| x.delay(0.5).at(t % 2))",
    ] {
        let (compiled, input) = through_script(body, ramp());
        assert_reads_as_it_plays(&compiled, &input, body);
    }
}

#[test]
fn a_still_has_the_clock_that_its_first_key_will_have() {
    let still = json!({ "ramp": ["keyframes", { "keys": [{ "at": 0, "value": 3 }] }] });
    for body in ["(p.x + 1).stretch(2).delay(1)", "let x = p.x; anim(5, |t| x.at((t - 1) / 2))"] {
        let (_, input) = through_script(body, still.clone());
        assert_eq!(input.clocks[0].timings(), [Timing::Linear { offset: -0.5, rate: 0.5 }], "{body}");
    }
}

#[test]
fn a_script_s_clock_is_its_own_whatever_the_scripts_upstream_read() {
    let graph = document(merged(
        ramp(),
        json!({ "early": ["early.rhai", { "x": "@ramp" }], "it": ["late.rhai", { "x": "@early" }] }),
    ));
    let reading = |at: &str| script(&format!("let x = p.x; anim(4, |t| x.at({at}))"));
    let mut project = Project::new()
        .with_file("early.rhai", &reading("t + 0.75"))
        .with_file("late.rhai", &reading("t - 1"));
    let input = only_input(&project.compiler.compile(&graph), &graph, "it");
    assert_eq!(input.clocks[0].timings(), [Timing::Linear { offset: -1.0, rate: 1.0 }]);
}

#[test]
fn an_editor_s_compiler_finds_a_closure_s_clock_so_that_asking_runs_no_script() {
    let graph = document(merged(ramp(), json!({ "it": ["s.rhai", { "x": "@ramp" }] })));
    let runs = |body: &str| {
        let source = script(&format!("let x = p.x; anim(2, |t| {{ print(t); {body} x.at(t * t / 2) }})"));
        let project = Project::new().with_file("s.rhai", &source);
        let mut compiler = Compiler::live(Folder::new(project.folder.path()));
        let compiled = compiler.compile(&graph);
        let while_compiling = compiler.console().take().len();
        let (local, _) = only_input(&compiled, &graph, "it").reading(1.0);
        assert!(compiler.console().take().is_empty());
        (while_compiling, local)
    };
    assert_eq!(runs("").1, 0.5);
    // Once as it is built, and then as few times as can tell a line from a curve and draw that.
    assert_eq!(runs("for i in 0..100000 { i; }"), (1 + 3 + 3, 0.5));
    assert_eq!(runs("while t > 0 {}"), (1 + 1, 1.0));
}

#[test]
fn steps_and_a_spring_keep_their_input_s_keys_at_the_playhead() {
    let way = json!({ "way": ["tween", { "from": [0, 0], "to": [9, 9], "duration": 2 }] });
    for node in
        [json!(["stepped", { "clip": "@way", "fps": 3 }]), json!(["spring_follow", { "target": "@way" }])]
    {
        let graph = document(merged(way.clone(), json!({ "it": node })));
        assert_eq!(only_input(&Project::new().compiler.compile(&graph), &graph, "it").reading(0.7).0, 0.7);
    }
}

#[test]
fn of_many_reads_at_once_the_plainest_counts() {
    let (_, input) = through_script(
        "let sum = p.x.delay(3); for i in 0..500 { sum += p.x.delay(2 - i / 500); } sum + p.x",
        ramp(),
    );
    assert_eq!(input.reading(1.5), (1.5, true));
}

#[test]
fn a_group_inside_a_group_has_its_clocks_from_outside_and_from_within() {
    let inner = json!({ "a": ["groups/slow", { "x": "@x" }], "b": ["delay", { "clip": "@a", "by": 1 }] });
    let graph = grouped(inner, "b");
    let compiled = Project::new().compiler.compile(&graph);
    assert_eq!(only_input(&compiled, &graph, "it").reading(3.0), (0.5, true));
    let inside = only_input(&compiled.inside("it"), &graph.group("g").unwrap(), "a");
    assert_eq!((inside.wire.as_str(), inside.reading(3.0)), ("x", (0.75, true)));
}

#[test]
fn a_bypassed_node_and_a_broken_one_leave_time_alone() {
    let mut graph = document(merged(
        ramp(),
        json!({ "it": ["delay", { "clip": "@ramp" }], "bad": ["delay", { "clip": "@ramp", "by": -1 }] }),
    ));
    bypass(&mut graph, "it");
    let compiled = Project::new().compiler.compile(&graph);
    for id in ["it", "bad"] {
        assert_eq!(compiled.input_clocks(graph.node(id).unwrap(), None)[0].reading(1.5), (1.5, true));
    }
}

fn warp() -> impl Strategy<Value = (&'static str, Json)> {
    prop::sample::select(vec![
        ("stretch", json!({ "factor": 1.5 })),
        ("reverse", json!({})),
        ("delay", json!({ "by": 0.75 })),
        ("ease", json!({ "curve": "sine_in_out" })),
        ("loop", json!({ "times": 2 })),
        ("ping_pong", json!({ "times": 1 })),
        ("offset", json!({ "by": 0.125 })),
        ("trim", json!({ "start": 0.125 })),
        ("marker", json!({})),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_chain_of_warps_has_the_same_clock_as_a_group_and_as_a_script(chain in prop::collection::vec(warp(), 1..6)) {
        let mut nodes = json!({});
        let mut last = "x".to_owned();
        let mut body = "p.x".to_owned();
        for (index, (kind, ports)) in chain.into_iter().enumerate() {
            let named: String = ports.as_object().unwrap().iter().map(|(port, value)| format!(", {port}: {value}")).collect();
            body = format!("node(\"{kind}\", #{{ clip: {body}{named} }})");
            let id = format!("n{index}");
            nodes[&id] = json!([kind, merged(ports, json!({ "clip": format!("@{last}") }))]);
            last = id;
        }
        let graph = grouped(nodes, &last);
        let compiled = Project::new().compiler.compile(&graph);
        assert_reads_as_it_plays(&compiled, &only_input(&compiled, &graph, "it"), &format!("as a group, {body}"));
        let (compiled, input) = through_script(&body, ramp());
        assert_reads_as_it_plays(&compiled, &input, &body);
    }
}
