//! What the editor remembers from one run to the next.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::dock::Layout;
use crate::editor::{
    panels::{timeline::TimelineOptions, viewport::Overlays},
    project::autosave::PreferencesFile,
};

const FILE: &str = "preferences.json";
const MAX_RECENT: usize = 8;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// Newest first.
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) overlays: Overlays,
    pub(crate) panels: Layout,
    pub(crate) timeline: TimelineOptions,
}

/// The folder for preferences and recovery copies.
pub(crate) fn storage() -> PathBuf {
    let own =
        directories::ProjectDirs::from("", "", "Flipwire").map(|folders| folders.data_local_dir().to_owned());
    own.unwrap_or_else(|| std::env::temp_dir().join("flipwire"))
}

impl Preferences {
    pub(crate) fn load(storage: &Path) -> Self {
        fs::read(storage.join(FILE))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// `None` if a recent path is not Unicode.
    pub(crate) fn to_file(&self) -> Option<PreferencesFile> {
        Some(PreferencesFile { name: FILE, bytes: serde_json::to_vec_pretty(self).ok()? })
    }

    pub(crate) fn note_opened(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MAX_RECENT);
    }
}
