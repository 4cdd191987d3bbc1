//! The list of clips, and loops that play as they export.

use flipwire_graph::Length;

use super::*;
use crate::editor::project::clock::described;

impl User {
    /// How a clip plays, as an export has it.
    pub(super) fn length_of(&self, clip: &str) -> String {
        described(self.0.state().player.whole.as_ref().unwrap().output(Some(clip)).unwrap().clip.length())
    }

    /// The frames that the playhead visits, each once for each visit.
    fn watches(&mut self, steps: usize) -> Vec<usize> {
        let mut frames: Vec<usize> = (0..steps)
            .map(|_| {
                self.0.step();
                self.0.state().player.frame()
            })
            .collect();
        frames.dedup();
        frames
    }

    fn sets_length(&mut self, clip: &str, frames: &str) {
        self.fills(&format!("Length of {clip}"), frames);
        self.taps(Key::Enter);
    }
}

/// A dot that throbs every 0.4 s, and is moved by `position`.
fn throbbing(position: Json) -> Json {
    json!({
        "throb": ["wave", { "center": 20, "amplitude": 4, "period": 0.4 }],
        "dot": ["ellipse", { "size": "@throb" }],
        "hop": ["keyframes", { "keys": [
            { "at": 0, "value": [0, 0] }, { "at": 0.3, "value": [0, -30] }, { "at": 0.6, "value": [0, 0] },
        ] }],
        "moved": ["transform", { "clip": "@dot", "position": position }],
    })
}

fn keyed_box() -> Json {
    let mut nodes = throbbing(json!("@hop"));
    nodes["dot"] = json!(["rect", {}]);
    nodes
}

#[test]
fn the_preview_plays_an_intro_once_and_a_clip_that_ends_once() {
    let mut user = User::edits(throbbing(json!("@hop")), "moved");
    user.waits_to_read("Intro of 6 frames, once. Then loops every 4 frames.");
    user.0.key_press(Key::Space);
    assert_eq!(user.watches(40)[..15], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 6, 7, 8, 9, 6]);

    let mut user = User::edits(keyed_box(), "moved");
    for _ in 0..2 {
        user.0.key_press(Key::Space);
        assert!(user.watches(40).ends_with(&[0, 1, 2, 3, 4, 5, 6]));
        user.waits_to_read("Ended: Space plays it again");
    }
    user.0.state_mut().session.edit(|document| Ok(document.set_input("dot", "size", Some(9.into()))?));
    user.waits_for(|editor| editor.player.frame() < 6);
}

#[test]
fn the_loop_switch_and_the_length_make_it_so_whatever_the_clip_was() {
    let with = |mut nodes: Json, end: Json| {
        nodes["end"] = end;
        nodes
    };
    for (nodes, end, [at_first, switched, switched_back]) in [
        (keyed_box(), "moved", ["0.6 s", "0.6 s loop", "0.6 s"]),
        (throbbing(json!("@hop")), "moved", ["0.6 s + 0.4 s loop", "0.8 s loop", "0.8 s"]),
        (throbbing(json!([0, 0])), "moved", ["0.4 s loop", "0.4 s", "0.4 s loop"]),
        (
            with(keyed_box(), json!(["ping_pong", { "clip": "@moved" }])),
            "end",
            ["1.2 s loop", "1.2 s", "1.2 s loop"],
        ),
        (
            with(keyed_box(), json!(["loop", { "clip": "@moved" }])),
            "end",
            ["0.6 s loop", "0.6 s", "0.6 s loop"],
        ),
    ] {
        let mut user = User::edits(nodes, end);
        assert_eq!(user.length_of("main"), at_first);
        for expected in [switched, switched_back] {
            user.clicks("Loop main");
            assert_eq!(user.length_of("main"), expected);
        }
        let manner = if switched_back.ends_with("loop") { " loop" } else { "" };
        for (frames, seconds) in [("20", 2.0), ("16", 1.6)] {
            user.sets_length("main", frames);
            assert_eq!(user.length_of("main"), format!("{seconds} s{manner}"));
        }
        user.runs("let the length follow");
        assert_eq!(user.length_of("main"), switched_back);
        assert_eq!(user.0.state().player.whole.as_ref().unwrap().diagnostics(), []);
    }
}

