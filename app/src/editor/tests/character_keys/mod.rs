//! A character in the dope sheet and the curves.

mod clips;
mod mirroring;

use flipwire_graph::{Document, Length, Pose, Time, Value, kurbo::Point};

use super::*;
use crate::editor::{
    preview::thumbnails::Thumbnail,
    project::edits::{keys, wiring},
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
