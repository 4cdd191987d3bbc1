//! The commands that act on the clip that plays.

use eframe::egui::Key;

use super::{Command, Entry, PLAIN, SHIFT, machine::MachineCommand};
use crate::editor::project::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClipCommand {
    New,
    Duplicate,
    Rename,
    Delete,
    ToggleLoop,
    PlayIntroOnce,
    FreeLength,
    /// Plays the clip that lies this many rows on.
    Step(isize),
}

pub(crate) const MENU: &[Entry] = &[
    (Command::Clip(ClipCommand::New), "New clip", None),
    (Command::Clip(ClipCommand::Duplicate), "Duplicate clip", None),
    (Command::Clip(ClipCommand::Rename), "Rename clip", Some((SHIFT, Key::F2))),
    (Command::Clip(ClipCommand::Delete), "Delete clip", None),
    (Command::Clip(ClipCommand::ToggleLoop), "-Loop, or play once", Some((SHIFT, Key::L))),
    (Command::Clip(ClipCommand::PlayIntroOnce), "Play the intro only once", None),
    (Command::Clip(ClipCommand::FreeLength), "Let the length follow the keys", None),
    (Command::Machine(MachineCommand::Make), "-Make a state machine", None),
    (Command::Clip(ClipCommand::Step(-1)), "-Previous clip", Some((PLAIN, Key::PageUp))),
    (Command::Clip(ClipCommand::Step(1)), "Next clip", Some((PLAIN, Key::PageDown))),
];

impl ClipCommand {
    pub(super) fn is_enabled(self, session: &Session) -> bool {
        let clips = session.project().document.outputs().count();
        match self {
            Self::New => true,
            Self::Step(_) => clips > 1,
            _ => clips > 0 && session.scope().is_empty(),
        }
    }
}
