//! Clips as values: [`Anim`] and its algebra.

mod combine;
mod copies;
mod crossings;
mod curve;
mod focus;
mod instant;
mod length;
mod marker_walk;
mod markers;
mod marks;
mod memo;
mod mix;
mod outline;
mod particle_markers;
mod readings;
mod sampler;
mod seams;
mod sequence;
mod time;
mod warp;

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering},
    },
};

pub(crate) use self::{
    copies::CopyId,
    particle_markers::{Life, MarkerTrack, ParticleMarkers},
    readings::Readings,
};
pub use self::{
    curve::{Curve, CurveError},
    focus::Focus,
    instant::Instant,
    length::{Cycle, Length},
    markers::{Marker, MarkerError},
    mix::Mix,
    sampler::{Cancel, SampleError, Sampler},
    time::{Time, TimeError},
};
use self::{
    marks::Marks,
    outline::{Form, Outline},
};
use crate::stack;

/// The red zone of the stack holds many more levels of sampling than this.
const LEVELS_BETWEEN_CHECKS: u32 = 16;

/// Any value that a clip can hold.
pub trait Animatable: Clone + Send + Sync + 'static {}
impl<T: Clone + Send + Sync + 'static> Animatable for T {}

/// A clip: a [`Length`] and a pure function of time.
///
/// Before 0 a clip shows its first value, and from its end on its last. Cloning is cheap, and every
/// combinator leaves its inputs as they were.
///
/// ```
/// use flipwire_graph::{Anim, Curve, Time};
///
/// let rise = Anim::tween(0.0, 10.0, Time::ONE, Curve::LINEAR)?;
/// let bounce = rise.ease("quad_out".parse()?)?.ping_pong()?.looped();
///
/// assert_eq!(bounce.at(0.5)?, 7.5);
/// assert_eq!(bounce.at(1001.5)?, 7.5);
/// assert_eq!(bounce.length().to_string(), "2 s loop");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Anim<T>(Arc<Node<T>>);

type SampleFn<T> = dyn Fn(Instant, &mut Sampler) -> Result<T, SampleError> + Send + Sync;

struct Node<T> {
    serial: u64,
    outline: Arc<Outline>,
    /// The outline's length as a float, which is infinite if endless.
    duration_seconds: f64,
    /// How many clips were built from this one. Above 1, its samples are worth remembering.
    users: AtomicU32,
    body: Body<T>,
}

enum Body<T> {
    Constant(T),
    /// `None` only while the node is being dropped.
    Function(Option<Box<SampleFn<T>>>),
}

impl<T: Animatable> Anim<T> {
    /// A value of length 0.
    pub fn still(value: T) -> Self {
        Self::with_body(Outline::new(Length::STILL, Form::Constant), Body::Constant(value))
    }

    /// The clip that adds nothing to a [concat](Self::concat) or a [stack](Anim::stack).
    pub fn empty() -> Self
    where
        T: Default,
    {
        Self::with_body(Outline::new(Length::STILL, Form::Empty), Body::Constant(T::default()))
    }

