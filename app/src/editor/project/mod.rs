//! The open document: its edits, undo, files, recovery and import.

pub(crate) mod autosave;
pub(crate) mod background;
pub(crate) mod clock;
pub(crate) mod edits;
mod history;
pub(crate) mod import;
pub(crate) mod key_selection;
pub(crate) mod machine;
pub(crate) mod meanings;
pub(crate) mod playback;
pub(crate) mod recovery;
pub(crate) mod rig;
pub(crate) mod scene;
pub(crate) mod script_file;
pub(crate) mod scripts;
pub(crate) mod session;
pub(crate) mod sharing;
pub(crate) mod sheet;
pub(crate) mod track_id;
