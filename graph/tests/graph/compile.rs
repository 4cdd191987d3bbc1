//! The compiler: its cache, and what it says about mistakes.

use flipwire_graph::{Cancel, Document, Fix, Value};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_numbers, assert_reports, compile, document, quads};

fn chain(length: usize) -> Json {
    let link = |k: usize| (format!("n{k}"), json!(["add", { "a": format!("@n{}", k - 1), "b": 1 }]));
    (1..=length).rev().map(link).chain([("n0".to_owned(), json!(["tween", {}]))]).collect()
}

#[test]
fn an_edit_rebuilds_only_what_lies_downstream() {
    let mut project = Project::new();
    let mut document = document(chain(5));
    assert_eq!(project.compiler.compile(&document).rebuilt(), 6);
    document.set_input("n4", "b", Some(json!(10))).unwrap();
    assert_eq!(project.compiler.compile(&document).rebuilt(), 2);
    document.rename_node("n1", "renamed").unwrap();
    document.set_position("n2", [5.0, 5.0]);
    let compiled = project.compiler.compile(&document);
    assert_eq!(compiled.rebuilt(), 0);
    assert_numbers(&compiled, "n5", &[(0.5, 14.5)]);
}

#[test]
fn a_sampling_error_names_the_time_and_the_node_as_it_is_now_called() {
    let mut project = Project::new();
    let mut document = document(json!({
        "big": ["tween", { "to": 1e300 }],
        "square": ["multiply", { "a": "@big", "b": "@big" }],
        "last": ["delay", { "clip": "@square" }],
    }));
    project.compiler.compile(&document);
    document.rename_node("square", "boom").unwrap();
    let compiled = project.compiler.compile(&document);
    let Value::Number(last) = compiled.value("last").unwrap() else { panic!() };
    assert_eq!(last.at(0.5), Ok(0.0));
    assert!(last.at(1.5).unwrap_err().to_string().starts_with("node `boom`, at 1.5 s"));
}

#[test]
fn a_changed_or_newly_found_file_is_read_again() {
    let nodes =
        json!({ "art": ["image", { "source": "a.png" }], "moved": ["transform", { "clip": "@art" }] });
    let mut project = Project::new();
    assert_reports(&project.compile(nodes.clone()), &["`art`", "`source`", "a.png"]);
    for width in [2, 60] {
        assert!(!project.compiler.files_changed());
        project = project.with_image("a.png", width, 2);
        assert!(project.compiler.files_changed());
        assert_eq!(
            quads(&project.compile(nodes.clone()), "moved", 0.0)[0].bounds().width(),
            f64::from(width)
        );
    }
}

#[test]
fn paths_from_windows_are_found_with_a_warning() {
    let compiled = Project::new()
        .with_image("art/coin.png", 2, 2)
        .compile(json!({ "coin": ["image", { "source": "Art\\Coin.PNG" }] }));
    assert_reports(&compiled, &["warning", "art/coin.png"]);
    assert_eq!(compiled.files().into_iter().collect::<Vec<_>>(), ["art/coin.png"]);
}

#[test]
fn a_broken_node_fails_only_itself_and_its_dependants() {
    let compiled = compile(
        json!({ "after": ["loop", { "clip": "@bad" }], "bad": ["tween", { "duration": -1 }], "good": ["tween", {}] }),
    );
    assert_reports(&compiled, &["`bad`", "`duration`", "0 or more"]);
    assert_eq!(compiled.value("after").unwrap_err().node.as_deref(), Some("bad"));
    assert_numbers(&compiled, "good", &[(0.5, 0.5)]);
}

