//! Names the bars, wherever there is room that no key takes.

use eframe::egui::{Align2, FontId, Rangef, Rect, Sense, Ui, WidgetInfo, WidgetType};

use crate::editor::panels::{theme, widgets};

const SIZE: f32 = 11.5;
const MARGIN: f32 = 8.0;
/// In less room than this only the ellipsis would show.
const MIN_WIDTH: f32 = 22.0;

pub(super) struct Label<'a> {
    pub(super) text: &'a str,
    pub(super) row: usize,
    /// Its bar and that bar's repeats.
    pub(super) room: Rect,
    /// Where its keys are on screen, from left to right.
    pub(super) keys: Vec<f32>,
}

/// A name goes in the first gap that holds it, which may lie after its bar if the row is free there.
pub(super) fn show(ui: &Ui, labels: &[Label<'_>]) {
    let seen = ui.clip_rect().x_range();
    for Label { text, row, room, keys } in labels {
        let later = labels.iter().filter(|other| other.row == *row && other.room.left() > room.left());
        let next = later.map(|other| other.room.left()).fold(seen.max, f32::min);
        let inside = keys.iter().copied().filter(|key| room.x_range().contains(*key));
        let stops: Vec<f32> = [room.left()].into_iter().chain(inside).chain([room.right(), next]).collect();
        let gap =
            |&[from, to]: &[f32; 2]| Rangef::new(from.max(seen.min) + MARGIN, to.min(seen.max) - MARGIN);
        let gaps = stops.array_windows().map(gap).filter(|gap| gap.min < room.right() + 2.0 * MARGIN);
        let gaps: Vec<Rangef> = gaps.collect();

        let galley = ui.painter().layout_no_wrap((*text).to_owned(), FontId::proportional(SIZE), theme::TEXT);
        let widest = gaps.iter().max_by(|a, b| a.span().total_cmp(&b.span()));
        let chosen = gaps.iter().find(|gap| gap.span() >= galley.size().x);
        if let Some(gap) = chosen.or(widest.filter(|gap| gap.span() >= MIN_WIDTH)) {
            let place = Rect::from_x_y_ranges(*gap, room.y_range());
            let written = widgets::text(ui, place, Align2::LEFT_CENTER, text, SIZE, theme::TEXT);
            ui.interact(written, ui.id().with((row, room.left().to_bits(), text)), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("Name of {text}")));
        }
    }
}
