//! Maps between a node's own seconds and the timeline's.

use std::sync::Arc;

use flipwire_graph::Timing;

use crate::editor::project::edits::duration;

/// For how long a bent clock that neither ends nor repeats is followed.
const ENDLESS_SECONDS: f64 = 20.0;
const TOLERANCE_SECONDS: f64 = 1e-9;
/// A bent clock is followed in this many straight pieces.
const PIECES: u8 = 96;

/// The steps that lead from the timeline's seconds to a node's, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Clock {
    steps: Vec<Step>,
    /// When the node is first seen on the timeline.
    start: f64,
}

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
    /// A loop that is first seen `phase` into a round. The start of the round is seen only after its end.
    Wrapped {
        period: f64,
        phase: f64,
    },
}

impl Clock {
    /// Where a bent clock reads the same more than once, this is the first time.
    pub(crate) fn to_timeline(&self, seconds: f64) -> f64 {
        self.steps.iter().rev().fold(seconds, |local, step| step.outer(local))
    }

    pub(crate) fn to_local(&self, seconds: f64) -> f64 {
        self.steps.iter().fold(seconds, |outer, step| step.local(outer))
    }

    /// The clock of an input that reads `offset + rate × t`.
    pub(crate) fn linear(&self, offset: f64, rate: f64) -> Self {
        let mut clock = self.clone();
        match clock.steps.last_mut() {
            Some(Step::Linear { offset: own_offset, rate: own_rate }) => {
                *own_offset = offset + rate * *own_offset;
                *own_rate *= rate;
            }
            _ => clock.steps.push(Step::Linear { offset, rate }),
        }
        clock
    }

    /// The clock of an input that reads `reading(t)` for `seconds`. One that stands still is left even.
    pub(crate) fn bent(&self, seconds: f64, reading: impl FnMut(f64) -> f64) -> Self {
        let instants = (0..=PIECES).map(|piece| seconds * f64::from(piece) / f64::from(PIECES));
        let readings: Arc<[f64]> = instants.map(reading).collect();
        let moves = readings.array_windows().any(|[a, b]| a != b);
        if moves { self.then(Step::Bent { seconds, readings }) } else { self.clone() }
    }

    /// The clock of an input, in the first round that is seen of each loop. It runs on past the end of that round.
    pub(super) fn through(&self, timings: &[Timing]) -> Self {
        timings.iter().fold(self.clone(), |clock, timing| match *timing {
            Timing::Linear { offset, rate } => clock.linear(offset, rate),
            Timing::Window { start, end, .. } => {
                let opens = clock.to_timeline(start).min(clock.to_timeline(end));
                Self { start: if opens.is_finite() { clock.start.max(opens) } else { clock.start }, ..clock }
            }
            Timing::Repeat { period, rounds } => clock.in_first_round(period, rounds),
            Timing::Bent(ref bend) => clock
                .bent(duration::span(bend.length()).unwrap_or(ENDLESS_SECONDS), |now| timing.reading(now)),
            _ => clock,
        })
    }

    fn in_first_round(&self, period: f64, rounds: f64) -> Self {
        let first_seen = self.to_local(self.start);
        let round = ((first_seen + TOLERANCE_SECONDS) / period).floor().min(rounds - 1.0).max(0.0);
        let phase = first_seen - round * period;
        let clock = self.linear(-round * period, 1.0);
        let is_midway = phase > TOLERANCE_SECONDS && phase < period - TOLERANCE_SECONDS;
        let runs_forwards = self.to_local(self.start + 1.0) > first_seen;
        if is_midway && runs_forwards && round + 1.0 < rounds {
            clock.then(Step::Wrapped { period, phase })
        } else {
            clock
        }
    }

    fn then(&self, step: Step) -> Self {
        Self { steps: self.steps.iter().cloned().chain([step]).collect(), start: self.start }
    }
}

impl Step {
    fn local(&self, outer: f64) -> f64 {
        match self {
            Self::Linear { offset, rate } => offset + rate * outer,
            Self::Wrapped { period, .. } if outer > period + TOLERANCE_SECONDS => outer % period,
            Self::Wrapped { .. } => outer,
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
            Self::Wrapped { period, phase } if local < phase - TOLERANCE_SECONDS => local + period,
            Self::Wrapped { .. } => local,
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
