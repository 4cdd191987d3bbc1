//! The inspector, problems, help and the palette.

use super::*;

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
    user.0.get_all_by_label("pair (x, y)").last().unwrap().click();
    user.0.run_steps(4);
    assert_eq!(user.input("tween", "to"), json!([1, 1]));
    user.clicks("Reset to");
    assert_eq!(user.input("tween", "to"), Json::Null);

    // Clicking another node ends the edit, which must not be lost or go to that node.
    user.fills("Edit name", "slide");
    user.clicks("Node wave");
    assert_eq!(user.input("slide", "duration"), "1/30");
    assert_eq!(user.0.state().session.selected(), Some("wave"));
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
    user.waits_to_read("clip: this clip is endless");
    user.clicks("1 problem");
    user.0.get_by_label_contains("node `back`, port `clip`").click();
    user.0.run_steps(4);
    // The inspector offers what Problems does.
    let buttons: Vec<_> =
        user.0.get_all_by_label("Insert a trim").map(|button| button.rect().center()).collect();
    assert_eq!(buttons.len(), 2);
    user.clicks_at(buttons.into_iter().min_by_key(|at| at.y as i32).unwrap(), PointerButton::Primary);
    user.waits_for(|editor| editor.player.clip_error.is_none());
    assert_eq!(quads_playing(user.0.state()), 3);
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
fn a_curve_is_picked_from_pictures() {
    let mut user = User::edits(json!({ "grow": ["tween", {}], "box": ["rect", { "size": "@grow" }] }), "box");
    user.selects(&["grow"]);
    user.clicks("Choose curve");
    user.clicks("bounce_out");
    assert_eq!(user.input("grow", "curve"), "bounce_out");
}

#[test]
fn menus_show_shortcuts_the_palette_finds_nodes_and_help_covers_each_port() {
    let mut user =
        User::edits(json!({ "box": ["rect", {}], "moved": ["transform", { "clip": "@box" }] }), "moved");
    user.runs("go to mov");
    user.clicks("Node");
    user.clicks("Bypass M");
    assert!(user.text().contains("bypass"));
    user.taps(Key::F1);
    for port in &flipwire_graph::Registry::built_in().get("transform").unwrap().ports {
        user.0.get_by_label(&port.doc.replace('`', ""));
    }
}

#[test]
fn a_groups_outputs_are_added_renamed_and_removed() {
    let mut user = User::edits(json!({ "a": ["rect", {}], "b": ["ellipse", {}] }), "a");
    user.selects(&["a", "b"]);
    user.presses(Modifiers::COMMAND, Key::G);
    user.taps(Key::Enter);
    user.wires("b output picture", "Output input +");
    user.fills("Edit output b", "hit");
    user.taps(Key::Enter);
    let first = user.0.state().session.document().outputs().next().unwrap().0.to_owned();
    user.clicks(&format!("Remove output {first}"));
    assert_eq!(
        user.0.state().session.document().entries("outputs").collect::<Vec<_>>(),
        [(&"hit".to_owned(), &json!("b"))]
    );
}

#[test]
fn seeds_are_fresh_and_a_palette_grows() {
    let nodes = json!({ "dot": ["ellipse", {}], "few": ["palette", { "clip": "@dot" }], "luck": ["random", { "seed": 4 }] });
    let mut user = User::edits(nodes, "few");
    user.selects(&["few"]);
    user.clicks("Add a colour to colors");
    // It starts from the sixteen colours that it showed.
    assert_eq!(user.input("few", "colors").as_array().unwrap().len(), 17);
    user.selects(&["luck"]);
    user.clicks("Another seed");
    user.runs("Duplicate");
    let copy = user.ids().pop().unwrap();
    assert_eq!([user.input("luck", "seed"), user.input(&copy, "seed")], [5, 6]);
}

impl User {
    #[track_caller]
    fn chooses_for(&mut self, field: &str, item: &str) {
        self.clicks_at(self.place(field), PointerButton::Secondary);
        // The timeline has a button with the name of one item.
        let items = self.0.get_all_by_label(item).map(|item| item.rect().center());
        let nearest = items.min_by_key(|at| at.distance(self.place(field)) as i32).unwrap();
        self.clicks_at(nearest, PointerButton::Primary);
    }

    #[track_caller]
    pub(super) fn sets(&mut self, field: &str, text: &str) {
        self.fills(field, text);
        self.taps(Key::Enter);
    }
}

#[test]
fn a_fields_menu_keys_copies_pastes_unwires_and_resets() {
    let nodes = json!({
        "box": ["rect", {}],
        "spin": ["tween", { "to": 90 }],
        "moved": ["transform", { "clip": "@box", "rotation": "@spin", "position": [3, 4] }],
    });
    let mut user = User::edits(nodes, "moved");
    user.selects(&["moved"]);
    user.chooses_for("Edit position x", "Set key");
    (0..5).for_each(|_| user.taps(Key::ArrowRight));
    user.chooses_for("Edit position y", "Set key");
    assert_eq!(user.input("moved_position", "keys")[1], json!({ "at": 0.5, "value": [3, 4] }));
    user.chooses_for("Edit position y", "Remove key");
    assert_eq!(user.input("moved_position", "keys").as_array().unwrap().len(), 1);
    user.sets("Edit position x", "8");
    user.chooses_for("Edit position x", "Remove all keys");
    assert_eq!((user.input("moved", "position"), user.ids().len()), (json!([8, 4]), 3));

    user.chooses_for("Edit position x", "Copy value");
    user.chooses_for("Edit scale", "Paste value");
    assert_eq!(user.input("moved", "scale"), json!([8, 4]));
    user.chooses_for("Edit scale x", "Reset");
    assert_eq!(user.input("moved", "scale"), Json::Null);

    user.chooses_for("⬅ spin", "Unwire");
    assert_eq!(user.input("moved", "rotation"), 45);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.chooses_for("⬅ spin", "Go to the source");
    assert_eq!(user.0.state().session.selected(), Some("spin"));
}

