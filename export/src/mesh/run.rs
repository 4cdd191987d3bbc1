//! What one instant shows, as runs of quads that can be followed from instant to instant.

use std::rc::Rc;

use flipwire_graph::{
    Blend, Focus, Quad,
    kurbo::{Affine, Point, Rect, Vec2},
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::block::Block;

/// A change of colour by this much counts as much as a move by the whole tolerance.
const COLOR_TOLERANCE: f64 = 2.0 / 255.0;

/// The particle that many particles' anchors are said to be. They are numbered in drawing order, so each birth or death
/// moves the names of all the rest, and following that exactly would cost the square of their number.
pub(super) const CROWD: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vertex {
    pub(super) at: Point,
    /// From 0 to 1 across its image.
    pub(super) uv: Point,
    /// With straight alpha.
    pub(super) color: [f32; 4],
}

/// Quads of one image that hang together. They are sampled at the same instants, so that no crack opens.
#[derive(Clone)]
pub(super) struct Run {
    /// What it keeps as it moves.
    pub(super) id: u64,
    pub(super) role: Role,
    /// With none it shows only when its slot is replaced.
    pub(super) image: Option<u32>,
    /// The pixels that its whole image would span along u and v.
    pub(super) extent: Vec2,
    pub(super) quads: Vec<[Vertex; 4]>,
    /// The number of the particle that it is part of, or [`Focus::WHOLE`].
    pub(super) particle: u32,
    /// The runs that its one quad stands for.
    pub(super) block: Option<Rc<Block>>,
}

/// What a run is for. The numbers index the names.
#[derive(Clone, Debug, Default)]
pub(super) struct Role {
    pub(super) blend: Blend,
    pub(super) slot: Option<u32>,
    /// It is part of these slots' own looks, and hidden once one is replaced.
    pub(super) inside_slots: Vec<u32>,
    /// It is not drawn: its first corner is this anchor, and its second lies in the anchor's direction.
    pub(super) anchor: Option<u32>,
}

/// How far a run lies from where interpolation puts it.
#[derive(Clone, Copy, Default)]
pub(super) struct Deviation {
    pub(super) pixels: f64,
    color: f64,
}

impl Vertex {
    pub(super) fn of_quad(quad: &Quad, corners: [Point; 4]) -> [Self; 4] {
        std::array::from_fn(|corner| {
            let [u, v] = quad.uvs[corner].map(|share| f64::from(share).clamp(0.0, 1.0));
            Self { at: corners[corner], uv: Point::new(u, v), color: quad.colors[corner].0 }
        })
    }

    /// A white quad that shows all of an image.
    pub(super) fn upright(Rect { x0, y0, x1, y1 }: Rect) -> [Self; 4] {
        let corners = [(x0, y0, 0.0, 0.0), (x1, y0, 1.0, 0.0), (x1, y1, 1.0, 1.0), (x0, y1, 0.0, 1.0)];
        corners.map(|(x, y, u, v)| Self { at: Point::new(x, y), uv: Point::new(u, v), color: [1.0; 4] })
    }
}

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        // `==` on slices calls `memcmp`, which is slow even for the usual empty ones.
        (self.blend, self.slot, self.anchor) == (other.blend, other.slot, other.anchor)
            && self.inside_slots.iter().eq(&other.inside_slots)
    }
}

impl Run {
    pub(super) fn new(id: u64, role: Role, image: Option<u32>, quads: Vec<[Vertex; 4]>) -> Self {
        Self { id, role, image, extent: Vec2::ZERO, quads, particle: Focus::WHOLE, block: None }
    }

    /// Whether the two belong on the same tracks.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let is_same_block = match (&self.block, &other.block) {
            (Some(own), Some(other)) => own.source.is_same(&other.source),
            (own, other) => own.is_none() && other.is_none(),
        };
        self.id == other.id && self.role == other.role && is_same_block
    }

    /// Whether a player could move from this to `later`.
    pub(super) fn leads_to(&self, later: &Self) -> bool {
        self.is_same(later) && self.image == later.image && self.quads.len() == later.quads.len()
    }

    /// From the run that lies `share` of the way between two that it [leads to](Self::leads_to).
    pub(super) fn deviation(&self, from: &Self, to: &Self, share: f64) -> Deviation {
        let [own, from, to] = [self, from, to].map(|run| run.quads.as_flattened());
        let mut worst = Deviation::default();
        for ((own, from), to) in own.iter().zip(from).zip(to) {
            let slid = own.uv - from.uv.lerp(to.uv, share);
            let slid = Vec2::new(slid.x * self.extent.x, slid.y * self.extent.y);
            let moved = own.at - from.at.lerp(to.at, share);
            worst.pixels = worst.pixels.max(moved.hypot2().sqrt() + slid.hypot2().sqrt());
            for ((own, from), to) in own.color.into_iter().zip(from.color).zip(to.color) {
                worst.color = worst.color.max((own - from - (to - from) * share as f32).abs().into());
            }
        }
        worst
    }
}

impl Deviation {
    /// Above 1 it is too much.
    pub(super) fn share_of(self, tolerance_px: f64) -> f64 {
        (self.pixels / tolerance_px).max(self.color / COLOR_TOLERANCE)
    }
}

pub(super) fn joined_id(outer: u64, inner: u64) -> u64 {
    xxh3_64_with_seed(&inner.to_le_bytes(), outer)
}

/// The most pixels that the whole image would span along u and along v, at the scale of any of the quads.
pub(super) fn extent(quads: &[[Vertex; 4]]) -> Vec2 {
    let of_triangle = |triangle: [Vertex; 3]| {
        let from_uv = spanning(triangle.map(|vertex| vertex.uv));
        let [ux, uy, vx, vy, ..] =
            (spanning(triangle.map(|vertex| vertex.at)) * from_uv.inverse()).as_coeffs();
        let spans = [Vec2::new(ux, uy), Vec2::new(vx, vy)].map(|span| span.hypot2().sqrt());
        // In a sliver the ratio is mostly rounding error.
        (from_uv.determinant().abs() > 1e-7).then_some(Vec2::new(spans[0], spans[1]))
    };
    let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    triangles.filter_map(of_triangle).fold(Vec2::ZERO, larger)
}

/// Along each axis.
pub(super) fn larger(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.max(b.x), a.y.max(b.y))
}

/// Takes (0, 0), (1, 0) and (0, 1) to these points.
pub(super) fn spanning([a, b, c]: [Point; 3]) -> Affine {
    Affine::new([b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y, a.x, a.y])
}
