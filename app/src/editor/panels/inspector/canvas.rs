//! The canvas's settings and a group's outputs, shown while no node is selected.

use eframe::egui::Ui;
use flipwire_graph::{Canvas, Port, Type, limits};
use serde_json::{Value as Json, json};

use super::{fields::Field, menu, port::icon_button, row::Row, target::Action};
use crate::editor::project::{edits, session::Session};

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let document = session.document();
    let defaults = Canvas::default();
    ui.heading("Canvas");
    ui.weak(document.note().unwrap_or("Select a node to edit it."));
    ui.separator();
    let mut setting =
        |key: &str, ty: Type, doc: &str, default: Json, field: &dyn Fn(&mut Ui, &Json) -> Option<Json>| {
            let written = document.canvas_setting(key);
            let value = written.unwrap_or(&default);
            let is_set = written.is_some();
            let shown = Row { name: key, doc, is_set, is_mixed: false }.show(ui, |ui| field(ui, value));
            let chosen = shown.context_menu(ui, |ui| {
                menu::value_items(ui, &Port::setting(key, &[ty], doc), is_set, true, || Some(value.clone()))
            });
            match shown.inner.map(Action::Set).or(chosen).or(shown.is_reset.then_some(Action::Reset)) {
                Some(Action::Set(value)) => {
                    session.change(|document| document.set_canvas_setting(key, Some(value)))
                }
                Some(_) => session.change(|document| document.set_canvas_setting(key, None)),
                None => {}
            }
        };
    setting(
        "size",
        Type::Vec2,
        "The width and height. Auto fits all that any frame draws.",
        json!(defaults.size),
        &|ui, size| {
            let mut is_auto = size == "auto";
            let range = Some([1.0, limits::CANVAS_SIDE.max() as f64]);
            let typed = (!is_auto)
                .then(|| Field { range, is_whole: true, ..Field::plain("size") }.vec2(ui, size))
                .flatten();
            let is_switched = ui.checkbox(&mut is_auto, "auto").changed();
            typed.or(is_switched.then(|| if is_auto { json!("auto") } else { json!(defaults.size) }))
        },
    );
    let origin = json!([defaults.origin.x, defaults.origin.y]);
    setting("origin", Type::Vec2, "Where (0, 0) lies, as a fraction of the size.", origin, &|ui, at| {
        Field::plain("origin").vec2(ui, at)
    });
    setting("fps", Type::Time, "Frames a second.", json!(defaults.fps.seconds()), &|ui, fps| {
        Field { range: Some([0.01, 1000.0]), ..Field::plain("fps") }.time(ui, fps)
    });
    setting("background", Type::Color, "What lies behind everything.", json!("transparent"), &|ui, css| {
        Field::plain("background").color(ui, css)
    });
    let toggles = [
        ("pixel_art", "Keep pixels crisp, and snap sprites to the grid.", defaults.pixel_art),
        (
            "smooth_edges",
            "Smooth the edges of turned sprites and meshes. Without it, drawing is faster.",
            defaults.smooth_edges,
        ),
        (
            "clean_rotation",
            "Turn and scale pixel art with unbroken outlines. It needs `pixel_art`.",
            defaults.clean_rotation,
        ),
    ];
    for (key, doc, default) in toggles {
        setting(key, Type::Toggle, doc, json!(default), &|ui, on| Field::plain(key).toggle(ui, on));
    }
    if !session.scope().is_empty() {
        group_outputs(ui, session);
    }
}

/// A project's own outputs are in the list of clips.
fn group_outputs(ui: &mut Ui, session: &mut Session) {
    let document = session.document();
    ui.add_space(8.0);
    ui.heading("The group's outputs");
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
