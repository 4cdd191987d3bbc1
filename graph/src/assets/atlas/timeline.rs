//! Finds the frames that Aseprite's tags and slices mean. They count the frames of its timeline, of which a sheet may
//! hold only some: empty ones can be left out, and so can all but one tag.

use rustc_hash::FxHashMap;

use super::{Atlas, names};
use crate::assets::{Direction, Tag};

#[derive(Clone)]
pub(super) struct FrameTag {
    pub(super) name: String,
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) direction: Direction,
    pub(super) repeats: Option<u16>,
}

/// A *place* is a frame's index in the order that the atlas plays.
pub(super) struct Timeline<'a> {
    tags: &'a [FrameTag],
    /// The frame of the timeline at each place.
    frames: Vec<usize>,
    /// The places of the frames that are named after each tag.
    namesakes: FxHashMap<&'a str, Vec<usize>>,
    /// Whether the frames have different names, beside their numbers.
    has_several_stems: bool,
}

impl<'a> Timeline<'a> {
    /// `order` has the index of the region at each place.
    pub(super) fn of(atlas: &'a Atlas, order: &[usize]) -> Self {
        let tags = atlas.tags.as_slice();
        if !atlas.is_from_aseprite {
            return Self {
                tags,
                frames: order.to_vec(),
                namesakes: FxHashMap::default(),
                has_several_stems: false,
            };
        }
        let names: Vec<&str> = order.iter().map(|&index| atlas.regions[index].name.as_str()).collect();
        Self {
            tags,
            frames: numbered_frames(&names, tags).unwrap_or_else(|| (0..names.len()).collect()),
            namesakes: namesakes(&names, tags),
            has_several_stems: names.array_windows().any(|[a, b]| names::stem(a) != names::stem(b)),
        }
    }

    pub(super) fn frame_of(&self, place: usize) -> usize {
        self.frames[place]
    }

    pub(super) fn tags(&self) -> Vec<Tag> {
        let tag = |tag: &FrameTag| {
            let frames = self.places_of(tag);
            Tag {
                name: tag.name.clone(),
                direction: tag.direction,
                repeats: tag.repeats,
                missing_frames: tag.len().saturating_sub(frames.len()),
                frames,
                shared_name: None,
            }
        };
        self.tags.iter().map(tag).collect()
    }

    fn places_of(&self, tag: &FrameTag) -> Vec<usize> {
        let mut counted: Vec<usize> =
            (0..self.frames.len()).filter(|&place| tag.holds(self.frames[place])).collect();
        counted.sort_by_key(|&place| self.frames[place]);
        let named = self.namesakes.get(tag.name.as_str()).map_or(&[][..], Vec::as_slice);
        // A frame is named after its innermost tag, and so an outer one has more frames than bear its name.
        let is_outer = || self.tags.iter().any(|other| other.len() < tag.len() && tag.holds(other.first));
        let are_names_sure = || (self.has_several_stems || counted.is_empty()) && !is_outer();
        if named.len() == tag.len() || ((1..tag.len()).contains(&named.len()) && are_names_sure()) {
            named.to_vec()
        } else if self.tags.len() == 1 && self.frames.len() == tag.len() && counted.len() < tag.len() {
            // The sheet is of this tag alone, and its names do not help.
            (0..self.frames.len()).collect()
        } else {
            counted
        }
    }
}

impl FrameTag {
    fn len(&self) -> usize {
        self.last.saturating_add(1).saturating_sub(self.first)
    }

    /// Whether the number that ends a name with this stem may be the tag's own, as in `jab2`, and so no frame's.
    pub(super) fn may_number(&self, stem: &str) -> bool {
        let own = names::stem(&self.name);
        names::number(&self.name).is_some() && stem.ends_with(own) && own.is_empty() == stem.is_empty()
    }

    fn holds(&self, frame: usize) -> bool {
        (self.first..=self.last).contains(&frame)
    }
}

/// The frames that the names' numbers stand for, if the sheet plainly lacks some.
fn numbered_frames(names: &[&str], tags: &[FrameTag]) -> Option<Vec<usize>> {
    if names.iter().any(|name| tags.iter().any(|tag| tag.may_number(names::stem(name)))) {
        return None;
    }
    let numbers: Vec<usize> = names.iter().map(|name| names::number(name)).collect::<Option<_>>()?;
    let (&first, &last) =
        numbers.first().zip(numbers.last()).filter(|_| numbers.is_sorted_by(|a, b| a < b))?;
    let last_tagged = tags.iter().map(|tag| tag.last).max().unwrap_or_default();
    let has_gaps = last - first >= numbers.len();
    // Names may count from 1, while tags always count from 0.
    let counts_from_one = last.checked_sub(1) == Some(last_tagged)
        && tags.iter().any(|tag| first.checked_sub(1) == Some(tag.first));
    // With no mark before it, a number may begin with the last digit of a title.
    let are_gaps_real = names.iter().all(|name| {
        names::stem(name).len() < names::before_number(name).len() || names::stem(name).is_empty()
    });
    let is_partial = (has_gaps && are_gaps_real) || last_tagged >= numbers.len();
    is_partial.then(|| numbers.iter().map(|number| number - usize::from(counts_from_one)).collect())
}

/// Each frame goes to the longest tag that its name ends in. Tags that share a name get none.
fn namesakes<'a>(names: &[&str], tags: &'a [FrameTag]) -> FxHashMap<&'a str, Vec<usize>> {
    let mut uses = FxHashMap::<&str, usize>::default();
    tags.iter().for_each(|tag| *uses.entry(&tag.name).or_default() += 1);
    let mut namesakes = FxHashMap::<&str, Vec<usize>>::default();
    for (place, name) in names.iter().enumerate() {
        let stem = names::stem(name);
        let later_words = stem.match_indices([' ', '#', '_', '-', '/', '(']).map(|(at, _)| &stem[at + 1..]);
        let tag = std::iter::once(stem).chain(later_words).find_map(|ending| uses.get_key_value(ending));
        if let Some((tag, 1)) = tag {
            namesakes.entry(tag).or_default().push(place);
        }
    }
    namesakes
}
