//! Writes that replace a file whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use tempfile::TempPath;

const PREFIX: &str = ".flipwire-";
/// A staged file of this age was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);
/// How long to wait for a program that holds the file open, as an engine or a virus scanner briefly does.
const PATIENCE: Duration = Duration::from_secs(4);
const RETRY_PAUSE: Duration = Duration::from_millis(25);

/// A file's new content, written beside it and not yet in its place. Dropping it leaves the file as it was.
#[derive(Debug)]
pub struct StagedFile {
    staged: TempPath,
    target: PathBuf,
}

impl StagedFile {
    /// Writes what will become `path` and flushes it to the disk. A symbolic link is followed, and an
    /// existing file's permissions are kept. A file system that cannot flush, or has no permissions, does without.
    pub fn write<E: From<io::Error>>(
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        let target = destination(path)?;
        sweep(target.parent().unwrap_or(&target));
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not an ordinary file").into());
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
        }
        // Opened by hand so that it gets a new file's usual permissions, not a temporary file's.
        let (file, staged) = tempfile::Builder::new()
            .prefix(PREFIX)
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        let mut writer = BufWriter::new(&file);
        content(&mut writer)?;
        writer.flush()?;
        if let Some(metadata) = existing {
            unless_unsupported(file.set_permissions(metadata.permissions()))?;
        }
        unless_unsupported(file.sync_all())?;
        Ok(Self { staged, target })
    }

    /// Puts the new content in place, in one step.
    pub fn commit(mut self) -> io::Result<()> {
        self.try_commit()
    }

    /// As [`commit`](Self::commit), but after a failure it can be tried again.
    pub fn try_commit(&mut self) -> io::Result<()> {
        let start = Instant::now();
        while let Err(error) = fs::rename(&self.staged, &self.target) {
            if !may_be_held_open(&error) {
                return Err(error);
            }
            if start.elapsed() > PATIENCE {
                return Err(io::Error::new(
                    error.kind(),
                    format!("{error}; another program may hold it open"),
                ));
            }
            std::thread::sleep(RETRY_PAUSE);
        }
        self.staged.disable_cleanup(true);
        Ok(())
    }

    /// As [`commit`](Self::commit), and a power cut then does not bring the old file back.
    pub(super) fn commit_durably(self) -> io::Result<()> {
        let folder = self.target.parent().map(File::open);
        self.commit()?;
        // Not every system can flush a folder, and the file is whole in any case.
        folder.into_iter().flatten().for_each(|folder| drop(folder.sync_all()));
        Ok(())
    }
}

/// Only Windows refuses to replace a file that is open.
fn may_be_held_open(error: &io::Error) -> bool {
    const CODES: [i32; 3] = [5, 32, 33]; // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION
    cfg!(windows) && error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// Passes over a request that the file system does not know, as an SMB share does not know macOS's full sync.
/// One that it knows and fails, such as for a full disk, stays an error.
fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    /// Those that have no `ErrorKind` of their own.
    const CODES: &[i32] = if cfg!(windows) {
        &[1, 50] // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED
    } else if cfg!(target_vendor = "apple") {
        &[25, 45] // ENOTTY and ENOTSUP
    } else {
        &[25] // ENOTTY
    };
    result.or_else(|error| {
        let is_unsupported = matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| CODES.contains(&code));
        if is_unsupported { Ok(()) } else { Err(error) }
    })
}

/// Follows links, even to a file that does not exist yet.
fn destination(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(fs::read_link(link).ok()?));
    let last = std::iter::successors(Some(std::path::absolute(path)?), follow).take(MAX_LINKS).last();
    last.filter(|last| !last.is_symlink())
        .ok_or_else(|| io::Error::other("it is a link that leads back to itself"))
}

/// Removes abandoned staged files, once for each run of writes into a folder.
fn sweep(folder: &Path) {
    static SWEPT: Mutex<Option<PathBuf>> = Mutex::new(None);
    let last = SWEPT.lock().unwrap_or_else(PoisonError::into_inner).replace(folder.to_owned());
    if last.as_deref() == Some(folder) {
        return;
    }
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let rest = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        let is_staged =
            rest.is_some_and(|rest| rest.len() == 6 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_staged && age().is_some_and(|age| age > ABANDONED) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
