//! How a `layer` port names one layer of a file.
//!
//! A text fits a layer if it is the end of the layer's path, as `hand` and `left/hand` are of `/arms/left/hand`.
//! Nothing is split or escaped, so a name may hold any character. `hand#2` is the second that `hand` fits.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_128;

use super::Entry;
use crate::{
    limits::{self, LimitError},
    suggest,
};

/// A message lists no more layers than this.
const MAX_LISTED: usize = 8;

pub(super) struct Names {
    /// The layers that each text fits, bottom first, by the text's hash.
    fitting: FxHashMap<u128, Vec<usize>>,
    /// The shortest text that fits each layer alone.
    paths: Vec<String>,
}

/// The message reads on from the file's name.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum NameError {
    #[error("has no layers, and so none called `{0}`")]
    Flat(String),
    #[error("has no layer `{wanted}`{advice}")]
    Unknown { wanted: String, advice: String },
    #[error("has {count} layers called `{wanted}`; choose from `{}`", .paths.join("`, `"))]
    Ambiguous { wanted: String, count: usize, paths: Vec<String> },
}

impl Names {
    pub(super) fn new(entries: &[Entry]) -> Result<Self, LimitError> {
        let full_paths = full_paths(entries)?;
        let mut names = Self { fitting: FxHashMap::default(), paths: Vec::new() };
        for (layer, path) in full_paths.iter().enumerate() {
            path.endings().for_each(|text| names.add(text, layer));
        }
        // An id goes before any other layer's name.
        let ids =
            || entries.iter().enumerate().filter_map(|(layer, entry)| Some((layer, entry.id.as_deref()?)));
        ids().for_each(|(_, id)| drop(names.fitting.remove(&key(id))));
        ids().for_each(|(layer, id)| names.add(id, layer));
        let shortest = |(layer, (path, entry)): (usize, (&FullPath, &Entry))| {
            let mut texts: Vec<&str> = path.endings().collect();
            texts.splice(1..1, entry.id.as_deref());
            names.shortest(layer, &texts)
        };
        names.paths = full_paths.iter().zip(entries).enumerate().map(shortest).collect();
        Ok(names)
    }

    pub(super) fn paths(&self) -> &[String] {
        &self.paths
    }

    pub(super) fn find(&self, wanted: &str) -> Result<usize, NameError> {
        match self.fitting(wanted) {
            [only] => Ok(*only),
            [] if self.paths.is_empty() => Err(NameError::Flat(wanted.to_owned())),
            [] => self.numbered(wanted).ok_or_else(|| NameError::Unknown {
                wanted: wanted.to_owned(),
                advice: suggest(wanted, self.paths.iter().map(String::as_str)),
            }),
            several => Err(NameError::Ambiguous {
                wanted: wanted.to_owned(),
                count: several.len(),
                paths: several.iter().take(MAX_LISTED).map(|layer| self.paths[*layer].clone()).collect(),
            }),
        }
    }

    fn add(&mut self, text: &str, layer: usize) {
        self.fitting.entry(key(text)).or_default().push(layer);
    }

    fn fitting(&self, text: &str) -> &[usize] {
        self.fitting.get(&key(text)).map_or(&[], Vec::as_slice)
    }

    fn numbered(&self, wanted: &str) -> Option<usize> {
        let (text, number) = wanted.rsplit_once('#')?;
        self.fitting(text).get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }

    /// The first of `texts` that fits only this layer, or else the first that fits fewest, with a number.
    fn shortest(&self, layer: usize, texts: &[&str]) -> String {
        let ranked = texts.iter().filter_map(|text| {
            let fitting = self.fitting(text);
            Some((*text, fitting.binary_search(&layer).ok()?, fitting.len()))
        });
        let (text, rank, count) = ranked.min_by_key(|(.., count)| *count).unwrap_or_default();
        // An empty port names no layer.
        if count == 1 && !text.is_empty() {
            return text.to_owned();
        }
        let mut number = (rank + 1).to_string();
        // Another layer may really be called that.
        while !self.fitting(&format!("{text}#{number}")).is_empty() {
            number.insert(0, '0');
        }
        format!("{text}#{number}")
    }
}

/// A layer's groups and its own name, each after a slash.
#[derive(Clone, Default)]
struct FullPath {
    text: String,
    /// Where each name starts.
    starts: Vec<usize>,
}

impl FullPath {
    /// The shortest first.
    fn endings(&self) -> impl Iterator<Item = &str> {
        self.starts.iter().rev().chain([&0]).map(|start| &self.text[*start..])
    }
}

fn full_paths(entries: &[Entry]) -> Result<Vec<FullPath>, LimitError> {
    limits::ART_LAYERS.check(entries.len())?;
    let mut paths: Vec<FullPath> = Vec::new();
    let mut groups: Vec<usize> = Vec::new();
    let mut bytes = 0;
    for entry in entries {
        limits::ART_LAYER_DEPTH.check(entry.depth)?;
        groups.truncate(entry.depth);
        let mut path = groups.last().map(|group| paths[*group].clone()).unwrap_or_default();
        path.starts.push(path.text.len() + 1);
        path.text.extend(["/", &entry.name]);
        bytes += path.text.len();
        limits::ART_LAYER_NAME_BYTES.check(bytes)?;
        groups.push(paths.len());
        paths.push(path);
    }
    Ok(paths)
}

/// Systems differ in whether they store an accent with its letter.
fn key(text: &str) -> u128 {
    match text.is_ascii() {
        true => xxh3_128(text.as_bytes()),
        false => xxh3_128(text.nfc().collect::<String>().as_bytes()),
    }
}
