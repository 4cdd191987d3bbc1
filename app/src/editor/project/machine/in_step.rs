//! Follows every edit, so that no gesture on wires or clips need know of machines and blend spaces.

use flipwire_graph::{Category, Document, Node, Registry, Type, Wire};
use serde_json::Value as Json;

use super::{CLIPS, Machine, State, clips::state_socket, is_machine};
use crate::editor::project::{
    edits::{nodes, tidy},
    meanings::Meanings,
};

/// The port of a blend space that has a number for each clip.
pub(crate) const AMOUNTS: &str = "at";

pub(crate) fn is_blend_space(node: Node<'_>) -> bool {
    let spec = Registry::built_in().spec_of(node).filter(|spec| spec.category == Category::Live);
    spec.and_then(|spec| spec.port(AMOUNTS)).is_some_and(|port| port.is_list && port.types == [Type::Number])
}

/// Brings what is listed for each clip of a node into step with those clips, and each state into step with the
/// project's clip that it shows.
pub(crate) fn follow_edit(document: &mut Document, before: &Document) {
    if is_wired_alike(document, before) {
        return;
    }
    let edited = document.clone();
    for node in edited.nodes().filter(|node| is_machine(*node) || is_blend_space(*node)) {
        let old = before.node(node.id()).filter(|old| old.kind() == node.kind());
        let is_rewired = |port| {
            old.is_none_or(|old| old.items(CLIPS) != node.items(CLIPS) && old.input(port) == node.input(port))
        };
        if let Some(machine) = old.and_then(Machine::of) {
            if is_rewired("names") {
                follow_wires(document, node, &machine);
            }
            follow_clips(document, before, &machine);
        } else if is_blend_space(node) && is_rewired(AMOUNTS) {
            follow_amounts(document, node, old);
        } else if is_machine(node) && node.items(CLIPS).len() != node.items("names").len() {
            name_new_machine(document, node);
        }
    }
}

/// Whether only values and places differ. Nodes that were not edited are shared, so this is quick in a large graph.
fn is_wired_alike(document: &Document, before: &Document) -> bool {
    let is_alike = |(new, old): (Node<'_>, Node<'_>)| {
        std::ptr::eq(new.json(), old.json())
            || ((new.id(), new.kind(), new.items(CLIPS)) == (old.id(), old.kind(), old.items(CLIPS))
                && new.wires().eq(old.wires()))
    };
    document.outputs().eq(before.outputs())
        && document.nodes().count() == before.nodes().count()
        && document.nodes().zip(before.nodes()).all(is_alike)
}

/// For each new item, where it was among the old ones. One that has taken another's place counts as that one.
fn origins(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let stays = |index: usize| (old.len() == new.len() && old[index] == new[index]).then_some(index);
    let mut origins: Vec<Option<usize>> = (0..new.len()).map(stays).collect();
    let mut unclaimed: Vec<usize> = (0..old.len()).filter(|index| !origins.contains(&Some(*index))).collect();
    for must_be_equal in [true, false] {
        for (origin, item) in origins.iter_mut().zip(new).filter(|(origin, _)| origin.is_none()) {
            let found = unclaimed.iter().position(|index| !must_be_equal || old[*index] == *item);
            *origin = found.map(|place| unclaimed.remove(place));
        }
    }
    origins
}

fn follow_wires(document: &mut Document, node: Node<'_>, old: &Machine) {
    let old_clips: Vec<Json> = old.states.iter().map(|state| state.clip.clone()).collect();
    let clips = node.items(CLIPS);
    let mut known = old.clone();
    let mut states = Vec::new();
    for (clip, origin) in clips.iter().zip(origins(&old_clips, clips)) {
        let listed = document.outputs().find(|(name, wire)| {
            *name != "main"
                && wire.is_some()
                && *wire == Wire::from_json(clip)
                && known.index_of(name).is_none()
        });
        let name = match origin {
            Some(index) => old.states[index].name.clone(),
            None => listed.map_or_else(|| known.name_for(clip), |(name, _)| known.free_name(name)),
        };
        states.push(State { name, clip: clip.clone() });
        known.states.extend(states.last().cloned());
    }
    // Names that come by wire cannot follow, and the node then says what is wrong.
    let _ = Machine::edit(document, node.id(), |machine| {
        machine.states.clone_from(&old.states);
        machine.set_states(states);
        Ok(())
    });
}

/// A node that was added with a wire has no names yet, and one that was pasted may have lost clips.
fn name_new_machine(document: &mut Document, node: Node<'_>) {
    let _ = Machine::edit(document, node.id(), |machine| {
        node.items("names").iter().filter_map(Json::as_str).for_each(|name| machine.forget(name));
        Ok(())
    });
}

fn follow_clips(document: &mut Document, before: &Document, old: &Machine) {
    let Some(mut machine) = Machine::named(document, &old.id) else { return };
    let unchanged = machine.clone();
    let is_of_poses = old.is_of_poses(before);
    for (old_state, clip) in old.states.iter().zip(old.clips(before)) {
        let Some((clip, index)) = clip.zip(machine.index_of(&old_state.name)) else { continue };
        let Some(socket) = state_socket(document, clip, is_of_poses) else { continue };
        let Some(end) = socket.source(document).map(|wire| wire.to_string()) else { continue };
        let end_node = Wire::new(&end).node;
        let state = &mut machine.states[index];
        if old_state.wire() != Some(Wire::new(&end)) {
            if !document.depends_on(end_node, &old.id) {
                state.clip = nodes::wire(&end);
            }
        } else if let Some(wire) = state.wire().filter(|wire| Some(*wire) != old_state.wire())
            && document.depends_on(wire.node, end_node)
            && !old.states.iter().any(|other| other.wire() == Some(wire))
        {
            // A node was put on the state's wire.
            let _ = socket.plug(document, Some(&wire.to_string()));
        }
    }
    if machine != unchanged {
        let _ = machine.write(document);
    }
}

/// The amounts must rise, so they stay where they are when clips change places.
fn follow_amounts(document: &mut Document, node: Node<'_>, old: Option<Node<'_>>) {
    let Some(mut amounts) = node.items(AMOUNTS).iter().map(Json::as_f64).collect::<Option<Vec<f64>>>() else {
        return;
    };
    let clips = node.items(CLIPS);
    if amounts.is_empty() || amounts.len() == clips.len() {
        return;
    }
    if let Some(old) = old.filter(|old| old.items(CLIPS).len() == amounts.len()) {
        let origins = origins(old.items(CLIPS), clips);
        let kept = amounts.iter().enumerate().filter(|(index, _)| origins.contains(&Some(*index)));
        amounts = kept.map(|(_, amount)| *amount).collect();
    }
    while amounts.len() < clips.len() {
        amounts.push(match amounts[..] {
            [.., before_last, last] => 2.0 * last - before_last,
            [only] => only + 1.0,
            [] => 0.0,
        });
    }
    let list = (!clips.is_empty()).then(|| amounts.into_iter().take(clips.len()).map(tidy).collect());
    let _ = document.set_input(node.id(), AMOUNTS, list);
}
