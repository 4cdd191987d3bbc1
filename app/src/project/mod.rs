//! A document together with the place that its files come from.

mod error;
mod example;
pub(crate) mod paths;
pub(crate) mod ready_made;
mod relocate;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use flipwire_graph::{Compiled, Document, Files, Folder};

pub(crate) use self::{error::ProjectError, example::Example};

pub(crate) const EXTENSION: &str = "flipwire";

#[derive(Clone)]
pub(crate) struct Project {
    pub(crate) document: Arc<Document>,
    pub(crate) home: Home,
}

#[derive(Clone)]
pub(crate) enum Home {
    File(PathBuf),
    Example(Example),
    /// Never saved. Its paths are relative to the working directory.
    Nowhere,
}

impl Project {
    pub(crate) fn blank() -> Self {
        Self { document: Arc::default(), home: Home::Nowhere }
    }

    /// Opens a project file, or the only one in a folder.
    pub(crate) fn open(path: &Path) -> Result<Self, ProjectError> {
        let file = if path.is_dir() { only_project_in(path)? } else { path.to_owned() };
        let document =
            Document::open(&file).map_err(|source| ProjectError::Open { path: file.clone(), source })?;
        Ok(Self { document: document.into(), home: Home::File(file) })
    }

    pub(crate) fn example(name: &str) -> Result<Self, ProjectError> {
        let example =
            Example::named(name).ok_or_else(|| ProjectError::NoSuchExample { name: name.to_owned() })?;
        let bytes = example.file(&Path::new(name).with_extension(EXTENSION)).unwrap_or_default();
        let document = Document::from_bytes(bytes)
            .map_err(|source| ProjectError::BrokenExample { name: name.to_owned(), source })?;
        Ok(Self { document: document.into(), home: Home::Example(example) })
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Home::File(path) = &self.home { Some(path) } else { None }
    }

    /// Paths made from it are then whole, and joining them to its folder changes nothing.
    pub(crate) fn with_absolute_path(self) -> Self {
        let absolute = self.path().and_then(|path| std::path::absolute(path).ok());
        Self { home: absolute.map_or(self.home, Home::File), ..self }
    }

    /// Differs whenever the project's own file has changed.
    pub(crate) fn file_version(&self) -> Option<u64> {
        self.files().version(self.path()?.file_name()?.as_ref())
    }

    pub(crate) fn name(&self) -> String {
        match &self.home {
            Home::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Home::Example(example) => example.name().to_owned(),
            Home::Nowhere => "untitled".to_owned(),
        }
    }

    /// The folder that relative paths on disk start from.
    pub(crate) fn folder(&self) -> PathBuf {
        folder_of(self.path().unwrap_or(Path::new(EXTENSION)))
    }

    /// Where to offer to write a file of the project's: beside it, or if it is not saved yet, beside its art.
    pub(crate) fn suggested_file(&self, extension: &str) -> PathBuf {
        let art = paths::named(&self.document, paths::Use::Art).into_iter().find(|file| file.is_absolute());
        match art.filter(|_| matches!(self.home, Home::Nowhere)) {
            Some(art) if extension == EXTENSION => art.with_extension(extension),
            Some(art) => art.with_file_name(format!(
                "{}_clip.{extension}",
                art.file_stem().unwrap_or_default().display()
            )),
            None => self.folder().join(format!("{}.{extension}", self.name())),
        }
    }

    pub(crate) fn files(&self) -> Arc<dyn Files> {
        match &self.home {
            Home::Example(example) => Arc::new(*example),
            Home::File(_) | Home::Nowhere => Arc::new(Folder::new(self.folder())),
        }
    }

    /// The files that an export must not overwrite, including those that no node has got as far as reading.
    pub(crate) fn protected_files(&self, compiled: &Compiled) -> Vec<PathBuf> {
        let named = paths::named(&self.document, paths::Use::Art).into_iter();
        let folder = self.folder();
        let read = compiled.files().into_iter().map(Path::to_owned);
        read.chain(named).map(|path| folder.join(path)).chain(self.path().map(Path::to_owned)).collect()
    }

    /// How the project should refer to a file on disk.
    pub(crate) fn reference_to(&self, file: &Path) -> String {
        match self.home {
            Home::File(_) => {
                paths::relative(&folder_of(file).join(file.file_name().unwrap_or_default()), &self.folder())
            }
            _ => file.to_string_lossy().into_owned(),
        }
    }

    pub(crate) fn save(&self, path: &Path) -> Result<(), ProjectError> {
        self.document.save(path).map_err(|error| ProjectError::saving(path, error))
    }
}

/// An absolute path with no links in it, so that `..` means what it seems to.
fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    if cfg!(windows) {
        std::path::absolute(&folder)
    } else {
        fs::canonicalize(&folder).or_else(|_| std::path::absolute(&folder))
    }
    .unwrap_or(folder)
}

/// The names of the projects in a folder, in order.
pub(crate) fn names_in(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Folder::new(folder).list(Path::new(""))?;
    // macOS leaves a hidden `._` twin beside each file that it copies to a foreign disk.
    names.retain(|name| !name.starts_with('.') && paths::has_extension(Path::new(name), EXTENSION));
    names.sort();
    Ok(names)
}

fn only_project_in(folder: &Path) -> Result<PathBuf, ProjectError> {
    let names = names_in(folder)
        .map_err(|source| ProjectError::UnreadableFolder { folder: folder.to_owned(), source })?;
    match names.as_slice() {
        [only] => Ok(folder.join(only)),
        [] => Err(ProjectError::NoneInFolder(folder.to_owned())),
        _ => Err(ProjectError::SeveralInFolder { folder: folder.to_owned(), names }),
    }
}
