//! Drives the whole editor by its labels, and checks the document.

mod export;
mod scripts;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use flipwire_export::DataFormat;
use flipwire_graph::{Compiler, DrawList};
use serde_json::{Value as Json, json};

use super::Editor;
use crate::project::{Home, Project};

struct User(Harness<'static, Editor>);

impl User {
    fn opens(project: Project) -> Self {
        let builder = Harness::builder().with_size([1600.0, 1000.0]).with_step_dt(0.05).wgpu();
        let mut user = Self(builder.build_eframe(|creation| Editor::new(creation, project).unwrap()));
        user.waits_for(|editor| editor.player.compiled.is_some());
        user
    }

    fn with_nodes(nodes: Json, outputs: Json) -> Self {
        let document =
            json!({ "format": 1, "nodes": nodes, "outputs": outputs }).to_string().parse().unwrap();
        Self::opens(Project { document: Arc::new(document), home: Home::Nowhere })
    }

    #[track_caller]
    fn waits_for(&mut self, condition: impl Fn(&Editor) -> bool) {
        let start = Instant::now();
        while !condition(self.0.state()) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    fn clicks(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(4);
    }

    fn presses(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(4);
    }

    fn types(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(2);
    }

    fn enters(&mut self, text: &str) {
        self.types(text);
        self.presses(Modifiers::NONE, Key::Enter);
    }

    fn fills(&mut self, label: &str, text: &str) {
        self.clicks(label);
        self.presses(Modifiers::COMMAND, Key::A);
        self.types(text);
    }

    /// The pin beside a row.
    fn pin(&self, row: &str) -> Pos2 {
        let area = self.0.get_by_label(row).rect();
        let margin = vec2(area.height() * 15.0 / 18.0, 0.0);
        if row.contains(" output ") { area.right_center() + margin } else { area.left_center() - margin }
    }

    fn drags(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [0.3, 0.6, 1.0].map(|share| Event::PointerMoved(from.lerp(to, share)));
        for event in [Event::PointerMoved(from), button(from, true)]
            .into_iter()
            .chain(moves)
            .chain([button(to, false)])
        {
            self.0.event(event);
            self.0.run_steps(2);
        }
    }

    fn wires(&mut self, from: &str, to: &str) {
        self.drags(self.pin(from), self.pin(to));
    }

    fn input(&self, node: &str, port: &str) -> Json {
        self.0.state().session.document().node(node).unwrap().input(port).cloned().unwrap_or_default()
    }

    fn text(&self) -> String {
        self.0.state().session.document().to_string()
    }
}

fn quads_playing(editor: &Editor) -> usize {
    let mut list = DrawList::default();
    list.fill(&editor.player.reel.as_ref().unwrap().clip.at(0.0).unwrap()).unwrap();
    list.quads().len()
}

fn has_no_problems(path: &Path) -> bool {
    let project = Project::open(path).unwrap();
    Compiler::new(project.files()).compile(&project.document).diagnostics().is_empty()
}

#[test]
fn the_butterfly_plays_and_can_be_paused_stepped_and_scrubbed() {
    let mut user = User::opens(Project::example("butterfly").unwrap());
    user.waits_for(|editor| editor.player.frame() > 5);
    user.clicks("Pause");
    let paused = user.0.state().player.frame();
    user.presses(Modifiers::NONE, Key::ArrowRight);
    assert_eq!(user.0.state().player.frame(), paused + 1);
    let scrubber = user.0.get_by_label("Frame").rect();
    user.drags(scrubber.center(), scrubber.right_center());
    assert_eq!(user.0.state().player.frame(), 143);
    assert!(!user.0.state().session.has_unsaved_edits());
}

#[test]
fn a_first_picture_is_found_by_what_it_does_and_becomes_the_output() {
    let mut user = User::opens(Project::blank());
    user.presses(Modifiers::NONE, Key::A);
    user.enters("circle");
    user.waits_for(|editor| editor.player.reel.is_some());
    assert!(user.text().contains(r#""main": "ellipse""#));
    user.presses(Modifiers::NONE, Key::Delete);
    user.waits_for(|editor| editor.player.reel.is_none());
}

#[test]
fn a_wire_of_the_wrong_type_or_round_a_cycle_is_refused_with_the_reason() {
    let nodes = json!({
        "wave": { "type": "wave" },
        "box": { "type": "rect" },
        "moved": { "type": "transform", "in": { "clip": { "wire": "box" }, "rotation": 0 } },
        "again": { "type": "loop", "in": { "clip": { "wire": "moved" } } },
    });
    let mut user = User::with_nodes(nodes, json!({}));
    let before = user.text();
    user.wires("wave output value", "Output input main");
    user.0.get_by_label_contains("takes a picture, but the wire carries a number");
    user.wires("again output clip", "moved input clip");
    user.0.get_by_label_contains("cycle");
    assert_eq!(user.text(), before);
    user.wires("moved input rotation", "wave output value");
    assert_eq!(user.input("moved", "rotation"), json!({ "wire": "wave" }));
}

#[test]
fn list_wires_are_added_swapped_and_pulled_out_and_each_gesture_is_one_undo_step() {
    let nodes = json!({ "a": { "type": "rect" }, "b": { "type": "rect" }, "all": { "type": "stack" } });
    let mut user = User::with_nodes(nodes, json!({ "main": "all" }));
    let before = user.text();
    user.wires("a output picture", "all input clips");
    user.wires("b output picture", "all input +");
    user.wires("all input clips 1", "all input clips 2");
    assert_eq!(user.input("all", "clips"), json!([{ "wire": "b" }, { "wire": "a" }]));
    user.drags(user.pin("all input clips 1"), Pos2::new(600.0, 900.0));
    assert_eq!(user.input("all", "clips"), json!([{ "wire": "a" }]));
    let title = user.0.get_by_label("Node a").rect().center();
    user.drags(title, title + vec2(0.0, 200.0));
    let after = user.text();
    assert!(after.contains("layout"));

    (0..5).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), before);
    (0..5).for_each(|_| user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
    assert_eq!(user.text(), after);
}

#[test]
fn a_wire_dropped_on_nothing_offers_a_node_to_take_it() {
    let mut user = User::with_nodes(json!({ "wave": { "type": "wave" } }), json!({}));
    user.drags(user.pin("wave output value"), Pos2::new(600.0, 100.0));
    assert!(user.0.query_by_label("stack").is_none());
    user.enters("transf");
    assert_eq!(user.input("transform", "rotation"), json!({ "wire": "wave" }));
    user.drags(user.pin("transform input tint"), Pos2::new(300.0, 800.0));
    user.enters("tween");
    assert_eq!(
        [user.input("tween", "from"), user.input("transform", "tint")],
        [json!("white"), json!({ "wire": "tween" })]
    );
}

#[test]
fn the_inspector_edits_resets_and_renames() {
    let mut user =
        User::with_nodes(json!({ "tween": { "type": "tween" }, "wave": { "type": "wave" } }), json!({}));
    user.clicks("Node tween");
    user.fills("Edit duration", "1/30");
    user.presses(Modifiers::NONE, Key::Enter);
    assert_eq!(user.input("tween", "duration"), "1/30");
    user.fills("Edit from", "7");
    user.presses(Modifiers::NONE, Key::Escape);
    assert_eq!(user.input("tween", "from"), Json::Null);
    user.clicks("Type of to");
    user.0.get_all_by_label("vec2").last().unwrap().click();
    user.0.run_steps(4);
    assert_eq!(user.input("tween", "to"), json!([1, 1]));
    user.clicks("Reset to");
    assert_eq!(user.input("tween", "to"), Json::Null);

    // Clicking another node ends the edit, which must not be lost or go to that node.
    user.fills("Edit name", "slide");
    user.clicks("Node wave");
    assert_eq!(user.input("slide", "duration"), "1/30");
    assert_eq!(user.0.state().session.selected.as_deref(), Some("wave"));
}

#[test]
fn a_broken_node_shows_its_error_and_a_fix_while_the_rest_plays() {
    let nodes = json!({
        "size": { "type": "wave" },
        "back": { "type": "reverse", "in": { "clip": { "wire": "size" } } },
        "broken": { "type": "rect", "in": { "size": { "wire": "back" } } },
        "good": { "type": "rect" },
        "inner": { "type": "stack", "in": { "clips": [{ "wire": "broken" }, { "wire": "good" }] } },
        "all": { "type": "stack", "in": { "clips": [{ "wire": "inner" }, { "wire": "good" }] } },
    });
    let mut user = User::with_nodes(nodes, json!({ "main": "all" }));
    assert_eq!(quads_playing(user.0.state()), 2);
    user.0.get_by_label_contains("clip: this clip is endless");
    user.clicks("1 problem");
    user.clicks("Insert a trim");
    user.waits_for(|editor| editor.player.trouble.is_none());
    assert_eq!(quads_playing(user.0.state()), 3);
}

#[test]
fn an_example_is_saved_with_its_art_moved_exported_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, gif] =
        ["one/b.flipwire", "two/deep/b.flipwire", "out/b.gif"].map(|name| folder.path().join(name));
    let mut user = User::opens(Project::example("butterfly").unwrap());
    user.presses(Modifiers::COMMAND, Key::S);
    user.enters(first.with_extension("").to_str().unwrap());
    user.presses(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    user.enters(second.to_str().unwrap());
    assert_eq!(user.input("flap", "source"), "../../one/butterfly.png");
    assert!(has_no_problems(&first) && has_no_problems(&second));

    user.presses(Modifiers::COMMAND, Key::E);
    user.enters(gif.to_str().unwrap());
    user.waits_for(|editor| !editor.exporter.is_busy());
    assert_eq!(image::image_dimensions(&gif).unwrap(), (128, 128));
    user.presses(Modifiers::COMMAND, Key::S);

    user.presses(Modifiers::COMMAND, Key::O);
    user.enters(gif.to_str().unwrap());
    user.0.get_by_label_contains("is not UTF-8");

    user.enters(first.to_str().unwrap());
    assert_eq!(user.input("flap", "source"), "butterfly.png");
}

#[test]
fn unsaved_edits_are_asked_about_before_they_are_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.flipwire");
    let mut user = User::opens(Project::blank().saved_as(&path).unwrap());
    user.fills("Edit background", "tomato");
    user.presses(Modifiers::COMMAND, Key::N);
    user.clicks("Cancel");
    assert!(user.text().contains("tomato"));
    user.presses(Modifiers::COMMAND, Key::N);
    user.clicks("Save");
    assert!(std::fs::read_to_string(&path).unwrap().contains("tomato") && !user.text().contains("tomato"));
}

#[test]
fn saving_asks_before_it_replaces_a_change_made_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.flipwire");
    let mut user = User::opens(Project::blank().saved_as(&path).unwrap());
    std::fs::write(&path, r#"{"format": 1, "theirs": true}"#).unwrap();
    user.presses(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(&path).unwrap().contains("theirs"));
    user.clicks("Replace");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), user.text());
}