#[test]
fn keys_on_a_looping_clip_loop_with_it_unless_the_intro_is_meant() {
    let keys_a_turn = |user: &mut User| {
        user.selects(&["moved"]);
        user.clicks("Animate rotation");
        (0..5).for_each(|_| user.taps(Key::ArrowRight));
        user.fills("Edit rotation", "360");
        user.taps(Key::Enter);
    };
    let mut user = User::edits(throbbing(json!([0, 0])), "moved");
    let before = user.text();
    keys_a_turn(&mut user);
    assert_eq!(user.length_of("main"), "0.8 s loop");
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), before);
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Y));
    user.runs("play the intro only once");
    assert_eq!(user.length_of("main"), "0.5 s + 0.4 s loop");

    let mut nodes = throbbing(json!([0, 0]));
    nodes["box"] = json!(["rect", {}]);
    nodes["both"] = json!(["concat", { "clips": ["@box", "@dot"], "each": 1 }]);
    nodes["moved"][1]["clip"] = json!("@both");
    let mut user = User::edits(nodes, "moved");
    keys_a_turn(&mut user);
    assert_eq!(user.length_of("main"), "1 s + 0.4 s loop");
}

#[test]
fn a_new_or_duplicated_clip_is_keyed_apart_from_the_first_and_leaves_nothing_behind() {
    let mut user = User::edits(keyed_box(), "moved");
    user.0
        .state_mut()
        .session
        .change(|document| document.set_export("it", Some(json!({ "output": "it.gif", "clip": "main" }))));
    user.clicks("Rename clip");
    user.enters("walk");
    assert_eq!(user.0.state().session.document().exports().next().unwrap().1["clip"], "walk");
    let before = user.ids();

    user.clicks("Duplicate clip");
    user.enters("run");
    assert_eq!(user.0.state().player.output.as_deref(), Some("run"));
    assert_eq!(user.input("moved_2", "position"), wire("hop_2"));
    assert_eq!(user.input("hop_2", "keys"), user.input("hop", "keys"));
    user.clicks("New clip");
    user.enters("walk");
    user.waits_to_read("is empty or taken");
    assert_eq!(user.input("moved_3", "position"), json!([0, 0]));
    assert_eq!(user.0.state().player.clip.as_ref().unwrap().anim.length(), Length::STILL);

    user.0.state_mut().session.select(["moved_3".to_owned()]);
    user.clicks("Play clip run");
    assert_eq!(user.0.state().session.selected(), None);
    user.clicks("Delete clip");
    user.taps(Key::PageDown);
    user.clicks("Delete clip");
    assert_eq!(user.ids(), before);
    assert_eq!(user.0.state().player.output.as_deref(), Some("walk"));
}

#[test]
fn an_idle_loop_and_a_meant_jump_are_each_mended_with_one_click() {
    let mut nodes = throbbing(json!("@hop"));
    nodes["hop"][1]["keys"][2]["value"] = json!([40, 0]);
    nodes["again"] = json!(["loop", { "clip": "@moved" }]);
    nodes["more"] = json!(["loop", { "clip": "@throb" }]);
    let mut user = User::edits(nodes, "again");
    user.presses(Modifiers::COMMAND, Key::Num3);
    user.waits_to_read("this loop does nothing, as the clip is endless already");
    user.clicks("Switch “whole” on");
    user.clicks("Remove the node");
    assert_eq!(user.length_of("main"), "0.8 s loop");
    user.waits_to_read("the position jumps by 40 px");
    user.clicks("The jump is meant");
    let player = &user.0.state().player;
    assert!(player.findings.seams.is_empty() && player.whole.as_ref().unwrap().diagnostics().is_empty());

    // The inspector takes the mark away, and the ruler's sign sets it too.
    user.presses(Modifiers::COMMAND, Key::Num1);
    user.selects(&["hop"]);
    user.clicks("Its jump at the seam is meant");
    user.waits_to_read("the position jumps by 40 px");
    user.taps(Key::Escape);
    user.clicks_at(user.place("Jump in hop"), PointerButton::Secondary);
    user.clicks("The jump is meant");
    assert!(user.0.state().player.findings.seams.is_empty());
}

#[test]
fn an_arrangement_from_before_the_lists_is_kept_and_gets_them() {
    let storage = Arc::new(tempfile::tempdir().unwrap());
    let rest = ["Nodes", "Timeline", "Curves", "Script", "Problems", "Inspector", "Help"];
    let parts = json!([{ "Tabs": ["Viewport"] }, { "Tabs": rest }]);
    let stored = json!({ "panels": { "Split": { "is_stacked": true, "fraction": 0.5, "parts": parts } } });
    std::fs::write(storage.path().join("preferences.json"), stored.to_string()).unwrap();
    let user = User::returns_to(Project::blank(), storage);
    let [canvas, nodes, clips] =
        ["Canvas view", "Node view", "New clip"].map(|label| user.0.get_by_label(label).rect());
    assert!(canvas.bottom() < nodes.top() && clips.right() < nodes.left());
}
