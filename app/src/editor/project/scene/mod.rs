//! What is drawn, as a tree of layers that is derived from the graph, and the edits that arrange it.
//!
//! A *layer* is a chain of nodes: art, and the loops, transforms and effects that it passes through. A chain that
//! ends at a stack is a group of that stack's layers. A *parent* is such a group whose stack names one of them as its
//! own art, so that the transforms of that art move the others too.

mod arrange;
mod cache;
mod chain;
mod clip_edit;
mod layers;
mod mount;
mod pose;
mod stage;
mod tree;

use flipwire_graph::{Document, Registry, Wire};

pub(crate) use self::{
    arrange::{Place, Shift, move_layers},
    cache::TreeCache,
    clip_edit::ClipEdit,
    layers::{duplicate, remove, rename, replace, set_hidden, set_locked},
    mount::Mount,
    pose::{Pose, move_pivot, scale_literal},
    stage::{Shown, Stage},
    tree::{Layer, Tree},
};

/// What the scene tree and a stack's pins call the layer that a wire brings.
pub(crate) fn layer_name(document: &Document, registry: &Registry, layer: Wire<'_>) -> String {
    let Some(end) = chain::from(document, registry, layer).pop() else { return layer.node.to_owned() };
    chain::own_art(document, registry, end).map_or(end, |(_, art)| art).id().to_owned()
}
