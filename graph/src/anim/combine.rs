//! Combinators that change values and leave time alone.

use super::{Anim, Animatable, Body, Instant, Outline, SampleError, Sampler};
use crate::label::Label;

impl<T: Animatable> Anim<T> {
    /// Applies a pure function to every value. As long as `self`.
    pub fn map<U: Animatable>(&self, change: impl Fn(T) -> U + Send + Sync + 'static) -> Anim<U> {
        self.try_map(move |value| Ok(change(value)))
    }

    /// Combines two clips instant by instant. As long as the longer; the shorter holds its last value.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Time};
    /// let x = Anim::from_fn(Time::ONE, |t| t)?;
    /// let y = Anim::from_fn(Time::from(3), |t| 10.0 * t)?;
    /// assert_eq!(x.zip(&y, |x, y| (x, y)).at(2.0)?, (1.0, 20.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn zip<U: Animatable, V: Animatable>(
        &self,
        other: &Anim<U>,
        combine: impl Fn(T, U) -> V + Send + Sync + 'static,
    ) -> Anim<V> {
        let outline = Outline::together([self.outline(), other.outline()]);
        if let (Some(a), Some(b)) = (self.constant(), other.constant()) {
            return Anim::with_body(outline, Body::Constant(combine(a.clone(), b.clone())));
        }
        let (a, b) = (self.part(), other.part());
        Anim::new(outline, move |at, sampler| Ok(combine(a.evaluate(at, sampler)?, b.evaluate(at, sampler)?)))
    }

    /// As two [`zip`](Self::zip)s, in one step.
    pub(crate) fn zip3<U: Animatable, V: Animatable, W: Animatable>(
        &self,
        second: &Anim<U>,
        third: &Anim<V>,
        combine: impl Fn(T, U, V) -> W + Send + Sync + 'static,
    ) -> Anim<W> {
        let outline = Outline::together([self.outline(), second.outline(), third.outline()]);
        if let (Some(a), Some(b), Some(c)) = (self.constant(), second.constant(), third.constant()) {
            return Anim::with_body(outline, Body::Constant(combine(a.clone(), b.clone(), c.clone())));
        }
        let (a, b, c) = (self.part(), second.part(), third.part());
        Anim::new(outline, move |at, sampler| {
            Ok(combine(a.evaluate(at, sampler)?, b.evaluate(at, sampler)?, c.evaluate(at, sampler)?))
        })
    }

    /// Applies a clip of functions to a clip of arguments. As long as the longer.
    pub fn ap<A: Animatable, B: Animatable>(&self, argument: &Anim<A>) -> Anim<B>
    where
        T: Fn(A) -> B,
    {
        self.zip(argument, |function, argument| function(argument))
    }

    pub(crate) fn try_map<U: Animatable>(
        &self,
        change: impl Fn(T) -> Result<U, SampleError> + Send + Sync + 'static,
    ) -> Anim<U> {
        if let Some(Ok(value)) = self.constant().map(|value| change(value.clone())) {
            return Anim::with_body(self.outline(), Body::Constant(value));
        }
        self.map_sampling(move |value, _| change(value))
    }

    /// As [`map`](Self::map), for work that may fail and must be counted.
    pub(crate) fn map_sampling<U: Animatable>(
        &self,
        change: impl Fn(T, &mut Sampler) -> Result<U, SampleError> + Send + Sync + 'static,
    ) -> Anim<U> {
        let part = self.part();
        Anim::new(self.outline(), move |at, sampler| change(part.evaluate(at, sampler)?, sampler))
    }

    /// Marks the clip as one node's output: `admit` vets each value, and errors are laid at that node.
    pub(crate) fn labelled(
        &self,
        label: Label,
        admit: impl Fn(T, &Label) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        if let Some(Ok(value)) = self.constant().map(|value| admit(value.clone(), &label)) {
            return Self::with_body(self.outline(), Body::Constant(value));
        }
        let part = self.part();
        Self::new(self.outline(), move |at, sampler| {
            let value = part.evaluate(at, sampler).and_then(|value| admit(value, &label));
            let value = value.map_err(|error| error.blaming(|| label.name()))?;
            sampler.note(&label, &value);
            Ok(value)
        })
    }

    /// Makes each value from this clip's and from whichever `options` it asks for, so that the rest cost
    /// nothing. As long as the longest of them all.
    pub(crate) fn picking_from<O: Animatable, U: Animatable>(
        &self,
        options: &[Anim<O>],
        make: impl Fn(T, &mut dyn FnMut(usize) -> Result<Option<O>, SampleError>) -> Result<U, SampleError>
        + Send
        + Sync
        + 'static,
    ) -> Anim<U> {
        let outline = Outline::together(options.iter().map(Anim::outline).chain([self.outline()]));
        let (own, options) = (self.part(), options.iter().map(Anim::part).collect::<Vec<_>>());
        Anim::new(outline, move |at, sampler| {
            make(own.evaluate(at, sampler)?, &mut |index| {
                options.get(index).map(|option| option.evaluate(at, sampler)).transpose()
            })
        })
    }

    /// Joins the parts' values. A part that `shows` rejects, given its duration, keeps its place with a
    /// default value. As long as the longest part.
    pub(crate) fn gather<U: Animatable>(
        parts: &[Self],
        new_list: fn(usize) -> Vec<T>,
        shows: impl Fn(Instant, f64) -> bool + Send + Sync + 'static,
        join: impl Fn(Vec<T>) -> U + Send + Sync + 'static,
    ) -> Anim<U>
    where
        T: Default,
    {
        let outline = Outline::together(parts.iter().map(Self::outline));
        let stills =
            parts.iter().map(|part| part.constant().filter(|_| part.0.duration_seconds == 0.0).cloned());
        if let Some(values) = stills.collect() {
            return Anim::with_body(outline, Body::Constant(join(values)));
        }
        let parts: Vec<Self> = parts.iter().map(Self::part).collect();
        Anim::new(outline, move |at, sampler: &mut Sampler| {
            let mut values = new_list(parts.len());
            for part in &parts {
                let is_shown = shows(at, part.0.duration_seconds);
                values.push(if is_shown { part.evaluate(at, sampler)? } else { T::default() });
            }
            Ok(join(values))
        })
    }
}
