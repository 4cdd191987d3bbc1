//! Poses, the nodes that change them, and puppets.

mod errors;
mod fitting;
mod poses;
mod puppets;
mod reaching;
mod scripts;
mod swaying;

use flipwire_graph::{Anim, Compiled, Pose, Value, kurbo::Point};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, merged, quads};

/// A torso, and on it an arm that lies along x: 30 px to the elbow, and 40 more to the wrist.
fn arm() -> Json {
    json!(["skeleton", { "bones": [
        { "name": "torso" },
        { "name": "upper", "parent": "torso", "length": 30 },
        { "name": "lower", "parent": "upper", "position": [30, 0], "length": 40 },
    ] }])
}

/// These nodes, beside an arm called `rest`.
fn with_arm(nodes: Json) -> Json {
    merged(json!({ "rest": arm() }), nodes)
}

fn compile(nodes: Json) -> Compiled {
    crate::project::compile(with_arm(nodes))
}

fn keys(pairs: &[(f64, f64)]) -> Json {
    pairs.iter().map(|(at, value)| json!({ "at": at, "value": value })).collect()
}

fn turn(bone: &str, pairs: &[(f64, f64)], ports: Json) -> Json {
    json!([
        "animate",
        merged(json!({ "pose": "@rest", "tracks": { bone: { "rotation": keys(pairs) } } }), ports)
    ])
}

fn clip(compiled: &Compiled, wire: &str) -> Anim<Pose> {
    let Value::Pose(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a pose") };
    clip.clone()
}

fn rotation(pose: &Pose, bone: &str) -> f64 {
    pose.locals()[pose.find(bone).unwrap()].rotation
}

fn tip(pose: &Pose, bone: &str) -> Point {
    pose.tip(pose.find(bone).unwrap())
}

#[track_caller]
fn assert_rotations(compiled: &Compiled, wire: &str, bone: &str, expected: &[(f64, f64)]) {
    for &(seconds, degrees) in expected {
        let actual = rotation(&clip(compiled, wire).at(seconds).unwrap(), bone);
        assert!(
            (actual - degrees).abs() < 1e-6,
            "{bone} of {wire} at {seconds} s is at {actual}°, not {degrees}°"
        );
    }
}

#[track_caller]
fn assert_near(actual: Point, expected: impl Into<Point>, tolerance: f64) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual:?} is not {expected:?}");
}
