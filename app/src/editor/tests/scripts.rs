//! The script pane, and live reload.

use std::fs;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::{User, has_no_problems, quads_playing};
use crate::project::Project;

fn dots(count: u32) -> String {
    format!(
        "fn build(p) {{\n print(\"made {count}\");\n let all = []; all.pad({count}, disc(vec2(0, 0), 5)); all\n}}"
    )
}

impl User {
    fn rewrites_script(&mut self, text: &str) {
        self.fills("Script", text);
        self.0.run_steps(20);
    }
}

#[test]
fn a_new_script_is_typed_broken_and_mended_while_its_last_good_version_plays() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(Project::blank());
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    user.enters(folder.path().join("p").to_str().unwrap());
    user.waits_for(|editor| editor.player.compiled.as_ref().unwrap().value("my_node").is_ok());
    user.0.get_by_label("Edit height");
    user.clicks("Nodes tab");
    user.clicks("Show its code");
    user.rewrites_script(&dots(3));
    user.waits_for(|editor| editor.player.clip.is_some() && quads_playing(editor) == 3);
    user.0.get_by_label("made 3");
    user.rewrites_script("fn build(p) {\n nope\n}");
    user.waits_for(|editor| !editor.player.compiled.as_ref().unwrap().diagnostics().is_empty());
    assert!(user.0.get_all_by_label_contains("my_node.rhai:2:2: there is no variable `nope`").count() >= 2);
    assert_eq!(quads_playing(user.0.state()), 3);

    fs::write(folder.path().join("my_node.rhai"), dots(5)).unwrap();
    user.waits_for(|editor| quads_playing(editor) == 5);
    user.0.run_steps(10);
    assert_eq!(user.0.get_by_label("Script").value(), Some(dots(5)));
}

#[test]
fn typing_never_overwrites_a_change_made_elsewhere_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("my_shake.rhai");
    let mut user =
        User::with_nodes(json!({ "shake": { "type": "shake", "in": { "strength": 3 } } }), json!({}));
    user.clicks("Node shake");
    user.clicks("Show its code");
    user.clicks("Edit a copy");
    user.enters(folder.path().join("p").to_str().unwrap());
    assert!(user.text().contains("my_shake.rhai") && user.input("shake", "strength") == 3);

    user.fills("Script", "// mine");
    fs::write(&script, "// theirs").unwrap();
    user.0.run_steps(20);
    user.presses(Modifiers::COMMAND, Key::N);
    assert_eq!(fs::read_to_string(&script).unwrap(), "// theirs");
    user.clicks("Save my text");
    assert_eq!(fs::read_to_string(&script).unwrap(), "// mine");
}

#[test]
fn a_projects_scripts_are_in_the_add_menu_and_move_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a/p.flipwire", "b/p.flipwire"].map(|name| folder.path().join(name));
    let mut user = User::opens(Project::example("winter").unwrap().saved_as(&first).unwrap());
    fs::write(
        folder.path().join("a/dots.rhai"),
        format!("//! Freckles.\nimport \"part\" as part;\n{}", dots(1)),
    )
    .unwrap();
    fs::write(folder.path().join("a/part.rhai"), "fn unused() {}").unwrap();
    user.waits_for(|editor| editor.player.compiled.as_ref().unwrap().registry().get("dots.rhai").is_some());
    user.presses(Modifiers::NONE, Key::A);
    user.enters("freck");
    user.0.state_mut().session.save_as(&second).unwrap();
    assert!(user.text().contains("\"dots.rhai\"") && has_no_problems(&second));
}

#[test]
fn a_script_from_elsewhere_is_copied_or_linked_and_only_a_link_follows_it() {
    let folder = tempfile::tempdir().unwrap();
    let shared = folder.path().join("dots.rhai");
    fs::write(&shared, dots(2)).unwrap();
    let imports = |answer: &str| {
        let home = folder.path().join(answer).join("p.flipwire");
        let mut user = User::opens(Project::blank().saved_as(&home).unwrap());
        user.drops(&[&shared]);
        user.clicks(answer);
        assert_eq!(home.with_file_name("dots.rhai").exists(), answer == "Copy");
        user
    };
    assert!(imports("Cancel").ids().is_empty());
    assert!(imports("Copy").text().contains(r#""type": "dots.rhai""#));

    let mut user = imports("Link");
    assert!(user.text().contains(r#""type": "../dots.rhai""#));
    user.waits_for(|editor| editor.player.clip.is_some() && quads_playing(editor) == 2);
    user.clicks("Show its code");
    user.rewrites_script(&dots(4));
    user.waits_for(|editor| quads_playing(editor) == 4);
    assert_eq!(fs::read_to_string(&shared).unwrap(), dots(4));
    assert_eq!(fs::read_to_string(folder.path().join("Copy/dots.rhai")).unwrap(), dots(2));
}

#[test]
fn a_script_keeps_its_own_defaults_on_a_small_canvas() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"fn inputs() { [number("radius", 20).unit("px")] } fn build(p) { disc(vec2(0, 0), 5) }"#;
    fs::write(folder.path().join("lens.rhai"), script).unwrap();
    let mut user = User::opens(Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap());
    user.0.state_mut().session.change(|document| document.set_canvas_setting("size", Some(json!([64, 64]))));
    user.settles();
    user.runs("Add lens");
    assert!(user.input("lens", "radius").is_null());
}

#[test]
fn a_new_script_goes_after_the_selected_picture() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    user.selects(&["box"]);
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    user.enters(folder.path().join("p").to_str().unwrap());
    user.waits_for(|editor| editor.session.document().node("my_node").is_some());
    assert_eq!(user.input("my_node", "clip"), json!({ "wire": "box" }));
    assert!(user.text().contains(r#""main": "my_node""#));
}

#[test]
fn an_imported_script_goes_after_the_selected_picture_if_it_takes_one() {
    let folder = tempfile::tempdir().unwrap();
    let [changes, makes] = ["lens.rhai", "dots.rhai"].map(|name| folder.path().join(name));
    fs::write(&changes, r#"fn inputs() { [picture("art")] } fn build(p) { p.art }"#).unwrap();
    fs::write(&makes, dots(2)).unwrap();
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    for script in [&makes, &changes] {
        user.selects(&["box"]);
        user.drops(&[script]);
    }
    assert_eq!(user.ids(), ["box", "dots", "lens"]);
    assert_eq!(user.input("lens", "art"), json!({ "wire": "box" }));
    assert!(user.text().contains(r#""main": "lens""#));
    let [source, lens, output] = ["Node box", "Node lens", "Node Output"].map(|label| user.place(label).x);
    assert!(source < lens && lens < output);
}

#[test]
fn a_script_that_fails_as_it_plays_says_so_inside_its_group() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("late.rhai");
    fs::write(&script, r#"fn build(p) { rect(anim(1, |t| if t > 0 { throw "too late" } else { 9 })) }"#)
        .unwrap();
    let mut user = User::opens(Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap());
    user.drops(&[&script]);
    user.presses(Modifiers::COMMAND, Key::G);
    user.clicks("Step into");
    user.taps(Key::ArrowRight);
    user.waits_for(|editor| editor.player.failed_node() == Some("late"));
    user.selects(&["late"]);
    let with_card = user.0.query_all_by_label_contains("too late").count();
    user.clicks("States tab");
    let with_neither = user.0.query_all_by_label_contains("too late").count();
    user.clicks("Show its code");
    let with_pane = user.0.query_all_by_label_contains("too late").count();
    assert!(with_card > with_neither && with_pane > with_neither, "{with_card} {with_neither} {with_pane}");
}
