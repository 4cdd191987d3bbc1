//! How a game's player makes a clip that cannot be baked.
//!
//! A node that may be live in a player describes its result as an [`Operation`] on its inputs. A live clip with none
//! cannot be exported as a mesh. `docs/mesh-format.md` says what each [`Code`] does.

use std::{
    any::{Any, TypeId},
    convert::Infallible,
    sync::{Arc, LazyLock},
};

use kurbo::Vec2;

use super::{Anim, Animatable, Control, Cues, Curve, Machine, Parts, Retiming, Time};
use crate::{Color, Path, Picture, Pose, SampleError, Value, label::Label, value::ClipValue};

/// What a player does in one step of a program. Its number in a file is its place here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the manual's page on the format describes each")]
pub enum Code {
    Constant,
    Keys,
    Control,
    Calculate,
    Gather,
    Mix,
    Choose,
    Seek,
    Machine,
    Show,
    Spring,
    Integrate,
    Chain,
    Follow,
    Aim,
    Adjust,
    Overlay,
    Reach,
    Joint,
    Baked,
    Stack,
    Place,
    Digits,
    Slice,
    Ribbon,
    Puppet,
    Cues,
    Playhead,
}

/// The sums that [`Code::Calculate`] does, by their numbers in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sum {
    Add,
    Subtract,
    Multiply,
    Divide,
    Least,
    Greatest,
    /// The direction of (a, b), in degrees.
    Heading,
}

/// Makes of a fixed picture what an operation needs in order to bend it.
pub(crate) type Restyle = Arc<dyn Fn(Picture) -> Result<Picture, SampleError> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Operation(pub(crate) Arc<Kind>);

pub(crate) enum Kind {
    /// Baked if it is fixed, and else made by its own operation.
    Clip(Value),
    /// A fixed clip that no wire could carry.
    Numbers(Anim<Vec<f64>>),
    Run {
        code: Code,
        inputs: Vec<Operation>,
        numbers: Vec<f64>,
    },
    Control(Arc<Control>),
    Machine(Arc<Machine>),
    Cues(Arc<Cues>),
    /// What a node gives.
    Named(Label, Operation),
    /// Its fixed parts are baked with their time changed.
    Retimed(Arc<Retiming>, Operation),
    /// It runs on the instance's clock, whatever reads it.
    Untimed(Operation),
    /// The operation that reads it sets its clock.
    OwnClock(Operation),
    /// Its fixed pictures are restyled before they are baked. Each is then one image, if it `is_face`.
    Restyled {
        restyle: Restyle,
        is_face: bool,
        art: Operation,
    },
    /// Art whose flipbooks show the frame that a bone of the pose chooses.
    Framed {
        art: Operation,
        pose: Operation,
        bone: usize,
    },
    /// It is described only when it is exported.
    Deferred(LazyLock<Operation, Box<dyn FnOnce() -> Operation + Send>>),
    /// No player can make it. The text reads on from the node's name.
    Obstacle(&'static str),
}

/// Why a live clip with no operation cannot be exported.
pub(crate) const NOT_IN_PLAYERS: &str = "cannot be live in a game's player; use it before the live nodes. If a control \
    should change it, animate it from 0 to 1 and drive that with `remap`, which scrubs a clip";

impl From<Kind> for Operation {
    fn from(kind: Kind) -> Self {
        Self(Arc::new(kind))
    }
}

impl From<f64> for Operation {
    fn from(number: f64) -> Self {
        Self::constant([number])
    }
}

impl<T: Animatable> From<&Anim<T>> for Operation {
    fn from(clip: &Anim<T>) -> Self {
        fn wrapped<T: ClipValue>(clip: &dyn Any) -> Option<Value> {
            clip.downcast_ref::<Anim<T>>().cloned().map(T::wrap)
        }
        let types = [
            wrapped::<f64>,
            wrapped::<Vec2>,
            wrapped::<Color>,
            wrapped::<Path>,
            wrapped::<Pose>,
            wrapped::<Picture>,
        ];
        let value = types.into_iter().find_map(|wrapped| wrapped(clip));
        value.map_or(Kind::Obstacle(NOT_IN_PLAYERS), Kind::Clip).into()
    }
}

impl Operation {
    pub(crate) fn new(
        code: Code,
        inputs: impl IntoIterator<Item = Self>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> Self {
        Kind::Run { code, inputs: inputs.into_iter().collect(), numbers: numbers.into_iter().collect() }
            .into()
    }

    pub(crate) fn constant(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::new(Code::Constant, [], numbers)
    }

    /// Number by number. One number goes with each of the other's.
    pub(crate) fn with(self, sum: Sum, other: impl Into<Self>) -> Self {
        Self::new(Code::Calculate, [self, other.into()], [f64::from(sum as u8)])
    }

    pub(crate) fn clamped(self, least: f64, most: f64) -> Self {
        let bounds = [(Sum::Greatest, least), (Sum::Least, most)];
        let finite = bounds.into_iter().filter(|(_, bound)| bound.is_finite());
        finite.fold(self, |value, (sum, bound)| value.with(sum, bound))
    }

    /// Those of its numbers that lie at these places.
    pub(crate) fn picked(&self, places: impl IntoIterator<Item = usize>) -> Self {
        Self::gather(places.into_iter().map(|place| (self.clone(), place)))
    }

    /// The numbers of several values, each given with its size, in a row.
    pub(crate) fn joined(values: impl IntoIterator<Item = (Self, usize)>) -> Self {
        Self::gather(
            values.into_iter().flat_map(|(value, size)| (0..size).map(move |place| (value.clone(), place))),
        )
    }

    fn gather(picks: impl Iterator<Item = (Self, usize)>) -> Self {
        let (inputs, places): (Vec<_>, Vec<_>) = picks.map(|(value, place)| (value, place as f64)).unzip();
        Self::new(Code::Gather, inputs, places)
    }

    /// Mixes as values of `T` do. Pictures fade as states do.
    pub(crate) fn mixed<T: Animatable>(self, other: impl Into<Self>, amount: impl Into<Self>) -> Self {
        Self::new(Code::Mix, [self, other.into(), amount.into()], [mixing_of::<T>()])
    }

    /// The option at its own value, rounded down. There is at least one.
    pub(crate) fn choosing(self, options: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Code::Choose, [self].into_iter().chain(options), [])
    }

