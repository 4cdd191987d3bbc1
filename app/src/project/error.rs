//! Why a project cannot be opened or saved.

use std::{io, path::PathBuf};

use flipwire_graph::{DocumentError, suggest};

use super::{EXTENSION, Example};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProjectError {
    #[error("{} {source}", .path.display())]
    Open { path: PathBuf, source: DocumentError },
    #[error("{} cannot be read: {source}", .folder.display())]
    UnreadableFolder { folder: PathBuf, source: io::Error },
    #[error("{} holds no .{} file", .0.display(), EXTENSION)]
    NoneInFolder(PathBuf),
    #[error("{} holds several projects; name one of {}", .folder.display(), .names.join(", "))]
    SeveralInFolder { folder: PathBuf, names: Vec<String> },
    #[error("there is no example `{name}`{}", suggest(.name, Example::all().map(Example::name)))]
    NoSuchExample { name: String },
    #[error("the example `{name}` {source}")]
    BrokenExample { name: String, source: DocumentError },
    #[error("cannot save {}: {source}", .path.display())]
    Save { path: PathBuf, source: io::Error },
    /// A file that must be copied along would replace a different one.
    #[error("{} already has another {}; save in a new folder", .folder.display(), .file.display())]
    FileInTheWay { folder: PathBuf, file: PathBuf },
}

impl ProjectError {
    pub(crate) fn saving(path: impl Into<PathBuf>, source: io::Error) -> Self {
        Self::Save { path: path.into(), source }
    }
}
