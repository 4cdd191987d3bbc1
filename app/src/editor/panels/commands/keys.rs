//! The commands that set keys and go to them.

use super::{Command, Entry};
use crate::editor::project::session::Session;

#[derive(Clone, PartialEq)]
pub(crate) enum KeyCommand {}

pub(super) const MENU: &[Entry] = &[];

impl KeyCommand {
    pub(super) fn is_enabled(&self, _: &Session) -> bool {
        match *self {}
    }
}

/// Whether a command of the Edit menu would act on keys, and not on nodes.
pub(crate) fn acts_on_keys(command: &Command, session: &Session) -> bool {
    *command == Command::Delete && session.key.is_some()
}
