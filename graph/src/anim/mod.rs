//! Clips as values: [`Anim`] and its algebra.

mod clock;
mod columns;
mod combine;
mod context;
mod copies;
mod crossings;
mod curve;
mod flipbook;
mod focus;
mod function;
mod instant;
mod kept;
mod length;
mod lineage;
mod live;
mod marker_walk;
mod markers;
mod marks;
mod memo;
mod mix;
mod operation;
mod outline;
mod part;
mod particle_markers;
mod readings;
mod retiming;
mod sampler;
mod seams;
mod sequence;
mod time;
mod tracer;
mod warp;

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering},
    },
};

pub use self::{
    clock::{Bend, Clock, Timing},
    curve::{Curve, CurveError},
    focus::Focus,
    instant::Instant,
    kept::KeptStacks,
    length::{Cycle, Length},
    live::{
        Comparison, Condition, ConditionError, Control, ControlError, ControlKind, ControlValue, HeardMarker,
        Instance, Moment, Playback, StateChange, Take, Term,
    },
    markers::{Marker, MarkerError},
    mix::Mix,
    operation::Code,
    sampler::{Cancel, SampleError, Sampler},
    time::{Time, TimeError},
};
pub(crate) use self::{
    columns::{Batch, Model, Placing},
    context::{Context, Depends},
    copies::CopyId,
    flipbook::PickFrame,
    function::Function,
    lineage::{Lineage, Plug},
    live::{
        Between, CellId, Change, Cues, Event, Inputs, Law, Machine, MachineState, Memory, Program, Rule,
        STEP_SECONDS, Settling, Sources,
    },
    operation::{Kind, NOT_IN_PLAYERS, Operation, Restyle, Sum, mixing_of},
    part::{Part, Parts},
    particle_markers::{Life, MarkerTrack, ParticleMarkers},
    readings::{Jump, Readings},
    retiming::Retiming,
};
use self::{
    function::{Opaque, Routed},
    marks::{MarkerRule, Marks},
    outline::{Form, Outline},
};
use crate::stack;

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
pub struct Anim<T> {
    node: Arc<Node<T>>,
    /// Not in the node, as each reader of a clip tags it as a wire of its own.
    lineage: Lineage,
}

struct Node<T> {
    serial: u64,
    outline: Arc<Outline>,
    /// The outline's length as a float, which is infinite if endless.
    duration_seconds: f64,
    depends: Depends,
    sources: Sources,
    /// Whether a puppet lies upstream.
    has_rig: bool,
    /// How a game's player makes it, if that is known and could be needed.
    operation: Option<Operation>,
    /// How many living clips have this one as a [`Part`]. Above 1, its samples are worth remembering.
    users: AtomicU32,
    body: Body<T>,
}

enum Body<T> {
    Constant(T),
    /// `None` only while the node is being dropped.
    Function(Option<Box<dyn Function<T>>>),
}

impl<T: Animatable> Anim<T> {
    /// A value of length 0.
    pub fn still(value: T) -> Self {
        Self::folded(Outline::new(Length::STILL, Form::Constant), Lineage::default(), value)
    }

    /// The clip that adds nothing to a [concat](Self::concat) or a [stack](Anim::stack).
    pub fn empty() -> Self
    where
        T: Default,
    {
        Self::folded(Outline::new(Length::STILL, Form::Empty), Lineage::default(), T::default())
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
        self.node.outline.length
    }

    /// Whether a control or a state machine lies upstream. Sampled by itself, such a clip plays as it does while no
    /// control changes. An [`Instance`] or a [`Take`] changes them.
    pub fn is_live(&self) -> bool {
        self.sources().exist()
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.node.sources
    }

    /// The same clip, said to read these too, as a script's closure may.
    pub(crate) fn drawing_on(&self, sources: &Sources) -> Self {
        if !sources.exist() {
            return self.clone();
        }
        let mut parts = Parts::default();
        parts.draw_on(sources);
        let part = parts.add(self);
        Self::retimed(self.outline(), parts, part, |at| at)
    }

