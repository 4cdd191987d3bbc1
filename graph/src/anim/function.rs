//! How a clip works out its values: one at a time, and where it knows how, [a column](super::columns) at a time.

use std::mem::needs_drop;

use super::{Animatable, Batch, Instant, Model, Part, Placing, SampleError, Sampler};
use crate::label::Label;

type Sampled<T> = Result<T, SampleError>;

/// It only ever sees instants inside its clip's length.
pub(crate) trait Function<T>: Send + Sync + 'static {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<T>;

    /// Adds the value of each copy to `out`. `None` if it knows no quicker way than sampling each.
    fn add_column(&self, _: Instant, _: Batch, _: &mut Sampler, _out: &mut Vec<T>) -> Option<Sampled<()>> {
        None
    }

    /// `None` unless the copies differ only in their places, which are then added to `out`.
    fn add_placings(
        &self,
        _: Instant,
        _: Batch,
        _: &mut Sampler,
        _out: &mut Vec<Placing>,
    ) -> Option<Sampled<Model<T>>> {
        None
    }
}

/// A closure that may do anything.
pub(super) struct Opaque<F>(pub(super) F);

impl<T, F: Fn(Instant, &mut Sampler) -> Sampled<T> + Send + Sync + 'static> Function<T> for Opaque<F> {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<T> {
        self.0(at, sampler)
    }
}

/// A pure function of one, two or three parts.
pub(super) struct Combined<I, F> {
    pub(super) inputs: I,
    pub(super) combine: F,
}

pub(super) trait Inputs: Send + Sync + 'static {
    type Values;

    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<Self::Values>;

    /// Gives `take` the values of each copy.
    fn each(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        take: impl FnMut(Self::Values) -> Sampled<()>,
    ) -> Sampled<()>;
}

impl<T, I: Inputs, F: Fn(I::Values) -> Sampled<T> + Send + Sync + 'static> Function<T> for Combined<I, F> {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<T> {
        (self.combine)(self.inputs.sample(at, sampler)?)
    }

    fn add_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Option<Sampled<()>> {
        // A column of paths could be very large.
        if const { needs_drop::<I::Values>() } {
            return None;
        }
        Some(
            self.inputs
                .each(at, batch, sampler, |values| (self.combine)(values).map(|value| out.push(value))),
        )
    }
}

impl<A: Animatable> Inputs for Part<A> {
    type Values = A;

    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<A> {
        self.evaluate(at, sampler)
    }

    fn each(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        take: impl FnMut(A) -> Sampled<()>,
    ) -> Sampled<()> {
        let mut column = self.column(at, batch, sampler)?;
        column.drain(..).try_for_each(take)?;
        sampler.recycle(column);
        Ok(())
    }
}

/// Three parts are a part and a pair.
impl<A: Animatable, Rest: Inputs> Inputs for (Part<A>, Rest) {
    type Values = (A, Rest::Values);

    #[inline]
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<Self::Values> {
        Ok((self.0.evaluate(at, sampler)?, self.1.sample(at, sampler)?))
    }

    fn each(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        mut take: impl FnMut(Self::Values) -> Sampled<()>,
    ) -> Sampled<()> {
        let column = self.0.column(at, batch, sampler)?;
        let mut firsts = column.iter().cloned();
        let with_first = |rest| firsts.next().map_or(Ok(()), |first| take((first, rest)));
        self.1.each(at, batch, sampler, with_first)?;
        sampler.recycle(column);
        Ok(())
    }
}

/// Shows one of its parts, at an instant of its choosing that is the same for every copy.
pub(super) struct Routed<P, F> {
    pub(super) parts: P,
    pub(super) route: F,
}

impl<T, P, F> Function<T> for Routed<P, F>
where
    T: Animatable,
    P: AsRef<[Part<T>]> + Send + Sync + 'static,
    F: Fn(Instant, &Sampler) -> (usize, Instant) + Send + Sync + 'static,
{
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<T> {
        let (index, at) = (self.route)(at, sampler);
        self.parts.as_ref()[index].evaluate(at, sampler)
    }

    fn add_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Option<Sampled<()>> {
        let (index, at) = (self.route)(at, sampler);
        Some(self.parts.as_ref()[index].add_column(at, batch, sampler, out))
    }

    fn add_placings(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<Placing>,
    ) -> Option<Sampled<Model<T>>> {
        let (index, at) = (self.route)(at, sampler);
        self.parts.as_ref()[index].add_placings(at, batch, sampler, out)
    }
}

/// One node's output: `admit` vets each value, and errors are laid at that node.
pub(super) struct Labelled<T, F> {
    pub(super) part: Part<T>,
    pub(super) label: Label,
    pub(super) admit: F,
}

impl<T: Animatable, F: Fn(T, &Label) -> Sampled<T> + Send + Sync + 'static> Function<T> for Labelled<T, F> {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Sampled<T> {
        let Self { part, label, admit } = self;
        let value = part.evaluate(at, sampler).and_then(|value| admit(value, label));
        let value = value.map_err(|error| error.blaming(|| label.name()))?;
        sampler.note(label, &value);
        Ok(value)
    }

    fn add_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<T>,
    ) -> Option<Sampled<()>> {
        let admit = |value| (self.admit)(value, &self.label).map(|value| out.push(value));
        Some(self.part.each(at, batch, sampler, admit))
    }

    /// Whoever asks must vet the places.
    fn add_placings(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<Placing>,
    ) -> Option<Sampled<Model<T>>> {
        let named = |model: Model<T>| Model { label: model.label.or(Some(self.label.clone())), ..model };
        Some(self.part.add_placings(at, batch, sampler, out)?.map(named))
    }
}
