//! The way that each arrow takes, and where its label lies.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, Vec2, vec2};

/// Between arrows that join the same two boxes.
const LANE_WIDTH: f32 = 16.0;
/// Between a box and the ends of its arrows.
const GAP: f32 = 3.0;
const STEPS: u8 = 24;
/// How far the middle of an arrow may go aside to miss a box.
const DETOURS: [f32; 7] = [0.0, 45.0, -45.0, 85.0, -85.0, 120.0, -120.0];
/// How far along its arrow a label may lie, the best first.
const LABEL_SHARES: [f32; 5] = [0.5, 0.36, 0.64, 0.22, 0.78];
/// With more arrows than this, none is moved out of another's way.
const MAX_TIDIED: usize = 80;

pub(super) struct Route {
    /// From the tail to the tip. There are at least two.
    pub(super) points: Vec<Pos2>,
    pub(super) label: Rect,
}

/// An arrow that has no label yet.
struct Line {
    points: Vec<Pos2>,
    /// The side on which its label is out of the way of its neighbours. Zero if it has none.
    outward: Vec2,
}

pub(super) fn all(boxes: &[Rect], links: &[[usize; 2]], label_sizes: &[Vec2]) -> Vec<Route> {
    let is_tidied = links.len() <= MAX_TIDIED;
    let mut bundles = HashMap::<_, Vec<usize>>::new();
    let pair_of = |[from, to]: [usize; 2]| [from.min(to), from.max(to)];
    links.iter().enumerate().for_each(|(index, link)| bundles.entry(pair_of(*link)).or_default().push(index));
    // Those that go one way lie together.
    bundles.values_mut().for_each(|bundle| bundle.sort_by_key(|index| links[*index][0]));

    let line_of = |(index, link): (usize, &[usize; 2])| {
        let pair @ [first, second] = pair_of(*link);
        let bundle = &bundles[&pair];
        let lane = bundle.iter().position(|own| *own == index).unwrap_or_default() as f32;
        if first == second {
            return loop_round(boxes[first], free_side(boxes, links, first), lane);
        }
        let ends = [boxes[first], boxes[second]];
        let aside = (lane - (bundle.len() - 1) as f32 / 2.0) * LANE_WIDTH;
        let mut line = between(ends, aside, if is_tidied { detour(boxes, ends) } else { 0.0 });
        if link[0] != first {
            line.points.reverse();
        }
        line
    };
    let lines: Vec<Line> = links.iter().enumerate().map(line_of).collect();

    let mut obstacles = boxes.to_vec();
    for (index, (line, size)) in lines.iter().zip(label_sizes).enumerate() {
        let harm = |(area, cost): &(Rect, f32)| {
            let overlap = |other: &Rect| other.expand(2.0).intersect(*area).size().max(Vec2::ZERO);
            let covered: f32 = obstacles.iter().map(overlap).map(|size| size.x * size.y).sum();
            let others = lines.iter().enumerate().filter(|(other, _)| *other != index);
            let hidden = others.flat_map(|(_, line)| &line.points).filter(|point| area.contains(**point));
            cost + covered / 20.0 + 3.0 * hidden.count() as f32
        };
        let mut places = label_places(line, *size);
        let best = if is_tidied { places.min_by(|a, b| harm(a).total_cmp(&harm(b))) } else { places.next() };
        obstacles.push(best.map_or(Rect::ZERO, |(area, _)| area));
    }
    let labels = obstacles.split_off(boxes.len());
    lines.into_iter().zip(labels).map(|(line, label)| Route { points: line.points, label }).collect()
}

/// A curve from one box's edge to the other's.
fn between([from, to]: [Rect; 2], aside: f32, detour: f32) -> Line {
    let across = (to.center() - from.center()).normalized().rot90();
    let start = from.center() + across * aside * 0.5;
    let end = to.center() + across * aside * 0.5;
    let pull = start.lerp(end, 0.5) + across * (aside + 2.0 * detour);
    let at = |share: f32| start.lerp(pull, share).lerp(pull.lerp(end, share), share);
    // Halves its way to where the curve leaves a box.
    let edge = |area: Rect, mut inside: f32| {
        let mut outside = 1.0 - inside;
        for _ in 0..12 {
            let middle = inside.midpoint(outside);
            *(if area.expand(GAP).contains(at(middle)) { &mut inside } else { &mut outside }) = middle;
        }
        outside
    };
    let first = edge(from, 0.0);
    let last = edge(to, 1.0);
    let points = shares().map(|share| at(first + (last - first) * share)).collect();
    Line { points, outward: if aside == 0.0 { Vec2::ZERO } else { across * aside.signum() } }
}

fn detour(boxes: &[Rect], ends: [Rect; 2]) -> f32 {
    let hits = |detour: &f32| {
        let points = between(ends, 0.0, *detour).points;
        let others = boxes.iter().filter(|area| !ends.contains(area));
        others
            .filter(|area| points.iter().any(|point| area.expand(LANE_WIDTH * 0.75).contains(*point)))
            .count()
    };
    DETOURS.into_iter().min_by_key(hits).unwrap_or_default()
}

/// The side of a box that is farthest from its other arrows.
fn free_side(boxes: &[Rect], links: &[[usize; 2]], index: usize) -> Vec2 {
    let crowding = |side: &Vec2| {
        let others =
            links.iter().filter(|link| link.contains(&index)).flatten().filter(|other| **other != index);
        let way = |other: &usize| (boxes[*other].center() - boxes[index].center()).normalized();
        others.map(|other| way(other).dot(*side)).fold(0.5, f32::max)
    };
    let sides = [Vec2::UP, Vec2::DOWN, Vec2::RIGHT, Vec2::LEFT];
    sides.into_iter().min_by(|a, b| crowding(a).total_cmp(&crowding(b))).unwrap_or(Vec2::UP)
}

/// An arrow from a box to itself. Each later `lane` goes round the one before.
fn loop_round(area: Rect, side: Vec2, lane: f32) -> Line {
    let foot = area.center() + side * (area.size() / 2.0 + Vec2::splat(GAP));
    let half_width = 13.0 + 7.0 * lane;
    let height = 24.0 + 20.0 * lane;
    let at = |share: f32| {
        let way = Vec2::angled(share * std::f32::consts::PI);
        foot + side.rot90() * half_width * way.x * (1.0 + 0.5 * way.y) + side * height * way.y
    };
    Line { points: shares().map(at).collect(), outward: side }
}

/// Each place on or beside the line, with what speaks against it.
fn label_places(line: &Line, size: Vec2) -> impl Iterator<Item = (Rect, f32)> {
    (0_u8..).zip(LABEL_SHARES).flat_map(move |(rank, share)| {
        let step = (share * f32::from(STEPS)) as usize;
        let across = (line.points[step + 1] - line.points[step - 1]).normalized().rot90();
        let across = if across.dot(line.outward) < 0.0 { -across } else { across };
        let beside = across * (vec2(across.x.abs(), across.y.abs()).dot(size) / 2.0 + 3.0);
        // On a short arrow a label would hide most of it.
        let is_roomy = line.outward == Vec2::ZERO
            && [line.points[0], line.points[usize::from(STEPS)]]
                .iter()
                .all(|end| !Rect::from_center_size(line.points[step], size).expand(12.0).contains(*end));
        [(Vec2::ZERO, if is_roomy { 0.0 } else { 30.0 }), (beside, 2.0), (-beside, 4.0)].map(
            |(shift, cost)| (Rect::from_center_size(line.points[step] + shift, size), cost + f32::from(rank)),
        )
    })
}

fn shares() -> impl Iterator<Item = f32> {
    (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS))
}
