//! The commands that work on a character's bones and parts.

use eframe::egui::{Key, Ui};

use super::{
    Command::{self, Rig},
    Entry, PLAIN, PendingCommand, SHIFT,
    scene::{LayerCommand, SceneCommand, ViewportTool, tool},
};
use crate::editor::project::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RigCommand {
    /// Makes a puppet of the art that has just been imported, or else asks for some.
    AcceptPuppet,
    /// Whether the rest pose is changed from now on, and not the keys.
    Rest(bool),
    ToggleRest,
    Pin,
    Sway,
    /// Keys the selected bones as they lie at rest.
    ResetBones,
    Hide,
    Rename,
    Delete,
}

pub(super) const MENU: &[Entry] = &[
    (Rig(RigCommand::AcceptPuppet), "Import art as a puppet…", None),
    (Rig(RigCommand::ToggleRest), "-Switch between rest pose and animating", Some((PLAIN, Key::T))),
    tool(ViewportTool::Bones, "Draw bones", Key::B),
    tool(ViewportTool::Mesh, "Edit a part's mesh", Key::E),
    tool(ViewportTool::Weights, "Paint a part's weights", Key::W),
    (Rig(RigCommand::Pin), "-Pin or unpin the limb", Some((PLAIN, Key::N))),
    (Rig(RigCommand::Sway), "Sway or stop swaying", Some((SHIFT, Key::W))),
    (Rig(RigCommand::ResetBones), "Key the bones at rest", None),
    (Rig(RigCommand::Hide), "-Hide or show the bone or part", None),
    (Rig(RigCommand::Rename), "Rename the bone or part", None),
    (Rig(RigCommand::Delete), "Delete the bone or part", None),
];

impl RigCommand {
    pub(super) fn is_enabled(self, session: &Session) -> bool {
        match self {
            Self::AcceptPuppet | Self::Rest(_) | Self::ToggleRest => true,
            Self::Pin | Self::Sway | Self::ResetBones => !session.rig.bones.is_empty(),
            Self::Hide | Self::Rename | Self::Delete => !session.rig.is_empty(),
        }
    }
}

/// What a command for nodes or layers means while bones or a part are selected.
pub(crate) fn for_rig(command: &Command, session: &Session) -> Option<RigCommand> {
    let command = match command {
        Command::Rename => RigCommand::Rename,
        Command::Delete => RigCommand::Delete,
        Command::Scene(SceneCommand::Layers(LayerCommand::Hide)) => RigCommand::Hide,
        _ => return None,
    };
    (!session.rig.is_empty()).then_some(command)
}

/// The rows of the context menu of a bone or a part.
pub(crate) fn rig_menu(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    let applies = |(command, ..): &&Entry| {
        let needs_selection = !matches!(command, Rig(RigCommand::AcceptPuppet | RigCommand::ToggleRest));
        matches!(command, Rig(_)) && needs_selection && command.is_enabled(session)
    };
    MENU.iter().filter(applies).for_each(|entry| super::button(ui, entry, session, pending));
}