    /// A number that only the clip's clones share, in this process. A [`Compiler`](crate::Compiler) gives the same
    /// clip again for as long as nothing that it is made from changes.
    pub fn id(&self) -> u64 {
        self.node.serial
    }

    /// The value at an instant. To sample many, reuse a [`Sampler`].
    pub fn at(&self, at: impl Into<Instant>) -> Result<T, SampleError> {
        Sampler::default().sample(self, at)
    }

    /// For a clip that changes only in steps, the times strictly between `start` and `end` at which it may.
    ///
    /// `None` if the clip moves smoothly, or has more steps there than an export could hold.
    pub fn cuts(&self, start: Time, end: Time) -> Option<Vec<Time>> {
        self.node.outline.cuts(start, end)
    }

    pub(crate) fn smooth(length: Length, value: impl Fn(Instant) -> T + Send + Sync + 'static) -> Self {
        Self::sampling(length, Parts::reading(Depends::TIME), move |at, _| Ok(value(at)))
    }

    /// A clip that reads its parts at instants of its own choosing.
    pub(crate) fn sampling(
        length: Length,
        parts: Parts,
        sample: impl Fn(Instant, &mut Sampler) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        let form = if length == Length::STILL { Form::Constant } else { Form::Smooth };
        Self::new(Outline::new(length, form), parts, sample)
    }

    /// `sample` only ever sees instants inside the outline's length.
    fn new(
        outline: Arc<Outline>,
        parts: Parts,
        sample: impl Fn(Instant, &mut Sampler) -> Result<T, SampleError> + Send + Sync + 'static,
    ) -> Self {
        Self::of(outline, parts, Box::new(Opaque(sample)))
    }

    /// Shows `part` at the instants that `when` gives.
    fn retimed(
        outline: Arc<Outline>,
        parts: Parts,
        part: Part<T>,
        when: impl Fn(Instant) -> Instant + Send + Sync + 'static,
    ) -> Self {
        let route = move |at, _: &Sampler| (0, when(at));
        Self::of(outline, parts, Box::new(Routed { parts: [part], route }))
    }

    fn of(outline: Arc<Outline>, mut parts: Parts, function: Box<dyn Function<T>>) -> Self {
        let on_time = parts.depends.on_time && outline.length != Length::STILL;
        let depends = Depends { on_time, ..parts.depends };
        let sources = Sources::all(std::mem::take(&mut parts.sources));
        Self {
            node: Node::new(outline, depends, sources, parts.has_rig, Body::Function(Some(function))),
            lineage: parts.lineage(),
        }
    }

    /// A clip whose one value was worked out as it was built.
    fn folded(outline: Arc<Outline>, lineage: Lineage, value: T) -> Self {
        Self {
            node: Node::new(outline, Depends::NOTHING, Sources::default(), false, Body::Constant(value)),
            lineage,
        }
    }

    fn outline(&self) -> Arc<Outline> {
        self.node.outline.clone()
    }

    /// The value, if it is known never to change.
    pub(crate) fn constant(&self) -> Option<&T> {
        if let Body::Constant(value) = &self.node.body { Some(value) } else { None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.node.outline.form, Form::Empty)
    }
}

impl<T> Node<T> {
    fn new(
        outline: Arc<Outline>,
        depends: Depends,
        sources: Sources,
        has_rig: bool,
        body: Body<T>,
    ) -> Arc<Self> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            duration_seconds: outline.length.finite().map_or(f64::INFINITY, Time::seconds),
            outline,
            depends,
            sources,
            has_rig,
            operation: None,
            users: AtomicU32::new(0),
            body,
        })
    }
}

impl<T> Drop for Node<T> {
    fn drop(&mut self) {
        if let Body::Function(sample) = &mut self.body {
            stack::with_room(|| drop((sample.take(), self.operation.take())));
        }
    }
}

impl<T> Clone for Anim<T> {
    fn clone(&self) -> Self {
        Self { node: self.node.clone(), lineage: self.lineage.clone() }
    }
}

impl<T> fmt::Debug for Anim<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Anim({})", self.node.outline.length)
    }
}

impl<T: Animatable> From<T> for Anim<T> {
    fn from(value: T) -> Self {
        Self::still(value)
    }
}
