//! Moves a live clip forward in time.
//!
//! Time is cut wherever a state's clip ends or a step begins, and each of those is worked out at its own instant. So
//! the result is the same however the caller divides the time.

use std::sync::Arc;

use super::{
    Change, ControlValue, HeardMarker, Moment, Program, SAME_SECONDS,
    listener::{MarkerListener, Stretch, tidy},
    machine::HeldControls,
    moment::State,
};
use crate::{Anim, Animatable, Cancel, SampleError, Sampler, limits};

/// A machine has entered a state, or begun in it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateChange {
    /// The id of the `states` node, or empty if a script made it.
    pub node: Arc<str>,
    /// The name of the state.
    pub state: Arc<str>,
    /// The place in the node's list of each transition that led there.
    pub transitions: Vec<usize>,
    /// When, on the instance's clock.
    pub seconds: f64,
}

pub(crate) struct Runner {
    pub(super) moment: Moment,
    /// For each control, what waits to be applied.
    waiting: Vec<Waiting>,
    has_waiting: bool,
    heard_until: f64,
    quiet_until: f64,
    /// How often a control has changed or a machine has looked.
    pub(super) version: u64,
    pub(super) heard: Vec<HeardMarker>,
    pub(super) changes: Vec<StateChange>,
    /// Whether those two are kept.
    pub(super) listens: bool,
    /// The ends and the steps that have been worked out.
    pub(super) ticks: u64,
    pub(super) sampler: Sampler,
    /// For each machine and then each memory, a mark for the pass that is going on.
    visited: Vec<bool>,
    has_entered: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Waiting {
    value: Option<ControlValue>,
    firings: u32,
}

impl Runner {
    pub(crate) fn new(program: Arc<Program>) -> Self {
        Self::from(Moment::new(program))
    }

    pub(crate) fn with_cancel(mut self, cancel: &Cancel) -> Self {
        self.sampler = Sampler::with_cancel(cancel.clone());
        self
    }

    pub(super) fn program(&self) -> &Arc<Program> {
        &self.moment.0.program
    }

    /// Keeps a change, which must suit the control, until the runner next moves.
    #[inline]
    pub(super) fn queue(&mut self, control: usize, change: Change) {
        let waiting = &mut self.waiting[control];
        match change {
            Change::Set(value)
                if waiting.value.is_none() && self.moment.0.controls[control].value == value =>
            {
                return;
            }
            Change::Set(value) => waiting.value = Some(value),
            Change::Fire => waiting.firings = waiting.firings.saturating_add(1),
        }
        self.has_waiting = true;
    }

    /// What a control will hold once the changes that wait have been applied.
    pub(super) fn waiting_value(&self, control: usize) -> ControlValue {
        self.waiting[control].value.unwrap_or(self.moment.0.controls[control].value)
    }

    /// Applies the changes that wait, and then runs on to `end`.
    pub(crate) fn run_to(&mut self, end: f64) -> Result<(), SampleError> {
        self.run_at_most(end, u64::MAX).map(drop)
    }

    /// As [`run_to`](Self::run_to), but gives up once `most_ticks` have been counted. Returns whether it got there.
    #[inline]
    pub(super) fn run_at_most(&mut self, end: f64, most_ticks: u64) -> Result<bool, SampleError> {
        self.settle()?;
        loop {
            let state = &self.moment.0;
            let next_end = state.machines.iter().map(|run| run.next_end).fold(f64::INFINITY, f64::min);
            let next_step = if state.after.is_empty() { f64::INFINITY } else { state.next_step_seconds() };
            // A step waits until time moves past its start, as a control may still change there.
            let is_step_due = next_step < end - SAME_SECONDS;
            let is_end_due =
                next_end <= end + SAME_SECONDS && !(is_step_due && next_step < next_end - SAME_SECONDS);
            if !is_end_due && !is_step_due {
                return self.move_to(end).map(|()| true);
            } else if self.ticks >= most_ticks {
                return Ok(false);
            } else if self.sampler.cancel_flag().is_cancelled() {
                return Err(SampleError::cancelled());
            }
            self.ticks += 1;
            if is_end_due { self.pass_ends(next_end)? } else { self.step(next_step)? }
        }
    }

    /// The value of a clip now.
    #[inline]
    pub(crate) fn sample<T: Animatable>(&mut self, clip: &Anim<T>) -> Result<T, SampleError> {
        self.settle()?;
        self.sampler.sample_in(&self.moment, clip)
    }

    /// Applies the changes that wait, together, and gives each machine that they concern its look.
    #[inline]
    pub(super) fn settle(&mut self) -> Result<(), SampleError> {
        if self.has_waiting || !self.moment.0.has_started { self.apply_changes() } else { Ok(()) }
    }

    fn apply_changes(&mut self) -> Result<(), SampleError> {
        self.version += 1;
        let state = Arc::make_mut(&mut self.moment.0);
        let is_first = !std::mem::replace(&mut state.has_started, true);
        for (held, waiting) in state.controls.iter_mut().zip(&mut self.waiting) {
            waiting.value = waiting.value.filter(|value| *value != held.value);
            held.value = waiting.value.unwrap_or(held.value);
            if waiting.firings > 0 {
                held.value = (held.value.number() + f64::from(waiting.firings)).into();
                held.fired_at = state.seconds;
            }
        }
        let has_changed =
            |control: &usize| self.waiting[*control].value.is_some() || self.waiting[*control].firings > 0;
        for place in 0..state.machines.len() {
            self.has_entered[place] = (is_first
                || state.program.machines[place].controls.iter().any(has_changed))
                && look(state, place, state.seconds, is_first, self.listens.then_some(&mut self.changes));
        }
        self.waiting.fill(Waiting::default());
        self.has_waiting = false;
        if state.steps == 0 {
            self.advance_memories(true)?;
        }
        self.listen(Stretch::Beginnings { is_first })
    }

