//! A clip's markers, laid out to be heard quickly as it plays.

use std::sync::Arc;

use super::{CellId, timetable::Timetable};
use crate::{Anim, Animatable, Diagnostic, Length, MarkerError, SampleError, Time, anim::Marks};

/// The machines and memories whose markers a clip passes on. They come on the instance's clock, which nothing warps.
#[derive(Clone, Default)]
pub(crate) struct MarkerSenders(Option<Arc<[CellId]>>);

#[derive(Default)]
pub(crate) struct Cues {
    fixed: Fixed,
    pub(crate) senders: MarkerSenders,
}

/// The markers that lie on the clip's own clock.
#[derive(Default)]
enum Fixed {
    #[default]
    None,
    Listed(Timetable<Arc<str>>),
    /// Of a clip that neither ends nor repeats.
    Open(Marks),
}

impl MarkerSenders {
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

    pub(crate) fn cells(&self) -> &[CellId] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Cues {
    pub(crate) fn of<T: Animatable>(clip: &Anim<T>) -> Result<Self, MarkerError> {
        let marks = clip.marks();
        let fixed = match marks.has_fixed() {
            true => {
                timetable(marks, clip.length())?.map_or_else(|| Fixed::Open(marks.clone()), Fixed::Listed)
            }
            false => Fixed::None,
        };
        Ok(Self { fixed, senders: marks.live.clone() })
    }

    /// The fixed markers as a player takes them. `name` gives the number of each name.
    pub(crate) fn numbers(&self, name: impl FnMut(&Arc<str>) -> f64) -> Result<Vec<f64>, Diagnostic> {
        let never = "has markers that neither end nor repeat, which a game's player cannot hold; `trim` or `loop` them";
        Ok(match &self.fixed {
            Fixed::None => vec![0.0; 4],
            Fixed::Listed(timetable) => timetable.numbers(true, name),
            Fixed::Open(marks) => {
                let timetable = timetable(marks, marks.span()?).map_err(Diagnostic::error)?;
                timetable.ok_or_else(|| Diagnostic::error(never))?.numbers(false, name)
            }
        })
    }

    pub(crate) fn exist(&self) -> bool {
        !matches!(self.fixed, Fixed::None) || self.senders.exist()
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
            Fixed::Listed(timetable) => Ok(timetable.ahead(from, to, hear)?),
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
            Fixed::Listed(timetable) => Ok(timetable.crossed(from, to, hear)?),
            _ => self.ahead(from, to, hear),
        }
    }

    /// No fixed marker lies after `seconds` and before this.
    pub(super) fn next_after(&self, seconds: f64) -> f64 {
        match &self.fixed {
            Fixed::None => f64::INFINITY,
            Fixed::Listed(timetable) => timetable.next_after(seconds),
            Fixed::Open(_) => seconds,
        }
    }
}

fn timetable(marks: &Marks, length: Length) -> Result<Option<Timetable<Arc<str>>>, MarkerError> {
    Timetable::new(length, |end| {
        let (markers, _) = marks.fixed(Time::ZERO, end)?;
        Ok(markers.into_iter().map(|marker| (marker.at.seconds(), marker.name)).collect())
    })
}
