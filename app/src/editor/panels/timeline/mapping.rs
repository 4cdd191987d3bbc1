//! Maps between a node's own seconds and the timeline's.

use std::sync::Arc;

/// A bent clock is followed in this many straight pieces.
const PIECES: u8 = 96;

/// The steps that lead from the timeline's seconds to a node's, outermost first.
#[derive(Clone, Default)]
pub(super) struct Clock(Vec<Step>);

#[derive(Clone)]
enum Step {
    Linear {
        offset: f64,
        rate: f64,
    },
    /// What it reads at even instants from 0 to `seconds`.
    Bent {
        seconds: f64,
        readings: Arc<[f64]>,
    },
}

impl Clock {
    /// Where a bent clock reads the same more than once, this is the first time.
    pub(super) fn to_timeline(&self, seconds: f64) -> f64 {
        self.0.iter().rev().fold(seconds, |local, step| step.outer(local))
    }

    pub(super) fn to_local(&self, seconds: f64) -> f64 {
        self.0.iter().fold(seconds, |outer, step| step.local(outer))
    }

    /// The clock of an input that reads `offset + rate × t`.
    pub(super) fn linear(&self, offset: f64, rate: f64) -> Self {
        self.then(Step::Linear { offset, rate })
    }

    /// The clock of an input that reads `reading(t)` for `seconds`. One that stands still is left even.
    pub(super) fn bent(&self, seconds: f64, reading: impl FnMut(f64) -> f64) -> Self {
        let instants = (0..=PIECES).map(|piece| seconds * f64::from(piece) / f64::from(PIECES));
        let readings: Arc<[f64]> = instants.map(reading).collect();
        let moves = readings.array_windows().any(|[a, b]| a != b);
        if moves { self.then(Step::Bent { seconds, readings }) } else { self.clone() }
    }

    fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl Step {
    fn local(&self, outer: f64) -> f64 {
        match self {
            Self::Linear { offset, rate } => offset + rate * outer,
            Self::Bent { seconds, readings } => {
                let within = outer.clamp(0.0, *seconds);
                let place = within / seconds * f64::from(PIECES);
                let piece = (place as usize).min(usize::from(PIECES) - 1);
                let from = readings[piece];
                let to = readings[piece + 1];
                // Past its ends time runs on evenly, so that a drag can make a clip longer.
                from + (to - from) * (place - piece as f64) + (outer - within)
            }
        }
    }

    fn outer(&self, local: f64) -> f64 {
        match self {
            Self::Linear { offset, rate } => (local - offset) / rate,
            Self::Bent { seconds, readings } => {
                let low = readings.iter().copied().fold(readings[0], f64::min);
                let high = readings.iter().copied().fold(readings[0], f64::max);
                let local = local.clamp(low, high);
                let crosses =
                    |&[from, to]: &[f64; 2]| from != to && (from.min(to)..=from.max(to)).contains(&local);
                let piece = readings.array_windows().position(crosses).unwrap_or(0);
                let from = readings[piece];
                let to = readings[piece + 1];
                seconds * (piece as f64 + (local - from) / (to - from)) / f64::from(PIECES)
            }
        }
    }
}
