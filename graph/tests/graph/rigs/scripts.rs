//! Poses in scripts.

use super::*;

fn scripted(script: &str, nodes: Json) -> Compiled {
    let mut project = Project::new();
    std::fs::write(project.folder.path().join("it.rhai"), script).unwrap();
    project.compile(with_arm(nodes))
}

#[test]
fn a_script_reads_a_pose_and_changes_it() {
    let script = r#"
        fn inputs() { [pose("pose")] }
        fn output() { "pose" }
        fn build(p) {
            p.pose.map(|pose| {
                let last = pose.bones[-1];
                let reach = pose.tip_of(last) - pose.position_of(pose.parent_of(last));
                pose.moved("torso", reach).turned(last, pose.angle_of(last) + 90).scaled(last, 0.5)
            })
        }"#;
    let compiled = scripted(script, json!({ "it": ["it.rhai", { "pose": "@rest" }] }));
    assert_near(tip(&clip(&compiled, "it").at(0.0).unwrap(), "lower"), (100.0, 20.0), 1e-9);
}

#[test]
fn a_script_builds_a_whole_puppet() {
    let script = r#"fn build(p) {
        skeleton([#{ name: "arm", position: vec2(10, 0), length: 5 }], #{})
            .animate(#{ tracks: #{ arm: #{ position: [#{ at: 0, value: [0, 0] }, #{ at: 1, value: vec2(0, 8) }] } } })
            .puppet([rect(2)], [#{ bones: ["arm"] }], #{})
    }"#;
    let compiled = scripted(script, json!({ "it": ["it.rhai", {}] }));
    assert_near(quads(&compiled, "it", 0.5)[0].bounds().center(), (0.0, 4.0), 1e-9);
}

#[test]
fn a_script_s_own_function_keeps_a_name_that_a_rig_node_has() {
    let script = r#"fn sway(x) { x * 2 } fn pose(x) { x + 1 } fn output() { "number" } fn build(p) { still(sway(pose(3))) }"#;
    crate::project::assert_numbers(&scripted(script, json!({ "it": ["it.rhai", {}] })), "it", &[(0.0, 8.0)]);
}

#[test]
fn a_wrong_bone_and_a_change_of_skeleton_are_errors() {
    let compiled = compile(json!({ "it": ["expr", { "code": "a.tip_of(\"wrist\")", "a": "@rest" }] }));
    assert_reports(&compiled, &["no bone `wrist`"]);

    let compiled = compile(json!({
        "other": ["skeleton", {}],
        "fickle": ["expr", { "code": "if t < 0.5 { a } else { b }", "a": "@rest", "b": "@other", "duration": 1 }],
        "it": ["bone", { "pose": "@fickle", "name": "lower" }],
    }));
    assert!(clip(&compiled, "it").at(0.9).unwrap_err().message().contains("different skeletons"));
}

#[test]
fn look_at_turns_the_face_and_not_the_bone_to_its_target() {
    let head = json!(["skeleton", { "bones": [{ "name": "head", "position": [0, -50], "rotation": -90, "length": 20 }] }]);
    let look = |target: [i32; 2], facing: i32| json!(["look_at", { "pose": "@rest", "bone": "head", "target": target, "facing": facing }]);
    let compiled = compile(json!({
        "rest": head,
        "ahead": look([90, -50], 0),
        "down": look([30, -20], 0),
        "too_high": look([1, -900], 0),
        "left": look([-30, -80], 180),
    }));
    for (id, degrees) in [("ahead", -90.0), ("down", -45.0), ("too_high", -135.0), ("left", -45.0)] {
        assert_rotations(&compiled, id, "head", &[(0.0, degrees)]);
    }
}

#[test]
fn look_at_knows_a_rig_that_is_mirrored_at_rest() {
    let bones = json!([{ "name": "root", "scale": [-1, 1] }, { "name": "head", "parent": "root", "rotation": -70, "length": 9 }]);
    let look = |target: [i32; 2]| json!(["look_at", { "pose": "@rest", "bone": "head", "target": target, "facing": 180, "limit": 90 }]);
    let compiled = compile(
        json!({ "rest": ["skeleton", { "bones": bones }], "ahead": look([-50, 0]), "down": look([-50, 50]) }),
    );
    assert_rotations(&compiled, "ahead", "head", &[(0.0, -70.0)]);
    assert_rotations(&compiled, "down", "head", &[(0.0, -25.0)]);
}

#[test]
fn a_puppet_that_a_script_builds_follows_its_slots() {
    let script = r#"fn build(p) {
        skeleton([#{ name: "arm", length: 5 }], #{}).puppet([rect(2)], [#{ bones: ["arm"], slot: "glove" }], #{})
    }"#;
    let mut project = Project::new();
    std::fs::write(project.folder.path().join("it.rhai"), script).unwrap();
    let is_image = |project: &mut Project| {
        let compiled = project.compile(json!({ "it": ["it.rhai", {}] }));
        matches!(quads(&compiled, "it", 0.0)[0].texture.paint(), flipwire_graph::Paint::Image { .. })
    };
    assert!(!is_image(&mut project));
    project.compiler.set_slot("glove", flipwire_graph::Bitmap::from_fn([5, 7], |_, _| [255; 4]));
    assert!(is_image(&mut project));
}
