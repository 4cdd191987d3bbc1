//! What a clip may read beside the time.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use super::{
    Anim, Animatable, Cancel, CopyId, Instant, Moment, SampleError, Sampler, Sources, lineage::Plug,
};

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
    /// Tells one node's build, and the closures made in it, from any other's.
    build: u64,
    /// What live clips read.
    pub(super) moment: Option<Moment>,
    watch: Option<Arc<Watch>>,
    /// Whether a live clip may be read outside any moment without the watch being told.
    tolerates_live: bool,
    /// Where wires are read by code whose timing cannot be known until it runs.
    trace: Option<Arc<Mutex<Trace>>>,
}

/// What is noticed while a node builds.
#[derive(Default)]
struct Watch {
    /// Raised when a clip asks which copy it is.
    copy_was_read: AtomicBool,
    /// `None` once the build is over, or a closure that keeps its context would keep itself alive.
    live: Mutex<Option<LiveFindings>>,
}

/// What a build has had to do with live clips.
#[derive(Default)]
pub(crate) struct LiveFindings {
    /// Of those that it was given or has made.
    pub(crate) known: Vec<Sources>,
    /// Of the first that it read, and so took for fixed.
    pub(crate) read: Option<Sources>,
    /// The names of the controls that it has looked up.
    pub(crate) consulted: Vec<String>,
}

impl Context {
    /// For building one node of a document. It is [watched](Self::watched).
    pub(crate) fn for_build() -> Self {
        static BUILDS: AtomicU64 = AtomicU64::new(1);
        let watch = Watch { live: Mutex::new(Some(LiveFindings::default())), ..Watch::default() };
        Self { build: BUILDS.fetch_add(1, Ordering::Relaxed), watch: Some(watch.into()), ..Self::default() }
    }

    /// `None` outside a node's build.
    pub(crate) fn with_live_findings<R>(&self, work: impl FnOnce(&mut LiveFindings) -> R) -> Option<R> {
        self.watch.as_ref()?.live.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(work)
    }

    pub(crate) fn finish_build(&self) -> LiveFindings {
        let findings = |watch: &Arc<Watch>| watch.live.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.watch.as_ref().and_then(findings).unwrap_or_default()
    }

    /// Of the live clips that the build was given or has made.
    pub(crate) fn known_sources(&self) -> Sources {
        self.with_live_findings(|findings| Sources::all(findings.known.clone())).unwrap_or_default()
    }

    /// For a read that only sizes or checks something, and that the result does not hang on.
    pub(crate) fn tolerating_live(&self) -> Self {
        Self { tolerates_live: true, ..self.clone() }
    }

    pub(super) fn note_live_read(&self, sources: &Sources) {
        if !self.tolerates_live {
            self.with_live_findings(|findings| {
                findings.read = findings.read.take().or(Some(sources.clone()))
            });
        }
    }

    /// For running a closure that was made in `build`. Another node's closure reads other wires, and is not traced.
    pub(crate) fn for_closure(&self, build: &Self) -> Self {
        let trace = self.trace.as_ref().filter(|_| self.build == build.build).cloned();
        Self { build: build.build, trace, ..self.clone() }
    }

    /// Which copy this is.
    #[inline]
    pub(crate) fn copy(&self) -> CopyId {
        if let Some(watch) = &self.watch {
            watch.copy_was_read.store(true, Ordering::Relaxed);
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
        Self { watch: Some(Arc::default()), trace: None, ..self.clone() }
    }

    pub(crate) fn copy_was_read(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.copy_was_read.load(Ordering::Relaxed))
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
        self.read_counted(clip, at.into(), None).0
    }

    /// A clip's first value, for what all its values share, as poses do a skeleton. So the build does not come to depend
    /// on the copy, or on a control.
    pub(crate) fn glance<T: Animatable>(&self, clip: &Anim<T>) -> Result<T, SampleError> {
        self.glance_at(clip, 0.0)
    }

    pub(crate) fn glance_at<T: Animatable>(&self, clip: &Anim<T>, seconds: f64) -> Result<T, SampleError> {
        self.watched().read(clip, seconds)
    }

    /// As [`read`](Self::read), with the steps that it took.
    pub(crate) fn read_counted<T: Animatable>(
        &self,
        clip: &Anim<T>,
        at: Instant,
        cancel: Option<&Cancel>,
    ) -> (Result<T, SampleError>, u64) {
        if let Some(trace) = &self.trace {
            trace.lock().unwrap_or_else(PoisonError::into_inner).extend(clip.lineage.readings(at.seconds));
        }
        if let Some(value) = clip.constant().filter(|_| at.seconds.is_finite()) {
            return (Ok(value.clone()), 0);
        }
        let mut sampler = Sampler::new(self.clone(), cancel.cloned().unwrap_or_default());
        (sampler.sample(clip, at), sampler.steps())
    }

    /// The wires that this build's closures [`read`](Self::read) while `clip` is sampled, and the steps that it took.
    /// `None` if the sample fails.
    pub(super) fn trace<T: Animatable>(
        &self,
        clip: &Anim<T>,
        seconds: f64,
        cancel: &Cancel,
    ) -> Option<(Trace, u64)> {
        let trace = Arc::new(Mutex::default());
        let context = Self { build: self.build, trace: Some(trace.clone()), ..Self::default() };
        let (value, steps) = context.read_counted(clip, seconds.into(), Some(cancel));
        let reads = std::mem::take(&mut *trace.lock().unwrap_or_else(PoisonError::into_inner));
        value.is_ok().then_some((reads, steps))
    }
}
