//! Nodes that answer a game.

pub(super) mod blend_space;
pub(super) mod chain;
pub(super) mod control;
pub(super) mod play;
pub(super) mod smooth;
pub(super) mod spring;
pub(super) mod states;
mod transitions;

use crate::{
    Anim, Animatable, Cycle, Diagnostic, Length, Time, TimeError,
    anim::{Inputs, STEP_SECONDS},
    diagnostic::OnPort,
    value::ClipValue,
};

fn hand_over<T: ClipValue>() -> Result<fn(T, T, f64) -> T, Diagnostic> {
    T::HAND_OVER.ok_or_else(|| Diagnostic::error(format!("a {} cannot be faded", T::TYPE))).on("clips")
}

fn inputs_of(numbers: &[f64]) -> Inputs {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or_default())
}

/// The exact time of a memory's first step that is not before `seconds`.
fn step_at_or_after(seconds: f64) -> Result<Time, TimeError> {
    Time::new((seconds / STEP_SECONDS - 1e-6).ceil() as i64, STEP_SECONDS.recip().round() as i64)
}

/// An endless clip with no period, made into one of the `length` that it is known to have.
fn with_length<T: Animatable>(clip: &Anim<T>, length: Length) -> Result<Anim<T>, Diagnostic> {
    Ok(match length {
        Length::Finite(end) => clip.trim(Time::ZERO, end)?,
        Length::Endless(Some(Cycle { intro, period })) => {
            clip.trim(Time::ZERO, intro)?.then(&clip.trim(intro, intro.plus(period)?)?.looped())?
        }
        Length::Endless(None) => clip.clone(),
    })
}