    fn pass_ends(&mut self, seconds: f64) -> Result<(), SampleError> {
        self.version += 1;
        self.move_to(seconds)?;
        let state = Arc::make_mut(&mut self.moment.0);
        for place in 0..state.machines.len() {
            let end = state.machines[place].next_end;
            self.has_entered[place] = false;
            if end <= seconds + SAME_SECONDS {
                state.machines[place]
                    .count_end()
                    .map_err(|error| racing(error, &state.program.machines[place].node))?;
                self.has_entered[place] =
                    look(state, place, end, false, self.listens.then_some(&mut self.changes));
            }
        }
        self.listen(Stretch::Beginnings { is_first: false })
    }

    fn step(&mut self, seconds: f64) -> Result<(), SampleError> {
        self.move_to(seconds)?;
        // Every memory now shows its `before`, so it does not matter which of them have stepped yet.
        let state = Arc::make_mut(&mut self.moment.0);
        state.before.copy_from_slice(&state.after);
        state.steps =
            state.steps.checked_add(1).ok_or_else(|| SampleError::new("the clip has run for over a year"))?;
        self.advance_memories(false)
    }

    fn advance_memories(&mut self, is_start: bool) -> Result<(), SampleError> {
        if self.program().memories.is_empty() {
            return Ok(());
        }
        let program = self.moment.0.program.clone();
        for (memory, range) in &program.memories {
            self.sampler.context.copy = memory.copy;
            let advanced = memory.law.advance(&mut self.sampler, &mut self.moment, range.clone(), is_start);
            self.sampler.context.copy = Default::default();
            advanced?;
        }
        Ok(())
    }

    #[inline]
    fn move_to(&mut self, seconds: f64) -> Result<(), SampleError> {
        if seconds != self.moment.0.seconds {
            Arc::make_mut(&mut self.moment.0).seconds = seconds;
        }
        let from = self.heard_until;
        self.heard_until = from.max(seconds);
        if seconds > from && seconds >= self.quiet_until {
            self.listen(Stretch::Between(from, seconds))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn listen(&mut self, stretch: Stretch) -> Result<(), SampleError> {
        let state = &*self.moment.0;
        if !self.listens || !state.program.cues.exist() {
            return Ok(());
        }
        let first_new = self.heard.len();
        self.visited.fill(false);
        let mut listener = MarkerListener {
            state,
            stretch,
            has_entered: &self.has_entered,
            visited: &mut self.visited,
            heard: &mut self.heard,
            quiet_until: f64::INFINITY,
        };
        listener.hear_clip(&state.program.cues)?;
        self.quiet_until = listener.quiet_until;
        if self.heard.len() > first_new {
            tidy(&mut self.heard, first_new);
            limits::MARKERS.check(self.heard.len())?;
        }
        Ok(())
    }
}

impl From<Moment> for Runner {
    fn from(moment: Moment) -> Self {
        let state = &moment.0;
        Self {
            waiting: vec![Waiting::default(); state.controls.len()],
            has_waiting: false,
            heard_until: state.seconds,
            quiet_until: f64::NEG_INFINITY,
            version: 0,
            heard: Vec::new(),
            changes: Vec::new(),
            listens: false,
            ticks: 0,
            sampler: Sampler::default(),
            visited: vec![false; state.machines.len() + state.program.memories.len()],
            has_entered: vec![false; state.machines.len()],
            moment,
        }
    }
}

impl Clone for Runner {
    fn clone(&self) -> Self {
        Self {
            waiting: self.waiting.clone(),
            has_waiting: self.has_waiting,
            heard_until: self.heard_until,
            version: self.version,
            heard: self.heard.clone(),
            changes: self.changes.clone(),
            listens: self.listens,
            ticks: self.ticks,
            ..Self::from(self.moment.clone())
        }
    }
}

/// Returns whether the machine has entered a state.
fn look(
    state: &mut State,
    place: usize,
    seconds: f64,
    is_first: bool,
    changes: Option<&mut Vec<StateChange>>,
) -> bool {
    let wired = &state.program.machines[place];
    let run = &mut state.machines[place];
    let transitions = wired.machine.look(
        run,
        HeldControls { held: &state.controls, places: &wired.controls },
        seconds,
        is_first,
    );
    let has_entered = is_first || !transitions.is_empty();
    if let Some(changes) = changes.filter(|_| has_entered) {
        let state = wired.machine.states[run.current.state].name.clone();
        changes.push(StateChange { node: wired.node.clone(), state, transitions, seconds });
    }
    has_entered
}

#[cold]
fn racing(error: limits::LimitError, node: &str) -> SampleError {
    let error = SampleError::new(format!("the machine is {error}; give its clips a longer length"));
    if node.is_empty() { error } else { error.blaming(|| node.to_owned()) }
}
