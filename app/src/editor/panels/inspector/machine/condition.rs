//! A transition's condition, a line for each of its terms.

use eframe::egui::{self, Ui, vec2};
use flipwire_graph::{Comparison, Control, ControlKind, Term, limits};

use super::control_menu::Purpose;
use crate::editor::{
    panels::{
        inspector::{Page, fields::Field, port::icon_button, row},
        widgets,
    },
    project::{
        edits::tidy,
        machine::{Transition, controls},
    },
};

const CONTROL_WIDTH: f32 = 96.0;
const TEST_WIDTH: f32 = 62.0;
const TOGGLE_TESTS: &[(Comparison, &str)] =
    &[(Comparison::Holds, "is on"), (Comparison::DoesNotHold, "is off")];
const TRIGGER_TESTS: &[(Comparison, &str)] = &[(Comparison::Holds, "fires")];
const NUMBER_TESTS: &[(Comparison, &str)] = &[
    (Comparison::Above, ">"),
    (Comparison::AtLeast, "≥"),
    (Comparison::Below, "<"),
    (Comparison::AtMost, "≤"),
    (Comparison::Equal, "="),
    (Comparison::Unequal, "≠"),
];

impl Page<'_> {
    pub(super) fn condition(&mut self, ui: &mut Ui, transition: &mut Transition) {
        row::steady(ui, ui.id().with("condition"), |ui| {
            let Ok(old) = transition.condition() else { return unreadable(ui, transition) };
            let mut new = old.clone();
            let mut number = 0;
            new.terms.retain_mut(|term| {
                number += 1;
                ui.horizontal(|ui| self.term(ui, term, number, transition.to())).inner
            });
            let has_room = limits::TERMS.check(new.terms.len() + 1).is_ok();
            let button = ui.add_enabled(has_room, egui::Button::new("Add a condition"));
            new.terms.extend(self.control_menu(&button, Purpose::Test, transition.to()));
            if new != old {
                transition.set("when", new.to_string());
            }
        });
    }

    /// Returns whether it stays.
    fn term(&mut self, ui: &mut Ui, term: &mut Term, number: usize, suggested_name: &str) -> bool {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_removed = icon_button(ui, "🗙", &format!("Remove condition {number}"));
        let button = egui::Button::new(&term.control).right_text("⏷").truncate();
        let button = ui.add_sized(vec2(CONTROL_WIDTH, ui.spacing().interact_size.y), button);
        widgets::name(&button, &format!("Control of condition {number}"));
        if let Some(other) = self.control_menu(&button, Purpose::Test, suggested_name) {
            *term = if other.control == term.control { term.clone() } else { other };
        }
        let control = controls::find(self.player.compiled.as_deref(), &term.control);
        test(ui, term, control, number);
        if Comparison::SIGNS.iter().any(|(_, sign)| *sign == term.comparison) {
            let label = format!("Number of condition {number}");
            let range =
                control.map(|control| control.range).filter(|range| range.iter().all(|end| end.is_finite()));
            let typed = Field { range, ..Field::plain(&label) }.number(ui, &tidy(term.number));
            term.number = typed.and_then(|typed| typed.as_f64()).unwrap_or(term.number);
        }
        !is_removed
    }
}

/// Offers only the tests that suit the control, but shows whichever is written.
fn test(ui: &mut Ui, term: &mut Term, control: Option<&Control>, number: usize) {
    let tests = match control.map(|control| control.kind) {
        Some(ControlKind::Trigger) => TRIGGER_TESTS,
        Some(ControlKind::Number) => NUMBER_TESTS,
        _ => TOGGLE_TESTS,
    };
    let mut known = tests.iter().chain(TOGGLE_TESTS).chain(NUMBER_TESTS);
    let current = known.find(|(own, _)| *own == term.comparison).map_or("", |(_, words)| words);
    let menu = egui::ComboBox::from_id_salt(("test", number)).selected_text(current);
    let menu = menu.width(if tests == NUMBER_TESTS { 0.0 } else { TEST_WIDTH }).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (comparison, words) in tests {
            ui.selectable_value(&mut term.comparison, *comparison, *words);
        }
    });
    widgets::name(&menu.response, &format!("Test of condition {number}"));
}

/// It is kept as it was written, to be mended or dropped.
fn unreadable(ui: &mut Ui, transition: &mut Transition) {
    ui.horizontal(|ui| {
        let is_removed = icon_button(ui, "🗙", "Remove the condition");
        let typed = Field::plain("Condition").text(ui, &transition.when().into(), 0.0);
        if let Some(text) = is_removed.then(|| "".into()).or(typed) {
            transition.set("when", text);
        }
    });
}
