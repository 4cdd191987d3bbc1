//! Reads which drawing each layer shows in each frame.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::damaged;
use crate::{
    Time,
    assets::{
        ReadError,
        painting::{children, number},
    },
    limits,
};

const DEFAULT_FPS: i64 = 24;

/// A drawing that shows from its time until the next one's.
pub(super) struct Key {
    pub(super) time: u32,
    pub(super) file: String,
    pub(super) origin: [i64; 2],
}

/// The frames that play.
pub(super) struct Timeline {
    first: u32,
    last: u32,
    fps: i64,
    /// The times of all the layers' keys.
    times: BTreeSet<u32>,
}

impl Timeline {
    pub(super) fn read(image: Node<'_, '_>) -> Result<Self, ReadError> {
        let setting = |element, name| {
            let found =
                children(image, "animation").flat_map(|animation| children(animation, element)).next();
            found.map_or(Ok(None), |element| number::<u32>(element, name)).map_err(damaged)
        };
        let first = setting("range", "from")?.unwrap_or(0);
        let last = setting("range", "to")?.unwrap_or(first).max(first);
        let fps = setting("framerate", "value")?.filter(|fps| *fps > 0).map_or(DEFAULT_FPS, i64::from);
        Ok(Self { first, last, fps, times: BTreeSet::new() })
    }

    /// The keys of a layer's `content` channel, in order, with their times counted from the first frame.
    pub(super) fn keys(&mut self, channel: Node<'_, '_>, origin: [i64; 2]) -> Result<Vec<Key>, ReadError> {
        let mut keys = Vec::new();
        for key in children(channel, "keyframe") {
            keys.push(Key {
                time: number(key, "time").map_err(damaged)?.unwrap_or(0),
                file: key.attribute("frame").unwrap_or_default().to_owned(),
                origin: children(key, "offset").next().map_or(Ok(origin), super::origin_of)?,
            });
        }
        limits::FRAMES.check(keys.len())?;
        keys.sort_by_key(|key| key.time);
        keys.iter_mut().for_each(|key| key.time = key.time.saturating_sub(self.first));
        self.times.extend(keys.iter().map(|key| key.time));
        Ok(keys)
    }

    /// For each frame, the first that looks the same, and its delay. If nothing changes, there are none.
    pub(super) fn frames(&self) -> Result<Vec<(usize, Option<Time>)>, ReadError> {
        let last = self.last - self.first;
        if !self.times.iter().any(|time| (1..=last).contains(time)) {
            return Ok(Vec::new());
        }
        limits::FRAMES.check(u64::from(last) + 1)?;
        let changed = |time| self.times.range(..=time).next_back().map_or(0, |time| *time as usize);
        Ok((0..=last).map(|time| (changed(time), Time::new(1, self.fps).ok())).collect())
    }
}
