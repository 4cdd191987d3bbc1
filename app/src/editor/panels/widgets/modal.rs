//! The questions that the editor asks in a modal window.

use eframe::egui::{self, Ui};

use crate::editor::panels::theme;

pub(crate) enum Answer<T> {
    Given(T),
    Cancelled,
}

/// Shows a modal window until `contents` has an answer, or Escape cancels it.
pub(crate) fn show<T>(
    context: &egui::Context,
    title: &str,
    contents: impl FnOnce(&mut Ui) -> Option<Answer<T>>,
) -> Option<Answer<T>> {
    show_with_width(context, title, 480.0, contents)
}

pub(crate) fn show_with_width<T>(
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
    // An open list takes the key for itself.
    let is_escaped = !shown.any_popup_open && context.input(|input| input.key_pressed(egui::Key::Escape));
    shown.inner.or(is_escaped.then_some(Answer::Cancelled))
}

/// A row of buttons, the main one first. Returns the index of the one that was pressed.
pub(crate) fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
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
pub(crate) fn question(context: &egui::Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let answer = show(context, title, |ui| {
        ui.label(text);
        buttons(ui, answers).map(Answer::Given)
    });
    answer.map(|answer| if let Answer::Given(index) = answer { index } else { answers.len() - 1 })
}
