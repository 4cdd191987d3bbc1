//! All that a live clip reads beside the time.

use std::sync::Arc;

use super::{
    Between, CellId, Control, ControlValue, Machine, Program, machine::Run, memory::STEP_SECONDS,
    program::Place,
};
use crate::SampleError;

/// The controls, the machines and the memories of a live clip, at one instant of its own clock.
///
/// A [`Playback`](super::Playback) gives one, and a [`Sampler`](crate::Sampler::set_moment) reads clips in it.
#[derive(Clone)]
pub struct Moment(pub(super) Arc<State>);

#[derive(Clone)]
pub(super) struct State {
    pub(super) program: Arc<Program>,
    pub(super) seconds: f64,
    pub(super) has_started: bool,
    pub(super) controls: Vec<Held>,
    pub(super) machines: Vec<Run>,
    /// How many steps the memories have begun, and their numbers at each end of the last.
    pub(super) steps: u32,
    pub(super) before: Vec<f64>,
    pub(super) after: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    /// Of a trigger, how often it has been fired.
    pub(super) value: ControlValue,
    pub(super) fired_at: f64,
}

impl Moment {
    pub(super) fn new(program: Arc<Program>) -> Self {
        let at_start = |control: &Arc<Control>| Held { value: control.start, fired_at: f64::NEG_INFINITY };
        Self(Arc::new(State {
            seconds: 0.0,
            has_started: false,
            controls: program.controls.iter().map(at_start).collect(),
            machines: program.machines.iter().map(|wired| Run::new(&wired.machine)).collect(),
            steps: 0,
            before: vec![0.0; program.memory_len()],
            after: vec![0.0; program.memory_len()],
            program,
        }))
    }

    /// How long the clip has been running.
    pub fn seconds(&self) -> f64 {
        self.0.seconds
    }

    /// What a control holds. For a trigger, that is how often it has been fired.
    pub fn value(&self, control: &str) -> Option<ControlValue> {
        self.held(Control::key(control)).map(|held| held.value)
    }

    /// The name of the current state of the `states` node with this id.
    pub fn state(&self, node: &str) -> Option<&str> {
        let mut machines = self.0.program.machines.iter().zip(&self.0.machines);
        let (wired, run) = machines.find(|(wired, _)| *wired.node == *node)?;
        Some(&wired.machine.states[run.current.state].name)
    }

    #[inline]
    pub(super) fn held(&self, key: u64) -> Option<&Held> {
        self.0.controls.get(self.0.program.control(key)?)
    }

    #[inline]
    pub(super) fn run_of(&self, machine: &Machine) -> Result<&Run, SampleError> {
        match self.0.program.cell(machine.id) {
            Some(Place::Machine(place)) => Ok(&self.0.machines[place]),
            _ => Err(foreign()),
        }
    }

    pub(super) fn memory(&self, id: CellId) -> Result<Between<'_>, SampleError> {
        match self.0.program.cell(id) {
            Some(Place::Memory(place)) => Ok(self.0.between(place, self.0.seconds)),
            _ => Err(foreign()),
        }
    }
}

impl State {
    /// A memory's numbers at an instant of the last step.
    pub(super) fn between(&self, place: usize, seconds: f64) -> Between<'_> {
        let range = &self.program.memories[place].1;
        let share = 1.0 - (self.next_step_seconds() - seconds) / STEP_SECONDS;
        Between {
            before: &self.before[range.clone()],
            after: &self.after[range.clone()],
            share: share.clamp(0.0, 1.0),
        }
    }

    pub(super) fn next_step_seconds(&self) -> f64 {
        f64::from(self.steps) / STEP_SECONDS.recip().round()
    }
}

#[cold]
fn foreign() -> SampleError {
    SampleError::new("this live clip is no part of the one that is running")
}
