//! Comment frames. Dragging one by its title carries the nodes inside it along.

use eframe::egui::{self, Align2, CursorIcon, Id, PointerButton, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use flipwire_graph::{Document, kurbo};

use super::{
    NodeView,
    gestures::Gesture,
    popups::{Named, Popup},
};
use crate::editor::{
    panels::{
        theme,
        widgets::{self, camera::Camera},
    },
    project::{edits::comments, session::Session},
};

const TITLE_HEIGHT: f32 = 30.0;
const MARGIN: f32 = 18.0;
const MIN_SIZE: Vec2 = vec2(120.0, 60.0);

/// A comment, with its area in the node view's own units.
pub(super) struct CommentFrame {
    pub(super) id: String,
    text: String,
    pub(super) area: Rect,
}

pub(super) fn all(document: &Document) -> Vec<CommentFrame> {
    let frame = |comments::Comment { id, text, area }| {
        let area = Rect::from_x_y_ranges(area.x0 as f32..=area.x1 as f32, area.y0 as f32..=area.y1 as f32);
        CommentFrame { id, text, area }
    };
    comments::all(document).into_iter().map(frame).collect()
}

pub(super) fn place(document: &mut Document, id: &str, area: Rect) {
    comments::place(document, id, to_kurbo(area));
}

fn to_kurbo(area: Rect) -> kurbo::Rect {
    kurbo::Rect::new(area.left().into(), area.top().into(), area.right().into(), area.bottom().into())
}

impl NodeView {
    /// Frames the selection, or else some empty room, and asks for its text.
    pub(crate) fn add_comment(&mut self, session: &mut Session, pointer: Option<egui::Pos2>) {
        let empty = Rect::from_min_size(self.spot(pointer).map(|at| at as f32).into(), vec2(320.0, 200.0));
        let mut area = if session.selection().is_empty() {
            empty
        } else {
            self.extent(session.selection()).expand(MARGIN)
        };
        area.min.y -= TITLE_HEIGHT;
        let added = session.edit(|document| Ok(comments::add(document, to_kurbo(area))));
        self.popup = added.map(|id| Popup::Naming {
            what: Named::Comment(id, area.min),
            text: "Comment".to_owned(),
            is_new: true,
        });
    }

    pub(super) fn show_frames(&mut self, ui: &Ui, session: &mut Session, camera: Camera) {
        for CommentFrame { id, text, area } in all(&session.document()) {
            let shown = camera.rect_to_screen(area);
            let title = shown.with_max_y(shown.top() + (TITLE_HEIGHT * camera.zoom).max(14.0));
            ui.painter().rect(shown, 6.0, theme::COMMENT_FILL, (1.0, theme::OUTLINE), StrokeKind::Inside);
            widgets::text(
                ui,
                title.shrink2(vec2(8.0, 0.0)),
                Align2::LEFT_CENTER,
                &text,
                (16.0 * camera.zoom).max(10.0),
                theme::TEXT,
            );
            let part = |area: Rect, name: &str| {
                let response = ui.interact(area, Id::new((name, &id)), Sense::click_and_drag());
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name} {text}"))
                });
                response
            };
            let bar = part(title, "Comment");
            let close = title.with_min_x(title.right() - title.height());
            if ui.rect_contains_pointer(title) {
                ui.painter().text(
                    close.center(),
                    Align2::CENTER_CENTER,
                    "🗙",
                    egui::FontId::proportional(12.0),
                    theme::DIM_TEXT,
                );
            }
            if part(close, "Remove comment").clicked() {
                session.change(|document| document.set_entry("comments", &id, None));
            }
            let corner = Rect::from_min_max(shown.max - Vec2::splat(14.0), shown.max);
            ui.painter().line_segment(
                [corner.left_bottom() + vec2(3.0, -3.0), corner.right_top() + vec2(-3.0, 3.0)],
                (1.5, theme::DIM_TEXT),
            );
            let grip = part(corner, "Resize comment").on_hover_cursor(CursorIcon::ResizeNwSe);
            if let Some(at) = grip.interact_pointer_pos().filter(|_| grip.dragged_by(PointerButton::Primary))
            {
                let resized = Rect::from_min_size(area.min, (camera.to_content(at) - area.min).max(MIN_SIZE));
                session.change(|document| place(document, &id, resized));
            }
            let inside = || self.cards.iter().filter(|card| self.is_in(card, area));
            if bar.double_clicked() {
                self.popup = Some(Popup::Naming { what: Named::Comment(id, area.min), text, is_new: true });
            } else if bar.clicked() {
                session.select(inside().map(|card| card.id.clone()));
            } else if let Some(from) = ui
                .input(|input| input.pointer.press_origin())
                .filter(|_| bar.drag_started_by(PointerButton::Primary))
            {
                let cards = inside().map(|card| (card.id.clone(), self.area_of(card).min)).collect();
                self.gesture =
                    Some(Gesture::Moving { from: camera.to_content(from), cards, frame: Some((id, area)) });
            }
        }
    }
}
