//! Lets one export at a time put its files into a folder.
//!
//! It is the folder that is locked, since exports with different targets share files: `hero.json` and `hero.lua`
//! both write `hero.png`.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use flipwire_graph::{Cancel, limits};

use crate::ExportError;

const NAME: &str = ".flipwire-lock";
const POLL: Duration = Duration::from_millis(5);
/// Where there are no locks, the file alone says that the folder is taken. After this long its maker is taken
/// to have been killed.
const PATIENCE_WITHOUT_LOCKS: Duration = Duration::from_secs(2);

/// Dropping it frees the folder, and removes the lock's file.
pub(super) struct FolderLock {
    path: PathBuf,
    /// The system unlocks it when it is closed, even by a kill.
    _file: File,
}

enum Attempt {
    Taken(File),
    Busy,
    /// The file system cannot say whether the folder is in use.
    Unknown(File),
    /// Its last holder removed the file just as it was opened.
    Removed,
    Impossible,
}

impl FolderLock {
    /// `None` if the folder cannot be locked at all, which is no reason to fail an export.
    pub(super) fn wait_for(folder: &Path, cancel: &Cancel) -> Result<Option<Self>, ExportError> {
        let path = folder.join(NAME);
        let start = Instant::now();
        let mut last_busy = start;
        loop {
            match attempt(&path) {
                Attempt::Taken(file) => return Ok(Some(Self { path, _file: file })),
                Attempt::Unknown(file) if last_busy.elapsed() > PATIENCE_WITHOUT_LOCKS => {
                    return Ok(Some(Self { path, _file: file }));
                }
                Attempt::Impossible => return Ok(None),
                Attempt::Busy => last_busy = Instant::now(),
                Attempt::Unknown(_) | Attempt::Removed => {}
            }
            std::thread::sleep(POLL);
            if cancel.is_cancelled() {
                return Err(ExportError::Cancelled);
            }
            limits::EXPORT_WAIT_SECONDS
                .check(start.elapsed().as_secs())
                .map_err(|limit| ExportError::Busy(folder.to_owned(), limit))?;
        }
    }

    /// Whether an export is putting files into the folder at this moment.
    pub(super) fn is_held(folder: &Path) -> bool {
        let file = open_existing(&folder.join(NAME));
        file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // While it is still locked, so that whoever gets it next can tell that it is gone.
        fs::remove_file(&self.path).ok();
    }
}

fn attempt(path: &Path) -> Attempt {
    let (file, is_new) = match File::create_new(path) {
        Ok(file) => (file, true),
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Attempt::Impossible,
        Err(_) => match open_existing(path) {
            Ok(file) => (file, false),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Attempt::Removed,
            Err(_) => return Attempt::Impossible,
        },
    };
    match file.try_lock() {
        Ok(()) if is_still_at(&file, path) => Attempt::Taken(file),
        // Its last holder has removed it, or the file system does not number its files steadily.
        Ok(()) => Attempt::Unknown(file),
        Err(TryLockError::WouldBlock) => Attempt::Busy,
        Err(TryLockError::Error(_)) if is_new => Attempt::Taken(file),
        Err(TryLockError::Error(_)) => Attempt::Unknown(file),
    }
}

/// NFS locks only a file that is open for writing, but another user's can only be read.
fn open_existing(path: &Path) -> io::Result<File> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
}

fn is_still_at(file: &File, path: &Path) -> bool {
    let (Ok(open), Ok(named)) = (file.metadata(), fs::symlink_metadata(path)) else { return false };
    #[cfg(unix)]
    let identity = |metadata: &fs::Metadata| std::os::unix::fs::MetadataExt::ino(metadata);
    // Nothing is ever written to the file, so this is when it was made.
    #[cfg(not(unix))]
    let identity = |metadata: &fs::Metadata| metadata.modified().ok();
    identity(&open) == identity(&named)
}
