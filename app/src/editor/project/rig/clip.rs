//! A character's part in a clip: where its pose goes in, and what another clip of it needs.

use flipwire_graph::{Document, Meaning, Node, Registry, Wire};

use super::{Rig, chain_from, pose_sources};
use crate::editor::project::{
    edits::{EditResult, Refusal, clips::ending, copies::Copies, entry, nodes, wiring::Socket},
    meanings::Meanings,
};

/// The port that takes the pose of a clip's character, if it shows exactly one.
///
/// It needs no compile, so that it can follow every edit. A script's or a group's node is not looked through.
pub(crate) fn pose_socket(document: &Document, clip: &str) -> Option<Socket> {
    let registry = Registry::built_in();
    let is_skeleton =
        |id: &str| document.node(id).is_some_and(|node| registry.has_port_that_means(node, Meaning::Bones));
    let upstream = document.upstream(Socket::output(clip).source(document)?.node);
    let mut shown =
        upstream.iter().filter_map(|id| document.node(id)).filter(|node| draws_parts(document, *node));
    let shown = shown.next().filter(|_| shown.next().is_none())?;
    let (port, _) = shown
        .wires()
        .filter(|(_, wire)| document.upstream(wire.node).into_iter().any(is_skeleton))
        .min_by_key(|(port, _)| *port != "pose")?;
    Some(Socket::port(shown.id(), port))
}

/// Whether it is a puppet, or a use of a group that holds one.
fn draws_parts(document: &Document, node: Node<'_>) -> bool {
    let is_puppet = |kind: &str| {
        Registry::built_in().get(kind).is_some_and(|spec| spec.port_meaning(Meaning::Parts).is_some())
    };
    let Some(name) = node.group() else { return is_puppet(node.kind()) };
    let inside =
        entry(document, "groups", name).and_then(|group| group["nodes"].as_object()).into_iter().flatten();
    inside.filter_map(|(_, node)| node["type"].as_str()).any(is_puppet)
}

/// The nodes that have a part in the pose of a clip's character.
pub(crate) fn pose_nodes<'a>(document: &'a Document, clip: &str) -> Vec<Node<'a>> {
    let last = pose_socket(document, clip).and_then(|socket| document.node(socket.source(document)?.node));
    last.map(|last| pose_sources(document, Registry::built_in(), last)).unwrap_or_default()
}

/// Gives the node with a character's keys the name of its clip, unless another clip plays that node too.
pub(crate) fn name_keys_after(project: &mut Document, clip: &str) {
    let Some(animate) = own_keys(project, clip).filter(|animate| animate != clip) else { return };
    let is_shared =
        |(other, _): (&str, _)| other != clip && own_keys(project, other).as_ref() == Some(&animate);
    if !project.outputs().any(is_shared) {
        // A clip may have a name that no node can, and then the node keeps its own.
        project.rename_node(&animate, &project.free_key("nodes", clip)).ok();
    }
}

fn own_keys(project: &Document, clip: &str) -> Option<String> {
    let registry = Registry::built_in();
    let last = project.node(pose_socket(project, clip)?.source(project)?.node)?;
    let chain = chain_from(project, registry, last);
    let animate = chain.into_iter().find(|node| registry.has_port_that_means(*node, Meaning::Tracks))?;
    Some(animate.id().to_owned())
}

/// Leaves each character of a clip with an empty loop in place of its keys, pins and timing. It does not spare other
/// clips, so `model` is a document to copy the clip from.
pub(crate) fn start_afresh(model: &mut Document, registry: &Registry, clip: &str) -> EditResult {
    let rigs = |model: &Document| {
        let end = Socket::output(clip).source(model);
        end.map(|end| Rig::all(model, registry, end.node, None)).unwrap_or_default()
    };
    let old = rigs(model);
    let mut dropped = Vec::new();
    for rig in &old {
        let is_own = |node: &Node<'_>| {
            let meanings = [Meaning::Tracks, Meaning::Reach, Meaning::Retimed];
            meanings.into_iter().any(|meaning| registry.has_port_that_means(*node, meaning))
        };
        let chain = rig.chain.iter().filter_map(|id| model.node(id));
        dropped.extend(chain.filter(is_own).map(|node| node.id().to_owned()));
        if let Some(mixer) = rig.chain.last().filter(|last| **last != rig.skeleton.node) {
            nodes::read_from(model, mixer, &rig.skeleton.node);
        }
    }
    let last = Socket::output(clip).source(model).and_then(|end| model.node(end.node));
    let repeat = last.filter(|node| !old.is_empty() && ending::loops_for_ever(registry, *node));
    dropped.extend(repeat.map(|node| node.id().to_owned()));
    nodes::delete(model, &dropped, registry);
    rigs(model).iter().try_for_each(|rig| rig.animate_or_new(model, registry).map(drop))
}

/// Adds nodes that show `pose` as the clip `model` shows its character, and returns the wire of the last. They share
/// whatever else that clip shows.
pub(crate) fn show_like(project: &mut Document, model: &str, pose: Wire<'_>) -> EditResult<String> {
    let before = project.clone();
    let socket = pose_socket(&before, model).ok_or(Refusal::NoCharacter)?;
    let end = Socket::output(model).source(&before).ok_or(Refusal::ClipGone)?;
    let upstream = before.upstream(end.node);
    let shows_it =
        |node: &Node<'_>| upstream.contains(node.id()) && before.depends_on(node.id(), &socket.node);
    let own: Vec<Node<'_>> = before.nodes().filter(shows_it).collect();
    let copies = Copies::add(project, &own)?;
    project.set_input(copies.id(&socket.node), &socket.port, Some(pose.to_json()))?;
    Ok(copies.wire(end).to_string())
}
