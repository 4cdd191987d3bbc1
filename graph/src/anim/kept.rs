//! Lets an edit cost only the stacks that it changed, while the playhead stands still.
//!
//! A compile hands on each clip that an edit did not touch, so its picture at the same instant is known.

use rustc_hash::FxHashMap;

use super::{Anim, Instant, Parts, SampleError, Sampler, memo::Key};
use crate::Picture;

/// A stack with fewer layers is as quick to sample again.
const MIN_LAYERS: usize = 8;
/// A stack under staggered copies is sampled at any number of instants.
const MAX_PICTURES: usize = 4096;

/// The large stacks in one sample, for [`Sampler::sample_keeping`].
#[derive(Clone, Default)]
pub struct KeptStacks(FxHashMap<Key, (Picture, u64)>);

/// Those of the sample before, and those of the one in hand.
pub(super) struct Keeping {
    earlier: KeptStacks,
    current: KeptStacks,
}

impl Sampler {
    /// As [`sample`](Self::sample), but a large stack that is in `kept`, at the same instant, is not sampled again.
    /// Afterwards `kept` holds this sample's stacks.
    pub fn sample_keeping(
        &mut self,
        clip: &Anim<Picture>,
        at: impl Into<Instant>,
        kept: &mut KeptStacks,
    ) -> Result<Picture, SampleError> {
        self.keeping =
            Some(Box::new(Keeping { earlier: std::mem::take(kept), current: KeptStacks::default() }));
        let picture = self.sample(clip, at);
        *kept = self.keeping.take().map(|keeping| keeping.current).unwrap_or_default();
        picture
    }
}

impl Anim<Picture> {
    /// For a stack of so many layers. Only a picture that follows from the instant alone can be kept.
    pub(crate) fn worth_keeping(self, layers: usize) -> Self {
        let reads_more = self.node.depends.on_copy || self.is_live() || self.node.has_rig;
        if layers < MIN_LAYERS || reads_more || self.constant().is_some() {
            return self;
        }
        let mut parts = Parts::default();
        let stack = parts.add(&self);
        Self::new(self.outline(), parts, move |at, sampler: &mut Sampler| {
            let Some(keeping) = &mut sampler.keeping else { return stack.evaluate(at, sampler) };
            let key = Key::new(stack.node().serial, at, 0, 0, sampler.frame);
            let known = keeping.earlier.0.remove(&key);
            let start = sampler.steps;
            let picture = match known {
                Some((picture, steps)) => sampler.count_steps(steps).map(|()| picture)?,
                None => stack.evaluate(at, sampler)?,
            };
            if let Some(keeping) = sampler.keeping.as_mut().filter(|own| own.current.0.len() < MAX_PICTURES) {
                keeping.current.0.insert(key, (picture.clone(), sampler.steps - start));
            }
            Ok(picture)
        })
    }
}
