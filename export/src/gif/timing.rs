//! Fits a clip's time to GIF's whole centiseconds.

use flipwire_graph::{Time, TimeError, limits};

use crate::{Export, ExportError, Schedule, Shot};

/// Browsers slow any shorter delay down to 10.
const MIN_DELAY_CENTISECONDS: i64 = 2;
const MAX_FPS: u32 = 50;

/// The frames of a GIF, and whether they are the clip's own steps.
pub(crate) fn schedule(export: &Export, notes: &mut Vec<String>) -> Result<(Schedule, bool), ExportError> {
    let (clip, fps) = (&export.output.clip, export.rate().min(MAX_FPS.into()));
    let steps = export.steps(fps)?;
    let is_stepped = steps.is_some();
    let mut schedule = steps.map_or_else(|| Schedule::at_rate(clip.length(), export.part, fps), Ok)?;
    let seconds: f64 = schedule.shots.iter().map(|shot| shot.duration.seconds()).sum();
    limits::FRAMES.check((seconds * fps.seconds()) as u64)?;

    let planned = schedule.shots.len();
    let last_step =
        schedule.shots.last().map(|shot| shot.at).filter(|_| is_stepped && schedule.end_pose.is_some());
    schedule.shots = without_brief_shots(&schedule.shots)?;
    if let Some((last, at)) = schedule.shots.last_mut().zip(last_step) {
        // A flipbook that plays once must end on its last step, whichever others are dropped.
        last.at = at;
    }
    if (is_stepped && schedule.shots.len() < planned) || (!is_stepped && fps < export.rate()) {
        notes.push(format!(
            "a GIF plays at most {MAX_FPS} frames a second, so this one has fewer frames than the clip"
        ));
    }
    Ok((schedule, is_stepped))
}

/// Gives the time of each shot that would be too brief to the one before it.
fn without_brief_shots(shots: &[Shot]) -> Result<Vec<Shot>, TimeError> {
    let total = shots.iter().try_fold(Time::ZERO, |sum, shot| sum.plus(shot.duration))?;
    let (mut kept, mut kept_start, mut start) = (Vec::<Shot>::new(), 0, Time::ZERO);
    for &shot in shots {
        let now = centiseconds(start)?;
        let room = (now - kept_start).min(centiseconds(total)? - now);
        match kept.last_mut() {
            Some(last) if room < MIN_DELAY_CENTISECONDS => {
                last.duration = last.duration.plus(shot.duration)?
            }
            _ => {
                kept.push(shot);
                kept_start = now;
            }
        }
        start = start.plus(shot.duration)?;
    }
    Ok(kept)
}

/// The delay of a frame that ends at `end`, in parts if one field cannot hold it. Rounding the end, and
/// not the delay, keeps the total right.
pub(super) fn delays(written: &mut i64, end: Time) -> Result<impl Iterator<Item = u16> + use<>, TimeError> {
    let delay = (centiseconds(end)? - *written).max(MIN_DELAY_CENTISECONDS);
    *written += delay;
    let parts = (delay - 1) / i64::from(u16::MAX) + 1;
    Ok((0..parts).map(move |part| ((delay + part) / parts) as u16))
}

fn centiseconds(time: Time) -> Result<i64, TimeError> {
    Ok(time.times(100)?.plus(Time::new(1, 2)?)?.floor())
}
