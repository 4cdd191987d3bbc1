//! What a first project leads through.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use flipwire_graph::Wire;
use serde_json::json;

use super::{User, wire};
use crate::project::Project;

fn two_outputs() -> User {
    let nodes = json!({
        "box": { "type": "rect" }, "ball": { "type": "ellipse" },
        "held": { "type": "hold", "in": { "clip": wire("ball") } },
    });
    User::with_nodes(nodes, json!({ "idle": "box", "spin": "held" }))
}

impl User {
    fn adds(&mut self, kind: &str) {
        self.clicks_at(self.place("Node view") + vec2(-350.0, 300.0), PointerButton::Secondary);
        self.enters(kind);
    }
}

#[test]
fn the_preview_goes_to_the_output_that_shows_the_selected_node() {
    let mut user = two_outputs();
    for (node, output) in [("ball", "spin"), ("box", "idle")] {
        user.selects(&[node]);
        assert_eq!(user.0.state().player.output.as_deref(), Some(output));
    }
}

#[test]
fn the_preview_goes_to_a_new_output_of_the_selected_node() {
    let nodes = json!({ "box": { "type": "rect" }, "ball": { "type": "ellipse" } });
    let mut user = User::with_nodes(nodes, json!({ "main": "box" }));
    user.selects(&["ball"]);
    user.wires("ball output picture", "Output input +");
    assert_eq!(user.0.state().player.output.as_deref(), Some("ball"));
}

#[test]
fn a_sheet_whose_name_is_typed_holds_every_output() {
    let (folder, mut user) = (tempfile::tempdir().unwrap(), two_outputs());
    user.presses(Modifiers::COMMAND, Key::E);
    user.types(folder.path().join("s.json").to_str().unwrap());
    user.taps(Key::Enter);
    user.waits_to_read("Exported s.json");
    let sheet = std::fs::read_to_string(folder.path().join("s.json")).unwrap();
    assert!(sheet.contains("s/idle/0") && sheet.contains("s/spin/0"));
}

#[test]
fn a_name_typed_into_import_is_found_in_the_project_even_if_a_search_was_open() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::from_pixel(4, 4, image::Rgba([9; 4])).save(folder.path().join("dot.png")).unwrap();
    let mut user = User::opens(Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap());
    user.clicks_at(user.place("Node view"), PointerButton::Secondary);
    user.presses(Modifiers::COMMAND, Key::I);
    user.enters("dot.png");
    assert_eq!(user.input("dot", "source"), "dot.png");
}

#[test]
fn a_new_shape_fits_a_small_canvas() {
    let mut user = User::opens(Project::blank());
    user.0.state_mut().session.change(|document| document.set_canvas_setting("size", Some(json!([50, 32]))));
    user.settles();
    user.adds("star");
    let document = user.0.state().session.document();
    assert_eq!(document.node("star").unwrap().inputs().collect::<Vec<_>>(), [("size", &json!([8, 8]))]);
}

#[test]
fn a_node_that_the_editor_splices_in_lies_between_its_neighbours() {
    let mut user = User::opens(Project::blank());
    user.adds("star");
    user.drags_by("Move", vec2(40.0, 0.0));
    let document = user.0.state().session.document();
    assert_eq!(document.outputs().next(), Some(("main", Some(Wire::new("star_transform")))));
    let [a, b, c] = ["Node star", "Node star_transform", "Node Output"].map(|card| user.place(card));
    assert!(a.x < b.x && b.x < c.x && (a.y - b.y).abs() < 1.0, "{a} {b} {c}");
}

#[test]
fn moving_a_card_compiles_nothing() {
    let mut user = two_outputs();
    user.selects(&["box"]);
    let (compiled, from) = (user.0.state().player.compiled.clone().unwrap(), user.place("Node box"));
    user.drags_by("Node box", vec2(0.0, -90.0));
    assert!((user.place("Node box") - from - vec2(0.0, -90.0)).length() < 2.0);
    assert!(std::sync::Arc::ptr_eq(&compiled, user.0.state().player.compiled.as_ref().unwrap()));
}
