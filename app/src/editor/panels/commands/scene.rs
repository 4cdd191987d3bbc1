//! The commands that arrange what is drawn.

use eframe::egui::Key;

use super::{Command, Entry, PLAIN};
use crate::editor::project::session::Session;

#[derive(Clone, PartialEq)]
pub(crate) enum SceneCommand {
    Draw,
}

pub(super) const MENU: &[Entry] =
    &[(Command::Scene(SceneCommand::Draw), "Draw handwriting", Some((PLAIN, Key::D)))];

impl SceneCommand {
    pub(super) fn is_enabled(&self, _: &Session) -> bool {
        true
    }
}
