//! Keeps an artist's work from being lost to the next export.
//!
//! The sprite's user data holds a hash of the file. Any program that saves the file again breaks that seal.

use std::{
    fs, io,
    ops::Range,
    path::{Path, PathBuf},
};

use aseprite::{AsepriteFile, UserData};
use xxhash_rust::xxh3::xxh3_64;

use crate::{ExportError, destination::Destination};

const MARK: &str = "Exported by Flipwire. Seal: ";
const BLANK: &str = "0000000000000000";

pub(super) fn sealed(mut file: AsepriteFile) -> io::Result<Vec<u8>> {
    file.set_sprite_user_data(UserData { text: Some(format!("{MARK}{BLANK}")), ..UserData::default() });
    let mut bytes = Vec::new();
    file.write_to(&mut bytes).map_err(io::Error::other)?;
    seal(&mut bytes);
    Ok(bytes)
}

/// Whether Flipwire wrote it, though it may have been painted over since.
pub(crate) fn is_export(bytes: &[u8]) -> bool {
    place_of_hash(bytes).is_some()
}

/// Stages a copy of the file at `path`, unless that is just as an export left it. Returns a note about the copy.
pub(super) fn keep_painted(
    path: &Path,
    destination: &mut Destination,
) -> Result<Option<String>, ExportError> {
    if !path.is_file() {
        return Ok(None);
    }
    let old = fs::read(path).map_err(|source| ExportError::Write { path: path.to_owned(), source })?;
    let mut resealed = old.clone();
    seal(&mut resealed);
    if old.is_empty() || (is_export(&old) && resealed == old) {
        return Ok(None);
    }
    let copy = free_name(path);
    destination.stage(&copy, |out| Ok(out.write_all(&old)?))?;
    let name = copy.file_name().unwrap_or_default().display();
    Ok(Some(format!("the old file had been edited, so it is kept as `{name}`")))
}

fn seal(bytes: &mut [u8]) {
    let Some(place) = place_of_hash(bytes) else { return };
    bytes[place.clone()].copy_from_slice(BLANK.as_bytes());
    let hash = format!("{:016x}", xxh3_64(bytes));
    bytes[place].copy_from_slice(hash.as_bytes());
}

fn place_of_hash(bytes: &[u8]) -> Option<Range<usize>> {
    let start = bytes.windows(MARK.len()).position(|text| text == MARK.as_bytes())? + MARK.len();
    Some(start..start + BLANK.len()).filter(|place| place.end <= bytes.len())
}

/// Unity passes over a file whose name ends in `~`.
fn free_name(path: &Path) -> PathBuf {
    let mut names = (1_u64..).map(|number| path.with_added_extension(format!("{number}~")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
