//! Picking, handles and drawing.

use super::*;

impl User {
    /// Where a point of the 200 × 200 canvas is on screen.
    pub(super) fn on_canvas(&self, x: f32, y: f32) -> Pos2 {
        let area = self.0.get_by_label("Canvas view").rect();
        let side = area.size().min_elem() - 52.0;
        let corner = (area.center() - vec2(side, side) / 2.0).round();
        corner + vec2(x + 100.0, y + 100.0) * side / 200.0
    }

    pub(super) fn drags_to(&mut self, handle: &str, x: f32, y: f32) {
        self.drags(self.place(handle), self.on_canvas(x, y));
    }

    #[track_caller]
    pub(super) fn finds_at(&self, handle: &str, x: f32, y: f32) {
        assert!(
            self.place(handle).distance(self.on_canvas(x, y)) < 3.0,
            "{handle} is at {:?}",
            self.place(handle)
        );
    }
}

/// The node `inner` and its ports' space are turned a quarter, mirrored and doubled: (x, y) shows at (-2y, -2x).
fn under_a_parent(mut nodes: Json) -> User {
    nodes["all"] = json!(["stack", { "clips": ["@inner"] }]);
    nodes["outer"] = json!(["transform", { "clip": "@all", "rotation": 90, "scale": [-2, 2] }]);
    User::edits(nodes, "outer")
}

#[test]
fn a_click_selects_and_handles_move_turn_and_scale_under_a_parent() {
    let mut user = under_a_parent(
        json!({ "box": ["shape", { "path": "M-10 -10 H10 V10 H-10 Z" }], "inner": ["transform", { "clip": "@box", "position": [10, 0] }] }),
    );
    let inside = user.on_canvas(8.0, -12.0);
    let mut picks = |at: Pos2| {
        user.clicks_at(at, PointerButton::Primary);
        user.0.state().session.selected().map(str::to_owned)
    };
    assert_eq!(
        [picks(inside), picks(inside), picks(inside + vec2(200.0, 0.0))],
        [Some("inner".to_owned()), Some("box".to_owned()), None]
    );

    user.drags(inside, user.on_canvas(8.0 + 30.0, -12.0 + 20.0));
    assert_eq!(user.input("inner", "position"), json!([0, -15]));
    user.finds_at("Scale bottom right", 10.0, -20.0);
    user.drags_to("Scale bottom right", 0.0, -30.0);
    assert!((user.input("inner", "scale").as_f64().unwrap() - 1.5).abs() < 0.02);
    user.drags_to("Rotate", 30.0, -60.0);
    assert_eq!(user.input("inner", "rotation"), 90);
}

#[test]
fn dragging_a_looped_picture_gives_it_a_transform_in_one_undo_step() {
    let mut user = User::edits(
        json!({ "grow": ["tween", { "from": 40 }], "box": ["ellipse", { "size": "@grow" }], "ever": ["loop", { "clip": "@box" }] }),
        "ever",
    );
    let before = user.text();
    user.drags(user.on_canvas(18.0, 18.0), user.on_canvas(50.0, 50.0));
    assert_eq!(user.text(), before);
    user.drags(user.on_canvas(8.0, 0.0), user.on_canvas(38.0, 10.0));
    assert_eq!(
        [user.input("ever_transform", "clip"), user.input("ever_transform", "position")],
        [wire("ever"), json!([30, 10])]
    );
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), before);
}

