//! Finds the file that a project means, whichever system wrote the path.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use super::Files;
use crate::{Diagnostic, suggest::near_miss};

/// A near miss is sought among this many neighbours, or many missing files in a large folder would be slow.
const MAX_SUGGESTED_AMONG: usize = 200;

/// Why a path leads to no file that may be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LocateError {
    #[error("choose a file")]
    NoPath,
    #[error(transparent)]
    Unavailable(#[from] FilesUnavailable),
    #[error("a script may use only files inside the project's folder, and `{0}` is outside it")]
    Outside(String),
    #[error("cannot find `{written}`{advice}")]
    NotFound { written: String, advice: Advice },
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("files cannot be read while sampling; read them in `build`")]
pub(crate) struct FilesUnavailable;

/// What a path that leads nowhere may have meant. Each ends a message.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Advice {
    #[error(": it could be `{0}` or `{1}`, so match the case of one")]
    Ambiguous(String, String),
    #[error(r": a single \ in a project file joins the next letter, so write it as / or as \\")]
    LoneBackslash,
    /// As [`near_miss`] puts it.
    #[error("{0}")]
    NearMiss(String),
    #[error("; paths are relative to the project file")]
    NothingNear,
}

impl From<LocateError> for Diagnostic {
    fn from(error: LocateError) -> Self {
        Self::error(error)
    }
}

/// The path as this system spells it.
pub(super) fn normalized(written: &str) -> PathBuf {
    PathBuf::from(written.replace('\\', "/"))
}

/// What folders hold, so that each is listed once however many files are sought in it.
#[derive(Default)]
pub(super) struct Listings(Mutex<FxHashMap<PathBuf, Listing>>);

struct Listing {
    version: Option<u64>,
    /// The names, sorted, by their lower case.
    names: BTreeMap<String, Vec<String>>,
}

impl Listings {
    /// The existing file whose path differs from `path` only in case, or else advice on what was meant.
    pub(super) fn ignoring_case(&self, files: &dyn Files, path: &Path) -> Result<PathBuf, Advice> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = PathBuf::new();
        for component in path.components() {
            let Component::Normal(name) = component else {
                found.push(component);
                continue;
            };
            let version = files.version(&found);
            let listing =
                listings.entry(found.clone()).or_insert_with(|| Listing::of(files, &found, version));
            if listing.version != version {
                *listing = Listing::of(files, &found, version);
            }
            found.push(listing.find(&name.to_string_lossy())?);
        }
        Ok(found)
    }

    /// A folder's version may miss a change, so no listing is trusted for long.
    pub(super) fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

impl Listing {
    fn of(files: &dyn Files, folder: &Path, version: Option<u64>) -> Self {
        let mut listed = files.list(folder).unwrap_or_default();
        listed.sort();
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for name in listed {
            names.entry(name.to_lowercase()).or_default().push(name);
        }
        Self { version, names }
    }

    fn find(&self, name: &str) -> Result<&str, Advice> {
        let lower_case = name.to_lowercase();
        let alike = self.names.get(&lower_case).map_or(&[][..], Vec::as_slice);
        match alike {
            _ if let Some(exact) = alike.iter().find(|other| *other == name) => Ok(exact),
            [only] => Ok(only),
            [one, other, ..] => Err(Advice::Ambiguous(one.clone(), other.clone())),
            [] if name.contains(char::is_control) => Err(Advice::LoneBackslash),
            [] => {
                let before = self.names.range(..lower_case.clone()).rev().take(MAX_SUGGESTED_AMONG / 2);
                let after = self.names.range(lower_case..).take(MAX_SUGGESTED_AMONG / 2);
                let near =
                    near_miss(name, before.chain(after).flat_map(|(_, names)| names).map(String::as_str));
                Err(near.map_or(Advice::NothingNear, Advice::NearMiss))
            }
        }
    }
}

/// Whether a path is relative, and never climbs above the folder that it starts in.
pub(super) fn stays_inside(path: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}
