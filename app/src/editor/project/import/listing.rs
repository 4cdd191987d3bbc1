//! The pictures that a typed folder or pattern stands for.

use std::path::{Path, PathBuf};

use super::sorting::is_atlas;
use crate::project::paths::has_extension;

const PICTURE_EXTENSIONS: [&str; 17] = [
    "png", "apng", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "svg", "ase", "aseprite", "psd", "psb", "ora",
    "kra", "krz", "pxo",
];

/// Those in a folder, or those whose names fit a pattern with one `*`.
pub(crate) fn pictures_named_by(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (folder, (start, end)) = match name.split_once('*') {
        Some(ends) => (path.parent().unwrap_or(path), ends),
        None => (path, ("", "")),
    };
    let fits = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_picture = PICTURE_EXTENSIONS.iter().any(|extension| has_extension(file, extension));
        // A folder's texts are seldom atlases, so one counts only if the pattern asks for its kind.
        let is_wanted = is_picture || (is_atlas(file) && end.contains('.'));
        is_wanted
            && !name.starts_with('.')
            && name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
    };
    Path::new(".")
        .join(folder)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(fits)
        .collect()
}
