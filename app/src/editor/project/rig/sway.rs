//! The sways just before a puppet, which all its clips share.

use flipwire_graph::{Document, Meaning, Node, Registry};
use serde_json::json;

use super::{NodePort, Rig, chain_from};
use crate::editor::project::{
    edits::{EditResult, Refusal, nodes},
    meanings::Meanings,
};

impl Rig {
    /// The node that makes a bone swing. `graph` is the puppet's.
    pub(crate) fn sway_of<'a>(
        &self,
        graph: &'a Document,
        registry: &Registry,
        bone: &str,
    ) -> Option<Node<'a>> {
        let swings = |node: &Node<'_>| {
            registry.has_port_that_means(*node, Meaning::Lag) && registry.bone_of(*node) == Some(bone)
        };
        let last = graph.node(self.pose_socket().source(graph)?.node)?;
        chain_from(graph, registry, last).into_iter().find(swings)
    }

    /// Makes a bone and all below it swing, or stop. Returns whether they swing now.
    pub(crate) fn toggle_sway(
        &self,
        document: &mut Document,
        registry: &Registry,
        bone: &str,
    ) -> EditResult<bool> {
        self.puppet.edit_graph(document, |graph| {
            graph.node(&self.puppet.parts.node).ok_or(Refusal::NodeGone)?;
            if let Some(sway) = self.sway_of(graph, registry, bone).map(|node| node.id().to_owned()) {
                nodes::delete(graph, &[sway], registry);
                return Ok(false);
            }
            let id = format!("{bone}_sway");
            self.pose_socket().insert(graph, registry, &id, "sway", json!({ "bone": bone })).map(|_| true)
        })
    }

    fn pose_socket(&self) -> NodePort {
        NodePort { node: self.puppet.parts.node.clone(), port: self.puppet.pose_port.clone() }
    }
}
