//! Fits a clip's frames to one speed, which is all that a GameMaker sprite has.

use flipwire_graph::{Time, TimeError, limits};

use crate::{ExportError, sheet::Clip};

/// Frames are repeated to keep their own delays as long as that takes no more than a game shows.
const GAME_FPS: u32 = 60;

pub(super) struct Beat {
    /// How long each image of the strip lasts.
    pub(super) period: Time,
    /// Which of the clip's frames each shows.
    pub(super) frames: Vec<usize>,
}

impl Beat {
    pub(super) fn of(clip: &Clip) -> Result<Self, ExportError> {
        let mut starts = Vec::new();
        let mut length = Time::ZERO;
        for frame in &clip.frames {
            starts.push(length);
            length = length.plus(frame.duration)?;
        }
        let period = period(clip, length)?;
        let count = length.over(period)?.ceil().unsigned_abs();
        limits::FRAMES.check(count)?;
        let showing = |image: u32| {
            let at = period.times(image)?;
            Ok(starts.partition_point(|start| *start <= at) - 1)
        };
        Ok(Self { period, frames: (0..count as u32).map(showing).collect::<Result<_, TimeError>>()? })
    }

    /// The first image that shows this frame or a later one, or else the last.
    pub(super) fn first_showing(&self, frame: usize) -> usize {
        self.frames.partition_point(|shown| *shown < frame).min(self.frames.len() - 1)
    }

    pub(super) fn drops_frames(&self, clip: &Clip) -> bool {
        self.frames.chunk_by(usize::eq).count() < clip.frames.len()
    }
}

fn period(clip: &Clip, length: Time) -> Result<Time, TimeError> {
    let first = clip.frames[0].duration;
    if clip.frames.iter().all(|frame| frame.duration == first) {
        return Ok(first);
    }
    if clip.is_stepped {
        let common = clip.frames.iter().try_fold(first, |common, frame| divisor(common, frame.duration))?;
        if common.times(clip.rate.max(GAME_FPS.into()))? >= Time::ONE {
            return Ok(common);
        }
    }
    if clip.loops {
        // A whole number of images, so that the loop keeps its length.
        let count = length.times(clip.rate)?.plus(Time::new(1, 2)?)?.floor().max(1);
        return length.over(Time::new(count, 1)?);
    }
    Time::ONE.over(clip.rate)
}

/// The longest time of which both are whole multiples.
fn divisor(mut larger: Time, mut smaller: Time) -> Result<Time, TimeError> {
    while smaller > Time::ZERO {
        let whole = smaller.times(Time::new(larger.over(smaller)?.floor(), 1)?)?;
        (larger, smaller) = (smaller, larger.minus(whole)?);
    }
    Ok(larger)
}
