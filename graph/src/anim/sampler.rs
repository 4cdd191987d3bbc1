//! Samples clips, and says why it could not.

use std::{
    any::Any,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    Anim, Animatable, Context, CopyId, Depends, Instant, Moment, Readings,
    columns::Columns,
    kept::Keeping,
    memo::{Key, Memo},
};
use crate::{
    Diagnostic, Location,
    label::Label,
    limits::{self, LimitError},
    stack,
};

/// Samples clips. Keep one and reuse it: it holds on to its buffers.
///
/// While it samples an instant, it computes each shared clip once, counts its work against
/// [`limits::SAMPLING_STEPS`], and watches its [`Cancel`] flag.
#[derive(Default)]
pub struct Sampler {
    pub(super) context: Context,
    cancel: Cancel,
    pub(super) steps: u64,
    /// How many clips are being sampled, one for another.
    pub(super) depth: u32,
    /// Stands for the whole path of copies that is being sampled, with their counts.
    copy_serial: u64,
    /// Likewise for the moment that live clips are read in.
    moment_serial: u64,
    /// What the last sample read of machines and memories stays as it is until this instant, unless a machine looks.
    pub(super) holds_until: f64,
    /// The frame that flipbooks show in place of playing.
    pub(super) frame: Option<u32>,
    pub(crate) shows_puppets_at_rest: bool,
    readings: Option<Readings>,
    last_serial: u64,
    pub(super) memo: Memo,
    pub(super) columns: Columns,
    pub(super) focus: Option<super::Focus>,
    pub(super) keeping: Option<Box<Keeping>>,
}

/// A flag that another thread raises to stop a compile, a sample or an export.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks all work that holds a clone of this flag to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the flag has been raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Sampler {
    /// A sampler that fails once `cancel` is raised.
    pub fn with_cancel(cancel: Cancel) -> Self {
        Self::new(Context::default(), cancel)
    }

    pub(super) fn new(context: Context, cancel: Cancel) -> Self {
        Self {
            context,
            cancel,
            steps: 0,
            depth: 0,
            copy_serial: 0,
            moment_serial: 0,
            holds_until: 0.0,
            frame: None,
            shows_puppets_at_rest: false,
            readings: None,
            last_serial: 0,
            memo: Memo::default(),
            columns: Columns::default(),
            focus: None,
            keeping: None,
        }
    }

    /// The value of `clip` at an instant.
    pub fn sample<T: Animatable>(
        &mut self,
        clip: &Anim<T>,
        at: impl Into<Instant>,
    ) -> Result<T, SampleError> {
        let at = at.into();
        if self.context.moment.is_none()
            && at.seconds.is_finite()
            && let Some(at_rest) = clip.sources().at_rest()
        {
            self.context.note_live_read(clip.sources());
            let moment = at_rest.moment(at.seconds, &self.cancel).map_err(|error| error.at(at))?;
            self.context.moment = Some(moment);
            return scopeguard::guard(self, |sampler| sampler.context.moment = None).sample(clip, at);
        }
        self.steps = 0;
        self.depth = 0;
        self.frame = None;
        self.last_serial = 0;
        self.memo.clear();
        self.columns.begin_sample(clip.node.serial);
        let value = if !at.seconds.is_finite() {
            Err(SampleError::new("the time is not a finite number"))
        } else if clip.node.depends.on_script {
            // Once here, and not for each of what may be thousands of calls.
            stack::with_room_for_scripts(|| clip.node.evaluate(at, self))
        } else {
            clip.node.evaluate(at, self)
        };
        value.map_err(|error| error.at(at))
    }

    /// Makes later samples read their controls, machines and memories from `moment`, whatever their own time. With
    /// `None`, a live clip plays as it does while no control changes.
    pub fn set_moment(&mut self, moment: Option<Moment>) {
        self.context.moment = moment;
    }

    /// Makes later samples draw every puppet in its rest pose, as an editor does while that is being changed.
    pub fn set_puppets_at_rest(&mut self, are_at_rest: bool) {
        self.shows_puppets_at_rest = are_at_rest;
    }

    pub(super) fn set_cancel(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// Only a live clip may ask.
    #[inline]
    pub(super) fn moment(&self) -> Result<&Moment, SampleError> {
        self.context
            .moment
            .as_ref()
            .ok_or_else(|| SampleError::new("a live value is read where only a fixed one can be"))
    }

    /// A clip's value at a moment's own instant.
    #[inline]
    pub(super) fn sample_in<T: Animatable>(
        &mut self,
        moment: &Moment,
        clip: &Anim<T>,
    ) -> Result<T, SampleError> {
        self.context.moment = Some(moment.clone());
        self.holds_until = f64::INFINITY;
        let value = self.sample(clip, moment.seconds());
        self.context.moment = None;
        value
    }

    pub(super) fn in_moment<R>(&mut self, moment: Moment, sample: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.context.moment.replace(moment), self.moment_serial);
        self.moment_serial = self.next_serial();
        let mut sampler =
            scopeguard::guard(self, |sampler| (sampler.context.moment, sampler.moment_serial) = outer);
        sample(&mut sampler)
    }

    /// How many steps the last sample took.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    /// Which copy is being sampled. A clip that asks must [depend](Depends) on it.
    #[inline]
    pub(crate) fn copy(&self) -> CopyId {
        self.context.copy()
    }

    pub(crate) fn cancel_flag(&self) -> &Cancel {
        &self.cancel
    }

    #[inline]
    pub(crate) fn count_steps(&mut self, steps: u64) -> Result<(), SampleError> {
        self.steps += steps;
        if self.steps > limits::SAMPLING_STEPS.max() || self.cancel.is_cancelled() {
            self.stop()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn stop(&self) -> Result<(), SampleError> {
        limits::SAMPLING_STEPS.check(self.steps)?;
        Err(SampleError::cancelled())
    }

    pub(super) fn memoized<T: Animatable>(
        &mut self,
        clip: u64,
        depends: Depends,
        at: Instant,
        compute: impl FnOnce(&mut Self) -> Result<T, SampleError>,
    ) -> Result<T, SampleError> {
        let depends = self.tells_apart(depends);
        let at = if depends.on_time { at } else { Instant::at(0.0) };
        let copy = if depends.on_copy { self.copy_serial } else { 0 };
        let key = self.memo_key(clip, at, copy);
        if let Some(known) = self.memo.get::<T>(key) {
            return Ok(known.clone());
        }
        let value = compute(self)?;
        self.memo.insert_all(key, std::slice::from_ref(&value), 0);
        Ok(value)
    }

    pub(super) fn memo_key(&self, clip: u64, at: Instant, copy_serial: u64) -> Key {
        Key::new(clip, at, copy_serial, self.moment_serial, self.frame)
    }

    /// For a copy, a batch of them, or a moment.
    #[inline]
    pub(super) fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    /// What must be the same for one sample of a clip to stand for another. Readings need every sample.
    pub(super) fn tells_apart(&self, depends: Depends) -> Depends {
        if self.takes_readings() { Depends::EVERYTHING } else { depends }
    }

    pub(crate) fn in_copy<R>(&mut self, index: u32, count: u32, sample: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.context.copy, self.copy_serial);
        self.copy_serial = self.next_serial();
        self.context.copy = self.context.copy.inner(index, count);
        // The editor keeps its samplers after a panic.
        let mut sampler =
            scopeguard::guard(self, |sampler| (sampler.context.copy, sampler.copy_serial) = outer);
        sample(&mut sampler)
    }

    /// The value, and what each node gave on the way to it.
    pub(crate) fn sample_with_readings<T: Animatable>(
        &mut self,
        clip: &Anim<T>,
        at: Instant,
    ) -> Result<(T, Readings), SampleError> {
        self.readings = Some(Readings::default());
        let value = self.sample(clip, at);
        let readings = self.readings.take();
        Ok((value?, readings.unwrap_or_default()))
    }

    pub(super) fn takes_readings(&self) -> bool {
        self.readings.is_some()
    }

    #[inline]
    pub(super) fn note(&mut self, label: &Label, value: &dyn Any) {
        if let Some(readings) = &mut self.readings {
            readings.note(label, self.context.copy, value);
        }
    }
}

