//! Named events, and where time warps carry them.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Anim, Animatable, Body, Cycle, Length, SampleError, Sampler, Time, TimeError, crossings::Trace};
use crate::{
    limits::{self, LimitError},
    stack,
};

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

/// A clip's markers, as a recipe: a loop has no end of them. Clips without any hold nothing.
#[derive(Clone, Default)]
pub(super) struct Marks(Option<Arc<Recipe>>);

enum Recipe {
    One(Marker),
    All(Vec<Marks>),
    /// The part's clock reads `offset + rate × t`, and what falls outside `length` is cut off.
    Warp {
        part: Marks,
        offset: Time,
        rate: Time,
        length: Length,
    },
    Loop {
        part: Marks,
        period: Time,
        length: Length,
    },
    /// The part is shown at `dial` × `duration`. An ease counts only the first crossing.
    Driven {
        part: Marks,
        duration: Time,
        dial: Anim<f64>,
        is_first_only: bool,
    },
}

impl Marks {
    pub(super) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().filter(Self::exist).collect();
        if parts.len() > 1 {
            Self(Some(Arc::new(Recipe::All(parts))))
        } else {
            parts.pop().unwrap_or_default()
        }
    }

    pub(super) fn exist(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn warped(&self, offset: Time, rate: Time, length: Length) -> Self {
        self.inside(|part| Recipe::Warp { part, offset, rate, length })
    }

    pub(super) fn delayed(&self, by: Time) -> Self {
        self.warped(by.negated(), Time::ONE, Length::Endless(None))
    }

    pub(super) fn looped(&self, period: Time, length: Length) -> Self {
        self.inside(|part| Recipe::Loop { part, period, length })
    }

    pub(super) fn driven(&self, duration: Time, dial: &Anim<f64>, is_first_only: bool) -> Self {
        self.inside(|part| Recipe::Driven { part, duration, dial: dial.clone(), is_first_only })
    }

    fn inside(&self, wrap: impl FnOnce(Self) -> Recipe) -> Self {
        Self(self.exist().then(|| Arc::new(wrap(self.clone()))))
    }
}

impl Drop for Marks {
    fn drop(&mut self) {
        if let Some(recipe) = self.0.take() {
            stack::with_room(|| drop(recipe));
        }
    }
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
            Marks(Some(Arc::new(Recipe::One(Marker { at, name: name.into(), is_closing }))))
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
    pub fn markers(&self, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        Ok(Walk::default().list(self.marks(), start, end)?.to_vec())
    }

    /// The markers of the whole clip: of an endless one, those of its intro and first period, or of its
    /// first minute if it has no period.
    pub fn all_markers(&self) -> Result<Vec<Marker>, MarkerError> {
        let end = match self.length() {
            Length::Finite(end) => return self.markers(Time::ZERO, end),
            Length::Endless(Some(Cycle { intro, period })) => intro.plus(period)?,
            Length::Endless(None) => Time::from(60),
        };
        let mut markers = self.markers(Time::ZERO, end)?;
        markers.retain(|marker| marker.at < end || marker.is_closing);
        Ok(markers)
    }

    pub(super) fn marks(&self) -> &Marks {
        &self.0.outline.marks
    }

    /// The same clip with these markers, if there are any, in place of its own.
    pub(super) fn with_marks(&self, marks: Marks) -> Self {
        if !marks.exist() {
            return self.clone();
        }
        let outline = self.outline().with_marks(marks);
        if let Some(value) = self.constant() {
            return Self::with_body(outline, Body::Constant(value.clone()));
        }
        let part = self.part();
        Self::new(outline, move |at, sampler| part.evaluate(at, sampler))
    }
}

#[derive(Default)]
struct Walk {
    /// A part that many wires share is listed once.
    known: FxHashMap<(*const Recipe, Time, Time), Rc<[Marker]>>,
    steps: u64,
    sampler: Sampler,
}

