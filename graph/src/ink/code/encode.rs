//! Stamps to bytes.

use super::{
    BRUSH, INSTANT, LAST_PIXEL, PAUSE, PLACE, PLACE_BIAS, PenCode, PenEncoding, PenVariant, REPEAT, SKIP,
    SPEED, STEP_BIAS, Sweep,
    pace::{self, Interval},
};
use crate::{
    ink::{Stamp, Stamps},
    limits,
};

const MAX_COUNT: usize = 256;
const MAX_REPEATS: usize = 128;

struct Encoder {
    code: PenCode,
    bytes: Vec<u8>,
    speed: u32,
    diameter: u32,
    instant_increments: usize,
    /// The last increment's bytes, and how many repeats of it are still to be written.
    run: (Vec<u8>, usize),
    sweep: Sweep,
    pixel: [i64; 2],
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EncodeError {
    #[error("the writing lasts past the limit of {} seconds for a pen code", limits::SIMULATED_SECONDS.max())]
    TooLong,
    #[error("a stroke reaches ({x}, {y}), outside {encoding}'s range of {low} to {high}; move or shrink it")]
    OutOfRange { x: i64, y: i64, encoding: &'static str, low: i64, high: i64 },
    #[error("the pen is {0} pixels wide, outside the range of 1 to {MAX_COUNT}")]
    TooWide(u32),
}

pub(crate) fn encode(stamps: &Stamps, code: PenCode) -> Result<Vec<u8>, EncodeError> {
    limits::SIMULATED_SECONDS.check(stamps.end_seconds as u64).map_err(|_| EncodeError::TooLong)?;
    stamps.list.iter().try_for_each(|stamp| check_range(stamp, code.encoding))?;
    let mut intervals = pace::intervals(stamps);
    let lead_in = intervals.remove(0);
    let speed = intervals.first().filter(|_| lead_in.frames == 0).unwrap_or(&lead_in).speed;
    let diameter = stamps.list.first().map_or(1, |first| first.diameter);
    // A sweep that serves no stamp, so that the first is always stated and no player has to guess it.
    let sweep = Sweep { axis: 0, along: -1, direction: 0, moves: false };
    let bytes = vec![stored(speed)];
    let run = Default::default();
    let mut encoder =
        Encoder { code, bytes, speed, diameter, instant_increments: 0, run, sweep, pixel: [0, 0] };
    if code.variant == PenVariant::Konstantinos {
        encoder.bytes.push(stored(diameter));
    }
    encoder.pause(lead_in.frames);
    for index in 0..intervals.len() {
        encoder.stamp(&stamps.list[index..], &intervals[index..]);
    }
    encoder.end_run();
    Ok(encoder.bytes)
}

fn check_range(stamp: &Stamp, encoding: PenEncoding) -> Result<(), EncodeError> {
    let (name, low, high) = match encoding {
        PenEncoding::Isidore => ("ISIDORE", 0, LAST_PIXEL),
        PenEncoding::Roxana => ("ROXANA", -PLACE_BIAS, 255 - PLACE_BIAS),
    };
    let [x, y] = stamp.pixel;
    if x.min(y) < low || x.max(y) > high {
        return Err(EncodeError::OutOfRange { x, y, encoding: name, low, high });
    }
    if stamp.diameter as usize > MAX_COUNT {
        return Err(EncodeError::TooWide(stamp.diameter));
    }
    Ok(())
}

/// Counts, speeds and diameters are stored minus 1.
fn stored(count: u32) -> u8 {
    (count - 1) as u8
}

impl Encoder {
    /// Writes the first of the stamps. The rest are there to plan by.
    fn stamp(&mut self, stamps: &[Stamp], intervals: &[Interval]) {
        let stamp = stamps[0];
        let interval = intervals[0];
        let own_diameter = (self.code.variant == PenVariant::Metavlitos).then_some(stored(stamp.diameter));
        if std::mem::replace(&mut self.diameter, stamp.diameter) != stamp.diameter && own_diameter.is_none() {
            self.control(&[BRUSH, stored(stamp.diameter)]);
        }
        if std::mem::replace(&mut self.speed, interval.speed) != interval.speed {
            self.control(&[SPEED, stored(interval.speed), 0]);
        }
        if interval.frames == 0 && self.instant_increments == 0 {
            self.instant_increments =
                intervals.iter().take(MAX_COUNT).take_while(|interval| interval.frames == 0).count();
            self.control(&[INSTANT, stored(self.instant_increments as u32)]);
        }
        self.instant_increments = self.instant_increments.saturating_sub(1);

        let position = match self.code.encoding {
            PenEncoding::Isidore => self.sweep_to(stamps),
            PenEncoding::Roxana => self.step_to(stamp.pixel, own_diameter),
        };
        let increment: Vec<u8> = std::iter::once(position).chain(own_diameter).collect();
        if increment == self.run.0 && self.run.1 < MAX_REPEATS {
            self.run.1 += 1;
        } else {
            self.control(&increment);
            self.run.0 = increment;
        }
        self.pause(interval.frames.saturating_sub(1));
    }

    /// Brings an ISIDORE pen level with the first stamp, on the sweep that serves the most after it.
    fn sweep_to(&mut self, stamps: &[Stamp]) -> u8 {
        let pixel = stamps[0].pixel;
        let served = |mut sweep: Sweep| {
            stamps
                .iter()
                .take(MAX_COUNT)
                .take_while(|stamp| sweep.stamp(stamp.pixel[1 - sweep.axis]) == stamp.pixel)
                .count()
        };
        if served(self.sweep) == 0 {
            let skip_for = |flags: u8| (pixel[Sweep::new(flags, 0).axis] - Sweep::new(flags, 0).along).abs();
            // On a tie a moving pen wins, as its increments may repeat.
            let flags = (0..8)
                .max_by_key(|&flags| (served(Sweep::new(flags, skip_for(flags))), flags & 1))
                .unwrap_or_default();
            let best = Sweep::new(flags, skip_for(flags));
            let ahead = (pixel[self.sweep.axis] - self.sweep.along) * self.sweep.direction;
            let is_same_sweep = (best.axis, best.direction, best.moves)
                == (self.sweep.axis, self.sweep.direction, self.sweep.moves);
            self.control(&if is_same_sweep && ahead > 0 {
                [SKIP, ahead as u8]
            } else {
                [PLACE | flags, skip_for(flags) as u8]
            });
            self.sweep = best;
        }
        let across = pixel[1 - self.sweep.axis];
        self.sweep.stamp(across);
        across as u8
    }

    /// Places a ROXANA pen on the pixel first, if that is more than a step away.
    fn step_to(&mut self, pixel: [i64; 2], own_diameter: Option<u8>) -> u8 {
        let mut step = [0, 1].map(|axis| pixel[axis] - self.pixel[axis]);
        if step.iter().any(|step| !(-STEP_BIAS..STEP_BIAS).contains(step)) {
            let [x, y] = pixel.map(|coordinate| (coordinate + PLACE_BIAS) as u8);
            self.control(&[PLACE, x, y].into_iter().chain(own_diameter).collect::<Vec<_>>());
            step = [0, 0];
        }
        self.pixel = pixel;
        ((step[0] + STEP_BIAS) << 4 | (step[1] + STEP_BIAS)) as u8
    }

    fn pause(&mut self, frames: u64) {
        for start in (0..frames).step_by(MAX_COUNT) {
            self.control(&[PAUSE, stored((frames - start).min(MAX_COUNT as u64) as u32)]);
        }
    }

    fn control(&mut self, code: &[u8]) {
        self.end_run();
        self.bytes.extend(code);
    }

    fn end_run(&mut self) {
        match std::mem::take(&mut self.run.1) {
            0 => {}
            1 => self.bytes.extend(&self.run.0),
            repeats => self.bytes.extend([REPEAT, stored(repeats as u32)]),
        }
    }
}
