//! Named events, and where time warps carry them.

use std::sync::Arc;

use super::{
    Anim, Animatable, Cycle, Length, Parts, SampleError, Take, Time, TimeError,
    marker_walk::Walk,
    marks::{MarkerRule, Marks},
};
use crate::{Diagnostic, limits::LimitError};

/// Where the markers of all particles are too many, those of one in this many are tried, in turn.
const PARTICLE_STRIDES: [u32; 5] = [1, 8, 64, 512, u32::MAX];

/// A named event in a clip, such as a footstep.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// When it happens.
    pub at: Time,
    /// What the game knows it by.
    pub name: Arc<str>,
    /// Whether it ends a clip, and so belongs to the earlier side of a cut there.
    pub(crate) is_closing: bool,
}

/// Why a clip's markers cannot be listed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MarkerError {
    /// There are too many.
    #[error("the clip is {0}")]
    Limit(#[from] LimitError),
    /// A marker's time cannot be worked out.
    #[error(transparent)]
    Time(#[from] TimeError),
    /// The number that drives a [remap](Anim::remap) failed.
    #[error(transparent)]
    Sample(#[from] SampleError),
}

impl<T: Animatable> Anim<T> {
    /// The clip with a marker at `at`. In the loop of an endless clip it comes round every period, and
    /// past the end of any other it never happens.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Time};
    /// let walk = Anim::frames([0, 1, 2, 3], Time::ONE)?.marked("step", Time::ONE)?;
    /// let steps = walk.reverse()?.looped().markers(Time::ZERO, Time::from(8))?;
    /// assert_eq!(steps.iter().map(|step| step.at).collect::<Vec<_>>(), [3, 7].map(Time::from));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn marked(&self, name: &str, at: Time) -> Result<Self, TimeError> {
        let one = |at: Time| {
            let is_closing = !at.is_zero() && self.length().finite() == Some(at);
            Marks {
                own: MarkerRule::One(Marker { at, name: name.into(), is_closing }).into(),
                ..Marks::default()
            }
        };
        let added = match (at.not_negative()?, self.length()) {
            (at, Length::Finite(end)) if at > end => Marks::default(),
            (at, Length::Endless(Some(Cycle { intro, period }))) if at >= intro => {
                one(at.minus(intro)?.wrapped(period)?).looped(period, self.length()).delayed(intro)
            }
            (at, _) => one(at),
        };
        Ok(self.with_marks(Marks::all([self.marks().clone(), added])))
    }

    /// The markers from `start` to `end`, both included, in order.
    ///
    /// Where the markers inside particles would pass a limit, only some of the particles pass theirs on, and
    /// [`marker_warning`](Self::marker_warning) says so.
    pub fn markers(&self, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        if self.marks().live.exist() {
            let end = self.length().finite().map_or(end, |last| end.min(last));
            return self.playback(&Take::default())?.markers(start, end);
        }
        self.marks().fixed(start, end).map(|(markers, _)| markers)
    }

    /// Says so if [`markers`](Self::markers) leaves out those of some particles.
    pub fn marker_warning(&self, start: Time, end: Time) -> Option<Diagnostic> {
        self.marks().in_particles.exist().then_some(())?;
        let (_, cause) = self.marks().fixed(start, end).ok()?;
        Some(Diagnostic::warning(format!(
            "some particles do not pass their markers on, as with all of them {}; use fewer particles or markers",
            cause?
        )))
    }

    /// The markers of the whole clip: of an endless one, those of its intro and first period, or of its
    /// first minute if it has no period.
    pub fn all_markers(&self) -> Result<Vec<Marker>, MarkerError> {
        let end = self.marker_span()?;
        let mut markers = self.markers(Time::ZERO, end)?;
        if self.length().finite().is_none() {
            markers.retain(|marker| marker.at < end || marker.is_closing);
        }
        Ok(markers)
    }

    /// The time up to which [`all_markers`](Self::all_markers) lists them.
    pub fn marker_span(&self) -> Result<Time, TimeError> {
        match self.length() {
            Length::Finite(end) => Ok(end),
            Length::Endless(Some(Cycle { intro, period })) => intro.plus(period),
            Length::Endless(None) => Ok(Time::from(60)),
        }
    }

    /// The same clip with the markers of one that it follows.
    pub(crate) fn with_markers_of<U: Animatable>(&self, other: &Anim<U>) -> Self {
        self.with_marks(other.marks().clone())
    }

    pub(super) fn marks(&self) -> &Marks {
        &self.node.outline.marks
    }

    /// The same clip with these markers, if there are any, in place of its own.
    pub(super) fn with_marks(&self, marks: Marks) -> Self {
        if !marks.exist() {
            return self.clone();
        }
        let outline = self.outline().with_marks(marks);
        if let Some(value) = self.constant() {
            return Self::folded(outline, self.lineage.clone(), value.clone());
        }
        let mut parts = Parts::default();
        let part = parts.add(self);
        Self::retimed(outline, parts, part, |at| at).played_like(self)
    }
}

impl Marks {
    /// Those on the clip's own clock. Also returns why the markers of some particles are left out, if they are.
    pub(super) fn fixed(
        &self,
        start: Time,
        end: Time,
    ) -> Result<(Vec<Marker>, Option<MarkerError>), MarkerError> {
        let own = Walk::new(1).list_own(&self.own, start, end)?.to_vec();
        let mut cause = None;
        for stride in PARTICLE_STRIDES.into_iter().filter(|_| self.in_particles.exist()) {
            let of_particles = Walk::new(stride).list(&self.in_particles, start, end);
            match of_particles.and_then(|more| Ok(Walk::tidied([&own[..], &more[..]].concat())?)) {
                Ok(all) => return Ok((all, cause)),
                Err(error) => cause = cause.or(Some(error)),
            }
        }
        Ok((own, cause))
    }
}
