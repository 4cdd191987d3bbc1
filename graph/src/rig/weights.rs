//! Shares each point of a mesh among bones, by itself.

use std::{cmp::Reverse, collections::BinaryHeap};

use kurbo::{Line, ParamCurve, ParamCurveNearest, Point};

use super::{Skin, silhouette::Silhouette};
use crate::limits;

/// How many times as far a pixel of clear space counts, so that one trouser leg does not follow the other's bone.
const GAP_COST: f64 = 6.0;
/// The most of a bone, from each end, that shares its art with a neighbour.
const MAX_SHARED: f64 = 0.5;

/// For each point of a mesh, a weight for each bone. The bones are in rig space, at rest.
///
/// A point follows its nearest bone. Another has a share while it is nearly as near, which is for about the art's
/// thickness on either side of a joint.
pub(super) fn weigh(mesh: &Skin, bones: &[Line], area: f64, art: Option<&Silhouette>) -> Vec<Vec<f64>> {
    let total_length: f64 = bones.iter().map(|bone| bone.length()).sum();
    let thickness = (area / total_length).min(area.sqrt());
    let neighbours = neighbours(mesh);
    let by_bone: Vec<Vec<f64>> =
        bones.iter().map(|bone| distances(&mesh.points, &neighbours, *bone, art)).collect();
    let row = |point: usize| {
        let reaches = || by_bone.iter().map(|distances| distances[point]).zip(bones);
        let Some((least, nearest)) = reaches().min_by(|a, b| a.0.total_cmp(&b.0)) else { return Vec::new() };
        let pull = |(distance, bone): (f64, &Line)| {
            // Beside two bones in line, this is the distance from their joint along them.
            let beyond = (distance * distance - least * least).sqrt();
            let shared = thickness.min(MAX_SHARED * bone.length().min(nearest.length()));
            let reach = shared.max(least.min(thickness)).max(f64::MIN_POSITIVE);
            // The share that it would have were there only the two, as a ratio to the nearest's.
            let share = (1.0 - beyond / reach).max(0.0).powi(2) / 2.0;
            share / (1.0 - share)
        };
        strongest(reaches().map(pull).collect())
    };
    (0..mesh.points.len()).map(row).collect()
}

fn neighbours(mesh: &Skin) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); mesh.points.len()];
    for [a, b, c] in mesh.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
        for (point, others) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            neighbours[point].extend(others);
        }
    }
    neighbours
}

/// How far each point is from a bone: straight across, or along the mesh where that goes round a gap for less. So no
/// point is much further than its neighbour, and a tuft does not tear from the fur beside it.
fn distances(points: &[Point], neighbours: &[Vec<usize>], bone: Line, art: Option<&Silhouette>) -> Vec<f64> {
    let straight = |point: &Point| {
        let way = Line::new(*point, bone.eval(bone.nearest(*point, 0.0).t));
        way.length() + GAP_COST * art.map_or(0.0, |art| art.gap_along(way))
    };
    let mut distances: Vec<f64> = points.iter().map(straight).collect();
    // Dijkstra's method. The bits of numbers that are not negative are in the same order as they are.
    let mut pending: BinaryHeap<_> =
        distances.iter().map(|distance| Reverse(distance.to_bits())).zip(0..).collect();
    while let Some((Reverse(bits), point)) = pending.pop() {
        for &next in &neighbours[point] {
            let round = f64::from_bits(bits) + points[point].distance(points[next]);
            if round < distances[next] {
                distances[next] = round;
                pending.push((Reverse(round.to_bits()), next));
            }
        }
    }
    distances
}

/// Keeps as many pulls as a point may have, and scales them to sum to 1.
fn strongest(mut pulls: Vec<f64>) -> Vec<f64> {
    let mut by_strength: Vec<usize> = (0..pulls.len()).collect();
    by_strength.sort_by(|a, b| pulls[*b].total_cmp(&pulls[*a]));
    by_strength.into_iter().skip(limits::POINT_BONES.max() as usize).for_each(|weak| pulls[weak] = 0.0);
    let sum: f64 = pulls.iter().sum();
    pulls.into_iter().map(|pull| pull / sum).collect()
}
