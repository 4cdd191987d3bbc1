//! The pad on which a point is dragged.

use eframe::egui::{Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use flipwire_graph::{
    Control, ControlValue,
    kurbo::{Rect, Vec2},
};

use crate::editor::{
    panels::theme,
    preview::{clip, live::binding::Binding, player::Player},
};

const HEIGHT: f32 = 72.0;

/// Returns where the point is dragged to.
pub(super) fn show(ui: &mut Ui, control: &Control, point: Vec2, player: &Player) -> Option<Vec2> {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, format!("Pad of {}", control.name)));
    let inner = area.shrink(5.0);
    let reach = reach(control, player);
    let place = |point: Vec2| {
        let share = [(point.x - reach.x0) / reach.width(), (point.y - reach.y0) / reach.height()];
        inner.lerp_inside(eframe::egui::Vec2::from(share.map(|share| share.clamp(0.0, 1.0) as f32)))
    };
    let painter = ui.painter();
    painter.rect(area, 3.0, theme::BACKGROUND, (1.0, theme::OUTLINE), StrokeKind::Inside);
    painter.hline(area.x_range(), place(Vec2::ZERO).y, (1.0, theme::OUTLINE));
    painter.vline(place(Vec2::ZERO).x, area.y_range(), (1.0, theme::OUTLINE));
    painter.circle(place(point), 4.0, theme::ACCENT, (1.0, theme::TEXT));

    let at = response.interact_pointer_pos().filter(|_| inner.is_positive())?;
    let share = (inner.clamp(at) - inner.min) / inner.size();
    let dragged = Vec2::new(
        reach.x0 + reach.width() * f64::from(share.x),
        reach.y0 + reach.height() * f64::from(share.y),
    );
    let steps = if reach.width() > 10.0 { 1.0 } else { 100.0 };
    Some((dragged * steps).round() / steps).filter(|dragged| *dragged != point)
}

/// What the pad stands for: a direction for keys, a factor for a point that starts as one, and else the canvas.
fn reach(control: &Control, player: &Player) -> Rect {
    let start = if let ControlValue::Vec2(start) = control.start { start } else { Vec2::ZERO };
    let around = |reach: f64| Rect::new(-reach, -reach, reach, reach);
    match Binding::of(control) {
        Some(Binding::Keys(_)) => around(1.0),
        None if start != Vec2::ZERO && start.hypot() < 3.0 => around(2.0).union_pt(start.to_point()),
        _ => player
            .clip
            .as_ref()
            .map_or(around(100.0), |clip| clip::area_of(clip.view))
            .union_pt(start.to_point()),
    }
}
