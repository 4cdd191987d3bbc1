//! A character in the dope sheet, the curves, the list of clips and a state machine.

use flipwire_graph::{Document, Length, Pose, Time, Value, kurbo::Point};

use super::*;
use crate::editor::{
    preview::thumbnails::Thumbnail,
    project::{
        edits::{keys, wiring},
        machine::Machine,
        rig::twins::{Twins, View},
        scene::ClipEdit,
    },
};

/// What the ruler spans of a clip that lasts a second.
const SPAN: f32 = 1.25;

/// Hips, and two legs with a foot each. They hang `apart` from the middle, and the feet turn by these angles.
fn bones([left, right]: [&str; 2], apart: f64, feet: [f64; 2]) -> Json {
    let foot = |leg: &str, rotation| json!({ "name": leg.replace("leg", "foot"), "parent": leg, "position": [30, 0], "rotation": rotation, "length": 10 });
    json!([
        { "name": "hips", "rotation": -90, "length": 20 },
        { "name": left, "parent": "hips", "position": [0, -apart], "rotation": 180, "length": 30 },
        foot(left, feet[0]),
        { "name": right, "parent": "hips", "position": [0, apart], "rotation": 180, "length": 30 },
        foot(right, feet[1]),
    ])
}

fn side_view() -> Json {
    bones(["leg_l", "leg_r"], 2.0, [-90.0, -90.0])
}

fn front_view() -> Json {
    bones(["leg_l", "leg_r"], 12.0, [90.0, -90.0])
}

fn smooth(keys: &[(f64, f64)]) -> Json {
    keys.iter().map(|(at, value)| json!({ "at": at, "value": value, "tangent": "smooth" })).collect()
}

fn stride() -> Json {
    json!({
        "foot_l": { "rotation": smooth(&[(0.2, 15.0)]) },
        "leg_l": { "rotation": smooth(&[(0.0, 30.0), (0.5, -20.0)]) },
        "hips": { "frame": [{ "at": 0, "value": 0 }, { "at": 0.4, "value": 2 }], "position": [{ "at": 0, "value": [3, 4] }] },
    })
}

/// As the editor makes one. The clip `main` is a loop of one second.
fn character(bones: Json, tracks: Json) -> Json {
    let group = json!({
        "nodes": {
            "pose": { "type": "input" },
            "art": { "type": "rect", "in": { "size": [8, 30] } },
            "puppet": {
                "type": "puppet",
                "in": { "pose": wire("pose"), "clips": [wire("art")], "parts": [{ "bones": [bones[1]["name"]] }] },
            },
        },
        "outputs": { "picture": "puppet" },
    });
    json!({
        "format": 1,
        "canvas": { "size": [200, 200], "fps": 10 },
        "groups": { "hero": group },
        "nodes": {
            "bones": { "type": "skeleton", "in": { "bones": bones } },
            "walk": { "type": "animate", "in": { "pose": wire("bones"), "tracks": tracks, "duration": 1, "loop": true } },
            "hero": { "type": "groups/hero", "in": { "pose": wire("walk") } },
        },
        "outputs": { "main": "hero" },
    })
}

/// With a keyed pin on the left foot.
fn pinned() -> Json {
    let mut document = character(side_view(), stride());
    let keys = [(0.0, 10), (0.6, -10), (1.0, 10)].map(|(at, x)| json!({ "at": at, "value": [x, 28] }));
    let nodes = &mut document["nodes"];
    nodes["path"] = json!({ "type": "keyframes", "in": { "keys": keys } });
    nodes["pin"] =
        json!({ "type": "ik", "in": { "pose": wire("walk"), "bone": "foot_l", "target": wire("path") } });
    nodes["hero"]["in"]["pose"] = wire("pin");
    nodes["again"] = json!({ "type": "loop", "in": { "clip": wire("hero"), "whole": true } });
    document["outputs"]["main"] = "again".into();
    document
}

fn opened(document: &Json) -> Project {
    Project { document: Arc::new(document.to_string().parse().unwrap()), home: Home::Nowhere }
}

/// For the monkey.
pub(super) fn walker() -> Project {
    opened(&pinned())
}

