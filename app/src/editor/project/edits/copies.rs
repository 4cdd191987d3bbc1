//! Copies nodes within one document, so that a clip has its own.

use flipwire_graph::{Document, Node, Wire, limits};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{EditResult, map_wires};

/// The id of each copy, by that of its original.
pub(crate) struct Copies<'a>(FxHashMap<&'a str, String>);

impl<'a> Copies<'a> {
    /// The copies read one another as the originals do, and share all else that those read.
    pub(crate) fn add(document: &mut Document, originals: &[Node<'a>]) -> EditResult<Self> {
        limits::NODES.check(document.nodes().count() + originals.len())?;
        let mut copies = Self(FxHashMap::default());
        for node in originals {
            let id = document.free_key("nodes", node.id());
            document.set_entry("nodes", &id, Some(Json::Null));
            copies.0.insert(node.id(), id);
        }
        for node in originals {
            let mut json = node.json().clone();
            map_wires(&mut json, |_, wire| Some(copies.wire(wire).to_json()));
            document.set_entry("nodes", copies.id(node.id()), Some(json));
        }
        Ok(copies)
    }

    /// That of a node's copy, or its own if it has none.
    pub(crate) fn id<'b>(&'b self, original: &'b str) -> &'b str {
        self.0.get(original).map_or(original, String::as_str)
    }

    /// The same wire, from its node's copy if that has one.
    pub(crate) fn wire<'b>(&'b self, wire: Wire<'b>) -> Wire<'b> {
        Wire { node: self.id(wire.node), ..wire }
    }
}