#[test]
fn several_nodes_are_edited_and_keyed_together() {
    let nodes = json!({
        "box": ["rect", {}],
        "a": ["transform", { "clip": "@box", "position": [1, 2], "rotation": 10 }],
        "b": ["transform", { "clip": "@box", "position": [5, 6] }],
        "both": ["stack", { "clips": ["@a", "@b"] }],
    });
    let mut user = User::edits(nodes, "both");
    user.selects(&["a", "b"]);
    user.waits_to_read("rotation ≠");
    // That is what `b` has already.
    user.sets("Edit rotation", "0");
    assert_eq!([user.input("a", "rotation"), user.input("b", "rotation")], [0, 0]);
    assert!(user.0.query_by_label("rotation ≠").is_none());
    user.sets("Edit position x", "30");
    assert_eq!([user.input("a", "position"), user.input("b", "position")], [json!([30, 2]), json!([30, 6])]);

    let before = user.text();
    user.clicks("Animate position");
    assert_eq!(["a_position", "b_position"].map(|id| user.input(id, "keys")[0]["value"][1].clone()), [2, 6]);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), before);
}

#[test]
fn a_shared_value_says_with_whom_and_can_be_made_its_own() {
    let part = json!(["transform", { "clip": "@box", "scale": "@again" }]);
    let nodes = json!({
        "box": ["rect", {}],
        "grow": ["keyframes", { "keys": [{ "at": 0, "value": 1 }, { "at": 1, "value": 2 }] }],
        "again": ["loop", { "clip": "@grow" }],
        "a": part, "b": part, "c": part,
        "all": ["stack", { "clips": ["@a", "@b", "@c"] }],
    });
    let mut user = User::edits(nodes, "all");
    user.selects(&["a"]);
    user.waits_to_read("Shared with b and c");
    user.clicks("Make scale its own");
    user.sets("Edit scale", "5");
    let first = |user: &User, id| user.input(id, "keys")[0]["value"].clone();
    assert_eq!([first(&user, "grow"), first(&user, "grow_2")], [1, 5]);
    assert_eq!([user.input("a", "scale"), user.input("again_2", "clip")], [wire("again_2"), wire("grow_2")]);

    user.runs("go to grow");
    user.waits_to_read("changes each of these");
    user.clicks("Make c (scale) its own");
    assert_eq!([user.input("b", "scale"), user.input("c", "scale")], [wire("again"), wire("again_3")]);
    assert!(user.0.query_by_label_contains("Shared").is_none());
}

#[test]
fn a_text_becomes_a_number_that_is_keyed_and_counts() {
    let mut user = User::edits(json!({ "score": ["text", { "text": "5" }] }), "score");
    user.selects(&["score"]);
    assert!(user.0.query_by_label("Animate text").is_none());
    user.clicks("Type of text");
    user.0.get_all_by_label("number").last().unwrap().click();
    user.0.run_steps(4);
    assert!(user.place("Edit suffix").y < user.place("Edit font").y);
    user.clicks("Animate text");
    (0..10).for_each(|_| user.taps(Key::ArrowRight));
    user.sets("Edit text", "1000");
    assert_eq!(user.sees().len(), 4);
    (0..5).for_each(|_| user.taps(Key::ArrowLeft));
    assert_eq!(user.sees().len(), 3);
}

#[test]
fn every_page_fits_a_small_window_and_names_no_type_as_files_do() {
    let long = |default: &Json| match default {
        Json::Array(items) if items.iter().all(Json::is_number) => json!([-1234.56789, -1234.56789]),
        other => other.clone(),
    };
    let specs: Vec<_> = flipwire_graph::Registry::built_in().iter().collect();
    let node = |spec: &flipwire_graph::NodeSpec| {
        let ports: Json =
            spec.ports.iter().filter_map(|port| Some((&port.name, long(port.default.as_ref()?)))).collect();
        json!([spec.id, ports])
    };
    let mut nodes: Json =
        specs.iter().enumerate().map(|(index, spec)| (format!("n{index}"), node(spec))).collect();
    nodes["box"] = json!(["rect", {}]);
    let storage = Arc::new(tempfile::tempdir().unwrap());
    let mut user = User::at_size(project(nodes, "box"), storage, [1280.0, 720.0]);
    let left = user.0.get_by_label("Canvas view").rect().right();
    for (index, spec) in specs.iter().enumerate() {
        user.0.state_mut().session.select([format!("n{index}")]);
        user.0.run_steps(3);
        let top = user.0.get_all_by_label("Edit name").next().unwrap().rect().top();
        let on_the_page = |rect: eframe::egui::Rect| rect.left() > left && rect.top() >= top;
        for widget in user.0.query_all_by_label_contains("").filter(|widget| on_the_page(widget.rect())) {
            let node = egui_kittest::kittest::NodeT::accesskit_node(&widget);
            let text = node.label().or(node.value()).unwrap_or_default();
            assert!(widget.rect().right() <= 1280.0, "`{text}` sticks out of {}", spec.id);
            assert!(!text.contains("vec2") && text != "num", "`{text}` in {}", spec.id);
        }
    }
}
