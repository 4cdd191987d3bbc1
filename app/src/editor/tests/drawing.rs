//! The drawing thread, what lies outside the canvas, and the menu bar.

use std::sync::mpsc::{self, Receiver, Sender};

use eframe::{egui::Rect, wgpu};

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The drawing thread waits here each time that it needs a device.
struct Gate {
    /// Lets it through once, with a device or without.
    passes: Sender<bool>,
    devices: Receiver<wgpu::Device>,
}

impl User {
    /// Declare it after the user, so that it opens for good before the editor waits for its thread to end.
    fn draws_through_a_gate(&mut self) -> Gate {
        let (passes, waiting) = mpsc::channel();
        let (made, devices) = mpsc::channel();
        let source = move || {
            waiting.recv().ok().filter(|has_device| *has_device)?;
            let setup = egui_kittest::wgpu::default_wgpu_setup();
            let gpu = egui_kittest::wgpu::create_render_state(setup, Default::default());
            made.send(gpu.device.clone()).unwrap();
            Some((gpu.device, gpu.queue))
        };
        let editor = self.0.state_mut();
        editor.viewport = Viewport::new(Box::new(source), editor.waker.clone());
        Gate { passes, devices }
    }

    /// Where the viewport shows exactly this colour.
    pub(super) fn finds_color(&mut self, color: [u8; 4]) -> Rect {
        self.finds_any(|pixel| pixel == color)
    }

    fn finds_any(&mut self, is_wanted: impl Fn([u8; 4]) -> bool) -> Rect {
        let area = self.0.get_by_label("Canvas view").rect();
        let screen = self.0.render().unwrap();
        let places = screen.enumerate_pixels().filter(|(.., pixel)| is_wanted(pixel.0));
        let places = places.map(|(x, y, _)| Pos2::new(x as f32, y as f32)).filter(|at| area.contains(*at));
        Rect::from_points(&places.collect::<Vec<_>>())
    }

    #[track_caller]
    fn waits_until_gone(&mut self, text: &str) {
        let start = Instant::now();
        while self.0.query_by_label_contains(text).is_some() {
            assert!(start.elapsed() < PATIENCE, "`{text}` never went");
            self.0.step();
        }
    }

    fn canvas(&self) -> [Json; 2] {
        let document = self.0.state().session.document();
        ["size", "origin"].map(|key| document.canvas_setting(key).cloned().unwrap_or_default())
    }
}

fn paint_box(user: &mut User, color: &str) {
    user.0.state_mut().session.edit(|document| Ok(document.set_input("box", "color", Some(color.into()))?));
    user.waits_for(|editor| {
        let sampled = editor.player.sampled.as_ref().unwrap();
        sampled.request.document.node("box").unwrap().input("color") == Some(&json!(color))
            && editor.player.is_current(&editor.session)
            && Arc::ptr_eq(&sampled.request.clip, editor.player.clip.as_ref().unwrap())
    });
}

#[test]
fn while_a_frame_is_held_up_a_menu_opens_and_the_last_picture_follows_the_zoom() {
    let mut user =
        User::in_a_small_window(project(json!({ "box": ["rect", { "size": 40, "color": "red" }] }), "box"));
    let gate = user.draws_through_a_gate();
    gate.passes.send(true).unwrap();
    user.0.run_steps(2);
    user.settles();
    let before = user.finds_color(RED);

    // With its device lost, the thread must come to the gate before it can draw again.
    gate.devices.recv().unwrap().destroy();
    paint_box(&mut user, "lime");
    paint_box(&mut user, "blue");
    user.points_at(before.center());
    user.0.event(Event::Zoom(2.0));
    user.0.run_steps(3);
    assert!((user.finds_color(RED).width() / before.width() - 2.0).abs() < 0.1);
    user.0.get_by_label("File").click();
    user.0.run_steps(3);
    user.0.get_by_label_contains("Save as…");
    assert!(user.0.state().viewport.is_drawing());

    gate.passes.send(true).unwrap();
    user.settles();
    assert!((user.finds_color(BLUE).width() / before.width() - 2.0).abs() < 0.2);

    // With no device to be had, the CPU takes over.
    gate.devices.recv().unwrap().destroy();
    gate.passes.send(false).unwrap();
    paint_box(&mut user, "red");
    user.settles();
    assert!(user.finds_color(RED).is_positive());
}

