//! Bones that lag and swing.

use flipwire_graph::Instant;

use super::*;

/// An arm that hangs down from a torso which `position` moves.
fn hanging(position: Json, sway: Json) -> Json {
    json!({
        "way": position,
        "moved": ["bone", { "pose": "@rest", "name": "torso", "position": "@way", "rotation": 90 }],
        "it": ["sway", merged(json!({ "pose": "@moved", "bone": "upper" }), sway)],
    })
}

#[test]
fn one_bone_turns_towards_its_tip_as_smooth_would_follow_it() {
    let compiled = compile(merged(
        hanging(
            json!(["tween", { "from": [0, 0], "to": [25, 0], "duration": 0.3 }]),
            json!({ "bone": "lower" }),
        ),
        json!({
            "tip": ["joint", { "pose": "@moved", "name": "lower", "along": 1 }],
            "late": ["smooth", { "value": "@tip", "time": 0.4, "bounce": 0.5 }],
            "aimed": ["ik", { "pose": "@moved", "bone": "lower", "bones": 1, "target": "@late" }],
        }),
    ));
    for seconds in [0.1, 0.25, 0.4, 0.6] {
        let [swayed, aimed] =
            ["it", "aimed"].map(|id| tip(&clip(&compiled, id).at(seconds).unwrap(), "lower"));
        assert_near(swayed, aimed, 1e-6);
    }
    assert!(rotation(&clip(&compiled, "it").at(0.25).unwrap(), "lower") > 5.0, "it should trail behind");
    // It lasts until it has come to rest.
    assert!(clip(&compiled, "it").length().finite().unwrap().seconds() > 0.6);
    assert_rotations(&compiled, "it", "lower", &[(99.0, 0.0)]);
}

#[test]
fn a_loop_closes_with_the_same_period() {
    let compiled =
        compile(hanging(json!(["wave", { "amplitude": [12, 0], "period": 0.7 }]), json!({ "bounce": 0.8 })));
    let tail = clip(&compiled, "it");
    assert_eq!(tail.length().to_string(), "0.7 s loop");
    let [end, start] = [Instant::just_before(0.7), 0.0.into()].map(|at| tip(&tail.at(at).unwrap(), "lower"));
    assert_near(end, start, 1e-9);
    assert!(rotation(&tail.at(0.0).unwrap(), "upper").abs() > 1.0, "it should be swinging from the start");
}

#[test]
fn a_steady_wind_holds_a_still_to_one_side() {
    let compiled = compile(hanging(json!(["vec2", {}]), json!({ "wind": [3000, 0] })));
    let blown = clip(&compiled, "it");
    assert_eq!(blown.length().to_string(), clip(&compiled, "rest").length().to_string());
    // The spring gives by the push over the square of its rate.
    let give = 3000.0 * (0.4 / std::f64::consts::TAU).powi(2);
    assert_rotations(&compiled, "it", "upper", &[(0.0, -give.atan2(30.0).to_degrees())]);
}

#[test]
fn it_follows_a_control_alike_in_whatever_order_it_is_sampled() {
    let compiled = compile(hanging(json!(["control", { "name": "place", "type": "vec2" }]), json!({})));
    let take = compiled
        .read_take(&json!({ "duration": 9, "events": [{ "at": 1, "set": { "place": [20, 0] } }] }))
        .unwrap();
    let [forwards, backwards] = [(); 2].map(|()| clip(&compiled, "it").under(&take).unwrap());
    let instants = [0.5, 1.05, 1.3, 8.0];
    let tips = instants.map(|at| tip(&forwards.at(at).unwrap(), "lower"));
    for (at, expected) in instants.into_iter().zip(tips).rev() {
        assert_eq!(tip(&backwards.at(at).unwrap(), "lower"), expected);
    }
    assert!(tips[1].x < 12.0, "it should lag: {tips:?}");
    assert_near(tips[3], (20.0, 70.0), 1e-6);
}
