//! A clip's markers, as rules: a loop has no end of them.

use std::sync::Arc;

use super::{
    Anim, Length, Marker, Playback, Time, TimeError,
    live::MarkerSenders,
    particle_markers::{EmitterCopies, ParticleMarkers},
};
use crate::stack;

/// A clip's markers. Clips without any hold nothing.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) own: MarkerRules,
    /// Kept apart, as they differ from copy to copy, and are thinned out rather than pass a limit.
    pub(super) in_particles: MarkerRules,
    pub(super) live: MarkerSenders,
}

/// How to list some markers, if there are any.
#[derive(Clone, Default)]
pub(super) struct MarkerRules(pub(super) Option<Arc<MarkerRule>>);

pub(super) enum MarkerRule {
    One(Marker),
    All(Vec<MarkerRules>),
    /// The part's clock reads `offset + rate × t`, and what falls outside `length` is cut off.
    Warp {
        part: MarkerRules,
        offset: Time,
        rate: Time,
        length: Length,
    },
    Loop {
        part: MarkerRules,
        period: Time,
        length: Length,
    },
    /// The part is shown at `dial` × `duration`. An ease counts only the first crossing.
    Driven {
        part: MarkerRules,
        duration: Time,
        dial: Anim<f64>,
        is_first_only: bool,
    },
    /// Those that a live clip passes under a take.
    Heard {
        playback: Playback,
        length: Length,
    },
    Particles(ParticleMarkers),
    Copies(EmitterCopies),
}

impl Marks {
    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().filter(Self::exist).collect();
        let live = MarkerSenders::all(parts.iter().map(|part| &part.live));
        let (own, in_particles) = parts.into_iter().map(|part| (part.own, part.in_particles)).unzip();
        Self { own: MarkerRules::all(own), in_particles: MarkerRules::all(in_particles), live }
    }

    pub(super) fn exist(&self) -> bool {
        self.has_fixed() || self.live.exist()
    }

    /// Whether any lie on the clip's own clock.
    pub(super) fn has_fixed(&self) -> bool {
        self.own.exist() || self.in_particles.exist()
    }

    /// A length that holds all the fixed markers, though the clip's own may have no period.
    pub(super) fn span(&self) -> Result<Length, TimeError> {
        Ok(self.own.span()?.beside(self.in_particles.span()?))
    }

    pub(super) fn warped(&self, offset: Time, rate: Time, length: Length) -> Self {
        self.inside(|part| MarkerRule::Warp { part, offset, rate, length })
    }

    pub(super) fn delayed(&self, by: Time) -> Self {
        self.warped(by.negated(), Time::ONE, Length::Endless(None))
    }

    pub(super) fn looped(&self, period: Time, length: Length) -> Self {
        self.inside(|part| MarkerRule::Loop { part, period, length })
    }

    pub(super) fn driven(&self, duration: Time, dial: &Anim<f64>, is_first_only: bool) -> Self {
        self.inside(|part| MarkerRule::Driven { part, duration, dial: dial.clone(), is_first_only })
    }

    fn inside(&self, wrap: impl Fn(MarkerRules) -> MarkerRule) -> Self {
        let wrapped = |part: &MarkerRules| {
            if part.exist() { wrap(part.clone()).into() } else { MarkerRules::default() }
        };
        Self { own: wrapped(&self.own), in_particles: wrapped(&self.in_particles), live: self.live.clone() }
    }
}

impl MarkerRules {
    fn all(mut parts: Vec<Self>) -> Self {
        parts.retain(Self::exist);
        if parts.len() > 1 { MarkerRule::All(parts).into() } else { parts.pop().unwrap_or_default() }
    }

    pub(super) fn exist(&self) -> bool {
        self.0.is_some()
    }

    fn span(&self) -> Result<Length, TimeError> {
        let Some(rule) = &self.0 else { return Ok(Length::STILL) };
        stack::with_room(|| match &**rule {
            MarkerRule::One(marker) => Ok(Length::Finite(marker.at)),
            MarkerRule::All(parts) => {
                parts.iter().try_fold(Length::STILL, |length, part| Ok(length.beside(part.span()?)))
            }
            MarkerRule::Warp { part, offset, rate, length: Length::Endless(None) } => {
                part.span()?.shifted(offset.negated())?.stretched(Time::ONE.over(*rate)?)
            }
            MarkerRule::Loop { period, length: Length::Endless(_), .. } => Ok(Length::repeating(*period)),
            MarkerRule::Warp { length, .. }
            | MarkerRule::Loop { length, .. }
            | MarkerRule::Heard { length, .. } => Ok(*length),
            MarkerRule::Driven { dial, .. } => Ok(dial.length()),
            MarkerRule::Particles(_) | MarkerRule::Copies(_) => Ok(Length::Endless(None)),
        })
    }
}

impl From<MarkerRule> for MarkerRules {
    fn from(rule: MarkerRule) -> Self {
        Self(Some(Arc::new(rule)))
    }
}

impl Drop for MarkerRules {
    fn drop(&mut self) {
        if let Some(rule) = self.0.take() {
            stack::with_room(|| drop(rule));
        }
    }
}
