//! The canvas's settings and the outputs, shown while no node is selected.

use eframe::egui::Ui;
use flipwire_graph::{Canvas, limits};
use serde_json::{Value as Json, json};

use super::{fields::Field, port::icon_button, row};
use crate::editor::project::{edits, session::Session};

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let document = session.document();
    let defaults = Canvas::default();
    ui.heading("Canvas");
    ui.weak(document.note().unwrap_or("Select a node to edit it."));
    ui.separator();
    let mut setting =
        |key: &str, doc: &str, default: Json, field: &dyn Fn(&mut Ui, &Json) -> Option<Json>| {
            let written = document.canvas_setting(key);
            let (changed, is_reset) =
                row(ui, key, doc, written.is_some(), |ui| field(ui, written.unwrap_or(&default)));
            if changed.is_some() || is_reset {
                session.change(|document| document.set_canvas_setting(key, changed));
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
    setting(
        "smooth_edges",
        "Smooth the edges of turned sprites and meshes. Without it, drawing is faster.",
        json!(defaults.smooth_edges),
        &|ui, on| Field::plain("smooth_edges").toggle(ui, on),
    );
    outputs(ui, session);
}

fn outputs(ui: &mut Ui, session: &mut Session) {
    let document = session.document();
    let is_in_group = !session.scope().is_empty();
    ui.add_space(8.0);
    ui.heading(if is_in_group { "The group's outputs" } else { "Outputs" });
    ui.weak("Wire a node to the Output card to add one.");
    for (name, _) in document.outputs() {
        ui.horizontal(|ui| {
            if icon_button(ui, "🗙", &format!("Remove output {name}")) {
                session.change(|document| document.set_output(name, None));
            }
            if let Some(new_name) = Field::plain(&format!("output {name}")).text(ui, &name.into(), 0.0) {
                session.edit(|document| {
                    edits::rename_entry(
                        document,
                        "outputs",
                        name,
                        new_name.as_str().unwrap_or_default().trim(),
                    )
                });
            }
        });
    }
}
