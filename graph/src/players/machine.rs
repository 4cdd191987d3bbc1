//! Machines and markers as steps.

use std::sync::Arc;

use super::{
    Code, Program, Step,
    lower::{Context, Lowering},
};
use crate::{
    Comparison, ControlKind, Diagnostic, Length,
    anim::{Cues, Kind, Machine, Operation},
};

/// The numbers that a state takes among a machine's, after its name, its start and how many states it has.
const STATE_SIZE: usize = 4;

impl Lowering<'_> {
    pub(super) fn machine(&mut self, machine: &Machine) -> Result<usize, Diagnostic> {
        if let Some(place) = self.machines.get(&machine.id) {
            return Ok(*place);
        }
        let context = &Context { label: machine.label.get().cloned(), ..Context::default() };
        let controls: Vec<f64> = machine.controls.iter().map(|control| self.control(control)).collect();
        let mut inputs = Vec::new();
        let mut numbers =
            vec![self.name(&context.node().into()), machine.start as f64, machine.states.len() as f64];
        for state in &machine.states {
            inputs.push(self.cues(&state.cues, context)?);
            numbers.push(self.name(&state.name));
            numbers.extend(intro_and_period(state.length));
            numbers.push(state.speed.map_or(-1.0, |speed| controls[speed]));
        }
        numbers.push(machine.rules.len() as f64);
        for rule in &machine.rules {
            inputs.push(self.lower(&Kind::OwnClock(Operation::easing(rule.curve)).into(), context)?);
            numbers.extend([rule.from.map_or(-1.0, |from| from as f64), rule.to as f64]);
            numbers.extend([
                rule.at_end.into(),
                rule.restart.into(),
                rule.fade_seconds,
                rule.terms.len() as f64,
            ]);
            for &(control, comparison, number) in &rule.terms {
                let declared = &machine.controls[control];
                numbers.push(controls[control]);
                numbers.extend(match comparison {
                    _ if declared.kind == ControlKind::Trigger => [0.0, declared.buffer_seconds],
                    Comparison::Below => [1.0, number],
                    Comparison::AtMost => [2.0, number],
                    Comparison::Above => [3.0, number],
                    Comparison::AtLeast => [4.0, number],
                    Comparison::Equal => [5.0, number],
                    Comparison::DoesNotHold => [5.0, 0.0],
                    Comparison::Unequal => [6.0, number],
                    Comparison::Holds => [6.0, 0.0],
                });
            }
        }
        let place = self.push(Code::Machine, inputs, numbers, context)?;
        self.machines.insert(machine.id, place);
        Ok(place)
    }

    pub(super) fn cues(&mut self, cues: &Cues, outer: &Context) -> Result<usize, Diagnostic> {
        let context = &Context { label: outer.label.clone(), ..Context::default() };
        let mut inputs = Vec::new();
        for cell in cues.senders.cells() {
            let Some(sender) = self.senders.get(cell).cloned() else { continue };
            inputs.push(self.lower(&sender, context)?);
        }
        let numbers =
            cues.numbers(|name: &Arc<str>| self.name(name)).map_err(|error| context.blame(error))?;
        self.push(Code::Cues, inputs, numbers, context)
    }
}

impl Program {
    /// The id of each `states` node that a game can ask about, and the names of its states.
    pub fn machines(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let machines = self.steps.iter().filter(|step| step.code == Code::Machine).map(|machine| {
            let states = machine.numbers[3..].chunks(STATE_SIZE).take(state_count(machine));
            (self.name(machine.numbers[0]), states.map(|state| self.name(state[0])).collect())
        });
        machines.filter(|(node, _)| !node.is_empty())
    }

    /// Those of the markers that a live clip can pass. A name may come several times.
    pub fn marker_names(&self) -> impl Iterator<Item = &str> {
        // After four numbers of timing, each marker is its seconds and its name.
        let cues = self.steps.iter().filter(|step| step.code == Code::Cues);
        cues.flat_map(|step| step.numbers.iter().skip(5).step_by(2)).map(|place| self.name(*place))
    }

    fn name(&self, place: f64) -> &str {
        &self.names[place as usize]
    }
}

/// A length as a player knows it. With a period of 0, the clip ends after its intro, which may be infinite.
pub fn intro_and_period(length: Length) -> [f64; 2] {
    match length {
        Length::Finite(end) => [end.seconds(), 0.0],
        Length::Endless(Some(cycle)) => [cycle.intro.seconds(), cycle.period.seconds()],
        Length::Endless(None) => [f64::INFINITY, 0.0],
    }
}

pub(super) fn state_count(machine: &Step) -> usize {
    machine.numbers[2] as usize
}

/// Whether several of its states can show at once.
pub(super) fn has_fades(machine: &Step) -> bool {
    let mut rules = &machine.numbers[4 + STATE_SIZE * state_count(machine)..];
    while let [_, _, _, _, fade, terms, rest @ ..] = rules {
        if *fade > 0.0 {
            return true;
        }
        rules = &rest[3 * *terms as usize..];
    }
    false
}
