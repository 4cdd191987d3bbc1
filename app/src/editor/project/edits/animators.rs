//! The nodes that animate others, and so belong to them: keys, waves, and what retimes or combines those.

use std::collections::{HashMap, HashSet};

use flipwire_graph::{Document, Meaning, Node, Registry, Type};

use crate::editor::project::meanings::Meanings;

/// What a copy of these nodes needs of its own: all their keys, and whatever else animates only them. A `param` is
/// there to be shared, and so is any other value that another node reads too.
pub(crate) fn of(document: &Document, registry: &Registry, ids: &[String]) -> Vec<String> {
    let values = values_read_by(document, registry, ids);
    let readers = readers(document);
    let readers_of = |id: &str| readers.get(id).into_iter().flatten().copied();

    let is_keys = |id: &&str| document.node(id).is_some_and(|node| registry.holds_keys(node));
    let mut keyed = HashSet::new();
    let mut pending: Vec<&str> = values.iter().copied().filter(is_keys).collect();
    while let Some(id) = pending.pop() {
        if keyed.insert(id) {
            pending.extend(readers_of(id).filter(|reader| values.contains(reader)));
        }
    }

    let mut own: HashSet<&str> = ids.iter().map(String::as_str).chain(keyed).collect();
    let mut pending: Vec<&str> = values.iter().copied().collect();
    while let Some(id) = pending.pop() {
        if readers_of(id).all(|reader| own.contains(reader)) && own.insert(id) {
            let sources = document.node(id).into_iter().flat_map(Node::wires).map(|(_, wire)| wire.node);
            pending.extend(sources.filter(|source| values.contains(source)));
        }
    }
    let in_order = document.nodes().map(Node::id).filter(|id| own.contains(id) && values.contains(id));
    in_order.map(str::to_owned).collect()
}

/// Whether a value comes from keys.
pub(crate) fn is_keyed(document: &Document, registry: &Registry, id: &str) -> bool {
    document.upstream(id).into_iter().filter_map(|id| document.node(id)).any(|node| registry.holds_keys(node))
}

/// Removes those of the nodes that nothing reads any more.
pub(crate) fn remove_unread(document: &mut Document, mut ids: Vec<String>) {
    loop {
        let readers = readers(document);
        let unread: Vec<String> = ids.extract_if(.., |id| !readers.contains_key(id.as_str())).collect();
        if unread.is_empty() {
            return;
        }
        unread.iter().for_each(|id| document.remove_node(id));
    }
}

/// The other nodes that give these their numbers, points, colours and paths, however indirectly.
fn values_read_by<'a>(document: &'a Document, registry: &Registry, ids: &[String]) -> HashSet<&'a str> {
    let given: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let mut values = HashSet::new();
    let mut pending: Vec<Node<'a>> = ids.iter().filter_map(|id| document.node(id)).collect();
    while let Some(reader) = pending.pop() {
        for (port, wire) in reader.wires().filter(|(_, wire)| !given.contains(wire.node)) {
            let Some(source) = document.node(wire.node).filter(|source| !source.is_port()) else { continue };
            let port = registry.spec_of(reader).and_then(|spec| spec.port(port));
            let takes_value =
                values.contains(reader.id()) || port.is_some_and(|port| !port.accepts(Type::Picture));
            if gives_value(document, registry, source).unwrap_or(takes_value) && values.insert(source.id()) {
                pending.push(source);
            }
        }
    }
    values
}

/// Whether a node gives something other than a picture; `None` if its type does not tell.
fn gives_value<'a>(document: &'a Document, registry: &Registry, node: Node<'a>) -> Option<bool> {
    const LONGEST_CHAIN: usize = 64;
    let retimed = |node: &Node<'a>| {
        let port = registry.port_that_means(*node, Meaning::Retimed)?;
        document.node(node.wires().find(|(own, _)| *own == port)?.1.node)
    };
    let maker = std::iter::successors(Some(node), retimed).take(LONGEST_CHAIN).last()?;
    match registry.spec_of(maker)?.outputs.first()?.types.as_slice() {
        [Type::Picture] => Some(false),
        types => (!types.contains(&Type::Picture)).then_some(true),
    }
}

/// For each node that is read, what reads it. An output counts as a reader with no id.
fn readers(document: &Document) -> HashMap<&str, Vec<&str>> {
    let wires = document.nodes().flat_map(|node| node.wires().map(move |(_, wire)| (wire.node, node.id())));
    let outputs = document.outputs().filter_map(|(_, wire)| Some((wire?.node, "")));
    let mut readers: HashMap<&str, Vec<&str>> = HashMap::new();
    wires.chain(outputs).for_each(|(source, reader)| readers.entry(source).or_default().push(reader));
    readers
}
