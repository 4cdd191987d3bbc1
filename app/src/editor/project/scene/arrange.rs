//! Reorders layers, and moves them into and out of parents.

use flipwire_graph::{Document, Meaning, Registry, Wire};
use serde_json::Value as Json;

use super::{
    Stage, Tree,
    chain::{self, OWN_ART},
    mount::{self, port_of},
    pose,
};
use crate::editor::project::edits::{
    self, EditResult, Refusal, nodes,
    wiring::{self, Socket},
};

/// Where layers can be put.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    /// `None` is the scene itself.
    pub(crate) parent: Option<usize>,
    /// How many of the layers that are there lie behind it. Art with no children yet counts as one. With `None`,
    /// each layer goes to the front or the back, whichever side of the parent's art it was on.
    order: Option<usize>,
}

/// A step among a layer's neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shift {
    Forward,
    Backward,
    ToFront,
    ToBack,
}

impl Place {
    pub(crate) fn front_of(parent: Option<usize>) -> Self {
        Self { parent, order: Some(usize::MAX) }
    }

    pub(crate) fn back_of(parent: Option<usize>) -> Self {
        Self { parent, order: Some(0) }
    }

    pub(crate) fn inside(parent: usize) -> Self {
        Self { parent: Some(parent), order: None }
    }
}

impl Tree {
    pub(crate) fn place_before(&self, index: usize) -> Place {
        Place { parent: self.layers[index].parent, order: Some(self.layers[index].order() + 1) }
    }

    pub(crate) fn place_behind(&self, index: usize) -> Place {
        Place { parent: self.layers[index].parent, order: Some(self.layers[index].order()) }
    }

    /// Where a child goes when it leaves its parent: beside that, on the same side.
    pub(crate) fn place_outside(&self, child: usize) -> Option<Place> {
        let parent = self.layers[child].parent?;
        let is_behind = self.own_art(parent).is_some_and(|art| child > art);
        Some(if is_behind { self.place_behind(parent) } else { self.place_before(parent) })
    }

    /// Where a step takes `layers`, which have one parent.
    pub(crate) fn place_after(&self, layers: &[usize], shift: Shift) -> Option<Place> {
        let parent = self.layers[*layers.first()?].parent;
        let orders = layers.iter().map(|index| self.layers[*index].order());
        Some(match shift {
            Shift::Forward => Place { parent, order: Some(orders.max()? + 2) },
            Shift::Backward => Place { parent, order: Some(orders.min()?.saturating_sub(1)) },
            Shift::ToFront => Place::front_of(parent),
            Shift::ToBack => Place::back_of(parent),
        })
    }

    /// A layer cannot go inside itself, and a parent's own art cannot leave it.
    pub(crate) fn admits(&self, layers: &[usize], place: Place) -> bool {
        let is_inside =
            place.parent.is_some_and(|parent| self.lineage(parent).any(|outer| layers.contains(&outer)));
        let leaves =
            |index: &usize| self.layers[*index].is_own_art && self.layers[*index].parent != place.parent;
        !is_inside && !layers.iter().any(leaves)
    }
}

