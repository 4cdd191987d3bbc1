//! Adding, inserting, bypassing and deleting nodes.

use std::collections::HashSet;

use flipwire_graph::{
    Document, Meaning, Node, Registry, Wire,
    kurbo::{Rect, Vec2},
};
use serde_json::Value as Json;

use super::{
    EditResult, comments, redirect, set_field,
    wiring::{self, OUTPUT_NODE, Socket},
};
use crate::editor::project::meanings::Meanings;

/// From one column of cards to the next, in points.
pub(crate) const COLUMN_STEP: f64 = 210.0;

/// Adds a node with a name like `name`, and returns its id.
pub(crate) fn add(document: &mut Document, name: &str, kind: &str, ports: Json) -> String {
    let id = document.free_key("nodes", name);
    document.set_entry("nodes", &id, Some(serde_json::json!({ "type": kind, "in": ports })));
    id
}

pub(crate) fn wire(id: &str) -> Json {
    Wire::new(id).to_json()
}

/// Puts a new node between `id` and all that read its first output.
pub(crate) fn add_after(
    document: &mut Document,
    id: &str,
    kind: &str,
    registry: &Registry,
) -> EditResult<String> {
    let first = document
        .node(id)
        .and_then(|node| registry.get(node.kind())?.outputs.first())
        .map(|output| output.name.as_str());
    let added =
        add(document, &format!("{}_{kind}", id.trim_end_matches("_loop")), kind, serde_json::json!({}));
    let is_first =
        |source: Wire<'_>| source.node == id && (source.output.is_none() || source.output == first);
    redirect(document, |source| is_first(source).then(|| Some(wire(&added))));
    document.set_input(&added, "clip", Some(wire(id)))?;
    place_after(document, &added, id);
    Ok(added)
}

/// Makes all that read the node `old` read `new` instead.
pub(crate) fn read_from(document: &mut Document, old: &str, new: &str) {
    redirect(document, |source| (source.node == old).then(|| Some(wire(new))));
}

/// Puts the card `id` at a place. Of the `others`, those from `edge` on move right together, if it needs room.
///
/// Comment frames keep their cards. If it goes into one, only what is level with that frame moves.
pub(crate) fn squeeze_in(
    document: &mut Document,
    id: &str,
    [x, y]: [f64; 2],
    edge: f64,
    others: impl IntoIterator<Item = (String, [f64; 2])>,
) {
    let frame = comments::innermost_at(document, [x - COLUMN_STEP / 2.0, y]);
    let is_affected = |[left, top]: [f64; 2]| {
        let is_level = |area: Rect| (area.y0..area.y1).contains(&top);
        left >= edge && frame.as_ref().is_none_or(|frame| is_level(frame.area))
    };
    let later: Vec<_> = others.into_iter().filter(|(other, at)| other != id && is_affected(*at)).collect();
    let shift = later.iter().map(|(_, [left, _])| x + COLUMN_STEP - left).fold(0.0, f64::max);
    for (other, [left, top]) in later.into_iter().filter(|_| shift > 0.0) {
        document.set_position(&other, [left + shift, top]);
    }
    document.set_position(id, [x, y]);
    for comment in comments::all(document) {
        let mut area = comment.area;
        if frame.as_ref().is_some_and(|frame| frame.id == comment.id) {
            area.x1 = (area.x1 + shift).max(x + COLUMN_STEP);
        } else if is_affected([area.x0, area.y0]) {
            area = area + Vec2::new(shift, 0.0);
        } else if is_affected([area.x1, area.y0]) {
            area.x1 += shift;
        }
        if area != comment.area {
            comments::place(document, &comment.id, area);
        }
    }
}

/// Puts a card in the column after its source's. One that follows an automatic place gets an automatic one too.
pub(crate) fn place_after(document: &mut Document, id: &str, source: &str) {
    let Some([x, y]) = document.position(source) else { return };
    let placed = |document: &Document| -> Vec<_> {
        document.entries("layout").filter_map(|(id, _)| Some((id.clone(), document.position(id)?))).collect()
    };
    if document.position(OUTPUT_NODE).is_none() {
        let last = placed(document).iter().map(|(_, [left, _])| *left).fold(x, f64::max);
        document.set_position(OUTPUT_NODE, [last + COLUMN_STEP, y]);
    }
    squeeze_in(document, id, [x + COLUMN_STEP, y], x + COLUMN_STEP / 2.0, placed(document));
}

