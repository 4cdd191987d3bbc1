//! The files of one export, of which none is put in place until all are written.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use flipwire_graph::StagedFile;
use rustc_hash::FxHashSet;

use crate::ExportError;

pub(crate) struct Destination {
    protected: Vec<PathBuf>,
    staged: Vec<(PathBuf, StagedFile)>,
    paths: FxHashSet<PathBuf>,
    /// Innermost last. They are removed again unless the export succeeds.
    new_folders: Vec<PathBuf>,
}

impl Destination {
    pub(crate) fn new(protected: &[PathBuf]) -> Self {
        let protected = protected.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        Self { protected, staged: Vec::new(), paths: FxHashSet::default(), new_folders: Vec::new() }
    }

    pub(crate) fn stage(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> Result<(), ExportError>,
    ) -> Result<(), ExportError> {
        if !self.paths.insert(path.to_owned()) {
            return Err(ExportError::Unsuitable(format!(
                "the export needs `{}` for another of its files; choose another name",
                path.display()
            )));
        }
        let staged = self.create_folders(path).map_err(ExportError::from).and_then(|()| {
            if fs::canonicalize(path).is_ok_and(|real| self.protected.contains(&real)) {
                return Err(ExportError::Protected(path.to_owned()));
            }
            StagedFile::write(path, content)
        });
        let staged = staged.map_err(|error| match error {
            ExportError::Write { source, .. } => ExportError::Write { path: path.to_owned(), source },
            other => other,
        })?;
        self.staged.push((path.to_owned(), staged));
        Ok(())
    }

    /// Puts every file in its place, and returns their paths.
    pub(crate) fn commit(mut self) -> Result<Vec<PathBuf>, ExportError> {
        let mut paths = Vec::new();
        for (path, staged) in self.staged.drain(..) {
            if let Err(error) = staged.commit() {
                let source = match paths.len() {
                    0 => error,
                    done => std::io::Error::new(
                        error.kind(),
                        format!("{error}; the {done} before it are already replaced"),
                    ),
                };
                return Err(ExportError::Write { path, source });
            }
            paths.push(path);
        }
        self.new_folders.clear();
        Ok(paths)
    }

    fn create_folders(&mut self, file: &Path) -> std::io::Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<&Path> = file.ancestors().skip(1).take_while(is_missing).collect();
        self.new_folders.extend(missing.iter().rev().map(|folder| folder.to_path_buf()));
        missing.first().map_or(Ok(()), fs::create_dir_all)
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