    /// A clip from a pure function of the seconds, which run from 0 to `duration`.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Time};
    /// let fall = Anim::from_fn(Time::from(2), |t| 5.0 * t * t)?;
    /// assert_eq!(fall.at(9.0)?, 20.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_fn(
        duration: Time,
        value: impl Fn(f64) -> T + Send + Sync + 'static,
    ) -> Result<Self, TimeError> {
        Ok(Self::smooth(Length::Finite(duration.not_negative()?), move |at| value(at.seconds)))
    }

    /// An endless clip with no known period, from a pure function of the seconds.
    pub fn endless(value: impl Fn(f64) -> T + Send + Sync + 'static) -> Self {
        Self::smooth(Length::Endless(None), move |at| value(at.seconds))
    }

    /// How long the clip lasts and, if it is endless, how it repeats.
    pub fn length(&self) -> Length {
        self.0.outline.length
    }

    /// The value at an instant. To sample many, reuse a [`Sampler`].
    pub fn at(&self, at: impl Into<Instant>) -> Result<T, SampleError> {
        Sampler::default().sample(self, at)
    }

    /// For a clip that changes only in steps, the times strictly between `start` and `end` at which it may.
    ///
    /// `None` if the clip moves smoothly, or has more steps there than an export could hold.
    pub fn cuts(&self, start: Time, end: Time) -> Option<Vec<Time>> {
        self.0.outline.cuts(start, end)
    }

    pub(crate) fn smooth(length: Length, value: impl Fn(Instant) -> T + Send + Sync + 'static) -> Self {
        let form = if length == Length::STILL { Form::Constant } else { Form::Smooth };
        Self::new(Outline::new(length, form), move |at, _| Ok(value(at)))
    }

    /// `sample` only ever sees instants inside the outline's length.
    fn new(
        outline: Arc<Outline>,
        sample: impl Fn(Instant, &mut Sampler) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        Self::with_body(outline, Body::Function(Some(Box::new(sample))))
    }

    fn with_body(outline: Arc<Outline>, body: Body<T>) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Node {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            duration_seconds: outline.length.finite().map_or(f64::INFINITY, Time::seconds),
            outline,
            users: AtomicU32::new(0),
            body,
        }))
    }

    /// A handle for a new clip to sample this one through.
    pub(crate) fn part(&self) -> Self {
        self.0.users.fetch_add(1, Ordering::Relaxed);
        self.clone()
    }

    fn outline(&self) -> Arc<Outline> {
        self.0.outline.clone()
    }

    /// The value, if it is known never to change.
    pub(crate) fn constant(&self) -> Option<&T> {
        if let Body::Constant(value) = &self.0.body { Some(value) } else { None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.0.outline.form, Form::Empty)
    }

    /// Samples as part of a larger sample.
    // Out of line, every call would copy the instant and the value through memory.
    #[inline(always)]
    pub(crate) fn evaluate(&self, at: Instant, sampler: &mut Sampler) -> Result<T, SampleError> {
        let node = &*self.0;
        sampler.steps += 1;
        let sample = match &node.body {
            Body::Constant(value) => return Ok(value.clone()),
            Body::Function(sample) => sample.as_ref().ok_or_else(dropped)?,
        };
        sampler.count_steps(0)?;
        let (at, depth) = (at.clamped(node.duration_seconds), sampler.depth);
        sampler.depth += 1;
        let value = if depth.is_multiple_of(LEVELS_BETWEEN_CHECKS) || node.users.load(Ordering::Relaxed) > 1 {
            node.sample_with_care(sample, at, sampler)
        } else {
            sample(at, sampler)
        };
        sampler.depth = depth;
        value
    }
}

#[cold]
fn dropped() -> SampleError {
    SampleError::new("the clip has been dropped")
}

impl<T: Animatable> Node<T> {
    /// Makes room on the stack, and remembers the value if several clips will ask for it.
    #[inline(never)]
    fn sample_with_care(
        &self,
        sample: &SampleFn<T>,
        at: Instant,
        sampler: &mut Sampler,
    ) -> Result<T, SampleError> {
        stack::with_room(|| match self.users.load(Ordering::Relaxed) {
            ..=1 => sample(at, sampler),
            _ => sampler.memoized(self.serial, at, |sampler| sample(at, sampler)),
        })
    }
}

impl<T> Drop for Node<T> {
    fn drop(&mut self) {
        if let Body::Function(sample) = &mut self.body {
            stack::with_room(|| drop(sample.take()));
        }
    }
}

impl<T> Clone for Anim<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Anim<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Anim({})", self.0.outline.length)
    }
}

impl<T: Animatable> From<T> for Anim<T> {
    fn from(value: T) -> Self {
        Self::still(value)
    }
}
