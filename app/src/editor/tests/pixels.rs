//! Ramps, palettes and the handles of pixel effects.

use std::fs;

use super::*;

fn with_selected(nodes: Json, id: &str) -> User {
    let mut user = User::edits(nodes, id);
    user.selects(&[id]);
    user
}

#[test]
fn a_ramps_stops_are_added_dragged_coloured_and_removed() {
    let mut user = with_selected(json!({ "sky": ["gradient", {}] }), "sky");
    let ramp = |user: &User| json!([user.input("sky", "colors"), user.input("sky", "stops")]);
    user.clicks("Ramp of colors");
    assert_eq!(ramp(&user), json!([["#000000", "#808080", "#ffffff"], null]));
    user.sets("Edit colour of colors stop", "red");
    let width = user.place("Stop 3 of colors").x - user.place("Stop 1 of colors").x;
    user.drags_by("Stop 1 of colors", vec2(0.2 * width, 0.0));
    user.drags_by("Stop 2 of colors", vec2(-width, 0.0));
    assert_eq!(ramp(&user), json!([["red", "#000000", "#ffffff"], [0, 0.2, 1]]));
    user.presses(Modifiers::COMMAND, Key::Z);
    user.clicks("Reverse colors");
    assert_eq!(ramp(&user), json!([["#ffffff", "red", "#000000"], [0, 0.5, 0.8]]));
    for _ in 0..2 {
        user.clicks_at(user.place("Stop 1 of colors"), PointerButton::Secondary);
    }
    assert_eq!(ramp(&user), json!([["red", "#000000"], [0.5, 0.8]]));

    user.clicks("Presets of colors");
    user.clicks("Water");
    assert_eq!(ramp(&user), json!([["#0d2b5e", "#15599c", "#2a9ccc", "#d9fbff"], null]));
    user.clicks("Reset colors");
    assert_eq!(ramp(&user), json!([null, null]));
}

#[test]
fn a_dropped_palette_shows_as_swatches_and_an_edit_takes_them_over() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dusk.hex");
    fs::write(&file, "1a1c2c\nef7d57\nffcd75\n").unwrap();
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    user.drops(&[&file]);
    assert!(user.input("box_palette", "source").as_str().unwrap().ends_with("dusk.hex"));
    user.clicks("Colour 3 of colors");
    user.clicks("Move colour of colors earlier");
    assert_eq!(user.input("box_palette", "source"), Json::Null);
    user.clicks("Add a colour to colors");
    user.sets("Edit colour of colors", "lime");
    user.clicks_at(user.place("Colour 1 of colors"), PointerButton::Secondary);
    assert_eq!(user.input("box_palette", "colors"), json!(["#ffcd75", "#ef7d57", "lime"]));

    user.drops(&[&file]);
    assert_eq!(user.ids(), ["box", "box_palette"]);
    assert!(user.input("box_palette", "source").is_string());
}

#[test]
fn a_swap_starts_from_the_colours_that_it_replaces() {
    let nodes =
        json!({ "box": ["rect", {}], "team": ["recolor", { "clip": "@box", "from": ["white", "navy"] }] });
    let mut user = with_selected(nodes, "team");
    user.sets("Edit colour of to", "red");
    assert_eq!(user.input("team", "to"), json!(["red", "#000080"]));
}

#[test]
fn a_swap_takes_its_pictures_colours_and_keeps_them_paired() {
    let nodes = json!({
        "back": ["rect", { "size": 20, "color": "gold" }],
        "dot": ["ellipse", { "size": 9, "color": "navy" }],
        "pip": ["rect", { "size": 2, "color": "red" }],
        "all": ["stack", { "clips": ["@back", "@dot", "@pip"] }],
        "team": ["recolor", { "clip": "@all" }],
    });
    let mut user = with_selected(nodes, "team");
    let pairs = |user: &User| json!([user.input("team", "from"), user.input("team", "to")]);
    user.clicks("Take the picture's");
    assert_eq!(pairs(&user), json!([["#000080", "#ff0000", "#ffd700"], null]));
    user.clicks_at(user.place("Colour 2 of to"), PointerButton::Secondary);
    assert_eq!(pairs(&user), json!([["#000080", "#ffd700"], ["#000080", "#ffd700"]]));
    user.sets("Edit colour of to", "lime");
    user.clicks("Add a colour to from");
    user.clicks_at(user.place("Colour 2 of from"), PointerButton::Secondary);
    assert_eq!(pairs(&user), json!([["#000080", "#ffd700"], ["lime", "#ffd700"]]));
    user.clicks("Colour 2 of from");
    user.sets("Edit colour of to", "pink");
    assert_eq!(user.input("team", "to"), json!(["lime", "pink"]));
    user.clicks("Reset from");
    assert_eq!(pairs(&user), json!([null, null]));
}

#[test]
fn a_gradients_line_and_a_displacement_have_handles() {
    let nodes = json!({ "sky": ["gradient", {}], "push": ["displace", { "clip": "@sky", "map": "@sky", "amount": [30, 20] }] });
    let mut user = with_selected(nodes, "push");
    user.drags_to("Amount", -20.0, 40.0);
    assert_eq!(user.input("push", "amount"), json!([-20, 40]));
    user.selects(&["sky"]);
    user.finds_at("Start", -64.0, 0.0);
    user.drags_to("End", 20.0, 40.0);
    user.finds_at("Start", -64.0, 0.0);
    user.drags_to("Start", -30.0, -20.0);
    assert_eq!([user.input("sky", "start"), user.input("sky", "end")], [json!([-30, -20]), json!([20, 40])]);
}

#[test]
fn a_ramp_shows_before_its_node_is_wired_and_delete_takes_a_stop_and_not_the_node() {
    let mut user = with_selected(json!({ "tint": ["gradient_map", {}] }), "tint");
    user.clicks("Ramp of colors");
    user.clicks("Stop 1 of colors");
    user.taps(Key::Delete);
    assert_eq!(user.input("tint", "colors"), json!(["#808080", "white"]));
}

#[test]
fn stripes_that_are_added_on_a_small_canvas_stay_apart() {
    let mut user = with_selected(json!({ "box": ["rect", {}] }), "box");
    user.0.state_mut().session.change(|document| document.set_canvas_setting("size", Some(json!([64, 64]))));
    user.settles();
    user.runs("Add scanlines");
    assert_eq!(user.input("scanlines", "spacing"), 2);
}
