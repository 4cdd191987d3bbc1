//! Saves a project in a new place without cutting it off from its art.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use flipwire_graph::{Compiler, Document, StagedFile, serde_json::Value as Json};

use super::{
    Home, Project, ProjectError, folder_of,
    paths::{self, Use, as_path, relative, stays_inside},
};

impl Project {
    /// Paths are rewritten to lead to the same files, while scripts and an example's own art are copied.
    pub(crate) fn saved_as(&self, path: &Path) -> Result<Self, ProjectError> {
        let failed = |error| ProjectError::saving(path, error);
        fs::create_dir_all(Path::new(".").join(path.parent().unwrap_or(path))).map_err(failed)?;
        let from = self.folder();
        let to = folder_of(path);
        let mut copies = Vec::new();
        let art = paths::named(&self.document, Use::Art).into_iter().filter(|file| self.has_built_in(file));
        for file in art.chain(self.script_files(&from, &to)).collect::<BTreeSet<_>>() {
            let bytes = self.files().read(&file).map_err(failed)?;
            let copy = to.join(&file);
            match fs::read(&copy) {
                Ok(existing) if existing == bytes => {}
                Ok(_) => return Err(ProjectError::FileInTheWay { folder: to, file }),
                Err(_) => {
                    fs::create_dir_all(copy.parent().unwrap_or(&to)).map_err(failed)?;
                    copies.push(StagedFile::write(&copy, |out| out.write_all(&bytes)).map_err(failed)?);
                }
            }
        }
        copies.into_iter().try_for_each(StagedFile::commit).map_err(failed)?;
        let moved =
            Self { document: self.moved_document(&self.document, path), home: Home::File(path.to_owned()) };
        moved.save(path)?;
        Ok(moved)
    }

    /// A version of this project's document, with its paths as they must be once it is saved as `path`.
    pub(crate) fn moved_document(&self, document: &Arc<Document>, path: &Path) -> Arc<Document> {
        if self.path() == Some(path) {
            return document.clone();
        }
        let from = self.folder();
        let to = folder_of(path);
        let mut moved = Document::clone(document);
        let from_there = |file: &Path| {
            let needs_rewriting = if file.is_absolute() { self.path().is_none() } else { from != to };
            needs_rewriting.then(|| relative(&from.join(file), &to))
        };
        paths::rewrite(&mut moved, &mut |file, used| {
            let is_copied = if used == Use::Script { stays_inside(file) } else { self.has_built_in(file) };
            from_there(file).filter(|_| !is_copied)
        });
        for (name, preset) in
            document.exports().filter(|(name, preset)| !self.has_built_in_preset(name, preset))
        {
            if let Some(output) = preset["output"].as_str().and_then(|file| from_there(&as_path(file))) {
                let mut preset = preset.clone();
                preset["output"] = output.into();
                moved.set_export(name, Some(preset));
            }
        }
        Arc::new(moved)
    }

    fn has_built_in(&self, file: &Path) -> bool {
        matches!(self.home, Home::Example(example) if example.file(file).is_some())
    }

    /// Such a preset writes beside the project, wherever that is saved.
    fn has_built_in_preset(&self, name: &str, preset: &Json) -> bool {
        let Home::Example(example) = self.home else { return false };
        Self::example(example.name()).is_ok_and(|original| {
            original
                .document
                .exports()
                .any(|(own, theirs)| own == name && theirs["output"] == preset["output"])
        })
    }

    /// Scripts and all that they read. They can reach only inside the project's folder, so they move with it.
    fn script_files(&self, from: &Path, to: &Path) -> Vec<PathBuf> {
        let is_moving = from != to || matches!(self.home, Home::Example(_));
        if !is_moving || paths::named(&self.document, Use::Script).is_empty() {
            return Vec::new();
        }
        let compiled = Compiler::new(self.files()).compile(&self.document);
        let art = paths::named(&self.document, Use::Art);
        let others = compiled
            .files()
            .into_iter()
            .filter(|file| stays_inside(file) && !art.iter().any(|named| named == file));
        others.map(Path::to_owned).collect()
    }
}
