//! Which instants of a clip become frames. The preview plays the same ones.

use flipwire_graph::{Anim, Cycle, Length, Marker, Picture, Time, limits};

use crate::ExportError;

const MAX_PERIOD_SECONDS: u32 = 60;

/// How much of a clip to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// All of a clip that ends; of an endless one, its intro and one period.
    #[default]
    All,
    /// One period of an endless clip, without its intro.
    Loop,
    /// This much from the start.
    First(Time),
}

/// One frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScheduledFrame {
    /// The instant of the clip that it shows.
    pub at: Time,
    /// How long it stays.
    pub duration: Time,
}

/// Another name for [`ScheduledFrame`].
pub type Shot = ScheduledFrame;

/// The frames of an export; at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The frames in order, each starting where the last one ends.
    pub shots: Vec<ScheduledFrame>,
    /// A clip's last pose, to add if it looks different from the last of the shots.
    pub end_pose: Option<ScheduledFrame>,
    /// The index of the shot that follows the last one, if the clip is endless.
    pub loop_start: Option<usize>,
}

/// A stretch of the clip that gets frames of its own.
#[derive(Clone, Copy)]
struct Span {
    start: Time,
    end: Time,
    is_period: bool,
}

impl Schedule {
    /// Frames at `fps`. A period gets the nearest whole number of evenly spaced frames, so that it closes.
    pub(crate) fn at_rate(length: Length, part: Part, fps: Time) -> Result<Self, ExportError> {
        Self::new(length, part, fps, |_| None)
    }

    /// A frame for each step, if the clip changes only in steps.
    pub(crate) fn of_steps(clip: &Anim<Picture>, part: Part, fps: Time) -> Result<Option<Self>, ExportError> {
        let mut is_stepped = true;
        let schedule = Self::new(clip.length(), part, fps, |span| {
            let cuts = clip.cuts(span.start, span.end);
            is_stepped &= cuts.is_some();
            Some(std::iter::once(span.start).chain(cuts.unwrap_or_default()).collect())
        })?;
        Ok(is_stepped.then_some(schedule))
    }

    fn new(
        length: Length,
        part: Part,
        fps: Time,
        mut own_starts: impl FnMut(Span) -> Option<Vec<Time>>,
    ) -> Result<Self, ExportError> {
        if fps <= Time::ZERO {
            return Err(ExportError::NotPositive("frame rate"));
        }
        let frame = Time::ONE.over(fps)?;
        let mut schedule =
            Self { shots: Vec::new(), end_pose: None, loop_start: length.finite().is_none().then_some(0) };
        for span in spans(length, part)?.into_iter().filter(|span| span.start < span.end) {
            if span.is_period {
                schedule.loop_start = Some(schedule.shots.len());
            }
            let starts = own_starts(span).map_or_else(|| span.starts_at_rate(fps), Ok)?;
            limits::FRAMES.check(schedule.shots.len() + starts.len())?;
            for (&at, &next) in starts.iter().zip(starts.iter().skip(1).chain([&span.end])) {
                schedule.shots.push(ScheduledFrame { at, duration: next.minus(at)? });
            }
            schedule.end_pose = (length == Length::Finite(span.end))
                .then_some(ScheduledFrame { at: span.end, duration: frame });
        }
        if schedule.shots.is_empty() {
            schedule.shots.push(ScheduledFrame { at: Time::ZERO, duration: frame });
        }
        Ok(schedule)
    }

    /// The shots and then the end pose.
    pub fn all_shots(&self) -> impl Iterator<Item = ScheduledFrame> {
        self.shots.iter().copied().chain(self.end_pose)
    }

    pub(crate) fn instants(&self) -> Vec<Time> {
        self.all_shots().map(|shot| shot.at).collect()
    }
}

/// Turns durations into whole milliseconds, and carries the rounding error forward so that the total is right.
#[derive(Default)]
pub(crate) struct Milliseconds {
    elapsed: Time,
    given: u64,
}

impl Milliseconds {
    /// At least 1, as players read 0 as "use your default".
    pub(crate) fn next(&mut self, duration: Time) -> Result<u64, ExportError> {
        self.elapsed = self.elapsed.plus(duration)?;
        let delay = ((self.elapsed.seconds() * 1000.0).round() as u64).saturating_sub(self.given).max(1);
        self.given += delay;
        Ok(delay)
    }
}

fn spans(length: Length, part: Part) -> Result<Vec<Span>, ExportError> {
    let from_start = |end| Span { start: Time::ZERO, end, is_period: false };
    match (part, length) {
        (Part::First(end), _) if end <= Time::ZERO => Err(ExportError::NotPositive("duration")),
        (Part::First(end), _) | (Part::All, Length::Finite(end)) => Ok(vec![from_start(end)]),
        (Part::Loop, Length::Finite(_)) => Err(ExportError::NoLoop),
        (_, Length::Endless(None)) => Err(ExportError::NoPeriod),
        (_, Length::Endless(Some(Cycle { period, .. }))) if period > MAX_PERIOD_SECONDS.into() => {
            Err(ExportError::LongPeriod(period))
        }
        (_, Length::Endless(Some(Cycle { intro, period }))) => {
            let round = Span { start: intro, end: intro.plus(period)?, is_period: true };
            Ok(if part == Part::Loop { vec![round] } else { vec![from_start(intro), round] })
        }
    }
}

impl Span {
    fn starts_at_rate(self, fps: Time) -> Result<Vec<Time>, ExportError> {
        let duration = self.end.minus(self.start)?;
        limits::FRAMES.check((duration.seconds() * fps.seconds()) as u64)?;
        let frames = duration.times(fps)?;
        let (count, step) = if self.is_period {
            let count = frames.plus(Time::new(1, 2)?)?.floor().max(1) as u32;
            (count, duration.over(count)?)
        } else {
            (frames.ceil() as u32, Time::ONE.over(fps)?)
        };
        (0..count).map(|index| Ok(self.start.plus(step.times(index)?)?)).collect()
    }
}

/// The markers from `start` up to and including `end`.
pub(crate) fn markers_through(
    clip: &Anim<Picture>,
    start: Time,
    end: Time,
) -> Result<Vec<Marker>, ExportError> {
    Ok(clip.markers(start, end.plus(Time::new(1, 100_000_000)?)?)?)
}