#[test]
fn a_spline_is_drawn_by_clicks_reshaped_and_passed_through_the_clipboard() {
    let mut user = under_a_parent(
        json!({ "route": ["spline", {}], "dot": ["rect", { "size": 2 }], "inner": ["transform", { "clip": "@dot", "position": "@route" }] }),
    );
    user.selects(&["route"]);
    for (x, y) in [(60.0, 60.0), (0.0, 0.0), (60.0, -60.0)] {
        user.clicks_at(user.on_canvas(x, y), PointerButton::Primary);
    }
    let data = user.input("route", "points").as_str().unwrap().to_owned();
    assert!(
        data.starts_with("M-30 -30 C") && data.ends_with(" 30 -30") && data.matches('C').count() == 2,
        "{data}"
    );
    let middle =
        |user: &User| user.place("Handle before point 2").lerp(user.place("Handle after point 2"), 0.5);
    user.drags_to("Point 2", -20.0, 0.0);
    user.drags_by("Handle after point 2", vec2(-40.0, 0.0));
    assert!(
        user.input("route", "points").as_str().unwrap().contains(" 0 10 C")
            && middle(&user).distance(user.place("Point 2")) < 6.0
    );
    user.clicks_at(user.place("Point 2"), PointerButton::Secondary);
    assert!(user.0.query_by_label("Point 3").is_none());

    user.pastes("\"0,0,10,0,20,0,30,0\"");
    user.clicks_at(user.on_canvas(0.0, -30.0), PointerButton::Primary);
    assert!(
        user.copies().starts_with("\"0,0,5")
            && user.input("route", "points").as_str().unwrap().split(',').count() == 16
    );
}

#[test]
fn a_page_follows_its_corner() {
    let mut user =
        User::edits(json!({ "page": ["page_curl", { "size": [80, 60], "model": "corner" }] }), "page");
    user.selects(&["page"]);
    user.finds_at("Page corner", 80.0, 60.0);
    user.drags_to("Page corner", 10.0, 30.0);
    assert_eq!(user.input("page", "pull"), json!([10, 30]));
    user.finds_at("Page corner", 10.0, 30.0);

    user.clicks("Reset model");
    user.drags_to("Page corner", 0.0, 0.0);
    assert!((user.input("page", "progress").as_f64().unwrap() - 0.5).abs() < 0.011);
}

#[test]
fn a_ropes_pins_and_colliders_are_placed_under_a_parent() {
    let mut user =
        under_a_parent(json!({ "inner": ["rope", { "end": [40, 0], "duration": 0.1, "floor": 30 }] }));
    user.selects(&["inner"]);
    user.drags_to("Rope end", 20.0, -60.0);
    user.drags_to("Floor", -80.0, 0.0);
    assert_eq!([user.input("inner", "end"), user.input("inner", "floor")], [json!([30, -10]), json!(40)]);
    user.clicks("Add round collider");
    user.drags_to("Collider collider", -40.0, 40.0);
    user.drags_to("Size of collider", -40.0, 20.0);
    assert_eq!(
        [user.input("collider", "position"), user.input("collider_shape", "size")],
        [json!([-20, 20]), json!(20)]
    );
    assert_eq!(user.input("inner", "colliders"), json!([wire("collider")]));
}

#[test]
fn a_drawn_stroke_is_written_at_the_pace_it_was_drawn() {
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    user.clicks("Draw");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    user.points_at(user.on_canvas(-80.0, 0.0));
    user.0.event(button(user.on_canvas(-80.0, 0.0), true));
    for (x, steps) in [(-40.0, 1), (0.0, 1), (5.0, 10), (10.0, 10), (15.0, 1)] {
        user.0.event(Event::PointerMoved(user.on_canvas(x, 0.0)));
        user.0.run_steps(steps);
    }
    user.0.event(button(user.on_canvas(15.0, 0.0), false));
    user.0.run_steps(2);
    user.settles();
    let compiled = user.0.state().player.compiled.clone().unwrap();
    let Ok(flipwire_graph::Value::Vec2(pen)) = compiled.value("writing.pen") else {
        panic!("there is no pen")
    };
    assert!(pen.at(0.25).unwrap().x > -1.0 && pen.at(0.9).unwrap().x < 14.0 && pen.at(9.0).unwrap().x > 14.0);

    user.drags(user.on_canvas(0.0, 40.0), user.on_canvas(0.0, 80.0));
    assert_eq!(
        (user.input("writing", "path").as_str().unwrap().matches('M').count(), user.ids().len()),
        (2, 3)
    );
    user.taps(Key::Escape);
    assert!(!user.0.state().viewport.has_tool());
}

