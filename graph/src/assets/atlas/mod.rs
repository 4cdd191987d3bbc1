//! Texture atlases. Each format is read into the same [`Atlas`].

#[cfg(feature = "atlas")]
mod cocos;
mod error;
#[cfg(feature = "atlas")]
mod json;
mod libgdx;
mod names;
mod region;
#[cfg(feature = "atlas")]
mod starling;
mod timeline;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::error::AtlasError;
use self::{error::FrameError, names::stem, region::Region, timeline::Timeline};
use super::{Flipbook, Pixels, ReadError, Tag, natural_order, slice::Slices};
use crate::{
    feature::with_feature,
    limits::{self, LimitError},
};

#[derive(Clone, Default)]
pub(crate) struct Atlas {
    pub(crate) pages: Vec<Page>,
    /// The files of its other pages, which lie beside it.
    pub(crate) related: Vec<String>,
    /// In the file's order.
    regions: Vec<Region>,
    /// Whether that order is the order of a timeline.
    is_from_aseprite: bool,
    tags: Vec<timeline::FrameTag>,
    slices: Slices,
    /// Clips that list their frames by name.
    animations: IndexMap<String, Vec<String>>,
}

#[derive(Clone, Default)]
pub(crate) struct Page {
    /// Relative to the atlas's file.
    pub(crate) image: Option<String>,
    /// What the atlas says that image's size is.
    pub(crate) size: Option<[f64; 2]>,
    is_premultiplied: bool,
}

/// `None` if the text is no kind of atlas.
pub(super) fn parse(text: &str) -> Option<Result<Atlas, ReadError>> {
    let atlas: Result<Atlas, ReadError> = match text.chars().next()? {
        '{' | '/' => with_feature!("atlas", json::parse(text)),
        '<' if text.contains("<TextureAtlas") => with_feature!("atlas", starling::parse(text)),
        '<' if text.contains("<plist") => with_feature!("atlas", cocos::parse(text)),
        '<' => return None,
        _ if libgdx::is_one(text) => with_feature!("atlas", libgdx::parse(text)),
        _ => return None,
    };
    Some(atlas.and_then(|atlas| {
        limits::FRAMES.check(atlas.regions.len())?;
        if atlas.regions.is_empty() { Err(AtlasError::NoFrames.into()) } else { Ok(atlas) }
    }))
}

impl Atlas {
    pub(crate) fn add_pages(&mut self, other: &Self) -> Result<(), LimitError> {
        let first = self.pages.len();
        let moved = |region: &Region| Region { page: first + region.page, ..region.clone() };
        self.regions.extend(other.regions.iter().map(moved));
        self.pages.extend_from_slice(&other.pages);
        for (name, frames) in &other.animations {
            // Some tools list a whole clip on each page, and some only the frames that are there.
            let known = self.animations.entry(name.clone()).or_default();
            let listed: FxHashSet<&String> = known.iter().collect();
            let new: Vec<String> = frames.iter().filter(|frame| !listed.contains(frame)).cloned().collect();
            let is_split = !known.is_empty() && !new.is_empty();
            known.extend(new);
            if is_split {
                known.sort_by(|a, b| natural_order(a, b));
            }
        }
        limits::FRAMES.check(self.regions.len())
    }

