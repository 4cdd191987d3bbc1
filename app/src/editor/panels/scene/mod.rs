//! The tree of what is drawn.

use eframe::egui::Ui;

use super::{commands::PendingCommand, widgets::thumbnail::Thumbnails};
use crate::editor::{preview::player::Player, project::session::Session};

#[derive(Default)]
pub(crate) struct SceneTree {}

impl SceneTree {
    pub(crate) fn show(
        &mut self,
        _: &mut Ui,
        _: &mut Session,
        _: &mut Player,
        _: &Thumbnails,
        _: &mut PendingCommand,
    ) {
    }
}
