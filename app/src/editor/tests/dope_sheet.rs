//! Many keys at once: selecting, retiming, copying and shaping them, and the commands that set them.

use eframe::egui::Vec2;

use super::*;
use crate::editor::project::edits::{keys, seconds_of};

/// What the ruler spans of a clip that lasts a second.
const SPAN: f32 = 1.25;

fn track(keys: &[(f64, f64)]) -> Json {
    let keys: Vec<Json> = keys.iter().map(|(at, value)| json!({ "at": at, "value": value })).collect();
    json!(["keyframes", { "keys": keys }])
}

/// Six parts with ten tracks, each with keys on frames 0, 5 and 10.
fn cut_out() -> Json {
    let mut nodes = json!({});
    let mut layers = Vec::new();
    for (index, part) in ["far_leg", "far_arm", "body", "head", "leg", "arm"].into_iter().enumerate() {
        let mut ports = json!({ "clip": format!("@{part}"), "rotation": format!("@{part}_rotation") });
        nodes[part] = json!(["rect", { "size": [10, 30] }]);
        nodes[format!("{part}_rotation")] = track(&[(0.0, 0.0), (0.5, 20.0 + index as f64), (1.0, -10.0)]);
        if index >= 2 {
            let keys =
                [(0.0, 0), (0.5, -8), (1.0, 4)].map(|(at, y)| json!({ "at": at, "value": [index * 12, y] }));
            nodes[format!("{part}_position")] = json!(["keyframes", { "keys": keys }]);
            ports["position"] = format!("@{part}_position").into();
        }
        nodes[format!("{part}_transform")] = json!(["transform", ports]);
        layers.push(format!("@{part}_transform"));
    }
    nodes["scene"] = json!(["stack", { "clips": layers }]);
    nodes
}

impl User {
    /// Each key's frame at 10 a second, on the track's own clock.
    fn key_frames(&self, track: &str) -> Vec<f64> {
        let keys = self.input(track, "keys");
        keys.as_array()
            .unwrap()
            .iter()
            .map(|key| (seconds_of(&key["at"]).unwrap() * 1e4).round() / 1e3)
            .collect()
    }

    fn key_fields(&self, track: &str, field: &str) -> Json {
        self.input(track, "keys").as_array().unwrap().iter().map(|key| key[field].clone()).collect()
    }

    fn selected_keys(&self) -> usize {
        self.0.state().session.keys.ids.len()
    }

    fn frames_across(&self, frames: f32, span: f32) -> Vec2 {
        self.on_ruler(frames / 10.0, span) - self.on_ruler(0.0, span)
    }

    fn scrubs_to(&mut self, frame: u8, span: f32) {
        self.clicks_at(self.on_ruler(f32::from(frame) / 10.0, span), PointerButton::Primary);
        assert_eq!(self.0.state().player.frame(), usize::from(frame));
    }

    fn shift_clicks(&mut self, label: &str) {
        self.0.run_steps(8);
        self.0.get_by_label(label).click_modifiers(Modifiers::SHIFT);
        self.0.run_steps(4);
    }

    fn picks_from_menu(&mut self, target: &str, item: &str) {
        self.clicks_at(self.place(target), PointerButton::Secondary);
        self.0.get_by_label_contains(item).click();
        self.0.run_steps(4);
        self.settles();
    }

    fn value_of(&self, track: &str, seconds: f64) -> f64 {
        keys::value_at(self.0.state().player.compiled.as_ref().unwrap(), track, seconds)
            .unwrap()
            .as_f64()
            .unwrap()
    }
}

