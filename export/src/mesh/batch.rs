//! Gathers a draw list's quads into those that hang together.

use flipwire_graph::{
    DrawList, Origin, Quad,
    kurbo::{Affine, Point},
};

use super::run::{Role, Run, Vertex, joined_id};

/// A quad joins a run if it shares a corner with one of this many before it.
const NEIGHBOURS: usize = 3;

/// The picture, or the inside of a layer.
#[derive(Clone, Copy)]
pub(super) struct Space {
    /// A corner of the pixel grid.
    pub(super) corner: Point,
    /// How many times larger than in the canvas it shows.
    pub(super) zoom: f64,
    pub(super) depth: u32,
    /// What the ids of its runs start from.
    pub(super) id: u64,
    /// The particle that it lies in.
    pub(super) particle: u32,
    /// Whether it is part of a block.
    pub(super) is_settled: bool,
}

/// Quads of the draw list that become one run.
pub(super) struct Batch<'a> {
    pub(super) id: u64,
    pub(super) particle: u32,
    pub(super) first: &'a Quad,
    pub(super) origin: &'a Origin,
    pub(super) quads: Vec<[Vertex; 4]>,
}

impl Batch<'_> {
    pub(super) fn into_run(self, role: Role, image: Option<u32>) -> Run {
        Run { particle: self.particle, ..Run::new(self.id, role, image, self.quads) }
    }
}

pub(super) fn is_painted_alike(a: &Quad, b: &Quad) -> bool {
    std::ptr::eq(a.texture.paint(), b.texture.paint()) && a.blend == b.blend
}

/// For `pixel_art`, sprites are snapped as its canvas would.
pub(super) fn batches(list: &DrawList, space: Space, pixel_art: bool) -> Vec<Batch<'_>> {
    let grid = pixel_art.then_some(space.corner);
    let mut batches = Vec::<Batch<'_>>::new();
    let mut next_key = None;
    let mut mesh_key = 0;
    let mut ordinal = 0;
    for (quad, origin) in list.quads().iter().zip(list.origins()) {
        let corners = grid.map(Point::to_vec2).map_or(quad.corners, |corner| {
            quad.snapped(Affine::translate(-corner)).map(|snapped| snapped + corner)
        });
        let vertices = Vertex::of_quad(quad, corners);
        // The quads of one mesh have keys that follow each other.
        if next_key.replace(origin.key().wrapping_add(1)) != Some(origin.key()) {
            mesh_key = origin.key();
            ordinal = 0;
        }
        let touches = |batch: &&mut Batch<'_>| {
            let near = batch.quads.iter().rev().take(NEIGHBOURS).flatten();
            ordinal > 0
                && is_painted_alike(batch.first, quad)
                && near.into_iter().any(|vertex| corners.contains(&vertex.at))
        };
        match batches.last_mut().filter(touches) {
            Some(batch) => batch.quads.push(vertices),
            None => {
                ordinal += 1;
                batches.push(Batch {
                    id: joined_id(space.id, joined_id(mesh_key, ordinal)),
                    particle: origin.particle().unwrap_or(space.particle),
                    first: quad,
                    origin,
                    quads: vec![vertices],
                });
            }
        }
    }
    batches
}
