//! Finds the file that a project means, whichever system wrote the path.

use std::path::{Component, Path, PathBuf};

use super::Files;
use crate::suggest::near_miss;

/// The path as this system spells it.
pub(super) fn normalized(written: &str) -> PathBuf {
    PathBuf::from(written.replace('\\', "/"))
}

/// The existing file whose path differs from `path` only in case, or else advice on what was meant.
pub(super) fn ignoring_case(files: &dyn Files, path: &Path) -> Result<PathBuf, String> {
    let mut found = PathBuf::new();
    for component in path.components() {
        let Component::Normal(name) = component else {
            found.push(component);
            continue;
        };
        let name = name.to_string_lossy();
        let mut names = files.list(&found).unwrap_or_default();
        names.sort();
        let alike: Vec<&String> =
            names.iter().filter(|other| other.to_lowercase() == name.to_lowercase()).collect();
        match alike.as_slice() {
            _ if names.iter().any(|other| *other == name) => found.push(&*name),
            [only] => found.push(only),
            [one, other, ..] => {
                return Err(format!(": it could be `{one}` or `{other}`, so match the case of one"));
            }
            [] if name.contains(char::is_control) => {
                return Err(
                    r": a single \ in a project file joins the next letter, so write it as / or as \\"
                        .to_owned(),
                );
            }
            [] => {
                let near = near_miss(&name, names.iter().map(String::as_str));
                return Err(near.unwrap_or_else(|| "; paths are relative to the project file".to_owned()));
            }
        }
    }
    Ok(found)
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
