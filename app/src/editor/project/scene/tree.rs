//! The layers of one clip.

use flipwire_graph::{Document, Meaning, Node, Registry, Wire};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::{chain, mount::Mount};
use crate::editor::project::{edits::wiring::Socket, meanings::Meanings};

/// The field that keeps the viewport from picking or moving a node's layer.
pub(super) const LOCKED: &str = "locked";
/// Stacks that share their parts can show a vast number of layers with a few nodes.
const MAX_LAYERS: usize = 5_000;
const MAX_DEPTH: usize = 64;

/// Layers go by their index here: front first, and each before its children.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) layers: Vec<Layer>,
    /// Whether a limit left layers out.
    pub(crate) is_cut_short: bool,
    pub(super) root: Option<Root>,
    /// The layer that each node is part of.
    owners: FxHashMap<String, usize>,
}

/// All that the clip draws.
pub(super) struct Root {
    /// The nodes that end the clip, such as the `trim` that gives it its length.
    ending: Vec<String>,
    /// Where the scene is plugged into those, or into the output.
    pub(super) socket: Socket,
    pub(super) wire: String,
    /// A scene of one layer needs none.
    pub(super) stack: Option<String>,
}

pub(crate) struct Layer {
    /// The id of its art, or of a group's stack.
    pub(crate) name: String,
    /// From the one that is plugged into `socket`, down to the art or the stack.
    pub(crate) nodes: Vec<String>,
    /// Of the transforms that are its own, the nearest to the art. It has the pivot, and the viewport sets it.
    pub(crate) placer: Option<String>,
    /// The node that is selected when the layer is.
    pub(crate) main_node: String,
    pub(crate) parent: Option<usize>,
    /// Front first.
    pub(crate) children: Vec<usize>,
    pub(crate) depth: usize,
    /// Whether it is its parent's own art, and no thing by itself.
    pub(crate) is_own_art: bool,
    pub(crate) is_hidden: bool,
    pub(crate) is_locked: bool,
    /// Whether another layer of the clip shows the same art.
    pub(crate) shares_art: bool,
    pub(super) socket: Socket,
    pub(super) wire: String,
    pub(super) stack: Option<String>,
}

impl Layer {
    /// Its name, and what tells it from others that have the same.
    pub(crate) fn label(&self) -> String {
        if self.shares_art && self.main_node != self.name {
            format!("{} ({})", self.name, self.main_node)
        } else {
            self.name.clone()
        }
    }

    /// Whether it is a group or a parent.
    pub(crate) fn holds_layers(&self) -> bool {
        self.stack.is_some()
    }

    /// Its place in its stack, from the back.
    pub(super) fn order(&self) -> usize {
        self.socket.index.unwrap_or_default()
    }
}

impl Tree {
    pub(crate) fn of(document: &Document, registry: &Registry, output: Option<&str>) -> Self {
        let mut tree = Self::default();
        let Some((name, Some(wire))) = document.outputs().find(|(name, _)| Some(*name) == output) else {
            return tree;
        };
        let nodes = chain::from(document, registry, wire);
        let (ending, scene) = nodes.split_at(ending_length(document, registry, &nodes));
        let (socket, wire) = match ending.last().and_then(|last| Some((last, chain::link(registry, *last)?)))
        {
            Some((last, (port, wire))) => (Socket::port(last.id(), port), wire),
            None => (Socket::output(name), wire),
        };
        let stack = scene.first().filter(|node| is_plain_stack(document, registry, **node));
        match stack {
            Some(stack) => tree.add_layers_of(document, registry, *stack, None),
            None => tree.add_layer(document, registry, socket.clone(), wire, None, false),
        }
        tree.root = Some(Root {
            ending: ending.iter().map(|node| node.id().to_owned()).collect(),
            socket,
            wire: wire.to_string(),
            stack: stack.map(|stack| stack.id().to_owned()),
        });
        tree.share_out_nodes(document, registry);
        tree
    }

