//! The project's clips.

use eframe::egui::Ui;

use super::commands::PendingCommand;
use crate::editor::{preview::player::Player, project::session::Session};

#[derive(Default)]
pub(crate) struct ClipList {}

impl ClipList {
    pub(crate) fn show(&mut self, _: &mut Ui, _: &mut Session, _: &mut Player, _: &mut PendingCommand) {}
}
