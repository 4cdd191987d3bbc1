//! Widgets that edit one literal. Each returns the new literal when the user changes it.

use std::cell::Cell;

use eframe::egui::{self, DragValue, Response, TextEdit, Ui};
use flipwire_graph::{Color, Time, Type};
use serde_json::{Value as Json, json};

use crate::editor::{
    panels::widgets::{color_picker, name},
    project::edits::{stepped, tidy},
};

/// Stands in a field for values that differ.
const MIXED: &str = "mixed";

/// What every field needs to know about its port.
pub(super) struct Field<'a> {
    /// Names the widget for screen readers.
    pub(super) label: &'a str,
    pub(super) unit: &'a str,
    pub(super) range: Option<[f64; 2]>,
    pub(super) is_whole: bool,
    /// Whether it stands for several values that differ in x, and in y. Any but a pair differs in both or neither.
    pub(super) mixed: [bool; 2],
}

impl<'a> Field<'a> {
    pub(super) fn plain(label: &'a str) -> Self {
        Self { label, unit: "", range: None, is_whole: false, mixed: [false; 2] }
    }

    pub(super) fn number(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        self.drag(ui, literal.as_f64().unwrap_or_default(), self.label, self.is_mixed(), ui.available_width())
    }

    /// Where it stands for pairs that differ, the component that was left alone is `null`.
    pub(super) fn vec2(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let old = [0, 1].map(|axis| literal.get(axis).cloned().unwrap_or(json!(0)));
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        let new = [(0, "x"), (1, "y")].map(|(axis, name)| {
            let number = old[axis].as_f64().unwrap_or_default();
            self.drag(ui, number, &format!("{} {name}", self.label), self.mixed[axis], width)
        });
        let either = |axis: usize| new[axis].as_ref().or((!self.is_mixed()).then_some(&old[axis]));
        new.iter().any(Option::is_some).then(|| json!([either(0), either(1)]))
    }

    /// Dragged as a number, or typed as a number or a fraction.
    pub(super) fn time(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let seconds = literal
            .as_f64()
            .or_else(|| Some(literal.as_str()?.parse::<Time>().ok()?.seconds()))
            .unwrap_or_default();
        let mut value = seconds;
        let is_typed = Cell::new(false);
        let shown = |value: f64, _| {
            let written = if self.is_mixed() { Some(MIXED) } else { literal.as_str() };
            written.filter(|_| value == seconds).map_or(value.to_string(), str::to_owned)
        };
        let parse = |text: &str| text.parse::<Time>().ok().map(Time::seconds).inspect(|_| is_typed.set(true));
        let suffix = if self.is_mixed() { String::new() } else { self.suffix() };
        let response =
            ui.add(self.drag_value(&mut value).suffix(suffix).custom_formatter(shown).custom_parser(parse));
        name_field(&response, self.label);
        let is_changed = value != seconds || (self.is_mixed() && is_typed.get());
        if !is_changed || is_cancelled(ui) {
            return None;
        }
        let exact = Time::from_seconds(value).ok().map(|time| time.to_string());
        Some(exact.filter(|text| text.contains('/') && !response.dragged()).map_or(tidy(value), Json::from))
    }

    pub(super) fn toggle(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let mut is_on = literal.as_bool().unwrap_or_default();
        let response = ui.add(egui::Checkbox::without_text(&mut is_on).indeterminate(self.is_mixed()));
        name_field(&response, self.label);
        response.changed().then_some(is_on.into())
    }

