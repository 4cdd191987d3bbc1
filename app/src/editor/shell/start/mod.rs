//! The start screen. It floats over an example that is already playing.

use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui, vec2};

use crate::{
    editor::panels::{
        commands::{self, Command, PendingCommand},
        theme,
        widgets::{self, search},
    },
    project::Example,
};

const COLUMN_WIDTH: f32 = 190.0;

/// Returns whether it stays open.
pub(super) fn show(context: &egui::Context, recent: &[PathBuf], pending: &mut PendingCommand) -> bool {
    let area = egui::Area::new("start".into())
        .order(egui::Order::Foreground)
        .anchor(egui::Align2::LEFT_CENTER, vec2(48.0, 0.0));
    let shown = area.show(context, |ui| {
        egui::Frame::popup(ui.style()).inner_margin(22).show(ui, |ui| {
            ui.label(RichText::new("Flipwire").size(30.0).color(egui::Color32::WHITE));
            ui.label("Drop a sprite sheet or an Aseprite file on this window, and it plays.");
            ui.add_space(14.0);
            ui.horizontal_top(|ui| {
                column(ui, |ui| {
                    let start = [("New project", Command::New), ("Open…", Command::Open)];
                    list(ui, "Start", start.map(|(label, command)| (label.to_owned(), command)), pending);
                    ui.add_space(10.0);
                    let name = |path: &PathBuf| {
                        (
                            path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                            Command::OpenFile(path.clone()),
                        )
                    };
                    list(ui, "Recent", recent.iter().map(name), pending);
                    if recent.is_empty() {
                        ui.weak("None yet.");
                    }
                });
                ui.add_space(12.0);
                let examples = Example::all()
                    .map(|example| (example.name().to_owned(), Command::OpenExample(example.name())));
                column(ui, |ui| list(ui, "Examples", examples, pending));
            });
        });
    });
    !pending.is_waiting() && !search::is_dismissed(&shown.response)
}

fn column(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(COLUMN_WIDTH, 0.0),
        egui::Layout::top_down_justified(egui::Align::LEFT),
        |ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().item_spacing.y = 3.0;
            contents(ui);
        },
    );
}

fn list(
    ui: &mut Ui,
    heading: &str,
    entries: impl IntoIterator<Item = (String, Command)>,
    pending: &mut PendingCommand,
) {
    ui.label(RichText::new(heading).color(theme::HANDLE_LINE));
    for (label, command) in entries {
        let mut button = ui
            .add(egui::Button::new(&label).shortcut_text(commands::shortcut(ui.ctx(), &command)).truncate());
        widgets::name(&button, &format!("{heading}: {label}"));
        if let Command::OpenFile(path) = &command {
            button = button.on_hover_text(path.display().to_string());
        }
        if button.clicked() {
            pending.request(command);
        }
    }
}
