//! Where a clip's loops start again, and what its nodes' values are there.

use std::{any::Any, collections::BTreeSet};

use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::{Anim, Animatable, CopyId, Form, Outline, Time};
use crate::{Color, label::Label, stack};

/// The parts that one search visits. Shared parts can make their number astronomical.
const MAX_VISITS: u32 = 20_000;

/// The value that each node gave during one sample, by node and path of copies.
#[derive(Default)]
pub(crate) struct Readings(FxHashMap<(String, u64), Vec<Vec2>>);

impl Readings {
    /// A number is noted as x, and a colour by its alpha.
    pub(super) fn note(&mut self, label: &Label, value: &dyn Any) {
        let number = value.downcast_ref::<f64>().copied();
        let number = number.or_else(|| Some(value.downcast_ref::<Color>()?.0[3].into()));
        if let Some(value) = number.map(|x| Vec2::new(x, 0.0)).or(value.downcast_ref().copied()) {
            self.0.entry((label.name(), CopyId::current_unnoticed().path)).or_default().push(value);
        }
    }

    /// The greatest change in each node's value from these readings to `later` ones.
    pub(crate) fn changes(&self, later: &Self) -> FxHashMap<String, f64> {
        let mut changes = FxHashMap::<String, f64>::default();
        for (key, values) in &self.0 {
            for (before, after) in values.iter().zip(later.0.get(key).into_iter().flatten()) {
                let change = changes.entry(key.0.clone()).or_default();
                *change = change.max((*after - *before).length());
            }
        }
        changes
    }
}

impl<T: Animatable> Anim<T> {
    /// For each loop that moves smoothly, the first time at which it starts again.
    pub(crate) fn seams(&self) -> BTreeSet<Time> {
        let mut search = Search { visits: 0 };
        let found = search.visit(&self.0.outline, Time::ZERO).unwrap_or_default();
        found.into_iter().collect()
    }

    /// Whether the value holds still between cuts, as a flipbook does.
    pub(crate) fn only_cuts(&self) -> bool {
        !self.0.outline.has_motion
    }
}

struct Search {
    visits: u32,
}

impl Search {
    /// The seams after `from`, in the part's own time.
    fn visit(&mut self, outline: &Outline, from: Time) -> Option<Vec<Time>> {
        self.visits += 1;
        if !outline.has_motion || self.visits > MAX_VISITS {
            return None;
        }
        let mut found = stack::with_room(|| match &outline.form {
            Form::Sequence(parts) => Some(
                parts
                    .iter()
                    .filter_map(|(start, part)| self.visit_at(part, *start, from))
                    .flatten()
                    .collect(),
            ),
            Form::Together(parts) => {
                Some(parts.iter().filter_map(|part| self.visit(part, from)).flatten().collect())
            }
            Form::Held { part, .. } => self.visit(part, from),
            Form::Loop(part) => {
                let period = part.length.finite()?;
                let begin = period.times(Time::new(from.over(period).ok()?.floor().max(0), 1).ok()?).ok()?;
                let mut found = self.visit_at(part, begin, from).unwrap_or_default();
                found.extend(begin.plus(period));
                Some(found)
            }
            Form::Warp { part, offset, rate } => {
                let speed = rate.negated().max(*rate);
                let is_reversed = speed != *rate;
                let start =
                    if is_reversed { Time::ZERO } else { from.times(speed).ok()?.plus(*offset).ok()? };
                let outer = |time: Time| {
                    if is_reversed { offset.minus(time) } else { time.minus(*offset) }.ok()?.over(speed).ok()
                };
                Some(self.visit(part, start)?.into_iter().filter_map(outer).collect::<Vec<_>>())
            }
            _ => None,
        })?;
        found.retain(|time| {
            *time > from.max(Time::ZERO) && outline.length.finite().is_none_or(|end| *time < end)
        });
        found.sort();
        found.dedup();
        Some(found)
    }

    fn visit_at(&mut self, part: &Outline, begin: Time, from: Time) -> Option<Vec<Time>> {
        let found = self.visit(part, from.minus(begin).ok()?)?;
        Some(found.into_iter().filter_map(|time| time.plus(begin).ok()).collect())
    }
}