/// Why an instant could not be sampled, with the node and the time.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleError(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    message: String,
    node: Option<String>,
    location: Option<Location>,
    seconds: f64,
    is_cancelled: bool,
}

impl SampleError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { message, node: None, location: None, seconds: 0.0, is_cancelled: false }))
    }

    #[cold]
    pub(super) fn dropped() -> Self {
        Self::new("the clip has been dropped")
    }

    pub(crate) fn cancelled() -> Self {
        Self::from_diagnostic(Diagnostic::cancelled())
    }

    pub(crate) fn from_diagnostic(diagnostic: Diagnostic) -> Self {
        let mut error = Self::new(&diagnostic.message);
        error.0.is_cancelled = diagnostic.is_cancelled();
        error.0.location = diagnostic.location.map(|location| *location);
        error
    }

    fn at(mut self, at: Instant) -> Self {
        self.0.seconds = at.seconds;
        self
    }

    /// Blames `node`, unless one nearer to the cause has been blamed.
    pub(crate) fn blaming(mut self, node: impl FnOnce() -> String) -> Self {
        self.0.node.get_or_insert_with(node);
        self
    }

    /// The node at fault, if the clip came from a document.
    pub fn node(&self) -> Option<&str> {
        self.0.node.as_deref()
    }

    /// The place in a script, if one is at fault.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The instant that was asked for, in seconds.
    pub fn seconds(&self) -> f64 {
        self.0.seconds
    }

    /// Whether the sample was stopped by its [`Cancel`] flag, and nothing is wrong with the clip.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled
    }

    /// What went wrong, without the node and the time.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl From<LimitError> for SampleError {
    fn from(error: LimitError) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for SampleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(node) = self.node() {
            write!(f, "node `{node}`, ")?;
        }
        write!(f, "at {} s: {}", (self.seconds() * 1e6).round() / 1e6, self.message())
    }
}

impl std::error::Error for SampleError {}
