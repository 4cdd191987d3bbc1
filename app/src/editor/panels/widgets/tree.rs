//! What the rows of trees share: their measures, their buttons, and how a dragged one looks.

use std::{fmt::Debug, hash::Hash};

use eframe::egui::{
    self, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, RichText, Sense, Shape, Stroke,
    StrokeKind, Ui, Vec2, vec2,
};

use crate::editor::panels::theme;

pub(crate) const ROW_HEIGHT: f32 = 21.0;
/// The width of an arrow, an eye or a lock.
pub(crate) const BUTTON: f32 = 18.0;
/// Room for the scroll bar.
pub(crate) const MARGIN: f32 = 5.0;
/// The share of a row's height, at each edge, that stands for the gap beside it.
pub(crate) const EDGE: f32 = 0.25;
pub(crate) const FAINT: Color32 = Color32::from_gray(0x74);
/// However deep a row lies, this much is left for its name.
const MIN_NAME_WIDTH: f32 = 50.0;
const SCROLL_POINTS_A_SECOND: f32 = 240.0;

/// Where the name of a row with this indent begins.
pub(crate) fn left_at(row: Rect, indent: f32) -> f32 {
    let last = row.right() - MARGIN - 2.0 * BUTTON - MIN_NAME_WIDTH;
    (row.left() + BUTTON + indent).min(last.max(row.left() + BUTTON))
}

/// Fills a row that is selected or pointed at, and gives the colour for its buttons that are off.
pub(crate) fn paint_backing(ui: &Ui, row: Rect, is_selected: bool) -> Color32 {
    let is_pointed_at = ui.rect_contains_pointer(row) && !ui.input(|input| input.pointer.any_down());
    if !is_selected && !is_pointed_at {
        return FAINT;
    }
    let fill = if is_selected { theme::ACCENT } else { theme::OUTLINE.gamma_multiply(0.5) };
    ui.painter().rect_filled(row.shrink2(vec2(2.0, 0.5)), 3.0, fill);
    theme::TEXT
}

/// A button of a row, which ends at `right`. Its picture is left to the caller.
pub(crate) fn button(
    ui: &Ui,
    row: Rect,
    right: f32,
    id: impl Hash + Debug,
    verb: &str,
    object: &str,
) -> Response {
    let response =
        ui.interact(row.with_min_x(right - BUTTON).with_max_x(right), ui.id().with(id), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{verb} {object}"))
    });
    response.on_hover_text(verb)
}

/// A line of advice among the rows.
pub(crate) fn note(ui: &mut Ui, text: &str) {
    egui::Frame::new().inner_margin(8).show(ui, |ui| ui.label(RichText::new(text).size(11.5).weak()));
}

pub(crate) fn paint_arrow(painter: &Painter, at: Pos2, is_folded: bool) {
    let way = if is_folded { Vec2::X } else { Vec2::Y };
    let corners = [way * 3.0, way.rot90() * -4.0 - way * 2.5, way.rot90() * 4.0 - way * 2.5];
    painter.add(Shape::convex_polygon(
        corners.map(|corner| at + corner).into(),
        theme::DIM_TEXT,
        Stroke::NONE,
    ));
}

pub(crate) fn paint_eye(painter: &Painter, at: Pos2, is_shut: bool, color: Color32) {
    let stroke = Stroke::new(1.1, color);
    let lid = |way: f32| {
        let point = |step: i8| {
            let across = f32::from(step) / 4.0;
            at + vec2(6.0 * across, way * 3.6 * (1.0 - across * across))
        };
        Shape::line((-4..=4).map(point).collect(), stroke)
    };
    painter.extend([lid(-1.0), lid(1.0)]);
    if is_shut {
        painter.line_segment([at + vec2(-5.0, 5.0), at + vec2(5.0, -5.0)], stroke);
    } else {
        painter.circle_filled(at, 1.8, color);
    }
}

pub(crate) fn paint_pin(painter: &Painter, at: Pos2, color: Color32) {
    painter.circle_filled(at + vec2(0.0, -2.5), 2.8, color);
    painter.line_segment([at, at + vec2(0.0, 5.5)], (1.3, color));
}

/// Marks where dragged rows would land, as a whole row or a line between two, and says `text` beside the pointer.
pub(crate) fn paint_drag(ui: &Ui, mark: Option<Rect>, text: String, pointer: Pos2) {
    if let Some(mark) = mark {
        if mark.height() > 0.0 {
            ui.painter().rect_stroke(
                mark.shrink2(vec2(2.0, 0.0)),
                3.0,
                (1.5, theme::MARKER),
                StrokeKind::Inside,
            );
        } else {
            ui.painter().hline(mark.x_range(), mark.top(), (2.0, theme::MARKER));
            ui.painter().circle_filled(mark.left_top(), 3.0, theme::MARKER);
        }
    }
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, ui.id().with("dragged")));
    let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT);
    let corner = pointer + vec2(18.0, 14.0);
    painter.rect_filled(
        Rect::from_min_size(corner, galley.size()).expand(4.0),
        4.0,
        Color32::from_black_alpha(220),
    );
    painter.galley(corner, galley, theme::TEXT);
}

/// A drag that rests at the top or the bottom of a long list scrolls it.
pub(crate) fn scroll_at_edges(ui: &Ui, pointer: Pos2) {
    let inner = ui.clip_rect().shrink(ROW_HEIGHT / 2.0);
    let beyond = pointer.y - pointer.y.clamp(inner.top(), inner.bottom().max(inner.top()));
    if beyond != 0.0 {
        let step = SCROLL_POINTS_A_SECOND * ui.input(|input| input.stable_dt).min(0.1);
        let at_once = egui::style::ScrollAnimation::none();
        ui.scroll_with_delta_animation(vec2(0.0, -step.copysign(beyond)), at_once);
        ui.ctx().request_repaint();
    }
}