    /// A clip at as many seconds as its own value says, which go round in `period`.
    pub(crate) fn seeking(self, clip: impl Into<Self>, period: Option<f64>) -> Self {
        Self::new(Code::Seek, [self, Kind::OwnClock(clip.into()).into()], [period.unwrap_or_default()])
    }

    /// As [`Curve::at`] of it.
    pub(crate) fn eased(self, curve: Curve) -> Self {
        if curve == Curve::LINEAR {
            return self;
        }
        let beyond = self.clone().with(Sum::Subtract, self.clone().clamped(0.0, 1.0));
        self.seeking(Self::easing(curve), None).with(Sum::Add, beyond)
    }

    /// A curve, as a clip of one second.
    pub(crate) fn easing(curve: Curve) -> Self {
        (&Anim::progress(Time::ONE, curve).unwrap_or_else(|_| Anim::still(1.0))).into()
    }

    /// Read on the instance's clock, whatever reads it.
    pub(crate) fn at_instance_time(self) -> Self {
        Self::new(Code::Integrate, [1.0.into()], [0.0, f64::INFINITY]).seeking(self, None).untimed()
    }

    /// For a memory, and what reads no clock but through one.
    pub(crate) fn untimed(self) -> Self {
        Kind::Untimed(self).into()
    }

    /// It as it was at the start of each step: a spring with no lag.
    pub(crate) fn stepped(self) -> Self {
        Self::new(Code::Spring, [self], [0.0; 4]).untimed()
    }

    pub(crate) fn retimed(self, retiming: Retiming) -> Self {
        Kind::Retimed(Arc::new(retiming), self).into()
    }

    /// A picture moved by the seven numbers of `parts`, and tinted.
    pub(crate) fn placed(self, parts: Self, tint: Self) -> Self {
        Self::new(Code::Place, [self, parts, tint], [-1.0])
    }

    pub(crate) fn tinted(self, tint: impl Into<Self>) -> Self {
        self.placed(Self::constant(Self::UNMOVED), tint.into())
    }

    /// The position, rotation, scale and pivot that change nothing.
    pub(crate) const UNMOVED: [f64; 7] = [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0];
}

/// The number by which a player knows how values of a type mix.
pub(crate) fn mixing_of<T: Animatable>() -> f64 {
    let special = [TypeId::of::<Color>(), TypeId::of::<Pose>(), TypeId::of::<Picture>()];
    special.iter().position(|own| *own == TypeId::of::<T>()).map_or(0.0, |place| place as f64 + 1.0)
}

impl<T: Animatable> Anim<T> {
    /// Says how a player makes the clip, which matters if it is live or shows a rig.
    pub(crate) fn played_as(self, describe: impl FnOnce() -> Operation) -> Self {
        let Ok(clip) = self.try_played_as(|| Ok::<_, Infallible>(describe()));
        clip
    }

    pub(crate) fn try_played_as<E>(self, describe: impl FnOnce() -> Result<Operation, E>) -> Result<Self, E> {
        if !self.is_live() && !self.node.has_rig {
            return Ok(self);
        }
        let operation = describe()?;
        let mut own = self.unshared();
        if let Some(node) = Arc::get_mut(&mut own.node) {
            node.operation = Some(operation);
        }
        Ok(own)
    }

    /// As [`played_as`](Self::played_as), for what is better baked while it is fixed, rig and all.
    pub(crate) fn played_live_as(self, describe: impl FnOnce() -> Operation) -> Self {
        if self.is_live() { self.played_as(describe) } else { self }
    }

    /// Says that a player makes it as it does `other`, whose values it has.
    pub(crate) fn played_like(self, other: &Self) -> Self {
        if other.is_live() || other.node.operation.is_some() { self.played_as(|| other.into()) } else { self }
    }

    pub(crate) fn with_rig(self) -> Self {
        let mut own = self.unshared();
        if let Some(node) = Arc::get_mut(&mut own.node) {
            node.has_rig = true;
        }
        own
    }

    /// Whether a puppet lies upstream.
    pub(crate) fn has_rig(&self) -> bool {
        self.node.has_rig
    }

    pub(crate) fn operation(&self) -> Option<&Operation> {
        self.node.operation.as_ref()
    }

    /// Whether, if it is not live, it is known to be the same at every instant.
    pub(crate) fn holds_still(&self) -> bool {
        !self.node.depends.on_time
    }

    /// A clip that has just been made is not shared, and is used as it is.
    fn unshared(mut self) -> Self {
        if Arc::get_mut(&mut self.node).is_some() {
            return self;
        }
        let mut parts = Parts::default();
        let part = parts.add(&self);
        Self::retimed(self.outline(), parts, part, |at| at)
    }
}