    /// The frames in the order that they play, cut from `pages`: each image, with its path.
    pub(crate) fn flipbook(&self, pages: &[(Pixels, String)]) -> Result<Flipbook, ReadError> {
        let named_frames = (self.slices.len() + self.tags.len()) * self.regions.len();
        limits::NAMED_FRAMES.check(named_frames)?;
        let order = self.playing_order();
        let timeline = Timeline::of(self, &order);
        let cel = |(place, &index): (usize, &usize)| {
            let region = &self.regions[index];
            let (pixels, file) = pages.get(region.page).ok_or(AtlasError::MissingPage)?;
            let pixels = pixels.clone().premultiplied(self.pages[region.page].is_premultiplied);
            Ok::<_, ReadError>(self.slices.mark(region.cel(pixels, file)?, timeline.frame_of(place)))
        };
        let cels = order.iter().enumerate().map(cel).collect::<Result<_, _>>()?;
        let names: Vec<&str> = order.iter().map(|&index| self.regions[index].name.as_str()).collect();
        let mut tags = timeline.tags();
        tags.extend(self.listed_tags(&names));
        if tags.is_empty() {
            tags = runs_of(&names);
        }
        tags.retain(|tag| !tag.frames.is_empty() && !tag.name.is_empty());
        Ok(Flipbook { cels, tags, warnings: Vec::new() })
    }

    /// Indices of regions.
    fn playing_order(&self) -> Vec<usize> {
        let name = |index: usize| self.regions[index].name.as_str();
        let mut order: Vec<usize> = (0..self.regions.len()).collect();
        if self.is_from_aseprite {
            return self.timeline_order();
        }
        order.sort_by(|&a, &b| natural_order(name(a), name(b)));
        if !self.tags.is_empty() {
            // Frames may be named after their tags, which must stay in the order of the timeline.
            let firsts: FxHashMap<&str, usize> =
                (0..order.len()).rev().map(|index| (stem(name(index)), index)).collect();
            order.sort_by_key(|&index| firsts[stem(name(index))]);
        }
        order
    }

    /// The file's order, in which frames that are named alike then trade places by number: a program that rewrites
    /// JSON may shuffle its keys.
    fn timeline_order(&self) -> Vec<usize> {
        let name = |index: usize| self.regions[index].name.as_str();
        let mut order: Vec<usize> = (0..self.regions.len()).collect();
        let mut alike = FxHashMap::<&str, Vec<usize>>::default();
        order.iter().for_each(|&index| alike.entry(stem(name(index))).or_default().push(index));
        alike.retain(|stem, _| !self.tags.iter().any(|tag| tag.may_number(stem)));
        for places in alike.into_values() {
            let mut sorted = places.clone();
            sorted.sort_by(|&a, &b| natural_order(name(a), name(b)));
            // Names repeat where two tags share theirs, and then say nothing of the order.
            if sorted.array_windows().all(|&[a, b]| name(a) != name(b)) {
                places.into_iter().zip(sorted).for_each(|(place, index)| order[place] = index);
            }
        }
        order
    }

    /// An animation that only repeats a tag's name is left out.
    fn listed_tags(&self, names: &[&str]) -> Vec<Tag> {
        let places: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let tagged: FxHashSet<&str> = self.tags.iter().map(|tag| tag.name.as_str()).collect();
        let tag = |(name, listed): (&String, &Vec<String>)| {
            let frames: Vec<usize> =
                listed.iter().filter_map(|frame| places.get(frame.as_str()).copied()).collect();
            Tag { name: name.clone(), missing_frames: listed.len() - frames.len(), frames, ..Tag::default() }
        };
        self.animations.iter().filter(|(name, _)| !tagged.contains(name.as_str())).map(tag).collect()
    }
}

/// A tag for each run of names that differ only in a number.
fn runs_of(names: &[&str]) -> Vec<Tag> {
    let places: Vec<usize> = (0..names.len()).collect();
    let runs = places.chunk_by(|&a, &b| stem(names[a]) == stem(names[b]));
    runs.map(|run| Tag { name: stem(names[run[0]]).to_owned(), frames: run.to_vec(), ..Tag::default() })
        .collect()
}

/// Exactly `N` numbers, from text like `3, 4` or `{{0,0},{8,8}}`.
fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    number_list(text)?.try_into().ok()
}

fn number_list(text: &str) -> Option<Vec<f64>> {
    let words = text.split(|letter: char| letter.is_whitespace() || "{},".contains(letter));
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok().filter(|n: &f64| n.is_finite()))
        .collect()
}
