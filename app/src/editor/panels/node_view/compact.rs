//! Cards that are too small for their rows to be read. They cost only a few shapes.

use std::sync::Arc;

use eframe::egui::{
    self, Align, Align2, Color32, FontId, Galley, Rect, Sense, Stroke, StrokeKind, Ui, pos2, text::LayoutJob,
    vec2,
};
use flipwire_graph::Severity;

use super::{
    adapter::{Drawn, Event, PaintThumbnail},
    card::{self, Card},
};
use crate::editor::panels::{theme, widgets};

/// A name is written in the first of these sizes at which its longest word fits.
const NAME_SIZES: [f32; 4] = [11.0, 10.0, 9.0, 8.0];
/// How much wider than its card a name may be. It then reaches into the gaps on both sides.
const NAME_OVERHANG: f32 = 1.2;
/// A narrower card has no name or pins.
pub(super) const MIN_LABELLED_WIDTH: f32 = 26.0;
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
        if card.has_thumbnail && is_seen && area.width() >= MIN_PICTURED_WIDTH && picture.height() >= 6.0 {
            thumbnail(ui.painter(), picture, &card.id);
            self.thumbnails.push(card.id.clone());
        }
        if is_labelled {
            mark_live(ui, card, area);
            mark_problem(ui, card, area);
        }
        let sides = card
            .inputs
            .iter()
            .map(|row| (row, area.left()))
            .chain(card.outputs.iter().map(|row| (row, area.right())));
        for (index, (row, x)) in sides.enumerate() {
            let at = pos2(x, area.top() + (card::FIRST_PIN + card::ROW_HEIGHT * index as f32) * zoom);
            // A stack of hundreds of layers reaches far out of view.
            if is_labelled && ui.clip_rect().expand(card::ROW_HEIGHT).contains(at) {
                ui.painter().circle_filled(at, 6.0 * zoom, theme::type_color(row.ty));
                self.grip(ui, &row.pin, Rect::from_center_size(at, vec2(11.0, card::ROW_HEIGHT * zoom)))
                    .on_hover_text(row.shown_name());
            }
            self.pins.push((row, at));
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
            let problem = card.problem.as_ref().map(|(_, text)| text);
            let detail = problem.or(card.player_obstacle.as_ref()).unwrap_or(&card.help);
            ui.label(format!("{}\n{detail}", card.title));
        });
        self.cards.push((card.id.clone(), area));
    }
}

/// In the bottom corner, in place of the length.
fn mark_live(ui: &Ui, card: &Card, area: Rect) {
    if card.is_live {
        widgets::live_mark(
            ui,
            Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(21.0, 10.0), area.shrink(1.0)),
            &card.id,
        );
    }
}

/// There is no room for the message, which the card's tooltip has.
fn mark_problem(ui: &Ui, card: &Card, area: Rect) {
    let problem = card.problem.as_ref().map(|(severity, message)| (*severity, message));
    let obstacle = card.player_obstacle.as_ref().map(|why| (Severity::Warning, why));
    let Some((severity, message)) = problem.or(obstacle) else { return };
    let font = FontId::proportional(13.0);
    let color = theme::severity_color(severity);
    // The mark of a live card has the other corner.
    let corner = if card.is_live { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
    let sign = ui.painter().text(corner.pos_in_rect(&area.shrink(2.0)), corner, "⚠", font, color);
    let response = ui.interact(sign, egui::Id::new(("problem", &card.id)), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, message));
}

/// Writes the card's name and length, and returns the room that is left between them.
fn label(ui: &Ui, card: &Card, area: Rect) -> Rect {
    let name = name(ui, &card.title, area);
    let (_, body) = area.shrink2(vec2(3.0, 2.0)).split_top_bottom_at_y(area.top() + name.size().y + 3.0);
    ui.painter().galley(area.center_top() + vec2(0.0, 1.0), name, Color32::WHITE);
    let foot_height = if body.height() > 32.0 { 11.0 } else { 0.0 };
    let (picture, foot) = body.split_top_bottom_at_y(body.bottom() - foot_height);
    if foot.height() > 0.0 && !card.is_live {
        let length = card.outputs.first().map_or("", |row| &row.detail);
        widgets::text(ui, foot, Align2::LEFT_CENTER, length, 9.5, Color32::from_white_alpha(170));
    }
    picture
}

/// The name matters more than the picture, so it takes as many lines as it needs.
fn name(ui: &Ui, title: &str, card: Rect) -> Arc<Galley> {
    let words = title.replace('_', " ");
    let longest = words.split(' ').max_by_key(|word| word.len()).unwrap_or_default();
    let width_at = |size: f32| {
        ui.painter().layout_no_wrap(longest.to_owned(), FontId::proportional(size), Color32::WHITE).size().x
    };
    let inside = card.width() - 4.0;
    let size = NAME_SIZES
        .into_iter()
        .find(|size| width_at(*size) <= inside)
        .unwrap_or(NAME_SIZES[NAME_SIZES.len() - 1]);
    let width = inside.max(width_at(size) + 1.0).min(card.width() * NAME_OVERHANG);
    let mut job = LayoutJob::simple(words.clone(), FontId::proportional(size), Color32::WHITE, width);
    job.halign = Align::Center;
    job.wrap.max_rows = ((card.height() / (size + 2.0)) as usize).max(1);
    ui.painter().layout_job(job)
}
