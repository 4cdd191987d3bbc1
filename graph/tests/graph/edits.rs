//! A compiler that has followed a run of edits agrees with one that sees only the result.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use flipwire_graph::{
    Anim, Bitmap, Compiled, Compiler, Document, DrawList, Ended, Folder, KeptStacks, Picture, Quad, Sampler,
    Texture, Time, Value, kurbo::Rect,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::{Value as Json, json};

use crate::project::{bypass, document};

/// More than share a page of the document.
const NODES: usize = 150;

/// Sums of earlier nodes, with twins, a param, a control and uses of a group among them.
fn sums() -> Document {
    let node = |index: usize| match index {
        0 => json!(["param", { "value": 1 }]),
        1 => json!(["control", { "name": "speed" }]),
        _ if index % 10 == 2 => json!(["tween", {}]),
        _ if index % 10 == 5 => json!(["groups/double", { "a": format!("@n{}", index - 1), "b": 1 }]),
        _ => json!(["add", { "a": format!("@n{}", index / 2), "b": 1 }]),
    };
    let mut project = document((0..NODES).map(|index| (format!("n{index}"), node(index))).collect());
    let group = json!({
        "nodes": {
            "a": { "type": "input" },
            "b": { "type": "input" },
            "sum": { "type": "add", "in": { "a": { "wire": "a" }, "b": { "wire": "b" } } },
            "twice": { "type": "multiply", "in": { "a": { "wire": "sum" }, "b": 2 } } },
        "outputs": { "value": "twice" } });
    project.set_entry("groups", "double", Some(group));
    project
}

fn edit(project: &mut Document, kind: u8, which: Index, amount: u8) {
    let ids: Vec<String> = project.nodes().map(|node| node.id().to_owned()).collect();
    let id = which.get(&ids);
    let mut set = |port, value: Json| project.set_input(id, port, Some(value)).unwrap();
    match kind {
        0..=3 => set("b", amount.into()),
        4 => set("b", "no number".into()),
        5 => set("a", json!({ "wire": ids[usize::from(amount) * 37 % ids.len()] })),
        6 => project.set_input(id, "b", None).unwrap(),
        7 => bypass(project, id),
        8 => project.remove_node(id),
        _ => {
            let mut group = project.group("double").unwrap();
            group.set_input("twice", "b", Some(amount.into())).unwrap();
            project.set_group("double", group);
        }
    }
}

fn described(compiled: &Compiled) -> String {
    let value = |id| match compiled.value(id) {
        Ok(Value::Number(clip)) => format!("{id} {:?} {}", clip.at(0.5), clip.is_live()),
        other => format!("{id} {other:?}"),
    };
    let values: Vec<String> = compiled.document().nodes().map(|node| value(node.id())).collect();
    format!("{:#?}", (values, compiled.diagnostics(), compiled.controls().collect::<Vec<_>>()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn after_any_edits_the_results_are_those_of_a_fresh_compile(
        edits in prop::collection::vec((0..10_u8, any::<Index>(), 0..4_u8), 1..12),
    ) {
        let mut project = sums();
        let mut kept = Compiler::new(Folder::new(""));
        kept.compile(&project);
        for (kind, which, amount) in edits {
            edit(&mut project, kind, which, amount);
            let mut fresh = Compiler::new(Folder::new(""));
            for compiler in [&mut kept, &mut fresh] {
                compiler.set_param("n0", amount / 2);
                compiler.set_param("speed", amount % 2);
            }
            let reread = project.to_string().parse().unwrap();
            prop_assert_eq!(&reread, &project);
            prop_assert_eq!(described(&kept.compile(&project)), described(&fresh.compile(&reread)));
        }
    }
}

#[test]
fn a_clip_that_an_edit_does_not_reach_stays_the_same_clip() {
    let mut project = sums();
    let mut compiler = Compiler::new(Folder::new(""));
    let mut ids = |project: &Document| {
        let compiled = compiler.compile(project);
        ["n75", "n149"].map(|id| match compiled.value(id) {
            Ok(Value::Number(clip)) => clip.id(),
            other => panic!("{other:?}"),
        })
    };
    let before = ids(&project);
    project.set_input("n75", "b", Some(9.into())).unwrap();
    let after = ids(&project);
    assert!(before[0] != after[0] && before[1] == after[1]);
}

#[test]
fn a_stack_that_an_edit_does_not_reach_is_sampled_again_only_at_another_instant() {
    let samples = Arc::new(AtomicU32::new(0));
    let part = |top: f64| {
        let layer = |_| {
            let samples = samples.clone();
            let art = Texture::image(Bitmap::from_fn([1, 1], |_, _| [255; 4]));
            let picture = move |seconds: f64| {
                samples.fetch_add(1, Ordering::Relaxed);
                let area = Rect::new(seconds, top, seconds + 1.0, top + 1.0);
                Picture::mesh(vec![Quad::upright(art.clone(), area)], area)
            };
            Anim::from_fn(Time::ONE, picture).unwrap()
        };
        Anim::stack((0..10).map(layer), Ended::Hold).unwrap()
    };
    let untouched = part(0.0);
    let mut kept = KeptStacks::default();
    for (top, seconds, expected_samples) in [(1.0, 0.5, 20), (2.0, 0.5, 10), (3.0, 0.5, 10), (4.0, 0.25, 20)]
    {
        let whole = Anim::stack([untouched.clone(), part(top)], Ended::Hold).unwrap();
        let mut list = DrawList::default();
        list.fill(&Sampler::default().sample_keeping(&whole, seconds, &mut kept).unwrap()).unwrap();
        assert_eq!(samples.swap(0, Ordering::Relaxed), expected_samples);
        let corners = [0, 19].map(|index| list.quads()[index].corners[0]);
        assert_eq!(corners, [(seconds, 0.0).into(), (seconds, top).into()]);
    }
}
