//! What is drawn, as a tree of layers that is derived from the graph.

use flipwire_graph::{Document, Registry, Wire};

/// What the scene tree and a stack's pins call the layer that a wire brings.
pub(crate) fn layer_name(_: &Document, _: &Registry, layer: Wire<'_>) -> String {
    layer.node.to_owned()
}
