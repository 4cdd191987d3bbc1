//! Duplicates nodes, so that a picture which showed now shows twice.

use std::collections::{BTreeMap, HashSet};

use flipwire_graph::{Document, Meaning, Node, Registry, Wire};

use super::{EditResult, clipboard, nodes, top_left, wiring};
use crate::editor::project::meanings::Meanings;

/// A picture's way into the clip that plays.
struct Layer {
    /// The nodes that it passes through, itself first.
    chain: Vec<String>,
    /// The stack that reads the last of them, and its port. With none, that is the whole scene.
    stack: Option<(String, String)>,
}

/// Returns the id of each node's copy, which lies where the original does.
///
/// A picture that shows in `output` is copied with the nodes that make it a layer there, such as its loop and its
/// transform, and that layer goes just in front of the original.
pub(crate) fn duplicate(
    document: &mut Document,
    ids: &[String],
    output: Option<&str>,
    registry: &Registry,
    is_picture: impl Fn(&str) -> bool,
    position: impl Fn(&str) -> [f64; 2],
) -> EditResult<BTreeMap<String, String>> {
    let layers = output.map(|output| layers(document, registry, ids, output, is_picture)).unwrap_or_default();
    let whole: Vec<String> = layers.iter().flat_map(|layer| &layer.chain).chain(ids).cloned().collect();
    let copy = clipboard::copy(document, &whole, &position);
    let corner = top_left(copy.nodes().map(|node| position(node.id())));
    let copies = clipboard::paste(document, &copy, corner, true);

    for Layer { chain, stack } in &layers {
        let Some((original, copy)) = chain.last().and_then(|last| copies.get_key_value(last)) else {
            continue;
        };
        let Some((stack, port)) = stack else {
            nodes::add_to_scene(document, copy, output)?;
            continue;
        };
        let mut items = wiring::items(document, stack, port).to_vec();
        let is_original = |item: &_| Wire::from_json(item).is_some_and(|wire| wire.node == original);
        let place = items.iter().rposition(is_original).map_or(items.len(), |index| index + 1);
        items.insert(place, nodes::wire(copy));
        document.set_input(stack, port, Some(items.into()))?;
    }
    Ok(copies)
}

/// One layer for each of the pictures that shows, and is not part of another of them.
fn layers(
    document: &Document,
    registry: &Registry,
    ids: &[String],
    output: &str,
    is_picture: impl Fn(&str) -> bool,
) -> Vec<Layer> {
    let Some(scene) = nodes::scene_socket(document, registry, output, false).source(document) else {
        return Vec::new();
    };
    let shown = document.upstream(scene.node);
    let pictures: Vec<&str> =
        ids.iter().map(String::as_str).filter(|id| shown.contains(id) && is_picture(id)).collect();
    let sources = pictures.iter().filter_map(|id| document.node(id)).flat_map(Node::wires);
    let parts: HashSet<&str> = sources.map(|(_, wire)| wire.node).collect();
    let shown: Vec<Node<'_>> = document.nodes().filter(|node| shown.contains(node.id())).collect();

    let mut layers: Vec<Layer> = pictures
        .iter()
        .filter(|id| !parts.contains(*id))
        .filter_map(|id| layer(id, scene.node, &shown, registry))
        .collect();
    // Two chains may join, and one may end in a stack that is itself copied.
    let mut ends = HashSet::new();
    let copied: HashSet<String> = layers.iter().flat_map(|layer| &layer.chain).chain(ids).cloned().collect();
    layers.retain(|layer| {
        ends.insert(layer.chain.last().cloned())
            && layer.stack.as_ref().is_none_or(|(stack, _)| !copied.contains(stack))
    });
    layers
}

/// `None` if the picture only serves another, as a mask or a page does.
fn layer(id: &str, scene: &str, shown: &[Node<'_>], registry: &Registry) -> Option<Layer> {
    let mut chain = vec![id.to_owned()];
    let mut last = id;
    // The bound stops it on a cycle.
    for _ in shown {
        if last == scene {
            return Some(Layer { chain, stack: None });
        }
        let reads =
            |node: Node<'_>, port: &str| node.wires().any(|(own, wire)| own == port && wire.node == last);
        let as_layer = |node: &Node<'_>| {
            let port = registry.port_that_means(*node, Meaning::Layers).filter(|port| reads(*node, port))?;
            Some((node.id().to_owned(), port.to_owned()))
        };
        if let Some(stack) = shown.iter().find_map(as_layer) {
            return Some(Layer { chain, stack: Some(stack) });
        }
        let passes_it_on = |node: &&Node<'_>| {
            let port = registry.spec_of(**node).and_then(|spec| spec.through_port(**node));
            port.is_some_and(|port| !port.is_list && reads(**node, &port.name))
        };
        last = shown.iter().find(passes_it_on)?.id();
        chain.push(last.to_owned());
    }
    None
}
