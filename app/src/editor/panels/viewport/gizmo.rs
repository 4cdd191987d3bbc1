//! The box that moves, rotates and scales a picture. One that has no `transform` gets one when it is dragged.

use flipwire_graph::{
    Document, Meaning, Node, Placement, Registry,
    kurbo::{Affine, Point, Rect, Vec2},
};
use serde_json::Value as Json;

use super::handle::{Drag, Handle, HandleShape, Scene, turning};
use crate::editor::project::{
    edits::{self, Refusal, keys, nodes},
    meanings::Meanings,
    session::Session,
};

const ROTATE_ARM_POINTS: f64 = 22.0;

pub(super) fn holds(scene: &Scene<'_>, node: Node<'_>, point: Point) -> bool {
    scene
        .placement(node)
        .is_some_and(|Placement { parent, own, frame, .. }| frame.contains((parent * own).inverse() * point))
}

/// The node that the box acts on: a picture's own `transform` if it has one, and else the end of its loops, so
/// that a new one's keys are not repeated with the picture's frames.
pub(super) fn owner<'a>(
    document: &'a Document,
    registry: &Registry,
    session: &Session,
    node: Node<'a>,
) -> Node<'a> {
    let next = |node: &Node<'a>| {
        let [only] = session.readers(node.id()) else { return None };
        let only = document.node(only).filter(|_| !registry.has_handles(*node))?;
        (registry.places(only) || registry.has_port_that_means(only, Meaning::Rounds)).then_some(only)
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
        ("Move", Meaning::Position),
        placement.parent * start,
        HandleShape::Small,
        move |drag| edits::pair(start.to_vec2() + drag.moved(placement.parent), step),
    ))
}

pub(super) fn handles(scene: &Scene<'_>, node: Node<'_>) -> Vec<Handle> {
    let Some(placement @ Placement { parent, own, frame, .. }) =
        scene.placement(node).filter(|_| scene.registry().spec_of(node).is_none_or(|spec| spec.has_box))
    else {
        return Vec::new();
    };
    let Rect { x0, y0, x1, y1 } = frame;
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|corner| parent * own * Point::from(corner));
    scene.line(corners.into_iter().chain([corners[0]]));
    let middle = position(scene, node, placement);
    let degrees = own_value(scene, node, Meaning::Angle).map_or(0.0, |angle| angle.x);
    let scale = own_value(scene, node, Meaning::Scale).unwrap_or(Vec2::splat(1.0));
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
    let rotate = handle(
        scene,
        node,
        ("Rotate", Meaning::Angle),
        knob,
        HandleShape::Round,
        turning(degrees, middle, parent),
    );
    let scalers = ["top left", "top right", "bottom right", "bottom left"].into_iter().zip(corners).map(
        |(name, corner)| {
            handle(
                scene,
                node,
                (&format!("Scale {name}"), Meaning::Scale),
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
    placement.own * own_value(scene, node, Meaning::Pivot).unwrap_or_default().to_point()
}

/// What the box starts from, if it sets the node's own ports.
fn own_value(scene: &Scene<'_>, node: Node<'_>, meaning: Meaning) -> Option<Vec2> {
    scene.meant(node, meaning).filter(|_| scene.registry().places(node))
}

fn handle(
    scene: &Scene<'_>,
    node: Node<'_>,
    (label, meaning): (&str, Meaning),
    at: Point,
    shape: HandleShape,
    value: impl Fn(Drag) -> Json + 'static,
) -> Handle {
    let id = node.id().to_owned();
    let places = scene.registry().places(node);
    let now = scene.now.clone();
    let registry = scene.registry().clone();
    let drag = move |document: &mut Document, drag: Drag| {
        let added =
            if places { None } else { Some(nodes::add_after(document, &id, "transform", &registry)?) };
        let placer = added.as_ref().unwrap_or(&id);
        let port = document.node(placer).and_then(|node| registry.port_that_means(node, meaning));
        keys::assign(document, &registry, placer, port.ok_or(Refusal::NodeGone)?, value(drag), &now)
            .map(|()| added)
    };
    Handle { label: label.to_owned(), at, shape, drag: Box::new(drag), remove: None }
}
