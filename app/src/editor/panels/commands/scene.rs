//! The commands that arrange what is drawn.

use eframe::egui::{Key, Ui};

use super::{
    CTRL, CTRL_SHIFT,
    Command::{self, Scene},
    Entry, PLAIN, PendingCommand, SHIFT,
};
use crate::editor::project::{scene::Shift, session::Session};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SceneCommand {
    /// Picks a tool up, or puts it down again.
    Tool(ViewportTool),
    Snap,
    /// Acts on the selected layers.
    Layers(LayerCommand),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ViewportTool {
    Turn,
    Pivot,
    Pen,
    Bones,
    Mesh,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LayerCommand {
    Shift(Shift),
    /// Makes them children of the one that was selected last.
    Parent,
    Unparent,
    Hide,
    Lock,
    Rename,
    Duplicate,
    Delete,
}

pub(super) const fn tool(tool: ViewportTool, label: &'static str, key: Key) -> Entry {
    (Scene(SceneCommand::Tool(tool)), label, Some((PLAIN, key)))
}

const fn layers(command: LayerCommand) -> Command {
    Scene(SceneCommand::Layers(command))
}

pub(crate) const MENU: &[Entry] = &[
    (Command::AddNode, "Add a motion or an effect…", None),
    tool(ViewportTool::Turn, "-Turn parts", Key::R),
    tool(ViewportTool::Pivot, "Set pivots", Key::P),
    tool(ViewportTool::Pen, "Draw handwriting", Key::D),
    (Scene(SceneCommand::Snap), "Toggle snapping", Some((PLAIN, Key::G))),
    (layers(LayerCommand::Parent), "-Parent to the last selected", Some((SHIFT, Key::P))),
    (layers(LayerCommand::Unparent), "Unparent", Some((SHIFT, Key::U))),
    (layers(LayerCommand::Shift(Shift::ToFront)), "-Bring to the front", Some((CTRL_SHIFT, Key::ArrowUp))),
    (layers(LayerCommand::Shift(Shift::Forward)), "Bring forward", Some((CTRL, Key::ArrowUp))),
    (layers(LayerCommand::Shift(Shift::Backward)), "Send backward", Some((CTRL, Key::ArrowDown))),
    (layers(LayerCommand::Shift(Shift::ToBack)), "Send to the back", Some((CTRL_SHIFT, Key::ArrowDown))),
    (layers(LayerCommand::Hide), "-Hide or show", Some((PLAIN, Key::H))),
    (layers(LayerCommand::Lock), "Lock or unlock", Some((SHIFT, Key::H))),
    (layers(LayerCommand::Rename), "-Rename layer", None),
    (layers(LayerCommand::Duplicate), "Duplicate layer", None),
    (layers(LayerCommand::Delete), "Delete layer", None),
];

/// The rows of a layer's context menu.
pub(crate) fn layer_menu(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    let is_for_layers = |entry: &&Entry| matches!(entry.0, Command::AddNode | Scene(SceneCommand::Layers(_)));
    super::rows(ui, MENU.iter().filter(is_for_layers), session, pending);
}

impl SceneCommand {
    pub(super) fn is_enabled(&self, session: &Session) -> bool {
        match self {
            // A search must find Parent, which then says what to select.
            Self::Tool(_) | Self::Snap | Self::Layers(LayerCommand::Parent) => true,
            Self::Layers(_) => session.selected().is_some(),
        }
    }
}
