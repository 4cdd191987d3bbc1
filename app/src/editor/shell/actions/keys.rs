//! Carries out the commands that act on keys.

use eframe::egui;

use crate::editor::{
    panels::commands::{Command, keys::KeyCommand},
    project::edits::keys,
    shell::Editor,
};

impl Editor {
    pub(super) fn perform_key_command(&mut self, command: KeyCommand) {
        match command {}
    }

    /// A command of the Edit menu, for the selected keys.
    pub(super) fn edit_keys(&mut self, _: Command, _: &egui::Context) {
        let session = &mut self.session;
        let Some((id, index)) = session.selected().map(str::to_owned).zip(session.key.take()) else { return };
        session.edit(|document| keys::remove(document, &id, index));
    }
}
