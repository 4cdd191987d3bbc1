//! The `trim` and the `loop` just before an output, which give a clip its length and make it repeat. A clip that a
//! character's keys alone time needs neither.

use flipwire_graph::{Compiled, Document, Length, Meaning, Node, Registry, Time, Wire};
use serde_json::{Value as Json, json};

use super::source;
use crate::editor::project::{
    clock::setting,
    edits::{EditResult, exact, nodes},
    machine::is_machine,
    meanings::Meanings,
    rig::cycle::Cycle,
};

/// The length that a clip gets when it must have one, and has none of its own.
const USUAL_SECONDS: f64 = 2.0;
/// The toggle with which a `loop` repeats even an endless clip.
const WHOLE: &str = "whole";

/// Those of the two that a clip has. One that anything else reads is not the clip's to change, and does not count.
pub(crate) struct Ending {
    cut: Option<Stage>,
    repeat: Option<Stage>,
}

struct Stage {
    id: String,
    /// The port that says where it ends, or how often it repeats.
    port: String,
    /// The wire that it reads.
    input: String,
}

impl Ending {
    pub(crate) fn of(project: &Document, registry: &Registry, clip: &str) -> EditResult<Self> {
        let last = source(project, clip)?.node;
        let repeat = Stage::at(project, registry, last, Meaning::Rounds);
        let before = repeat.as_ref().map_or(last, |repeat| Wire::new(&repeat.input).node);
        Ok(Self { cut: Stage::at(project, registry, before, Meaning::End), repeat })
    }

    /// Whether the length was set, and does not follow the keys.
    pub(crate) fn has_set_length(&self) -> bool {
        self.cut.is_some()
    }
}

impl Stage {
    fn at(project: &Document, registry: &Registry, id: &str, meaning: Meaning) -> Option<Self> {
        let node = project.node(id).filter(|node| !node.is_bypassed())?;
        let port = registry.port_that_means(node, meaning)?.to_owned();
        let input =
            Wire::from_json(node.input(registry.port_that_means(node, Meaning::Retimed)?)?)?.to_string();
        // A machine that plays the clip as a state follows it.
        let wires =
            project.nodes().filter(|node| !is_machine(*node)).flat_map(Node::wires).map(|(_, wire)| wire);
        let uses = wires.chain(project.outputs().filter_map(|(_, wire)| wire)).filter(|wire| wire.node == id);
        (uses.count() == 1).then(|| Self { id: id.to_owned(), port, input })
    }

    /// Whether it only repeats, and does not also turn back.
    fn is_plain_loop(&self, project: &Document, registry: &Registry) -> bool {
        project.node(&self.id).is_some_and(|node| is_plain_loop(registry, node))
    }
}

fn is_plain_loop(registry: &Registry, node: Node<'_>) -> bool {
    registry.spec_of(node).and_then(|spec| spec.port(WHOLE)).is_some()
}

/// Whether the node does nothing but repeat its clip for ever.
pub(crate) fn loops_for_ever(registry: &Registry, node: Node<'_>) -> bool {
    let rounds = registry.port_that_means(node, Meaning::Rounds);
    is_plain_loop(registry, node) && rounds.is_some_and(|port| node.input(port).is_none())
}

/// Adds a node that repeats all of what `wire` gives, and returns its id.
pub(crate) fn add_loop(project: &mut Document, wire: &str, name: &str) -> EditResult<String> {
    add_after(project, wire, name, "loop", json!({ WHOLE: true }))
}

/// Makes all of the clip repeat for ever.
pub(crate) fn loop_whole(project: &mut Document, compiled: &Compiled, clip: &str) -> EditResult {
    let registry = compiled.registry();
    if let Some(cycle) = Cycle::of(project, compiled, clip) {
        return cycle.set_repeats(project, registry, true);
    }
    let end = source(project, clip)?.to_string();
    if compiled.value(&end).is_ok_and(|value| value.length() == Length::Endless(None)) {
        return set_length(project, compiled, clip, USUAL_SECONDS);
    }
    let Some(repeat) = Ending::of(project, registry, clip)?.repeat else {
        return append(project, clip, "loop", json!({ WHOLE: true }));
    };
    if repeat.is_plain_loop(project, registry) {
        project.set_input(&repeat.id, WHOLE, Some(true.into()))?;
    }
    Ok(project.set_input(&repeat.id, &repeat.port, None)?)
}

