//! A clip's arrangement in time, without its values.

use std::{collections::BTreeSet, sync::Arc};

use super::{Curve, Length, Marks, Time, seams::ClosingTest};
use crate::{limits, stack};

/// A curve is searched for crossings in this many pieces.
const SCAN_STEPS: u32 = 512;

/// What a clip is made of. It has no value type, so one walk serves clips of every type.
pub(crate) struct Outline {
    pub(crate) length: Length,
    pub(crate) form: Form,
    /// Whether the value holds still between cuts.
    is_stepped: bool,
    /// Whether it moves smoothly, or would but for being held in steps.
    pub(super) has_motion: bool,
    pub(super) marks: Marks,
}

pub(crate) enum Form {
    /// The identity of concat and stack.
    Empty,
    /// One value throughout.
    Constant,
    /// May change at any instant.
    Smooth,
    /// Holds still for each of this many equal parts.
    Steps(u32),
    /// Parts in order, each with its start.
    Sequence(Vec<(Time, Arc<Outline>)>),
    /// Parts that all start at 0.
    Together(Vec<Arc<Outline>>),
    /// A finite part, over and over.
    Loop { part: Arc<Outline>, closes: Option<ClosingTest> },
    /// A finite part whose time is bent by a curve.
    Eased(Arc<Outline>, Curve),
    /// A part that is looked at only at the cuts of `steps`.
    Held { part: Arc<Outline>, steps: Arc<Outline> },
    /// A part whose clock reads `offset + rate × t`.
    Warp { part: Arc<Outline>, offset: Time, rate: Time },
}

impl Form {
    fn is_or_holds_smooth(&self, is_smooth: fn(&Outline) -> bool) -> bool {
        match self {
            Self::Empty | Self::Constant | Self::Steps(_) => false,
            Self::Smooth => true,
            Self::Sequence(parts) => parts.iter().any(|(_, part)| is_smooth(part)),
            Self::Together(parts) => parts.iter().any(|part| is_smooth(part)),
            Self::Loop { part, .. }
            | Self::Eased(part, _)
            | Self::Held { part, .. }
            | Self::Warp { part, .. } => is_smooth(part),
        }
    }
}

impl Outline {
    pub(crate) fn new(length: Length, form: Form) -> Arc<Self> {
        let is_stepped =
            matches!(form, Form::Held { .. }) || !form.is_or_holds_smooth(|part| !part.is_stepped);
        let has_motion = form.is_or_holds_smooth(|part| part.has_motion);
        Arc::new(Self { length, form, is_stepped, has_motion, marks: Marks::default() })
    }

    pub(super) fn with_marks(self: Arc<Self>, marks: Marks) -> Arc<Self> {
        let length = self.length;
        let is_stepped = self.is_stepped;
        let has_motion = self.has_motion;
        if marks.exist() {
            Arc::new(Self { length, form: Form::Together(vec![self]), is_stepped, has_motion, marks })
        } else {
            self
        }
    }

    pub(crate) fn together(parts: impl IntoIterator<Item = Arc<Self>>) -> Arc<Self> {
        let mut parts: Vec<_> = parts.into_iter().collect();
        let is_empty = parts.iter().all(|part| matches!(part.form, Form::Empty));
        let marks = Marks::all(parts.iter().map(|part| part.marks.clone()));
        parts.retain(|part| part.length != Length::STILL);
        parts.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let outline = match parts.as_slice() {
            [] => Self::new(Length::STILL, if is_empty { Form::Empty } else { Form::Constant }),
            [only] => only.clone(),
            _ => {
                let length = parts.iter().fold(Length::STILL, |length, part| length.beside(part.length));
                Self::new(length, Form::Together(parts))
            }
        };
        outline.with_marks(marks)
    }

    /// The times strictly between `start` and `end` at which the value may jump, or `None` if it also
    /// moves smoothly or has too many cuts to list.
    pub(crate) fn cuts(&self, start: Time, end: Time) -> Option<Vec<Time>> {
        let mut walk = CutWalk { found: BTreeSet::new(), budget: 4 * limits::FRAMES.max() };
        self.is_stepped.then_some(())?;
        walk.visit(self, start, end, TimeMap::OWN)?;
        Some(walk.found.into_iter().collect())
    }
}

impl Drop for Outline {
    fn drop(&mut self) {
        let form = std::mem::replace(&mut self.form, Form::Empty);
        stack::with_room(|| drop(form));
    }
}

/// Maps a part's time `t` to the outermost clip's, `origin + scale × t`.
#[derive(Clone, Copy)]
struct TimeMap {
    origin: Time,
    scale: Time,
}

