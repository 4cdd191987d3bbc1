//! The outlines of a grid's cells, as polygons with few corners.

use std::collections::BTreeMap;

use kurbo::{Line, ParamCurveNearest, Point};

use super::silhouette::Grid;

/// A closed polygon for each island and each hole. It strays from the cells' edges by at most `tolerance`, and no
/// side is longer than `longest`.
pub(super) fn outlines(grid: &Grid, tolerance: f64, longest: f64) -> Vec<Vec<Point>> {
    let mut edges = edges_of(grid);
    let mut polygons = Vec::new();
    while let Some(start) = edges.keys().next().copied() {
        let mut ring = vec![start];
        while let Some(next) = ring.last().and_then(|last| take_edge(&mut edges, *last)) {
            ring.push(next);
        }
        let ring: Vec<Point> = ring.into_iter().map(|[x, y]| Point::new(x.into(), y.into())).collect();
        let mut corners = Vec::new();
        simplify(&ring, tolerance, longest, &mut corners);
        polygons.push(corners);
    }
    polygons
}

/// Where the edges between cells that are on and cells that are off lead from each corner, clockwise.
type Edges = BTreeMap<[i32; 2], Vec<[i32; 2]>>;

fn edges_of(grid: &Grid) -> Edges {
    let mut edges = Edges::new();
    for [x, y] in grid.cells_on() {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        for (side, [across, down]) in [[0, -1], [1, 0], [0, 1], [-1, 0]].into_iter().enumerate() {
            if !grid.is_on(x + across, y + down) {
                edges.entry(corners[side]).or_default().push(corners[(side + 1) % 4]);
            }
        }
    }
    edges
}

fn take_edge(edges: &mut Edges, from: [i32; 2]) -> Option<[i32; 2]> {
    let leaving = edges.get_mut(&from)?;
    let to = leaving.pop();
    if leaving.is_empty() {
        edges.remove(&from);
    }
    to
}

/// Adds the corners that stand for `points`, without the last: Ramer, Douglas and Peucker's method.
fn simplify(points: &[Point], tolerance: f64, longest: f64, corners: &mut Vec<Point>) {
    let [first, between @ .., last] = points else { return };
    let chord = Line::new(*first, *last);
    let strays = between.iter().map(|point| chord.nearest(*point, 0.0).distance_sq);
    let cut = match (1..).zip(strays).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((furthest, stray)) if stray > tolerance * tolerance => furthest,
        Some(_) if chord.length() > longest => points.len() / 2,
        _ => return corners.push(*first),
    };
    simplify(&points[..=cut], tolerance, longest, corners);
    simplify(&points[cut..], tolerance, longest, corners);
}
