//! The box that moves, rotates and scales what is selected.

use flipwire_graph::{
    Document, Meaning,
    kurbo::{Affine, Point, Rect, Vec2},
};
use serde_json::Value as Json;

use super::{
    handle::{Drag, Handle, HandleShape, Scene, turning},
    tools::{Piece, Snap, corners},
};
use crate::editor::project::{
    edits::{self, EditResult},
    meanings::Meanings,
    scene::scale_literal,
};

const ROTATE_ARM_POINTS: f64 = 22.0;
const CORNERS: [&str; 4] = ["top left", "top right", "bottom right", "bottom left"];
const SCALE_STEP: f64 = 0.01;
/// What several things that turn or scale together have their values rounded to, so that they stay in line.
const JOINT_STEP: f64 = 0.001;
/// A pivot that is further than this share of the box from its middle counts as lying at one end.
const OFF_CENTER: f64 = 0.15;

pub(super) fn handles(scene: &Scene<'_>) -> Vec<Handle> {
    let has_box = |piece: &Piece| {
        let spec = scene.document.node(piece.mount.node()).and_then(|node| scene.registry().spec_of(node));
        spec.is_none_or(|spec| spec.has_box)
    };
    let mut handles = match scene.pieces.as_slice() {
        [only] if has_box(only) => of_one(scene, only),
        [] | [_] => return Vec::new(),
        several => of_several(scene, several),
    };
    handles.extend(mover(&scene.pieces));
    handles
}

/// The upright box round several things.
pub(super) fn bounds(pieces: &[Piece]) -> Option<Rect> {
    pieces.iter().map(Piece::bounds).reduce(|a, b| a.union(b))
}

/// What dragging the things themselves does.
pub(super) fn mover(pieces: &[Piece]) -> Option<Handle> {
    let area = bounds(pieces)?;
    let at = if let [only] = pieces { only.pivot() } else { area.center() };
    let snap = Snap::of_things(pieces, area)?;
    let is_alone = pieces.len() == 1;
    let handle = setting("Move", at, HandleShape::Small, pieces, move |piece, drag| {
        // Shift holds several things to one line of the picture, whatever their parents.
        let together = Drag { to: drag.from + drag.moved(Affine::IDENTITY), ..drag };
        let by = if is_alone { drag.moved(piece.parent) } else { together.way(piece.parent) };
        vec![(Meaning::Position, edits::pair(piece.position().to_vec2() + by, drag.step))]
    });
    Some(Handle { passes_clicks: true, ..handle.snapping(snap) })
}

/// Turns a thing about its pivot.
pub(super) fn turner(piece: &Piece, at: Point) -> Handle {
    let turned = turning(piece.pose.degrees, piece.position(), piece.parent);
    setting("Rotate", at, HandleShape::Round, std::slice::from_ref(piece), move |_, drag| {
        vec![(Meaning::Angle, edits::tidy(turned(drag)))]
    })
}

fn of_one(scene: &Scene<'_>, piece: &Piece) -> Vec<Handle> {
    piece.outline(scene);
    let corner =
        |index: usize| if piece.shape.is_some() { resizer(piece, index) } else { scaler(piece, index) };
    let knob = knob(scene, piece.corners(), far_side(piece));
    (0..CORNERS.len()).map(corner).chain([turner(piece, knob)]).collect()
}

/// The side of the box that lies away from the pivot, where a limb is easiest to swing. Sides count from the top.
fn far_side(piece: &Piece) -> usize {
    let away = piece.area.center() - piece.space.inverse() * piece.pivot();
    let across = away.x / piece.area.width();
    let down = away.y / piece.area.height();
    if across.abs() > down.abs().max(OFF_CENTER) {
        if across > 0.0 { 1 } else { 3 }
    } else if down > OFF_CENTER {
        2
    } else {
        0
    }
}

/// Draws the arm that stands out from one side of a box, and gives its tip.
fn knob(scene: &Scene<'_>, corners: [Point; 4], side: usize) -> Point {
    let foot = corners[side].midpoint(corners[(side + 1) % corners.len()]);
    let outwards = Some((foot - corners[0].midpoint(corners[2])).normalize())
        .filter(|way| way.is_finite())
        .unwrap_or(Vec2::new(0.0, -1.0));
    let tip = foot + outwards * ROTATE_ARM_POINTS * scene.projection.point_size();
    scene.line([foot, tip]);
    tip
}

fn scaler(piece: &Piece, corner: usize) -> Handle {
    let label = format!("Scale {}", CORNERS[corner]);
    setting(&label, piece.corners()[corner], HandleShape::Square, std::slice::from_ref(piece), scaled)
}

