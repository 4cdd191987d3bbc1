//! Works out what files that arrive together are: sequences, sheets, or the parts of a cut-out.

use std::path::{Path, PathBuf};

use flipwire_graph::Diagnostic;

use super::art::{Art, name_of};
use crate::project::paths;

const ATLAS_EXTENSIONS: [&str; 5] = ["json", "xml", "atlas", "plist", "txt"];
/// Among named parts, this many files with one name and a number are limbs, and more are frames.
const MAX_LIMBS: usize = 4;
/// Among parts, a picture with fewer cells than this may be a pair of eyes or a row of buttons.
const MIN_SURE_CELLS: usize = 4;

pub(super) fn read_all(mut files: Vec<PathBuf>) -> Result<Vec<Art>, Diagnostic> {
    files.sort_by_key(|file| (series(file), file.as_os_str().len(), file.clone()));
    // An atlas brings its own image.
    let atlases: Vec<PathBuf> = files.iter().filter(|file| is_atlas(file)).cloned().collect();
    files.retain(|file| {
        is_atlas(file) || atlases.iter().all(|atlas| atlas.with_extension("") != file.with_extension(""))
    });
    let by_name = files.chunk_by(|a, b| series(a) == series(b));
    let mut all = part_limbs(by_name.map(Art::read).collect::<Result<_, _>>()?)?;
    let is_mixed = all.iter().filter(|art| art.is_one_picture()).count() > 1
        && all.iter().any(|art| art.is_one_picture() && !art.has_gaps());
    if is_mixed {
        let is_unsure = |art: &&mut Art| !art.has_gaps() || art.frames() < MIN_SURE_CELLS;
        all.iter_mut().filter(is_unsure).for_each(Art::leave_uncut);
    }
    Ok(all)
}

/// `arm_1.png` and `arm_2.png` are two frames alone, but two arms beside a `body.png`, or beside a `leg_1.png` and
/// a `leg_2.png` of another size.
fn part_limbs(all: Vec<Art>) -> Result<Vec<Art>, Diagnostic> {
    let named = all.iter().filter(|art| art.is_one_picture()).count();
    let pairs: Vec<&Art> =
        all.iter().filter(|art| art.is_one_picture_a_file() && art.files().len() == 2).collect();
    let are_pairs_unlike = pairs.iter().any(|pair| pair.size() != pairs[0].size());
    let most_limbs = match named {
        0 if !are_pairs_unlike => 1,
        0 | 1 => 2,
        _ => MAX_LIMBS,
    };
    let mut parted = Vec::new();
    for art in all {
        if art.is_one_picture_a_file() && (2..=most_limbs).contains(&art.files().len()) {
            for file in art.files().chunks(1) {
                parted.push(Art::read(file)?);
            }
        } else {
            parted.push(art);
        }
    }
    Ok(parted)
}

pub(super) fn is_atlas(file: &Path) -> bool {
    ATLAS_EXTENSIONS.iter().any(|extension| paths::has_extension(file, extension))
}

/// What the files of one sequence have in common.
fn series(file: &Path) -> PathBuf {
    file.with_file_name(name_of(file)).with_added_extension(file.extension().unwrap_or_default())
}
