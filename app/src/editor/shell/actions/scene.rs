//! Carries out the commands that arrange what is drawn.

use crate::editor::{panels::commands::scene::SceneCommand, shell::Editor};

impl Editor {
    pub(super) fn perform_scene_command(&mut self, command: SceneCommand) {
        match command {
            SceneCommand::Draw => self.viewport.toggle_pen(),
        }
    }
}
