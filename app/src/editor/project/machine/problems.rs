//! What is wrong with a machine, by the state or the transition at fault.

use flipwire_graph::{Compiled, ControlKind, Severity, Type};

use super::{ANY, Machine, Part, Transition, controls};

pub(crate) struct Problem {
    /// `None` for the machine as a whole.
    pub(crate) part: Option<Part>,
    pub(crate) severity: Severity,
    pub(crate) message: String,
}

/// Errors come first. The compiler stops at its first, so the usual ones are also looked for here.
pub(crate) fn of(machine: &Machine, compiled: Option<&Compiled>) -> Vec<Problem> {
    let mut problems: Vec<Problem> =
        compiled.and_then(|compiled| of_compiler(machine, compiled)).into_iter().collect();
    let mut add = |part, severity, message: String| {
        if !problems.iter().any(|known| known.part == Some(part)) {
            problems.push(Problem { part: Some(part), severity, message });
        }
    };
    for (index, transition) in machine.transitions.iter().enumerate() {
        if let Some(message) = fault(machine, transition, compiled) {
            add(Part::Transition(index), Severity::Error, message);
        }
    }
    for (index, state) in machine.states.iter().enumerate() {
        let wire = state.wire().map(|wire| wire.to_string());
        let known = compiled.filter(|compiled| {
            state.wire().is_some_and(|wire| compiled.document().node(wire.node).is_some())
        });
        if let Some(error) = known.zip(wire).and_then(|(compiled, wire)| compiled.value(&wire).err()) {
            let culprit = error.node.unwrap_or_default();
            add(Part::State(index), Severity::Error, format!("its clip waits for `{culprit}` to be mended"));
        } else if machine.index_of(&state.name) != Some(index) {
            add(Part::State(index), Severity::Error, "another state has this name".to_owned());
        }
    }
    for index in unreachable(machine) {
        add(Part::State(index), Severity::Warning, "it can never be reached; drag an arrow to it".to_owned());
    }
    for (index, transition) in machine.transitions.iter().enumerate() {
        if transition.from() == transition.to() && !transition.restarts() {
            add(
                Part::Transition(index),
                Severity::Warning,
                "it is never taken unless it restarts".to_owned(),
            );
        }
    }
    problems
}

fn of_compiler(machine: &Machine, compiled: &Compiled) -> Option<Problem> {
    let mut own = compiled.diagnostics().iter().filter(|found| found.node.as_ref() == Some(&machine.id));
    let error = own.find(|found| found.severity == Severity::Error)?;
    let message = Type::relabel(&error.message);
    let numbered = message.strip_prefix("transition ").and_then(|rest| {
        let (number, message) = rest.split_once(": ")?;
        Some((Part::Transition(number.parse::<usize>().ok()?.checked_sub(1)?), message.to_owned()))
    });
    let has_bad_speed = |state: &super::State| {
        let control = machine.speed(&state.name).map(|name| controls::find(Some(compiled), name));
        control.is_some_and(|control| control.is_none_or(|control| control.kind != ControlKind::Number))
    };
    let (part, message) = match (numbered, error.port.as_deref()) {
        (Some((part, message)), _) => (Some(part), message),
        (None, Some("speeds")) => (machine.states.iter().position(has_bad_speed).map(Part::State), message),
        (None, Some(port)) => (None, format!("{port}: {message}")),
        (None, None) => (None, message),
    };
    Some(Problem { part: part.filter(|part| machine.has(*part)), severity: Severity::Error, message })
}

fn fault(machine: &Machine, transition: &Transition, compiled: Option<&Compiled>) -> Option<String> {
    let ends = [Some(transition.from()).filter(|from| *from != ANY), Some(transition.to())];
    if let Some(missing) = ends.into_iter().flatten().find(|name| machine.index_of(name).is_none()) {
        return Some(format!("there is no state `{missing}`"));
    }
    let terms = match transition.condition() {
        Ok(condition) => condition.terms,
        Err(error) => return Some(error.to_string()),
    };
    // A control that has just been made is not yet among the results, which are then of a machine that works.
    let is_broken = compiled?.document().node(&machine.id).is_some() && compiled?.value(&machine.id).is_err();
    let unknown = terms.iter().find(|term| is_broken && controls::find(compiled, &term.control).is_none())?;
    Some(format!("there is no control `{}`", unknown.control))
}

fn unreachable(machine: &Machine) -> Vec<usize> {
    let mut is_reached = vec![false; machine.states.len()];
    let mut pending: Vec<usize> =
        machine.start().and_then(|start| machine.index_of(start)).into_iter().collect();
    if pending.is_empty() {
        return Vec::new();
    }
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            let leaving = machine.leaving(&machine.states[index].name);
            pending.extend(leaving.filter_map(|(_, transition)| machine.index_of(transition.to())));
        }
    }
    (0..is_reached.len()).filter(|index| !is_reached[*index]).collect()
}
