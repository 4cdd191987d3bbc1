//! A state machine whose states are clips.

use super::{hand_over, transitions::Wiring};
use crate::{
    Anim, Category, Diagnostic, Length, Meaning, NodeSpec, Port, Type, Value,
    anim::{CellId, Machine, MachineState, Rule},
    diagnostic::OnPort,
    limits,
    nodes::{NUMBER, first_clip},
    spec::Build,
    value::{ClipValue, with_clip},
};

pub(in crate::nodes) fn states() -> NodeSpec {
    let transitions = "Each is like `{\"from\": \"idle\", \"to\": \"run\", \"when\": \"speed > 0.1\"}`, and may have `at_end`, \
                       `fade`, `curve` and `restart`. The first that holds is taken.";
    let ports = [
        Port::animated("clips", Type::FADEABLE, "The clip of each state, all of one type.").list(),
        Port::setting("names", &[Type::Text], "The name of each state.").list(),
        Port::setting("start", &[Type::Text], "The state that it begins in. Unset, the first."),
        Port::setting("transitions", &[Type::Record], transitions).list().means(Meaning::Transitions),
        Port::setting(
            "speeds",
            &[Type::Record],
            "For a state, the number control that sets its rate, as in `{\"attack\": \"haste\"}`.",
        ),
    ];
    let doc = "A state machine. It shows one of several clips, and goes from one to another as controls change and clips \
               end. It runs from the start, shown or not, and is itself a clip.";
    NodeSpec::with_outputs(
        "states",
        Category::Live,
        doc,
        ports,
        &[("clip", Type::FADEABLE), ("state", NUMBER)],
        |node| {
            let model = first_clip(node)?;
            with_clip!(
                model,
                |clip| build(&clip, node),
                |_| Err(Diagnostic::error("needs clips").on("clips"))
            )
        },
    )
    .with_keywords(&["state machine", "transition", "button", "character", "interactive"])
}

fn build<T: ClipValue>(_model: &Anim<T>, node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let clips: Vec<Anim<T>> = node.alike_clips("clips")?;
    let names = names(node, clips.len())?;
    if clips.is_empty() {
        return Ok(vec![Value::Picture(Anim::empty()), Anim::still(0.0).into()]);
    }
    let mut wiring = Wiring::new(node, &names);
    let start = node
        .optional::<String>("start")?
        .map_or(Ok(0), |name| wiring.state(&name))
        .map_err(Diagnostic::error)
        .on("start")?;
    let rules = wiring.rules()?;
    let speeds = wiring.speeds()?;
    let controls = wiring.controls;
    let state = |((name, clip), speed): ((&String, _), _)| MachineState::new(name, clip, speed);
    let states = names.iter().zip(&clips).zip(speeds).map(state).collect::<Result<_, _>>();
    let states = states.map_err(Diagnostic::error).on("clips")?;
    let machine = Machine { id: CellId::new(), label: Default::default(), states, start, rules, controls };
    refuse_racing(&machine)?;
    for state in unreachable(&machine) {
        node.warn("transitions", format!("the state `{}` can never be reached", names[state]));
    }
    for state in machine.rules.iter().filter(|rule| rule.at_end).filter_map(|rule| rule.from) {
        if machine.states[state].length == Length::Endless(None) {
            let name = &names[state];
            node.warn(
                "transitions",
                format!("the state `{name}` never ends, so `at_end` never holds; `trim` its clip"),
            );
        }
    }
    node.findings.machine =
        Some((machine.id, names.into_iter().zip(clips.iter().cloned().map(T::wrap)).collect()));
    let (shown, index) = machine.clips(&clips, hand_over()?);
    Ok(vec![T::wrap(shown), index.into()])
}

fn names(node: &Build, count: usize) -> Result<Vec<String>, Diagnostic> {
    limits::STATES.check(count).on("clips")?;
    let names: Vec<String> = node.list("names")?;
    if names.len() != count {
        return Err(format!("needs a name for each of the {count} clips, but has {}", names.len()))
            .on("names");
    }
    for (index, name) in names.iter().enumerate() {
        if name.is_empty() || name == "*" {
            return Err(format!("a state cannot be called `{name}`")).on("names");
        } else if names[..index].contains(name) {
            return Err(format!("two states are called `{name}`")).on("names");
        }
    }
    Ok(names)
}

fn leaving(machine: &Machine, state: usize) -> impl Iterator<Item = &Rule> {
    machine
        .rules
        .iter()
        .filter(move |rule| rule.from.is_none_or(|from| from == state) && (rule.to != state || rule.restart))
}

fn unreachable(machine: &Machine) -> impl Iterator<Item = usize> + use<> {
    let mut is_reached = vec![false; machine.states.len()];
    let mut pending = vec![machine.start];
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut is_reached[state], true) {
            pending.extend(leaving(machine, state).map(|rule| rule.to).filter(|to| !is_reached[*to]));
        }
    }
    (0..is_reached.len()).filter(move |state| !is_reached[*state])
}

/// Finds a ring of clips that follow one another on no condition, and far too quickly. A machine that races only
/// under some controls is stopped as it runs.
fn refuse_racing(machine: &Machine) -> Result<(), Diagnostic> {
    let next = |state: usize| {
        let rule = leaving(machine, state).find(|rule| rule.terms.is_empty()).filter(|rule| rule.at_end)?;
        Some((rule.to, machine.states[state].length.round_seconds()?))
    };
    let successors: Vec<_> = (0..machine.states.len()).map(next).collect();
    for (first, state) in machine.states.iter().enumerate() {
        let way =
            std::iter::successors(successors[first], |(to, _)| successors[*to].filter(|_| *to != first));
        let ring: Vec<_> = way.take(successors.len()).collect();
        let lengths = || ring.iter().map(|(_, seconds)| *seconds).filter(|seconds| *seconds > 0.0);
        if ring.last().is_some_and(|(to, _)| *to == first) && lengths().next().is_some() {
            let rate = lengths().count() as f64 / lengths().sum::<f64>();
            let racing = |error| {
                format!("from `{}`, the machine is {error}; give its clips a longer length", state.name)
            };
            limits::STATE_CHANGES.check(rate.round() as u64).map_err(racing).on("transitions")?;
        }
    }
    Ok(())
}
