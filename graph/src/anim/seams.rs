//! Where a clip's loops start again, and which of them are known to end as they began.

use std::{any::Any, collections::BTreeMap, rc::Rc};

use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::{Anim, Animatable, Form, Instant, Outline, Sampler, Time, TimeError};
use crate::{Color, Picture, Pose, stack};

/// Values this near are the same, however they are magnified later.
const TOLERANCE: f64 = 1e-7;
/// Working out one exact time costs about as much as this many steps of sampling.
const STEPS_PER_SEAM: u64 = 4;
/// How many seams each part still hands on once the search has no steps left.
const MAX_SEAMS_AFTER_STOP: usize = 256;

/// Whether a loop's part ends as it began. It also gives the steps that finding out took.
pub(super) type ClosingTest = Box<dyn Fn(&mut Sampler) -> (bool, u64) + Send + Sync>;

/// The times at which loops start again, each with whether one of those loops may jump.
type Found = BTreeMap<Time, bool>;

/// For each loop that moves smoothly, the first time at which it starts again.
pub(crate) struct Restarts {
    /// In order, those of loops that are not known to end as they began.
    pub(crate) open: Vec<Time>,
    /// The rest, in order.
    pub(crate) closed: Vec<Time>,
    /// Whether every loop was reached. Shared parts can make their number astronomical.
    pub(crate) is_complete: bool,
    pub(crate) steps: u64,
}

impl<T: Animatable> Anim<T> {
    /// Searches for about `max_steps` at most.
    pub(crate) fn restarts(&self, sampler: &mut Sampler, max_steps: u64) -> Restarts {
        let mut search = Search {
            sampler,
            known: FxHashMap::default(),
            closes: FxHashMap::default(),
            steps: 0,
            max_steps,
            is_complete: true,
        };
        let found = search.visit(&self.node.outline, Time::ZERO);
        let times = |wanted: bool| {
            found.iter().filter(|(_, may_jump)| **may_jump == wanted).map(|(at, _)| *at).collect()
        };
        Restarts {
            open: times(true),
            closed: times(false),
            is_complete: search.is_complete,
            steps: search.steps,
        }
    }

    /// Whether the value holds still between cuts, as a flipbook does.
    pub(crate) fn only_cuts(&self) -> bool {
        !self.node.outline.has_motion
    }

    /// For this clip as the part of a loop. The test samples it alone, which costs far less than the whole scene.
    pub(super) fn closing_test(&self, period: Time) -> ClosingTest {
        let part = self.clone();
        Box::new(move |sampler| {
            let mut steps = 0;
            let watched = sampler.context.watched();
            let outer = std::mem::replace(&mut sampler.context, watched);
            let ends = [Instant::just_before(period.seconds()), Instant::at(0.0)].map(|side| {
                let sampled = sampler.sample_with_readings(&part, side);
                steps += sampler.steps();
                sampled.map(|(value, _)| value)
            });
            let differs_by_copy = std::mem::replace(&mut sampler.context, outer).copy_was_read();
            let closes =
                matches!(ends, [Ok(end), Ok(start)] if !differs_by_copy && is_same(&end, &start, &mut steps));
            (closes, steps)
        })
    }
}

/// A type that cannot be compared counts as different.
fn is_same(end: &dyn Any, start: &dyn Any, steps: &mut u64) -> bool {
    fn both<'a, T: 'static>(a: &'a dyn Any, b: &'a dyn Any) -> Option<(&'a T, &'a T)> {
        a.downcast_ref().zip(b.downcast_ref())
    }
    if let Some((a, b)) = both::<f64>(end, start) {
        (a - b).abs() < TOLERANCE
    } else if let Some((a, b)) = both::<Vec2>(end, start) {
        (*a - *b).length() < TOLERANCE
    } else if let Some((a, b)) = both::<Color>(end, start) {
        a == b
    } else if let Some((a, b)) = both::<Pose>(end, start) {
        a.jump_to(b).is_none() && a.locals().iter().zip(b.locals()).all(|(a, b)| a.frame == b.frame)
    } else if let Some((a, b)) = both::<Picture>(end, start) {
        let [a, b] = [a, b].map(|picture| picture.things(&mut |_| false));
        *steps += a.steps + b.steps;
        a.is_same(&b, TOLERANCE)
    } else {
        false
    }
}

