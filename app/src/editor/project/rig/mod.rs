//! A character, as it is read from the graph.
//!
//! ```text
//! skeleton --> animate --> pins --> puppet, or a group that holds it --> the clip
//! ```
//!
//! Each clip has its own `animate` and pins. The skeleton is one node for them all, and the group one definition.

pub(crate) mod armature;
pub(crate) mod binding;
pub(crate) mod clip;
pub(crate) mod copied_pose;
pub(crate) mod cycle;
mod drawing;
pub(crate) mod keying;
pub(crate) mod limbs;
pub(crate) mod mesh;
mod names;
pub(crate) mod parts;
pub(crate) mod pins;
pub(crate) mod round;
mod selection;
mod sway;
pub(crate) mod tracks;
pub(crate) mod twins;
pub(crate) mod weights;

use flipwire_graph::{Document, Meaning, Node, Registry, Type, Wire};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

pub(crate) use self::selection::RigSelection;
use super::{
    edits::{EditResult, Refusal, nodes},
    meanings::Meanings,
};

/// A cycle of wires must not be followed for ever.
const MAX_CHAIN: usize = 256;

#[derive(Clone, PartialEq)]
pub(crate) struct Rig {
    /// The node that shows it in the clip: the puppet, or a use of its group.
    pub(crate) shown: NodePort,
    pub(crate) puppet: Puppet,
    /// The node and the port that hold the bones.
    pub(crate) skeleton: NodePort,
    /// The nodes that the pose passes through, from `shown` upstream. It ends at the skeleton, or at a node that mixes
    /// several poses.
    pub(crate) chain: Vec<String>,
    /// The node that takes keys: the selected one, or else the chain's first.
    pub(crate) animate: Option<String>,
}

/// An input or an output of a node.
#[derive(Clone, PartialEq)]
pub(crate) struct NodePort {
    pub(crate) node: String,
    pub(crate) port: String,
}

/// Where the parts are written.
#[derive(Clone, PartialEq)]
pub(crate) struct Puppet {
    pub(crate) group: Option<String>,
    /// The node and the port that hold them.
    pub(crate) parts: NodePort,
    /// The port that takes its pose.
    pub(crate) pose_port: String,
}

impl Rig {
    /// The characters that the node `root` shows, in the file's order. `selected` may choose which node takes keys.
    pub(crate) fn all(
        document: &Document,
        registry: &Registry,
        root: &str,
        selected: Option<&str>,
    ) -> Vec<Self> {
        let may_show = |node: &Node<'_>| {
            registry.spec_of(*node).is_some_and(|spec| {
                let gives_picture = spec.outputs.iter().any(|output| output.types == [Type::Picture]);
                gives_picture && spec.ports.iter().any(|port| port.types.contains(&Type::Pose))
            })
        };
        let candidates: Vec<Node<'_>> = document.nodes().filter(may_show).collect();
        let upstream = if candidates.is_empty() { Default::default() } else { document.upstream(root) };
        let shown = candidates.into_iter().filter(|node| upstream.contains(node.id()));
        shown.filter_map(|node| Self::shown_by(document, registry, node, selected)).collect()
    }

    fn shown_by(
        document: &Document,
        registry: &Registry,
        node: Node<'_>,
        selected: Option<&str>,
    ) -> Option<Self> {
        let (puppet, port) = match node.group() {
            Some(name) => Puppet::in_group(document, registry, name)?,
            None => Puppet::of(registry, node).map(|puppet| (puppet.clone(), puppet.pose_port))?,
        };
        let posed_by = document.node(Wire::from_json(node.input(&port)?)?.node)?;
        let sources = pose_sources(document, registry, posed_by);
        let skeleton = sources.iter().find_map(|node| NodePort::meaning(registry, *node, Meaning::Bones))?;
        let chain = chain_from(document, registry, posed_by);
        let takes_keys = |node: &&Node<'_>| registry.has_port_that_means(**node, Meaning::Tracks);
        let chosen = sources.iter().filter(takes_keys).find(|node| Some(node.id()) == selected);
        Some(Self {
            shown: NodePort { node: node.id().to_owned(), port },
            puppet,
            skeleton,
            animate: chosen.or(chain.iter().find(takes_keys)).map(|node| node.id().to_owned()),
            chain: chain.iter().map(|node| node.id().to_owned()).collect(),
        })
    }

    /// The puppet's id among the results of the graph.
    pub(crate) fn compiled_puppet(&self) -> String {
        match self.puppet.group {
            Some(_) => format!("{}/{}", self.shown.node, self.puppet.parts.node),
            None => self.puppet.parts.node.clone(),
        }
    }

    /// Whether its pose is a mix of several clips' own, as a state machine's is, so that no one node takes its keys.
    pub(crate) fn is_mixed(&self) -> bool {
        self.animate.is_none() && self.chain.last() != Some(&self.skeleton.node)
    }

    /// The node that takes keys. A rig that has none gets one, after its skeleton.
    pub(crate) fn animate_or_new(&self, document: &mut Document, registry: &Registry) -> EditResult<String> {
        if let Some(animate) = &self.animate {
            return Ok(animate.clone());
        } else if self.is_mixed() {
            return Err(Refusal::MixedPose);
        }
        let reader = self.chain.iter().rev().nth(1).unwrap_or(&self.shown.node);
        let reader = document.node(reader).ok_or(Refusal::NodeGone)?;
        let port =
            reader.wires().find(|(_, wire)| wire.node == self.skeleton.node).ok_or(Refusal::NodeGone)?.0;
        let socket = NodePort { node: reader.id().to_owned(), port: port.to_owned() };
        socket.insert(document, registry, "motion", "animate", tracks::new_clip_ports())
    }
}

