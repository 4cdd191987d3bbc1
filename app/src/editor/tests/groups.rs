//! Making, using and sharing groups.

use super::*;

/// `moved` and `faded` become a group, with the box and the place outside it.
fn grouped() -> User {
    let mut user = User::edits(
        json!({
            "box": ["rect", { "size": 10 }],
            "moved": ["transform", { "clip": "@box", "position": [50, 0] }],
            "grown": ["transform", { "clip": "@moved", "scale": 2 }],
        }),
        "grown",
    );
    user.selects(&["moved", "grown"]);
    user.presses(Modifiers::COMMAND, Key::G);
    user
}

#[test]
fn a_group_keeps_the_picture_is_edited_inside_and_is_used_again_with_its_own_values() {
    let mut user = grouped();
    assert_eq!(
        (user.ids(), user.input("group", "clip")),
        (vec!["box".to_owned(), "group".to_owned()], wire("box"))
    );
    assert_eq!(user.sees(), [[90.0, -10.0, 110.0, 10.0]]);
    user.clicks("Step into");
    user.waits_to_read("Picture of moved");
    user.selects(&["grown"]);
    user.clicks("Make scale a port of the group");
    user.selects(&["scale"]);
    user.taps(Key::F2);
    user.enters("zoom");
    user.clicks("Back to untitled");
    user.fills("Edit group", "far");
    user.taps(Key::Enter);

    user.drags(user.pin("group output picture"), user.pin("group output picture") + vec2(0.0, 300.0));
    user.enters("far");
    user.fills("Edit zoom", "0.5");
    user.taps(Key::Enter);
    user.wires("far output picture", "Output input main");
    assert_eq!(user.sees(), [[70.0, -5.0, 80.0, 5.0]]);

    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    assert_eq!((user.input("grown", "scale"), user.sees()), (json!(0.5), vec![[70.0, -5.0, 80.0, 5.0]]));
}

#[test]
fn a_group_is_saved_as_a_file_and_dropped_on_a_project_that_has_another_of_its_name() {
    let mut user = grouped();
    let folder = tempfile::tempdir().unwrap();
    user.clicks("Save as a file…");
    user.enters(folder.path().join("far").to_str().unwrap());

    let mut other = User::edits(
        json!({ "dot": ["rect", { "size": 2 }], "later": ["delay", { "clip": "@dot" }] }),
        "later",
    );
    other.selects(&["later"]);
    other.presses(Modifiers::COMMAND, Key::G);
    other.drops(&[&folder.path().join("far.flipgroup")]);
    other.wires("group output clip", "group_2 input clip");
    other.wires("group_2 output picture", "Output input main");
    assert_eq!(other.sees(), [[98.0, -2.0, 102.0, 2.0]]);
}

#[test]
fn a_selection_with_a_gap_is_refused_and_a_problem_inside_a_group_leads_there() {
    let mut user = User::edits(
        json!({ "a": ["image", { "source": "no.png" }], "b": ["loop", { "clip": "@a" }], "c": ["hold", { "clip": "@b" }] }),
        "c",
    );
    user.selects(&["a", "c"]);
    user.presses(Modifiers::COMMAND, Key::G);
    user.waits_to_read("`b` lies between");
    user.presses(Modifiers::COMMAND, Key::A);
    user.presses(Modifiers::COMMAND, Key::G);
    user.clicks("Problems tab");
    let problem = user.0.get_by_role_and_label(
        eframe::egui::accesskit::Role::Button,
        "node `group/a`, port `source`: cannot find `no.png`; paths are relative to the project file",
    );
    problem.click();
    user.0.run_steps(4);
    assert_eq!(
        (user.0.state().session.scope(), user.0.state().session.selected()),
        (&["group".to_owned()][..], Some("a"))
    );
}

#[test]
fn ungrouping_puts_the_nodes_back_where_they_were_and_leaves_no_unused_group() {
    let mut user = grouped();
    let corner = user.0.state().node_view.position("group");
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    let view = &user.0.state().node_view;
    assert!(view.position("grown")[0] > view.position("moved")[0] && view.position("moved")[1] == corner[1]);
    assert_eq!(view.position("moved")[0], corner[0]);
    assert!(view.position("/outputs")[0] > view.position("grown")[0] + 164.0);
    assert!(user.0.state().session.document().group("group").is_none());
}

#[test]
fn a_group_cannot_be_pasted_into_itself_and_an_outdated_copy_says_that_it_is_another() {
    let mut user = grouped();
    let copy = user.copies();
    user.clicks("Step into");
    user.pastes(&copy);
    user.waits_to_read("cannot hold itself");
    user.selects(&["grown"]);
    user.clicks("Reset scale");
    user.clicks("Back to untitled");
    user.pastes(&copy);
    user.waits_to_read("the new one is `group_2`");
}

#[test]
fn the_preview_inside_a_group_holds_what_lies_off_the_canvas() {
    let mut user = grouped();
    user.clicks("Step into");
    assert_eq!(user.0.state().player.clip.as_ref().unwrap().view.size, [210, 200]);
}