impl User {
    fn animates(document: &Json) -> Self {
        let mut user = Self::opens(opened(document));
        user.taps(Key::Home);
        user
    }

    fn walks() -> Self {
        Self::animates(&character(side_view(), stride()))
    }

    /// The frame and the value of each key of a channel in `walk`.
    fn channel(&self, bone: &str, channel: &str) -> Json {
        let tracks = self.input("walk", "tracks");
        let keys = tracks[bone][channel].as_array().into_iter().flatten();
        let plain = |value: &Json| {
            value.as_f64().map_or_else(|| value.clone(), |number| json!(number.round() as i64))
        };
        keys.map(|key| json!([(keys::time(key) * 10.0).round() as i64, plain(&key["value"])])).collect()
    }

    fn goes_to_frame(&mut self, frame: u8) {
        self.0.state_mut().player.seek(f64::from(frame) / 10.0);
        self.0.run_steps(2);
        self.settles();
    }

    fn drags_frames(&mut self, label: &str, frames: f32) {
        self.drags_by(label, self.on_ruler(frames / 10.0, SPAN) - self.on_ruler(0.0, SPAN));
    }

    fn pose_of(&self, node: &str, seconds: f64) -> Pose {
        let Ok(Value::Pose(clip)) = self.0.state().player.compiled.as_ref().unwrap().value(node) else {
            panic!()
        };
        clip.at(seconds).unwrap()
    }

    fn tip_of(&self, bone: &str, seconds: f64) -> Point {
        let pose = self.pose_of("walk", seconds);
        pose.tip(pose.find(bone).unwrap())
    }

    fn selected_bones(&self) -> &[String] {
        &self.0.state().session.rig.bones
    }

    fn nodes_of_type(&self, kind: &str) -> Vec<String> {
        let document = self.0.state().session.document();
        document.nodes().filter(|node| node.kind() == kind).map(|node| node.id().to_owned()).collect()
    }

    fn clip_length(&self) -> Length {
        self.0.state().player.clip.as_ref().unwrap().anim.length()
    }

    #[track_caller]
    fn loops_cleanly_every(&self, frames: i64) {
        let cycle = self.clip_length().cycle().unwrap();
        assert_eq!((cycle.intro, cycle.period), (Time::ZERO, Time::new(frames, 10).unwrap()));
        assert!(self.0.state().player.findings.seams.is_empty());
        self.sees_no_diagnostics();
    }

    #[track_caller]
    fn sees_no_diagnostics(&self) {
        let problems = self.0.state().player.whole.as_ref().unwrap().diagnostics();
        assert!(problems.is_empty(), "{problems:?}");
    }

    fn names_the_clip(&mut self, name: &str) {
        self.0.run_steps(3);
        self.enters(name);
    }
}

#[test]
fn rows_follow_the_skeleton_and_select_bones_and_one_bar_stands_for_the_character() {
    let mut user = User::animates(&pinned());
    let rows = ["hips › position", "hips › frame", "leg_l › rotation", "foot_l › rotation", "foot_l › pin"];
    assert!(rows.map(|row| user.place(row).y).is_sorted());
    assert!(user.0.query_by_label("Clip walk").is_some());
    assert!(["Clip hero", "Clip pin", "Clip bones"].iter().all(|bar| user.0.query_by_label(bar).is_none()));

    user.clicks("Part leg_l");
    assert_eq!(user.selected_bones(), ["leg_l"]);
    user.taps(Key::Delete);
    user.clicks("Bone of foot_l › pin");
    assert_eq!(user.selected_bones(), ["foot_l"]);
    assert_eq!(user.input("bones", "bones"), side_view());
    user.clicks("Key 2 of hips › frame");
    assert_eq!(user.selected_bones(), ["hips"]);
    user.clicks("Fold hips");
    user.drags_frames("Keys of hips at frame 0", 1.0);
    assert_eq!(user.channel("hips", "frame"), json!([[1, 0], [4, 2]]));
    assert_eq!(user.channel("hips", "position"), json!([[1, [3, 4]]]));

    user.clicks("Part leg_l");
    user.presses(Modifiers::COMMAND, Key::Num2);
    assert!(user.0.query_by_label("Key 1 of leg_l › rotation").is_some());
    assert!(user.0.query_by_label("Key 1 of hips › frame").is_none());
    user.0.state_mut().session.rig.clear();
    user.0.run_steps(2);
    user.clicks("Part foot_l");
    assert!(user.0.query_by_label("Key 1 of leg_l › rotation").is_none());
}

