//! Where a project's files come from.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use crate::limits::{self, Limit};

/// The files that a project reads: a folder on disk, data compiled into a program, or a game's pack.
///
/// Paths are relative to the project file, unless the project gives an absolute one.
pub trait Files: Send + Sync {
    /// A file's content.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in a folder. The empty path is the project's own.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// A number that changes whenever the file does, or `None` if there is no such file.
    fn version(&self, path: &Path) -> Option<u64>;

    /// Whether a path that is spelt as one inside the project's folder really is, which a link may not be.
    /// Scripts can use no other.
    fn is_inside(&self, _path: &Path) -> bool {
        true
    }
}

/// [`Files`] in a folder on disk.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// The files under `root`, the folder that holds the project file.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(Path::new(".").join(root.into()))
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_file(&self.0.join(path), limits::FILE_BYTES)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(self.0.join(folder))?;
        Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let metadata = fs::metadata(self.0.join(path)).ok()?;
        let mut hasher = DefaultHasher::new();
        (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn is_inside(&self, path: &Path) -> bool {
        let Ok(real) = fs::canonicalize(self.0.join(path)) else { return true };
        fs::canonicalize(&self.0).is_ok_and(|root| real.starts_with(root))
    }
}

impl<F: Files + ?Sized> Files for std::sync::Arc<F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        (**self).read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        (**self).list(folder)
    }

    fn version(&self, path: &Path) -> Option<u64> {
        (**self).version(path)
    }

    fn is_inside(&self, path: &Path) -> bool {
        (**self).is_inside(path)
    }
}

/// Reads an ordinary file. A device or a pipe might never end, and is refused.
pub(crate) fn read_file(path: &Path, limit: Limit) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    limit.check(metadata.len()).map_err(|error| io::Error::other(format!("it is {error}")))?;
    fs::read(path)
}