impl NodePort {
    pub(crate) fn meaning(registry: &Registry, node: Node<'_>, meaning: Meaning) -> Option<Self> {
        Some(Self { node: node.id().to_owned(), port: registry.port_that_means(node, meaning)?.to_owned() })
    }

    /// The wire that is plugged into it.
    pub(crate) fn source<'a>(&self, document: &'a Document) -> Option<Wire<'a>> {
        Wire::from_json(document.node(&self.node)?.input(&self.port)?)
    }

    /// Puts a new node that changes a pose on the wire into this port, and returns its id.
    pub(crate) fn insert(
        &self,
        document: &mut Document,
        registry: &Registry,
        name: &str,
        kind: &str,
        ports: Json,
    ) -> EditResult<String> {
        let source = self.source(document).ok_or(Refusal::NodeGone)?;
        let wire = source.to_json();
        let before = source.node.to_owned();
        let id = nodes::add(document, name, kind, ports);
        let passes = document.node(&id).and_then(|node| Self::meaning(registry, node, Meaning::Passes));
        document.set_input(&id, &passes.ok_or(Refusal::NodeGone)?.port, Some(wire))?;
        document.set_input(&self.node, &self.port, Some(nodes::wire(&id)))?;
        nodes::place_after(document, &id, &before);
        Ok(id)
    }
}

impl Puppet {
    fn of(registry: &Registry, node: Node<'_>) -> Option<Self> {
        let pose = registry.spec_of(node)?.ports.iter().find(|port| port.types == [Type::Pose])?;
        Some(Self {
            group: None,
            parts: NodePort::meaning(registry, node, Meaning::Parts)?,
            pose_port: pose.name.clone(),
        })
    }

    /// A puppet that a group poses from one of its ports, and that port.
    fn in_group(document: &Document, registry: &Registry, name: &str) -> Option<(Self, String)> {
        let group = document.group(name)?;
        group.nodes().find_map(|node| {
            let puppet = Self { group: Some(name.to_owned()), ..Self::of(registry, node)? };
            let posed_by = group.node(Wire::from_json(node.input(&puppet.pose_port)?)?.node)?;
            let port = chain_from(&group, registry, posed_by).pop().filter(|last| last.is_input())?;
            Some((puppet, port.id().to_owned()))
        })
    }

    /// The graph that holds its node.
    pub(crate) fn graph(&self, document: &Document) -> Option<Document> {
        self.group.as_ref().map_or_else(|| Some(document.clone()), |name| document.group(name))
    }

    /// Changes the graph that holds its node.
    pub(crate) fn edit_graph<T>(
        &self,
        document: &mut Document,
        change: impl FnOnce(&mut Document) -> EditResult<T>,
    ) -> EditResult<T> {
        let Some(name) = &self.group else { return change(document) };
        let mut group = document.group(name).ok_or(Refusal::NodeGone)?;
        let result = change(&mut group)?;
        document.set_group(name, group);
        Ok(result)
    }
}

/// The same direction, from −180° to 180°.
fn within_half_turn(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// The nodes that are wired into a node's ports for poses.
fn pose_inputs<'a>(document: &'a Document, registry: &Registry, node: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    let takes_poses = |port: &str| {
        registry
            .spec_of(node)
            .and_then(|spec| spec.port(port))
            .is_some_and(|port| port.types.contains(&Type::Pose))
    };
    let wires = node.wires().filter(|(port, _)| takes_poses(port));
    wires.filter_map(|(port, wire)| Some((port, document.node(wire.node)?))).collect()
}

/// A node, and each one upstream whose pose it hands on with changes of its own.
pub(crate) fn chain_from<'a>(document: &'a Document, registry: &Registry, first: Node<'a>) -> Vec<Node<'a>> {
    let next = |node: &Node<'a>| {
        let inputs = pose_inputs(document, registry, *node);
        let passes = registry.port_that_means(*node, Meaning::Passes);
        let is_choice = registry.has_port_that_means(*node, Meaning::Transitions);
        let is_main =
            |(port, _): &&(&str, Node<'a>)| (inputs.len() == 1 && !is_choice) || Some(*port) == passes;
        inputs.iter().find(is_main).map(|(_, source)| *source)
    };
    std::iter::successors(Some(first), next).take(MAX_CHAIN).collect()
}

/// A node, and all that have a part in its pose.
pub(crate) fn pose_sources<'a>(
    document: &'a Document,
    registry: &Registry,
    first: Node<'a>,
) -> Vec<Node<'a>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    let mut pending = vec![first];
    while let Some(node) = pending.pop() {
        if seen.insert(node.id()) {
            found.push(node);
            pending.extend(pose_inputs(document, registry, node).into_iter().rev().map(|(_, source)| source));
        }
    }
    found
}
