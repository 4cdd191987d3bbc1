//! Many copies are sampled a column at a time. A `Focus` samples them one by one, and so gives the right answer.

use flipwire_graph::{Anim, DrawList, Focus, Picture, Sampler, Value};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value as Json, json};

use crate::project::{compile, merged};

fn clip_of(nodes: Json) -> Anim<Picture> {
    let values = json!({
        "dot": ["rect", { "size": [3, 2] }],
        "which": ["copy", {}],
        "luck": ["random", { "min": -2, "max": 40 }],
        "here": ["random", { "max": [90, 60], "seed": 1 }],
        "glide": ["tween", { "from": "@here", "to": "@luck", "curve": "back_out" }],
        "sway": ["noise", { "amplitude": "@luck" }],
        "twice": ["add", { "a": "@sway", "b": "@sway" }],
        "tone": ["mix", { "a": "red", "b": "blue", "amount": "@which.fraction" }],
    });
    let Value::Picture(clip) = compile(merged(values, nodes)).value("all").unwrap().clone() else { panic!() };
    clip
}

/// A node that takes `clip`.
fn step() -> impl Strategy<Value = Json> {
    prop::sample::select(vec![
        json!(["transform", { "position": "@glide", "rotation": "@twice" }]),
        json!(["transform", { "position": "@here", "tint": "@tone", "scale": [-1, 2] }]),
        json!(["transform", { "rotation": "@luck" }]),
        json!(["transform", { "position": [5, 5], "hidden": true }]),
        json!(["delay", { "by": 0.3 }]),
        json!(["loop", { "times": 2 }]),
        json!(["anchor", { "position": "@here" }]),
        json!(["blend", { "mode": "add" }]),
        json!(["repeat", { "count": 17 }]),
    ])
}

fn described(picture: &Picture) -> String {
    let mut plain = DrawList::default();
    let mut traced = DrawList::with_origins();
    plain.fill(picture).and_then(|()| traced.fill(picture)).unwrap();
    let quads: Vec<_> = plain.quads().iter().map(|quad| (quad.corners, quad.colors, quad.blend)).collect();
    let origins: Vec<_> = traced.origins().iter().map(|origin| (origin.key(), origin.node())).collect();
    format!("{:?}", (quads, origins, picture.frame(), picture.anchors().map(|anchors| anchors.len()).ok()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn columns_give_what_single_copies_do(
        steps in prop::collection::vec(step(), 1..4),
        count in prop::sample::select(vec![16, 40, 300]),
        layout in prop::sample::select(vec!["none", "circle"]),
    ) {
        prop_assume!(steps.iter().filter(|step| step[0] == "repeat").count() < 2);
        let mut nodes = json!({});
        let mut last = "@dot".to_owned();
        for (index, mut step) in steps.into_iter().enumerate() {
            step[1]["clip"] = std::mem::replace(&mut last, format!("@step{index}")).into();
            nodes[&last[1..]] = step;
        }
        nodes["all"] = json!(["repeat", { "clip": last, "count": count, "layout": layout }]);
        let clip = clip_of(nodes);
        // One sampler, so that later instants use what it has kept.
        let mut sampler = Sampler::default();
        for seconds in [0.4, 1.1, 0.0] {
            let single = Focus::default().sample(&mut Sampler::default(), &clip, seconds.into()).unwrap();
            prop_assert!(described(&sampler.sample(&clip, seconds).unwrap()) == described(&single));
        }
    }
}

#[test]
fn one_bad_copy_among_many_is_laid_at_its_node() {
    let clip = clip_of(json!({
        "gap": ["add", { "a": "@which.index", "b": -270 }],
        "boom": ["expr", { "code": "1 / a", "a": "@gap" }],
        "turned": ["transform", { "clip": "@dot", "rotation": "@boom" }],
        "all": ["repeat", { "clip": "@turned", "count": 300 }],
    }));
    assert_eq!(clip.at(0.0).unwrap_err().node(), Some("boom"));
}