#[test]
fn each_overlay_and_a_zoom_change_what_is_drawn_and_not_the_document() {
    let nodes = json!({ "way": ["tween", { "to": [60, 30] }], "box": ["rect", {}], "moved": ["transform", { "clip": "@box", "position": "@way" }], "dot": ["ellipse", { "size": 9, "color": "red" }], "all": ["stack", { "clips": ["@moved", "@dot"] }] });
    let mut user = User::edits(nodes, "all");
    user.selects(&["moved"]);
    let before = user.text();
    let area = user.0.get_by_label("Canvas view").rect();
    let look = |user: &mut User| {
        let whole = user.0.render().unwrap();
        image::imageops::crop_imm(&whole, area.center().x as u32 - 60, area.center().y as u32 - 60, 300, 200)
            .to_image()
    };
    let fitted = look(&mut user);
    user.points_at(area.center());
    user.0.event(Event::Zoom(2.0));
    user.0.run_steps(3);
    let mut last = look(&mut user);
    assert!(last != fitted);
    user.clicks("Show");
    for overlay in ["Checkerboard", "Pixel grid", "Onion skin", "Motion trail", "Wireframe"] {
        user.clicks(overlay);
        user.waits_for(|editor| {
            let options = &editor.player.sampled.as_ref().unwrap().request.options;
            let shown = editor.preferences.overlays;
            (options.onion_skin, options.trail) == (shown.onion_skin, shown.trail)
        });
        let now = look(&mut user);
        assert!(std::mem::replace(&mut last, now) != last, "{overlay}");
    }
    assert_eq!(
        (user.sees().len(), user.0.state().player.sampled.as_ref().unwrap().trail.len(), user.text()),
        (4, 11, before)
    );
}

#[test]
fn a_new_page_takes_the_shape_of_its_art_and_turns_within_the_canvas() {
    let mut user = User::edits(json!({ "art": ["rect", { "size": [300, 200] }] }), "art");
    user.drags(user.pin("art output picture"), user.pin("art output picture") + vec2(0.0, 300.0));
    user.enters("page_curl");
    user.wires("page_curl output picture", "Output input main");
    assert_eq!(user.input("page_curl", "size"), json!([84, 56]));
    for _ in 0..10 {
        user.taps(Key::ArrowRight);
        assert!(user.sees().as_flattened().iter().all(|edge| edge.abs() < 100.0), "{:?}", user.sees());
    }
    user.drags_to("Page corner", 0.0, 0.0);
    assert!((user.input("page_curl", "progress").as_f64().unwrap() - 0.5).abs() < 0.011);
}

#[test]
fn a_books_corner_turns_the_leaf_that_it_is_open_at() {
    let book = json!({ "pages": ["@art", "@art", "@art", "@art"], "size": [80, 60], "spine": [10, -30], "model": "corner", "page": 1 });
    let mut user = User::edits(json!({ "art": ["rect", {}], "book": ["book", book] }), "book");
    user.selects(&["book"]);
    user.finds_at("Page corner", 90.0, 30.0);
    user.drags_to("Page corner", 50.0, 20.0);
    assert!((user.input("book", "page").as_f64().unwrap() - 1.25).abs() < 0.011);
}

#[test]
fn delete_removes_the_spline_point_under_the_pointer_and_not_the_node() {
    let nodes = json!({ "route": ["spline", { "points": "M-50 0 L0 40 L50 0" }], "dot": ["rect", { "size": 2 }], "moved": ["transform", { "clip": "@dot", "position": "@route" }] });
    let mut user = User::edits(nodes, "moved");
    user.selects(&["route"]);
    user.points_at(user.place("Point 2"));
    user.taps(Key::Delete);
    assert!(user.0.query_by_label("Point 3").is_none() && user.ids().len() == 3);
}

#[test]
fn a_stroke_that_was_undone_does_not_come_back_with_the_next() {
    let mut user = User::edits(json!({ "box": ["rect", {}] }), "box");
    user.clicks("Draw");
    [-60.0, 0.0].into_iter().for_each(|x| user.drags(user.on_canvas(x, 0.0), user.on_canvas(x, 50.0)));
    user.presses(Modifiers::COMMAND, Key::Z);
    user.drags(user.on_canvas(60.0, 0.0), user.on_canvas(60.0, 50.0));
    assert_eq!(user.input("writing", "path").as_str().unwrap().matches('M').count(), 2);
}