#[test]
fn ten_tracks_fit_a_small_window_and_their_keys_are_boxed_moved_scaled_and_reversed() {
    let mut user = User::in_a_small_window(project(cut_out(), "scene"));
    user.clicks("far_leg › rotation");
    assert!(user.place("arm › position").y < user.place("far_leg › rotation").y);
    assert_eq!(user.selected_keys(), 3);

    let margin = vec2(20.0, 5.0);
    user.drags(user.place("Key 2 of arm_position") - margin, user.place("Key 2 of leg_position") + margin);
    user.shift_clicks("Key 2 of head_rotation");
    assert_eq!(user.selected_keys(), 4);
    let before = user.text();
    user.drags_by("Key 2 of arm_rotation", user.frames_across(2.0, SPAN));
    let middles =
        ["arm_position", "leg_position", "head_rotation", "leg_rotation"].map(|id| user.key_frames(id)[1]);
    assert_eq!(middles, [7.0, 7.0, 7.0, 5.0]);
    user.presses(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(user.key_frames("head_rotation"), [0.0, 6.0, 10.0]);
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!((user.text(), user.selected_keys()), (before, 4));

    user.clicks("Fold arm");
    assert!(user.0.query_by_label("Key 2 of arm_rotation").is_none());
    user.taps(Key::Escape);
    user.drags_by("Keys of arm at frame 5", user.frames_across(-3.0, SPAN));
    assert_eq!(
        ["arm_position", "arm_rotation", "leg_rotation"].map(|id| user.key_frames(id)[1]),
        [2.0, 2.0, 5.0]
    );

    user.presses(Modifiers::COMMAND, Key::A);
    assert_eq!(user.selected_keys(), 30);
    user.drags_by("Scale the keys by their end", user.frames_across(-4.0, SPAN));
    assert_eq!(
        [user.key_frames("arm_rotation"), user.key_frames("far_leg_rotation")],
        [[0.0, 1.0, 6.0], [0.0, 3.0, 6.0]]
    );
    user.clicks("Curve");
    user.0.get_by_label_contains("Easing").click();
    user.0.run_steps(4);
    user.clicks("quad_in");
    user.picks_from_menu("All keys at frame 3", "Reverse keys");
    assert_eq!(user.key_frames("arm_rotation"), [0.0, 5.0, 6.0]);
    assert_eq!(user.key_fields("arm_rotation", "value"), json!([-10.0, 25.0, 0.0]));
    assert_eq!(user.key_fields("leg_position", "curve"), json!(["quad_out", "quad_out", "quad_in"]));
    // The clip is shorter now, and the ruler is as it was.
    assert!((user.place("All keys at frame 6").x - user.on_ruler(0.6, SPAN).x).abs() < 1.0);

    user.taps(Key::Escape);
    user.drags(
        user.place("Key 1 of leg_rotation").lerp(user.place("Key 2 of leg_rotation"), 0.3),
        user.place("Key 2 of leg_rotation"),
    );
    assert_eq!(user.key_frames("leg_rotation"), [2.0, 5.0, 8.0]);
    user.drags_by("Key 2 of leg_rotation", user.frames_across(-4.0, SPAN));
    assert_eq!(user.key_frames("leg_rotation"), [0.0, 3.0, 6.0]);
}

#[test]
fn cutting_a_key_leaves_its_track_and_keys_paste_at_the_playhead() {
    let mut user = User::edits(cut_out(), "scene");
    let nodes = user.ids();
    user.clicks("Key 2 of arm_rotation");
    let one = user.copies();
    user.0.event(Event::Cut);
    user.0.run_steps(3);
    user.settles();
    assert_eq!(user.key_frames("arm_rotation"), [0.0, 10.0]);
    user.taps(Key::Delete);
    user.scrubs_to(3, SPAN);
    user.pastes(&one);
    assert_eq!(
        (user.key_frames("arm_rotation"), user.value_of("arm_rotation", 0.3)),
        (vec![0.0, 3.0, 10.0], 25.0)
    );
    user.scrubs_to(8, SPAN);
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!(user.key_frames("arm_rotation"), [0.0, 3.0, 8.0, 10.0]);

    user.clicks("leg › rotation");
    user.pastes(&one);
    assert_eq!(user.value_of("leg_rotation", 0.8), 25.0);
    user.clicks("leg › position");
    let before = user.text();
    user.pastes(&one);
    user.waits_to_read("do not fit leg › position");
    user.pastes(&one.replace("25.0", "true"));
    user.waits_to_read("on the clipboard are wrong");
    assert_eq!((user.text(), user.ids()), (before, nodes));

    user.picks_from_menu("leg › rotation", "Remove the animation");
    assert_eq!(user.input("leg_transform", "rotation"), 0.0);
    user.clicks("Key 1 of arm_position");
    user.presses(Modifiers::SHIFT, Key::F);
    user.clicks("Node arm_position");
    user.taps(Key::Delete);
    assert!(!user.ids().contains(&"arm_position".to_owned()));
}

#[test]
fn keys_paste_into_another_clip_onto_the_parts_of_the_same_names() {
    let mut nodes = cut_out();
    nodes["waving_arm"] = json!(["transform", { "clip": "@arm" }]);
    nodes["waving_head"] = json!(["transform", { "clip": "@head" }]);
    nodes["wave"] = json!(["stack", { "clips": ["@waving_head", "@waving_arm"] }]);
    let mut project = project(nodes, "scene");
    Arc::make_mut(&mut project.document).set_entry("outputs", "wave", Some("wave".into()));
    let mut user = User::opens(project);
    user.clicks("All keys at frame 5");
    let pose = user.copies();
    user.selects(&["wave"]);
    user.taps(Key::Home);
    user.pastes(&pose);
    user.waits_to_read("This clip has no leg › position");
    assert_eq!(user.input("waving_arm_rotation", "keys"), json!([{ "at": 0, "value": 25.0 }]));
    assert_eq!(user.key_fields("waving_head_position", "value"), json!([[36, -8]]));
    assert_eq!(user.key_frames("arm_rotation"), [0.0, 5.0, 10.0]);
}

#[test]
fn set_key_auto_key_and_close_loop_make_a_cycle() {
    let nodes = json!({ "box": ["rect", {}], "dot": ["ellipse", { "size": 10 }], "moved": ["transform", { "clip": "@dot", "position": [60, 60] }], "scene": ["stack", { "clips": ["@box", "@moved"] }] });
    let mut user = User::edits(nodes, "scene");
    let start = user.place("Playhead");
    user.selects(&["box"]);
    user.taps(Key::K);
    assert_eq!(user.0.state().session.selection(), ["box_transform"]);
    assert_eq!(["box_position", "box_rotation", "box_scale"].map(|id| user.key_frames(id)), [[0.0]; 3]);

    user.clicks("Auto-key");
    user.scrubs_to(4, 2.0);
    user.selects(&["moved"]);
    user.drags_to("Move", 60.0, 30.0);
    assert_eq!(
        user.input("moved_position", "keys"),
        json!([{ "at": 0, "value": [60, 60] }, { "at": 0.4, "value": [60, 30] }])
    );
    assert!(
        (user.place("All keys at frame 4").x - user.on_ruler(0.4, 2.0).x).abs() < 1.0
            && user.place("Playhead") == start
    );

    user.clicks("Close loop");
    assert_eq!(user.input("moved_position", "keys")[2], json!({ "at": 0.8, "value": [60, 60] }));
    let mut stops = Vec::new();
    for label in ["To the next key", "To the next key", "To the previous key", "To the previous key"] {
        user.clicks(label);
        stops.push(user.0.state().player.frame());
    }
    assert_eq!(stops, [8, 8, 4, 0]);

    user.presses(Modifiers::SHIFT, Key::K);
    user.scrubs_to(2, 2.0);
    user.drags_by("Rotate", vec2(40.0, 10.0));
    assert!(user.input("moved", "rotation").is_number());
    (0..2).for_each(|_| user.taps(Key::Escape));
    user.clicks("Set key");
    assert_eq!(
        [user.key_frames("box_scale"), user.key_frames("moved_position")],
        [vec![0.0, 2.0], vec![0.0, 2.0, 4.0, 8.0]]
    );
}

fn keyed_under(kind: &str, mut ports: Json) -> User {
    ports["clip"] = "@moved".into();
    let nodes = json!({
        "dot": ["ellipse", { "size": 10 }],
        "way": ["keyframes", { "keys": [{ "at": 0, "value": [0, 0] }, { "at": 1, "value": [30, 0] }] }],
        "moved": ["transform", { "clip": "@dot", "position": "@way" }],
        "outer": [kind, ports],
    });
    let mut user = User::edits(nodes, "outer");
    user.selects(&["moved"]);
    user
}

#[test]
fn under_a_stretch_keys_land_on_the_frames_that_the_ruler_shows() {
    let mut user = keyed_under("stretch", json!({ "factor": 3 }));
    for (frame, y) in [(7, 20.0), (8, 40.0)] {
        user.scrubs_to(frame, 3.75);
        user.drags_to("Move", 10.0, y);
    }
    assert_eq!(user.key_fields("way", "at"), json!([0, "7/30", "4/15", 1]));
    user.drags_by("All keys at frame 8", user.frames_across(5.0, 3.75));
    assert_eq!(user.input("way", "keys")[2], json!({ "at": "13/30", "value": [10, 40] }));

    user.drags_by("Clip moved", user.frames_across(6.0, 3.75));
    assert_eq!(user.input("moved_delay", "by"), 0.2);
    user.drags_by("Clip moved", user.frames_across(-9.0, 3.75));
    assert_eq!(user.input("outer", "clip"), wire("moved"));
}

#[test]
fn a_key_past_the_end_of_a_loop_makes_its_round_longer() {
    let mut user = keyed_under("loop", json!({}));
    let band = user.0.get_by_label("Band: loop").rect();
    assert!((band.right() - user.on_ruler(1.0, SPAN).x).abs() < 1.0);
    user.scrubs_to(12, SPAN);
    user.finds_at("Move", 30.0, 0.0);
    user.drags_to("Move", 30.0, 40.0);
    assert_eq!(user.key_frames("way"), [0.0, 10.0, 12.0]);
    user.finds_at("Move", 30.0, 40.0);
    user.drags_to("Move", 0.0, 40.0);
    assert_eq!(user.key_fields("way", "value"), json!([[0, 0], [30, 0], [0, 40]]));
}

#[test]
fn curves_plots_several_tracks_and_their_tangents_are_smoothed_turned_broken_and_held() {
    let mut nodes = cut_out();
    nodes["arm_rotation"] = track(&[(0.0, 0.0), (0.5, 10.0), (1.0, 40.0)]);
    let mut user = User::edits(nodes, "scene");
    user.clicks("Curves tab");
    user.clicks("arm › rotation");
    assert!(user.0.query_by_label("Key 1 of leg_rotation").is_none());
    user.clicks("Plot leg › rotation");
    user.clicks("Smooth");
    assert_eq!(user.key_fields("arm_rotation", "tangent"), json!(["smooth", "smooth", "smooth"]));
    assert_eq!(user.value_of("arm_rotation", 0.25), 2.5);

    user.clicks("Key 2 of arm_rotation");
    let key = user.place("Key 2 of arm_rotation");
    user.drags(user.place("Out tangent of key 2 of arm_rotation"), key + vec2(80.0, 0.0));
    assert_eq!(user.input("arm_rotation", "keys")[1]["tangent"], 0);
    user.clicks("Broken");
    user.drags(user.place("In tangent of key 2 of arm_rotation"), user.place("Key 1 of arm_rotation"));
    assert_eq!(user.input("arm_rotation", "keys")[1]["tangent"], json!({ "in": 20, "out": 0 }));
    user.clicks("Held");
    assert_eq!(user.value_of("arm_rotation", 0.9), 10.0);

    user.drags(key - vec2(12.0, 12.0), key + vec2(12.0, 12.0));
    user.shift_clicks("Key 2 of leg_rotation");
    user.drags(key, Pos2::new(key.x, user.place("Key 1 of arm_rotation").y));
    assert_eq!(["arm_rotation", "leg_rotation"].map(|id| user.value_of(id, 0.5)), [0.0, 14.0]);
}

#[test]
fn the_sheet_outlasts_a_bad_field_and_its_options_are_remembered() {
    let nodes = json!({
        "turn": track(&[(0.0, 0.0), (0.5, 9.0)]),
        "beat": ["wave", {}],
        "box": ["rect", { "size": "@beat" }],
        "moved": ["transform", { "clip": "@box", "rotation": "@turn" }],
        "slow": ["stretch", { "clip": "@moved" }],
    });
    let mut user = User::edits(nodes.clone(), "slow");
    assert!(user.place("Band: intro, once").x < user.place("Band: loop").x);
    let places = |user: &User| ["Key 2 of turn", "Clip moved"].map(|label| user.place(label));
    let before = places(&user);
    user.0.state_mut().session.edit(|document| Ok(document.set_input("beat", "period", Some("x".into()))?));
    user.settles();
    assert!(user.0.state().player.clip_error.is_some());
    assert_eq!(places(&user), before);

    user.clicks("Fold clip slow");
    assert!(user.0.query_by_label("Clip moved").is_none());
    assert_eq!(user.place("Keys under slow at frame 10").x, before[0].x);
    user.clicks("Keyed only");
    user.clicks("Unit of time");
    user.clicks("Count seconds");
    let storage = user.1.clone();
    drop(user);
    let mut user = User::returns_to(project(nodes, "slow"), storage);
    user.taps(Key::Escape);
    assert!(
        user.0.state().preferences.timeline.counts_seconds && user.0.query_by_label("Clip slow").is_none()
    );
}

#[test]
fn a_tooltip_closes_when_a_dialog_opens() {
    let mut user = keyed_under("hold", json!({}));
    user.0.run_steps(8);
    user.points_at(user.place("Clip moved"));
    user.waits_to_read("moved: transform");
    user.presses(Modifiers::COMMAND, Key::E);
    assert!(user.0.state().dialog.is_some());
    assert!(user.0.query_by_label_contains("moved: transform").is_none());
}
