//! Fits a clip's time to the delays of an animated image. Browsers show a frame of 10 ms or less for 100 ms, so
//! none is that brief.

use flipwire_graph::{Time, TimeError, limits};

use crate::{Export, ExportError, Format, Schedule, ScheduledFrame};

/// What a format counts its delays in.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    per_second: u32,
    /// The shortest delay that browsers keep to.
    least: u32,
}

/// Turns durations into delays. It rounds each frame's end, and not its delay, so that the total is right.
pub(crate) struct Clock {
    unit: Unit,
    elapsed: Time,
    given: i64,
}

impl Unit {
    pub(crate) const CENTISECONDS: Self = Self { per_second: 100, least: 2 };
    pub(crate) const MILLISECONDS: Self = Self { per_second: 1000, least: 11 };

    fn max_fps(self) -> u32 {
        self.per_second / self.least
    }

    fn count(self, time: Time) -> Result<i64, TimeError> {
        Ok(time.times(self.per_second)?.plus(Time::new(1, 2)?)?.floor())
    }

    fn is_too_brief(self, start: Time, end: Time) -> Result<bool, TimeError> {
        Ok(self.count(end)? - self.count(start)? < self.least.into())
    }
}

impl Clock {
    pub(crate) fn new(unit: Unit) -> Self {
        Self { unit, elapsed: Time::ZERO, given: 0 }
    }

    /// The delay of the next frame.
    pub(crate) fn next(&mut self, duration: Time) -> Result<u64, TimeError> {
        self.elapsed = self.elapsed.plus(duration)?;
        let delay = (self.unit.count(self.elapsed)? - self.given).max(self.unit.least.into());
        self.given += delay;
        Ok(delay.unsigned_abs())
    }
}

/// The frames of an animated image, and whether they are the clip's own steps.
pub(crate) fn schedule(
    export: &Export,
    format: Format,
    notes: &mut Vec<String>,
) -> Result<(Schedule, bool), ExportError> {
    let is_gif = format == Format::Gif;
    let unit = if is_gif { Unit::CENTISECONDS } else { Unit::MILLISECONDS };
    let fps = export.rate().min(unit.max_fps().into());
    let steps = export.steps(fps)?;
    let is_stepped = steps.is_some();
    let mut schedule =
        steps.map_or_else(|| Schedule::at_rate(export.output.clip.length(), export.part, fps), Ok)?;
    if is_gif {
        // It takes several frames for a long delay.
        let seconds: f64 = schedule.shots.iter().map(|shot| shot.duration.seconds()).sum();
        limits::FRAMES.check((seconds * fps.seconds()) as u64)?;
    }

    let planned = schedule.shots.len();
    let ends_on_last_step = is_stepped && schedule.end_pose.is_some();
    schedule.shots = without_brief_shots(&schedule.shots, unit, ends_on_last_step)?;
    // Most clips leave a GIF a last frame of less than its shortest delay, which is not worth a note.
    let has_lost_shots = schedule.shots.len() < planned && (is_stepped || !is_gif);
    if has_lost_shots || (!is_stepped && fps < export.rate()) {
        notes.push(format!(
            "browsers slow down a frame of 10 ms or less, so this format plays at most {} frames a second; the \
             file has fewer frames than the clip, in the same total time",
            unit.max_fps()
        ));
    }
    Ok((schedule, is_stepped))
}

/// Joins shots until they last long enough. The longest of them then stands for all.
fn without_brief_shots(
    shots: &[ScheduledFrame],
    unit: Unit,
    ends_on_last: bool,
) -> Result<Vec<ScheduledFrame>, TimeError> {
    // Each with its start in the file, and still with its own duration.
    let mut kept = Vec::<(Time, ScheduledFrame)>::new();
    let mut end = Time::ZERO;
    for &shot in shots {
        match kept.last_mut() {
            Some((start, longest)) if unit.is_too_brief(*start, end)? => {
                if shot.duration > longest.duration {
                    *longest = shot;
                }
            }
            _ => kept.push((end, shot)),
        }
        end = end.plus(shot.duration)?;
    }
    if let [.., (before, _), (start, _)] = kept.as_mut_slice()
        && unit.is_too_brief(*start, end)?
    {
        // The last borrows from the one before, if it must show and that has time to spare.
        let earlier = end.minus(Time::new(unit.least.into(), unit.per_second.into())?)?;
        if ends_on_last && !unit.is_too_brief(*before, earlier)? {
            *start = earlier;
        } else {
            kept.pop();
        }
    }
    if let Some(((_, shown), last)) = kept.last_mut().zip(shots.last()).filter(|_| ends_on_last) {
        shown.at = last.at;
    }
    let ends = kept.iter().skip(1).map(|(start, _)| *start).chain([end]);
    kept.iter()
        .zip(ends)
        .map(|((start, shot), end)| Ok(ScheduledFrame { duration: end.minus(*start)?, ..*shot }))
        .collect()
}