#[test]
fn keys_go_round_the_loop_and_are_reversed_shaped_copied_and_deleted() {
    let mut user = User::walks();
    user.drags_frames("Slide leg_l › rotation", 7.0);
    assert_eq!(user.channel("leg_l", "rotation"), json!([[2, -20], [7, 30]]));
    (0..3).for_each(|_| user.presses(Modifiers::ALT, Key::ArrowLeft));
    assert_eq!(user.channel("leg_l", "rotation"), json!([[4, 30], [9, -20]]));
    user.runs("Reverse keys");
    assert_eq!(user.channel("leg_l", "rotation"), json!([[4, -20], [9, 30]]));
    user.runs("Held keys");
    assert_eq!(user.input("walk", "tracks")["leg_l"]["rotation"][0]["tangent"], "held");
    user.loops_cleanly_every(10);

    let copied = user.copies();
    user.clicks("Part hips");
    user.goes_to_frame(6);
    user.pastes(&copied);
    assert_eq!(user.channel("hips", "rotation"), json!([[1, 30], [6, -20]]));
    user.taps(Key::Delete);
    assert!(user.input("walk", "tracks")["hips"].get("rotation").is_none());

    user.clicks("New clip");
    user.names_the_clip("run");
    user.0.state_mut().session.rig.clear();
    user.taps(Key::Home);
    user.pastes(&copied);
    assert_eq!(user.input("run", "tracks")["leg_l"]["rotation"][1]["value"], 30.0);
}

#[test]
fn a_whole_turn_and_a_closed_track_keep_their_motion_as_they_go_round() {
    let tracks = json!({
        "hips": { "rotation": [{ "at": 0, "value": 0 }, { "at": 1, "value": 360 }] },
        "leg_l": { "rotation": smooth(&[(0.0, 30.0), (0.4, 0.0), (1.0, 30.0)]) },
    });
    let mut user = User::animates(&character(side_view(), tracks));
    let before = user.tip_of("foot_l", 0.15);
    user.clicks("Part hips");
    user.runs("Shift keys half a loop");
    assert_eq!(user.channel("leg_l", "rotation"), json!([[5, 30], [9, 0]]));
    assert!(user.tip_of("foot_l", 0.65).distance(before) < 1e-6);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.points_at(user.place("Playhead"));
    user.presses(Modifiers::COMMAND, Key::A);
    user.presses(Modifiers::ALT, Key::ArrowRight);
    assert!(user.tip_of("foot_l", 0.25).distance(before) < 1e-6);
}

#[test]
fn curves_plot_what_plays_and_their_keys_and_tangents_are_dragged() {
    let mut user = User::walks();
    let editor = user.0.state_mut();
    let sheet = editor.timeline.sheet(&editor.session, &editor.player);
    let plotted = |title: &str, seconds| {
        let track = sheet.tracks.iter().find(|track| track.title() == title).unwrap();
        track.value_at(seconds).unwrap().as_f64().unwrap()
    };
    for seconds in [0.1, 0.39, 0.55, 0.8, 0.99, 1.3] {
        let pose = user.pose_of("walk", seconds);
        assert!((plotted("leg_l › rotation", seconds) + 180.0 - pose.locals()[1].rotation).abs() < 1e-3);
        assert_eq!(plotted("hips › frame", seconds), f64::from(pose.locals()[0].frame.unwrap()));
    }

    user.clicks("Key 2 of leg_l › rotation");
    user.presses(Modifiers::COMMAND, Key::Num2);
    user.drags_by("Out tangent of key 2 of leg_l › rotation", vec2(0.0, -20.0));
    assert!(user.input("walk", "tracks")["leg_l"]["rotation"][1]["tangent"].as_f64().unwrap() > 0.0);
    user.clicks("Part hips");
    let fall = user.place("Key 1 of hips › frame").y - user.place("Key 2 of hips › frame").y;
    user.drags_by("Key 2 of hips › frame", vec2(0.0, 0.4 * fall));
    assert_eq!(user.input("walk", "tracks")["hips"]["frame"][1]["value"], 1);
    user.sees_no_diagnostics();
}