impl Walk {
    fn list(&mut self, marks: &Marks, start: Time, end: Time) -> Result<Rc<[Marker]>, MarkerError> {
        let start = start.max(Time::ZERO);
        let Some(recipe) = marks.0.as_ref().filter(|_| start <= end) else { return Ok(Rc::default()) };
        let key = (Arc::as_ptr(recipe), start, end);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let mut found = stack::with_room(|| self.follow(recipe, start, end))?;
        self.spend(found.len() + 1)?;
        found.retain(|marker| (start..=end).contains(&marker.at));
        found.sort_by(|a, b| (a.at, &a.name, a.is_closing).cmp(&(b.at, &b.name, b.is_closing)));
        found.dedup_by(|a, b| (a.at, &a.name) == (b.at, &b.name));
        limits::MARKERS.check(found.len())?;
        Ok(self.known.entry(key).or_insert(found.into()).clone())
    }

    fn spend(&mut self, steps: usize) -> Result<(), LimitError> {
        self.steps += steps as u64;
        limits::MARKER_STEPS.check(self.steps)
    }

    /// At least the markers from `start` to `end`, in any order.
    fn follow(&mut self, recipe: &Recipe, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        let mut found = Vec::new();
        match recipe {
            Recipe::One(marker) => found.push(marker.clone()),
            Recipe::All(parts) => {
                for part in parts {
                    found.extend_from_slice(&self.list(part, start, end)?);
                    limits::MARKER_STEPS.check(found.len())?;
                }
            }
            &Recipe::Warp { ref part, offset, rate, length } => {
                let (cut, is_reversed) = (length.finite(), rate < Time::ZERO);
                let [a, b] = [start, cut.map_or(end, |cut| end.min(cut))]
                    .map(|time| time.times(rate).and_then(|time| time.plus(offset)));
                let [from, to] = if is_reversed { [b?, a?] } else { [a?, b?] };
                for marker in self.list(part, from, to)?.iter() {
                    let past = marker.at.minus(offset)?;
                    let at = if is_reversed { past.negated().over(rate.negated()) } else { past.over(rate) }?;
                    let is_at_cut = Some(at) == cut && !at.is_zero();
                    let is_closing = if is_reversed { is_at_cut } else { marker.is_closing };
                    if !(if is_closing { at.is_zero() } else { is_at_cut }) {
                        found.push(Marker { at, is_closing, ..marker.clone() });
                    }
                }
            }
            &Recipe::Loop { ref part, period, length } => {
                let once = self.list(part, Time::ZERO, period)?;
                let rounds = length.finite().map_or(Ok(i64::MAX), |end| end.over(period).map(Time::floor))?;
                let rounds =
                    (start.over(period)?.floor() - 1).max(0)..rounds.min(end.over(period)?.floor() + 1);
                limits::MARKERS
                    .check((rounds.end - rounds.start - 2).max(0).saturating_mul(once.len() as i64))?;
                for round in rounds.take_while(|_| !once.is_empty()) {
                    let begin = period.times(Time::new(round, 1)?)?;
                    for marker in once.iter() {
                        found.push(Marker { at: begin.plus(marker.at)?, ..marker.clone() });
                    }
                }
            }
            &Recipe::Driven { ref part, duration, ref dial, is_first_only } => {
                let last = dial.length().finite();
                let span = if is_first_only {
                    [Time::ZERO, duration]
                } else {
                    [start, end.min(last.unwrap_or(end))]
                };
                let markers = self.list(part, Time::ZERO, duration)?;
                self.spend(Trace::steps(span) * (1 + markers.len() / 16))?;
                let mut read = |seconds: f64| self.sampler.sample(dial, seconds);
                let trace = Trace::new(span, &mut read)?;
                for marker in markers.iter() {
                    let level = marker.at.over(duration).map_or(0.0, Time::seconds);
                    let most = if is_first_only { 1 } else { usize::MAX };
                    for seconds in trace.crossings(level, most, &mut read)? {
                        let at = Time::new((seconds * 1e9).round() as i64, 1_000_000_000)?;
                        // Rounding must not push a marker off the end of a clip such as 2/3 s.
                        let at = last.filter(|last| seconds > last.seconds() - 1e-9).unwrap_or(at);
                        found.push(Marker {
                            at,
                            is_closing: Some(at) == last && !at.is_zero(),
                            ..marker.clone()
                        });
                    }
                    limits::MARKERS.check(found.len())?;
                }
            }
        }
        Ok(found)
    }
}