    fn add_layers_of(
        &mut self,
        document: &Document,
        registry: &Registry,
        stack: Node<'_>,
        parent: Option<usize>,
    ) {
        let Some(port) = chain::layers_port(registry, stack) else { return };
        let own = chain::own_art(document, registry, stack).map(|(index, _)| index);
        for (index, item) in stack.items(port).iter().enumerate().rev() {
            if let Some(wire) = Wire::from_json(item) {
                let socket = Socket { node: stack.id().into(), port: port.into(), index: Some(index) };
                self.add_layer(document, registry, socket, wire, parent, own == Some(index));
            }
        }
    }

    fn add_layer(
        &mut self,
        document: &Document,
        registry: &Registry,
        socket: Socket,
        wire: Wire<'_>,
        parent: Option<usize>,
        is_own_art: bool,
    ) {
        let depth = parent.map_or(0, |parent| self.layers[parent].depth + 1);
        if self.layers.len() >= MAX_LAYERS || depth >= MAX_DEPTH {
            self.is_cut_short = true;
            return;
        }
        let nodes = chain::from(document, registry, wire);
        let Some(&end) = nodes.last() else { return };
        let stack = Some(end).filter(|end| chain::layers_port(registry, *end).is_some());
        let is_on = |value: Option<&Json>| value == Some(&Json::Bool(true));
        let hides = |node: &Node<'_>| {
            let port = registry.port_that_means(*node, Meaning::Hidden);
            !node.is_bypassed() && is_on(port.and_then(|port| node.input(port)))
        };
        let index = self.layers.len();
        self.layers.push(Layer {
            name: super::layer_name(document, registry, wire),
            nodes: nodes.iter().map(|node| node.id().to_owned()).collect(),
            placer: None,
            main_node: wire.node.to_owned(),
            parent,
            children: Vec::new(),
            depth,
            is_own_art,
            is_hidden: nodes.iter().any(hides),
            is_locked: nodes.iter().any(|node| is_on(node.json().get(LOCKED))),
            shares_art: false,
            socket,
            wire: wire.to_string(),
            stack: stack.map(|stack| stack.id().to_owned()),
        });
        parent.into_iter().for_each(|parent| self.layers[parent].children.push(index));
        stack.into_iter().for_each(|stack| self.add_layers_of(document, registry, stack, Some(index)));
    }

    /// Settles which layer each node stands for. One that several show belongs to a layer that ends with it, as that
    /// has no other node to be known by.
    fn share_out_nodes(&mut self, document: &Document, registry: &Registry) {
        let mut uses = FxHashMap::<String, usize>::default();
        for (index, layer) in self.layers.iter().enumerate() {
            self.owners.entry(layer.main_node.clone()).or_insert(index);
            layer.nodes.iter().for_each(|id| *uses.entry(id.clone()).or_default() += 1);
        }
        for (index, layer) in self.layers.iter_mut().enumerate() {
            for id in &layer.nodes {
                self.owners.entry(id.clone()).or_insert(index);
            }
            layer.shares_art = uses.get(&layer.name).is_some_and(|uses| *uses > 1);
            let is_own = |id: &&String| **id == layer.main_node || uses.get(*id) == Some(&1);
            let is_placer =
                |id: &&String| document.node(id).is_some_and(|node| chain::is_placer(registry, node));
            layer.placer = layer.nodes.iter().filter(is_own).rfind(is_placer).cloned();
            if let Some(main) = layer.placer.as_ref().or(layer.nodes.last().filter(is_own)) {
                layer.main_node = main.clone();
            }
        }
    }

    /// The layer that a node is part of, which may be a parent's own art.
    pub(crate) fn row_of(&self, id: &str) -> Option<usize> {
        self.owners.get(id).copied()
    }

    /// The thing that a layer is, or is the own art of.
    pub(crate) fn thing(&self, index: usize) -> usize {
        let layer = &self.layers[index];
        layer.parent.filter(|_| layer.is_own_art).unwrap_or(index)
    }

    /// The things that these nodes are parts of, each once, in the order of the nodes.
    pub(crate) fn things_of(&self, ids: &[String]) -> Vec<usize> {
        let mut is_listed = vec![false; self.layers.len()];
        let things = ids.iter().filter_map(|id| Some(self.thing(self.row_of(id)?)));
        things.filter(|index| !std::mem::replace(&mut is_listed[*index], true)).collect()
    }

    /// Those of the layers that lie inside none of the others.
    pub(crate) fn outermost(&self, layers: &[usize]) -> Vec<usize> {
        let is_inner = |index: usize| self.lineage(index).skip(1).any(|outer| layers.contains(&outer));
        layers.iter().copied().filter(|index| !is_inner(*index)).collect()
    }

    /// A layer, its parent, and so on outwards.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.layers[*index].parent)
    }

    pub(crate) fn own_art(&self, index: usize) -> Option<usize> {
        self.layers[index].children.iter().copied().find(|child| self.layers[*child].is_own_art)
    }

    /// Whether the layer or one round it is hidden.
    pub(crate) fn is_hidden(&self, index: usize) -> bool {
        self.lineage(index).any(|index| self.layers[index].is_hidden)
    }

    /// A group's lock holds its layers too. A parent's leaves its children free, so that limbs can be posed on a
    /// locked body.
    pub(crate) fn is_locked(&self, index: usize) -> bool {
        let thing = self.thing(index);
        let locks = |outer: usize| outer == thing || self.own_art(outer).is_none();
        self.lineage(thing).any(|outer| self.layers[outer].is_locked && locks(outer))
    }

    /// The transform that moves all that the node `id` shows, and the thing that it belongs to. `None` if the node
    /// is no part of the tree.
    pub(crate) fn mount_for(
        &self,
        document: &Document,
        registry: &Registry,
        id: &str,
    ) -> Option<(Mount, Option<usize>)> {
        let root = self.root.as_ref()?;
        let Some(row) = self.row_of(id) else {
            root.ending.iter().chain(&root.stack).find(|own| *own == id)?;
            return Some(match root.stack {
                Some(_) => (Mount::Above { wire: root.wire.clone(), socket: root.socket.clone() }, None),
                None => (self.layers.first()?.mount(), Some(0)),
            });
        };
        let thing = self.thing(row);
        let layer = &self.layers[thing];
        let nodes: Vec<Node<'_>> = layer.nodes.iter().filter_map(|id| document.node(id)).collect();
        let Some(start) = nodes.iter().position(|node| node.id() == id) else {
            return Some((layer.mount(), Some(thing)));
        };
        // A transform below a script or a group would move only what that is given.
        let is_placer = |node: &&Node<'_>| chain::is_placer(registry, **node);
        let below = nodes[start..].iter().find(|node| !chain::keeps_in_place(registry, **node));
        let placer = below.filter(is_placer).or_else(|| nodes[..start].iter().rfind(is_placer));
        let mount = placer.map_or_else(|| layer.new_mount(), |placer| Mount::Placer(placer.id().to_owned()));
        Some((mount, Some(thing)))
    }
}

