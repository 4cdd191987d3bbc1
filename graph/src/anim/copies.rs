//! Many copies of one clip, each of which knows which it is.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Anim, Animatable, Depends, Form, Instant, Length, Marks, Outline, Part, Parts, SampleError, Sampler,
    Time, TimeError, particle_markers::EmitterCopies,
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

impl Default for CopyId {
    fn default() -> Self {
        Self::OUTERMOST
    }
}

impl CopyId {
    /// What lies in no copy.
    pub(super) const OUTERMOST: Self = Self { index: 0, count: 1, path: 0 };

    /// Copy `index` of `count`, inside this one.
    pub(super) fn inner(self, index: u32, count: u32) -> Self {
        Self { index, count, path: xxh3_64_with_seed(&index.to_le_bytes(), self.path) }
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
        let mut parts = Parts::default();
        let part = parts.add(self);
        let marks = EmitterCopies::marks(self.marks(), std::slice::from_ref(self), count, Time::ZERO);
        Anim::new(self.outline().with_marks(marks), parts, move |at, sampler| {
            sampler.count_steps(count.into())?;
            let mut values = Vec::new();
            if part.fill_at_once(count, at, sampler, &mut values)? {
                return Ok(values);
            }
            (0..count)
                .map(|index| sampler.in_copy(index, count, |sampler| part.evaluate(at, sampler)))
                .collect()
        })
    }

    /// Copy i has the default value until i × `delay`, and then plays. `clips` holds one for each copy, or one for
    /// all. As long as the copy that ends last.
    pub(crate) fn staggered(
        clips: &[Self],
        count: u32,
        delay: Time,
        new_list: fn(usize) -> Vec<T>,
    ) -> Result<Anim<Vec<T>>, TimeError>
    where
        T: Default,
    {
        Self::staggered_into(clips, count, delay, new_list, |values| values, |_, _, _| None)
    }

    /// As [`staggered`](Self::staggered), with the values joined. Where all copies are of one clip and in step,
    /// `short_cut` may give the same without a list of them.
    pub(crate) fn staggered_into<U: Animatable>(
        clips: &[Self],
        count: u32,
        delay: Time,
        new_list: fn(usize) -> Vec<T>,
        join: fn(Vec<T>) -> U,
        short_cut: impl Fn(&Part<T>, Instant, &mut Sampler) -> Option<U> + Send + Sync + 'static,
    ) -> Result<Anim<U>, TimeError>
    where
        T: Default,
    {
        let Some((first, later)) = clips.split_first().filter(|_| count > 0) else {
            return Ok(Anim::still(join(Vec::new())));
        };
        let outline = Self::staggered_outline(first, clips, count, delay.not_negative()?)?;
        let marks = EmitterCopies::marks(&outline.marks, clips, count, delay);
        let mut parts = Parts::reading(Depends { on_time: !delay.is_zero(), ..Depends::NOTHING });
        let mut copies = vec![parts.add(first)];
        copies.extend(later.iter().map(|clip| parts.add_untimed(clip)));
        let delay = delay.seconds();
        Ok(Anim::new(outline.with_marks(marks), parts, move |at, sampler| {
            sampler.count_steps(count.into())?;
            let in_step = copies.first().filter(|_| copies.len() == 1 && delay == 0.0);
            let steps = sampler.steps;
            if let Some(joined) = in_step.and_then(|part| short_cut(part, at, sampler)) {
                return Ok(joined);
            }
            sampler.steps = steps;
            let mut values = new_list(count as usize);
            if let Some(part) = in_step
                && part.fill_at_once(count, at, sampler, &mut values)?
            {
                return Ok(join(values));
            }
            for (index, part) in (0..count).zip(copies.iter().cycle()) {
                let start = f64::from(index) * delay;
                let has_begun = start == 0.0 || at.has_reached(start) || (at.has_ended && at.seconds > 0.0);
                let sample = |sampler: &mut Sampler| part.evaluate(at.warped(-start, 1.0), sampler);
                values.push(if has_begun { sampler.in_copy(index, count, sample)? } else { T::default() });
            }
            Ok(join(values))
        }))
    }

    fn staggered_outline(
        first: &Self,
        clips: &[Self],
        count: u32,
        delay: Time,
    ) -> Result<Arc<Outline>, TimeError> {
        if delay.is_zero() {
            return Ok(Outline::together(clips.iter().map(Self::outline)));
        }
        if count > MAX_OUTLINED && clips.len() == 1 && !first.marks().own.exist() {
            // The first copy stands for the rest in the loop check.
            let length = first.length().shifted(delay.times(count - 1)?)?;
            let rest = Outline::new(length, Form::Smooth);
            return Ok(Outline::new(length, Form::Together(vec![first.outline(), rest])));
        }
        let mut outlines = Vec::new();
        for (index, clip) in (0..count).zip(clips.iter().cycle()) {
            let start = delay.times(index)?;
            // A still's markers would fall on the end of its delay, and be cut off there.
            let marks =
                if clip.length() == Length::STILL { clip.marks().delayed(start) } else { Marks::default() };
            outlines.extend([
                clip.delay(start)?.outline(),
                Anim::still(()).hold(start)?.outline().with_marks(marks),
            ]);
        }
        Ok(Outline::together(outlines))
    }

    /// A still that differs from copy to copy.
    pub(crate) fn per_copy(value: impl Fn(CopyId) -> T + Send + Sync + 'static) -> Self {
        Self::sampling(Length::STILL, Parts::reading(Depends::COPY), move |_, sampler| {
            Ok(value(sampler.copy()))
        })
    }

    /// As [`map`](Self::map), by a function that differs from copy to copy.
    pub(crate) fn map_per_copy<U: Animatable>(
        &self,
        change: impl Fn(T, CopyId) -> U + Send + Sync + 'static,
    ) -> Anim<U> {
        let mut parts = Parts::reading(Depends::COPY);
        let part = parts.add(self);
        match self.constant().cloned() {
            Some(value) => {
                Anim::new(self.outline(), parts, move |_, sampler| Ok(change(value.clone(), sampler.copy())))
            }
            None => Anim::new(self.outline(), parts, move |at, sampler| {
                Ok(change(part.evaluate(at, sampler)?, sampler.copy()))
            }),
        }
    }
}

impl<T: Animatable> Part<T> {
    /// Fills an empty list with the values of `count` copies. Returns false if they must be sampled one by one.
    fn fill_at_once(
        &self,
        count: u32,
        at: Instant,
        sampler: &mut Sampler,
        values: &mut Vec<T>,
    ) -> Result<bool, SampleError> {
        if count == 0 || sampler.tells_apart(self.depends()).on_copy {
            let add = |batch, sampler: &mut Sampler| Some(self.add_column(at, batch, sampler, values));
            let is_filled = sampler.in_batches(self, count, add).is_some();
            values.truncate(if is_filled { count as usize } else { 0 });
            return Ok(is_filled);
        }
        let before = sampler.steps;
        let value = self.evaluate(at, sampler)?;
        // Each copy is counted all the same, or nested copies could fill the memory within the limit.
        sampler.count_steps((sampler.steps - before) * u64::from(count - 1))?;
        values.resize(count as usize, value);
        Ok(true)
    }
}

impl Anim<u32> {
    /// Which copy of the nearest enclosing [`Anim::copies`] is being sampled, or 0 outside any. A still.
    pub fn copy_index() -> Self {
        Self::per_copy(|copy| copy.index)
    }
}
