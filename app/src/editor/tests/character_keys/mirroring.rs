//! Mirroring a pose, and copying a limb's keys to its twin.

use super::*;
use crate::editor::project::rig::twins::{Twins, View};

#[test]
fn a_mirrored_pose_is_a_reflection_from_the_front_and_a_swap_from_the_side() {
    let tracks = json!({
        "hips": { "rotation": smooth(&[(0.0, 10.0)]), "position": [{ "at": 0, "value": [3, 4] }] },
        "leg_l": { "rotation": smooth(&[(0.0, 30.0)]), "depth": [{ "at": 0, "value": 1 }] },
        "foot_l": { "rotation": smooth(&[(0.0, 15.0)]) },
    });
    let pasted = |bones: Json, command: &str| {
        let mut user = User::animates(&character(bones, tracks.clone()));
        user.presses(Modifiers::SHIFT, Key::C);
        user.goes_to_frame(5);
        user.clicks("Pose");
        user.0.get_by_label_contains(command).click();
        user.0.run_steps(4);
        user.settles();
        user.loops_cleanly_every(10);
        user
    };
    let user = pasted(front_view(), "Paste pose mirrored");
    for (bone, twin) in [("foot_l", "foot_r"), ("foot_r", "foot_l"), ("hips", "hips")] {
        let Point { x, y } = user.tip_of(bone, 0.0);
        assert!(user.tip_of(twin, 0.5).distance(Point::new(-x, y)) < 0.01, "{bone}");
    }

    let mut user = pasted(side_view(), "Paste pose mirrored");
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [5, 0]]));
    assert_eq!(user.channel("leg_r", "rotation"), json!([[0, 0], [5, 30]]));
    assert_eq!(user.channel("hips", "position"), json!([[0, [3, 4]], [5, [3, 4]]]));
    assert_eq!(user.channel("leg_r", "depth"), json!([]));
    user.goes_to_frame(8);
    user.presses(Modifiers::SHIFT, Key::V);
    assert_eq!(user.channel("leg_r", "rotation"), json!([[0, 0], [5, 30], [8, 0]]));
}

#[test]
fn from_the_side_legs_that_were_drawn_apart_swap_their_angles_and_ears_do_not() {
    let bone = |name: &str, rotation: i32| json!({ "name": name, "rotation": rotation, "length": 20 });
    let pairs = [("leg", 80, 100), ("arm", 60, 120), ("ear", -60, -120)];
    let pair = |(name, near, far)| [bone(&format!("{name}_near"), near), bone(&format!("{name}_far"), far)];
    let tracks = json!({ "leg_near": { "rotation": smooth(&[(0.0, -30.0)]) }, "ear_near": { "rotation": smooth(&[(0.0, 5.0)]) } });
    let mut user = User::animates(&character(pairs.into_iter().flat_map(pair).collect(), tracks));
    user.presses(Modifiers::SHIFT, Key::C);
    user.goes_to_frame(5);
    user.presses(Modifiers::SHIFT, Key::M);
    assert!(user.tip_of("leg_far", 0.5).distance(user.tip_of("leg_near", 0.0)) < 1e-6);
    assert_eq!(user.channel("ear_far", "rotation"), json!([[0, 0], [5, 5]]));
    assert_eq!(user.channel("arm_far", "rotation"), json!([]));
}

#[test]
fn twins_are_found_by_name_or_by_shape_and_the_view_by_the_rest_pose() {
    let twins = |bones: Json| {
        let document: Document = character(bones, json!({})).to_string().parse().unwrap();
        let project = Project { document: Arc::new(document), home: Home::Nowhere };
        let compiled = Compiler::new(project.files()).compile(&project.document);
        let Ok(Value::Pose(rest)) = compiled.value("bones") else { panic!() };
        let twins = Twins::of(&rest.at(0.0).unwrap());
        (twins.pairs().collect::<Vec<_>>(), twins.view)
    };
    let legs = vec![[1, 3], [2, 4]];
    let names = [
        ["Left leg", "Right leg"],
        ["legL", "legR"],
        ["leg", "leg_2"],
        ["leg", "leg2"],
        ["one leg", "my leg"],
    ];
    for names in names {
        assert_eq!(twins(bones(names, 12.0, [90.0, -90.0])), (legs.clone(), View::Front), "{names:?}");
        assert_eq!(twins(bones(names, 12.0, [-90.0, -90.0])), (legs.clone(), View::Side), "{names:?}");
    }
    assert_eq!(twins(bones(["leg_l", "leg_r"], 12.0, [0.0, 0.0])).1, View::Front);
    assert_eq!(twins(bones(["leg_l", "leg_r"], 2.0, [0.0, 0.0])).1, View::Side);
    assert_eq!(twins(bones(["near_leg", "far_leg"], 12.0, [0.0, 0.0])), (legs, View::Side));
    let tail = json!([
        { "name": "spine", "rotation": -90, "length": 20 },
        { "name": "tail", "parent": "spine", "rotation": 180, "length": 20 },
        { "name": "tail_2", "parent": "tail", "position": [20, 0], "length": 20 },
    ]);
    assert!(twins(tail).0.is_empty());
}

#[test]
fn a_limb_goes_to_its_twin_half_a_loop_later_and_a_pin_shifts_with_its_bone() {
    let mut user = User::animates(&pinned());
    user.clicks("Part hips");
    user.runs("Copy limb to its twin");
    user.waits_to_read("Select the top bone of one limb");
    user.clicks("Part leg_l");
    user.runs("Copy limb to its twin");
    assert_eq!(user.channel("leg_r", "rotation"), json!([[0, -20], [5, 30]]));
    assert_eq!(user.channel("foot_r", "rotation"), json!([[7, 15]]));

    let target = |user: &User, seconds| {
        keys::value_at(user.0.state().player.compiled.as_ref().unwrap(), "path", seconds)
    };
    let before = [0.2, 0.8].map(|seconds| target(&user, seconds));
    user.runs("Shift keys half a loop");
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, -20], [5, 30]]));
    assert_eq!([0.7, 0.3].map(|seconds| target(&user, seconds)), before);
    user.loops_cleanly_every(10);
}
