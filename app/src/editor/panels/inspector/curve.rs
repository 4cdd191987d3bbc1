//! Picks an easing curve, or a key's tangent.

use eframe::egui::{self, Ui, Vec2, vec2};
use serde_json::Value as Json;

use crate::editor::{panels::widgets::easing, project::edits::keys::shape::Shape};

const BUTTON_SIZE: Vec2 = vec2(34.0, 20.0);

/// A picture of the current curve, which opens a gallery of the rest.
pub(super) fn picker(ui: &mut Ui, label: &str, current: &str) -> Option<Json> {
    let button =
        easing::picture(ui, current, BUTTON_SIZE, &format!("Choose {label}"), false).on_hover_text(current);
    egui::Popup::menu(&button).show(|ui| easing::gallery(ui, current))?.inner.map(Json::from)
}

/// As [`picker`], for a key, which may have a tangent instead.
pub(super) fn key_picker(ui: &mut Ui, label: &str, current: &Shape) -> Option<Shape> {
    let likeness = match current {
        Shape::Linear => "linear",
        Shape::Smooth | Shape::Broken => "sine_in_out",
        Shape::Held => "steps(1)",
        Shape::Curve(name) => name,
    };
    let button = easing::picture(ui, likeness, BUTTON_SIZE, &format!("Choose {label}"), false)
        .on_hover_text(current.name());
    let menu = egui::Popup::menu(&button).show(|ui| {
        let tangent = ui.horizontal(|ui| {
            let clicked = Shape::TANGENTS
                .into_iter()
                .filter(|shape| ui.selectable_label(shape == current, shape.name()).clicked());
            clicked.last()
        });
        easing::gallery(ui, current.name()).map(Shape::Curve).or(tangent.inner)
    });
    menu?.inner
}
