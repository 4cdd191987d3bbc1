//! The values that are wired into ports: who shares one, and taking one over or away.

use std::collections::HashSet;

use flipwire_graph::{Document, Meaning, Node, Registry, Wire};
use serde_json::Value as Json;

use super::{EditResult, Refusal, keys};
use crate::editor::project::{meanings::Meanings, session::Session};

/// How far below its original a copy's card goes, in points.
const COPY_OFFSET: f64 = 60.0;

/// A port that reads a value.
#[derive(Clone, PartialEq)]
pub(crate) struct Use {
    pub(crate) node: String,
    pub(crate) port: String,
}

/// The ports that read the node `id`, looking past nodes that only retime it.
pub(crate) fn uses(session: &Session, registry: &Registry, id: &str) -> Vec<Use> {
    let document = session.document();
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        for reader in session.readers(id).iter().filter_map(|reader| document.node(reader)) {
            let retimed = registry.port_that_means(reader, Meaning::Retimed);
            for (port, _) in reader.wires().filter(|(_, wire)| wire.node == id) {
                if Some(port) != retimed {
                    found.push(Use { node: reader.id().to_owned(), port: port.to_owned() });
                } else if seen.insert(reader.id()) {
                    pending.push(reader.id());
                }
            }
        }
    }
    found.dedup();
    found
}

/// Gives a port its own copy of each node that it shares, as far as the one that makes its value.
pub(crate) fn make_own(document: &mut Document, registry: &Registry, id: &str, port: &str) -> EditResult {
    let mut reader = Use { node: id.to_owned(), port: port.to_owned() };
    for source in sources(document, registry, id, port) {
        let own = match wires_from(document, &source) {
            1 => source,
            _ => copy_for(document, &source, &reader)?,
        };
        let retimed = document.node(&own).and_then(|node| registry.port_that_means(node, Meaning::Retimed));
        reader = Use { port: retimed.unwrap_or_default().to_owned(), node: own };
    }
    Ok(())
}

/// Puts a literal, or with `None` the default, in a port. Keys that nothing else reads go with its wire.
pub(crate) fn replace(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    port: &str,
    literal: Option<Json>,
) -> EditResult {
    let node = document.node(id).ok_or(Refusal::NodeGone)?;
    let is_keyed = keys::driver(document, registry, node, port).is_some_and(|node| registry.holds_keys(node));
    let sources = if is_keyed { sources(document, registry, id, port) } else { Vec::new() };
    document.set_input(id, port, literal)?;
    for source in sources {
        if wires_from(document, &source) == 0 {
            document.remove_node(&source);
        }
    }
    Ok(())
}

/// The ids of a port's [chain](keys::wired_chain).
fn sources(document: &Document, registry: &Registry, id: &str, port: &str) -> Vec<String> {
    let Some(node) = document.node(id) else { return Vec::new() };
    keys::wired_chain(document, registry, node, port).map(|node| node.id().to_owned()).collect()
}

fn wires_from(document: &Document, id: &str) -> usize {
    let into_nodes = document.nodes().flat_map(Node::wires).map(|(_, wire)| wire);
    into_nodes.chain(document.outputs().filter_map(|(_, wire)| wire)).filter(|wire| wire.node == id).count()
}

/// Wires `reader` to a copy of `source`, and returns the copy's id.
fn copy_for(document: &mut Document, source: &str, reader: &Use) -> EditResult<String> {
    let copy = document.free_key("nodes", source);
    let json = document.node(source).ok_or(Refusal::NodeGone)?.json().clone();
    let old = document.node(&reader.node).and_then(|node| Wire::from_json(node.input(&reader.port)?));
    let wire = Wire { node: &copy, output: old.and_then(|wire| wire.output) }.to_json();
    document.set_entry("nodes", &copy, Some(json));
    if let Some([x, y]) = document.position(source) {
        document.set_position(&copy, [x, y + COPY_OFFSET]);
    }
    document.set_input(&reader.node, &reader.port, Some(wire))?;
    Ok(copy)
}
