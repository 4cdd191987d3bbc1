//! Which existing files an export may replace.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use super::Kind;

/// Which existing files an export may replace. Those that the project reads never are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Any. This suits a path that the user chose.
    #[default]
    Any,
    /// This suits a path that came with the project. Any file in `folder` may be replaced, and elsewhere only one
    /// of the kind that takes its place, which for text means one that Flipwire wrote. Links are followed.
    OwnKindOutside {
        /// The project's folder.
        folder: PathBuf,
        /// The files of an [`ExportError::Foreign`](crate::ExportError::Foreign) that the user has given up.
        confirmed: BTreeSet<PathBuf>,
    },
}

impl Overwrite {
    /// Whether a file of `kind` may take the place of `file`.
    pub(super) fn allows(&self, file: &Path, kind: Option<Kind>) -> bool {
        let Self::OwnKindOutside { folder, confirmed } = self else { return true };
        let is_inside = || {
            let real = fs::canonicalize(file).ok().zip(fs::canonicalize(folder).ok());
            real.is_some_and(|(file, folder)| file.starts_with(folder))
        };
        // What is no ordinary file is refused when it is written, and reading it might never end.
        !file.is_file()
            || is_inside()
            || confirmed.contains(file)
            || kind.is_some_and(|kind| kind.describes(file))
    }
}
