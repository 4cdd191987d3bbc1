//! Hides, locks, renames, copies and removes layers.

use flipwire_graph::{Diagnostic, Document, Meaning, Node, Registry, Wire, limits};
use serde_json::{Value as Json, json};

use super::{
    ClipEdit, Layer, Tree, arrange,
    chain::OWN_ART,
    mount::{Mount, port_of},
    pose,
    tree::LOCKED,
};
use crate::editor::project::{
    edits::{self, EditResult, Refusal, clipboard, nodes, wiring::Socket},
    meanings::Meanings,
    session::Session,
};

/// A layer is hidden by a transform of its own, since its art may be shared.
pub(crate) fn set_hidden(
    document: &mut Document,
    registry: &Registry,
    layer: &Layer,
    is_hidden: bool,
) -> EditResult {
    let can_hide = |document: &Document, id: &String| {
        document.node(id).is_some_and(|node| registry.has_port_that_means(node, Meaning::Hidden))
    };
    let hiders = match is_hidden {
        true => {
            let outer = pose::outer_placer(document, registry, layer).filter(|id| can_hide(document, id));
            vec![outer.map_or_else(|| layer.new_mount(), Mount::Placer).placer(document, registry)?]
        }
        false => layer.nodes.iter().filter(|id| can_hide(document, id)).cloned().collect(),
    };
    for id in hiders {
        let port = port_of(document, registry, &id, Meaning::Hidden)?;
        document.set_input(&id, port, is_hidden.then_some(true.into()))?;
    }
    Ok(())
}

pub(crate) fn set_locked(
    document: &mut Document,
    registry: &Registry,
    layer: &Layer,
    is_locked: bool,
) -> EditResult {
    let ids = if is_locked { vec![layer.mount().placer(document, registry)?] } else { layer.nodes.clone() };
    for id in ids {
        edits::set_field(document, "nodes", &id, LOCKED, is_locked.then_some(true.into()));
    }
    Ok(())
}

/// Renames a layer's art, and those of its nodes and tracks that were named after that.
pub(crate) fn rename(session: &mut Session, tree: &Tree, index: usize, name: &str) {
    let layer = &tree.layers[index];
    let document = session.document();
    session.rename(&layer.name, name);
    if name == layer.name || session.document().node(&layer.name).is_some() {
        return;
    }
    let own_art = tree.own_art(index).map(|art| &tree.layers[art].nodes);
    let mut ids: Vec<&str> =
        layer.nodes.iter().chain(own_art.into_iter().flatten()).map(String::as_str).collect();
    let placer = layer.placer.as_ref().and_then(|id| document.node(id));
    ids.extend(placer.into_iter().flat_map(Node::wires).map(|(_, wire)| wire.node));
    let prefix = format!("{}_", layer.name);
    for node in document.nodes().filter(|node| ids.contains(&node.id()) && !node.is_port()) {
        let new_id = node.id().strip_prefix(&prefix).map(|role| format!("{name}_{role}"));
        if let Some(new_id) = new_id.filter(|id| session.document().node(id).is_none()) {
            session.rename(node.id(), &new_id);
        }
    }
    session.change(|document| {
        let named = document.nodes().filter(|node| node.json()[OWN_ART] == *layer.name);
        for stack in named.map(|node| node.id().to_owned()).collect::<Vec<_>>() {
            edits::set_field(document, "nodes", &stack, OWN_ART, Some(name.into()));
        }
    });
}

/// Puts the node `id` where the front one of these layers is, and takes them all out of their one stack. The scene's
/// own stack goes if nothing else is left in it.
pub(crate) fn replace(document: &mut Document, tree: &Tree, layers: &[usize], id: &str) -> EditResult {
    let root = tree.root.as_ref().ok_or(Refusal::ClipGone)?;
    let is_all =
        (0..tree.layers.len()).all(|index| tree.layers[index].parent.is_some() || layers.contains(&index));
    if let Some(stack) = root.stack.as_deref().filter(|_| is_all) {
        root.socket.plug(document, Some(id))?;
        nodes::delete_unused(document, &[stack].into());
        return Ok(());
    }
    let mut layers: Vec<&Layer> = layers.iter().map(|index| &tree.layers[*index]).collect();
    layers.sort_by_key(|layer| std::cmp::Reverse(layer.order()));
    for (number, layer) in layers.iter().enumerate() {
        layer.socket.plug(document, (number == 0).then_some(id))?;
    }
    Ok(())
}

/// Puts a copy of each layer in front of it, with its own art, keys and children. Returns the nodes to select.
pub(crate) fn duplicate(
    document: &mut Document,
    registry: &Registry,
    tree: &Tree,
    layers: &[usize],
) -> EditResult<Vec<String>> {
    // From the front, so that those still to come keep their places.
    let mut front_first = layers.to_vec();
    front_first.sort_unstable();
    let mut selection = Vec::new();
    for layer in front_first.iter().map(|index| &tree.layers[*index]) {
        let top = Wire::new(&layer.wire);
        let upstream = document.upstream(top.node);
        let own = document.nodes().filter(|node| upstream.contains(node.id()) && !node.is_port());
        let ids: Vec<String> = own.map(|node| node.id().to_owned()).collect();
        limits::NODES.check(document.nodes().count() + ids.len()).map_err(Diagnostic::from)?;
        let copy = clipboard::copy(document, &ids, |_| [0.0; 2]);
        let copies = clipboard::paste(document, &copy, [0.0; 2], true);
        // The node view finds a free place for a card that has none.
        copies.values().for_each(|id| document.set_entry("layout", id, None));
        let copy_of = |id: &str| copies.get(id).map_or(id, String::as_str).to_owned();
        for stack in copies.values() {
            let art =
                document.node(stack).and_then(|node| Some(copy_of(node.json().get(OWN_ART)?.as_str()?)));
            edits::set_field(document, "nodes", stack, OWN_ART, art.map(Json::from));
        }
        let stack = arrange::stack_of(document, registry, tree, layer.parent)?;
        let wire = Wire { node: &copy_of(top.node), ..top }.to_json();
        arrange::put_in(document, registry, &stack, layer.order() + 1, vec![wire])?;
        selection.push(copy_of(&layer.main_node));
    }
    Ok(selection)
}

/// Takes layers out of the scene, with their children, and deletes those of their nodes that nothing else uses.
pub(crate) fn remove(session: &mut Session, clip: &ClipEdit, tree: &Tree, layers: &[usize]) {
    let layers: Vec<&Layer> = layers.iter().map(|index| &tree.layers[*index]).collect();
    let removed = session.edit(|document| {
        let before = document.clone();
        clip.apply(document, &[], |document| unplug(document, &clip.registry, &layers).map(|()| Vec::new()))?;
        let upstream = layers.iter().flat_map(|layer| before.upstream(Wire::new(&layer.wire).node));
        nodes::delete_unused(document, &upstream.collect());
        Ok(())
    });
    if removed.is_some() {
        session.select([]);
    }
}

fn unplug(document: &mut Document, registry: &Registry, layers: &[&Layer]) -> EditResult {
    match layers {
        [] => Err(Refusal::NodeGone),
        // The clip stays, with nothing in it.
        [only] if only.socket.index.is_none() => {
            let scene = nodes::add(document, "scene", "stack", json!({}));
            Ok(only.socket.plug(document, Some(&scene))?)
        }
        _ => {
            let sockets: Vec<Socket> = layers.iter().map(|layer| layer.socket.clone()).collect();
            arrange::take_out(document, registry, &sockets)?;
            arrange::dissolve_childless(document, registry, &sockets);
            Ok(())
        }
    }
}
