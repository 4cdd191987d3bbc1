//! The node view.

use eframe::egui::{MouseWheelUnit, Pos2, TouchPhase, Vec2, os::OperatingSystem};

use super::*;

#[test]
fn a_first_picture_is_found_by_what_it_does_and_becomes_the_output() {
    let mut user = User::opens(Project::blank());
    user.presses(Modifiers::NONE, Key::A);
    user.enters("circle");
    user.waits_for(|editor| editor.player.clip.is_some());
    assert!(user.text().contains(r#""main": "ellipse""#));
    user.presses(Modifiers::NONE, Key::Delete);
    user.waits_for(|editor| editor.player.clip.is_none());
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
    user.drags(user.pin("wave output value"), user.place("Node view") + vec2(0.0, 170.0));
    assert!(user.0.query_by_label("stack").is_none());
    user.enters("transf");
    assert_eq!(user.input("transform", "rotation"), json!({ "wire": "wave" }));
    user.drags(user.pin("transform input tint"), user.place("Node view") + vec2(-150.0, -300.0));
    user.enters("tween");
    assert_eq!(
        [user.input("tween", "from"), user.input("transform", "tint")],
        [json!("white"), json!({ "wire": "tween" })]
    );
}

fn chain() -> User {
    let nodes = json!({ "grow": ["tween", { "from": 10, "to": 30 }], "box": ["rect", { "size": "@grow" }], "moved": ["transform", { "clip": "@box", "position": [50, 0] }] });
    User::edits(nodes, "moved")
}

#[test]
fn a_node_is_dropped_or_added_on_a_wire_and_its_neighbours_rejoin_when_it_goes() {
    let mut user = chain();
    user.points_at(user.0.get_by_label("Node view").rect().center_bottom() - vec2(0.0, 250.0));
    user.taps(Key::A);
    user.enters("reverse");
    let between = |user: &User, from: &str, to: &str| user.pin(from).lerp(user.pin(to), 0.5);
    user.drags(
        user.place("Node reverse"),
        between(&user, "moved output picture", "Output input main") - vec2(0.0, 30.0),
    );
    assert_eq!(user.input("reverse", "clip"), wire("moved"));
    assert_eq!(user.sees(), [[35.0, -15.0, 65.0, 15.0]]);
    user.taps(Key::Delete);
    assert!(user.text().contains(r#""main": "moved""#));

    user.clicks_at(between(&user, "grow output value", "box input size"), PointerButton::Secondary);
    assert!(user.0.query_by_label("stack").is_none());
    user.enters("delay");
    assert_eq!([user.input("delay", "clip"), user.input("box", "size")], [wire("grow"), wire("delay")]);
}

#[test]
fn a_box_selects_nodes_that_then_move_duplicate_and_paste_into_another_project() {
    let mut user = chain();
    user.drags(user.place("Node grow") - vec2(0.0, 60.0), user.place("Node box"));
    assert_eq!(user.0.state().session.selection(), ["grow", "box"]);
    let before = user.place("Node grow");
    user.drags_by("Node box", vec2(0.0, 300.0));
    assert!((user.place("Node grow") - before - vec2(0.0, 300.0)).length() < 1.5);

    let copied = user.copies();
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!(user.input("box_2", "size"), wire("grow_2"));
    let mut other = User::edits(json!({ "grow": ["wave", {}] }), "grow");
    other.pastes(&copied);
    assert_eq!([other.input("box", "size"), other.input("grow_2", "to")], [wire("grow_2"), json!(30)]);
    other.pastes("hello");
    other.waits_to_read("neither nodes nor");
}

#[test]
fn art_that_is_copied_from_an_example_is_still_found() {
    let mut user = User::opens(Project::example("butterfly").unwrap());
    user.presses(Modifiers::COMMAND, Key::A);
    let copied = user.copies();
    let folder = tempfile::tempdir().unwrap();
    let mut other = User::opens(Project::blank().saved_as(&folder.path().join("p.flipwire")).unwrap());
    other.pastes(&copied);
    assert!(other.0.state().player.whole.as_ref().unwrap().value("scene").is_ok());
}

#[test]
fn a_node_is_renamed_bypassed_and_previewed_alone() {
    let mut user = chain();
    user.selects(&["moved"]);
    user.taps(Key::F2);
    user.enters("placed");
    user.clicks_at(user.place("Node placed"), PointerButton::Secondary);
    user.clicks("Bypass M");
    assert_eq!(user.sees(), [[-5.0, -5.0, 5.0, 5.0]]);
    user.taps(Key::M);
    let before = user.text();
    assert!(before.contains(r#""main": "placed""#) && !before.contains("bypass"));
    user.selects(&["box"]);
    user.taps(Key::V);
    user.waits_for(|editor| editor.player.sampled.as_ref().unwrap().request.clip.node == "box");
    assert_eq!((user.sees(), user.text()), (vec![[-5.0, -5.0, 5.0, 5.0]], before));
}

#[test]
fn a_comment_frames_the_selection_and_carries_it() {
    let mut user = chain();
    user.selects(&["grow", "box"]);
    user.taps(Key::C);
    user.enters("Swelling");
    user.drags_by("Comment Swelling", vec2(0.0, 200.0));
    let document = user.0.state().session.document();
    assert!(document.position("grow").is_some() && document.position("moved").is_none());
    let size = user.place("Resize comment Swelling");
    user.drags_by("Resize comment Swelling", vec2(0.0, 80.0));
    assert!(user.place("Resize comment Swelling").y > size.y + 60.0);
    user.clicks("Remove comment Swelling");
    assert!(!user.text().contains("Swelling"));
}

/// An event in each frame.
fn scrolls(user: &mut User, at: Pos2, unit: MouseWheelUnit, events: &[(TouchPhase, Vec2)]) {
    user.points_at(at);
    for &(phase, delta) in events {
        user.0.event(Event::MouseWheel { unit, delta, modifiers: Modifiers::NONE, phase });
        user.0.step();
    }
    user.0.run_steps(24);
}

#[test]
fn every_kind_of_wheel_zooms_and_a_trackpad_that_reports_lines_still_pans() {
    use MouseWheelUnit::{Line, Point};
    use OperatingSystem::{Mac, Nix, Windows};

    let mut user = chain();
    for (system, unit, delta, zooms) in [
        (Mac, Line, vec2(0.0, 0.100_006), true),
        (Mac, Point, vec2(0.0, 5.0), true),
        (Windows, Line, vec2(0.0, 15.0 / 120.0), true),
        (Windows, Line, vec2(0.0, 7.0 / 120.0), false),
        (Nix, Line, vec2(0.0, 8.0 / 120.0), true),
        (Nix, Line, vec2(0.0, 0.137), false),
        (Nix, Line, vec2(0.01, 0.25), false),
    ] {
        user.0.ctx.set_os(system);
        user.taps(Key::F);
        let start = user.place("Node grow");
        let span = user.place("Node moved").x - start.x;
        scrolls(&mut user, start, unit, &[(TouchPhase::Move, delta); 6]);
        let now = user.place("Node grow");
        let has_zoomed = user.place("Node moved").x - now.x > span + 3.0;
        assert_eq!((has_zoomed, now.distance(start) > 6.0), (zooms, !zooms), "{system:?} {delta:?}");
    }
}

#[test]
fn a_mac_shows_and_accepts_the_command_key() {
    let mut user = chain();
    user.0.ctx.set_os(OperatingSystem::Mac);
    let command = Modifiers::MAC_CMD | Modifiers::COMMAND;
    let whole = user.text();
    user.points_at(user.place("Node grow"));
    user.presses(command, Key::A);
    user.taps(Key::Backspace);
    assert_ne!(user.text(), whole);
    user.presses(command, Key::Z);
    assert_eq!(user.text(), whole);
    user.taps(Key::Escape);
    user.taps(Key::F1);
    user.waits_to_read("⌘ and the wheel zooms");
    assert!(user.0.ctx.fonts_mut(|fonts| fonts.has_glyph(&eframe::egui::FontId::default(), '⌘')));
}

#[test]
fn a_wheel_zooms_a_trackpad_pans_and_arranging_puts_sources_left_of_readers() {
    let mut user = chain();
    let span = |user: &User| user.place("Node moved") - user.place("Node grow");
    let start = user.place("Node grow");
    let whole = span(&user);
    scrolls(&mut user, start, MouseWheelUnit::Line, &[(TouchPhase::Move, vec2(0.0, 1.0))]);
    assert!(span(&user).x > whole.x * 1.1 && user.place("Node grow").distance(start) < 3.0);
    let fingers =
        [(TouchPhase::Start, Vec2::ZERO), (TouchPhase::Move, vec2(0.0, 90.0)), (TouchPhase::End, Vec2::ZERO)];
    scrolls(&mut user, start, MouseWheelUnit::Point, &fingers);
    assert!(user.place("Node grow").distance(start + vec2(0.0, 90.0)) < 3.0);
    user.taps(Key::F);
    assert_eq!(user.place("Node grow"), start);

    user.drags_by("Node grow", vec2(600.0, 300.0));
    user.taps(Key::L);
    let lefts = ["grow", "box", "moved"].map(|id| user.0.state().session.document().position(id).unwrap()[0]);
    assert!(lefts.is_sorted_by(|a, b| a + 164.0 < *b));
}

#[test]
fn nodes_show_thumbnails_and_plots_and_a_paused_editor_then_asks_for_no_frames() {
    let mut user = chain();
    user.waits_to_read("Picture of moved");
    user.waits_to_read("Plot of grow");
    let start = Instant::now();
    while (0..20).any(|_| {
        user.0.step();
        user.0.ctx.has_requested_repaint()
    }) {
        assert!(start.elapsed() < PATIENCE, "it keeps repainting: {:?}", user.0.ctx.repaint_causes());
    }
}

impl User {
    /// The cards, each from its title to its last row, that share any of the screen.
    fn overlapping_cards(&self) -> Vec<[String; 2]> {
        let view = &self.0.state().node_view;
        let ids = self.ids();
        let area = |id: &String| view.extent(std::slice::from_ref(id));
        let pairs = ids.iter().flat_map(|a| ids.iter().map(move |b| [a.clone(), b.clone()]));
        pairs.filter(|[a, b]| a < b && area(a).intersects(area(b))).collect()
    }
}

#[test]
fn a_card_that_grows_or_is_duplicated_moves_its_neighbour_and_not_the_document() {
    let document = json!({
        "format": 1,
        "nodes": { "level": { "type": "tween", "in": { "duration": 0 } }, "under": { "type": "rect" } },
        "layout": { "level": [0, 0], "under": [0, 100] },
    });
    let document = Arc::new(document.to_string().parse().unwrap());
    let mut user = User::opens(Project { document, home: Home::Nowhere });
    let gap = |user: &User| user.place("Node under").y - user.place("Node level").y;
    let before = gap(&user);
    user.selects(&["level"]);
    user.clicks("Reset duration");
    user.waits_to_read("Plot of level");
    assert!(gap(&user) > before + 20.0);
    assert_eq!(user.0.state().session.document().position("under"), Some([0.0, 100.0]));
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!((user.ids().len(), user.overlapping_cards()), (3, vec![]));
}

#[test]
fn arranging_moves_a_comment_with_its_nodes_and_clear_of_the_others() {
    let mut user = chain();
    user.selects(&["grow", "box"]);
    user.taps(Key::C);
    user.enters("Swelling");
    user.drags_by("Resize comment Swelling", vec2(30.0, 80.0));
    user.drags_by("Comment Swelling", vec2(100.0, 300.0));
    user.taps(Key::L);
    let frame = user.0.get_by_label("Comment Swelling").rect();
    let frame = frame.union(user.0.get_by_label("Resize comment Swelling").rect());
    let is_inside = ["grow", "box", "moved"]
        .map(|id| frame.intersects(user.0.get_by_label(&format!("Node {id}")).rect()));
    assert_eq!((is_inside, user.overlapping_cards()), ([true, true, false], vec![]));
}

#[test]
fn a_long_graph_opens_legibly_at_its_output_and_the_overview_leads_to_the_rest() {
    let mut nodes = json!({ "n0": ["rect", {}] });
    for index in 1..40 {
        nodes[format!("n{index}")] = json!(["transform", { "clip": format!("@n{}", index - 1) }]);
    }
    // With one card placed by hand, the view does not fold the graph.
    let mut project = project(nodes, "n39");
    Arc::make_mut(&mut project.document).set_position("/outputs", [0.0, 0.0]);
    let mut user = User::opens(project);
    assert!(user.0.query_by_label("n39 input clip").is_some() && user.0.query_by_label("Node n0").is_none());
    user.clicks_at(
        user.0.get_by_label("Overview").rect().left_center() + vec2(2.0, 0.0),
        PointerButton::Primary,
    );
    user.selects(&["n0", "n1"]);
    user.waits_to_read("2 nodes are selected");
    user.points_at(user.place("Node n0"));
    user.taps(Key::F);
    assert!(user.0.query_by_label("Overview").is_none());
}

#[test]
fn a_duplicate_has_its_own_keys_shares_a_param_and_shows_in_front_of_the_original() {
    let mut user = User::edits(
        json!({
            "box": ["rect", { "size": 10 }],
            "keys": ["keyframes", { "keys": [{ "at": 0, "value": 1 }, { "at": 1, "value": 2 }] }],
            "grow": ["loop", { "clip": "@keys" }],
            "bob": ["wave", { "amplitude": [0, 5] }],
            "lean": ["wave", {}],
            "dye": ["param", { "value": "red" }],
            "moved": ["transform", { "clip": "@box", "scale": "@grow", "position": "@bob", "rotation": "@lean", "tint": "@dye" }],
            "front": ["transform", { "clip": "@box", "scale": "@grow", "rotation": "@lean" }],
            "all": ["stack", { "clips": ["@moved", "@front"] }],
        }),
        "all",
    );
    let ports = |user: &User, id| {
        json!(["clip", "scale", "position", "rotation", "tint"].map(|port| user.input(id, port)))
    };
    user.selects(&["moved"]);
    let copied = user.copies();
    let keys = user.input("keys", "keys");
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!(ports(&user, "moved_2"), json!(["box", "grow_2", "bob_2", "lean", "dye"].map(wire)));
    assert_eq!(user.input("all", "clips"), json!(["moved", "moved_2", "front"].map(wire)));
    assert_eq!(
        (user.0.state().session.selection(), user.overlapping_cards()),
        (&["moved_2".to_owned()][..], vec![])
    );
    user.0.get_by_label("moved_2 › scale");
    user.0.get_by_label("Layer box (moved_2)");
    assert_eq!(user.reads_whole().iter().filter(|(text, _)| text.ends_with("scale, shared")).count(), 1);
    user.drags_by("Scale bottom right", vec2(30.0, 30.0));
    assert!(user.input("keys", "keys") == keys && user.input("keys_2", "keys") != keys);

    user.pastes(&copied);
    assert_eq!(ports(&user, "moved_3"), json!(["box", "grow_3", "bob_3", "lean", "dye"].map(wire)));
    assert_eq!(user.input("all", "clips")[3], wire("moved_3"));
    user.taps(Key::Delete);
    assert_eq!(user.ids().into_iter().filter(|id| id.ends_with("_3")).collect::<Vec<_>>(), ["bob_3"]);
}

#[test]
fn duplicates_land_clear_of_the_others_and_undo_puts_every_card_back() {
    let mut user = chain();
    let places =
        |user: &User| ["grow", "box", "moved", "/outputs"].map(|id| user.0.state().node_view.position(id));
    let before = places(&user);
    let undoes = |user: &mut User| {
        assert_ne!(places(user), before);
        user.presses(Modifiers::COMMAND, Key::Z);
        assert_eq!(places(user), before);
    };
    let between = user.pin("box output picture").lerp(user.pin("moved input clip"), 0.5);
    user.clicks_at(between, PointerButton::Secondary);
    user.enters("glow");
    undoes(&mut user);
    user.selects(&["box"]);
    user.runs("outline");
    undoes(&mut user);
    user.drags_by("Node box", vec2(40.0, 200.0));
    undoes(&mut user);

    user.selects(&["box"]);
    let originals = user.ids();
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!(user.input("scene", "clips"), json!(["moved", "moved_2"].map(wire)));
    let originals = user.0.state().node_view.extent(&originals);
    let copies = user.0.state().node_view.extent(&["grow_2", "box_2", "moved_2"].map(str::to_owned));
    assert!(copies.top() > originals.bottom() && user.overlapping_cards().is_empty(), "{copies} {originals}");
}

/// Six keyed parts in one stack, as a cut-out is.
fn rig() -> Project {
    let parts = ["head", "body", "left_arm", "right_arm", "left_leg", "right_leg"];
    let layers = parts.map(|part| format!("@{part}_transform"));
    let mut nodes =
        json!({ "spare": ["star", {}], "scene": ["stack", { "clips": layers, "ended": "hold" }] });
    for part in parts {
        nodes[part] = json!(["rect", {}]);
        nodes[format!("{part}_rotation")] = json!(["keyframes", {}]);
        let ports = json!({ "clip": format!("@{part}"), "rotation": format!("@{part}_rotation") });
        nodes[format!("{part}_transform")] = json!(["transform", ports]);
    }
    project(nodes, "scene")
}

#[test]
fn a_cut_out_is_arranged_to_fit_a_small_view_and_a_wire_dropped_on_its_stack_adds_a_layer() {
    let mut user = User::in_a_small_window(rig());
    user.taps(Key::L);
    let view = user.0.get_by_label("Node view").rect();
    let card = |user: &User, id: &str| user.0.state().node_view.on_screen(id).unwrap();
    let texts = user.reads_whole();
    for id in user.ids() {
        let is_name = |(text, area): &(String, eframe::egui::Rect)| {
            *text == id.replace('_', " ") && view.contains_rect(*area)
        };
        assert!(view.contains_rect(card(&user, &id)) && texts.iter().any(is_name), "{id}");
    }
    assert!(user.overlapping_cards().is_empty() && user.0.query_by_label("scene input ended").is_none());

    let layers = user.input("scene", "clips").as_array().unwrap().clone();
    let spare = card(&user, "spare");
    let pin = spare.right_top() + vec2(0.0, 56.0 * spare.width() / 164.0);
    let stack = card(&user, "scene");
    let first_layer = stack.left_top() + vec2(0.0, 38.0 * stack.width() / 164.0);
    for place in [first_layer, stack.center(), stack.center_bottom() - vec2(0.0, 3.0)] {
        user.drags(pin, place);
        assert_eq!(user.input("scene", "clips"), json!([layers.as_slice(), &[wire("spare")]].concat()));
        user.presses(Modifiers::COMMAND, Key::Z);
    }

    user.selects(&["scene"]);
    user.presses(Modifiers::SHIFT, Key::F);
    let document = user.0.state().session.document();
    let registry = flipwire_graph::Registry::built_in();
    let name = crate::editor::project::scene::layer_name(
        &document,
        registry,
        flipwire_graph::Wire::new("body_transform"),
    );
    let row = user.0.get_by_label("scene input clips 2").rect();
    assert!(user.reads_whole().iter().any(|(text, area)| *text == name && row.intersects(*area)));
}

#[test]
fn a_comment_grows_to_hold_a_note_under_its_title() {
    let mut user = chain();
    user.selects(&["box"]);
    user.taps(Key::C);
    user.types("Swelling");
    user.presses(Modifiers::SHIFT, Key::Enter);
    user.enters("It grows.");
    let note = user.reads_whole().into_iter().find(|(text, _)| text == "It grows.").unwrap().1;
    assert!(user.place("Comment Swelling").y < note.bottom() && note.bottom() < user.place("Node box").y);
}

#[test]
fn among_hundreds_of_tiny_cards_one_is_still_selected_and_dragged_by_the_pointer() {
    let nodes: Json =
        (0..900).map(|index| (format!("n{index}"), json!(["tween", { "to": index }]))).collect();
    let mut project = project(nodes, "n0");
    for index in 0..900 {
        let place = [index % 30, index / 30].map(|step| 400.0 * f64::from(step));
        Arc::make_mut(&mut project.document).set_position(&format!("n{index}"), place);
    }
    let mut user = User::opens(project);
    user.runs("Zoom to fit");
    assert!(user.0.query_by_label("Node n400").is_none());
    let card = user.0.state().node_view.on_screen("n400").unwrap();
    user.points_at(card.center());
    user.drags_by("Node n400", vec2(0.0, 40.0));
    let session = &user.0.state().session;
    assert_eq!(session.selection(), ["n400"]);
    assert!(session.document().position("n400").unwrap()[1] > 5400.0);
}
