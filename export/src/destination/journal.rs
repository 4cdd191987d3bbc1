//! A note that lies beside an export's files while they are put in place. A kill leaves it there, to be found.

use std::{
    fmt, fs,
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
    time::SystemTime,
};

use flipwire_graph::StagedFile;
use serde_json::{Value as Json, json};

use super::lock::FolderLock;

const PREFIX: &str = ".flipwire-unfinished-";
/// A note holds one file's name and two numbers.
const MAX_NOTE_BYTES: u64 = 4096;
const ALL_FRAMES: Range<usize> = 0..usize::MAX;

/// An export that was stopped while it put its files in place, so that some may be old and some new.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Unfinished {
    /// The file that was asked for, or the pattern of a sequence. Exporting it again mends all its files.
    pub target: PathBuf,
    /// The hidden file that tells of it.
    pub note: PathBuf,
    frames: [usize; 2],
}

impl Unfinished {
    /// Those in a folder. An export that is still at work is not among them.
    pub fn in_folder(folder: &Path) -> Vec<Self> {
        let mut found = Self::read_all(folder);
        let is_at_work = !found.is_empty() && FolderLock::is_held(folder);
        // An export may have finished since its note was read.
        found.retain(|unfinished| !is_at_work && unfinished.note.exists());
        found.sort();
        found
    }

    fn read_all(folder: &Path) -> Vec<Self> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let is_note = |entry: &fs::DirEntry| {
            entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
        };
        entries.filter(is_note).filter_map(|entry| Self::read(folder.join(entry.file_name()))).collect()
    }

    fn read(note: PathBuf) -> Option<Self> {
        let json: Json = serde_json::from_reader(fs::File::open(&note).ok()?.take(MAX_NOTE_BYTES)).ok()?;
        let name = Path::new(json["target"].as_str()?).file_name()?;
        let frames = serde_json::from_value(json["frames"].clone()).ok()?;
        Some(Self { target: note.with_file_name(name), note, frames })
    }
}

impl fmt::Display for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target.to_string_lossy().replace(char::is_control, " ");
        let note = self.note.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
        write!(
            f,
            "an export of `{target}` was interrupted, so its files may not match each other; export it again, or \
             delete `{note}` beside it"
        )
    }
}

/// The notes about one export's target.
pub(super) struct Journal {
    folder: PathBuf,
    name: String,
    frames: Range<usize>,
}

/// A note on the disk. It stays there unless it is removed.
pub(super) struct Entry(PathBuf);

impl Journal {
    pub(super) fn new(target: &Path, frames: Option<Range<usize>>) -> Self {
        Self {
            folder: target.parent().unwrap_or(target).to_owned(),
            name: target.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            frames: frames.unwrap_or(ALL_FRAMES),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// `None` if no note can be written, which is no reason to fail an export.
    pub(super) fn begin(&self) -> Option<Entry> {
        // A name that nobody can foresee cannot have been made a link to something else.
        let unique = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let path = self.folder.join(format!("{PREFIX}{unique:x}"));
        let note = json!({ "target": self.name, "frames": [self.frames.start, self.frames.end] });
        let staged = StagedFile::write::<io::Error>(&path, |out| writeln!(out, "{note}"));
        staged.and_then(StagedFile::commit).ok().map(|()| Entry(path))
    }

    /// Removes the notes of the interrupted exports whose files this one has now replaced.
    pub(super) fn forget_earlier(&self) {
        for Unfinished { target, note, frames: [start, end] } in Unfinished::read_all(&self.folder) {
            if target.ends_with(&self.name) && self.frames.start <= start && end <= self.frames.end {
                Entry(note).remove();
            }
        }
    }
}

impl Entry {
    pub(super) fn remove(self) {
        // A note that stays only asks for another export.
        fs::remove_file(self.0).ok();
    }
}
