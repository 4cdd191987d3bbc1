//! The commands that set keys, go to them and shape them.

use eframe::egui::{Key, Modifiers, Ui};

use super::{CTRL, Command, Entry, PLAIN, SHIFT, pose::PoseCommand};
use crate::editor::{
    panels::Tab,
    project::{
        edits::keys::{clipboard::CopiedKeys, shape::Shape},
        session::Session,
    },
};

#[derive(Clone, PartialEq)]
pub(crate) enum KeyCommand {
    /// Keys what is selected, or else every track.
    Set,
    ToggleAuto,
    CloseLoop,
    Previous,
    Next,
    /// Moves the selected keys by so many frames.
    Nudge(i8),
    Reverse,
    Shape(Shape),
    Pose(PoseCommand),
}

pub(super) const MENU: &[Entry] = &[
    (Command::Keys(KeyCommand::Set), "Set key", Some((PLAIN, Key::K))),
    (Command::Keys(KeyCommand::ToggleAuto), "Toggle auto-key", Some((SHIFT, Key::K))),
    (Command::Keys(KeyCommand::CloseLoop), "Close the loop", Some((CTRL, Key::K))),
    (Command::Keys(KeyCommand::Previous), "-Previous key", Some((PLAIN, Key::Comma))),
    (Command::Keys(KeyCommand::Next), "Next key", Some((PLAIN, Key::Period))),
    (
        Command::Keys(KeyCommand::Nudge(-1)),
        "-Move keys a frame earlier",
        Some((Modifiers::ALT, Key::ArrowLeft)),
    ),
    (Command::Keys(KeyCommand::Nudge(1)), "Move keys a frame later", Some((Modifiers::ALT, Key::ArrowRight))),
    (Command::Keys(KeyCommand::Reverse), "Reverse keys", None),
    (Command::Keys(KeyCommand::Shape(Shape::Smooth)), "-Smooth keys", None),
    (Command::Keys(KeyCommand::Shape(Shape::Broken)), "Broken tangents", None),
    (Command::Keys(KeyCommand::Shape(Shape::Held)), "Held keys", None),
    (Command::Keys(KeyCommand::Shape(Shape::Linear)), "Linear keys", None),
    (Command::Keys(KeyCommand::Pose(PoseCommand::Copy)), "-Copy pose", Some((SHIFT, Key::C))),
    (Command::Keys(KeyCommand::Pose(PoseCommand::Paste)), "Paste pose", Some((SHIFT, Key::V))),
    (
        Command::Keys(KeyCommand::Pose(PoseCommand::PasteMirrored)),
        "Paste pose mirrored",
        Some((SHIFT, Key::M)),
    ),
    (Command::Keys(KeyCommand::Pose(PoseCommand::ShiftHalf)), "Shift keys half a loop", None),
    (
        Command::Keys(KeyCommand::Pose(PoseCommand::CopyToTwin)),
        "Copy limb to its twin, half a loop later",
        None,
    ),
];

impl KeyCommand {
    pub(super) fn is_enabled(&self, session: &Session) -> bool {
        match self {
            Self::Set | Self::ToggleAuto | Self::CloseLoop | Self::Previous | Self::Next => true,
            Self::Nudge(_) if !session.keys.events.is_empty() => true,
            Self::Nudge(_) | Self::Shape(_) => !session.keys.ids.is_empty(),
            Self::Reverse => session.keys.ids.len() > 1,
            Self::Pose(command) => command.is_enabled(session),
        }
    }
}

/// Whether a command of the Edit menu would act on keys, and not on nodes.
pub(crate) fn acts_on_keys(command: &Command, session: &Session) -> bool {
    match command {
        Command::Cut | Command::Copy | Command::Duplicate | Command::Delete => session.keys.has_focus,
        Command::SelectAll => session.keys.has_focus || session.is_pointing_at_keys,
        Command::Deselect => !session.keys.ids.is_empty(),
        Command::Paste(Some(text)) => CopiedKeys::read(text).is_some(),
        _ => false,
    }
}

/// Notes which panel the pointer is in. A press where nodes are worked on gives the Edit commands back to those.
pub(crate) fn follow_pointer(ui: &Ui, tab: Tab, session: &mut Session) {
    // A menu that lies over the panel is no part of it.
    let is_uncovered = |at| ui.ctx().layer_id_at(at).is_none_or(|layer| layer.order == ui.layer_id().order);
    if !ui.ctx().pointer_hover_pos().is_some_and(|at| ui.max_rect().contains(at) && is_uncovered(at)) {
        return;
    }
    session.is_pointing_at_keys = matches!(tab, Tab::Timeline | Tab::Curves);
    let is_for_nodes =
        matches!(tab, Tab::Nodes | Tab::States | Tab::Viewport | Tab::Scene | Tab::Rig | Tab::Clips);
    if is_for_nodes && ui.input(|input| input.pointer.primary_pressed() || input.pointer.secondary_pressed())
    {
        session.keys.release();
    }
}
