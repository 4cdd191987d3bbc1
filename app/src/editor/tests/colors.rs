//! The colour picker, and ramps and curves over a particle's life.

use super::*;

impl User {
    /// A place in a widget, from 0 to 1 each way.
    fn place_in(&self, label: &str, x: f32, y: f32) -> Pos2 {
        self.0.get_by_label(label).rect().lerp_inside(vec2(x, y))
    }

    fn drags_and_escapes(&mut self, from: Pos2, to: Pos2) {
        let before = self.text();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)] {
            self.0.event(event);
            self.0.run_steps(3);
        }
        assert_ne!(self.text(), before);
        self.taps(Key::Escape);
        self.0.event(button(to, false));
        self.0.run_steps(3);
        assert_eq!(self.text(), before);
    }
}

fn two_boxes() -> User {
    let nodes = json!({
        "back": ["rect", { "size": [120, 120], "color": "#12ab34" }],
        "front": ["rect", { "size": [20, 20], "color": "red" }],
        "both": ["stack", { "clips": ["@back", "@front"] }],
    });
    let mut user = User::edits(nodes, "both");
    user.selects(&["front"]);
    user.clicks("Pick color");
    user
}

#[test]
fn a_colour_is_dragged_typed_and_kept_as_a_swatch() {
    let mut user = two_boxes();
    user.drags(user.place("Hue"), user.place_in("Hue", 2.0 / 3.0, 0.5));
    assert_eq!(user.input("front", "color"), "#0000ff");
    user.sets("Hex", "ff8800");
    user.sets("Opacity in percent", "50");
    assert_eq!(user.input("front", "color"), "#ff880080");
    user.clicks("Keep as a swatch");
    user.clicks("Used colour #12ab34");
    assert_eq!(user.input("front", "color"), "#12ab34");
    let square = "Saturation and brightness";
    user.drags_and_escapes(user.place(square), user.place_in(square, 0.1, 0.1));
    assert!(user.0.query_by_label("Hex").is_none());
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.input("front", "color"), "#ff880080");

    let saved = Arc::new(user.text().parse().unwrap());
    let mut user = User::opens(Project { document: saved, home: Home::Nowhere });
    user.clicks("Pick background");
    user.clicks("Swatch #ff880080");
    assert_eq!(user.0.state().session.document().canvas_setting("background").unwrap(), "#ff880080");
    user.clicks_at(user.place("Swatch #ff880080"), PointerButton::Secondary);
    assert!(!user.text().contains("swatches"));
}

#[test]
fn a_colour_that_is_typed_after_a_click_replaces_the_old_one() {
    let mut user = User::edits(json!({ "box": ["rect", { "color": "white" }] }), "box");
    user.selects(&["box"]);
    user.clicks("Edit color");
    user.enters("yellow");
    assert_eq!(user.input("box", "color"), "yellow");
}

#[test]
fn the_eyedropper_takes_the_pictures_own_colour_and_escape_puts_it_down() {
    let mut user = two_boxes();
    user.clicks("Pick from the picture");
    user.points_at(user.on_canvas(40.0, 40.0));
    user.taps(Key::Escape);
    assert!(user.0.query_by_label("Eyedropper").is_none());
    assert_eq!(user.input("front", "color"), "red");

    user.clicks("Pick from the picture");
    // The checkerboard is no part of the picture.
    user.clicks_at(user.on_canvas(80.0, 80.0), PointerButton::Primary);
    assert_eq!(user.input("front", "color"), "red");
    user.clicks_at(user.on_canvas(57.0, -57.0), PointerButton::Primary);
    assert_eq!(user.input("front", "color"), "#12ab34");
    assert_eq!(user.0.state().session.selected(), Some("front"));
}

#[test]
fn a_particles_size_and_colour_follow_its_life_and_its_emitter_has_a_handle() {
    let nodes = json!({
        "box": ["rect", { "size": [10, 10] }],
        "cool": ["tween", { "from": "red", "to": "blue", "duration": 4 }],
        "puff": ["particles", { "clip": "@box", "count": 1, "speed": 0, "variation": 0, "color": "@cool" }],
    });
    let storage = Arc::new(tempfile::tempdir().unwrap());
    let mut user = User::at_size(project(nodes, "puff"), storage, [2400.0, 1500.0]);
    user.taps(Key::Home);
    user.selects(&["puff"]);
    user.drags_and_escapes(user.place("Point 1 of size"), user.place_in("Curve of size", 0.0, 0.1));
    user.drags(user.place("Point 2 of size"), user.place_in("Curve of size", 0.9, 1.2));
    assert_eq!(user.input("puff_size", "keys"), json!([{ "at": 0, "value": 1 }, { "at": 1, "value": 0 }]));
    let before = user.text();
    user.clicks("Close loop");
    assert_eq!(user.text(), before);
    (0..5).for_each(|_| user.taps(Key::ArrowRight));
    assert_eq!(user.sees(), [[-2.5, -2.5, 2.5, 2.5]]);
    user.sets("Edit lifetime", "2.5");
    assert_eq!(user.sees(), [[-4.0, -4.0, 4.0, 4.0]]);

    user.clicks("Ramp of color");
    user.sets("Edit value of color point", "lime");
    user.sets("Edit place of color point", "20");
    assert_eq!(user.input("cool", "keys")[1], json!({ "at": 0.8, "value": "lime" }));
    let tint = user.0.state().player.sampled.as_ref().unwrap().list.quads()[0].colors[0];
    assert_eq!(tint.to_string(), "#00ff00");
    user.clicks_at(user.place("Stop 2 of color"), PointerButton::Secondary);
    assert_eq!(
        user.input("cool", "keys"),
        json!([{ "at": 0, "value": "red" }, { "at": 4, "value": "blue" }])
    );

    user.drags_by("Direction", vec2(48.0, 48.0));
    assert_eq!(user.input("puff", "direction"), 0);
    user.drags_by("Emitter", vec2(60.0, 0.0));
    assert!(user.input("puff", "position")[0].as_f64().unwrap() > 5.0);
}