    pub(super) fn color(&self, ui: &mut Ui, literal: &Json) -> Option<Json> {
        let color = literal.as_str().and_then(|css| css.parse::<Color>().ok()).unwrap_or_default();
        let picked = color_picker::button(ui, self.label, color).map(|color| color.to_string().into());
        // A project needs the `#` that people leave out. Any other text is kept as it was typed.
        let typed = self.text(ui, literal, 0.0).map(|typed| {
            let bare =
                typed.as_str().filter(|text| text.parse::<Color>().is_err()).and_then(color_picker::parse);
            bare.map_or(typed, |color| color.to_string().into())
        });
        select_all_on_click(ui, ui.id().with(self.label));
        typed.or(picked)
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
        let written = match literal {
            _ if self.is_mixed() => String::new(),
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        let id = ui.id().with(self.label);
        let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.clone());
        let hint = if self.is_mixed() { MIXED } else { "" };
        let response = ui.add(
            widget(&mut draft).id(id).hint_text(hint).desired_width(ui.available_width() - reserve - 8.0),
        );
        name_field(&response, self.label);
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, draft));
            return None;
        }
        (draft != written && !is_cancelled(ui)).then(|| draft.into())
    }

    pub(super) fn choice(&self, ui: &mut Ui, literal: &Json, choices: &[String]) -> Option<Json> {
        let current = if self.is_mixed() { MIXED } else { literal.as_str().unwrap_or_default() };
        let mut chosen = None;
        let menu = egui::ComboBox::from_id_salt(self.label)
            .selected_text(if literal.is_null() && !self.is_mixed() {
                egui::RichText::new("not set").weak()
            } else {
                worded(current, choices).into()
            })
            .width(ui.spacing().combo_width.min(ui.available_width()))
            .height(400.0)
            .truncate()
            .show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for choice in choices {
                    if ui.selectable_label(choice == current, worded(choice, choices)).clicked() {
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

    fn is_mixed(&self) -> bool {
        self.mixed.contains(&true)
    }

    fn drag(&self, ui: &mut Ui, number: f64, label: &str, is_mixed: bool, width: f32) -> Option<Json> {
        let is_being_typed = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        let (text, suffix) = match (is_mixed, is_being_typed) {
            (true, _) => (MIXED.to_owned(), String::new()),
            (_, true) => (tidy(number).to_string(), self.suffix()),
            _ => self.shortened(ui, number, width),
        };
        let mut value = number;
        let is_typed = Cell::new(false);
        let parse = |text: &str| {
            let typed: f64 = text.replace(char::is_whitespace, "").replace('−', "-").parse().ok()?;
            is_typed.set(true);
            Some(if self.is_whole { typed.round() } else { typed })
        };
        let shown = |value: f64, _| if value == number { text.clone() } else { tidy(value).to_string() };
        name_field(
            &ui.add(self.drag_value(&mut value).suffix(suffix).custom_formatter(shown).custom_parser(parse)),
            label,
        );
        let is_changed = value != number || (is_mixed && is_typed.get());
        (is_changed && value.is_finite() && !is_cancelled(ui)).then(|| tidy(value))
    }

    /// A number and its unit as they fit in `width`: with fewer decimals if need be, and then without the unit.
    fn shortened(&self, ui: &Ui, number: f64, width: f32) -> (String, String) {
        let font = ui.style().drag_value_text_style.resolve(ui.style());
        let fits = |(text, suffix): &(String, String)| {
            let galley =
                ui.painter().layout_no_wrap(format!("{text}{suffix}"), font.clone(), egui::Color32::WHITE);
            galley.size().x + 2.0 * ui.spacing().button_padding.x <= width
        };
        let rounded = |step: f64| stepped(number, step).to_string();
        let ways = [
            (tidy(number).to_string(), self.suffix()),
            (rounded(0.01), self.suffix()),
            (rounded(0.01), String::new()),
            (rounded(0.1), String::new()),
        ];
        ways.into_iter().find(fits).unwrap_or_else(|| (rounded(1.0), String::new()))
    }

    fn suffix(&self) -> String {
        let is_word = self.unit.starts_with(|letter: char| letter.is_ascii_alphabetic());
        format!("{}{}", if is_word { " " } else { "" }, self.unit)
    }

    fn drag_value<'v>(&self, value: &'v mut f64) -> DragValue<'v> {
        let speed = match self.unit {
            "px" | "°" | "%" => 0.5,
            _ if self.is_whole => 0.1,
            _ => (value.abs() / 100.0).max(0.01),
        };
        let [min, max] = self.range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let widget = DragValue::new(value).speed(speed).range(min..=max);
        let widget = widget.clamp_existing_to_range(false).update_while_editing(false);
        if self.is_whole { widget.max_decimals(0) } else { widget }
    }
}

/// A choice among types goes by an animator's words. Any other is a name, and stays as it is.
fn worded(choice: &str, choices: &[String]) -> String {
    let is_among_types =
        [Type::Number, Type::Vec2].iter().all(|ty| choices.iter().any(|own| own == ty.name()));
    if is_among_types { Type::relabel(choice) } else { choice.to_owned() }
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

/// For a text that is replaced whole far more often than it is edited.
fn select_all_on_click(ui: &Ui, field: egui::Id) {
    use egui::text::{CCursor, CCursorRange};
    if ui.ctx().read_response(field).is_some_and(|response| response.clicked())
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), field)
        && let Some(draft) = ui.data(|data| data.get_temp::<String>(field))
    {
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(draft.chars().count()))));
        state.store(ui.ctx(), field);
    }
}
