//! A take in place of the dope sheet: a row of states for each machine, and a row of keys for each control.

mod keys;
mod states;

use eframe::egui::{self, Align, Align2, Layout, Rect, Sense, Ui, UiBuilder, vec2};
use flipwire_graph::Control;

use self::keys::Gesture;
use super::View;
use crate::editor::panels::{theme, widgets};

const ROW_HEIGHT: f32 = 20.0;
const FIELD_WIDTH: f32 = 150.0;

#[derive(Default)]
pub(super) struct TakeRows {
    gesture: Option<Gesture>,
}

impl TakeRows {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let controls = view.player.live.controls();
        let changes = view.player.live_frame().map(|frame| frame.changes.clone()).unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt("take").auto_shrink(false).min_scrolled_height(0.0);
        area.show(ui, |ui| {
            for machine in states::machines(&changes) {
                let (name, lane) = row(ui, view);
                let title = if machine.is_empty() { "states of a script" } else { machine };
                widgets::text(ui, name, Align2::LEFT_CENTER, title, 12.5, theme::LIVE);
                if ui.is_rect_visible(lane) {
                    states::show(&clipped(ui, lane, ("states", machine)), view, machine, &changes);
                }
            }
            let mut lanes: Vec<(&Control, Rect)> = Vec::new();
            for control in &*controls {
                let (name, lane) = row(ui, view);
                if ui.is_rect_visible(lane) {
                    heading(ui, name, control, view);
                }
                lanes.push((control, lane));
            }
            keys::show(ui, view, &lanes, &mut self.gesture);
        });
    }
}

/// Makes room for a row, and returns where its name and its lane lie.
fn row(ui: &mut Ui, view: &View<'_>) -> (Rect, Rect) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    ui.painter().hline(area.x_range(), area.bottom(), (1.0, theme::SEPARATOR));
    let name = Rect::from_x_y_ranges(view.names, area.y_range()).shrink2(vec2(8.0, 0.0));
    (name, Rect::from_x_y_ranges(view.lanes, area.y_range()))
}

fn clipped(ui: &mut Ui, area: Rect, id: impl egui::AsId) -> Ui {
    let mut child = ui.new_child(
        UiBuilder::new().id(egui::Id::new(id)).max_rect(area).layout(Layout::left_to_right(Align::Center)),
    );
    child.shrink_clip_rect(area);
    child
}

/// A control's name, and its value at the playhead.
fn heading(ui: &mut Ui, area: Rect, control: &Control, view: &mut View<'_>) {
    let (name, field) = area.split_left_right_at_x(area.right() - FIELD_WIDTH.min(area.width() * 0.6));
    widgets::text(ui, name, Align2::LEFT_CENTER, &control.name, 12.5, theme::TEXT);
    let ui = &mut clipped(ui, field, ("take field", &control.name));
    widgets::control::field(ui, &format!("Keyed {}", control.name), control, view.session, view.player);
}

impl View<'_> {
    /// Whether the rows are those of a take, be it stored or being recorded.
    pub(super) fn shows_take(&self) -> bool {
        self.player.live.take().is_some() || self.player.live.is_recording()
    }

    /// How far the take goes.
    fn take_end(&self) -> f64 {
        self.player.live.take().map_or(self.player.seconds(), |take| take.seconds)
    }

    /// The way back to the clip's own keys, in place of the summary.
    pub(super) fn show_take_strip(&mut self, ui: &mut Ui, strip: Rect) {
        if self.player.live.take().is_none() {
            return;
        }
        let ui =
            &mut ui.new_child(UiBuilder::new().max_rect(strip).layout(Layout::right_to_left(Align::Center)));
        ui.add_space(6.0);
        if ui.link(egui::RichText::new("Back to the clip's keys").size(11.5)).clicked() {
            self.player.choose_take(self.session, None);
        }
    }
}