fn is_plain_stack(document: &Document, registry: &Registry, node: Node<'_>) -> bool {
    chain::layers_port(registry, node).is_some() && chain::own_art(document, registry, node).is_none()
}

/// How many of the nodes before an output time the clip as a whole, and are no part of a layer.
fn ending_length(document: &Document, registry: &Registry, nodes: &[Node<'_>]) -> usize {
    let Some((end, above)) = nodes.split_last() else { return 0 };
    let retimers = above.iter().take_while(|node| chain::only_retimes(registry, **node)).count();
    let means = |node: &Node<'_>, meaning| registry.has_port_that_means(*node, meaning);
    let is_arranged = nodes.iter().any(|node| chain::is_placer(registry, *node))
        || chain::layers_port(registry, *end).is_some();
    if is_arranged && (retimers < above.len() || is_plain_stack(document, registry, *end)) {
        return retimers;
    }
    // The loop of a flipbook is its own: a transform goes after it, so that keys are not repeated with its frames.
    match &above[..retimers] {
        [first, second, ..] if means(first, Meaning::Rounds) && means(second, Meaning::End) => 2,
        [first, ..] if means(first, Meaning::End) => 1,
        [first, ..] if means(first, Meaning::Rounds) => {
            usize::from(is_arranged || above[1..].iter().any(|node| means(node, Meaning::Rounds)))
        }
        _ => 0,
    }
}
