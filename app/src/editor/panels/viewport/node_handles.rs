//! The handles of a page, a rope and an anchor.

use std::f64::consts::{PI, TAU};

use flipwire_graph::{
    Node, Wire,
    kurbo::{Affine, Ellipse, Point, Rect, Shape, Vec2},
};

use super::handle::{Handle, HandleShape, Scene};
use crate::editor::project::edits::{self, keys};

pub(super) fn handles(scene: &Scene<'_>, node: Node<'_>) -> Vec<Handle> {
    let parent = scene.parent(node);
    let point = |label: &str, port| Some(scene.point(label, node, port, scene.value(node, port)?, parent));
    match node.kind() {
        "page_curl" | "book" => corner(scene, node, parent).into_iter().collect(),
        "anchor" => point("Anchor", "position").into_iter().collect(),
        "rope" => {
            let colliders = node
                .items("colliders")
                .iter()
                .filter_map(|item| scene.document.node(Wire::from_json(item)?.node));
            let colliders = colliders.flat_map(|collider| self::collider(scene, collider, parent)).flatten();
            [point("Rope start", "start"), point("Rope end", "end"), floor(scene, node, parent)]
                .into_iter()
                .flatten()
                .chain(colliders)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A page of the corner model is held where its corner is put. Any other turns until its edge is there.
fn corner(scene: &Scene<'_>, page: Node<'_>, parent: Affine) -> Option<Handle> {
    let output = |name: &str| scene.sampled?.values.get(&format!("{}.{name}", page.id())).copied();
    let tip = output("tip")?;
    let is_peeled = page.input("model").is_some_and(|model| model == "corner");
    let (port, leaf) = match page.kind() {
        "book" => {
            ("page", output("page")?.x.floor().min((page.items("pages").len() / 2).checked_sub(1)? as f64))
        }
        _ if is_peeled => return Some(scene.point("Page corner", page, "pull", tip, parent)),
        _ => ("progress", 0.0),
    };
    let id = page.id().to_owned();
    let now = scene.now.clone();
    let spine = scene.value(page, "spine")?.x;
    let width = scene.value(page, "size")?.x;
    Some(Handle::new("Page corner", parent * tip.to_point(), HandleShape::Round, move |document, drag| {
        let across = (tip.x - spine + drag.moved(parent).x) / width;
        let reach = |progress: f64| match is_peeled {
            true => 1.0 - 2.0 * progress,
            // The edge swings through half a circle, on a radius of about the page's width.
            false => (0.9 + 0.2 * (TAU * progress).cos()) * (PI * progress).cos(),
        };
        let progress = (0..=200)
            .map(|step| f64::from(step) / 200.0)
            .find(|progress| reach(*progress) <= across)
            .unwrap_or(1.0);
        keys::assign(document, &id, port, edits::tidy(leaf + progress), &now)
    }))
}

fn floor(scene: &Scene<'_>, rope: Node<'_>, parent: Affine) -> Option<Handle> {
    let level = scene.value(rope, "floor")?.y;
    let middle = scene.value(rope, "start")?.x;
    let reach = 2000.0 * scene.projection.point_size();
    scene.line([-reach, reach].map(|x| parent * Point::new(middle + x, level)));
    let id = rope.id().to_owned();
    let now = scene.now.clone();
    let step = scene.projection.step();
    Some(Handle::new(
        "Floor",
        parent * Point::new(middle, level),
        HandleShape::Square,
        move |document, drag| {
            keys::assign(document, &id, "floor", edits::stepped(level + drag.moved(parent).y, step), &now)
        },
    ))
}

/// A collider that is a shape in a `transform` can be moved and sized, whether or not it is drawn.
fn collider(scene: &Scene<'_>, placed: Node<'_>, parent: Affine) -> Option<Vec<Handle>> {
    let position = scene.value(placed, "position").filter(|_| placed.kind() == "transform")?;
    let mut handles =
        vec![scene.point(&format!("Collider {}", placed.id()), placed, "position", position, parent)];
    let shape = keys::driver(scene.document, placed, "clip")
        .filter(|shape| ["rect", "ellipse"].contains(&shape.kind()));
    let Some((shape, size)) = shape.and_then(|shape| Some((shape, scene.value(shape, "size")?))) else {
        return Some(handles);
    };
    let scale = scene.value(placed, "scale")?;
    let degrees = scene.value(placed, "rotation")?.x;
    let own = parent
        * Affine::scale_non_uniform(scale.x, scale.y)
            .then_rotate(degrees.to_radians())
            .then_translate(position);
    let frame = Rect::from_center_size(Point::ZERO, size.to_size());
    let is_round = shape.kind() == "ellipse";
    let outline = if is_round { Ellipse::from_rect(frame).to_path(0.1) } else { frame.to_path(0.1) };
    scene.trace(&(own * outline));
    let id = shape.id().to_owned();
    let now = scene.now.clone();
    let step = scene.projection.step();
    let grip = if is_round { Point::new(frame.x1, 0.0) } else { Point::new(frame.x1, frame.y1) };
    handles.push(Handle::new(
        format!("Size of {}", placed.id()),
        own * grip,
        HandleShape::Square,
        move |document, drag| {
            let Vec2 { x, y } = (grip.to_vec2() + drag.moved(own)) * 2.0;
            keys::assign(
                document,
                &id,
                "size",
                if is_round {
                    edits::stepped(x.abs(), step)
                } else {
                    edits::pair(Vec2::new(x.abs(), y.abs()), step)
                },
                &now,
            )
        },
    ));
    Some(handles)
}
