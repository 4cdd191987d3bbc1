//! What a time node does, kept so that it can be done to each fixed part of a live clip.
//!
//! No time node warps a control, so a player needs none: the parts are baked with their time already changed.

use super::{Anim, Animatable, Curve, Length, Time, TimeError};

pub(crate) enum Retiming {
    /// Time `t` shows `offset + rate × t`. The whole had the length `before`, and now has `length`.
    Linear {
        before: Length,
        length: Length,
        offset: Time,
        rate: Time,
    },
    Loop {
        period: Time,
        length: Length,
    },
    Ease {
        duration: Time,
        curve: Curve,
    },
    Remap {
        duration: Time,
        progress: Anim<f64>,
    },
    Stepped {
        length: Length,
        step: Time,
    },
}

impl Retiming {
    pub(crate) fn delay(by: Time) -> Self {
        let length = Length::Endless(None);
        Self::Linear { before: length, length, offset: by.negated(), rate: Time::ONE }
    }

    /// Inside an endless whole, a part keeps a length of its own, so that it can be baked though the whole has no period.
    pub(crate) fn apply<T: Animatable>(&self, part: &Anim<T>) -> Result<Anim<T>, TimeError> {
        let lasting = |duration: Time| part.warp(Length::Finite(duration), Time::ZERO, Time::ONE);
        match *self {
            // A part that is cut off with a longer whole has not played out, and a `steps` in it can tell.
            Self::Linear { before, length: length @ Length::Finite(_), offset, rate } => {
                Ok(part.warp(before, Time::ZERO, Time::ONE).warp(length, offset, rate))
            }
            Self::Linear { offset, rate, .. } => {
                let length = part.length().shifted(offset.negated())?.stretched(Time::ONE.over(rate)?)?;
                Ok(match part.length() {
                    // A clip that has been passed by shows its end, and not its start.
                    Length::Finite(end) if length == Length::STILL => part.warp(length, end, Time::ONE),
                    _ => part.warp(length, offset, rate),
                })
            }
            Self::Loop { period, length } => Ok(lasting(period).repeated(period, length)),
            Self::Ease { duration, curve } => lasting(duration).ease(curve),
            Self::Remap { duration, ref progress } => lasting(duration).remap(progress),
            Self::Stepped { length, step } => match (length, part.length()) {
                (Length::Finite(end), _) => lasting(end).stepped(step),
                (_, Length::Finite(end)) => {
                    lasting(step.times(Time::new(end.over(step)?.ceil(), 1)?)?).stepped(step)
                }
                _ => part.stepped(step),
            },
        }
    }
}