#[test]
fn each_mistake_says_where_it_is_and_how_to_mend_it() {
    let cases: [(Json, &[&str]); 19] = [
        (json!(["twen", {}]), &["`twen`", "did you mean `tween`"]),
        (json!(["stretch", { "clip": "@n", "factr": 2 }]), &["port `factr`", "did you mean `factor`"]),
        (json!(["stretch", { "clip": "@n", "factor": 0 }]), &["port `factor`", "above 0"]),
        (json!(["stretch", { "clip": "@n", "factor": "@n" }]), &["port `factor`", "still", "`n`"]),
        (json!(["stack", { "clips": ["@n"] }]), &["port `clips`", "picture", "number"]),
        (json!(["concat", { "clips": ["@n", [1, 2]] }]), &["port `clips`", "number", "vec2"]),
        (json!(["loop", { "clip": "@nn" }]), &["port `clip`", "did you mean `n`"]),
        (json!(["loop", { "clip": "@n.z" }]), &["no output `z`", "`value`"]),
        (json!(["loop", { "clip": "n" }]), &[r#"{"wire":"n"}"#]),
        (json!(["loop", { "clip": "@x" }]), &["cycle (x → x)"]),
        (json!(["loop", { "clip": "@n", "times": 1.5 }]), &["whole number"]),
        (json!(["loop", {}]), &["port `clip`", "needs a wire"]),
        (json!(["trim", { "clip": "@n", "start": 2, "end": 1 }]), &["port `end`", "before the start"]),
        (json!(["ease", { "clip": "@n", "curve": "quad_inn" }]), &["did you mean `quad_in`"]),
        (json!(["wave", { "period": 0 }]), &["port `period`", "above 0"]),
        (json!(["wave", { "shape": "sin" }]), &["did you mean `sine`"]),
        (json!(["rect", { "color": "reed" }]), &["port `color`", "CSS"]),
        (json!(["rect", { "pivot": 3 }]), &["port `pivot`", "[10, 20]"]),
        (json!(["tween", { "from": "red", "to": 1 }]), &["port `to`", "color"]),
    ];
    for (node, words) in cases {
        assert_reports(
            &compile(json!({ "n": ["tween", {}], "x": node })),
            &[&["error: node `x`"], words].concat(),
        );
    }
}

#[test]
fn a_cycle_names_its_nodes_once() {
    let compiled = compile(
        json!({ "a": ["loop", { "clip": "@b" }], "b": ["loop", { "clip": "@c" }], "c": ["loop", { "clip": "@a" }] }),
    );
    assert_reports(&compiled, &["c → b → a → c"]);
    assert!(["a", "b", "c"].iter().all(|id| compiled.value(id).is_err()));
}

#[test]
fn what_needs_an_end_offers_a_trim() {
    for kind in ["reverse", "ease", "ping_pong", "remap"] {
        let compiled = compile(json!({ "w": ["wave", {}], "x": [kind, { "clip": "@w" }] }));
        assert_reports(&compiled, &["`x`", "`clip`", "`trim`"]);
        assert_eq!(compiled.diagnostics()[0].fix, Some(Fix::InsertTrim));
    }
}

#[test]
fn long_chains_work_up_to_the_limit() {
    let compiled = compile(chain(5_000));
    assert_numbers(&compiled, "n4000", &[(0.5, 4000.5)]);
    assert_reports(&compiled, &["limit of 4096"]);
}

#[test]
fn a_param_is_replaced_without_touching_the_document() {
    let nodes = json!({ "reach": ["param", { "value": 2 }], "go": ["tween", { "to": "@reach", "duration": "@reach" }] });
    let mut project = Project::new();
    project.compiler.set_param("reach", json!(8));
    assert_numbers(&project.compile(nodes.clone()), "go", &[(4.0, 4.0), (9.0, 8.0)]);
    project.compiler.set_param("raech", json!(1));
    assert!(project.compile(nodes).value("go").unwrap_err().message.contains("did you mean `reach`"));
}

#[test]
fn an_output_may_override_the_canvas() {
    let text = json!({
        "format": 1,
        "canvas": { "size": [8, 4], "fps": 29.97 },
        "nodes": { "box": { "type": "rect" }, "n": { "type": "tween" } },
        "outputs": { "idle": "box", "hit": { "wire": "box", "size": "auto" }, "bad": "n" },
    });
    let compiled = Project::new().compiler.compile(&text.to_string().parse::<Document>().unwrap());
    let idle = compiled.output(Some("idle")).unwrap().canvas;
    let hit = compiled.output(Some("hit")).unwrap().canvas;
    assert_eq!((idle.size, hit.size, hit.fps.to_string().as_str()), (Some([8, 4]), None, "29.97"));
    assert!(compiled.output(None).unwrap_err().message.contains("`idle`, `hit`"));
    assert_reports(&compiled, &["output `bad`", "picture"]);
}

#[test]
fn clashing_periods_are_named_with_one_that_fits() {
    let nodes = |period: f64| {
        json!({
            "flap": ["wave", { "period": period }],
            "twice": ["multiply", { "a": "@flap", "b": 2 }],
            "bob": ["wave", { "period": 2 }],
            "sum": ["add", { "a": "@twice", "b": "@bob" }],
        })
    };
    let advice = compile(nodes(0.39)).period_advice("sum").unwrap();
    assert!(
        ["`bob`", "`flap`", "every 78 s", "period of 0.4 s"].iter().all(|word| advice.contains(word)),
        "{advice}"
    );
    assert_eq!(compile(nodes(0.4)).period_advice("sum"), None);
}

#[test]
fn a_cancelled_compile_gives_nothing() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Project::new().compiler.try_compile(&document(chain(3)), &cancel).is_none());
}

#[test]
fn a_text_param_stays_text_whatever_replaces_it_until_it_is_reset() {
    let mut project = Project::new();
    let nodes = json!({ "name": ["param", { "value": "Bob" }] });
    let text = |project: &mut Project| match project.compile(nodes.clone()).value("name").unwrap() {
        flipwire_graph::Value::Text(text) => text.clone(),
        other => panic!("{other:?}"),
    };
    for name in ["Olive", "3/10"] {
        project.compiler.set_param("name", name);
        assert_eq!(text(&mut project), name);
    }
    project.compiler.reset();
    assert_eq!(text(&mut project), "Bob");
}

#[test]
fn a_setting_that_cannot_be_sampled_says_why() {
    let nodes = json!({ "huge": ["multiply", { "a": 1e308, "b": 1e308 }], "dot": ["rect", {}], "it": ["repeat", { "clip": "@dot", "count": "@huge" }] });
    let message = compile(nodes).value("it").unwrap_err().to_string();
    assert!(message.contains("huge") && !message.contains("to match"), "{message}");
}
