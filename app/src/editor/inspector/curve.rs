//! Picks an easing curve from pictures of them.

use eframe::egui::{self, Response, Sense, Ui, Vec2, vec2};
use flipwire_graph::Curve;
use serde_json::Value as Json;

use crate::editor::theme;

const FAMILIES: [&str; 10] =
    ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
const OTHERS: [&str; 3] = ["linear", "steps(4)", "cubic-bezier(0.25, 0.1, 0.25, 1)"];

/// A picture of the current curve, which opens a gallery of the rest.
pub(super) fn picker(ui: &mut Ui, label: &str, current: &str) -> Option<Json> {
    let (button, mut chosen) =
        (picture(ui, current, vec2(34.0, 20.0), &format!("Choose {label}"), false), None);
    egui::Popup::menu(&button).show(|ui| {
        egui::Grid::new("curves").spacing([3.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
            ui.label("");
            ["other"].iter().chain(&FAMILIES).for_each(|family| drop(ui.weak(*family)));
            ui.end_row();
            for (ends, other) in ["in", "out", "in_out"].into_iter().zip(OTHERS) {
                ui.weak(ends);
                for name in
                    [other.to_owned()].into_iter().chain(FAMILIES.map(|family| format!("{family}_{ends}")))
                {
                    if picture(ui, &name, Vec2::splat(44.0), &name, name == current).clicked() {
                        chosen = Some(name.into());
                    }
                }
                ui.end_row();
            }
        });
    });
    chosen
}

fn picture(ui: &mut Ui, name: &str, size: Vec2, label: &str, is_current: bool) -> Response {
    const POINTS: u8 = 48;
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    let fill = if is_current {
        theme::ACCENT
    } else if response.hovered() {
        theme::OUTLINE
    } else {
        theme::WELL
    };
    ui.painter().rect_filled(area, 3.0, fill);
    if let Ok(curve) = name.parse::<Curve>() {
        let inner = area.shrink2(vec2(4.0, size.y * 0.22));
        let point = |share: f32| inner.lerp_inside(vec2(share, 1.0 - curve.at(share.into()) as f32));
        ui.painter_at(area).line(
            (0..=POINTS).map(|step| point(f32::from(step) / f32::from(POINTS))).collect(),
            (1.3, theme::TEXT),
        );
    }
    response.on_hover_text(name)
}
