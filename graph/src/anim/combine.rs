//! Combinators that change values and leave time alone.

use super::{
    Anim, Animatable, Depends, Function, Instant, Kind, Length, Outline, Part, Parts, SampleError, Sampler,
    function::{Combined, Labelled},
};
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
        let mut parts = Parts::default();
        let a = parts.add(self);
        let b = parts.add(other);
        if let (Some(a), Some(b)) = (self.constant(), other.constant()) {
            return Anim::folded(outline, parts.lineage(), combine(a.clone(), b.clone()));
        }
        Anim::of(
            outline,
            parts,
            Box::new(Combined { inputs: (a, b), combine: move |(a, b)| Ok(combine(a, b)) }),
        )
    }

    /// As two [`zip`](Self::zip)s, in one step.
    pub(crate) fn zip3<U: Animatable, V: Animatable, W: Animatable>(
        &self,
        second: &Anim<U>,
        third: &Anim<V>,
        combine: impl Fn(T, U, V) -> W + Send + Sync + 'static,
    ) -> Anim<W> {
        let outline = Outline::together([self.outline(), second.outline(), third.outline()]);
        let mut parts = Parts::default();
        let a = parts.add(self);
        let b = parts.add(second);
        let c = parts.add(third);
        if let (Some(a), Some(b), Some(c)) = (self.constant(), second.constant(), third.constant()) {
            return Anim::folded(outline, parts.lineage(), combine(a.clone(), b.clone(), c.clone()));
        }
        let combine = move |(a, (b, c))| Ok(combine(a, b, c));
        Anim::of(outline, parts, Box::new(Combined { inputs: (a, (b, c)), combine }))
    }

    /// As [`zip3`](Self::zip3), for a function that holds the three parts itself.
    pub(crate) fn lasting_as_all_of<A: Animatable, B: Animatable, C: Animatable>(
        first: &Anim<A>,
        second: &Anim<B>,
        third: &Anim<C>,
        parts: Parts,
        function: impl Function<T>,
    ) -> Self {
        Self::of(
            Outline::together([first.outline(), second.outline(), third.outline()]),
            parts,
            Box::new(function),
        )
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
            return Anim::folded(self.outline(), self.lineage.clone(), value);
        }
        let mut parts = Parts::default();
        let inputs = parts.add(self);
        Anim::of(self.outline(), parts, Box::new(Combined { inputs, combine: change }))
    }

    /// As [`map`](Self::map), for work that may fail and must be counted. It may read what `depends` says.
    pub(crate) fn map_sampling<U: Animatable>(
        &self,
        depends: Depends,
        change: impl Fn(T, &mut Sampler) -> Result<U, SampleError> + Send + Sync + 'static,
    ) -> Anim<U> {
        let mut parts = Parts::reading(depends);
        let part = parts.add(self);
        Anim::new(self.outline(), parts, move |at, sampler| change(part.evaluate(at, sampler)?, sampler))
    }

    /// Marks the clip as one node's output: `admit` vets each value, and errors are laid at that node.
    pub(crate) fn labelled(
        &self,
        label: Label,
        admit: impl Fn(T, &Label) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        if let Some(Ok(value)) = self.constant().map(|value| admit(value.clone(), &label)) {
            return Self::folded(self.outline(), self.lineage.clone(), value);
        }
        let mut parts = Parts::default();
        let part = parts.add(self);
        let named =
            (self.is_live() || self.operation().is_some()).then(|| Kind::Named(label.clone(), self.into()));
        let own = Self::of(self.outline(), parts, Box::new(Labelled { part, label, admit }));
        named.into_iter().fold(own, |own, named| own.played_as(|| named.into()))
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
        let mut parts = Parts::default();
        let own = parts.add(self);
        let options: Vec<Part<O>> = options.iter().map(|option| parts.add(option)).collect();
        Anim::new(outline, parts, move |at, sampler| {
            make(own.evaluate(at, sampler)?, &mut |index| {
                options.get(index).map(|option| option.evaluate(at, sampler)).transpose()
            })
        })
    }

    /// Joins the parts' values. A part that `shows` rejects, given its duration, keeps its place with a
    /// default value, and `depends` says whether that can happen. As long as the longest part.
    pub(crate) fn gather<U: Animatable>(
        clips: &[Self],
        new_list: fn(usize) -> Vec<T>,
        depends: Depends,
        shows: impl Fn(Instant, f64) -> bool + Send + Sync + 'static,
        join: impl Fn(Vec<T>) -> U + Send + Sync + 'static,
    ) -> Anim<U>
    where
        T: Default,
    {
        let outline = Outline::together(clips.iter().map(Self::outline));
        let mut parts = Parts::reading(depends);
        let layers: Vec<Part<T>> = clips.iter().map(|clip| parts.add(clip)).collect();
        let stills =
            clips.iter().map(|clip| clip.constant().filter(|_| clip.length() == Length::STILL).cloned());
        if let Some(values) = stills.collect() {
            return Anim::folded(outline, parts.lineage(), join(values));
        }
        Anim::new(outline, parts, move |at, sampler: &mut Sampler| {
            let mut values = new_list(layers.len());
            for layer in &layers {
                let is_shown = shows(at, layer.duration_seconds());
                values.push(if is_shown { layer.evaluate(at, sampler)? } else { T::default() });
            }
            Ok(join(values))
        })
    }
}
