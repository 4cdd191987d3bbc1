//! The canvas's settings, shown while no node is selected.

use eframe::egui::Ui;
use flipwire_graph::{Canvas, limits};
use serde_json::{Value as Json, json};

use super::{fields::Field, row};
use crate::editor::session::Session;

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let (document, defaults) = (session.document(), Canvas::default());
    ui.heading("Canvas");
    ui.weak("Select a node to edit it.");
    ui.separator();
    let mut setting =
        |key: &str, doc: &str, default: Json, field: &dyn Fn(&mut Ui, &Json) -> Option<Json>| {
            let written = document.canvas_setting(key);
            let (changed, is_reset) =
                row(ui, key, doc, written.is_some(), |ui| field(ui, written.unwrap_or(&default)));
            if changed.is_some() || is_reset {
                session.edit(|document| {
                    document.set_canvas_setting(key, changed);
                    Ok(())
                });
            }
        };
    setting(
        "size",
        "The width and height. Auto fits all that any frame draws.",
        json!(defaults.size),
        &|ui, size| {
            let mut is_auto = size == "auto";
            let range = Some([1.0, limits::CANVAS_SIDE.max() as f64]);
            let typed = (!is_auto)
                .then(|| Field { label: "size", unit: "px", range, is_whole: true }.vec2(ui, size))
                .flatten();
            let is_switched = ui.checkbox(&mut is_auto, "auto").changed();
            typed.or(is_switched.then(|| if is_auto { json!("auto") } else { json!(defaults.size) }))
        },
    );
    let origin = json!([defaults.origin.x, defaults.origin.y]);
    setting("origin", "Where (0, 0) lies, as a fraction of the size.", origin, &|ui, at| {
        Field::plain("origin").vec2(ui, at)
    });
    setting("fps", "Frames a second.", json!(defaults.fps.seconds()), &|ui, fps| {
        Field { range: Some([0.01, 1000.0]), ..Field::plain("fps") }.time(ui, fps)
    });
    setting("background", "What lies behind everything.", json!("transparent"), &|ui, css| {
        Field::plain("background").color(ui, css)
    });
    setting(
        "pixel_art",
        "Keep pixels crisp, and snap sprites to the grid.",
        json!(defaults.pixel_art),
        &|ui, on| Field::plain("pixel_art").toggle(ui, on),
    );
}