/// Shift frees the proportions.
fn scaled(piece: &Piece, drag: Drag) -> Vec<(Meaning, Json)> {
    // Measured in the parent's space, a drag stays right when the parent is mirrored or stretched.
    let unturn = Affine::rotate(-piece.pose.degrees.to_radians());
    let arm = |at: Point| (unturn * (piece.parent.inverse() * at - piece.position()).to_point()).to_vec2();
    let [from, to] = [drag.from, drag.to].map(arm);
    let ratios = match drag.modifiers.shift {
        true => Vec2::new(finite(to.x / from.x), finite(to.y / from.y)),
        false => Vec2::splat(even_ratio(from, to)),
    };
    let scale = Vec2::new(piece.pose.scale.x * ratios.x, piece.pose.scale.y * ratios.y);
    vec![(Meaning::Scale, scale_literal(scale, SCALE_STEP))]
}

/// A shape's corner sets its size, so that its outline and its round corners stay as they are. With Alt it scales.
fn resizer(piece: &Piece, corner: usize) -> Handle {
    let at = piece.corners()[corner];
    let arm = corners(piece.area)[corner].to_vec2();
    let snap = Snap::of_corner(at, piece.layer);
    let piece = piece.clone();
    let drag = move |document: &mut Document, drag: Drag| {
        let Some(shape) = piece.shape.as_ref().filter(|_| !drag.modifiers.alt) else {
            return Ok(vec![piece.set(document, scaled(&piece, drag))?]);
        };
        let by = drag.way(piece.space);
        let grown = |by: f64, arm: f64, side: f64| if arm.abs() > 1e-6 { by * side / arm } else { 0.0 };
        let size = match drag.modifiers.shift {
            true => shape.size * even_ratio(arm, arm + by),
            false => {
                shape.size
                    + Vec2::new(
                        grown(by.x, arm.x, piece.area.width()),
                        grown(by.y, arm.y, piece.area.height()),
                    )
            }
        };
        let size = Vec2::new(size.x.abs().max(drag.step), size.y.abs().max(drag.step));
        piece.resize(document, edits::pair(size, drag.step)).map(|()| Vec::new())
    };
    Handle::selecting(format!("Resize {}", CORNERS[corner]), at, HandleShape::Square, drag).snapping(snap)
}

/// Several things turn and scale about the middle of their box.
fn of_several(scene: &Scene<'_>, pieces: &[Piece]) -> Vec<Handle> {
    let Some(area) = bounds(pieces) else { return Vec::new() };
    let middle = area.center();
    let corners = corners(area);
    pieces.iter().for_each(|piece| piece.outline(scene));
    scene.outline(corners);
    let carried = |piece: &Piece, change: Affine| {
        let position = piece.parent.inverse() * (change * piece.pivot());
        let position = if position.is_finite() { position } else { piece.position() };
        (Meaning::Position, edits::pair(position.to_vec2(), JOINT_STEP))
    };
    let scaler = |(name, corner): (&str, Point)| {
        setting(&format!("Scale {name}"), corner, HandleShape::Square, pieces, move |piece, drag| {
            let ratio = (even_ratio(drag.from - middle, drag.to - middle) / SCALE_STEP).round() * SCALE_STEP;
            let scale = scale_literal(piece.pose.scale * ratio, JOINT_STEP);
            vec![carried(piece, Affine::scale_about(ratio, middle)), (Meaning::Scale, scale)]
        })
    };
    let turned = turning(0.0, middle, Affine::IDENTITY);
    let turner =
        setting("Rotate", knob(scene, corners, 0), HandleShape::Round, pieces, move |piece, drag| {
            let degrees = turned(drag);
            let own = piece.pose.degrees + degrees * piece.parent.determinant().signum();
            let change = Affine::rotate_about(degrees.to_radians(), middle);
            vec![carried(piece, change), (Meaning::Angle, edits::stepped(own, JOINT_STEP))]
        });
    CORNERS.into_iter().zip(corners).map(scaler).chain([turner]).collect()
}

/// How much longer an arm has become, along the way that it pointed.
fn even_ratio(from: Vec2, to: Vec2) -> f64 {
    finite(to.dot(from) / from.hypot2())
}

fn finite(ratio: f64) -> f64 {
    if ratio.is_finite() { ratio } else { 1.0 }
}

/// A handle that gives each piece's transform the `values` for a drag.
fn setting(
    label: &str,
    at: Point,
    shape: HandleShape,
    pieces: &[Piece],
    values: impl Fn(&Piece, Drag) -> Vec<(Meaning, Json)> + 'static,
) -> Handle {
    let pieces = pieces.to_vec();
    Handle::selecting(label, at, shape, move |document: &mut Document, drag| -> EditResult<Vec<String>> {
        pieces.iter().map(|piece| piece.set(document, values(piece, drag))).collect()
    })
}
