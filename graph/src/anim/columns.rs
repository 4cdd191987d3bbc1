//! Samples the copies of a clip a batch at a time, so that each node is visited once for a whole *column* of values.
//!
//! It is only ever a short cut. A node that knows no better is sampled copy by copy, and after any error the copies
//! are sampled again in the plain way, which finds the one to blame.

use std::{
    any::{Any, TypeId},
    mem::needs_drop,
    ops::Range,
};

use kurbo::Affine;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Animatable, Body, Instant, Node, Part, SampleError, Sampler,
    memo::{Key, Memo},
};
use crate::{Color, label::Label, stack};

/// Few enough for a node's columns to stay in the processor's cache.
const BATCH_COPIES: u32 = 256;
/// Fewer copies gain nothing.
const MIN_COPIES: u32 = 16;
/// The most values that a sampler keeps from one instant to the next.
const MAX_KEPT_VALUES: usize = 1 << 21;

/// Some neighbours among `count` copies.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    first: u32,
    len: u32,
    count: u32,
    /// Tells it from every other batch and copy of this sample.
    serial: u64,
    /// Whether a clip further out keeps its column, so that those inside it need not.
    is_kept: bool,
}

/// What a sampler holds for columns.
#[derive(Default)]
pub(super) struct Columns {
    /// For each type, a list of empty lists.
    spare: FxHashMap<TypeId, Box<dyn Any + Send>>,
    /// Those that time does not change.
    kept: Memo,
    kept_values: usize,
    /// The clip that they are kept for.
    clip: u64,
    has_failed: bool,
}

/// Where one copy of a picture goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    pub(crate) transform: Affine,
    pub(crate) tint: Color,
}

/// What all copies show, if they differ only in their [`Placing`].
pub(crate) struct Model<T> {
    pub(crate) value: T,
    /// The node that places them.
    pub(crate) label: Option<Label>,
}

impl Batch {
    fn indices(self) -> Range<u32> {
        self.first..self.first + self.len
    }
}

impl Columns {
    pub(super) fn begin_sample(&mut self, clip: u64) {
        self.has_failed = false;
        if std::mem::replace(&mut self.clip, clip) != clip {
            self.kept.clear();
            self.kept_values = 0;
        }
    }

    fn spare_lists<T: Animatable>(&mut self) -> Option<&mut Vec<Vec<T>>> {
        self.spare.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(Vec::<Vec<T>>::new())).downcast_mut()
    }
}

impl Sampler {
    /// Gives `sample` each batch of the copies of `part`. `None` if they must be sampled one by one after all, as
    /// `sample` too may say.
    pub(crate) fn in_batches<T: Animatable, R>(
        &mut self,
        part: &Part<T>,
        count: u32,
        mut sample: impl FnMut(Batch, &mut Self) -> Option<Result<R, SampleError>>,
    ) -> Option<R> {
        // These could tell that the order has changed.
        let is_observed = self.takes_readings() || self.focus.is_some() || part.depends().on_script;
        if count < MIN_COPIES || is_observed || self.columns.has_failed || !part.depends().on_copy {
            return None;
        }
        let steps = self.steps;
        let mut last = None;
        for first in (0..count).step_by(BATCH_COPIES as usize) {
            let len = BATCH_COPIES.min(count - first);
            let batch = Batch { first, len, count, serial: self.next_serial(), is_kept: false };
            match sample(batch, self) {
                Some(Ok(result)) => last = Some(result),
                failure => {
                    self.columns.has_failed |= failure.is_some();
                    self.steps = steps;
                    return None;
                }
            }
        }
        last
    }

    /// Keeps a column's memory for the next.
    pub(crate) fn recycle<T: Animatable>(&mut self, mut column: Vec<T>) {
        column.clear();
        if let Some(spare) = self.columns.spare_lists() {
            spare.push(column);
        }
    }
}

