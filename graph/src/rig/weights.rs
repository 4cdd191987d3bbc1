//! Shares each point of a mesh among bones, by itself.

use kurbo::{Line, ParamCurve, ParamCurveNearest, Point};

use super::silhouette::Silhouette;
use crate::limits;

/// How many times as far a pixel of clear space counts, so that one trouser leg does not follow the other's bone.
const GAP_COST: f64 = 6.0;
/// The most of a bone, from each end, that shares its art with a neighbour.
const MAX_SHARED: f64 = 0.5;

/// For each point, a weight for each bone. The bones are in rig space, at rest.
///
/// A point follows its nearest bone. Another has a share while it is nearly as near, which is for about the art's
/// thickness on either side of a joint.
pub(super) fn weigh(points: &[Point], bones: &[Line], area: f64, art: Option<&Silhouette>) -> Vec<Vec<f64>> {
    let total_length: f64 = bones.iter().map(|bone| bone.length()).sum();
    let thickness = (area / total_length).min(area.sqrt());
    let row = |point: &Point| {
        let distance = |bone: &Line| {
            let way = Line::new(*point, bone.eval(bone.nearest(*point, 0.0).t));
            way.length() + GAP_COST * art.map_or(0.0, |art| art.gap_along(way))
        };
        let distances: Vec<f64> = bones.iter().map(distance).collect();
        let closest = distances.iter().zip(bones).min_by(|a, b| a.0.total_cmp(b.0));
        let Some((&least, nearest)) = closest else { return Vec::new() };
        let pull = |(distance, bone): (&f64, &Line)| {
            // Beside two bones in line, this is the distance from their joint along them.
            let beyond = (distance * distance - least * least).sqrt();
            let shared = thickness.min(MAX_SHARED * bone.length().min(nearest.length()));
            let reach = shared.max(least.min(thickness)).max(f64::MIN_POSITIVE);
            // The share that it would have were there only the two, as a ratio to the nearest's.
            let share = (1.0 - beyond / reach).max(0.0).powi(2) / 2.0;
            share / (1.0 - share)
        };
        strongest(distances.iter().zip(bones).map(pull).collect())
    };
    points.iter().map(row).collect()
}

/// Keeps as many pulls as a point may have, and scales them to sum to 1.
fn strongest(mut pulls: Vec<f64>) -> Vec<f64> {
    let mut by_strength: Vec<usize> = (0..pulls.len()).collect();
    by_strength.sort_by(|a, b| pulls[*b].total_cmp(&pulls[*a]));
    by_strength.into_iter().skip(limits::POINT_BONES.max() as usize).for_each(|weak| pulls[weak] = 0.0);
    let sum: f64 = pulls.iter().sum();
    pulls.into_iter().map(|pull| pull / sum).collect()
}
