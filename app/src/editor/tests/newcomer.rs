//! What a first project leads through.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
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
        self.clicks_at(
            self.0.get_by_label("Node view").rect().left_bottom() + vec2(30.0, -30.0),
            PointerButton::Secondary,
        );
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
    let folder = tempfile::tempdir().unwrap();
    let mut user = two_outputs();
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

    std::fs::copy(folder.path().join("dot.png"), folder.path().join("spot.png")).unwrap();
    user.presses(Modifiers::COMMAND, Key::I);
    user.presses(Modifiers::COMMAND, Key::A);
    user.enters("spot.png");
    assert_eq!(user.input("spot", "source"), "spot.png");
}

#[test]
fn a_new_shape_fits_a_small_canvas_and_new_noise_fills_it() {
    let mut user = User::opens(Project::blank());
    user.0.state_mut().session.change(|document| document.set_canvas_setting("size", Some(json!([50, 32]))));
    user.settles();
    user.adds("star");
    let document = user.0.state().session.document();
    assert_eq!(document.node("star").unwrap().inputs().collect::<Vec<_>>(), [("size", &json!([8, 8]))]);
    user.runs("Add clouds");
    assert_eq!(user.input("clouds", "size"), json!([50, 32]));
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
    let compiled = user.0.state().player.compiled.clone().unwrap();
    let from = user.place("Node box");
    user.drags_by("Node box", vec2(0.0, -90.0));
    assert!((user.place("Node box") - from - vec2(0.0, -90.0)).length() < 2.0);
    assert!(std::sync::Arc::ptr_eq(&compiled, user.0.state().player.compiled.as_ref().unwrap()));
}

#[test]
fn a_new_spline_fits_a_small_canvas_and_a_click_starts_it_afresh_even_once_emptied() {
    let mut user = User::edits(json!({ "star": ["star", {}] }), "star");
    user.0.state_mut().session.change(|document| document.set_canvas_setting("size", Some(json!([20, 20]))));
    user.settles();
    user.adds("arc");
    assert_eq!(user.input("spline", "points"), "M-8 3 C-3 -8 3 8 8 -3");
    let corner = user.place("Point 1").lerp(user.place("Handle after point 1"), 0.5) - vec2(40.0, 40.0);
    for _ in 0..2 {
        user.clicks_at(corner, PointerButton::Primary);
        let points = user.input("spline", "points");
        assert!(
            points.as_str().is_some_and(|data| data.starts_with("M-") && !data.contains('C')),
            "{points}"
        );
        user.0
            .state_mut()
            .session
            .edit(|document| Ok(document.set_input("spline", "points", Some("".into()))?));
        user.settles();
    }
}

#[test]
fn a_wave_that_is_added_to_a_port_swings_about_its_value() {
    let nodes =
        json!({ "dot": ["rect", {}], "moved": ["transform", { "clip": "@dot", "position": [0, -170] }] });
    let mut user = User::edits(nodes, "moved");
    user.drags(user.pin("moved input position"), user.place("Node view") + vec2(-100.0, 300.0));
    user.enters("wave");
    assert_eq!(user.input("wave", "center"), json!([0, -170]));
}

#[test]
fn a_square_with_a_gap_is_cut_in_two_only_if_its_halves_are_alike() {
    let folder = tempfile::tempdir().unwrap();
    let cell = |is_drawn: fn(u32, u32) -> bool| {
        let file = folder.path().join("art-16x16.png");
        image::RgbaImage::from_fn(16, 16, |x, y| image::Rgba([255 * u8::from(is_drawn(x, y)); 4]))
            .save(&file)
            .unwrap();
        let mut user = User::opens(Project::blank());
        user.drops(&[&file]);
        user.0.state().session.document().node("art-16x16").unwrap().input("cell").cloned()
    };
    let face = |x, y| (y == 4 && (x == 4 || x == 11)) || (y == 11 && (3..13).contains(&x));
    assert_eq!([cell(face), cell(|x, _| (2..6).contains(&(x % 8)))], [None, Some(json!([8, 16]))]);
}
