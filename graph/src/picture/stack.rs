//! Clips of pictures that play together.

use super::Picture;
use crate::{
    Anim, Length, Time, TimeError,
    anim::{Code, Depends, Operation},
};

/// What a part of a [stack](Anim::stack) does when it ends before the others. Stills always show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ended {
    /// It keeps its last pose.
    Hold,
    /// It vanishes.
    Hide,
    /// It starts again.
    Loop,
}

impl Anim<Picture> {
    /// Shows the parts together, back to front. As long as the longest.
    pub fn stack(parts: impl IntoIterator<Item = Self>, ended: Ended) -> Result<Self, TimeError> {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        if ended == Ended::Loop {
            let whole = parts.iter().fold(Length::STILL, |length, part| length.beside(part.length()));
            for part in parts.iter_mut().filter(|part| ![whole, Length::STILL].contains(&part.length())) {
                *part = match whole {
                    Length::Finite(end) => part.looped().trim(Time::ZERO, end)?,
                    Length::Endless(_) => part.looped(),
                };
            }
        }
        let shows =
            move |at: crate::Instant, end: f64| ended != Ended::Hide || end == 0.0 || !at.has_reached(end);
        let depends = if ended == Ended::Hide { Depends::TIME } else { Depends::NOTHING };
        let stack =
            Self::gather(&parts, Picture::list, depends, shows, Picture::stack).worth_keeping(parts.len());
        let whole = stack.length();
        let layer = |part: &Self| match part.length() {
            length @ Length::Finite(end) if ended == Ended::Hide && !end.is_zero() && length != whole => {
                Operation::counting([end].into_iter())
                    .choosing([part.into(), Operation::new(Code::Stack, [], [])])
            }
            _ => part.into(),
        };
        Ok(stack.played_as(|| Operation::new(Code::Stack, parts.iter().map(layer), [])))
    }
}
