//! Many copies of one clip, each of which knows which it is.

use std::cell::Cell;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Anim, Animatable, Form, Instant, Length, Marks, Outline, SampleError, Sampler, Time, TimeError,
    particle_markers::EmitterCopies,
};

/// Past this many staggered copies, the outline gives their length and only the first of them.
const MAX_OUTLINED: u32 = 1024;

/// Which copy is being built or sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CopyId {
    pub(crate) index: u32,
    count: u32,
    /// A hash of the indices of this copy and of all that it lies in.
    pub(super) path: u64,
}

// Not in the sampler: build functions and scripts read clips with samplers of their own.
thread_local! {
    static CURRENT: Cell<CopyId> = const { Cell::new(CopyId::OUTERMOST) };
    static WAS_READ: Cell<bool> = const { Cell::new(false) };
}

impl CopyId {
    /// What lies in no copy.
    pub(super) const OUTERMOST: Self = Self { index: 0, count: 1, path: 0 };

    pub(crate) fn current() -> Self {
        WAS_READ.set(true);
        Self::current_unnoticed()
    }

    pub(super) fn current_unnoticed() -> Self {
        CURRENT.get()
    }

    /// Copy `index` of `count`, inside this one.
    pub(super) fn inner(self, index: u32, count: u32) -> Self {
        Self { index, count, path: xxh3_64_with_seed(&index.to_le_bytes(), self.path) }
    }

    /// Does `work` as copy `index` of `count`, inside the current one.
    pub(crate) fn enter<R>(index: u32, count: u32, work: impl FnOnce() -> R) -> R {
        let outer = CURRENT.get();
        CURRENT.set(outer.inner(index, count));
        scopeguard::defer!(CURRENT.set(outer));
        work()
    }

    /// Does `work`, and says whether it asked which copy it is. Any watcher further out is not told.
    pub(crate) fn watch<R>(work: impl FnOnce() -> R) -> (R, bool) {
        let earlier = WAS_READ.replace(false);
        (work(), WAS_READ.replace(earlier))
    }

    /// From 0 for the first copy to 1 for the last.
    pub(crate) fn fraction(self) -> f64 {
        f64::from(self.index) / f64::from(self.count.max(2) - 1)
    }

    /// From 0 up to 1, fixed by the seed, the path of copies and which `draw` this is.
    pub(crate) fn random(self, seed: u32, draw: u64) -> f64 {
        let words = [u64::from(seed), draw].map(u64::to_le_bytes);
        (xxh3_64_with_seed(words.as_flattened(), self.path) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

impl<T: Animatable> Anim<T> {
    /// `count` copies at once, in each of which [`Anim::copy_index`] differs. As long as `self`.
    ///
    /// ```
    /// # use flipwire_graph::Anim;
    /// let spaced = Anim::copy_index().map(|index| index * 10).copies(3);
    /// assert_eq!(spaced.at(0.0)?, [0, 10, 20]);
    /// # Ok::<(), flipwire_graph::SampleError>(())
    /// ```
    pub fn copies(&self, count: u32) -> Anim<Vec<T>> {
        let part = self.part();
        let marks = EmitterCopies::marks(self.marks(), std::slice::from_ref(self), count, Time::ZERO);
        Anim::new(self.outline().with_marks(marks), move |at, sampler| {
            sampler.count_steps(count.into())?;
            (0..count)
                .map(|index| sampler.in_copy(index, count, |sampler| part.evaluate(at, sampler)))
                .collect()
        })
    }

    /// Copy i has the default value until i × `delay`, and then plays. `parts` holds one clip for each copy, or one for
    /// all. As long as the copy that ends last.
    pub(crate) fn staggered(
        parts: &[Self],
        count: u32,
        delay: Time,
        new_list: fn(usize) -> Vec<T>,
    ) -> Result<Anim<Vec<T>>, TimeError>
    where
        T: Default,
    {
        let (Some(first), Some(last)) = (parts.first(), count.checked_sub(1)) else {
            return Ok(Anim::still(Vec::new()));
        };
        let outline = if delay.not_negative()?.is_zero() {
            Outline::together(parts.iter().map(Self::outline))
        } else if count > MAX_OUTLINED && parts.len() == 1 && !first.marks().own.exist() {
            // The first copy stands for the rest in the loop check.
            let length = first.length().shifted(delay.times(last)?)?;
            Outline::new(length, Form::Together(vec![first.outline(), Outline::new(length, Form::Smooth)]))
        } else {
            let mut outlines = Vec::new();
            for (index, part) in (0..count).zip(parts.iter().cycle()) {
                let start = delay.times(index)?;
                // A still's markers would fall on the end of its delay, and be cut off there.
                let marks = if part.length() == Length::STILL {
                    part.marks().delayed(start)
                } else {
                    Marks::default()
                };
                outlines.extend([
                    part.delay(start)?.outline(),
                    Anim::still(()).hold(start)?.outline().with_marks(marks),
                ]);
            }
            Outline::together(outlines)
        };
        let marks = EmitterCopies::marks(&outline.marks, parts, count, delay);
        let outline = outline.with_marks(marks);
        let (parts, delay): (Vec<Self>, f64) = (parts.iter().map(Self::part).collect(), delay.seconds());
        Ok(Anim::new(outline, move |at, sampler| {
            sampler.count_steps(count.into())?;
            let mut values = new_list(count as usize);
            for (index, part) in (0..count).zip(parts.iter().cycle()) {
                let start = f64::from(index) * delay;
                let has_begun = start == 0.0 || at.has_reached(start) || (at.has_ended && at.seconds > 0.0);
                let sample = |sampler: &mut Sampler| part.evaluate(at.warped(-start, 1.0), sampler);
                values.push(if has_begun { sampler.in_copy(index, count, sample)? } else { T::default() });
            }
            Ok(values)
        }))
    }

    /// A still that differs from copy to copy.
    pub(crate) fn per_copy(value: impl Fn(CopyId) -> T + Send + Sync + 'static) -> Self {
        Self::sampling(Length::STILL, move |_, _| Ok(value(CopyId::current())))
    }

    /// As [`map`](Self::map), by a function that differs from copy to copy.
    pub(crate) fn map_per_copy<U: Animatable>(
        &self,
        change: impl Fn(T, CopyId) -> U + Send + Sync + 'static,
    ) -> Anim<U> {
        match self.constant().cloned() {
            Some(value) => {
                Anim::new(self.outline(), move |_, _| Ok(change(value.clone(), CopyId::current())))
            }
            None => self.map_sampling(move |value, _| Ok(change(value, CopyId::current()))),
        }
    }

    /// A clip that reads others at instants of its own choosing.
    pub(crate) fn sampling(
        length: Length,
        sample: impl Fn(Instant, &mut Sampler) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        Self::new(
            Outline::new(length, if length == Length::STILL { Form::Constant } else { Form::Smooth }),
            sample,
        )
    }
}

impl Anim<u32> {
    /// Which copy of the nearest enclosing [`Anim::copies`] is being sampled, or 0 outside any. A still.
    pub fn copy_index() -> Self {
        Self::per_copy(|copy| copy.index)
    }
}
