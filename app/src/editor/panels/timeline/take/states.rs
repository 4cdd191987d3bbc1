//! The states that a machine goes through, as bars.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Ui, ecolor::Hsva, vec2};
use flipwire_graph::StateChange;

use super::View;
use crate::editor::panels::{theme, widgets};

/// A narrower bar is painted, but cannot be pointed at.
const MIN_WIDTH: f32 = 3.0;

/// The ids of their nodes.
pub(super) fn machines(changes: &[StateChange]) -> Vec<&str> {
    // Each begins in a state at 0.
    let mut ids: Vec<&str> =
        changes.iter().take_while(|change| change.seconds <= 0.0).map(|change| &*change.node).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// A click on a bar goes to its start.
pub(super) fn show(ui: &Ui, view: &mut View<'_>, machine: &str, changes: &[StateChange]) {
    let lane = ui.max_rect();
    let own: Vec<&StateChange> = changes.iter().filter(|change| *change.node == *machine).collect();
    let ends = own.iter().skip(1).map(|next| next.seconds).chain([view.take_end()]);
    let mut states: Vec<&str> = Vec::new();
    let mut painted_to = f32::NEG_INFINITY;
    for (index, (change, end)) in own.iter().zip(ends).enumerate() {
        let number = states.iter().position(|state| **state == *change.state).unwrap_or_else(|| {
            states.push(&change.state);
            states.len() - 1
        });
        let bar = Rect::from_x_y_ranges(view.axis.x(change.seconds)..=view.axis.x(end), lane.y_range());
        if !bar.is_positive() || !bar.intersects(lane) || bar.right() < painted_to + 1.0 {
            continue;
        }
        painted_to = bar.right();
        ui.painter().rect_filled(bar.shrink2(vec2(0.25, 2.0)), 3.0, color(number));
        if bar.width() < MIN_WIDTH {
            continue;
        }
        let shown = bar.intersect(lane);
        widgets::text(
            ui,
            shown.shrink2(vec2(4.0, 0.0)),
            Align2::LEFT_CENTER,
            &change.state,
            11.5,
            theme::TEXT,
        );
        let response = ui.interact(shown, ui.id().with(index), Sense::CLICK);
        let label = format!("{machine} is {} from {:.2} s", change.state, change.seconds);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        if response.on_hover_text(&label).clicked() && !view.player.live.is_recording() {
            view.player.seek(view.player.first_frame_from(change.seconds));
        }
    }
}

/// Steps of the golden angle keep each state's hue far from those before it.
fn color(number: usize) -> Color32 {
    let hue = (0.62 + 0.618 * number as f32).fract();
    Hsva::new(hue, 0.72, 0.2, 1.0).into()
}
