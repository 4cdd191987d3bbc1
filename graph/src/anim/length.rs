//! How long a clip lasts, and how lengths combine.

use std::fmt;

use super::{Time, TimeError};

/// How long a clip lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// It ends after this time. A still has length 0.
    Finite(Time),
    /// It never ends. It has a [`Cycle`] if all of its parts repeat.
    Endless(Option<Cycle>),
}

/// How an endless clip repeats: from `intro` on, time `t` and time `t + period` look the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The part that plays only once.
    pub intro: Time,
    /// The length of one repeat; above 0.
    pub period: Time,
}

impl Length {
    /// The length of a still.
    pub const STILL: Self = Self::Finite(Time::ZERO);

    /// The time at which it ends, if it does.
    pub fn finite(self) -> Option<Time> {
        match self {
            Self::Finite(duration) => Some(duration),
            Self::Endless(_) => None,
        }
    }

    /// How it repeats, if it is known to.
    pub fn cycle(self) -> Option<Cycle> {
        match self {
            Self::Finite(_) => None,
            Self::Endless(cycle) => cycle,
        }
    }

    /// How long it lasts, or else its intro and one period. `None` if it is not known to end or repeat.
    pub(crate) fn round_seconds(self) -> Option<f64> {
        match self {
            Self::Finite(duration) => Some(duration.seconds()),
            Self::Endless(cycle) => cycle.map(|cycle| cycle.intro.seconds() + cycle.period.seconds()),
        }
    }

    pub(crate) fn repeating(period: Time) -> Self {
        Self::Endless(Some(Cycle { intro: Time::ZERO, period }))
    }

    /// The length of two clips that play at once. A period too long to hold counts as unknown.
    pub(crate) fn beside(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a.max(b)),
            (Self::Finite(end), Self::Endless(cycle)) | (Self::Endless(cycle), Self::Finite(end)) => {
                Self::Endless(cycle.map(|cycle| Cycle { intro: cycle.intro.max(end), ..cycle }))
            }
            (Self::Endless(a), Self::Endless(b)) => Self::Endless(a.zip(b).and_then(|(a, b)| {
                let period = a.period.least_common_multiple(b.period).ok()?;
                Some(Cycle { intro: a.intro.max(b.intro), period })
            })),
        }
    }

    /// The length when the clip starts `by` later, or earlier if `by` is negative.
    pub(crate) fn shifted(self, by: Time) -> Result<Self, TimeError> {
        let shift = |time: Time| time.plus(by).map(|time| time.max(Time::ZERO));
        Ok(match self {
            Self::Finite(duration) => Self::Finite(shift(duration)?),
            Self::Endless(Some(cycle)) => Self::Endless(Some(Cycle { intro: shift(cycle.intro)?, ..cycle })),
            Self::Endless(None) => self,
        })
    }

    pub(crate) fn stretched(self, factor: Time) -> Result<Self, TimeError> {
        Ok(match self {
            Self::Finite(duration) => Self::Finite(duration.times(factor)?),
            Self::Endless(Some(Cycle { intro, period })) => {
                Self::Endless(Some(Cycle { intro: intro.times(factor)?, period: period.times(factor)? }))
            }
            Self::Endless(None) => self,
        })
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Finite(duration) if duration.is_zero() => write!(f, "still"),
            Self::Finite(duration) => write!(f, "{duration} s"),
            Self::Endless(None) => write!(f, "endless"),
            Self::Endless(Some(Cycle { intro, period })) if intro.is_zero() => write!(f, "{period} s loop"),
            Self::Endless(Some(Cycle { intro, period })) => write!(f, "{intro} s + {period} s loop"),
        }
    }
}
