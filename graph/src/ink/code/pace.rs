//! Chooses speeds and pauses so that every stamp lands near its time.

use crate::ink::Stamps;

/// Half a frame at 60 frames a second, less a margin for rounding.
const TOLERANCE_SECONDS: f64 = 0.008;
const MAX_SPEED: f64 = 256.0;
/// Pauses are counted in frames of the current speed, so they need one at least this fine.
const PAUSING_SPEED: u32 = 64;

/// The time between one stamp and the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Interval {
    /// Frames a second.
    pub(super) speed: u32,
    /// 0 if the stamp takes no time; above 1 if a pause follows it.
    pub(super) frames: u64,
}

/// An interval for the wait before the first stamp, and then one for each stamp.
pub(super) fn intervals(stamps: &Stamps) -> Vec<Interval> {
    let targets: Vec<f64> =
        stamps.list.iter().map(|stamp| stamp.seconds).chain([stamps.end_seconds]).collect();
    let mut intervals = Vec::<Interval>::with_capacity(targets.len());
    let mut now = 0.0;
    for (index, target) in targets.iter().enumerate() {
        let fits = |interval: &Interval| (now + interval.seconds() - target).abs() <= TOLERANCE_SECONDS;
        let last = intervals.last().copied();
        let steady = last.filter(|last| last.frames <= 1 && index > 1).filter(fits);
        let interval = steady
            .or_else(|| longest_lasting(now, &targets[index..]).filter(|_| index > 0))
            .unwrap_or_else(|| {
                let speed = last.map_or(PAUSING_SPEED, |last| last.speed.max(PAUSING_SPEED));
                Interval { speed, frames: ((target - now) * f64::from(speed)).round() as u64 }
            });
        now += interval.seconds();
        intervals.push(interval);
    }
    intervals
}

/// The speed at which the most stamps in a row land in time, one to a frame, if even the first can.
fn longest_lasting(now: f64, targets: &[f64]) -> Option<Interval> {
    let mut slowest = 1.0;
    let mut fastest = MAX_SPEED;
    let mut best = None;
    for (frames, target) in (1..).map(f64::from).zip(targets) {
        let speed_to_take = |seconds: f64| frames / seconds.max(0.0);
        slowest = speed_to_take(target - now + TOLERANCE_SECONDS).ceil().max(slowest);
        fastest = speed_to_take(target - now - TOLERANCE_SECONDS).floor().min(fastest);
        if slowest > fastest {
            break;
        }
        best = Some(Interval {
            speed: speed_to_take(target - now).round().clamp(slowest, fastest) as u32,
            frames: 1,
        });
    }
    best
}

impl Interval {
    fn seconds(self) -> f64 {
        self.frames as f64 / f64::from(self.speed)
    }
}
