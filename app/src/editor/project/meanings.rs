//! What a node's ports say of it. The editor acts on this, and knows a node by its id only to create it.

use flipwire_graph::{Meaning, Node, NodeSpec, Registry, Type};

/// Asks the registry about the nodes of a document. One of an unknown type has no meanings.
pub(crate) trait Meanings {
    fn spec_of(&self, node: Node<'_>) -> Option<&NodeSpec>;

    /// The name of the node's first port with this meaning.
    fn port_that_means(&self, node: Node<'_>, meaning: Meaning) -> Option<&str> {
        Some(&self.spec_of(node)?.port_meaning(meaning)?.name)
    }

    fn has_port_that_means(&self, node: Node<'_>, meaning: Meaning) -> bool {
        self.port_that_means(node, meaning).is_some()
    }

    /// The name of the bone that the node acts on, if that is written in its port.
    fn bone_of<'a>(&self, node: Node<'a>) -> Option<&'a str> {
        node.input(self.port_that_means(node, Meaning::Bone)?)?.as_str()
    }

    fn holds_keys(&self, node: Node<'_>) -> bool {
        let keys = self.spec_of(node).and_then(|spec| spec.port("keys"));
        keys.is_some_and(|port| port.is_list && port.types == [Type::Key])
    }

    /// Whether the viewport's box sets the node's own ports.
    fn places(&self, node: Node<'_>) -> bool {
        self.spec_of(node).is_some_and(NodeSpec::places)
    }

    /// The name of the port that holds a shape's width and height.
    fn size_port(&self, node: Node<'_>) -> Option<&str> {
        let sizes = [Meaning::BoxSize, Meaning::OvalSize, Meaning::Size];
        sizes.into_iter().find_map(|meaning| self.port_that_means(node, meaning))
    }

    fn has_handles(&self, node: Node<'_>) -> bool {
        self.spec_of(node).is_some_and(NodeSpec::has_handles)
    }
}

impl Meanings for Registry {
    fn spec_of(&self, node: Node<'_>) -> Option<&NodeSpec> {
        self.get(node.kind())
    }
}