#[test]
fn a_spline_is_pasted_in_and_copied_out_for_pico_8() {
    let mut user = User::with_nodes(json!({ "spline": { "type": "spline" } }), json!({}));
    user.clicks("Node spline");
    user.fills("Edit points", "1,2,3,4,\t5,6,7,8");
    user.presses(Modifiers::NONE, Key::Enter);

    user.waits_for(|editor| {
        let list = DataFormat::Pico8Spline.encode(editor.player.compiled.as_ref().unwrap(), "spline");
        list.unwrap().starts_with(b"\"1,")
    });
    user.0.get_by_label("Copy for PICO-8").click();
    user.0.step();
    assert_eq!(
        user.0.output().platform_output.commands,
        [OutputCommand::CopyText("\"1,2,3,4,5,6,7,8\"".into())]
    );
}

#[test]
fn saving_elsewhere_rewrites_an_svg_path_but_not_path_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::opens(
        Project::example("signature").unwrap().saved_as(&folder.path().join("a/p.flipwire")).unwrap(),
    );
    user.0.state_mut().session.edit(|document| document.set_input("motto", "path", Some(json!("M0 0 L9 9"))));
    user.0.state_mut().session.save_as(&folder.path().join("b/p.flipwire")).unwrap();
    assert_eq!(
        [user.input("name", "path"), user.input("motto", "path")],
        ["../a/signature.svg", "M0 0 L9 9"]
    );
}
