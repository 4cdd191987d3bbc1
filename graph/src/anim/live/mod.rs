//! Clips that answer a game. They are pure functions too: of time, and of the history of their controls.
//!
//! A live clip holds no state. It knows its [`Sources`], which are controls, machines and memories, and reads them
//! from the [`Moment`] that it is sampled in. A [`Runner`] moves a moment forward in time. An [`Instance`] is a runner
//! that a game feeds, and a [`Playback`] is one that a [`Take`] feeds, with checkpoints so that it can be sought.

mod ahead;
mod condition;
mod control;
mod cues;
mod instance;
mod listener;
mod machine;
mod memory;
mod moment;
mod playback;
mod program;
mod runner;
mod sources;
mod take;
mod timetable;

pub(crate) use self::{
    ahead::Settling,
    cues::{Cues, MarkerSenders},
    machine::{Machine, MachineState, Rule},
    memory::{Between, Inputs, Law, Memory, STEP_SECONDS},
    program::Program,
    runner::Runner,
    sources::Sources,
    take::{Change, Event},
};
pub use self::{
    condition::{Comparison, Condition, ConditionError, Term},
    control::{Control, ControlError, ControlKind, ControlValue},
    instance::Instance,
    listener::HeardMarker,
    moment::Moment,
    playback::Playback,
    runner::StateChange,
    take::Take,
};
use super::instant::TOLERANCE_SECONDS as SAME_SECONDS;

/// Work is spared only up to this long before it is due, which is more than any rounding.
const MARGIN_SECONDS: f64 = 1e-5;

/// Tells one machine or memory from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellId(u64);

impl CellId {
    pub(crate) fn new() -> Self {
        static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        Self(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    }
}