#[test]
fn set_key_keys_the_selected_bones_or_the_whole_pose_and_keeps_the_loop_closed() {
    let mut user = User::walks();
    user.clicks("Part hips");
    user.goes_to_frame(7);
    user.taps(Key::K);
    assert_eq!(user.channel("hips", "rotation"), json!([[0, 0], [7, 0]]));
    assert_eq!(user.channel("hips", "frame"), json!([[0, 0], [4, 2], [7, 2]]));
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [5, -20]]));
    user.taps(Key::Comma);
    assert_eq!(user.0.state().player.frame(), 5);
    user.clicks("Remove the key of leg_l › rotation");
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30]]));

    user.goes_to_frame(10);
    user.clicks("Add a key to foot_l › rotation");
    assert_eq!(user.channel("foot_l", "rotation"), json!([[0, 15], [2, 15]]));
    user.0.state_mut().session.rig.clear();
    user.goes_to_frame(12);
    user.taps(Key::K);
    assert_eq!(user.channel("leg_l", "rotation"), json!([[0, 30], [12, 30]]));
    assert_eq!(user.channel("foot_r", "rotation"), json!([[0, 0], [12, 0]]));
    user.loops_cleanly_every(15);
}

#[test]
fn the_first_key_of_a_bare_skeleton_makes_a_loop_to_hold_it() {
    let mut document = character(side_view(), json!({}));
    document["nodes"].as_object_mut().unwrap().shift_remove("walk");
    document["nodes"]["hero"]["in"]["pose"] = wire("bones");
    let mut user = User::animates(&document);
    user.taps(Key::K);
    assert_eq!(user.input("motion", "tracks").as_object().unwrap().len(), 5);
    user.loops_cleanly_every(10);
}

#[test]
fn a_key_lands_on_the_frame_that_the_ruler_shows_under_a_stretch() {
    let mut document = character(side_view(), stride());
    document["nodes"]["slow"] = json!({ "type": "stretch", "in": { "clip": wire("walk"), "factor": 2 } });
    document["nodes"]["hero"]["in"]["pose"] = wire("slow");
    let mut user = User::animates(&document);
    user.goes_to_frame(16);
    user.clicks("Add a key to foot_l › rotation");
    assert_eq!(user.channel("foot_l", "rotation"), json!([[2, 15], [8, 15]]));
    user.clicks("Part foot_l");
    user.runs("Shift keys half a loop");
    assert_eq!(user.channel("foot_l", "rotation"), json!([[3, 15], [7, 15]]));
}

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
fn a_pose_alone_and_its_thumbnail_are_stick_figures() {
    let mut user = User::walks();
    user.waits_for(|editor| matches!(editor.thumbnails.get("walk"), Some(Thumbnail::Picture(_))));
    user.selects(&["walk"]);
    user.taps(Key::V);
    let foot = user.tip_of("foot_l", 0.0);
    let covers = |[x0, y0, x1, y1]: &[f64; 4]| (*x0..=*x1).contains(&foot.x) && (*y0..=*y1).contains(&foot.y);
    assert!(user.sees().iter().any(covers));
}

#[test]
fn malformed_tracks_show_what_they_can_and_survive_every_command() {
    let tracks = json!({
        "leg_l": { "rotation": [7, { "at": "x" }, { "at": 0.5, "value": "red" }], "scale": 3, "bend": [1] },
        "ghost": { "position": [{ "at": 0, "value": 1 }] },
        "hips": [],
    });
    let mut user = User::animates(&character(side_view(), tracks));
    for command in [
        "Set key",
        "Copy pose",
        "Paste pose mirrored",
        "Copy limb to its twin",
        "Shift keys half",
        "Close the loop",
    ] {
        user.clicks("Part leg_l");
        user.runs(command);
    }
    user.presses(Modifiers::COMMAND, Key::Num2);
    assert!(user.0.query_by_label("ghost › position").is_some());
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
