//! Pictures of easing curves, to pick from.

use eframe::egui::{self, Response, Sense, Ui, Vec2, vec2};
use flipwire_graph::Curve;

use crate::editor::panels::theme;

const FAMILIES: [&str; 10] =
    ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
const ENDS: [&str; 3] = ["in", "out", "in_out"];
const OTHERS: [&str; 3] = ["linear", "steps(4)", "cubic-bezier(0.25, 0.1, 0.25, 1)"];

/// A grid of them all, which is tall and narrow so that it leaves the viewport in sight. Returns the one clicked.
pub(crate) fn gallery(ui: &mut Ui, current: &str) -> Option<String> {
    let mut chosen = None;
    egui::Grid::new("curves").spacing([3.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
        ui.label("");
        ENDS.iter().for_each(|ends| drop(ui.weak(*ends)));
        ui.end_row();
        let families = FAMILIES.map(|family| (family, ENDS.map(|ends| format!("{family}_{ends}"))));
        for (heading, names) in [("other", OTHERS.map(str::to_owned))].into_iter().chain(families) {
            ui.weak(heading);
            for name in names {
                if picture(ui, &name, vec2(48.0, 34.0), &name, name == current).on_hover_text(&name).clicked()
                {
                    chosen = Some(name);
                }
            }
            ui.end_row();
        }
    });
    chosen
}

/// A button that shows the curve called `name`.
pub(crate) fn picture(ui: &mut Ui, name: &str, size: Vec2, label: &str, is_current: bool) -> Response {
    const POINTS: u8 = 48;
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    let fill = if is_current {
        theme::ACCENT
    } else if response.hovered() {
        theme::OUTLINE
    } else {
        theme::BACKGROUND
    };
    ui.painter().rect_filled(area, 3.0, fill);
    if let Ok(curve) = name.parse::<Curve>() {
        let shares = (0..=POINTS).map(|step| f32::from(step) / f32::from(POINTS));
        let points: Vec<Vec2> =
            shares.map(|share| vec2(share, 1.0 - curve.at(share.into()) as f32)).collect();
        let [low, high] = points.iter().fold([0.0, 1.0], |[low, high], at| [at.y.min(low), at.y.max(high)]);
        let place = |at: &Vec2| area.shrink(4.0).lerp_inside(vec2(at.x, (at.y - low) / (high - low)));
        ui.painter().line(points.iter().map(place).collect(), (1.3, theme::TEXT));
    }
    response
}
