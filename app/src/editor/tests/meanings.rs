//! Keys, handles and rows for nodes that the editor has never heard of.

use std::fs;

use super::*;

/// Holds a picture back for a second, and then plays it at half speed.
const SLOW_SCRIPTS: [&str; 2] = [
    "fn inputs() { [picture(\"clip\")] }\nfn build(p) { p.clip.stretch(2).delay(1).trim(0, 5) }",
    "fn inputs() { [picture(\"clip\")] }\nfn build(p) { let c = p.clip; anim(5, |t| c.at((t - 1) / 2)) }",
];

/// The folder must outlive the user.
fn with_script(script: &str, mut project: Project) -> (User, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("own.rhai"), script).unwrap();
    let file = folder.path().join("p.flipwire");
    project.document.save(&file).unwrap();
    project = Project::open(&file).unwrap();
    let mut user = User::opens(project);
    user.taps(Key::Home);
    (user, folder)
}

/// A picture that is keyed for 2 s, under the node `slow` of this type.
fn keyed_under(kind: &str) -> Project {
    let nodes = json!({
        "dot": ["ellipse", {}],
        "way": ["keyframes", { "keys": [{ "at": 0, "value": [0, 0] }, { "at": 2, "value": [40, 0] }] }],
        "moved": ["transform", { "clip": "@dot", "position": "@way" }],
        "slow": [kind, { "clip": "@moved" }],
    });
    project(nodes, "slow")
}

#[track_caller]
fn assert_keys_and_rows_follow(mut user: User) {
    let [slow, moved] = ["slow", "moved"].map(|id| user.0.get_by_label(&format!("Clip {id}")).rect());
    assert!((moved.left() - slow.lerp_inside(vec2(0.2, 0.0)).x).abs() < 1.5, "{moved:?} in {slow:?}");
    assert!((moved.right() - slow.right()).abs() < 1.5, "{moved:?} in {slow:?}");

    user.selects(&["moved"]);
    (0..20).for_each(|_| user.taps(Key::ArrowRight));
    user.finds_at("Move", 10.0, 0.0);
    user.drags_to("Move", 10.0, 30.0);
    assert_eq!(user.input("way", "keys")[1], json!({ "at": 0.5, "value": [10, 30] }));
}

#[test]
fn a_key_under_a_script_lands_at_the_time_that_the_script_reads() {
    for script in SLOW_SCRIPTS {
        let (user, _folder) = with_script(script, keyed_under("own.rhai"));
        assert_keys_and_rows_follow(user);
    }
}

#[test]
fn a_key_under_a_group_lands_at_the_time_that_the_group_reads() {
    let mut json: Json = keyed_under("groups/late").document.to_string().parse().unwrap();
    let nodes = json!({
        "clip": { "type": "input" },
        "half": { "type": "stretch", "in": { "clip": wire("clip"), "factor": 2 } },
        "later": { "type": "delay", "in": { "clip": wire("half"), "by": 1 } },
    });
    json["groups"] = json!({ "late": { "nodes": nodes, "outputs": { "main": "later" } } });
    let document = Arc::new(json.to_string().parse().unwrap());
    let mut user = User::opens(Project { document, home: Home::Nowhere });
    user.taps(Key::Home);
    assert_keys_and_rows_follow(user);
}

#[test]
fn orbit_has_a_handle_for_its_radius_and_the_timeline_drags_its_period() {
    let mut user = User::edits(
        json!({ "dot": ["ellipse", { "size": 8 }], "moon": ["orbit", { "clip": "@dot" }] }),
        "moon",
    );
    user.selects(&["moon"]);
    user.finds_at("Radius", 42.4, 42.4);
    user.drags_to("Radius", 56.6, 21.2);
    assert_eq!(user.input("moon", "radius"), json!([80, 30]));
    user.drags_in_time("End of moon", 1.5, 2.5);
    assert_eq!(user.input("moon", "period"), 1.5);
}

