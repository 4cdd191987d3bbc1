//! The names column: what each row is, and for a track its value at the playhead.

use eframe::egui::{self, Align2, Color32, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, vec2};
use flipwire_graph::Severity;
use serde_json::Value as Json;

use super::{View, marks};
use crate::editor::{
    panels::{commands::Command, theme, widgets},
    project::{
        edits::{
            keys::{self, pose},
            stepped,
        },
        sheet::Track,
    },
};

pub(super) const TEXT_SIZE: f32 = 12.0;
/// The room for a fold's arrow, or for a track's switch.
pub(super) const SIGN_WIDTH: f32 = 20.0;
/// Where the part's name ends and the value begins, as shares of the column.
const PART_SHARE: f32 = 0.36;
const VALUE_SHARE: f32 = 0.7;

/// The arrow that folds a row. Returns whether it was clicked.
pub(super) fn fold_arrow(ui: &Ui, cell: Rect, name: &str, is_folded: bool) -> bool {
    let area = cell.with_max_x(cell.left() + SIGN_WIDTH);
    let label = format!("{} {name}", if is_folded { "Unfold" } else { "Fold" });
    let response = marks::widget(ui, area, ui.id().with((name, cell.top().to_bits(), "fold")), &label);
    let corners = match is_folded {
        true => [vec2(-2.0, -4.0), vec2(3.5, 0.0), vec2(-2.0, 4.0)],
        false => [vec2(-4.0, -2.0), vec2(4.0, -2.0), vec2(0.0, 3.5)],
    };
    let color = if response.hovered() { Color32::WHITE } else { theme::DIM_TEXT };
    ui.painter().add(Shape::convex_polygon(
        corners.map(|corner| area.center() + corner).into(),
        color,
        Stroke::NONE,
    ));
    response.clicked()
}

/// A name that can be clicked.
pub(super) fn name(ui: &Ui, area: Rect, text: &str, label: &str, color: Color32) -> Response {
    let response = ui.interact(area, ui.id().with((label, area.top().to_bits())), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    let color = if response.hovered() { Color32::WHITE } else { color };
    widgets::text(ui, area, Align2::LEFT_CENTER, text, TEXT_SIZE, color);
    response
}

pub(super) fn text_color(is_broken: bool) -> Color32 {
    if is_broken { theme::severity_color(Severity::Error) } else { theme::TEXT }
}

impl View<'_> {
    pub(super) fn is_selected(&self, track: &Track) -> bool {
        let is_own = |id: &String| *id == track.id.node || *id == track.target.node;
        self.is_bone_selected(track)
            || (track.channel().is_none() && self.session.selection().iter().any(is_own))
    }

    /// Such as `arm › rotation  20`. The part stands out where it `begins_part`.
    pub(super) fn show_track_name(&mut self, ui: &Ui, cell: Rect, track: &Track, begins_part: bool) {
        let column = |from: f32, to: f32| Rect::from_x_y_ranges(Rangef::new(from, to), cell.y_range());
        let [part_end, value_start] =
            [PART_SHARE, VALUE_SHARE].map(|share| cell.left() + cell.width() * share);
        let part = column(cell.left() + SIGN_WIDTH, part_end);
        if begins_part {
            self.show_part_name(ui, part, &[track], "");
        } else {
            let color = theme::DIM_TEXT.gamma_multiply(0.55);
            if track.bone.is_none() {
                widgets::text(ui, part, Align2::LEFT_CENTER, &track.part, TEXT_SIZE, color);
            } else if name(ui, part, &track.part, &format!("Bone of {}", track.title()), color).clicked() {
                self.pick_bone(ui, track);
            }
        }
        let (mark, color) = match track.is_shared && !track.is_broken {
            true => (", shared", theme::SHARED),
            false => ("", text_color(track.is_broken)),
        };
        let text = format!("›  {}{mark}", track.property());
        let property = name(ui, column(part_end + 2.0, value_start), &text, &track.title(), color);
        if property.clicked() || property.secondary_clicked() {
            self.pick(ui, track.key_ids().collect());
        }
        property
            .on_hover_text(format!("The keys of {}", track.id.node))
            .context_menu(|ui| self.track_menu(ui, &[track]));

        let switch = column(cell.right() - SIGN_WIDTH, cell.right());
        let value = track.value_now(&self.player.now()).map(|value| brief(&value)).unwrap_or_default();
        widgets::text(
            ui,
            column(value_start, switch.left()),
            Align2::RIGHT_CENTER,
            &value,
            11.0,
            theme::DIM_TEXT,
        );
        self.show_key_switch(ui, switch, track);
    }

    /// A click selects the node or the bone that the `tracks` move.
    pub(super) fn show_part_name(&mut self, ui: &Ui, area: Rect, tracks: &[&Track], suffix: &str) {
        let Some(first) = tracks.first() else { return };
        let color = text_color(tracks.iter().any(|track| track.is_broken));
        let response =
            name(ui, area, &format!("{}{suffix}", first.part), &format!("Part {}", first.part), color);
        let keeps_bones = response.secondary_clicked() && self.is_bone_selected(first);
        if keeps_bones {
            self.session.keys.set([]);
        } else if (response.clicked() || response.secondary_clicked()) && !self.pick_bone(ui, first) {
            self.select_node(&first.target.node);
        }
        let sheet = self.sheet.clone();
        let all = || sheet.tracks.iter().filter(|track| track.moves_same(first)).collect::<Vec<_>>();
        response.context_menu(|ui| self.track_menu(ui, &all()));
    }

    pub(super) fn select_node(&mut self, id: &str) {
        self.session.select([id.to_owned()]);
        self.session.keys.release();
        self.pending.request(Command::Reveal);
    }

    /// Adds a key at the playhead, or removes the one that is there.
    fn show_key_switch(&mut self, ui: &Ui, area: Rect, track: &Track) {
        let now = self.player.now();
        let index = now.key_at(track.keys.iter().map(|key| &key.json), track.playhead(&now));
        let label = format!(
            "{} {}",
            if index.is_some() { "Remove the key of" } else { "Add a key to" },
            track.title()
        );
        let switch = marks::widget(ui, area, ui.id().with((&track.id, "switch")), &label);
        let edge = if switch.hovered() { Color32::WHITE } else { theme::MARKER.gamma_multiply(0.8) };
        widgets::diamond(
            ui.painter(),
            area.center(),
            4.0,
            index.map_or(Color32::TRANSPARENT, |_| theme::MARKER),
            edge,
        );
        if switch.on_hover_text(label).clicked() {
            self.player.seek(now.seconds);
            self.session.edit(|document| match index {
                Some(index) => keys::remove(document, &track.id, index),
                None => pose::key_now(document, track, &now),
            });
        }
    }
}

fn brief(value: &Json) -> String {
    match value {
        Json::Array(components) => components.iter().map(brief).collect::<Vec<_>>().join(", "),
        Json::String(color) => color.clone(),
        number => {
            let number = number.as_f64().unwrap_or_default();
            stepped(number, if number.abs() < 10.0 { 0.01 } else { 0.1 }).to_string()
        }
    }
}
