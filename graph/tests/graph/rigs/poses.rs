//! Keys, mixes and overlays.

use flipwire_graph::Sampler;

use super::*;

#[test]
fn a_pose_prints_in_rig_space_and_in_the_skeleton_s_own_order() {
    let compiled = crate::project::compile(json!({ "rest": ["skeleton", { "bones": [
        { "name": "hand", "parent": "arm", "position": [10, 0], "rotation": 90, "length": 4 },
        { "name": "arm", "position": [1, 2], "rotation": 90, "scale": [2, 3], "length": 10 },
    ] }] }));
    let printed = compiled.value("rest").unwrap().printed(&mut Sampler::default(), 0.0).unwrap();
    let expected = json!([
        { "name": "hand", "position": [1.0, 22.0], "angle": 180.0, "tip": [-11.0, 22.0] },
        { "name": "arm", "position": [1.0, 2.0], "angle": 90.0, "tip": [1.0, 22.0] },
    ]);
    assert_eq!(printed, expected);
}

#[test]
fn keys_turn_as_far_as_they_say_and_add_to_their_input() {
    let compiled = compile(json!({
        "spin": turn("lower", &[(0.0, 0.0), (2.0, 720.0)], json!({})),
        "more": turn("lower", &[(0.0, 5.0)], json!({ "pose": "@spin", "duration": 3 })),
        "cut": turn("lower", &[(0.0, 0.0), (2.0, 720.0)], json!({ "duration": 0.5 })),
    }));
    assert_rotations(&compiled, "more", "lower", &[(0.0, 5.0), (1.5, 545.0), (9.0, 725.0)]);
    assert_rotations(&compiled, "cut", "lower", &[(9.0, 180.0)]);
    let lengths = ["spin", "more", "cut"].map(|id| clip(&compiled, id).length().to_string());
    assert_eq!(lengths, ["2 s", "3 s", "0.5 s"]);
}

#[test]
fn a_loop_leads_its_last_key_round_to_its_first() {
    let compiled = compile(
        json!({ "walk": turn("upper", &[(0.5, 10.0), (1.0, 40.0)], json!({ "duration": 2, "loop": true })) }),
    );
    assert_eq!(clip(&compiled, "walk").length().to_string(), "2 s loop");
    assert_rotations(&compiled, "walk", "upper", &[(0.0, 20.0), (0.75, 25.0), (1.75, 25.0), (2000.25, 15.0)]);
}

#[test]
fn smooth_keys_pass_the_seam_at_one_speed_whether_or_not_the_end_has_a_key() {
    let smooth = |pairs: &[(f64, f64)]| {
        let keys: Json = pairs
            .iter()
            .map(|(at, value)| json!({ "at": at, "value": value, "tangent": "smooth" }))
            .collect();
        json!(["animate", { "pose": "@rest", "tracks": { "upper": { "rotation": keys } }, "duration": 1, "loop": true }])
    };
    let open = [(0.0, 0.0), (0.25, 20.0), (0.75, -20.0)];
    let compiled =
        compile(json!({ "open": smooth(&open), "closed": smooth(&[&open[..], &[(1.0, 0.0)]].concat()) }));
    for id in ["open", "closed"] {
        let at = |seconds: f64| rotation(&clip(&compiled, id).at(seconds).unwrap(), "upper");
        let [arriving, leaving] = [at(1.0) - at(0.9999), at(1.0001) - at(1.0)].map(|rise| rise / 1e-4);
        assert!((arriving - 80.0).abs() < 0.1 && (leaving - 80.0).abs() < 0.1, "{id}: {arriving}, {leaving}");
    }
}

#[test]
fn keys_past_a_loop_s_end_are_left_out_with_a_warning() {
    let pairs = [(0.0, 0.0), (0.5, 10.0), (3.0, 90.0)];
    let compiled = compile(json!({ "walk": turn("upper", &pairs, json!({ "duration": 1, "loop": true })) }));
    assert_reports(&compiled, &["warning", "`upper`", "past the loop's end"]);
    assert_rotations(&compiled, "walk", "upper", &[(0.75, 5.0)]);
}

#[test]
fn depth_and_frame_step_even_across_a_seam() {
    let tracks = json!({ "upper": { "frame": keys(&[(0.25, 1.0), (0.5, 4.0)]), "depth": keys(&[(0.0, -1.0), (0.5, 3.0)]) } });
    let compiled = compile(
        json!({ "it": ["animate", { "pose": "@rest", "tracks": tracks, "duration": 1, "loop": true }] }),
    );
    let at = |seconds: f64| {
        let upper = clip(&compiled, "it").at(seconds).unwrap().locals()[1];
        (upper.frame, upper.depth)
    };
    assert_eq!(
        [0.0, 0.49, 0.5, 0.99].map(at),
        [(Some(4), -1.0), (Some(1), -1.0), (Some(4), 3.0), (Some(4), 3.0)]
    );
}

