//! Cards that are out of sight, or too small for their rows to be read. They cost only a few shapes, so that a
//! graph of thousands stays quick.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{
    adapter::{Drawn, Event, PaintThumbnail},
    card::{self, Card},
};
use crate::editor::panels::{theme, widgets};

const TITLE_HEIGHT: f32 = 15.0;
/// A narrower card has no name or pins.
const MIN_LABELLED_WIDTH: f32 = 36.0;
/// A narrower card is only a coloured box.
const MIN_PICTURED_WIDTH: f32 = 16.0;

impl<'a> Drawn<'a> {
    pub(super) fn sketch(
        &mut self,
        ui: &Ui,
        card: &'a Card,
        area: Rect,
        is_selected: bool,
        thumbnail: &PaintThumbnail<'_>,
    ) {
        let zoom = area.width() / card::WIDTH;
        let is_seen = ui.clip_rect().intersects(area);
        let is_labelled = is_seen && area.width() >= MIN_LABELLED_WIDTH;
        if is_seen {
            self.sketch_box(ui, card, area, is_selected);
        }
        let picture = if is_labelled { label(ui, card, area) } else { area.shrink(2.0) };
        if card.has_thumbnail && is_seen && area.width() >= MIN_PICTURED_WIDTH {
            thumbnail(ui.painter(), picture, &card.id);
            self.thumbnails.push(card.id.clone());
        }
        let sides = card
            .inputs
            .iter()
            .map(|row| (row, area.left()))
            .chain(card.outputs.iter().map(|row| (row, area.right())));
        for (index, (row, x)) in sides.enumerate() {
            let at = pos2(x, area.top() + (card::FIRST_PIN + card::ROW_HEIGHT * index as f32) * zoom);
            if is_labelled {
                ui.painter().circle_filled(at, 6.0 * zoom, theme::type_color(row.ty));
                self.grip(ui, &row.pin, Rect::from_center_size(at, vec2(11.0, card::ROW_HEIGHT * zoom)))
                    .on_hover_text(&row.name);
            }
            self.add_pin(row, at);
        }
    }

    fn sketch_box(&mut self, ui: &Ui, card: &Card, area: Rect, is_selected: bool) {
        let color = card.problem.as_ref().map(|(severity, _)| theme::severity_color(*severity));
        let edge = is_selected
            .then_some(Color32::WHITE)
            .or(color)
            .map_or(Stroke::NONE, |color| Stroke::new(1.5, color));
        let rounding = if area.width() < MIN_PICTURED_WIDTH { 0.0 } else { 3.0 };
        ui.painter().rect(area, rounding, card.fill, edge, StrokeKind::Outside);
        let response = ui.interact(area, egui::Id::new(("sketch", &card.id)), Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Node {}", card.title))
        });
        self.events.extend(response.clicked().then(|| Event::Clicked(card.id.clone())));
        self.events.extend(response.dragged().then(|| Event::Dragged(card.id.clone())));
        response.on_hover_ui(|ui| {
            drop(ui.label(format!(
                "{}\n{}",
                card.title,
                card.problem.as_ref().map_or(&card.help, |(_, text)| text)
            )))
        });
        self.cards.push((card.id.clone(), area));
    }
}

/// Writes the card's name and length, and returns the room that is left between them.
fn label(ui: &Ui, card: &Card, area: Rect) -> Rect {
    let (title, body) = area.shrink2(vec2(4.0, 2.0)).split_top_bottom_at_y(area.top() + TITLE_HEIGHT);
    widgets::text(ui, title, Align2::LEFT_CENTER, &card.title, 10.5, Color32::WHITE);
    let foot_height = if body.height() > 32.0 { 11.0 } else { 0.0 };
    let (picture, foot) = body.split_top_bottom_at_y(body.bottom() - foot_height);
    if foot.height() > 0.0 {
        let length = card.outputs.first().map_or("", |row| &row.detail);
        widgets::text(ui, foot, Align2::LEFT_CENTER, length, 9.5, Color32::from_white_alpha(170));
    }
    picture
}
