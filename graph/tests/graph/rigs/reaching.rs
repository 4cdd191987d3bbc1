//! Inverse kinematics.

use flipwire_graph::{Reach, kurbo::Vec2};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn scale() -> impl Strategy<Value = [f64; 2]> {
    prop::sample::select(vec![[1.0, 1.0], [2.0, 2.0], [-1.0, 1.0], [1.5, -1.5], [1.2, 0.9]])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// Wherever some turn of the two bones takes the tip, one of the two bends finds that place again.
    #[test]
    fn a_tip_reaches_any_place_that_it_can(
        scales in [scale(), scale(), scale()],
        joint in (10.0..40.0, -10.0..10.0),
        turns in [-180.0..180.0, -180.0..180.0_f64],
        bend in 25.0..155.0,
    ) {
        let compiled = crate::project::compile(json!({ "rest": ["skeleton", { "bones": [
            { "name": "torso", "position": [7, -3], "rotation": turns[0], "scale": scales[0] },
            { "name": "upper", "parent": "torso", "position": [4, 2], "scale": scales[1] },
            { "name": "lower", "parent": "upper", "position": [joint.0, joint.1], "scale": scales[2], "length": 25 },
        ] }] }));
        let rest = clip(&compiled, "rest").at(0.0).unwrap();
        for (side, reach) in [(1.0, Reach::Clockwise), (-1.0, Reach::Anticlockwise)] {
            let mut wanted = rest.clone();
            let straight = (Vec2::from(joint) * scales[2][0].signum()).angle().to_degrees();
            wanted.locals_mut()[1].rotation = turns[1];
            wanted.locals_mut()[2].rotation = straight + side * bend;
            let solved = rest.clone().reaching(2, wanted.tip(2), reach);
            assert_near(solved.tip(2), wanted.tip(2), 1e-6);
            assert_near(solved.matrix(2) * Point::ZERO, wanted.matrix(2) * Point::ZERO, 1e-5);
            prop_assert_eq!(solved.locals()[0], rest.locals()[0]);
        }
    }
}

#[test]
fn what_is_out_of_reach_is_pointed_at_and_what_is_too_near_folds_the_limb() {
    let reach = |target: [f64; 2]| json!(["ik", { "pose": "@rest", "bone": "lower", "target": target }]);
    let compiled =
        compile(json!({ "far": reach([0.0, 500.0]), "near": reach([0.0, 1.0]), "on": reach([0.0, 0.0]) }));
    let tip_of = |id| tip(&clip(&compiled, id).at(0.0).unwrap(), "lower");
    assert_near(tip_of("far"), (0.0, 70.0), 1e-9);
    assert_near(tip_of("near"), (0.0, 10.0), 1e-9);
    assert!((tip_of("on").to_vec2().length() - 10.0).abs() < 1e-9);
}

#[test]
fn a_level_foot_points_as_it_did() {
    let mut leg = arm();
    let foot =
        json!({ "name": "foot", "parent": "lower", "position": [40, 0], "rotation": -90, "length": 10 });
    leg[1]["bones"].as_array_mut().unwrap().push(foot);
    let compiled = compile(
        json!({ "rest": leg, "it": ["ik", { "pose": "@rest", "bone": "lower", "target": [20, 45], "level": true }] }),
    );
    assert_near(tip(&clip(&compiled, "it").at(0.0).unwrap(), "foot"), (20.0, 35.0), 1e-9);
}

#[test]
fn a_limb_under_a_flattened_parent_stays_finite() {
    let compiled = compile(json!({
        "flat": ["bone", { "pose": "@rest", "name": "torso", "scale": 0 }],
        "two": ["ik", { "pose": "@flat", "bone": "lower", "target": [5, 5] }],
        "one": ["ik", { "pose": "@flat", "bone": "lower", "bones": 1, "target": [5, 5] }],
    }));
    for id in ["two", "one"] {
        assert_rotations(&compiled, id, "lower", &[(0.0, 0.0)]);
    }
}

#[test]
fn a_stretched_limb_reaches_further_than_it_does_straight() {
    let compiled = compile(json!({
        "wide": ["bone", { "pose": "@rest", "name": "upper", "scale": [1, 1.6] }],
        "it": ["ik", { "pose": "@wide", "bone": "lower", "target": [74.5, 0] }],
    }));
    assert_near(tip(&clip(&compiled, "it").at(0.0).unwrap(), "lower"), (74.5, 0.0), 1e-6);
}