impl TimeMap {
    const OWN: Self = Self { origin: Time::ZERO, scale: Time::ONE };

    fn read(self, time: Time) -> Option<Time> {
        self.origin.plus(self.scale.times(time).ok()?).ok()
    }
}

struct CutWalk {
    found: BTreeSet<Time>,
    budget: u64,
}

impl CutWalk {
    fn note(&mut self, time: Time, start: Time, end: Time, to_outer: TimeMap) -> Option<()> {
        self.budget = self.budget.checked_sub(1)?;
        if start < time && time < end {
            self.found.insert(to_outer.read(time)?);
        }
        Some(())
    }

    /// Visits a part that begins at `begin` of its parent's time.
    fn visit_at(
        &mut self,
        part: &Outline,
        begin: Time,
        start: Time,
        end: Time,
        to_outer: TimeMap,
    ) -> Option<()> {
        self.note(begin, start, end, to_outer)?;
        let to_outer = TimeMap { origin: to_outer.read(begin)?, ..to_outer };
        self.visit(part, start.minus(begin).ok()?, end.minus(begin).ok()?, to_outer)
    }

    fn visit(&mut self, outline: &Outline, start: Time, end: Time, to_outer: TimeMap) -> Option<()> {
        let duration = outline.length.finite();
        if let Some(duration) = duration {
            self.note(duration, start, end, to_outer)?;
        }
        let start = start.max(Time::ZERO);
        let end = duration.map_or(end, |duration| end.min(duration));
        if start >= end {
            return Some(());
        }
        stack::with_room(|| match &outline.form {
            Form::Empty | Form::Constant => Some(()),
            Form::Smooth => None,
            Form::Held { steps, .. } => self.visit(steps, start, end, to_outer),
            Form::Steps(count) => {
                let step = duration?.over(*count).ok()?;
                (1..*count).try_for_each(|index| self.note(step.times(index).ok()?, start, end, to_outer))
            }
            Form::Sequence(parts) => {
                parts.iter().try_for_each(|(begin, part)| self.visit_at(part, *begin, start, end, to_outer))
            }
            Form::Together(parts) => {
                parts.iter().try_for_each(|part| self.visit_at(part, Time::ZERO, start, end, to_outer))
            }
            Form::Loop { part, .. } => {
                let period = part.length.finite()?;
                (start.over(period).ok()?.floor()..end.over(period).ok()?.ceil()).try_for_each(|round| {
                    self.visit_at(part, period.times(Time::new(round, 1).ok()?).ok()?, start, end, to_outer)
                })
            }
            Form::Eased(part, curve) => {
                let mut inner = Self { found: BTreeSet::new(), budget: self.budget };
                inner.visit(part, Time::ZERO, duration?, TimeMap::OWN)?;
                self.budget = inner.budget.checked_sub(SCAN_STEPS.into())?;
                let seconds = duration?.seconds();
                let shares: Vec<f64> = inner.found.iter().map(|cut| cut.seconds() / seconds).collect();
                crossings(*curve, &shares).into_iter().try_for_each(|share| {
                    let micros = (share * seconds * 1e6).ceil() as i64;
                    self.note(Time::new(micros, 1_000_000).ok()?, start, end, to_outer)
                })
            }
            Form::Warp { part, offset, rate } => {
                let [a, b] = [start, end].map(|time| TimeMap { origin: *offset, scale: *rate }.read(time));
                let magnitude = to_outer.scale.over(rate.negated().max(*rate)).ok()?;
                let scale = if *rate < Time::ZERO { magnitude.negated() } else { magnitude };
                let origin = to_outer.origin.minus(scale.times(*offset).ok()?).ok()?;
                self.visit(part, a?.min(b?), a?.max(b?), TimeMap { origin, scale })
            }
        })
    }
}

/// Just after each progress at which the curve passes one of `levels`, which are in order.
fn crossings(curve: Curve, levels: &[f64]) -> Vec<f64> {
    let level_at = |progress: f64| {
        let eased = curve.at(progress);
        levels.partition_point(|level| *level <= eased)
    };
    let piece = |step: u32| [step, step + 1].map(|end| f64::from(end) / f64::from(SCAN_STEPS));
    let mut pending: Vec<[f64; 2]> = (0..SCAN_STEPS).map(piece).collect();
    let mut found = Vec::new();
    while let Some([from, to]) = pending.pop() {
        match level_at(from) == level_at(to) {
            true => {}
            false if to - from < 1e-10 => found.push(to),
            false => pending.extend([[from, from.midpoint(to)], [from.midpoint(to), to]]),
        }
    }
    found
}
