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
    user.0.get_all_by_label("vec2").last().unwrap().click();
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
    user.clicks("Insert a trim");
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
fn outputs_are_added_renamed_and_removed() {
    let mut user = User::edits(json!({ "a": ["rect", {}], "b": ["ellipse", {}] }), "a");
    user.wires("b output picture", "Output input +");
    user.fills("Edit output b", "hit");
    user.taps(Key::Enter);
    user.clicks("Remove output main");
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
    user.clicks("Add a colour");
    assert_eq!(user.input("few", "colors"), json!(["white"]));
    user.selects(&["luck"]);
    user.clicks("Another seed");
    user.runs("Duplicate");
    let copy = user.ids().pop().unwrap();
    assert_eq!([user.input("luck", "seed"), user.input(&copy, "seed")], [5, 6]);
}