/// Puts `layers`, of which none lies inside another, at a place. Each stays where it is on the `stage`. Returns the
/// nodes to select.
pub(crate) fn move_layers(
    document: &mut Document,
    stage: &Stage<'_>,
    tree: &Tree,
    layers: &[usize],
    place: Place,
) -> EditResult<Vec<String>> {
    let registry = stage.registry;
    if !tree.admits(layers, place) {
        return Err(Refusal::InsideItself);
    }
    // The only layer of a scene has nowhere else to go.
    if layers.iter().any(|index| tree.layers[*index].socket.index.is_none()) {
        return Ok(Vec::new());
    }
    let stack = stack_of(document, registry, tree, place.parent)?;
    let inward = stage.space_inside(tree, place.parent).inverse();
    let mut back_first = layers.to_vec();
    back_first.sort_by_key(|index| std::cmp::Reverse(*index));

    let mut wires = Vec::new();
    let mut selection = Vec::new();
    for layer in back_first.iter().map(|index| &tree.layers[*index]) {
        let wire = match layer.parent == place.parent {
            true => layer.wire.clone(),
            false => {
                pose::rebase(document, registry, layer, inward * stage.space_inside(tree, layer.parent))?
            }
        };
        if document.depends_on(Wire::new(&wire).node, &stack) {
            return Err(Refusal::InsideItself);
        }
        let is_newly_placed = layer.placer.is_none() && wire != layer.wire;
        selection.push(if is_newly_placed { wire.clone() } else { layer.main_node.clone() });
        wires.push(nodes::wire(&wire));
    }

    let leaving: Vec<Socket> = layers.iter().map(|index| tree.layers[*index].socket.clone()).collect();
    take_out(document, registry, &leaving)?;
    if let Some(order) = place.order {
        let is_behind = |socket: &&Socket| socket.node == stack && socket.index < Some(order);
        put_in(document, registry, &stack, order - leaving.iter().filter(is_behind).count(), wires)?;
    } else {
        let art = place.parent.map(|parent| tree.own_art(parent).unwrap_or(parent));
        let in_front = wires.split_off(back_first.partition_point(|index| Some(*index) > art));
        put_in(document, registry, &stack, 0, wires)?;
        put_in(document, registry, &stack, usize::MAX, in_front)?;
    }
    dissolve_childless(document, registry, &leaving);
    Ok(selection)
}

/// The stack that holds a parent's layers, or the scene's. It is added if there is none.
pub(super) fn stack_of(
    document: &mut Document,
    registry: &Registry,
    tree: &Tree,
    parent: Option<usize>,
) -> EditResult<String> {
    let Some(layer) = parent.map(|parent| &tree.layers[parent]) else {
        let root = tree.root.as_ref().ok_or(Refusal::NodeGone)?;
        return root
            .stack
            .clone()
            .map_or_else(|| mount::insert_stack(document, "scene", &root.wire, &root.socket), Ok);
    };
    if let Some(stack) = &layer.stack {
        return Ok(stack.clone());
    }
    let placer = layer.mount().placer(document, registry)?;
    let (port, art) =
        document.node(&placer).and_then(|node| chain::link(registry, node)).ok_or(Refusal::NodeGone)?;
    let art = art.to_string();
    let socket = Socket::port(&placer, port);
    let stack = mount::insert_stack(document, &format!("{}_parts", layer.name), &art, &socket)?;
    edits::set_field(document, "nodes", &stack, OWN_ART, Some(layer.name.clone().into()));
    Ok(stack)
}

/// Adds layers to a stack, in front of `order` of those that it has.
pub(super) fn put_in(
    document: &mut Document,
    registry: &Registry,
    stack: &str,
    order: usize,
    wires: Vec<Json>,
) -> EditResult {
    let port = port_of(document, registry, stack, Meaning::Layers)?;
    let mut items = wiring::items(document, stack, port).to_vec();
    let order = order.min(items.len());
    items.splice(order..order, wires);
    Ok(document.set_input(stack, port, Some(items.into()))?)
}

/// Unplugs layers from their stacks.
pub(super) fn take_out(document: &mut Document, registry: &Registry, sockets: &[Socket]) -> EditResult {
    // From the front, so that those still to go keep their indices.
    let mut places: Vec<_> = sockets.iter().map(|socket| (socket.index, &socket.node)).collect();
    places.sort();
    places.dedup();
    for (index, stack) in places.into_iter().rev() {
        let port = port_of(document, registry, stack, Meaning::Layers)?.to_owned();
        Socket { node: stack.clone(), port, index }.put(document, None)?;
    }
    Ok(())
}

/// A parent whose last child has left one of these sockets needs its stack no more.
pub(super) fn dissolve_childless(document: &mut Document, registry: &Registry, left: &[Socket]) {
    for Socket { node, port, .. } in left {
        let is_parent =
            document.node(node).is_some_and(|stack| chain::own_art(document, registry, stack).is_some());
        if is_parent && wiring::items(document, node, port).len() == 1 {
            nodes::delete(document, std::slice::from_ref(node), registry);
        }
    }
}
