//! The box that moves, rotates and scales a picture. One that has no `transform` gets one when it is dragged.

use flipwire_graph::{
    Document, Node, Placement,
    kurbo::{Affine, Point, Rect, Vec2},
};
use serde_json::Value as Json;

use super::handle::{Drag, Handle, HandleShape, Scene};
use crate::editor::project::{
    edits::{self, keys, nodes},
    session::Session,
};

const ROTATE_ARM_POINTS: f64 = 22.0;
const SNAP_DEGREES: f64 = 15.0;

pub(super) fn holds(scene: &Scene<'_>, node: Node<'_>, point: Point) -> bool {
    scene
        .placement(node)
        .is_some_and(|Placement { parent, own, frame, .. }| frame.contains((parent * own).inverse() * point))
}

/// The node that the box acts on: a picture's own `transform` if it has one, and else the end of its loops, so
/// that a new one's keys are not repeated with the picture's frames.
pub(super) fn owner<'a>(document: &'a Document, session: &Session, node: Node<'a>) -> Node<'a> {
    let next = |node: &Node<'a>| {
        let [only] = session.readers(node.id()) else { return None };
        let only = document
            .node(only)
            .filter(|_| !super::MOVABLE.contains(&node.kind()) && node.kind() != "anchor")?;
        ["loop", "ping_pong", "transform"].contains(&only.kind()).then_some(only)
    };
    std::iter::successors(Some(node), next).take(16).last().unwrap_or(node)
}

/// What dragging the picture itself does.
pub(super) fn mover(scene: &Scene<'_>, node: Node<'_>) -> Option<Handle> {
    let placement = scene.placement(node)?;
    let step = scene.projection.step();
    let start = position(scene, node, placement);
    Some(handle(
        scene,
        node,
        ("Move", "position"),
        placement.parent * start,
        HandleShape::Small,
        move |drag| edits::pair(start.to_vec2() + drag.moved(placement.parent), step),
    ))
}

pub(super) fn handles(scene: &Scene<'_>, node: Node<'_>) -> Vec<Handle> {
    let Some(placement @ Placement { parent, own, frame, .. }) =
        scene.placement(node).filter(|_| !["rope", "page_curl"].contains(&node.kind()))
    else {
        return Vec::new();
    };
    let Rect { x0, y0, x1, y1 } = frame;
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|corner| parent * own * Point::from(corner));
    scene.line(corners.into_iter().chain([corners[0]]));
    let of_transform = |port: &str, unset: f64| {
        scene.value(node, port).filter(|_| node.kind() == "transform").unwrap_or(Vec2::splat(unset))
    };
    let middle = position(scene, node, placement);
    let degrees = of_transform("rotation", 0.0).x;
    let scale = of_transform("scale", 1.0);
    // Measured in the parent's space, a drag stays right when the parent is mirrored or stretched.
    let arms = move |drag: Drag, turn: f64| {
        [drag.from, drag.to]
            .map(|at| (Affine::rotate(turn) * (parent.inverse() * at - middle).to_point()).to_vec2())
    };

    let top = corners[0].midpoint(corners[1]);
    let outwards = Some((top - corners[0].midpoint(corners[2])).normalize())
        .filter(|way| way.is_finite())
        .unwrap_or(Vec2::new(0.0, -1.0));
    let knob = top + outwards * ROTATE_ARM_POINTS * scene.projection.point_size();
    scene.line([top, knob]);
    // Summed step by step, so that a drag can go round more than half a turn.
    let turned = std::cell::Cell::new(0.0);
    let rotate = handle(scene, node, ("Rotate", "rotation"), knob, HandleShape::Round, move |drag| {
        let [from, to] = arms(drag, 0.0);
        let angle = from.cross(to).atan2(from.dot(to)).to_degrees();
        turned.set(angle + 360.0 * ((turned.get() - angle) / 360.0_f64).round());
        edits::stepped(degrees + turned.get(), if drag.modifiers.shift { SNAP_DEGREES } else { 1.0 })
    });
    let scalers = ["top left", "top right", "bottom right", "bottom left"].into_iter().zip(corners).map(
        |(name, corner)| {
            handle(
                scene,
                node,
                (&format!("Scale {name}"), "scale"),
                corner,
                HandleShape::Square,
                move |drag| {
                    let [from, to] = arms(drag, -degrees.to_radians());
                    let finite = |ratio: f64| if ratio.is_finite() { ratio } else { 1.0 };
                    let ratios = if drag.modifiers.shift {
                        Vec2::new(to.x / from.x, to.y / from.y)
                    } else {
                        Vec2::splat(to.dot(from) / from.hypot2())
                    };
                    let scaled = Vec2::new(scale.x * finite(ratios.x), scale.y * finite(ratios.y));
                    if scaled.x == scaled.y {
                        edits::stepped(scaled.x, 0.01)
                    } else {
                        edits::pair(scaled, 0.01)
                    }
                },
            )
        },
    );
    scalers.chain([rotate]).chain(mover(scene, node)).collect()
}

/// Where the node's pivot lies in its parent's space.
fn position(scene: &Scene<'_>, node: Node<'_>, placement: Placement) -> Point {
    placement.own
        * scene.value(node, "pivot").filter(|_| node.kind() == "transform").unwrap_or_default().to_point()
}

fn handle(
    scene: &Scene<'_>,
    node: Node<'_>,
    (label, port): (&str, &'static str),
    at: Point,
    shape: HandleShape,
    value: impl Fn(Drag) -> Json + 'static,
) -> Handle {
    let id = node.id().to_owned();
    let is_transform = node.kind() == "transform";
    let now = scene.now.clone();
    let registry = scene.compiled.registry().clone();
    let drag = move |document: &mut Document, drag: Drag| {
        let added =
            if is_transform { None } else { Some(nodes::add_after(document, &id, "transform", &registry)?) };
        keys::assign(document, added.as_ref().unwrap_or(&id), port, value(drag), &now).map(|()| added)
    };
    Handle { label: label.to_owned(), at, shape, drag: Box::new(drag), remove: None }
}
