//! Selects what is clicked, and moves, turns and scales it.

use flipwire_graph::{Document, kurbo::Point};

use super::{PointerUse, Tool, ToolContext};
use crate::editor::{
    panels::{
        commands::Command,
        viewport::{
            MOVABLE, gizmo,
            handle::{Handle, Scene},
            node_handles,
        },
    },
    preview::sampled_frame::SampledFrame,
    project::session::Session,
};

pub(super) struct Select;

impl Tool for Select {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        // While a spline is being drawn, a box would only be in the way.
        let boxed = scene.subject.filter(|_| scene.selected.is_none_or(|node| node.kind() != "spline"));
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
    let kept = scene.subject.filter(|node| node.kind() != "stack" && gizmo::holds(scene, *node, at));
    let node = kept
        .or_else(|| Some(gizmo::owner(document, session, document.node(nodes_under(scene, at).first()?)?)));
    if kept.is_none() {
        session.select(node.map(|node| node.id().to_owned()));
    }
    gizmo::mover(scene, node?)
}

fn nodes_under(scene: &Scene<'_>, at: Point) -> Vec<String> {
    scene.sampled.map(|sampled| choices(sampled, at, scene.document)).unwrap_or_default()
}

/// The nodes of this graph that show at a point, the one that is most likely meant first.
fn choices(sampled: &SampledFrame, at: Point, document: &Document) -> Vec<String> {
    let mut ids: Vec<String> = Vec::new();
    for name in sampled.picture.nodes_at(at).iter().rev() {
        let id = name.strip_prefix(&sampled.request.options.prefix).and_then(|name| name.split('/').next());
        ids.extend(id.filter(|id| !ids.iter().any(|known| known == id)).map(str::to_owned));
    }
    let kind = |id: &String| document.node(id).map_or("", |node| node.kind());
    // A transform beyond a stack moves other things too.
    let nearest = ids.iter().take_while(|id| kind(id) != "stack").position(|id| MOVABLE.contains(&kind(id)));
    ids[..nearest.map_or(0, |place| place + 1)].rotate_right(nearest.map_or(0, |_| 1));
    ids.retain(|id| !["", "stack"].contains(&kind(id)));
    ids
}
