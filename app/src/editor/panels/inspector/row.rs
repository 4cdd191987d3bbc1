//! The layout of one line of the inspector: a label, a field and a reset button.

use eframe::egui::{self, Rect, RichText, Ui, UiBuilder, vec2};

use super::port::icon_button;
use crate::editor::panels::{theme, widgets};

const LABEL_WIDTH: f32 = 88.0;
/// The most of a narrow panel that the labels take.
const LABEL_SHARE: f32 = 0.32;
const BUTTON_WIDTH: f32 = 22.0;
const HEIGHT: f32 = 20.0;

pub(super) struct Row<'a> {
    pub(super) name: &'a str,
    pub(super) doc: &'a str,
    /// Whether it has a value to reset.
    pub(super) is_set: bool,
    /// Whether it stands for several values that differ.
    pub(super) is_mixed: bool,
}

pub(super) struct ShownRow<R> {
    pub(super) inner: R,
    pub(super) is_reset: bool,
    label: egui::Response,
    area: Rect,
}

/// A row with no menu. Also returns whether it was reset.
pub(super) fn row<R>(
    ui: &mut Ui,
    name: &str,
    doc: &str,
    is_set: bool,
    field: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    let shown = Row { name, doc, is_set, is_mixed: false }.show(ui, field);
    (shown.inner, shown.is_reset)
}

/// A part whose widgets keep their ids whatever comes and goes above it, so that a warning cannot end a drag.
pub(super) fn steady<R>(ui: &mut Ui, id: egui::Id, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.scope_builder(UiBuilder::new().id(id), contents).inner
}

impl Row<'_> {
    pub(super) fn show<R>(&self, ui: &mut Ui, field: impl FnOnce(&mut Ui) -> R) -> ShownRow<R> {
        // A script's port may have the name of another row.
        let shown = steady(ui, ui.id().with((self.name, self.doc)), |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let label =
                    cell(ui, LABEL_WIDTH.min(ui.available_width() * LABEL_SHARE), |ui| self.label(ui));
                let inner = cell(ui, (ui.available_width() - BUTTON_WIDTH - 6.0).max(0.0), field);
                let reset = |ui: &mut Ui| icon_button(ui, "⟲", &format!("Reset {}", self.name));
                (label, inner, self.is_set && cell(ui, BUTTON_WIDTH, reset))
            })
        });
        let (label, inner, is_reset) = shown.inner;
        ShownRow { inner, is_reset, label, area: shown.response.rect.with_max_x(ui.max_rect().right()) }
    }

    fn label(&self, ui: &mut Ui) -> egui::Response {
        let color = match (self.is_mixed, self.is_set) {
            (true, _) => theme::MARKER,
            (_, true) => theme::TEXT,
            _ => theme::DIM_TEXT,
        };
        let text = self.name.replace('_', " ") + if self.is_mixed { " ≠" } else { "" };
        let label = ui.add(egui::Label::new(RichText::new(text).color(color)).wrap());
        let label =
            if self.is_mixed { label.on_hover_text("The selected nodes differ in this.") } else { label };
        if self.doc.is_empty() { label } else { label.on_hover_text(widgets::prose(self.doc)) }
    }
}

fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    widgets::cell(ui, vec2(width, HEIGHT), contents)
}

impl<R> ShownRow<R> {
    /// The menu of a right click anywhere on the row, its fields included.
    pub(super) fn context_menu<T>(&self, ui: &Ui, items: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
        let opens =
            ui.input(|input| input.pointer.secondary_clicked()) && ui.rect_contains_pointer(self.area);
        if opens {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        let popup = egui::Popup::context_menu(&self.label)
            .open_memory(opens.then_some(egui::SetOpenCommand::Bool(true)));
        popup.show(items)?.inner
    }
}
