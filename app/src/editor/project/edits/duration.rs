//! Changes when a clip starts and how long it lasts, in whichever way its node has.

use std::sync::Arc;

use flipwire_graph::{Compiled, Compiler, Document, Files, Length, Meaning, Node, Wire};
use serde_json::Value as Json;

use super::{EditResult, Refusal, clipboard, exact, keys, nodes, tidy};
use crate::editor::project::{clock::setting, meanings::Meanings, rig::round::Round};

/// Makes the node `id`, or one period of it, last `seconds`. `compiled` is the document before the change.
pub(crate) fn set(document: &mut Document, compiled: &Compiled, id: &str, seconds: f64) -> EditResult {
    let node = document.node(id).ok_or(Refusal::NodeGone)?;
    let before = span(compiled.value(id)?.length()).ok_or(Refusal::EndlessClip)?;
    let registry = compiled.registry();
    if let Some((port, value)) = own_change(node, compiled, seconds) {
        return keys::assign(document, registry, id, port, value, &keys::Now::default());
    }
    // The stretch that an earlier drag added is used again.
    let reused = only_reader(document, id)
        .and_then(|only| registry.port_that_means(only, Meaning::Factor).map(|port| (only, port)));
    let (stretch, port, factor) = match reused {
        Some((only, port)) => (only.id().to_owned(), port, setting(only, port, compiled).unwrap_or(1.0)),
        None => (nodes::add_after(document, id, "stretch", registry)?, "factor", 1.0),
    };
    Ok(document.set_input(&stretch, port, Some(exact(factor * seconds / before)))?)
}

/// How many seconds a node gets longer for each that [`set`] asks for. A script or a group may stretch its own wait,
/// which only building it with another can tell.
pub(crate) fn gain(document: &Document, compiled: &Compiled, files: Arc<dyn Files>, id: &str) -> Option<f64> {
    let node = document.node(id).filter(|node| node.group().or(node.script_file()).is_some())?;
    let before = span(compiled.value(id).ok()?.length())?;
    let (port, longer) = own_change(node, compiled, before + 1.0)?;
    compiled.registry().port_that_means(node, Meaning::Wait).filter(|wait| *wait == port)?;
    let upstream: Vec<String> = document.upstream(id).into_iter().chain([id]).map(str::to_owned).collect();
    let mut probe = clipboard::copy(document, &upstream, |_| [0.0; 2]);
    probe.set_input(id, port, Some(longer)).ok()?;
    let after = span(Compiler::new(files).compile(&probe).value(id).ok()?.length())?;
    Some(after - before).filter(|gain| *gain > 1e-9)
}

/// Makes the node `id` start `seconds` later, or earlier as far as a delay holds it back. `compiled` is the document
/// before the change.
pub(crate) fn slide(document: &mut Document, compiled: &Compiled, id: &str, seconds: f64) -> EditResult {
    let registry = compiled.registry();
    let mut nearby = document.node(id).into_iter().chain(only_reader(document, id));
    let found = nearby.find_map(|node| Some((node.id().to_owned(), delay_of(node, compiled)?)));
    let (delay, (port, wait)) = match found {
        Some(found) => found,
        None if seconds > 1e-9 => (nodes::add_after(document, id, "delay", registry)?, ("by", 0.0)),
        None => return Ok(()),
    };
    if wait + seconds < 1e-9 && delay != id {
        nodes::delete(document, &[delay], registry);
        return Ok(());
    }
    keys::assign(document, registry, &delay, port, keys::time_literal(wait + seconds), &keys::Now::default())
}

/// The port and the seconds of a node that only holds its clip back.
fn delay_of<'a>(node: Node<'_>, compiled: &'a Compiled) -> Option<(&'a str, f64)> {
    let registry = compiled.registry();
    let port = registry.port_that_means(node, Meaning::Wait)?;
    let wait = setting(node, port, compiled).filter(|wait| *wait > 0.0)?;
    let clip = registry.port_that_means(node, Meaning::Retimed)?;
    let input = compiled.input_clocks(node, None).into_iter().find(|input| input.port == clip)?;
    let is_held_back = input.clocks.iter().all(|clock| clock.reading(wait).abs() < 1e-9);
    (is_held_back && node.input(port).and_then(Wire::from_json).is_none()).then_some((port, wait))
}

pub(super) fn only_reader<'a>(document: &'a Document, id: &str) -> Option<Node<'a>> {
    let mut readers = document.nodes().filter(|reader| reader.wires().any(|(_, wire)| wire.node == id));
    readers.next().filter(|_| readers.next().is_none())
}

/// A port of the node's own, and the value with which the node lasts `seconds`.
fn own_change<'a>(node: Node<'_>, compiled: &'a Compiled, seconds: f64) -> Option<(&'a str, Json)> {
    let registry = compiled.registry();
    let length = compiled.value(node.id()).ok()?.length();
    let before = span(length)?;
    let ratio = seconds / before;
    if registry.holds_keys(node) {
        let moved = |mut key: Json| {
            let at = exact(keys::time(&key) * ratio);
            key.as_object_mut().map(|key| key.insert("at".to_owned(), at));
            key
        };
        return Some(("keys", keys::of(node).into_iter().map(moved).collect()));
    }
    let number = |meaning| setting(node, registry.port_that_means(node, meaning)?, compiled);
    // A grip that is dragged into the intro still shortens the period.
    let period = length.cycle().and_then(|cycle| {
        Some(seconds - cycle.intro.seconds())
            .filter(|period| *period > 0.0)
            .or(Some(number(Meaning::Period)? * ratio))
    });
    let is_length = number(Meaning::Duration).is_none_or(|duration| (duration - before).abs() < 1e-9);
    let changes = [
        (Meaning::Period, period.map(exact)),
        (Meaning::Duration, is_length.then(|| exact(seconds))),
        (Meaning::Wait, number(Meaning::Wait).map(|wait| keys::time_literal(wait + seconds - before))),
        (Meaning::End, Some(exact(number(Meaning::Start).unwrap_or(0.0) + seconds))),
        (Meaning::Factor, number(Meaning::Factor).map(|factor| exact(factor * ratio))),
        (Meaning::Rate, number(Meaning::Rate).map(|rate| exact(rate / ratio))),
        (Meaning::Rounds, number(Meaning::Rounds).map(|rounds| tidy((rounds * ratio).round().max(1.0)))),
    ];
    changes.into_iter().find_map(|(meaning, value)| registry.port_that_means(node, meaning).zip(value))
}

/// Where the timeline's grip is: at the clip's end, or after its intro and one period of the node's own. What is wired
/// in may make the whole take many of those to repeat.
pub(crate) fn draggable(node: Node<'_>, length: Length, compiled: &Compiled) -> Option<f64> {
    if compiled.registry().has_port_that_means(node, Meaning::Tracks) {
        return Round::of(node).map(|round| round.seconds).filter(|seconds| *seconds > 0.0);
    }
    let Some(cycle) = length.cycle() else { return span(length) };
    let period = setting(node, compiled.registry().port_that_means(node, Meaning::Period)?, compiled)?;
    Some(cycle.intro.seconds() + period)
}

/// How long the clip lasts, or its intro and one period; `None` for a still too.
pub(crate) fn span(length: Length) -> Option<f64> {
    let cycle = || length.cycle().map(|cycle| cycle.intro.seconds() + cycle.period.seconds());
    length.finite().map(|duration| duration.seconds()).or_else(cycle).filter(|seconds| *seconds > 0.0)
}
