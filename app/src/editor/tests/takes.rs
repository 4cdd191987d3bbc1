//! Recording takes, editing them on the timeline, and exporting them.

use super::{
    controls::{runner, with},
    *,
};

fn with_a_take() -> Project {
    let events = json!([
        { "at": 0.5, "set": { "speed": 1 }, "note": "off it goes" },
        { "at": 1, "fire": ["jump"] },
        { "at": 1.5, "set": { "place": [150, 0] } },
    ]);
    with(project(runner(), "moved"), &json!({ "takes": { "demo": { "duration": 2, "events": events } } }))
}

fn watching_it(project: Project) -> User {
    let mut user = User::opens(project);
    user.clicks("Play take demo");
    user.taps(Key::Home);
    user
}

#[test]
fn what_is_recorded_is_kept_as_a_small_take_that_plays_the_same() {
    let mut nodes = runner();
    nodes["place"][1]["preview"] = json!("pointer");
    let fast = json!({ "canvas": { "size": [200, 200], "fps": 120 } });
    let mut user = User::opens(with(project(nodes, "moved"), &fast));
    // A step of the test is then a frame of the clip.
    user.0.state_mut().player.speed = 1.0 / 6.0;
    user.presses(Modifiers::SHIFT, Key::R);
    user.holds(Key::ArrowRight, true);
    for x in 1..=60 {
        user.0.event(Event::PointerMoved(user.on_canvas(x as f32, 0.0)));
        user.0.step();
    }
    user.taps(Key::Space);
    let seen = user.sees();
    assert!(!user.0.state().session.can_undo());
    user.clicks("Stop recording");

    let take = user.whole_project()["takes"]["take"].clone();
    let moves =
        take["events"].as_array().unwrap().iter().filter(|event| event["set"].get("place").is_some()).count();
    assert!((10..=20).contains(&moves), "{take}");
    assert_eq!(user.0.state().player.live.take_name(), Some("take"));
    user.taps(Key::Home);
    user.taps(Key::ArrowLeft);
    assert_eq!((user.sees(), user.width_shown()), (seen, 60.0));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert!(user.whole_project().get("takes").is_none());
    assert!(user.0.state().player.live.take().is_none());
}

#[test]
fn a_take_is_scrubbed_and_edited_on_the_timeline() {
    let mut user = watching_it(with_a_take());
    let events = |user: &User| user.whole_project()["takes"]["demo"]["events"].clone();
    user.clicks("machine is leap from 1.00 s");
    assert_eq!(user.width_shown(), 60.0);
    user.clicks("Event speed at frame 5");
    assert_eq!(user.width_shown(), 40.0);
    user.sets("Keyed speed value", "0.5");
    assert_eq!(events(&user)[0], json!({ "at": 0.5, "note": "off it goes", "set": { "speed": 0.5 } }));

    let before = events(&user);
    user.drags_in_time("Event jump at frame 10", 1.3, 2.5);
    assert_eq!(events(&user)[1], json!({ "at": 1.3, "fire": ["jump"] }));
    user.0.get_by_label("machine is leap from 1.30 s");
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(events(&user), before);

    user.clicks_at(user.on_ruler(0.8, 2.5), PointerButton::Primary);
    user.sets("Control speed value", "0");
    assert_eq!(events(&user)[1], json!({ "at": 0.8, "set": { "speed": 0 } }));
    user.0.get_by_label("machine is idle from 0.80 s");

    user.drags(
        user.place("Event jump at frame 10") - vec2(20.0, 3.0),
        user.place("Event place at frame 15") + vec2(20.0, 3.0),
    );
    user.taps(Key::Delete);
    assert_eq!(events(&user).as_array().unwrap().len(), 2);
    assert_eq!(user.ids().len(), 8);
}

#[test]
fn takes_are_renamed_lengthened_and_deleted_and_a_playing_one_can_be_taken_over() {
    let presets = json!({ "exports": { "gif": { "output": "a.gif", "take": "demo" } } });
    let mut user = watching_it(with(with_a_take(), &presets));
    user.clicks("Rename take");
    user.enters("show");
    assert_eq!(user.0.state().player.live.take_name(), Some("show"));
    user.sets("Duration of show", "3");
    let project = user.whole_project();
    assert_eq!(
        (&project["takes"]["show"]["duration"], &project["exports"]["gif"]["take"]),
        (&json!(3), &json!("show"))
    );

    user.taps(Key::Space);
    user.clicks("Control jump");
    assert_eq!((user.0.state().player.live.take_name(), user.whole_project()), (None, project));

    user.clicks("Play take show");
    user.clicks("Delete take");
    assert!(user.whole_project().get("takes").is_none());
    assert_eq!(user.0.state().session.document().exports().count(), 0);
}

#[test]
fn the_canvas_is_fitted_to_the_chosen_take_and_the_dialog_exports_that() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = watching_it(with_a_take().saved_as(&folder.path().join("p.flipwire")).unwrap());
    user.waits_to_read("This clip is cut off");
    user.clicks("Fit canvas");
    user.waits_to_read("is now 210 × 20");

    user.presses(Modifiers::COMMAND, Key::E);
    user.waits_to_read("driven by the take “demo”");
    user.waits_to_read("2 s at 210 × 20");
    user.clicks("Export");
    user.waits_to_read("Exported p.gif");
    assert_eq!(user.whole_project()["exports"]["p.gif"]["take"], "demo");
}

#[test]
fn the_dialog_says_that_a_sheet_of_a_machine_holds_each_state() {
    let mut user = User::opens(with(with_a_take(), &json!({ "outputs": { "main": "machine" } })));
    user.presses(Modifiers::COMMAND, Key::E);
    user.clicks("Format");
    user.clicks("Sheet for LÖVE");
    user.clicks("Take");
    user.clicks("None: each state is a clip");
    user.waits_to_read("the export holds each state as a clip");
    user.waits_to_read("“leap” is a still picture");
}
