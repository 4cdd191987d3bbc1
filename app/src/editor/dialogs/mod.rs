//! The questions that the editor asks in a modal window.

mod path;
mod picker;

use eframe::egui::{self, Ui};

pub(super) use self::{
    path::{PathPrompt, expand_home},
    picker::Picker,
};
use super::theme;

pub(super) enum Answer<T> {
    Given(T),
    Cancelled,
}

/// Shows a modal window until `contents` has an answer, or Escape cancels it.
pub(super) fn modal<T>(
    context: &egui::Context,
    title: &str,
    contents: impl FnOnce(&mut Ui) -> Option<Answer<T>>,
) -> Option<Answer<T>> {
    modal_of_width(context, title, 480.0, contents)
}

pub(super) fn modal_of_width<T>(
    context: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> Option<Answer<T>>,
) -> Option<Answer<T>> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(14);
    let shown = egui::Modal::new(egui::Id::new(title)).frame(frame).show(context, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        contents(ui)
    });
    shown.inner.or(context.input(|input| input.key_pressed(egui::Key::Escape)).then_some(Answer::Cancelled))
}

/// A row of buttons, the main one first. Returns the index of the one that was pressed.
pub(super) fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    let row = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        egui::Layout::right_to_left(egui::Align::Center),
        |ui| {
            let mut pressed = None;
            for (index, label) in labels.iter().enumerate() {
                let button = egui::Button::new(*label).min_size(egui::vec2(76.0, 24.0));
                let is_main = index == 0 && labels.len() > 1;
                pressed = pressed.or(ui
                    .add(if is_main { button.fill(theme::ACCENT) } else { button })
                    .clicked()
                    .then_some(index));
            }
            pressed
        },
    );
    row.inner
}

/// The index of the answer, once there is one. Escape gives the last.
pub(super) fn question(context: &egui::Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let answer = modal(context, title, |ui| {
        ui.label(text);
        buttons(ui, answers).map(Answer::Given)
    });
    answer.map(|answer| if let Answer::Given(index) = answer { index } else { answers.len() - 1 })
}