#[test]
fn what_leaves_the_canvas_shows_dimmed_until_one_click_makes_room_for_every_frame() {
    let nodes = json!({
        "way": ["tween", { "from": [90, 0], "to": [0, -300] }],
        "box": ["rect", { "size": 40, "color": "red" }],
        "moved": ["transform", { "clip": "@box", "position": "@way" }],
    });
    let mut project = project(nodes, "moved");
    Arc::make_mut(&mut project.document).set_canvas_setting("background", Some("blue".into()));
    let mut user = User::in_a_small_window(project);
    user.waits_to_read("This clip is cut off");
    let is_dim_red = |[red, green, blue, _]: [u8; 4]| (70..120).contains(&red) && green < 30 && blue < 30;
    let canvas = user.finds_color(BLUE);
    let dimmed = user.finds_any(is_dim_red);
    assert!(dimmed.width() > 8.0 && (dimmed.left() - canvas.right()).abs() < 4.0, "{dimmed} beside {canvas}");
    // The background ends with the canvas.
    assert!(
        user.finds_any(|[red, green, blue, _]| red < 30 && green < 30 && blue > 70).right()
            < canvas.right() + 4.0
    );

    user.clicks("Fit canvas");
    user.waits_to_read("The canvas is now 130 × 340");
    user.settles();
    let view = user.0.state().player.clip.as_ref().unwrap().view;
    let area = crate::editor::preview::clip::area_of(view).round();
    assert_eq!([area.x0, area.y0, area.x1, area.y1], [-20.0, -320.0, 110.0, 20.0]);
    user.waits_until_gone("This clip is cut off");
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.canvas(), [json!([200, 200]), Json::Null]);
}

#[test]
fn a_fitted_canvas_keeps_its_pixel_grid_holds_the_other_clips_and_leaves_their_own_canvases_alone() {
    let moved = |to: [f64; 2]| json!({ "type": "transform", "in": { "clip": wire("box"), "position": to } });
    let document = json!({
        "format": 1,
        "canvas": { "size": [5, 5], "pixel_art": true },
        "nodes": { "box": { "type": "rect", "in": { "size": 5 } }, "up": moved([0.0, -5.0]), "side": moved([3.0, 0.0]) },
        "outputs": { "hop": "up", "step": "side", "icon": { "wire": "side", "size": [4, 4] } },
    });
    let mut user = User::in_a_small_window(Project {
        document: Arc::new(document.to_string().parse().unwrap()),
        home: Home::Nowhere,
    });
    let icon = |user: &User| user.0.state().session.document().entries("outputs").last().unwrap().1.clone();
    user.runs("fit the canvas to");
    user.waits_to_read("The canvas is now 8 × 10");
    // The origin still lies in the middle of a pixel: at 2.5 of 8, and at 7.5 of 10.
    let shared = [json!([8, 10]), json!([0.3125, 0.75])];
    assert_eq!(user.canvas(), shared);
    assert_eq!(icon(&user), json!({ "wire": "side", "size": [4, 4], "origin": [0.5, 0.5] }));

    user.0.state_mut().player.output = Some("icon".to_owned());
    user.clicks("Fit canvas");
    user.waits_to_read("The canvas of “icon” is now 5 × 5");
    assert_eq!((user.canvas(), &icon(&user)["size"]), (shared, &json!([5, 5])));
}

#[test]
fn an_open_menu_follows_the_pointer_along_the_bar() {
    let mut user = User::in_a_small_window(Project::blank());
    let shows =
        |user: &User| ["Save as…", "Select all"].map(|row| user.0.query_by_label_contains(row).is_some());
    user.points_at(user.place("Edit"));
    assert_eq!(shows(&user), [false, false]);
    user.clicks("File");
    assert_eq!(shows(&user), [true, false]);
    user.points_at(user.place("Edit"));
    assert_eq!(shows(&user), [false, true]);
    user.taps(Key::Escape);
    user.points_at(user.place("File"));
    assert_eq!(shows(&user), [false, false]);
}
