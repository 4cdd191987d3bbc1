//! The commands that act on a character's poses and limbs.

use flipwire_graph::{Meaning, Registry};

use crate::editor::project::{meanings::Meanings, session::Session};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PoseCommand {
    Copy,
    Paste,
    PasteMirrored,
    /// Moves the selected keys, or those of the selected limbs, half way round the loop.
    ShiftHalf,
    CopyToTwin,
}

impl PoseCommand {
    pub(crate) const ALL: [Self; 5] =
        [Self::Copy, Self::Paste, Self::PasteMirrored, Self::ShiftHalf, Self::CopyToTwin];

    /// One that needs a selection says so when it is asked for, as a grey row could not.
    pub(super) fn is_enabled(self, session: &Session) -> bool {
        let is_skeleton = |node| Registry::built_in().has_port_that_means(node, Meaning::Bones);
        match self {
            Self::Copy | Self::ShiftHalf | Self::CopyToTwin => session.document().nodes().any(is_skeleton),
            Self::Paste | Self::PasteMirrored => session.copied_pose.is_some(),
        }
    }
}
