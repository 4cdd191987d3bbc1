//! Gives new nodes seeds of their own.

use flipwire_graph::{Document, Registry, Widget};
use serde_json::Value as Json;

/// Sets each seed of these nodes, unless it is wired, to one that no other node has.
pub(crate) fn refresh<'a>(document: &mut Document, ids: impl IntoIterator<Item = &'a String>) {
    for id in ids {
        let Some(node) = document.node(id) else { continue };
        let ports = Registry::built_in().get(node.kind()).into_iter().flat_map(|spec| &spec.ports);
        let mut seeds = ports.filter(|port| port.widget == Widget::Seed);
        if let Some(port) = seeds.find(|port| node.input(&port.name).is_none_or(Json::is_number)) {
            let highest = document.nodes().filter_map(|node| node.input(&port.name)?.as_u64()).max();
            // The node is known to exist.
            document.set_input(id, &port.name, Some(next_seed(highest.unwrap_or_default()).into())).ok();
        }
    }
}

pub(crate) fn next_seed(seed: u64) -> u32 {
    (seed as u32).wrapping_add(1)
}
