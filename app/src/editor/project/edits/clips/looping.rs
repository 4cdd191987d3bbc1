//! Keeps keys from turning into the intro of a clip that loops.

use flipwire_graph::{Category, Clock, Compiled, Document, Meaning, Node, Time, Wire};
use rustc_hash::FxHashSet;

use super::{ending, source};
use crate::editor::project::{edits::EditResult, meanings::Meanings};

/// Ends each looping clip that has got its first keys since `before` with a `loop`, so that those repeat with it.
///
/// `compiled` may be of either document, or of one between them.
pub(crate) fn take_in_new_keys(project: &mut Document, before: &Document, compiled: &Compiled) -> EditResult {
    let is_track = |node: &Node<'_>| compiled.registry().holds_keys(*node);
    let is_unchanged =
        |node: Node<'_>| before.node(node.id()).is_some_and(|old| std::ptr::eq(old.json(), node.json()));
    if project.nodes().all(is_unchanged) || !project.nodes().any(|node| is_track(&node)) {
        return Ok(());
    }
    for (clip, old_end) in before.outputs() {
        let Some((old_end, end)) = old_end.zip(source(project, clip).ok()) else { continue };
        let loops = compiled.output(Some(clip)).is_ok_and(|output| output.clip.length().cycle().is_some());
        let has_keys = |document, end| on_own_clock(document, compiled, end).iter().any(is_track);
        // A change of timing, such as taking the `loop` out, says that the keys should play as they now do.
        let has_new_track = || {
            on_own_clock(project, compiled, end)
                .iter()
                .filter(|node| is_track(node))
                .any(|node| !before.depends_on(old_end.node, node.id()))
        };
        if loops && has_new_track() && !has_keys(before, old_end) && !has_made_intro(project, compiled, end) {
            ending::loop_whole(project, compiled, clip)?;
        }
    }
    Ok(())
}

/// The nodes that play at the same time as `end`, with nothing that repeats or retimes them between.
fn on_own_clock<'a>(document: &'a Document, compiled: &Compiled, end: Wire<'a>) -> Vec<Node<'a>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    let mut pending = vec![end];
    while let Some(wire) = pending.pop() {
        let Some(node) = document.node(wire.node).filter(|node| seen.insert(node.id())) else { continue };
        found.push(node);
        if is_about_time(node, compiled) {
            continue;
        }
        // The wires may be newer than the compile, but a port keeps its clock.
        let as_compiled =
            compiled.document().node(node.id()).filter(|_| node.group().is_none()).unwrap_or(node);
        let inputs = compiled.input_clocks(as_compiled, wire.output);
        let is_retimed =
            |port: &str| inputs.iter().any(|input| input.port == port && input.clocks != [Clock::default()]);
        pending.extend(node.wires().filter(|(port, _)| !is_retimed(port)).map(|(_, wire)| wire));
    }
    found
}

/// Whether parts were put one after another, as is done to give a loop an intro on purpose.
fn has_made_intro(document: &Document, compiled: &Compiled, end: Wire<'_>) -> bool {
    let is_sequence = |node: &Node<'_>| {
        is_about_time(*node, compiled)
            && !compiled.registry().has_port_that_means(*node, Meaning::Retimed)
            && compiled
                .value(node.id())
                .is_ok_and(|value| value.length().cycle().is_some_and(|cycle| cycle.intro > Time::ZERO))
    };
    on_own_clock(document, compiled, end).iter().any(is_sequence)
}

fn is_about_time(node: Node<'_>, compiled: &Compiled) -> bool {
    let spec = compiled.registry().spec_of(node).filter(|_| !node.is_bypassed());
    spec.is_some_and(|spec| spec.category == Category::Time && spec.port_meaning(Meaning::Layers).is_none())
}
