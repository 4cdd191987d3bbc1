//! What earlier exports leave for later ones, so that only what has changed is made again.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use flipwire_export::{Export, FrameCache};
use xxhash_rust::xxh3::xxh3_128;

use super::{RendererName, Settings};

/// It knows a clip only if the same compiler has made it.
#[derive(Default)]
pub(crate) struct Memory {
    pub(super) frames: FrameCache,
    /// By the file that was asked for.
    written: HashMap<PathBuf, Written>,
}

pub(super) struct Written {
    fingerprint: u128,
    files: Vec<(PathBuf, Option<FileVersion>)>,
    pub(super) summary: String,
    pub(super) renderer: RendererName,
}

type FileVersion = (u64, SystemTime);

impl Memory {
    /// The last export to `path`, if this one would come out the same, and its files are as it left them.
    pub(super) fn unchanged(&self, path: &Path, fingerprint: u128) -> Option<&Written> {
        let is_intact =
            |(file, version): &(PathBuf, _)| version_of(file).is_some_and(|now| Some(now) == *version);
        self.written
            .get(path)
            .filter(|written| written.fingerprint == fingerprint && written.files.iter().all(is_intact))
    }

    pub(super) fn note(
        &mut self,
        path: &Path,
        fingerprint: u128,
        files: &[PathBuf],
        summary: &str,
        renderer: RendererName,
    ) {
        let files = files.iter().map(|file| (file.clone(), version_of(file))).collect();
        self.written
            .insert(path.to_owned(), Written { fingerprint, files, summary: summary.to_owned(), renderer });
    }
}

/// Changes with all that the export's files depend on.
pub(super) fn fingerprint(export: &Export, settings: &Settings) -> u128 {
    let clips: Vec<_> =
        export.outputs().map(|output| (&output.name, output.clip.id(), output.canvas)).collect();
    xxh3_128(format!("{:?}", (clips, &export.mesh, settings.to_preset(String::new()))).as_bytes())
}

fn version_of(file: &Path) -> Option<FileVersion> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
