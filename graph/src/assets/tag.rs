//! The named clips of an art file.

use rustc_hash::{FxHashMap, FxHashSet};

/// A named clip.
#[derive(Clone, Default)]
pub(crate) struct Tag {
    pub(crate) name: String,
    /// The name in the file, if other tags have it too.
    pub(crate) shared_name: Option<String>,
    /// Indices of cels; at least one.
    pub(crate) frames: Vec<usize>,
    pub(crate) direction: Direction,
    /// How many times its file says that it plays, if that is not for ever.
    pub(crate) repeats: Option<u16>,
    /// How many of its frames the file lacks.
    pub(crate) missing_frames: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Direction {
    pub(crate) is_reversed: bool,
    pub(crate) is_ping_pong: bool,
}

impl Tag {
    /// Numbers the tags that share a name, as `talk_1` and `talk_2`, so that each can be chosen.
    pub(crate) fn tell_apart(tags: &mut [Self]) {
        let mut taken = FxHashSet::default();
        let mut last_numbers = FxHashMap::default();
        for tag in &*tags {
            if !taken.insert(tag.name.clone()) {
                last_numbers.insert(tag.name.clone(), 0);
            }
        }
        for tag in tags {
            let Some(number) = last_numbers.get_mut(&tag.name) else { continue };
            let free = loop {
                *number += 1;
                let name = format!("{}_{number}", tag.name);
                if taken.insert(name.clone()) {
                    break name;
                }
            };
            tag.shared_name = Some(std::mem::replace(&mut tag.name, free));
        }
    }
}

impl Direction {
    /// Reads the words of the `frames` node and of Aseprite's JSON.
    pub(crate) fn named(word: &str) -> Self {
        Self { is_reversed: word.ends_with("reverse"), is_ping_pong: word.starts_with("ping") }
    }

    /// The order in which `count` frames play. A ping-pong repeats no end frame: it goes one way in each of its
    /// `passes`, or with none it goes there and back and stops short of its first frame, ready to loop.
    pub(crate) fn order(self, count: usize, passes: Option<u16>) -> impl ExactSizeIterator<Item = usize> {
        let last = count.saturating_sub(1);
        let is_ping_pong = self.is_ping_pong && last > 0;
        let (round, length) = match (is_ping_pong, passes.map(usize::from)) {
            (true, None) => (2 * last, 2 * last),
            (true, Some(passes)) => (2 * last, last.saturating_mul(passes) + 1),
            (false, passes) => (count, count.saturating_mul(passes.unwrap_or(1))),
        };
        (0..length).map(move |step| {
            let step = step % round;
            let index = if step > last { round - step } else { step };
            if self.is_reversed { last - index } else { index }
        })
    }
}
