//! Each fault of a rig is found as it compiles, and named.

use flipwire_graph::limits;

use super::*;

#[test]
fn a_bad_skeleton_names_its_bone() {
    let many: Json =
        (0..=limits::RIG_BONES.max()).map(|index| json!({ "name": format!("b{index}") })).collect();
    for (bones, words) in [
        (json!([{ "name": "shin" }, { "name": "shin" }]), ["two bones", "`shin`"]),
        (
            json!([{ "name": "thigh" }, { "name": "shin", "parent": "thig" }]),
            ["`thig`", "did you mean `thigh`"],
        ),
        (json!([{ "name": "tip", "parent": "a" }, { "name": "a", "parent": "a" }]), ["`a`", "own parents"]),
        (json!([{ "name": "shin", "lenght": 3 }]), ["`shin`", "did you mean `length`"]),
        (json!([{ "name": "shin", "position": 3 }]), ["`shin`", "`position` expects a vec2"]),
        (json!([{ "name": "shin", "length": -1 }]), ["`shin`", "below 0"]),
        (json!([{ "name": "shin", "length": 1e300 }]), ["`shin`", "limit"]),
        (json!([{ "length": 1 }]), ["bone 1", "`name`"]),
        (many, ["limit", "bones in a skeleton"]),
    ] {
        assert_reports(&crate::project::compile(json!({ "it": ["skeleton", { "bones": bones }] })), &words);
    }
}

#[test]
fn bad_tracks_name_the_bone_and_the_channel() {
    let key = |value: Json| json!([{ "at": 0, "value": value }]);
    let many: Json = (0..100_001).map(|_| json!({ "at": 0, "value": 0 })).collect();
    for (tracks, words) in [
        (json!({ "uper": {} }), ["`uper`", "did you mean `upper`"]),
        (json!({ "upper": key(json!(1)) }), ["`upper`", "channels"]),
        (json!({ "upper": { "rotate": [] } }), ["`upper`", "`rotate`"]),
        (json!({ "upper": { "rotation": 30 } }), ["`upper`", "list of keys"]),
        (json!({ "upper": { "rotation": key(json!([1, 2])) } }), ["needs a number", "rotation"]),
        (json!({ "upper": { "position": key(json!(1)) } }), ["needs a vec2", "position"]),
        (json!({ "upper": { "scale": key(json!("red")) } }), ["`upper`", "scale"]),
        (json!({ "upper": { "frame": key(json!(0.5)) } }), ["whole number", "frame"]),
        (json!({ "upper": { "depth": [{ "at": -1, "value": 0 }] } }), ["depth", "`at`"]),
        (json!({ "upper": { "depth": many } }), ["limit", "keys"]),
    ] {
        assert_reports(&compile(json!({ "it": ["animate", { "pose": "@rest", "tracks": tracks }] })), &words);
    }
}

#[test]
fn a_bad_part_is_named() {
    let meshed = |change: Json| {
        let mesh = json!({ "points": [[0, 0], [9, 0], [0, 9]], "triangles": [[0, 1, 2]], "weights": [[1, 0], [1, 0], [0, 1]] });
        json!([{ "name": "sleeve", "bones": ["upper", "lower"], "mesh": merged(mesh, change) }])
    };
    let many = vec![[0, 0]; limits::MESH_POINTS.max() as usize + 1];
    for (parts, words) in [
        (json!([]), ["each clip", "`clips` 1"]),
        (json!([{ "bones": ["wrist"] }]), ["part 1", "`wrist`"]),
        (json!([{ "bones": ["upper", "upper"] }]), ["part 1", "`upper` twice"]),
        (json!([{ "bone": "upper" }]), ["`bone`", "did you mean `bones`"]),
        (json!([{ "layer": "hand" }]), ["`source`", "`hand`"]),
        (json!([{ "mesh": {} }]), ["part 1", "needs bones"]),
        (meshed(json!({ "points": [[0, 0], [9]] })), ["`sleeve`", "`points`"]),
        (meshed(json!({ "triangles": [[0, 1, 3]] })), ["`sleeve`", "point 3"]),
        (meshed(json!({ "weights": [[1, 0]] })), ["3 points", "weights for 1"]),
        (meshed(json!({ "weights": [[1, 0], [1], [0, 1]] })), ["point 1", "2 bones"]),
        (meshed(json!({ "weights": [[1, 0], [0, 0], [0, 1]] })), ["point 1", "above 0"]),
        (meshed(json!({ "weights": [[1, 0], [2, -1], [0, 1]] })), ["point 1", "0 or more"]),
        (meshed(json!({ "points": many })), ["`sleeve`", "limit"]),
    ] {
        let nodes = json!({ "box": ["rect", {}], "it": ["puppet", { "pose": "@rest", "clips": ["@box"], "parts": parts }] });
        assert_reports(&compile(nodes), &words);
    }
}

#[test]
fn no_node_joins_poses_of_different_skeletons() {
    let changed = |change: fn(&mut Vec<Json>)| {
        let mut other = arm();
        change(other[1]["bones"].as_array_mut().unwrap());
        other
    };
    let both = json!(["@rest", "@other"]);
    for node in [
        json!(["mix", { "a": "@rest", "b": "@other" }]),
        json!(["tween", { "from": "@rest", "to": "@other" }]),
        json!(["overlay", { "pose": "@rest", "over": "@other" }]),
        json!(["concat", { "clips": both, "each": 1 }]),
        json!(["switch", { "clips": both }]),
        json!(["blend_space", { "clips": both }]),
        json!(["states", { "clips": both, "names": ["a", "b"], "transitions": [{ "from": "a", "to": "b" }] }]),
    ] {
        assert!(
            compile(json!({ "other": arm(), "it": node })).diagnostics().is_empty(),
            "a twin skeleton should do"
        );
        for (other, word) in [
            (changed(|bones| bones.push(json!({ "name": "thumb" }))), "`thumb`"),
            (changed(|bones| bones[2]["parent"] = "torso".into()), "parent of `lower`"),
            (changed(|bones| bones[1]["rotation"] = 5.into()), "rest pose of `upper`"),
        ] {
            assert_reports(
                &compile(json!({ "other": other, "it": node })),
                &["`it`", "different skeletons", word],
            );
        }
    }
}

#[test]
fn a_node_that_needs_a_bone_says_so_and_offers_them() {
    for (kind, port) in [("bone", "name"), ("joint", "name"), ("ik", "bone"), ("sway", "bone")] {
        let compiled = compile(json!({ "it": [kind, { "pose": "@rest" }] }));
        assert_reports(&compiled, &[port, "choose a bone"]);
        assert_eq!(compiled.offers("it", port), ["torso", "upper", "lower"]);
        assert_reports(
            &compile(json!({ "it": [kind, { "pose": "@rest", port: "wrist" }] })),
            &[port, "`wrist`"],
        );
    }
    assert_reports(
        &compile(json!({ "it": ["ik", { "pose": "@rest", "bone": "torso" }] })),
        &["`torso`", "no parent"],
    );
}
