//! A character's clips: making them, their length and loop, and a state machine over them.

use super::*;
use crate::editor::project::{machine::Machine, scene::ClipEdit};

#[test]
fn new_and_duplicated_clips_share_the_skeleton_and_deleting_one_keeps_it() {
    let mut user = User::animates(&pinned());
    user.clicks("Duplicate clip");
    user.names_the_clip("limp");
    assert_eq!(user.input("limp", "tracks"), user.input("walk", "tracks"));
    assert_eq!(user.nodes_of_type("ik").len(), 2);
    user.clicks("New clip");
    user.names_the_clip("wave");
    assert_eq!((user.input("wave", "pose"), user.input("wave", "tracks")), (wire("bones"), Json::Null));
    assert_eq!(user.nodes_of_type("animate"), ["walk", "limp", "wave"]);
    assert_eq!([user.nodes_of_type("ik").len(), user.nodes_of_type("loop").len()], [2, 2]);
    user.loops_cleanly_every(10);

    let Editor { session, player, .. } = user.0.state_mut();
    let edit = ClipEdit::new(session, Some("wave"), wiring::registry(player.compiled.as_deref()));
    edit.edit(session, |document| {
        Ok(document.set_input("bones", "bones", Some(front_view())).map(|()| Vec::new())?)
    });
    user.settles();
    user.clicks("Play clip main");
    user.clicks("Delete clip");
    assert_eq!(user.nodes_of_type("skeleton"), ["bones"]);
    assert_eq!(user.nodes_of_type("animate"), ["limp", "wave"]);
    user.sees_no_diagnostics();
}

#[test]
fn the_loop_switch_and_the_length_are_those_of_the_keys_own_node() {
    let mut user = User::walks();
    user.fills("Length of main", "20");
    user.taps(Key::Enter);
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [10, -20]]));
    user.loops_cleanly_every(20);
    user.presses(Modifiers::COMMAND, Key::Z);

    user.points_at(user.place("Playhead"));
    user.taps(Key::F);
    user.drags_frames("End of the clip", -4.0);
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [3, -20]]));
    user.loops_cleanly_every(6);
    user.0.event(Event::ModifiersChanged(Modifiers::ALT));
    user.drags_frames("End of walk", 2.0);
    user.0.event(Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [3, -20]]));
    user.loops_cleanly_every(8);

    user.clicks("Loop main");
    assert_eq!(user.clip_length().finite(), Time::new(8, 10).ok());
    user.goes_to_frame(9);
    user.clicks("Add a key to leg_l › rotation");
    assert_eq!(user.clip_length().finite(), Time::new(9, 10).ok());
    user.taps(Key::Home);
    user.clicks("Close loop");
    assert!(user.clip_length().cycle().is_some());
    assert!(user.0.state().player.findings.seams.is_empty());
    assert_eq!(user.ids(), ["bones", "walk", "hero"]);
}

#[test]
fn the_keys_of_a_pin_stretch_and_loop_with_the_clip_even_under_a_sway() {
    let mut document = pinned();
    let inside = &mut document["groups"]["hero"]["nodes"];
    inside["swing"] = json!({ "type": "sway", "in": { "pose": wire("pose"), "bone": "leg_r" } });
    inside["puppet"]["in"]["pose"] = wire("swing");
    let mut user = User::animates(&document);
    user.clicks("Loop main");
    assert!(user.nodes_of_type("loop").is_empty());
    assert_eq!(user.clip_length().finite(), Time::new(1, 1).ok());
    user.fills("Length of main", "5");
    user.taps(Key::Enter);
    user.clicks("Loop main");
    assert_eq!(keys::time(&user.input("path", "keys")[1]), 0.3);
    assert!(user.nodes_of_type("trim").is_empty());
    user.loops_cleanly_every(5);
}

#[test]
fn a_machine_of_one_character_blends_poses_and_its_states_are_clips() {
    let mut user = User::animates(&pinned());
    user.clicks("New clip");
    user.names_the_clip("wave");
    user.0.get_by_label("Play clip main").click_modifiers(Modifiers::COMMAND);
    user.0.run_steps(4);
    user.runs("Make a state machine");
    let clips = |user: &User| {
        let document = user.0.state().session.document();
        let machine = Machine::named(&document, "machine").unwrap();
        machine.clips(&document).into_iter().map(|clip| clip.unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(clips(&user), ["idle", "wave"]);
    assert_eq!(user.input("machine", "clips"), json!([wire("walk_loop"), wire("wave")]));
    assert_eq!(user.nodes_of_type("groups/hero").len(), 3);
    assert_eq!(user.pose_of("machine", 1.3).tip(2), user.pose_of("pin", 0.3).tip(2));
    user.waits_to_read("State diagram");
    user.waits_for(|editor| matches!(editor.thumbnails.get("hero"), Some(Thumbnail::Picture(_))));

    for (choice, name) in [("An empty state", "sit"), ("A copy of idle", "limp")] {
        user.clicks("Add state");
        user.clicks(choice);
        user.names_the_clip(name);
    }
    user.clicks("New clip");
    user.names_the_clip("jump");
    assert_eq!(user.input("jump", "pose"), wire("bones"));
    user.clicks("Play clip main");
    user.clicks("Add state");
    user.clicks("The clip jump");
    assert_eq!(clips(&user), ["idle", "wave", "sit", "limp", "jump"]);
    assert_eq!([user.nodes_of_type("skeleton").len(), user.nodes_of_type("states").len()], [1, 1]);

    user.clicks("Play clip sit");
    user.taps(Key::K);
    assert!(user.input("sit", "tracks").is_object());
    user.clicks("Play clip idle");
    user.clicks("Loop idle");
    assert_eq!(user.input("machine", "clips")[0], wire("pin"));
    user.clicks("Loop idle");
    assert_eq!(user.input("machine", "clips")[0], wire("walk_loop"));
    assert_eq!(clips(&user).len(), 5);
}

#[test]
fn markers_stretch_with_the_keys_and_a_pin_with_its_own_loop_stops_with_the_clip() {
    let mut document = pinned();
    document["outputs"]["main"] = "hero".into();
    let nodes = &mut document["nodes"];
    nodes["again"]["in"]["clip"] = wire("path");
    nodes["pin"]["in"]["target"] = wire("again");
    nodes["step"] = json!({ "type": "marker", "in": { "clip": wire("pin"), "at": 0.5 } });
    nodes["hero"]["in"]["pose"] = wire("step");
    let mut user = User::animates(&document);
    assert!(["Clip step", "Clip again"].iter().all(|bar| user.0.query_by_label(bar).is_none()));
    user.fills("Length of main", "20");
    user.taps(Key::Enter);
    assert_eq!(user.input("step", "at"), 1);
    user.loops_cleanly_every(20);
    user.clicks("Loop main");
    assert_eq!(user.clip_length().finite(), Time::new(2, 1).ok());
    assert_eq!(user.ids(), ["bones", "walk", "hero", "path", "pin", "step"]);
}
