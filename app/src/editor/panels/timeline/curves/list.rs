//! The list that chooses which tracks are plotted, and tells their colours.

use std::collections::BTreeSet;

use eframe::egui::{self, Color32, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use flipwire_graph::Value;

use crate::editor::{
    panels::{
        theme,
        timeline::{View, names},
    },
    project::{sheet::Track, track_id::TrackId},
};

/// Tracks take these in turn. Each has one for a number or an x, and one for a y.
const COLORS: [[Color32; 2]; 5] = [
    theme::COMPONENTS,
    [Color32::from_rgb(0x6f, 0xb7, 0xff), Color32::from_rgb(0xd8, 0xd8, 0x78)],
    [Color32::from_rgb(0xd0, 0x98, 0xf5), Color32::from_rgb(0x5f, 0xd8, 0xd0)],
    [Color32::from_rgb(0xff, 0xa8, 0x5c), Color32::from_rgb(0x9c, 0xa4, 0xff)],
    [Color32::from_rgb(0x58, 0xd0, 0xb0), Color32::from_rgb(0xf5, 0x90, 0xc8)],
];

/// Those of the sheet's track with this index.
pub(super) fn colors(index: usize) -> [Color32; 2] {
    COLORS[index % COLORS.len()]
}

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, plotted: &mut BTreeSet<TrackId>) {
    let sheet = view.sheet.clone();
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    list.show_rows(ui, view.row_height, sheet.tracks.len(), |ui, shown| {
        for index in shown {
            let track = &sheet.tracks[index];
            let (cell, _) =
                ui.allocate_exact_size(vec2(ui.available_width(), view.row_height), Sense::hover());
            if view.is_selected(track) {
                ui.painter().rect_filled(cell, 0.0, theme::ACCENT.gamma_multiply(0.22));
            }
            let is_plotted = plotted.contains(&track.id);
            if switch(ui, cell, track, colors(index), is_plotted) && !plotted.remove(&track.id) {
                plotted.insert(track.id.clone());
            }
            let begins_part = sheet.tracks[..index].last().is_none_or(|above| above.part != track.part);
            view.show_track_name(ui, cell, track, begins_part);
        }
    });
}

/// A box that has the track's colours while it is plotted. Returns whether it was clicked.
fn switch(ui: &Ui, cell: Rect, track: &Track, colors: [Color32; 2], is_plotted: bool) -> bool {
    let area = cell.with_max_x(cell.left() + names::SIGN_WIDTH);
    let response = ui.interact(area, ui.id().with((&track.id, "plot")), Sense::click());
    let label = format!("Plot {}", track.title());
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_plotted, &label));
    let square = Rect::from_center_size(area.center(), Vec2::splat(10.0));
    if is_plotted {
        let is_pair = track.motion().is_some_and(|motion| matches!(motion.value, Value::Vec2(_)));
        let (left, right) = square.split_left_right_at_fraction(0.5);
        ui.painter().rect_filled(left, 0.0, colors[0]);
        ui.painter().rect_filled(right, 0.0, colors[usize::from(is_pair)]);
    }
    let edge = if response.hovered() { Color32::WHITE } else { theme::DIM_TEXT.gamma_multiply(0.6) };
    ui.painter().rect_stroke(square, 1.0, (1.0, edge), StrokeKind::Outside);
    response.on_hover_text(label).clicked()
}
