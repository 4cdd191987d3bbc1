//! How the time of one clip follows that of another, which reads it.

use std::{fmt, sync::Arc};

use super::{Length, instant::TOLERANCE_SECONDS};

/// The way from a reader's seconds to those of a clip that it reads. The default reads the same time.
///
/// A clock runs on where a clip would hold its first or last value, so that an editor can put a key there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clock(Vec<Timing>);

/// One step of a [`Clock`], from an outer time `t` in seconds to an inner one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Timing {
    /// Reads `offset + rate × t`.
    Linear {
        /// The inner time when the outer is 0.
        offset: f64,
        /// Inner seconds to each outer one. It is never 0.
        rate: f64,
    },
    /// Reads `t`, but is seen only from `start` to `end`.
    Window {
        /// When it is first seen.
        start: f64,
        /// When it is no longer seen, which may be infinite.
        end: f64,
        /// Whether it is one of several parts that play in turn.
        is_part: bool,
    },
    /// Starts again from 0 after each period. Before the first round and after the last, time runs on.
    Repeat {
        /// How long one round lasts.
        period: f64,
        /// How many there are, which may be infinite.
        rounds: f64,
    },
    /// Reads a time that follows a curve, a dial or a script.
    Bent(Bend),
}

/// Any function from an outer time to an inner one.
#[derive(Clone)]
pub struct Bend {
    length: Length,
    reading: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
}

impl Clock {
    /// Its steps, from the reader inwards.
    pub fn timings(&self) -> &[Timing] {
        &self.0
    }

    /// What it reads when the reader is at `seconds`.
    pub fn reading(&self, seconds: f64) -> f64 {
        self.0.iter().fold(seconds, |outer, timing| timing.reading(outer))
    }

    /// As [`reading`](Self::reading), if that time lies in every [window](Timing::Window) on the way.
    pub fn reading_if_seen(&self, seconds: f64) -> Option<f64> {
        self.0.iter().try_fold(seconds, |outer, timing| match *timing {
            Timing::Window { start, end, .. } => {
                (start..end).contains(&(outer + TOLERANCE_SECONDS)).then_some(outer)
            }
            _ => Some(timing.reading(outer)),
        })
    }

    /// Whether it leads to one of several parts that play in turn.
    pub fn is_part(&self) -> bool {
        self.0.iter().any(|timing| matches!(timing, Timing::Window { is_part: true, .. }))
    }

    /// This clock, seen from further out through `outer`.
    pub(crate) fn under(&self, outer: &[Timing]) -> Self {
        let mut clock = self.clone();
        outer.iter().rev().for_each(|timing| clock.put_first(timing.clone()));
        clock
    }

    /// How far it lies from reading the same time. Of several ways to a clip, the plainest has the least.
    pub(crate) fn shift(&self) -> f64 {
        let shift = |timing: &Timing| match *timing {
            Timing::Linear { offset, rate } => offset.abs() + (rate - 1.0).abs(),
            _ => 0.0,
        };
        self.0.iter().map(shift).sum()
    }

    /// Takes in `next` if it is the same clock, or goes on where this one's window ends.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        match (self.0.as_mut_slice(), next.0.as_slice()) {
            (
                [Timing::Window { start, end, .. }, rest @ ..],
                [Timing::Window { start: from, end: to, .. }, same @ ..],
            ) if *rest == *same && *from <= *end + TOLERANCE_SECONDS && *start <= *to + TOLERANCE_SECONDS => {
                *start = start.min(*from);
                *end = end.max(*to);
                true
            }
            (own, other) => *own == *other,
        }
    }

    /// Keeps each straight stretch of the way as at most one window and then one linear step.
    fn put_first(&mut self, outer: Timing) {
        match (&outer, self.0.first()) {
            (&Timing::Linear { offset, rate }, _) if offset == 0.0 && rate == 1.0 => {}
            (&Timing::Linear { offset, rate }, Some(&Timing::Linear { offset: inner, rate: inner_rate })) => {
                self.0.remove(0);
                self.put_first(Timing::Linear {
                    offset: inner + inner_rate * offset,
                    rate: inner_rate * rate,
                });
            }
            (&Timing::Linear { offset, rate }, Some(&Timing::Window { start, end, is_part }))
                if offset.is_finite() =>
            {
                let [a, b] = [start, end].map(|edge| (edge - offset) / rate);
                self.0.remove(0);
                self.put_first(outer);
                self.0.insert(0, Timing::Window { start: a.min(b), end: a.max(b), is_part });
            }
            (
                &Timing::Window { start, end, is_part },
                Some(&Timing::Window { start: from, end: to, is_part: is_inner_part }),
            ) => {
                let is_part = is_part || is_inner_part;
                self.0[0] = Timing::Window { start: start.max(from), end: end.min(to), is_part };
            }
            _ => self.0.insert(0, outer),
        }
    }
}

impl Timing {
    /// The inner time when the outer is `seconds`.
    pub fn reading(&self, seconds: f64) -> f64 {
        match *self {
            Self::Linear { offset, rate } => offset + rate * seconds,
            Self::Window { .. } => seconds,
            Self::Repeat { period, rounds } => {
                let round = ((seconds + TOLERANCE_SECONDS) / period).floor().min(rounds - 1.0);
                if round < 1.0 { seconds } else { (seconds - round * period).max(0.0) }
            }
            Self::Bent(ref bend) => (bend.reading)(seconds),
        }
    }

    /// `length` is that of the outer clip.
    pub(crate) fn bent(length: Length, reading: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        Self::Bent(Bend { length, reading: Arc::new(reading) })
    }
}

impl Bend {
    /// How long the outer time runs.
    pub fn length(&self) -> Length {
        self.length
    }
}

impl PartialEq for Bend {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.reading, &other.reading)
    }
}

impl fmt::Debug for Bend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bend({})", self.length)
    }
}