/// Makes the clip end after what is now its first round.
pub(crate) fn play_once(project: &mut Document, compiled: &Compiled, clip: &str) -> EditResult {
    let registry = compiled.registry();
    if let Some(cycle) = Cycle::of(project, compiled, clip) {
        return cycle.set_repeats(project, registry, false);
    }
    let repeat = Ending::of(project, registry, clip)?.repeat;
    let content = repeat.as_ref().map_or(source(project, clip)?.to_string(), |repeat| repeat.input.clone());
    match (repeat, compiled.value(&content)?.length()) {
        (Some(repeat), _) if !repeat.is_plain_loop(project, registry) => {
            project.set_input(&repeat.id, &repeat.port, Some(1.into()))?;
        }
        (Some(repeat), Length::Finite(_)) => nodes::delete(project, &[repeat.id], registry),
        (None, Length::Finite(_)) => {}
        (_, Length::Endless(None)) => append(project, clip, "trim", json!({ "end": exact(USUAL_SECONDS) }))?,
        (Some(repeat), Length::Endless(_)) => {
            project.set_input(&repeat.id, WHOLE, Some(true.into()))?;
            project.set_input(&repeat.id, &repeat.port, Some(1.into()))?;
        }
        (None, Length::Endless(_)) => append(project, clip, "loop", json!({ "times": 1, WHOLE: true }))?,
    }
    Ok(())
}

/// Whether the clip's own `loop` repeats what would otherwise be an intro.
pub(crate) fn repeats_intro(project: &Document, compiled: &Compiled, clip: &str) -> bool {
    let repeat = Ending::of(project, compiled.registry(), clip).ok().and_then(|ending| ending.repeat);
    let cycle = repeat.and_then(|repeat| compiled.value(&repeat.input).ok()?.length().cycle());
    cycle.is_some_and(|cycle| cycle.intro > Time::ZERO)
}

/// Undoes what [`repeats_intro`] tells of.
pub(crate) fn play_intro_once(project: &mut Document, registry: &Registry, clip: &str) -> EditResult {
    let repeat = Ending::of(project, registry, clip)?.repeat;
    nodes::delete(project, repeat.map(|repeat| repeat.id).as_slice(), registry);
    Ok(())
}

/// Makes the clip, or each round of it, last this long. One that looped still does.
pub(crate) fn set_length(
    project: &mut Document,
    compiled: &Compiled,
    clip: &str,
    seconds: f64,
) -> EditResult {
    let registry = compiled.registry();
    let Ending { cut, repeat } = Ending::of(project, registry, clip)?;
    let is_for_ever =
        |repeat: &Stage| project.node(&repeat.id).is_some_and(|node| node.input(&repeat.port).is_none());
    let is_own_round =
        repeat.as_ref().is_none_or(|repeat| repeat.is_plain_loop(project, registry) && is_for_ever(repeat));
    if let Some(cut) = cut.filter(|_| is_own_round) {
        let start = project
            .node(&cut.id)
            .and_then(|node| setting(node, registry.port_that_means(node, Meaning::Start)?, compiled));
        return Ok(project.set_input(&cut.id, &cut.port, Some(exact(start.unwrap_or(0.0) + seconds)))?);
    }
    let end = json!({ "end": exact(seconds) });
    // A flipbook's own loop stays inside, so that it plays on through a longer clip.
    let is_art =
        |wire: &str| project.node(Wire::new(wire).node).is_some_and(|node| node.wires().next().is_none());
    if let Some(repeat) = repeat.filter(|repeat| is_own_round && !is_art(&repeat.input)) {
        let cut = add_after(project, &repeat.input, &format!("{clip}_length"), "trim", end)?;
        return Ok(project.set_input(&repeat.id, "clip", Some(nodes::wire(&cut)))?);
    }
    let is_endless = compiled.value(&source(project, clip)?.to_string())?.length().finite().is_none();
    append(project, clip, "trim", end)?;
    if is_endless { append(project, clip, "loop", json!({ WHOLE: true })) } else { Ok(()) }
}

/// Lets the length follow the keys again.
pub(crate) fn free_length(project: &mut Document, compiled: &Compiled, clip: &str) -> EditResult {
    let registry = compiled.registry();
    let Ending { cut, repeat } = Ending::of(project, registry, clip)?;
    let Some(cut) = cut else {
        return Cycle::of(project, compiled, clip).map_or(Ok(()), |cycle| cycle.free_length(project));
    };
    let is_endless_inside = compiled.value(&cut.input)?.length().finite().is_none();
    nodes::delete(project, &[cut.id], registry);
    match repeat {
        Some(repeat) if repeat.is_plain_loop(project, registry) => {
            Ok(project.set_input(&repeat.id, WHOLE, Some(true.into()))?)
        }
        None if is_endless_inside => play_once(project, compiled, clip),
        _ => Ok(()),
    }
}

/// Puts a node between the clip's last one and its output. Other readers of that one are left alone.
fn append(project: &mut Document, clip: &str, kind: &str, ports: Json) -> EditResult {
    let last = source(project, clip)?.to_string();
    let name = format!("{clip}_{}", if kind == "trim" { "length" } else { kind });
    let id = add_after(project, &last, &name, kind, ports)?;
    project.set_output(clip, Some(Wire::new(&id)));
    Ok(())
}

fn add_after(project: &mut Document, wire: &str, name: &str, kind: &str, ports: Json) -> EditResult<String> {
    let id = nodes::add(project, name, kind, ports);
    project.set_input(&id, "clip", Some(nodes::wire(wire)))?;
    nodes::place_after(project, &id, Wire::new(wire).node);
    Ok(id)
}