#[test]
fn every_way_of_mixing_turns_the_shorter_way() {
    let compiled = compile(json!({
        "a": turn("upper", &[(0.0, 170.0)], json!({ "duration": 1 })),
        "b": turn("upper", &[(0.0, -150.0)], json!({ "duration": 1 })),
        "mix": ["mix", { "a": "@a", "b": "@b", "amount": 0.25 }],
        "tween": ["tween", { "from": "@a", "to": "@b", "duration": 4 }],
        "range": ["map_range", { "value": 0.25, "low": "@a", "high": "@b" }],
        "space": ["blend_space", { "clips": ["@a", "@b"], "amount": 0.25 }],
        "machine": ["states", { "clips": ["@a", "@b"], "names": ["a", "b"],
                                "transitions": [{ "from": "a", "to": "b", "at_end": true, "fade": 1 }] }],
        "over": ["overlay", { "pose": "@a", "over": "@b", "amount": 0.25 }],
    }));
    for (id, seconds) in
        [("mix", 0.0), ("tween", 1.0), ("range", 0.0), ("space", 0.3), ("machine", 1.25), ("over", 0.0)]
    {
        assert_rotations(&compiled, id, "upper", &[(seconds, 180.0)]);
    }
}

#[test]
fn an_overlay_keeps_to_its_branch_and_may_add() {
    let posed = |degrees: [f64; 3], scale: f64| {
        let track = |degrees| json!({ "rotation": keys(&[(0.0, degrees)]), "scale": keys(&[(0.0, scale)]) });
        let tracks: Json = ["torso", "upper", "lower"].into_iter().zip(degrees.map(track)).collect();
        json!(["animate", { "pose": "@rest", "tracks": tracks }])
    };
    let compiled = compile(json!({
        "walk": posed([10.0, 20.0, 30.0], 2.0),
        "wave": posed([-40.0, 50.0, 70.0], 3.0),
        "branch": ["overlay", { "pose": "@walk", "over": "@wave", "bone": "upper" }],
        "added": ["overlay", { "pose": "@walk", "over": "@wave", "bone": "lower", "additive": true, "amount": 0.5 }],
    }));
    let locals = |id| {
        clip(&compiled, id)
            .at(0.0)
            .unwrap()
            .locals()
            .iter()
            .map(|bone| (bone.rotation, bone.scale.x))
            .collect::<Vec<_>>()
    };
    assert_eq!(locals("branch"), [(10.0, 2.0), (50.0, 3.0), (70.0, 3.0)]);
    assert_eq!(locals("added"), [(10.0, 2.0), (20.0, 2.0), (65.0, 4.0)]);
}

#[test]
fn each_copy_may_have_a_pose_of_its_own_with_no_node_built_again() {
    let compiled = compile(json!({
        "copy": ["copy", {}],
        "bent": ["bone", { "pose": "@rest", "name": "lower", "position": "@slide" }],
        "slide": ["vec2", { "x": "@copy.index" }],
        "box": ["rect", { "size": [2, 2] }],
        "doll": ["puppet", { "pose": "@bent", "clips": ["@box"], "parts": [{ "bones": ["lower"] }] }],
        "crowd": ["repeat", { "clip": "@doll", "count": 2000 }],
    }));
    assert_near(quads(&compiled, "crowd", 0.0)[1999].bounds().center(), (1999.0, 0.0), 1e-9);
}

#[test]
fn a_pose_that_loses_its_bones_as_it_plays_is_an_error() {
    let mut document = crate::project::document(with_arm(json!({
        "off": ["skeleton", {}],
        "turn": ["tween", {}],
        "either": ["switch", { "clips": ["@rest", "@off"], "index": "@turn" }],
        "bent": ["bone", { "pose": "@either", "name": "lower", "rotation": 10 }],
    })));
    document.set_entry("nodes", "off", Some(json!({ "type": "skeleton", "bypass": true })));
    let bent = clip(&Project::new().compiler.compile(&document), "bent");
    assert!(bent.at(0.0).is_ok());
    assert_eq!(bent.at(1.5).unwrap_err().node(), Some("bent"));
}
