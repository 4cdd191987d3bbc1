//! Writes that replace a file whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

/// A file's new content, written beside it and not yet in its place. Dropping it leaves the file as it was.
#[derive(Debug)]
pub struct StagedFile {
    staged: TempPath,
    target: PathBuf,
}

impl StagedFile {
    /// Writes what will become `path` and flushes it to the disk. A symbolic link is followed, and an
    /// existing file's permissions are kept.
    pub fn write<E: From<io::Error>>(
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not an ordinary file").into());
        }
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
        }
        // Opened by hand so that it gets a new file's usual permissions, not a temporary file's.
        let (file, staged) = tempfile::Builder::new()
            .prefix(".flipwire-")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        let mut writer = BufWriter::new(&file);
        content(&mut writer)?;
        writer.flush()?;
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        file.sync_all()?;
        Ok(Self { staged, target })
    }

    /// Puts the new content in place, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.staged.persist(&self.target)?)
    }
}