#[test]
fn a_script_s_ports_get_the_handles_and_the_drag_that_they_ask_for() {
    let script = "fn inputs() { [point(\"gun_place\", 20, 0).means(\"position\"), number(\"aim\").means(\"angle\"), \
                  number(\"reach\", 30).means(\"radius\"), seconds(\"rest\", 1).means(\"wait\")] }\n\
                  fn build(p) { rect(4).transform(p.gun_place, p.aim).hold(1).delay(p.rest) }";
    let (mut user, _folder) = with_script(script, project(json!({ "gun": ["own.rhai", {}] }), "gun"));
    user.selects(&["gun"]);
    user.drags_to("Reach", 20.0, -60.0);
    user.drags_to("Aim", 20.0, 50.0);
    assert_eq!([user.input("gun", "reach"), user.input("gun", "aim")], [60, 90]);
    user.drags_to("Gun place", -10.0, 40.0);
    assert_eq!(user.input("gun", "gun_place"), json!([-10, 40]));
    user.drags_in_time("End of gun", 1.4, 2.5);
    assert_eq!(user.input("gun", "rest"), 0.4);
}

#[test]
fn the_end_of_a_script_that_stretches_its_wait_follows_the_pointer() {
    let script = "fn inputs() { [seconds(\"rest\", 0.5).means(\"wait\")] }\n\
                  fn build(p) { rect(4).hold(0.5).delay(p.rest).stretch(2) }";
    let (mut user, _folder) = with_script(script, project(json!({ "gun": ["own.rhai", {}] }), "gun"));
    user.drags_in_time("End of gun", 2.4, 2.5);
    assert_eq!(user.input("gun", "rest"), 0.7);
}

#[test]
fn a_key_is_set_through_a_script_that_only_retimes() {
    let script = "fn inputs() { [point(\"clip\").means(\"retimed\")] }\nfn output() { \"vec2\" }\n\
                  fn build(p) { p.clip.delay(1) }";
    let nodes = json!({
        "dot": ["ellipse", {}],
        "way": ["keyframes", { "keys": [{ "at": 0, "value": [0, 0] }, { "at": 2, "value": [40, 0] }] }],
        "late": ["own.rhai", { "clip": "@way" }],
        "moved": ["transform", { "clip": "@dot", "position": "@late" }],
    });
    let (mut user, _folder) = with_script(script, project(nodes, "moved"));
    user.selects(&["moved"]);
    (0..15).for_each(|_| user.taps(Key::ArrowRight));
    user.drags_to("Move", 10.0, 30.0);
    assert_eq!(user.input("way", "keys")[1], json!({ "at": 0.5, "value": [10, 30] }));
}

#[test]
fn the_period_s_grip_is_the_node_s_own_whatever_loops_inside_it() {
    let nodes = json!({
        "grow": ["tween", { "from": 4, "to": 9, "duration": 0.75 }],
        "beat": ["ping_pong", { "clip": "@grow" }],
        "dot": ["ellipse", { "size": "@beat" }],
        "moon": ["orbit", { "clip": "@dot" }],
    });
    let mut user = User::edits(nodes, "moon");
    assert!((user.place("End of moon").x - user.on_ruler(2.0, 7.5).x).abs() < 6.0);
    user.drags_in_time("End of moon", 3.0, 7.5);
    assert_eq!(user.input("moon", "period"), 3);
}

#[test]
fn every_key_has_its_diamond_under_a_delayed_loop_and_under_a_crossfade() {
    let script = "fn inputs() { [picture(\"clip\")] }\nfn build(p) { p.clip.looped().delay(0.5) }";
    let (user, _folder) = with_script(script, keyed_under("own.rhai"));
    assert!((user.place("Key 1 of way").x - user.on_ruler(0.5, 2.5 * 1.25).x).abs() < 1.5);
    let mut faded = keyed_under("crossfade");
    Arc::make_mut(&mut faded.document).set_input("slow", "over", Some(json!(0.2))).unwrap();
    let user = User::opens(faded);
    assert!(user.place("Key 2 of way").x > user.place("Key 1 of way").x);
}
