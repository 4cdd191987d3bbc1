//! Moves, adds and removes the points of a bent part's mesh.

use flipwire_graph::{
    Document, Skin,
    kurbo::{Line, ParamCurveNearest, Point, Triangle},
    limits,
};
use rustc_hash::FxHashSet;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::{Puppet, weights};
use crate::editor::project::edits::{EditResult, Refusal};

impl Puppet {
    /// Gives a part a mesh of its own. Unless it `keeps_weights`, those are still worked out from the bones.
    pub(crate) fn set_mesh(
        &self,
        document: &mut Document,
        part: usize,
        skin: &Skin,
        keeps_weights: bool,
    ) -> EditResult {
        limits::MESH_POINTS.check(skin.points.len())?;
        let mut mesh = skin.to_json();
        mesh.as_object_mut().filter(|_| !keeps_weights).map(|fields| fields.shift_remove("weights"));
        self.edit_part(document, part, |part| {
            part.set("mesh", Some(mesh));
            // Its bones must not change under weights that were painted for them.
            if keeps_weights {
                part.set("auto", None);
            }
        })
    }
}

/// Inside the mesh it parts the triangles round it. Outside, it makes one with the nearest edge. Returns its index.
pub(crate) fn add_point(skin: &mut Skin, point: Point) -> EditResult<usize> {
    let new = skin.points.len() as u32;
    let holder = skin.triangles.iter().find(|corners| holds(skin, corners, point)).copied();
    let neighbours = match holder {
        Some(holder) => holder.to_vec(),
        None => {
            let distance = |[from, to]: &[u32; 2]| {
                Line::new(skin.points[*from as usize], skin.points[*to as usize])
                    .nearest(point, 0.0)
                    .distance_sq
            };
            let nearest = rim(&skin.triangles).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest.ok_or(Refusal::NoMesh)?.to_vec()
        }
    };
    skin.weights.push(weights::mean_of(skin, &neighbours));
    skin.points.push(point);
    match holder {
        Some(holder) => {
            let is_beside =
                |corners: &[u32; 3]| corners.iter().filter(|corner| holder.contains(corner)).count() >= 2;
            refill(skin, is_beside, |corners| corners.push(new));
        }
        None => skin.triangles.push([neighbours[0], neighbours[1], new]),
    }
    Ok(new as usize)
}

/// The hole that it leaves is filled. One on the rim takes its corner of the mesh with it.
pub(crate) fn remove_point(skin: &mut Skin, point: usize) -> EditResult {
    let gone = point as u32;
    refill(skin, |corners| corners.contains(&gone), |corners| corners.retain(|corner| *corner != gone));
    if skin.triangles.is_empty() || point >= skin.points.len() {
        return Err(Refusal::LastTriangle);
    }
    skin.points.remove(point);
    skin.weights.remove(point);
    skin.triangles.iter_mut().flatten().filter(|corner| **corner > gone).for_each(|corner| *corner -= 1);
    Ok(())
}

/// Takes out the triangles that are `in_patch`, and fills their place again, with their corners as `change` leaves them.
fn refill(skin: &mut Skin, in_patch: impl Fn(&[u32; 3]) -> bool, change: impl FnOnce(&mut Vec<u32>)) {
    let patch: Vec<[u32; 3]> = skin.triangles.extract_if(.., |corners| in_patch(corners)).collect();
    let mut corners: Vec<u32> = patch.iter().flatten().copied().collect();
    corners.sort_unstable();
    corners.dedup();
    change(&mut corners);

    let mut filling = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert = |corner: u32| {
        let Point { x, y } = skin.points[corner as usize];
        Some((corner, filling.insert(Point2::new(x, y)).ok()?))
    };
    let vertices: Vec<_> = corners.into_iter().filter_map(&mut insert).collect();
    let vertex_of = |corner: u32| vertices.iter().find(|(own, _)| *own == corner).map(|(_, vertex)| *vertex);
    for [from, to] in rim(&patch) {
        if let Some((from, to)) = vertex_of(from).zip(vertex_of(to)).filter(|(from, to)| from != to) {
            filling.try_add_constraint(from, to);
        }
    }
    let corner_of = |vertex| vertices.iter().find(|(_, own)| *own == vertex).map_or(0, |(corner, _)| *corner);
    let faces = filling.inner_faces().map(|face| face.vertices().map(|vertex| corner_of(vertex.fix())));
    let is_in_place =
        |corners: &[u32; 3]| patch.iter().any(|old| holds(skin, old, triangle(skin, corners).centroid()));
    let mut filled: Vec<[u32; 3]> = faces.filter(is_in_place).collect();
    skin.triangles.append(&mut filled);
}

/// Each side of a triangle, with its lower end first.
pub(crate) fn sides(triangles: &[[u32; 3]]) -> impl Iterator<Item = [u32; 2]> {
    triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|[a, b]| [a.min(b), a.max(b)])
}

/// The sides that no two of these triangles share.
fn rim(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut seen = FxHashSet::default();
    let shared: FxHashSet<[u32; 2]> = sides(triangles).filter(|side| !seen.insert(*side)).collect();
    sides(triangles).filter(|side| !shared.contains(side)).collect()
}

fn triangle(skin: &Skin, corners: &[u32; 3]) -> Triangle {
    let [a, b, c] = corners.map(|corner| skin.points[corner as usize]);
    Triangle::new(a, b, c)
}

/// Its sides count.
fn holds(skin: &Skin, corners: &[u32; 3], point: Point) -> bool {
    let whole @ Triangle { a, b, c } = triangle(skin, corners);
    [(a, b), (b, c), (c, a)]
        .into_iter()
        .all(|(from, to)| Triangle::new(from, to, point).area() / whole.area() >= -1e-9)
}
