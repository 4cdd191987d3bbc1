//! Carries out the commands that arrange what is drawn.

use crate::editor::{
    panels::{
        Tab,
        commands::{
            Command,
            scene::{LayerCommand, SceneCommand},
        },
    },
    shell::Editor,
};

impl Editor {
    pub(super) fn perform_scene_command(&mut self, command: SceneCommand) {
        match command {
            SceneCommand::Tool(tool) => self.toggle_tool(tool),
            SceneCommand::Snap => self.preferences.overlays.snaps ^= true,
            SceneCommand::Layers(command) => {
                if command == LayerCommand::Rename {
                    self.dock.reveal(Tab::Scene);
                }
                self.scene.perform(command, &mut self.session, &mut self.player);
            }
        }
    }

    /// What a command for nodes means if the selection was made in the scene tree or the viewport, where it is one
    /// of whole layers.
    pub(super) fn for_layers(
        &mut self,
        command: &Command,
        under_pointer: Option<Tab>,
    ) -> Option<SceneCommand> {
        let command = match command {
            Command::Rename => LayerCommand::Rename,
            Command::Duplicate => LayerCommand::Duplicate,
            Command::Delete => LayerCommand::Delete,
            _ => return None,
        };
        let Self { session, player, scene, viewport, .. } = self;
        let is_of_layers = scene.has_made_selection(session) || viewport.has_made_selection(session);
        let applies =
            is_of_layers && under_pointer != Some(Tab::Nodes) && scene.has_selected_layers(session, player);
        applies.then_some(SceneCommand::Layers(command))
    }
}
