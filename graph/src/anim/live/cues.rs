//! A clip's markers, laid out to be heard quickly as it plays.

use std::sync::Arc;

use super::CellId;
use crate::{Anim, Animatable, Length, MarkerError, SampleError, Time, anim::Marks, limits};

/// The machines and memories whose markers a clip passes on. They come on the instance's clock, which nothing warps.
#[derive(Clone, Default)]
pub(crate) struct Voices(Option<Arc<[CellId]>>);

#[derive(Default)]
pub(crate) struct Cues {
    fixed: Fixed,
    pub(super) voices: Voices,
}

/// The markers that lie on the clip's own clock.
#[derive(Default)]
enum Fixed {
    #[default]
    None,
    /// Up to the end, or to that of the first round.
    Listed { first: Vec<Cue>, rounds: Option<Rounds> },
    /// Of a clip that neither ends nor repeats.
    Open(Marks),
}

struct Rounds {
    /// Where the second round begins.
    start: f64,
    period: f64,
    /// From that start, which is left out, to the round's end.
    cues: Vec<Cue>,
    /// Whether there is no intro, so that the rounds also go on before 0.
    run_both_ways: bool,
}

type Cue = (f64, Arc<str>);

impl Voices {
    pub(super) fn of(cell: CellId) -> Self {
        Self(Some([cell].into()))
    }

    pub(crate) fn all<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut cells: Vec<CellId> = parts.flat_map(Self::cells).copied().collect();
        cells.sort_unstable();
        cells.dedup();
        Self((!cells.is_empty()).then(|| cells.into()))
    }

    pub(crate) fn exist(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn cells(&self) -> &[CellId] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Cues {
    pub(crate) fn of<T: Animatable>(clip: &Anim<T>) -> Result<Self, MarkerError> {
        let marks = clip.marks();
        let up_to = |end: Time| -> Result<Vec<Cue>, MarkerError> {
            let (markers, _) = marks.fixed(Time::ZERO, end)?;
            Ok(markers.into_iter().map(|marker| (marker.at.seconds(), marker.name)).collect())
        };
        let fixed = match clip.length() {
            _ if !marks.has_fixed() => Fixed::None,
            Length::Finite(end) => Fixed::Listed { first: up_to(end)?, rounds: None },
            Length::Endless(None) => Fixed::Open(marks.clone()),
            Length::Endless(Some(cycle)) => {
                let start = cycle.intro.plus(cycle.period)?;
                let mut first = up_to(start.plus(cycle.period)?)?;
                let start = start.seconds();
                let second = first.split_off(first.partition_point(|(at, _)| *at <= start));
                let cues = second.into_iter().map(|(at, name)| (at - start, name)).collect();
                let rounds = Rounds {
                    start,
                    period: cycle.period.seconds(),
                    cues,
                    run_both_ways: cycle.intro.is_zero(),
                };
                Fixed::Listed { first, rounds: Some(rounds) }
            }
        };
        Ok(Self { fixed, voices: marks.live.clone() })
    }

    pub(crate) fn exist(&self) -> bool {
        !matches!(self.fixed, Fixed::None) || self.voices.exist()
    }

    /// Those that a clip passes as it plays on from `from`, which is left out, to `to`.
    #[inline]
    pub(super) fn ahead(
        &self,
        from: f64,
        to: f64,
        hear: &mut impl FnMut(f64, &Arc<str>),
    ) -> Result<(), SampleError> {
        match &self.fixed {
            Fixed::None => Ok(()),
            Fixed::Listed { first, rounds } => {
                within(first, from, to).iter().for_each(|(at, name)| hear(*at, name));
                rounds.as_ref().map_or(Ok(()), |rounds| rounds.hear(from.max(rounds.start), to, hear))
            }
            Fixed::Open(marks) => {
                let span = [from.max(0.0), to.max(0.0)].map(Time::nearest_nanosecond);
                let [start, end] = span.map(|time| time.map_err(SampleError::new));
                let (markers, _) = marks.fixed(start?, end?).map_err(SampleError::new)?;
                let passed =
                    markers.iter().filter(|marker| from < marker.at.seconds() && marker.at.seconds() <= to);
                passed.for_each(|marker| hear(marker.at.seconds(), &marker.name));
                Ok(())
            }
        }
    }

    /// As [`ahead`](Self::ahead), for a playhead that may also turn back, and go round a loop the other way.
    pub(super) fn crossed(
        &self,
        from: f64,
        to: f64,
        hear: &mut impl FnMut(f64, &Arc<str>),
    ) -> Result<(), SampleError> {
        match &self.fixed {
            Fixed::Listed { rounds: Some(rounds), .. } if rounds.run_both_ways => rounds.hear(from, to, hear),
            _ => self.ahead(from, to, hear),
        }
    }
}

impl Rounds {
    fn hear(&self, from: f64, to: f64, hear: &mut impl FnMut(f64, &Arc<str>)) -> Result<(), SampleError> {
        if from >= to || self.cues.is_empty() {
            return Ok(());
        }
        let [first, last] = [from, to].map(|at| ((at - self.start) / self.period).floor() as i64);
        limits::MARKERS.check(
            last.saturating_sub(first).saturating_sub(1).max(0).saturating_mul(self.cues.len() as i64),
        )?;
        for round in first..=last {
            let begin = self.start + round as f64 * self.period;
            within(&self.cues, from - begin, to - begin).iter().for_each(|(at, name)| hear(begin + at, name));
        }
        Ok(())
    }
}

fn within(cues: &[Cue], from: f64, to: f64) -> &[Cue] {
    let rest = &cues[cues.partition_point(|(at, _)| *at <= from)..];
    &rest[..rest.partition_point(|(at, _)| *at <= to)]
}
