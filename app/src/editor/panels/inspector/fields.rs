//! Widgets that edit one literal. Each returns the new literal when the user changes it.

use eframe::egui::{self, DragValue, Response, TextEdit, Ui};
use flipwire_graph::{Color, Time};
use serde_json::{Value as Json, json};

use crate::editor::{panels::widgets::name, project::edits::tidy};

/// What every field needs to know about its port.
pub(super) struct Field<'a> {
    /// Names the widget for screen readers.
    pub(super) label: &'a str,
    pub(super) unit: &'a str,
    pub(super) range: Option<[f64; 2]>,
    pub(super) is_whole: bool,
}

impl<'a> Field<'a> {
    pub(super) fn plain(label: &'a str) -> Self {
        Self { label, unit: "", range: None, is_whole: false }
    }

    pub(super) fn number(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        self.drag(ui, literal.as_f64().unwrap_or_default(), self.label)
    }

    pub(super) fn vec2(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let mut pair = [0, 1].map(|axis| literal.get(axis).cloned().unwrap_or(json!(0)));
        let mut is_changed = false;
        for (component, axis) in pair.iter_mut().zip(["x", "y"]) {
            if let Some(new) =
                self.drag(ui, component.as_f64().unwrap_or_default(), &format!("{} {axis}", self.label))
            {
                *component = new;
                is_changed = true;
            }
        }
        is_changed.then(|| json!(pair))
    }

    /// Dragged as a number, or typed as a number or a fraction.
    pub(super) fn time(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let seconds = literal
            .as_f64()
            .or_else(|| Some(literal.as_str()?.parse::<Time>().ok()?.seconds()))
            .unwrap_or_default();
        let mut value = seconds;
        let shown = |value: f64, _| {
            literal.as_str().filter(|_| value == seconds).map_or(value.to_string(), str::to_owned)
        };
        let widget = self
            .drag_value(&mut value)
            .custom_formatter(shown)
            .custom_parser(|text| Some(text.parse::<Time>().ok()?.seconds()));
        let response = ui.add(widget);
        name_field(&response, self.label);
        if value == seconds || is_cancelled(ui) {
            return None;
        }
        let exact = Time::from_seconds(value).ok().map(|time| time.to_string());
        Some(exact.filter(|text| text.contains('/') && !response.dragged()).map_or(tidy(value), Json::from))
    }

    pub(super) fn toggle(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let mut is_on = literal.as_bool().unwrap_or_default();
        let response = ui.checkbox(&mut is_on, "");
        name_field(&response, self.label);
        response.changed().then_some(is_on.into())
    }

    pub(super) fn color(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let mut bytes =
            literal.as_str().and_then(|css| css.parse::<Color>().ok()).unwrap_or_default().to_bytes();
        let picked = ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed();
        self.text(ui, literal, 0.0).or(picked.then(|| Color::from_bytes(bytes).to_string().into()))
    }

    /// Leaves `reserve` points free to its right. The text counts once the user leaves the field.
    pub(super) fn text(&self, ui: &mut Ui, literal: &Json, reserve: f32) -> Option<Json> {
        self.edit_text(ui, literal, reserve, |draft| TextEdit::singleline(draft))
    }

    /// Text that wraps. Enter ends the edit, and Shift+Enter starts a new line.
    pub(super) fn lines(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let new_line = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, egui::Key::Enter);
        let id = ui.id().with(self.label);
        if ui.memory(|memory| memory.has_focus(id))
            && ui.input(|input| input.key_pressed(egui::Key::Enter) && !input.modifiers.shift)
        {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
        self.edit_text(ui, literal, 0.0, |draft| {
            TextEdit::multiline(draft).desired_rows(1).return_key(new_line)
        })
    }

    fn edit_text(
        &self,
        ui: &mut Ui,
        literal: &Json,
        reserve: f32,
        widget: impl FnOnce(&mut String) -> TextEdit<'_>,
    ) -> Option<Json> {
        let written = literal.as_str().map_or_else(
            || if literal.is_null() { String::new() } else { literal.to_string() },
            str::to_owned,
        );
        let id = ui.id().with(self.label);
        let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.clone());
        let response = ui.add(widget(&mut draft).id(id).desired_width(ui.available_width() - reserve - 8.0));
        name_field(&response, self.label);
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft));
            return None;
        }
        (draft != written && !is_cancelled(ui)).then(|| draft.into())
    }

    pub(super) fn choice(&self, ui: &mut Ui, literal: &Json, choices: &[String]) -> Option<Json> {
        let current = literal.as_str().unwrap_or_default();
        let mut chosen = None;
        let menu =
            egui::ComboBox::from_id_salt(self.label).selected_text(current).height(400.0).show_ui(ui, |ui| {
                for choice in choices {
                    if ui.selectable_label(choice == current, choice).clicked() {
                        chosen = Some(choice.as_str().into());
                    }
                }
            });
        name_field(&menu.response, self.label);
        chosen
    }

    pub(super) fn curve(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let picked = super::curve::picker(ui, self.label, literal.as_str().unwrap_or_default());
        self.text(ui, literal, 0.0).or(picked)
    }

    fn drag(&self, ui: &mut Ui, number: f64, label: &str) -> Option<Json> {
        let mut value = number;
        name_field(&ui.add(self.drag_value(&mut value)), label);
        (value != number && value.is_finite() && !is_cancelled(ui)).then(|| tidy(value))
    }

    fn drag_value<'v>(&self, value: &'v mut f64) -> DragValue<'v> {
        let speed = match self.unit {
            "px" | "°" => 0.5,
            _ if self.is_whole => 0.1,
            _ => (value.abs() / 100.0).max(0.01),
        };
        let [min, max] = self.range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let is_word = self.unit.starts_with(|letter: char| letter.is_ascii_alphabetic());
        let suffix = format!("{}{}", if is_word { " " } else { "" }, self.unit);
        let widget = DragValue::new(value)
            .speed(speed)
            .suffix(suffix)
            .custom_formatter(|value, _| tidy(value).to_string());
        let widget = widget.range(min..=max).clamp_existing_to_range(false).update_while_editing(false);
        if self.is_whole {
            widget.max_decimals(0).custom_parser(|text| text.trim().parse().ok().map(f64::round))
        } else {
            widget
        }
    }
}

/// A number field hands over its text a frame after Escape, so the key is remembered that long.
fn is_cancelled(ui: &Ui) -> bool {
    let id = egui::Id::new("last escape");
    let frame = ui.ctx().cumulative_frame_nr();
    ui.data(|data| data.get_temp::<u64>(id)).is_some_and(|pressed| frame <= pressed + 1)
}

pub(super) fn watch_escape(ui: &Ui) {
    if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        let frame = ui.ctx().cumulative_frame_nr();
        ui.data_mut(|data| data.insert_temp(egui::Id::new("last escape"), frame));
    }
}

fn name_field(response: &Response, port: &str) {
    name(response, &format!("Edit {port}"));
}
