//! How a clip holds and samples the clips that it is made of.

use std::sync::{Arc, atomic::Ordering};

use super::{
    Anim, Animatable, Body, Depends, Function, Instant, Length, Lineage, Node, SampleError, Sampler, Sources,
    Timing,
};
use crate::stack;

/// The red zone of the stack holds many more levels of sampling than this.
const LEVELS_BETWEEN_CHECKS: u32 = 16;

/// One clip's hold on another. It counts as a user of that clip for as long as it lives.
pub(crate) struct Part<T>(Arc<Node<T>>);

/// Hands out the [`Part`]s of a clip that is being built, and so learns what it depends on and where it comes from.
#[derive(Default)]
pub(crate) struct Parts {
    pub(super) depends: Depends,
    pub(super) lineages: Vec<Lineage>,
    pub(super) sources: Vec<Sources>,
    pub(super) has_rig: bool,
}

impl Parts {
    /// For a clip whose own function reads what `depends` says, beside its parts.
    pub(crate) fn reading(depends: Depends) -> Self {
        Self { depends, ..Self::default() }
    }

    /// A part that is read at the same time as the new clip.
    pub(crate) fn add<T: Animatable>(&mut self, clip: &Anim<T>) -> Part<T> {
        self.add_timed(clip, &[])
    }

    /// A part whose time follows the new clip's through `timings`.
    pub(crate) fn add_timed<T: Animatable>(&mut self, clip: &Anim<T>, timings: &[Timing]) -> Part<T> {
        self.note(clip, timings);
        self.add_untimed(clip)
    }

    /// A part whose timing is [noted](Self::note) apart, or that an earlier copy stands for.
    pub(crate) fn add_untimed<T: Animatable>(&mut self, clip: &Anim<T>) -> Part<T> {
        self.depends = self.depends.and(clip.node.depends);
        self.has_rig |= clip.node.has_rig;
        self.draw_on(&clip.node.sources);
        clip.node.users.fetch_add(1, Ordering::Relaxed);
        Part(clip.node.clone())
    }

    /// Makes the clip live, if there are any such sources.
    pub(super) fn draw_on(&mut self, sources: &Sources) {
        if sources.exist() {
            self.sources.push(sources.clone());
        }
    }

    /// Keeps the timing of a clip, whether or not it will be sampled.
    pub(super) fn note<T: Animatable>(&mut self, clip: &Anim<T>, timings: &[Timing]) {
        if !clip.lineage.is_empty() {
            self.lineages.push(clip.lineage.under(timings));
        }
    }

    pub(super) fn lineage(self) -> Lineage {
        Lineage::all(self.lineages)
    }
}

impl<T: Animatable> Part<T> {
    /// Samples as part of a larger sample.
    #[inline(always)]
    pub(crate) fn evaluate(&self, at: Instant, sampler: &mut Sampler) -> Result<T, SampleError> {
        self.0.evaluate(at, sampler)
    }

    pub(crate) fn length(&self) -> Length {
        self.0.outline.length
    }

    /// Infinite if it is endless.
    pub(super) fn duration_seconds(&self) -> f64 {
        self.0.duration_seconds
    }

    pub(crate) fn depends(&self) -> Depends {
        self.0.depends
    }

    pub(super) fn node(&self) -> &Node<T> {
        &self.0
    }
}

impl<T> Drop for Part<T> {
    fn drop(&mut self) {
        self.0.users.fetch_sub(1, Ordering::Relaxed);
    }
}

impl<T: Animatable> Node<T> {
    // Out of line, every call would copy the instant and the value through memory.
    #[inline(always)]
    pub(super) fn evaluate(&self, at: Instant, sampler: &mut Sampler) -> Result<T, SampleError> {
        sampler.steps += 1;
        let function = match &self.body {
            Body::Constant(value) => return Ok(value.clone()),
            Body::Function(function) => function.as_deref().ok_or_else(SampleError::dropped)?,
        };
        sampler.count_steps(0)?;
        let at = at.clamped(self.duration_seconds);
        let depth = sampler.depth;
        sampler.depth += 1;
        let value = if depth.is_multiple_of(LEVELS_BETWEEN_CHECKS) || self.is_shared() {
            self.sample_deep_or_shared(function, at, sampler)
        } else {
            function.sample(at, sampler)
        };
        sampler.depth = depth;
        value
    }

    pub(super) fn is_shared(&self) -> bool {
        self.users.load(Ordering::Relaxed) > 1
    }

    /// Makes room on the stack, and remembers the value if several clips will ask for it.
    #[inline(never)]
    fn sample_deep_or_shared(
        &self,
        function: &dyn Function<T>,
        at: Instant,
        sampler: &mut Sampler,
    ) -> Result<T, SampleError> {
        stack::with_room(|| match self.is_shared() {
            true => sampler.memoized(self.serial, self.depends, at, |sampler| function.sample(at, sampler)),
            false => function.sample(at, sampler),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Anim, Time};

    #[test]
    fn a_clip_is_shared_only_while_several_others_use_it() {
        let clip = Anim::from_fn(Time::ONE, |t| t).unwrap();
        let kept = clip.map(|t| t + 1.0);
        let edited = clip.delay(Time::ONE).unwrap();
        assert!(clip.node.is_shared());
        drop(edited);
        assert!(!clip.node.is_shared());
        assert_eq!(kept.at(0.5), Ok(1.5));
    }
}
