//! The pose in which a rope starts.

use std::f64::consts::TAU;

use kurbo::Vec2;

use super::Rope;
use crate::path::unit;

/// The joints, tips included, from `start` towards `end`.
pub(super) fn joints(rope: &Rope, [start, end]: [Vec2; 2]) -> Vec<Vec2> {
    let count = rope.thickness.len();
    let bone = rope.bone_length();
    let span = end - start;
    let down = unit(rope.gravity).unwrap_or(Vec2::new(0.0, 1.0));
    let along = unit(span).unwrap_or(-down.turn_90());
    if span.length() >= rope.length || count == 1 {
        let reach = if rope.is_pinned == [true; 2] && count > 1 { span.length() } else { rope.length };
        let first = if rope.is_pinned == [false, true] { end - along * reach } else { start };
        return (0..=count).map(|joint| first + along * reach * joint as f64 / count as f64).collect();
    }
    let limit = rope.limit_radians.map_or(-1.0, libm::cos);
    let hanging = catenary(count, span / bone, down)
        .filter(|bones| bones.array_windows().all(|[a, b]| a.dot(*b) >= limit));
    let directions = hanging.unwrap_or_else(|| arc(count, span.length() / bone, along, down));
    let later = directions.into_iter().scan(start, |joint, direction| {
        *joint += direction * bone;
        Some(*joint)
    });
    // Slack that would hang through the floor is folded back above it, and falls from there.
    let thickest = rope.thickness.iter().copied().fold(0.0, f64::max);
    let level = rope
        .floor
        .map(|floor| floor - thickest / 2.0)
        .filter(|level| start.y.max(end.y) <= *level)
        .unwrap_or(f64::INFINITY);
    let lifted = |joint: Vec2| Vec2::new(joint.x, joint.y.min(2.0 * level - joint.y));
    std::iter::once(start).chain(later).map(lifted).collect()
}

/// The directions of unit bones that hang at rest across `span`, if they can be found.
///
/// Each bone lies along its tension, which changes by one bone's weight at every joint. Weiszfeld's
/// iteration finds the first tension.
fn catenary(count: usize, span: Vec2, down: Vec2) -> Option<Vec<Vec2>> {
    let tensions = |first: Vec2| (0..count).map(move |bone| first - down * bone as f64);
    let mut first = span + down * (count as f64 / 2.0);
    for _ in 0..2000 {
        let mut reach = Vec2::ZERO;
        let mut weight = 0.0;
        for tension in tensions(first) {
            reach += unit(tension)?;
            weight += 1.0 / tension.length();
        }
        if (span - reach).length() < 1e-4 {
            return tensions(first).map(unit).collect();
        }
        first += (span - reach) / weight;
    }
    None
}

/// The directions of unit bones on a circular arc. It serves for any slack, even with the ends together.
fn arc(count: usize, span: f64, along: Vec2, down: Vec2) -> Vec<Vec2> {
    let mut low = 0.0;
    let mut high = TAU / count as f64;
    for _ in 0..60 {
        let turn = (low + high) / 2.0;
        let chord = libm::sin(count as f64 * turn / 2.0) / libm::sin(turn / 2.0);
        *(if chord > span { &mut low } else { &mut high }) = turn;
    }
    let sag = along.turn_90() * if along.turn_90().dot(down) < 0.0 { -1.0 } else { 1.0 };
    let direction = |bone: usize| {
        let (sin, cos) = libm::sincos(((count - 1) as f64 / 2.0 - bone as f64) * high);
        along * cos + sag * sin
    };
    (0..count).map(direction).collect()
}
