//! Comment frames. The first line of the text is the title, and the rest a note under it. Dragging one by its title
//! carries the nodes inside it along.

use std::sync::Arc;

use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Galley, Id, PointerButton, Rect, Response, Sense, StrokeKind,
    Ui, Vec2, pos2, text::LayoutJob, vec2,
};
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
    project::{
        edits::{self, comments},
        session::Session,
    },
};

const TITLE_HEIGHT: f32 = 30.0;
/// How far below a frame's top its cards begin, if it has a note.
const NOTE_ROOM: f32 = 170.0;
/// Text does not shrink with the zoom past what can be read, so below this a note of three lines no longer fits.
pub(super) const MIN_NOTE_ZOOM: f32 = 0.34;
/// Further out, the cards would cover the title.
const MIN_TITLE_ZOOM: f32 = 0.08;
const MARGIN: f32 = 18.0;
const MIN_SIZE: Vec2 = vec2(120.0, 60.0);

/// A comment, with its area in the node view's own units.
pub(super) struct CommentFrame {
    pub(super) id: String,
    text: String,
    pub(super) area: Rect,
}

impl CommentFrame {
    fn title(&self) -> &str {
        widgets::first_line(&self.text)
    }

    fn note(&self) -> &str {
        self.text.split_once('\n').map_or("", |(_, note)| note.trim())
    }

    /// Returns its title bar, with the note. That may reach down to `cards_top`.
    fn show(&self, ui: &Ui, cards_top: f32, session: &mut Session, camera: Camera) -> Response {
        let shown = camera.rect_to_screen(self.area);
        let title = shown.with_max_y(shown.top() + (TITLE_HEIGHT * camera.zoom).max(16.0));
        let room = shown.with_min_y(title.bottom()).with_max_y(camera.to_screen(pos2(0.0, cards_top)).y);
        let note = self.note_in(ui, room.shrink2(vec2(8.0, 0.0)).size(), camera.zoom);
        let head = title.with_max_y(title.bottom() + note.as_ref().map_or(0.0, |note| note.size().y + 2.0));
        // Wires pass under the words.
        ui.painter().rect_filled(head, 6.0, theme::BACKGROUND.gamma_multiply(0.85));
        ui.painter().rect(shown, 6.0, theme::COMMENT_FILL, (1.0, theme::OUTLINE), StrokeKind::Inside);
        let size = (16.0 * camera.zoom).max(11.5);
        if camera.zoom >= MIN_TITLE_ZOOM {
            let area = title.shrink2(vec2(8.0, 0.0));
            widgets::text(ui, area, Align2::LEFT_CENTER, self.title(), size, Color32::WHITE);
        }
        let is_cut = note.as_ref().map_or(!self.note().is_empty(), |note| note.elided);
        if let Some(note) = note {
            ui.painter().galley(room.min + vec2(8.0, 0.0), note, theme::TEXT);
        }
        let bar = self.part(ui, head, "Comment");
        self.show_remove_button(ui, title, session);
        self.show_resize_grip(ui, session, camera);
        if is_cut { bar.on_hover_text(widgets::prose(self.note())) } else { bar }
    }

    /// As much of the note as fits.
    fn note_in(&self, ui: &Ui, room: Vec2, zoom: f32) -> Option<Arc<Galley>> {
        // Whole sizes only, or zooming fills the font atlas.
        let font = FontId::proportional((16.0 * zoom).round().max(11.0));
        let rows = (room.y / ui.fonts_mut(|fonts| fonts.row_height(&font))) as usize;
        let mut job = LayoutJob::default();
        // What stands between backticks is the name of a node or a port.
        for (words, color) in self.note().split('`').zip([theme::DIM_TEXT, theme::HANDLE_LINE].iter().cycle())
        {
            job.append(words, 0.0, egui::TextFormat::simple(font.clone(), *color));
        }
        job.wrap.max_width = room.x;
        job.wrap.max_rows = rows;
        (rows > 0 && room.x > 0.0 && !self.note().is_empty()).then(|| ui.painter().layout_job(job))
    }

    fn show_remove_button(&self, ui: &Ui, title: Rect, session: &mut Session) {
        let button = title.with_min_x(title.right() - title.height());
        if ui.rect_contains_pointer(title) {
            let font = FontId::proportional(12.0);
            ui.painter().text(button.center(), Align2::CENTER_CENTER, "🗙", font, theme::DIM_TEXT);
        }
        if self.part(ui, button, "Remove comment").clicked() {
            session.change(|document| document.set_entry("comments", &self.id, None));
        }
    }

    fn show_resize_grip(&self, ui: &Ui, session: &mut Session, camera: Camera) {
        let end = camera.to_screen(self.area.max);
        let corner = Rect::from_min_max(end - Vec2::splat(14.0), end);
        let line = [corner.left_bottom() + vec2(3.0, -3.0), corner.right_top() + vec2(-3.0, 3.0)];
        ui.painter().line_segment(line, (1.5, theme::DIM_TEXT));
        let grip = self.part(ui, corner, "Resize comment").on_hover_cursor(CursorIcon::ResizeNwSe);
        if let Some(at) = grip.interact_pointer_pos().filter(|_| grip.dragged_by(PointerButton::Primary)) {
            let size = (camera.to_content(at) - self.area.min).max(MIN_SIZE);
            session.change(|document| place(document, &self.id, Rect::from_min_size(self.area.min, size)));
        }
    }

    fn part(&self, ui: &Ui, area: Rect, name: &str) -> Response {
        let response = ui.interact(area, Id::new((name, &self.id)), Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name} {}", self.title()))
        });
        response
    }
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

    /// A frame that gets its first note grows upwards to hold it.
    pub(super) fn write_comment(&self, id: &str, text: &str, session: &mut Session) {
        let frame = all(&session.document()).into_iter().find(|frame| frame.id == id);
        session.change(|document| {
            edits::set_field(document, "comments", id, "text", Some(text.into()));
            if let Some(CommentFrame { area, .. }) =
                frame.filter(|frame| frame.note().is_empty() && text.contains('\n'))
            {
                place(document, id, area.with_min_y(area.top().min(self.top_of_cards_in(area) - NOTE_ROOM)));
            }
        });
    }

    /// Where the highest card in a frame begins, or else the frame's bottom.
    fn top_of_cards_in(&self, frame: Rect) -> f32 {
        let inside = self.cards.iter().filter(|card| self.is_in(card, frame));
        inside.map(|card| self.area_of(card).top()).fold(frame.bottom(), f32::min)
    }

    pub(super) fn show_frames(&mut self, ui: &Ui, session: &mut Session, camera: Camera) {
        for frame in all(&session.document()) {
            let bar = frame.show(ui, self.top_of_cards_in(frame.area), session, camera);
            let CommentFrame { id, text, area } = frame;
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
