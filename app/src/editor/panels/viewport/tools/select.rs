//! Selects what is clicked, and moves, turns and scales it.

use flipwire_graph::{Meaning, Node, kurbo::Point};

use super::{PointerUse, Tool, ToolContext};
use crate::editor::{
    panels::{
        commands::Command,
        viewport::{
            gizmo,
            handle::{Handle, Scene},
            node_handles,
        },
    },
    preview::sampled_frame::SampledFrame,
    project::{meanings::Meanings, session::Session},
};

pub(super) struct Select;

impl Tool for Select {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        // While a spline is being drawn, a box would only be in the way.
        let is_drawing =
            scene.selected.is_some_and(|node| scene.registry().has_port_that_means(node, Meaning::Route));
        let boxed = scene.subject.filter(|_| !is_drawing);
        let Some(node) = boxed else { return Vec::new() };
        gizmo::handles(scene, node).into_iter().chain(node_handles::handles(scene, node)).collect()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some(scene) = context.scene else { return PointerUse::Ignored };
        if let Some(at) = context.click() {
            // A second click goes to the next node out.
            let under = nodes_under(scene, at);
            let selected = under.iter().position(|id| Some(id.as_str()) == context.session.selected());
            let next = selected.map_or(0, |place| (place + 1) % under.len());
            context.session.select(under.get(next).cloned());
            context.pending.request(under.first().map(|_| Command::Reveal));
            PointerUse::Used
        } else if let Some(at) = context.drag_start(context.background) {
            grab(scene, at, context.session).map_or(PointerUse::Used, PointerUse::Drags)
        } else {
            PointerUse::Ignored
        }
    }
}

/// A drag moves the subject if it begins there, and else selects and moves what it begins on.
fn grab(scene: &Scene<'_>, at: Point, session: &mut Session) -> Option<Handle> {
    let document = scene.document;
    let kept = scene.subject.filter(|node| !is_stack(scene, *node) && gizmo::holds(scene, *node, at));
    let node = kept.or_else(|| {
        Some(gizmo::owner(
            document,
            scene.registry(),
            session,
            document.node(nodes_under(scene, at).first()?)?,
        ))
    });
    if kept.is_none() {
        session.select(node.map(|node| node.id().to_owned()));
    }
    gizmo::mover(scene, node?)
}

fn nodes_under(scene: &Scene<'_>, at: Point) -> Vec<String> {
    scene.sampled.map(|sampled| choices(scene, sampled, at)).unwrap_or_default()
}

/// The nodes of this graph that show at a point, the one that is most likely meant first.
fn choices(scene: &Scene<'_>, sampled: &SampledFrame, at: Point) -> Vec<String> {
    let mut ids: Vec<String> = Vec::new();
    for name in sampled.picture.nodes_at(at).iter().rev() {
        let id = name.strip_prefix(&sampled.request.options.prefix).and_then(|name| name.split('/').next());
        ids.extend(id.filter(|id| !ids.iter().any(|known| known == id)).map(str::to_owned));
    }
    let mut nodes: Vec<Node<'_>> = ids.iter().filter_map(|id| scene.document.node(id)).collect();
    // A transform beyond a stack moves other things too.
    let within_stack = nodes.iter().take_while(|node| !is_stack(scene, **node));
    if let Some(nearest) = within_stack.copied().position(|node| moves_its_picture(scene, node)) {
        nodes[..=nearest].rotate_right(1);
    }
    nodes.into_iter().filter(|node| !is_stack(scene, *node)).map(|node| node.id().to_owned()).collect()
}

fn is_stack(scene: &Scene<'_>, node: Node<'_>) -> bool {
    scene.registry().has_port_that_means(node, Meaning::Layers)
}

/// A click prefers such a node to the art inside it.
fn moves_its_picture(scene: &Scene<'_>, node: Node<'_>) -> bool {
    scene.registry().has_handles(node) && !scene.registry().has_port_that_means(node, Meaning::Retimed)
}
