//! Nodes as text. A copy is a small project, so it is also the format of a shared group's file.

use std::collections::{BTreeMap, BTreeSet};

use flipwire_graph::{Document, Meaning, Node, Registry, Wire};
use serde_json::Value as Json;

use super::{animators, entry, groups, map_wires, top_left, wiring};
use crate::editor::project::meanings::Meanings;

/// The section in which a copy says where it came from.
pub(crate) const ORIGIN: &str = "copied";
/// There, the ids of the nodes that came along with those that were asked for.
pub(crate) const ANIMATORS: &str = "animators";
/// And of those that were layers of a scene that stayed behind, back to front.
pub(crate) const LAYERS: &str = "layers";

/// The nodes, at `position`s, with [their animators](animators::of) and the groups that they use however deeply.
pub(crate) fn copy(document: &Document, ids: &[String], position: impl Fn(&str) -> [f64; 2]) -> Document {
    let registry = wiring::registry_of(document);
    let animators = animators::of(document, &registry, ids);
    let copied: BTreeSet<&str> = ids.iter().chain(&animators).map(String::as_str).collect();
    let nodes: Vec<Node<'_>> = document.nodes().filter(|node| copied.contains(node.id())).collect();
    let layers = layers_among(document, &registry, &copied);
    let mut copy = Document::default();
    for (key, ids) in [(ANIMATORS, &animators), (LAYERS, &layers)] {
        copy.set_entry(ORIGIN, key, (!ids.is_empty()).then(|| ids.as_slice().into()));
    }
    let mut wanted: Vec<String> = nodes.iter().filter_map(|node| Some(node.group()?.to_owned())).collect();
    let mut seen = BTreeSet::new();
    for node in nodes {
        copy.set_entry("nodes", node.id(), Some(node.json().clone()));
        copy.set_position(node.id(), position(node.id()));
    }
    while let Some(name) = wanted.pop() {
        if let Some(group) = document.group(&name).filter(|_| seen.insert(name.clone())) {
            wanted.extend(group.nodes().filter_map(|node| Some(node.group()?.to_owned())));
            copy.set_entry("groups", &name, groups::body(document, &name).cloned());
        }
    }
    copy
}

/// The ids that a copy lists as its [`ANIMATORS`] or its [`LAYERS`].
pub(crate) fn listed<'a>(copy: &'a Document, key: &str) -> Vec<&'a str> {
    let list = entry(copy, ORIGIN, key).and_then(Json::as_array);
    list.into_iter().flatten().filter_map(Json::as_str).collect()
}

fn layers_among(document: &Document, registry: &Registry, copied: &BTreeSet<&str>) -> Vec<String> {
    let mut layers = Vec::new();
    for stack in document.nodes().filter(|node| !copied.contains(node.id())) {
        let port = registry.port_that_means(stack, Meaning::Layers);
        for (_, wire) in stack.wires().filter(|(own, wire)| Some(*own) == port && copied.contains(wire.node))
        {
            if !layers.iter().any(|layer| layer == wire.node) {
                layers.push(wire.node.to_owned());
            }
        }
    }
    layers
}

/// Adds a copy's nodes with their top left corner at `corner`, and returns the new id of each.
///
/// A wire to a node that was not copied stays if it `is_at_home` and that node is here.
pub(crate) fn paste(
    document: &mut Document,
    copy: &Document,
    corner: [f64; 2],
    is_at_home: bool,
) -> BTreeMap<String, String> {
    let mut copy = copy.clone();
    rename_clashing_groups(&mut copy, document);
    copy.entries("groups").for_each(|(name, json)| document.set_entry("groups", name, Some(json.clone())));

    let mut ids = BTreeMap::new();
    let known: BTreeSet<String> =
        document.nodes().filter(|_| is_at_home).map(|node| node.id().to_owned()).collect();
    for node in copy.nodes() {
        let id = document.free_key("nodes", node.id());
        document.set_entry("nodes", &id, Some(Json::Null));
        ids.insert(node.id().to_owned(), id);
    }
    let least = top_left(copy.nodes().filter_map(|node| copy.position(node.id())));
    for node in copy.nodes() {
        let id = &ids[node.id()];
        let mut json = node.json().clone();
        map_wires(&mut json, |_, wire| match ids.get(wire.node) {
            Some(node) => Some(Wire { node, ..wire }.to_json()),
            None => known.contains(wire.node).then(|| wire.to_json()),
        });
        document.set_entry("nodes", id, Some(json));
        if let Some(position) = copy.position(node.id()) {
            document.set_position(id, [0, 1].map(|axis| corner[axis] + position[axis] - least[axis]));
        }
    }
    if is_at_home {
        super::seeds::refresh(document, ids.values());
    }
    ids
}

/// Renames each group of the copy that differs from its namesake in `document`.
fn rename_clashing_groups(copy: &mut Document, document: &Document) {
    // Renaming one group changes those that use it, which may then differ from their namesakes too.
    let clashing = |copy: &Document| {
        let differs =
            |(name, json): &(&String, &Json)| groups::body(document, name).is_some_and(|own| own != *json);
        copy.entries("groups").find(differs).map(|(name, _)| name.clone())
    };
    while let Some(name) = clashing(copy) {
        let mut free = (2..).map(|number| format!("{name}_{number}"));
        let fits = |new: &String| {
            groups::body(copy, new).is_none()
                && groups::body(document, new).is_none_or(|own| Some(own) == groups::body(copy, &name))
        };
        if free.find(fits).is_none_or(|new| groups::rename(copy, &name, &new).is_err()) {
            break;
        }
    }
}