impl<T: Animatable> Part<T> {
    /// The value of each copy, in a list to [`recycle`](Sampler::recycle).
    pub(crate) fn column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
    ) -> Result<Vec<T>, SampleError> {
        let mut column = sampler.columns.spare_lists().and_then(Vec::pop).unwrap_or_default();
        self.add_column(at, batch, sampler, &mut column).map(|()| column)
    }

    /// Adds the value of each copy to `out`.
    pub(crate) fn add_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Result<(), SampleError> {
        let node = self.node();
        if !node.depends.on_copy {
            let value = self.for_all(at, batch, sampler)?;
            out.extend(std::iter::repeat_n(value, batch.len as usize));
            return Ok(());
        }
        let at = at.clamped(node.duration_seconds);
        let lasts = !node.depends.on_time && !node.sources.exist() && !needs_drop::<T>() && !batch.is_kept;
        if lasts {
            node.add_kept_column(at, batch, sampler, out)
        } else if node.is_shared() {
            node.add_shared_column(at, batch, sampler, out)
        } else {
            node.add_fresh_column(at, batch, sampler, out)
        }
    }

    /// The one value of a clip that no copy changes. It is charged as if each copy had sampled it.
    pub(crate) fn for_all(&self, at: Instant, batch: Batch, sampler: &mut Sampler) -> Result<T, SampleError> {
        let before = sampler.steps;
        let value = self.evaluate(at, sampler)?;
        let each = if self.node().is_shared() { 1 } else { sampler.steps - before };
        sampler.count_steps(each * u64::from(batch.len - 1)).map(|()| value)
    }

    /// `None` unless the copies differ only in their places, which are then added to `out`.
    pub(crate) fn add_placings(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<Placing>,
    ) -> Option<Result<Model<T>, SampleError>> {
        let node = self.node();
        let Body::Function(Some(function)) = &node.body else { return None };
        sampler.steps += u64::from(batch.len);
        stack::with_room(|| function.add_placings(at.clamped(node.duration_seconds), batch, sampler, out))
    }
}

impl<T: Animatable> Node<T> {
    fn add_fresh_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Result<(), SampleError> {
        let Body::Function(Some(function)) = &self.body else { return Err(SampleError::dropped()) };
        sampler.count_steps(batch.len.into())?;
        stack::with_room(|| {
            function.add_column(at, batch, sampler, out).unwrap_or_else(|| {
                batch.indices().try_for_each(|index| {
                    out.push(sampler.in_copy(index, batch.count, |sampler| function.sample(at, sampler))?);
                    Ok(())
                })
            })
        })
    }

    fn add_shared_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Result<(), SampleError> {
        let key = sampler.memo_key(self.serial, at, batch.serial);
        if let Some((known, _)) = sampler.memo.get_all(key, batch.len as usize) {
            out.extend_from_slice(known);
            return sampler.count_steps(batch.len.into());
        }
        let start = out.len();
        self.add_fresh_column(at, batch, sampler, out)?;
        sampler.memo.insert_all(key, &out[start..], 0);
        Ok(())
    }

    /// A kept column costs the steps that it first did, so that no limit depends on what was sampled before.
    fn add_kept_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Result<(), SampleError> {
        let numbers = [batch.first, batch.count].map(u32::to_le_bytes);
        let copies = xxh3_64_with_seed(numbers.as_flattened(), sampler.context.copy.path);
        let key = Key::new(self.serial, Instant::at(0.0), copies, 0, sampler.frame);
        if let Some((known, steps)) = sampler.columns.kept.get_all(key, batch.len as usize) {
            out.extend_from_slice(known);
            return sampler.count_steps(steps);
        }
        let start = out.len();
        let before = sampler.steps;
        self.add_fresh_column(at, Batch { is_kept: true, ..batch }, sampler, out)?;
        if sampler.columns.kept_values < MAX_KEPT_VALUES {
            sampler.columns.kept_values += batch.len as usize;
            sampler.columns.kept.insert_all(key, &out[start..], sampler.steps - before);
        }
        Ok(())
    }
}
