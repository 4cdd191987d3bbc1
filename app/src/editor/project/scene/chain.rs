//! The nodes that make up one layer.

use flipwire_graph::{Category, Document, Meaning, Node, Port, Registry, Type, Wire};

use crate::editor::project::meanings::Meanings;

/// The field of a stack that names the art whose children its other layers are.
pub(super) const OWN_ART: &str = "own_art";
/// Ends the walk round a cycle.
const MAX_NODES: usize = 64;

/// The nodes from the one that `wire` comes from, down to the art or the stack that they work on.
pub(super) fn from<'a>(document: &'a Document, registry: &Registry, wire: Wire<'_>) -> Vec<Node<'a>> {
    let next = |node: &Node<'a>| document.node(link(registry, *node)?.1.node);
    std::iter::successors(document.node(wire.node), next).take(MAX_NODES).collect()
}

/// The port and the wire that bring a node its picture, if what it gives is still that same thing. Particles or a
/// page make something new of theirs, and so are art themselves.
pub(super) fn link<'a, 'r>(registry: &'r Registry, node: Node<'a>) -> Option<(&'r str, Wire<'a>)> {
    let spec = registry.spec_of(node)?;
    let port = spec.through_port(node).filter(|port| !port.is_list && port.types.contains(&Type::Picture))?;
    let wire = Wire::from_json(node.input(&port.name)?)?;
    let takes_pictures = |port: &Port| port.types.contains(&Type::Picture);
    let pictures = node.wires().filter(|(name, _)| spec.port(name).is_some_and(takes_pictures));
    let is_custom = spec.script().is_some() || node.group().is_some();
    let hands_on = keeps_in_place(registry, node) || spec.places() || (is_custom && pictures.count() == 1);
    hands_on.then_some((port.name.as_str(), wire))
}

/// Whether the node is known to change only when its picture shows, or how it looks.
pub(super) fn keeps_in_place(registry: &Registry, node: Node<'_>) -> bool {
    node.is_bypassed()
        || only_retimes(registry, node)
        || registry.has_port_that_means(node, Meaning::Restyled)
}

pub(super) fn only_retimes(registry: &Registry, node: Node<'_>) -> bool {
    let is_about_time = registry.spec_of(node).is_some_and(|spec| spec.category == Category::Time);
    registry.has_port_that_means(node, Meaning::Retimed)
        || (is_about_time && !registry.has_port_that_means(node, Meaning::Layers))
}

pub(super) fn is_placer(registry: &Registry, node: Node<'_>) -> bool {
    registry.places(node) && !node.is_bypassed()
}

/// The port of a stack that holds its layers.
pub(super) fn layers_port<'r>(registry: &'r Registry, node: Node<'_>) -> Option<&'r str> {
    registry.port_that_means(node, Meaning::Layers).filter(|_| !node.is_bypassed())
}

/// If the stack is a parent's, where its own art is among its layers, and the node that makes that.
///
/// The art may have been renamed or copied since it was named. It is then known by having no transform of its own.
pub(super) fn own_art<'a>(
    document: &'a Document,
    registry: &Registry,
    stack: Node<'a>,
) -> Option<(usize, Node<'a>)> {
    let name = stack.json().get(OWN_ART)?.as_str()?;
    let items = stack.items(layers_port(registry, stack)?).iter().enumerate();
    let candidates = items.filter_map(|(index, item)| {
        let nodes = from(document, registry, Wire::from_json(item)?);
        let art = *nodes.last().filter(|art| layers_port(registry, **art).is_none())?;
        let is_bare = !nodes.iter().any(|node| is_placer(registry, *node));
        let is_named = art.id() == name;
        (is_named || is_bare).then_some(((!is_named, !is_bare), (index, art)))
    });
    candidates.min_by_key(|(doubts, _)| *doubts).map(|(_, found)| found)
}