/// Shows a picture in front of whatever the output `name`, or else `main`, shows now.
pub(crate) fn add_to_scene(document: &mut Document, id: &str, name: Option<&str>) -> EditResult {
    let registry = wiring::registry_of(document);
    let is_endless = has_upstream(document, &registry, id, &[Meaning::Period, Meaning::Rounds]);
    let socket = scene_socket(document, &registry, name.unwrap_or("main"), is_endless);
    let Some((source, node)) =
        socket.source(document).and_then(|wire| Some((wire, document.node(wire.node)?)))
    else {
        return Ok(socket.plug(document, Some(id))?);
    };
    if let Some(layers) = registry.port_that_means(node, Meaning::Layers) {
        let stack = node.id().to_owned();
        let clips = [node.items(layers), &[wire(id)]].concat();
        return Ok(document.set_input(&stack, layers, Some(clips.into()))?);
    }
    let ports = serde_json::json!({ "clips": [source.to_json(), wire(id)] });
    let back = source.node.to_owned();
    let stack = add(document, "scene", "stack", ports);
    place_after(document, &stack, &back);
    Ok(socket.plug(document, Some(&stack))?)
}

/// Where the picture that an output shows is plugged in: before any `trim` and `loop` that only end the clip.
///
/// A `loop` with no `trim` repeats whatever length it is given. So it counts as an ending only if a new layer would
/// keep it working: over a still, or over a stack unless that layer `is_endless`.
pub(crate) fn scene_socket(document: &Document, registry: &Registry, name: &str, is_endless: bool) -> Socket {
    let node_at = |socket: &Socket| document.node(socket.source(document)?.node);
    let inside = |socket: &Socket, meaning| {
        let node = node_at(socket).filter(|node| registry.has_port_that_means(*node, meaning))?;
        let start = registry.port_that_means(node, Meaning::Start).and_then(|port| node.input(port));
        let clip = registry.port_that_means(node, Meaning::Retimed)?;
        start.is_none_or(|start| start == 0).then(|| Socket::port(node.id(), clip))
    };
    let takes_layer = |content: Node<'_>| {
        let timings = [Meaning::Duration, Meaning::Period, Meaning::Rate, Meaning::Retimed];
        let is_stack = registry.has_port_that_means(content, Meaning::Layers);
        (is_stack && !is_endless) || !has_upstream(document, registry, content.id(), &timings)
    };
    let output = Socket::output(name);
    let in_loop = inside(&output, Meaning::Rounds);
    let in_trim = inside(in_loop.as_ref().unwrap_or(&output), Meaning::End);
    in_trim.or(in_loop.filter(|socket| node_at(socket).is_some_and(takes_layer))).unwrap_or(output)
}

/// Whether a node, or one that it reads, may shape time by a port with one of these meanings. Keys have a duration,
/// and a node of an unknown type may have anything.
fn has_upstream(document: &Document, registry: &Registry, id: &str, meanings: &[Meaning]) -> bool {
    document.upstream(id).into_iter().filter_map(|id| document.node(id)).any(|node| {
        let has = |meaning: &Meaning| {
            registry.has_port_that_means(node, *meaning)
                || (*meaning == Meaning::Duration && registry.holds_keys(node))
        };
        registry.spec_of(node).is_none() || meanings.iter().any(has)
    })
}

/// What read from a deleted node then reads from what passed through it.
pub(crate) fn delete(document: &mut Document, ids: &[String], registry: &Registry) {
    for id in ids {
        let spec = document.node(id).and_then(|node| Some((node, registry.get(node.kind())?)));
        let through = spec.and_then(|(node, spec)| {
            let source = node.items(&spec.through_port(node)?.name).iter().find_map(Wire::from_json)?;
            Some((spec.outputs.first()?.name.as_str(), source.to_json()))
        });
        redirect(document, |source| {
            let is_first = |first: &str| source.output.is_none_or(|output| output == first);
            (source.node == id)
                .then(|| through.clone().filter(|(first, _)| is_first(first)).map(|(_, upstream)| upstream))
        });
        document.remove_node(id);
    }
}

/// Deletes those `candidates` that no output and no other node reads. A param stays, as games may set it.
pub(crate) fn delete_unused(document: &mut Document, candidates: &HashSet<&str>) {
    let before = document.clone();
    let others = before.nodes().filter(|node| node.is_port() || !candidates.contains(node.id()));
    let outputs = before.outputs().filter_map(|(_, wire)| Some(wire?.node));
    let mut pending: Vec<&str> = others.map(Node::id).chain(outputs).collect();
    let mut used = HashSet::new();
    while let Some(id) = pending.pop() {
        if used.insert(id) {
            pending.extend(before.node(id).into_iter().flat_map(Node::wires).map(|(_, wire)| wire.node));
        }
    }
    for id in candidates.difference(&used) {
        document.set_entry("nodes", id, None);
        document.set_entry("layout", id, None);
    }
}

/// Switches them all off, or all on again if they all are off.
pub(crate) fn toggle_bypass(document: &mut Document, ids: &[String]) {
    let is_any_on = ids.iter().filter_map(|id| document.node(id)).any(|node| !node.is_bypassed());
    ids.iter().for_each(|id| set_field(document, "nodes", id, "bypass", is_any_on.then_some(true.into())));
}
