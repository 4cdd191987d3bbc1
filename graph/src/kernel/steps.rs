//! Recorded arithmetic as a list, in which each thing is worked out once.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Op, Real, Rgba};

/// One operation of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// What it does.
    pub op: Op,
    /// The places of the earlier steps that it reads. Any beyond its arity are 0.
    pub inputs: [u32; 3],
}

/// The steps that give a colour.
#[derive(Clone, Debug, Hash)]
pub struct Steps {
    /// Each after those that it reads.
    pub list: Vec<Step>,
    /// The places of red, green, blue and alpha.
    pub color: [u32; 4],
}

impl Step {
    /// The places of the steps that it really reads.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        self.inputs.into_iter().take(self.op.arity()).map(|place| place as usize)
    }
}

impl Steps {
    /// In the order in which they are first needed, so that few values wait at once.
    pub(super) fn of(color: &Rgba) -> Self {
        let mut list = IndexSet::<Step, FxBuildHasher>::default();
        let mut places = FxHashMap::default();
        let mut pending: Vec<&Real> = color.0.iter().collect();
        while let Some(&value) = pending.last() {
            // The deepest input goes first, so that a long chain keeps nothing waiting.
            let unlisted = value.0.inputs.iter().filter(|input| !places.contains_key(&Arc::as_ptr(&input.0)));
            if let Some(input) = unlisted.max_by_key(|input| input.depth()) {
                pending.push(input);
                continue;
            }
            let mut inputs = [0; 3];
            for (place, input) in inputs.iter_mut().zip(&value.0.inputs) {
                *place = places[&Arc::as_ptr(&input.0)];
            }
            places.insert(Arc::as_ptr(&value.0), list.insert_full(Step { op: value.0.op, inputs }).0 as u32);
            pending.pop();
        }
        Self {
            list: list.into_iter().collect(),
            color: color.0.each_ref().map(|value| places[&Arc::as_ptr(&value.0)]),
        }
    }

    /// Goes through them again, with `work` in place of each operation. Returns what it gives for the colour.
    pub(super) fn replay<T: Clone>(&self, mut work: impl FnMut(Op, &[T]) -> T) -> [T; 4] {
        let mut values: Vec<T> = Vec::with_capacity(self.list.len());
        for step in &self.list {
            let inputs: Vec<T> = step.reads().map(|place| values[place].clone()).collect();
            values.push(work(step.op, &inputs));
        }
        self.color.map(|place| values[place as usize].clone())
    }

    pub(super) fn ops(&self) -> impl Iterator<Item = Op> {
        self.list.iter().map(|step| step.op)
    }
}

/// As [`Real::new`], for a step that is replayed with other values, and so may now be shorter.
pub(super) fn rebuilt(op: Op, inputs: &[Real]) -> Real {
    match (op, inputs) {
        (Op::MultiplyAdd, [a, b, c]) => a * b + c,
        _ => Real::new(op, inputs),
    }
}
