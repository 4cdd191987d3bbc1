//! The files of one export, of which none is put in place until all are written.

mod journal;
mod kind;
mod lock;
mod overwrite;

use std::{
    fs::{self, File},
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use flipwire_graph::{Cancel, StagedFile};
use rustc_hash::FxHashSet;

pub(crate) use self::kind::Kind;
use self::{journal::Journal, lock::FolderLock};
pub use self::{journal::Unfinished, overwrite::Overwrite};
use crate::ExportError;

/// The files that LÖVE runs first.
const LOVE_GAME_FILES: [&str; 2] = ["main.lua", "conf.lua"];

/// Well below the 256 open files that macOS allows by default.
const MAX_HELD_FILES: usize = 128;

pub(crate) struct Destination {
    /// The file that was asked for, or the pattern of a sequence. All the files lie beside it.
    target: PathBuf,
    kind: Kind,
    overwrite: Overwrite,
    protected: Vec<PathBuf>,
    /// The files that `overwrite` keeps from being replaced.
    foreign: Vec<PathBuf>,
    staged: Vec<(PathBuf, StagedFile)>,
    paths: FxHashSet<PathBuf>,
    /// Innermost last. They are removed again unless the export succeeds.
    new_folders: Vec<PathBuf>,
}

impl Destination {
    /// `kind` is that of the target itself.
    pub(crate) fn new(target: &Path, kind: Kind, protected: &[PathBuf], overwrite: &Overwrite) -> Self {
        Self {
            target: target.to_owned(),
            kind,
            overwrite: overwrite.clone(),
            protected: protected.iter().filter_map(|path| fs::canonicalize(path).ok()).collect(),
            foreign: Vec::new(),
            staged: Vec::new(),
            paths: FxHashSet::default(),
            new_folders: Vec::new(),
        }
    }

    pub(crate) fn stage(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        if !self.paths.insert(as_the_system_compares(path)) {
            return Err(ExportError::Unsuitable(format!(
                "the export needs `{}` for another of its files; choose another name",
                path.display()
            )));
        }
        let staged = self.prepare(path).and_then(|()| StagedFile::write(path, content));
        let staged = staged.map_err(|error| match error {
            ExportError::Write { source, .. } => ExportError::Write { path: path.to_owned(), source },
            other => other,
        })?;
        self.staged.push((path.to_owned(), staged));
        Ok(())
    }

    /// Puts every file in its place, and returns their paths. `frames` says which of a sequence they are, if
    /// not all.
    pub(crate) fn commit(
        mut self,
        frames: Option<Range<usize>>,
        cancel: &Cancel,
    ) -> Result<Vec<PathBuf>, ExportError> {
        self.refuse_foreign()?;
        let journal = Journal::new(&self.target, frames);
        let _lock = FolderLock::wait_for(journal.folder(), cancel)?;
        let mut old_files = self.hold_old_files();
        let entry = (self.staged.len() > 1).then(|| journal.begin()).flatten();
        let mut paths = Vec::new();
        for (path, mut staged) in self.staged.drain(..) {
            // Some network shares do not replace a file that is open.
            let placed = staged.try_commit().or_else(|_| {
                old_files.clear();
                staged.try_commit()
            });
            if let Err(error) = placed {
                if paths.is_empty() {
                    entry.into_iter().for_each(journal::Entry::remove);
                }
                return Err(ExportError::Write { path, source: after_others(error, paths.len()) });
            }
            paths.push(path);
        }
        entry.into_iter().for_each(journal::Entry::remove);
        journal.forget_earlier();
        self.new_folders.clear();
        Ok(paths)
    }

    /// Makes the file's folder, and sees whether what lies in its place may be lost.
    fn prepare(&mut self, path: &Path) -> Result<(), ExportError> {
        // The folders come first, as `new/../../notes.txt` leads nowhere until they exist.
        self.create_folders(path)?;
        // Made absolute first, as the write does: that turns `notes.txt/.` into `notes.txt`.
        let absolute = std::path::absolute(path)?;
        let real = fs::canonicalize(&absolute).unwrap_or(absolute);
        if self.protected.contains(&real) {
            return Err(ExportError::Protected(path.to_owned()));
        }
        let kind = if path == self.target { Some(self.kind) } else { self.kind.of_companion(path) };
        // `main` is also the usual name of a clip, and so an easy one to give to its sheet.
        let starts_game = LOVE_GAME_FILES.iter().any(|name| real.ends_with(name)) && real.is_file();
        if !self.overwrite.allows(&real, kind) {
            self.foreign.push(real);
        } else if starts_game && !kind.is_some_and(|kind| kind.describes(&real)) {
            let refusal = format!("`{}` holds a game's own code; export under another name", path.display());
            return Err(ExportError::Unsuitable(refusal));
        }
        // The target is staged last, so one refusal names every file, and a long video is not encoded first.
        if path == self.target { self.refuse_foreign() } else { Ok(()) }
    }

    fn refuse_foreign(&self) -> Result<(), ExportError> {
        if self.foreign.is_empty() { Ok(()) } else { Err(ExportError::Foreign(self.foreign.clone())) }
    }

    /// Most of the time that replacing a file takes goes to freeing the old one. That waits while it is open, so
    /// the files are a mix of old and new for far less time.
    fn hold_old_files(&self) -> Vec<File> {
        let count = if cfg!(unix) && self.staged.len() > 1 { MAX_HELD_FILES } else { 0 };
        self.staged.iter().take(count).filter_map(|(path, _)| File::open(path).ok()).collect()
    }

    fn create_folders(&mut self, file: &Path) -> io::Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(is_missing).collect();
        self.new_folders.extend(missing.iter().rev().map(|folder| folder.to_path_buf()));
        missing.first().map_or(Ok(()), fs::create_dir_all)
    }
}

/// The usual disks of Windows and macOS take names that differ only in case for one file.
fn as_the_system_compares(path: &Path) -> PathBuf {
    let ignores_case = cfg!(any(windows, target_vendor = "apple"));
    if ignores_case { path.to_string_lossy().to_uppercase().into() } else { path.to_owned() }
}

fn after_others(error: io::Error, replaced: usize) -> io::Error {
    match replaced {
        0 => error,
        _ => io::Error::new(error.kind(), format!("{error}; the {replaced} before it are already replaced")),
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        self.staged.clear();
        for folder in self.new_folders.iter().rev() {
            // This fails if something else now lies in the folder, which must then stay.
            fs::remove_dir(folder).ok();
        }
    }
}
