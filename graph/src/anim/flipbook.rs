//! Flipbooks whose frame can be chosen from downstream, as a puppet's bone chooses that of its part.

use super::{Anim, Animatable, Length, Outline, Part, Parts, SampleError, Sampler};

/// Samples one of several clips, with its flipbooks at a chosen frame or else playing.
pub(crate) type PickFrame<'a, T> = dyn FnMut(usize, Option<u32>) -> Result<T, SampleError> + 'a;

impl<T: Animatable> Anim<T> {
    /// A still that shows the first of `frames` unless another is chosen. There is at least one.
    pub(crate) fn unplayed_flipbook(frames: &[Self]) -> Self {
        let mut parts = Parts::default();
        let frames: Vec<Part<T>> = frames.iter().map(|frame| parts.add(frame)).collect();
        Self::sampling(Length::STILL, parts, move |at, sampler| {
            frames[sampler.chosen_frame(frames.len()).unwrap_or(0)].evaluate(at, sampler)
        })
    }

    /// As [`picking_from`](Self::picking_from), where `make` may also choose a frame, and asks for no clip past the
    /// list's end.
    pub(crate) fn picking_frames_from<O: Animatable, U: Animatable>(
        &self,
        options: &[Anim<O>],
        make: impl Fn(T, &mut PickFrame<'_, O>) -> Result<U, SampleError> + Send + Sync + 'static,
    ) -> Anim<U> {
        let outline = Outline::together(options.iter().map(Anim::outline).chain([self.outline()]));
        let mut parts = Parts::default();
        let own = parts.add(self);
        let options: Vec<Part<O>> = options.iter().map(|option| parts.add(option)).collect();
        Anim::new(outline, parts, move |at, sampler| {
            make(own.evaluate(at, sampler)?, &mut |index, frame| {
                let outer = sampler.frame;
                sampler.frame = frame.or(outer);
                let value = options[index].evaluate(at, sampler);
                sampler.frame = outer;
                value
            })
        })
    }
}

impl Sampler {
    /// The frame that a flipbook of `count` must show, held to its last.
    #[inline]
    pub(super) fn chosen_frame(&self, count: usize) -> Option<usize> {
        self.frame.map(|frame| (frame as usize).min(count - 1))
    }
}
