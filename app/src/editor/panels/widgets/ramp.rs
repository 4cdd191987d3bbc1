//! Colours along a line, with a stop to drag for each.

use eframe::egui::{self, Color32, CursorIcon, Rect, Sense, Shape, Ui, pos2, vec2};
use flipwire_graph::Color;

use super::stops::{StopEdit, Stops, Track};
use crate::editor::panels::theme;

const BAR_HEIGHT: f32 = 22.0;
const STOP_SIDE: f32 = 11.0;
const POINTER_HEIGHT: f32 = 5.0;
const CELLS: u16 = 128;

/// Takes the whole width. A click on the bar adds a stop, a drag moves one, and a right click or Delete
/// removes it.
pub(crate) fn show(ui: &mut Ui, label: &str, stops: &Stops<'_, Color>) -> Option<StopEdit<Color>> {
    let size = vec2(ui.available_width(), BAR_HEIGHT + POINTER_HEIGHT + STOP_SIDE + 2.0);
    let (whole, background) = ui.allocate_exact_size(size, Sense::click());
    background.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Ramp of {label}"))
    });
    let bar = whole.shrink2(vec2(8.0, 0.0)).with_max_y(whole.top() + BAR_HEIGHT);
    super::checkerboard(ui.painter(), bar);
    super::gradient(ui.painter(), bar, [CELLS, 1], |share| (stops.between)(share.x.into()));
    ui.painter().rect_stroke(bar, 0.0, (1.0, theme::OUTLINE), egui::StrokeKind::Outside);

    let track = Track { area: bar, places: stops.places, has_free_ends: stops.has_free_ends };
    let added = track.place_clicked(&background.on_hover_cursor(CursorIcon::Copy));
    let mut edit = added.map(|at| StopEdit::Add { at, value: (stops.between)(at) });
    for (index, (&at, &color)) in stops.places.iter().zip(stops.values).enumerate() {
        let tip = pos2(track.x_of(at), bar.bottom());
        let patch =
            Rect::from_min_size(tip + vec2(-STOP_SIDE / 2.0, POINTER_HEIGHT), egui::Vec2::splat(STOP_SIDE));
        let grip = track.grip(ui, &format!("Stop {} of {label}", index + 1), patch.center());
        let edge = match (index == stops.selected, grip.hovered()) {
            (true, _) => theme::MARKER,
            (_, true) => Color32::WHITE,
            _ => theme::DIM_TEXT,
        };
        let pointer = vec![tip, patch.right_top() + vec2(1.0, 0.0), patch.left_top() - vec2(1.0, 0.0)];
        ui.painter().add(Shape::convex_polygon(pointer, edge, egui::Stroke::NONE));
        super::swatch(ui.painter(), patch, color, edge);
        // A stop that passes another takes its number, and stays the selected one.
        let meant = if grip.dragged() && !grip.drag_started() { stops.selected } else { index };
        edit = track.edit(meant, &grip, |_| None).or(edit);
    }
    let is_deleted = super::delete_key::is_pressed_over(ui, whole) && track.may_remove(stops.selected);
    edit.or(is_deleted.then_some(StopEdit::Remove(stops.selected)))
}
