//! Many runs that never move among themselves, as a pen's finished marks do, followed as one quad.
//!
//! That quad holds them all and moves them evenly, so none strays further than its corners do.

use std::{cell::Cell, rc::Rc};

use flipwire_graph::{
    Picture,
    kurbo::{Affine, Rect, Vec2},
};

use super::run::{self, Role, Run, Vertex, spanning};

pub(super) struct Block {
    pub(super) source: Picture,
    /// Runs and smaller blocks, in the layer's space; at least one.
    pub(super) parts: Vec<Run>,
    /// How many runs those come to.
    pub(super) run_count: usize,
    /// Whether the drawing order of its parts has been noted.
    pub(super) is_ordered: Cell<bool>,
    bounds: Rect,
    /// For each image, the most that it spans in the layer's space.
    extents: Vec<(u32, Vec2)>,
}

impl Block {
    /// The run that stands for `parts`, if they have any area.
    pub(super) fn run(id: u64, source: Picture, parts: Vec<Run>) -> Option<Run> {
        let corners = parts.iter().flat_map(|part| part.quads.as_flattened()).map(|vertex| vertex.at);
        let bounds = corners.map(|at| Rect::from_points(at, at)).reduce(|a, b| a.union(b));
        let bounds = bounds.filter(|bounds| bounds.area().is_normal())?;
        let mut extents = Vec::<(u32, Vec2)>::new();
        for (image, extent) in parts.iter().flat_map(Run::image_extents) {
            match extents.iter_mut().find(|(known, _)| *known == image) {
                Some((_, most)) => *most = run::larger(*most, extent),
                None => extents.push((image, extent)),
            }
        }
        let particle = parts.first()?.particle;
        let run_count = parts.iter().map(Run::count).sum();
        let block = Self { source, parts, run_count, is_ordered: Cell::new(false), bounds, extents };
        let outline = Run::new(id, Role::default(), None, vec![Vertex::upright(bounds)]);
        Some(Run { particle, block: Some(Rc::new(block)), ..outline })
    }

    /// From the layer's space to where the quad that stands for it lies.
    fn placement(&self, [a, b, _, d]: [Vertex; 4]) -> Affine {
        let to_shares = Affine::scale_non_uniform(1.0 / self.bounds.width(), 1.0 / self.bounds.height());
        spanning([a.at, b.at, d.at]) * to_shares.pre_translate(-self.bounds.origin().to_vec2())
    }
}

impl Run {
    /// How many runs it stands for.
    pub(super) fn count(&self) -> usize {
        self.block.as_ref().map_or(1, |block| block.run_count)
    }

    /// A block's parts, where it has put them.
    pub(super) fn opened(&self) -> Vec<Self> {
        let Some((block, &outline)) = self.block.as_ref().zip(self.quads.first()) else { return Vec::new() };
        let placement = block.placement(outline);
        let placed = |vertex: Vertex| Vertex {
            at: placement * vertex.at,
            uv: vertex.uv,
            color: std::array::from_fn(|channel| vertex.color[channel] * outline[0].color[channel]),
        };
        let place = |part: &Self| Self {
            role: self.role.clone(),
            quads: part.quads.iter().map(|quad| quad.map(placed)).collect(),
            block: part.block.clone(),
            ..*part
        };
        block.parts.iter().map(place).collect()
    }

    /// Visits itself or, if it is a block, each run in that.
    pub(super) fn try_for_each<E>(&self, visit: &mut impl FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        match self.block {
            None => visit(self),
            Some(_) => self.opened().iter().try_for_each(|part| part.try_for_each(visit)),
        }
    }

    /// The ids of the first and the last run that it stands for.
    pub(super) fn end_ids(&self) -> [u64; 2] {
        let descend = |pick: fn(&[Self]) -> Option<&Self>| {
            let path = std::iter::successors(Some(self), |run| pick(&run.block.as_ref()?.parts));
            path.last().map_or(self.id, |run| run.id)
        };
        [descend(<[Self]>::first), descend(<[Self]>::last)]
    }

    /// Each image that it shows, and the most that it spans.
    pub(super) fn image_extents(&self) -> Vec<(u32, Vec2)> {
        let Some((block, &outline)) = self.block.as_ref().zip(self.quads.first()) else {
            return self.image.map(|image| (image, run::extent(&self.quads))).into_iter().collect();
        };
        let [ux, uy, vx, vy, ..] = block.placement(outline).as_coeffs();
        let [across, down] = [Vec2::new(ux, uy), Vec2::new(vx, vy)].map(|axis| axis.hypot2().sqrt());
        block.extents.iter().map(|(image, own)| (*image, Vec2::new(own.x * across, own.y * down))).collect()
    }
}
