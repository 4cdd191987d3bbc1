//! Turns clips' names into parts of file names that every system takes.

use std::{fs, path::Path};

use rustc_hash::FxHashSet;

/// A letter takes at most 4 bytes, and a file's name at most 255.
const MAX_LETTERS: usize = 40;

/// No two differ only in case. A name that is fit as it is keeps its spelling, if it can.
pub(super) fn for_files(clips: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = clips.iter().map(|name| plain(name)).collect();
    let mut order: Vec<usize> = (0..clips.len()).collect();
    order.sort_by_key(|index| names[*index] != clips[*index]);
    let mut taken = FxHashSet::default();
    // Upper case is what Windows compares.
    order.retain(|index| !taken.insert(names[*index].to_uppercase()));
    for index in order {
        let mut numbered = (2_u64..).map(|number| format!("{}_{number}", names[index]));
        names[index] = numbered.find(|name| taken.insert(name.to_uppercase())).unwrap_or_default();
    }
    names
}

fn plain(name: &str) -> String {
    name.chars().take(MAX_LETTERS).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
}

/// The strips of `sprite` beside `path` that have another number of frames than `current`.
pub(super) fn other_strips(path: &Path, sprite: &str, current: &str) -> Vec<String> {
    let is_other = |name: &String| {
        let count =
            name.strip_prefix(sprite).and_then(|rest| rest.strip_prefix("_strip")?.strip_suffix(".png"));
        name != current && count.is_some_and(|count| count.parse::<u32>().is_ok())
    };
    let entries = fs::read_dir(Path::new(".").join(path.with_file_name(""))).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_other).collect();
    names.sort();
    names
}