struct Search<'a> {
    sampler: &'a mut Sampler,
    /// A part that many wires share is searched once.
    known: FxHashMap<(*const Outline, Time), Rc<Found>>,
    closes: FxHashMap<*const Outline, bool>,
    steps: u64,
    max_steps: u64,
    is_complete: bool,
}

impl Search<'_> {
    /// The seams after `from`, in the part's own time.
    fn visit(&mut self, outline: &Outline, from: Time) -> Rc<Found> {
        let key = (std::ptr::from_ref(outline), from);
        if !outline.has_motion || self.must_stop() {
            return Rc::default();
        }
        let found = self.known.get(&key).cloned().unwrap_or_else(|| {
            let mut found = Found::new();
            self.is_complete &= stack::with_room(|| self.follow(outline, from, &mut found)).is_ok();
            found.retain(|time, _| {
                *time > from.max(Time::ZERO) && outline.length.finite().is_none_or(|end| *time < end)
            });
            if self.must_stop() {
                found = found.into_iter().take(MAX_SEAMS_AFTER_STOP).collect();
            }
            self.known.entry(key).or_insert(found.into()).clone()
        });
        self.steps += STEPS_PER_SEAM * (1 + found.len() as u64);
        found
    }

    fn must_stop(&mut self) -> bool {
        let must_stop = self.steps > self.max_steps || self.sampler.cancel_flag().is_cancelled();
        self.is_complete &= !must_stop;
        must_stop
    }

    fn follow(&mut self, outline: &Outline, from: Time, found: &mut Found) -> Result<(), TimeError> {
        match &outline.form {
            Form::Sequence(parts) => {
                parts.iter().try_for_each(|(begin, part)| self.visit_at(part, *begin, from, found))
            }
            Form::Together(parts) => {
                parts.iter().try_for_each(|part| self.visit_at(part, Time::ZERO, from, found))
            }
            Form::Held { part, .. } => self.visit_at(part, Time::ZERO, from, found),
            Form::Loop { part, closes } => {
                let period = part.length.finite().ok_or(TimeError::Endless)?;
                let begin = period.times(Time::new(from.over(period)?.floor().max(0), 1)?)?;
                self.visit_at(part, begin, from, found)?;
                let may_jump = !closes.as_ref().is_some_and(|test| self.closes(outline, test));
                // A restart past the longest time that there can be is never seen.
                begin.plus(period).into_iter().for_each(|at| add(found, at, may_jump));
                Ok(())
            }
            Form::Warp { part, offset, rate } => {
                let speed = rate.negated().max(*rate);
                let is_reversed = speed != *rate;
                let start = if is_reversed { Time::ZERO } else { from.times(speed)?.plus(*offset)? };
                for (time, may_jump) in self.visit(part, start).iter() {
                    let past = if is_reversed { offset.minus(*time) } else { time.minus(*offset) }?;
                    add(found, past.over(speed)?, *may_jump);
                }
                Ok(())
            }
            Form::Empty | Form::Constant | Form::Smooth | Form::Steps(_) | Form::Eased(..) => Ok(()),
        }
    }

    /// Visits a part that begins at `begin` of its parent's time.
    fn visit_at(
        &mut self,
        part: &Outline,
        begin: Time,
        from: Time,
        found: &mut Found,
    ) -> Result<(), TimeError> {
        for (time, may_jump) in self.visit(part, from.minus(begin)?).iter() {
            add(found, time.plus(begin)?, *may_jump);
        }
        Ok(())
    }

    fn closes(&mut self, outline: &Outline, test: &ClosingTest) -> bool {
        *self.closes.entry(std::ptr::from_ref(outline)).or_insert_with(|| {
            let (closes, steps) = if self.steps > self.max_steps { (false, 0) } else { test(self.sampler) };
            self.steps += steps;
            closes
        })
    }
}

fn add(found: &mut Found, at: Time, may_jump: bool) {
    *found.entry(at).or_default() |= may_jump;
}
