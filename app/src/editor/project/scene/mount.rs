//! Finds or makes the transform of a thing.

use flipwire_graph::{Document, Meaning, Registry, Wire};
use serde_json::json;

use super::{Layer, Tree};
use crate::editor::project::{
    edits::{EditResult, Refusal, nodes, wiring::Socket},
    meanings::Meanings,
};

/// A thing's transform, or where it will go once it is needed.
#[derive(Clone, PartialEq)]
pub(crate) enum Mount {
    Placer(String),
    /// On one wire. Others that read the same node are left alone.
    Above {
        wire: String,
        socket: Socket,
    },
    /// Between a node that is no layer's and all that read it.
    After(String),
}

impl Mount {
    /// For a picture node, which need be no part of the tree.
    pub(crate) fn of(tree: &Tree, document: &Document, registry: &Registry, id: &str) -> Self {
        match tree.mount_for(document, registry, id) {
            Some((mount, _)) => mount,
            None if document.node(id).is_some_and(|node| registry.places(node)) => {
                Self::Placer(id.to_owned())
            }
            None => Self::After(id.to_owned()),
        }
    }

    /// The transform, or else the node that it will follow.
    pub(crate) fn node(&self) -> &str {
        match self {
            Self::Placer(id) | Self::After(id) => id,
            Self::Above { wire, .. } => Wire::new(wire).node,
        }
    }

    pub(crate) fn has_placer(&self) -> bool {
        matches!(self, Self::Placer(_))
    }

    /// The id of the transform, which is added if there is none.
    pub(crate) fn placer(&self, document: &mut Document, registry: &Registry) -> EditResult<String> {
        match self {
            Self::Placer(id) => Ok(id.clone()),
            Self::Above { wire, socket } => insert_transform(document, wire, socket),
            Self::After(id) => nodes::add_after(document, id, "transform", registry),
        }
    }
}

impl Layer {
    pub(crate) fn mount(&self) -> Mount {
        self.placer.clone().map_or_else(|| self.new_mount(), Mount::Placer)
    }

    /// For a transform round all of the layer.
    pub(super) fn new_mount(&self) -> Mount {
        Mount::Above { wire: self.wire.clone(), socket: self.socket.clone() }
    }
}

/// Puts a transform on the `wire` that goes into `socket`, and returns its id.
pub(super) fn insert_transform(document: &mut Document, wire: &str, socket: &Socket) -> EditResult<String> {
    let source = Wire::new(wire).node;
    let name = format!("{}_transform", source.trim_end_matches("_loop").trim_end_matches("_transform"));
    let id = nodes::add(document, &name, "transform", json!({ "clip": nodes::wire(wire) }));
    splice(document, id, source, socket)
}

/// Puts a stack with a name like `name` on the `wire` that goes into `socket`, and returns its id.
pub(super) fn insert_stack(
    document: &mut Document,
    name: &str,
    wire: &str,
    socket: &Socket,
) -> EditResult<String> {
    let id = nodes::add(document, name, "stack", json!({ "clips": [nodes::wire(wire)] }));
    splice(document, id, Wire::new(wire).node, socket)
}

fn splice(document: &mut Document, id: String, source: &str, socket: &Socket) -> EditResult<String> {
    nodes::place_after(document, &id, source);
    socket.plug(document, Some(&id))?;
    Ok(id)
}

/// The name of a node's first port with this meaning.
pub(super) fn port_of<'r>(
    document: &Document,
    registry: &'r Registry,
    id: &str,
    meaning: Meaning,
) -> EditResult<&'r str> {
    document.node(id).and_then(|node| registry.port_that_means(node, meaning)).ok_or(Refusal::NodeGone)
}
