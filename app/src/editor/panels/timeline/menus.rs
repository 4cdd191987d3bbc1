//! The context menus of keys and tracks.

use eframe::egui::Ui;

use super::View;
use crate::editor::{
    panels::{
        commands::{self, Command, PendingCommand, keys::KeyCommand, pose::PoseCommand},
        widgets::easing,
    },
    project::{
        edits::keys::{self, shape::Shape},
        session::Session,
        sheet::Track,
    },
};

impl View<'_> {
    /// For the selected keys.
    pub(super) fn key_menu(&mut self, ui: &mut Ui) {
        use Command::*;
        for command in [Cut, Copy, Paste(None), Duplicate, Delete, Keys(KeyCommand::Reverse)] {
            item(ui, &command, self.session, self.pending);
        }
        ui.separator();
        shapes(ui, self.session, self.pending);
        self.pose_menu(ui);
    }

    /// For the space that no row takes.
    pub(super) fn sheet_menu(&mut self, ui: &mut Ui) {
        for command in [Command::Keys(KeyCommand::Set), Command::Paste(None)] {
            item(ui, &command, self.session, self.pending);
        }
        self.pose_menu(ui);
    }

    fn pose_menu(&mut self, ui: &mut Ui) {
        if self.rig.is_some() {
            ui.separator();
            poses(ui, self.session, self.pending);
        }
    }

    /// For whole tracks, which are selected.
    pub(super) fn track_menu(&mut self, ui: &mut Ui, tracks: &[&Track]) {
        let all = || tracks.iter().flat_map(|track| track.key_ids()).collect();
        for command in [Command::Keys(KeyCommand::Set), Command::Paste(None)] {
            item(ui, &command, self.session, self.pending);
        }
        if ui.button("Select its keys").clicked() {
            self.select(all());
        }
        ui.separator();
        if ui.button("Remove the animation").clicked() {
            self.session.edit(|document| keys::delete(document, &all()));
        }
        self.pose_menu(ui);
    }
}

/// Sets the tangents or the curve of the selected keys.
pub(super) fn shapes(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    for shape in Shape::TANGENTS {
        item(ui, &Command::Keys(KeyCommand::Shape(shape)), session, pending);
    }
    ui.menu_button("Easing", |ui| {
        let chosen = easing::gallery(ui, "");
        pending.request(chosen.map(|name| Command::Keys(KeyCommand::Shape(Shape::Curve(name)))));
    });
}

pub(super) fn poses(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    for command in PoseCommand::ALL {
        item(ui, &Command::Keys(KeyCommand::Pose(command)), session, pending);
    }
}

/// A command as the menu bar has it.
fn item(ui: &mut Ui, command: &Command, session: &Session, pending: &mut PendingCommand) {
    if let Some(entry) = commands::entries().find(|(own, ..)| own == command) {
        commands::button(ui, entry, session, pending);
    }
}
