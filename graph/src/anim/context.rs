//! What a clip may read beside the time.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use super::{Anim, Animatable, Cancel, CopyId, Instant, SampleError, Sampler, lineage::Plug};

/// What a clip's value can change with. It errs towards yes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Depends {
    pub(crate) on_time: bool,
    pub(crate) on_copy: bool,
    /// Whether sampling it runs a script, which needs a large stack.
    pub(crate) on_script: bool,
}

impl Depends {
    pub(crate) const NOTHING: Self = Self { on_time: false, on_copy: false, on_script: false };
    pub(crate) const TIME: Self = Self { on_time: true, ..Self::NOTHING };
    pub(crate) const COPY: Self = Self { on_copy: true, ..Self::NOTHING };
    /// A script can read clips of its own making, so it may differ by copy.
    pub(crate) const SCRIPT: Self = Self { on_script: true, ..Self::COPY };
    pub(crate) const EVERYTHING: Self = Self { on_time: true, on_copy: true, on_script: true };

    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            on_time: self.on_time || other.on_time,
            on_copy: self.on_copy || other.on_copy,
            on_script: self.on_script || other.on_script,
        }
    }
}

/// Each wire that was read, and at what time.
pub(super) type Trace = Vec<(Plug, f64)>;

/// The surroundings in which a clip is sampled or a node is built. The default lies in no copy.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(super) copy: CopyId,
    /// Raised when a clip asks which copy it is.
    copy_was_read: Option<Arc<AtomicBool>>,
    /// Where wires are read by code whose timing cannot be known until it runs.
    trace: Option<Arc<Mutex<Trace>>>,
}

impl Context {
    /// Which copy this is.
    #[inline]
    pub(crate) fn copy(&self) -> CopyId {
        if let Some(was_read) = &self.copy_was_read {
            was_read.store(true, Ordering::Relaxed);
        }
        self.copy
    }

    /// Copy `index` of `count`, inside this one.
    pub(crate) fn in_copy(&self, index: u32, count: u32) -> Self {
        Self { copy: self.copy.inner(index, count), ..self.clone() }
    }

    /// The same copy, for reads that no watcher or trace further out is told of. It has a
    /// [`copy_was_read`](Self::copy_was_read) of its own.
    pub(crate) fn watched(&self) -> Self {
        Self { copy: self.copy, copy_was_read: Some(Arc::default()), trace: None }
    }

    pub(crate) fn copy_was_read(&self) -> bool {
        self.copy_was_read.as_ref().is_some_and(|was_read| was_read.load(Ordering::Relaxed))
    }

    pub(crate) fn sampler(&self, cancel: &Cancel) -> Sampler {
        Sampler::new(self.clone(), cancel.clone())
    }

    /// One value of a clip.
    pub(crate) fn read<T: Animatable>(
        &self,
        clip: &Anim<T>,
        at: impl Into<Instant>,
    ) -> Result<T, SampleError> {
        self.read_counted(clip, at.into()).0
    }

    /// As [`read`](Self::read), with the steps that it took.
    pub(crate) fn read_counted<T: Animatable>(
        &self,
        clip: &Anim<T>,
        at: Instant,
    ) -> (Result<T, SampleError>, u64) {
        if let Some(trace) = &self.trace {
            trace.lock().unwrap_or_else(PoisonError::into_inner).extend(clip.lineage.readings(at.seconds));
        }
        if let Some(value) = clip.constant().filter(|_| at.seconds.is_finite()) {
            return (Ok(value.clone()), 0);
        }
        let mut sampler = self.sampler(&Cancel::default());
        (sampler.sample(clip, at), sampler.steps())
    }

    /// The wires that scripts [`read`](Self::read) while `clip` is sampled, and at what times.
    pub(super) fn trace<T: Animatable>(clip: &Anim<T>, seconds: f64) -> Trace {
        let trace = Arc::new(Mutex::default());
        let context = Self { trace: Some(trace.clone()), ..Self::default() };
        // A sample that fails has still read its wires up to then.
        context.read(clip, seconds).ok();
        std::mem::take(&mut *trace.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
