//! The menus.

use eframe::egui::{self, Ui};

use crate::editor::{
    panels::commands::{MENUS, PendingCommand, button},
    project::session::Session,
};

pub(super) fn menu_bar(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    egui::MenuBar::new().ui(ui, |ui| {
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| {
                for entry in entries {
                    if entry.1.starts_with('-') {
                        ui.separator();
                    }
                    button(ui, entry, session, pending);
                }
            });
        }
    });
}
