//! Makes a clip from another. It gets nodes of its own, so that keying one leaves the other alone.

use flipwire_graph::{Document, Meaning, Node, Registry, Type, Wire};
use serde_json::json;

use super::source;
use crate::editor::project::{
    edits::{EditResult, copies::Copies, entry, keys, nodes},
    meanings::Meanings,
    rig,
};

/// From the top of the lowest card to that of a copy below it, in points.
const ROW_GAP: f64 = 260.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keys {
    Copied,
    /// Each keyed port keeps the value of its first key, and each character starts from rest.
    LeftOut,
}

/// Adds a clip with nothing in it, and returns its name.
pub(crate) fn blank(project: &mut Document) -> String {
    let name = project.free_key("outputs", if project.outputs().next().is_none() { "main" } else { "clip" });
    let scene = nodes::add(project, "scene", "stack", json!({}));
    project.set_output(&name, Some(Wire::new(&scene)));
    name
}

/// Adds a copy of a clip, and returns its name. Art, skeletons, params and controls stay shared.
pub(crate) fn copy(
    project: &mut Document,
    registry: &Registry,
    clip: &str,
    keys: Keys,
) -> EditResult<String> {
    let mut model = project.clone();
    if keys == Keys::LeftOut {
        hold_first_poses(&mut model, registry, clip)?;
        rig::clip::start_afresh(&mut model, registry, clip)?;
    }
    let end = source(&model, clip)?;
    let upstream = model.upstream(end.node);
    let own: Vec<Node<'_>> =
        model.nodes().filter(|node| upstream.contains(node.id()) && !is_shared(*node, registry)).collect();

    let copies = Copies::add(project, &own)?;
    let drop = drop_below_all(&model, &own);
    for node in &own {
        if let Some([x, y]) = model.position(node.id()) {
            project.set_position(copies.id(node.id()), [x, y + drop]);
        }
    }

    let name = project.free_key("outputs", if keys == Keys::Copied { clip } else { "clip" });
    let own_canvas = entry(&model, "outputs", clip).cloned();
    project.set_entry("outputs", &name, own_canvas);
    project.set_output(&name, Some(copies.wire(end)));
    rig::clip::name_keys_after(project, &name);
    Ok(name)
}

/// Whether every clip should follow a change to the node. No key can be set on such a one.
fn is_shared(node: Node<'_>, registry: &Registry) -> bool {
    let is_art = registry.spec_of(node).is_some_and(|spec| {
        spec.ports.iter().any(|port| port.types.contains(&Type::File))
            && spec.ports.iter().all(|port| !port.is_animated)
    });
    let is_skeleton = registry.has_port_that_means(node, Meaning::Bones);
    node.is_port() || node.is_control() || is_skeleton || (is_art && node.wires().next().is_none())
}

fn hold_first_poses(document: &mut Document, registry: &Registry, clip: &str) -> EditResult {
    let before = document.clone();
    for node in before.upstream(source(&before, clip)?.node).into_iter().filter_map(|id| before.node(id)) {
        for (port, _) in node.inputs() {
            let track =
                keys::driver(&before, registry, node, port).filter(|driver| registry.holds_keys(*driver));
            if let Some(first) = track.and_then(|track| keys::of(track).first()?.get("value").cloned()) {
                document.set_input(node.id(), port, Some(first))?;
            }
        }
    }
    Ok(())
}

/// How far down the copies of these cards must go to lie below every card.
fn drop_below_all(document: &Document, copied: &[Node<'_>]) -> f64 {
    let top_of = |node: Node<'_>| document.position(node.id()).map(|[_, top]| top);
    let lowest = document.nodes().filter_map(top_of).fold(f64::MIN, f64::max);
    lowest + ROW_GAP - copied.iter().copied().filter_map(top_of).fold(lowest, f64::min)
}
