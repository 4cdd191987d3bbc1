//! The vertices of a frame's quads, and the draw calls that take them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{atlas::Region, pipeline::Blending};
use crate::scene::{Operator, SceneQuad};

/// A quad is split along its corners 0 and 2.
pub(super) const QUAD_INDICES: [u32; 6] = [1, 0, 2, 2, 0, 3];
/// Fewer quads that multiply take no more calls one by one.
const MIN_BACKED_QUADS: usize = 2;

/// `Corner` in `quad.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
    region: [u16; 4],
    color: [u8; 4],
}

/// One draw call.
pub(super) struct Run {
    pub(super) binding: wgpu::BindGroup,
    pub(super) blending: Blending,
    pub(super) quads: Range<u32>,
}

/// What is known of the image that quads are drawn into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backdrop {
    Opaque,
    /// Premultiplied bytes.
    Own,
    /// A game's, which may hold anything.
    Foreign,
}

/// Adds the quads of one pass.
pub(super) struct PassWriter<'a> {
    pub(super) quads: &'a mut Vec<[Vertex; 4]>,
    pub(super) runs: Vec<Run>,
    pub(super) size: [u32; 2],
    pub(super) backdrop: Backdrop,
}

impl PassWriter<'_> {
    /// `place` says where a quad's texture is, and which part of the quad to draw.
    pub(super) fn add_all<'b>(
        &mut self,
        quads: &[SceneQuad],
        place: impl Fn(&SceneQuad) -> (&'b wgpu::BindGroup, Region, SceneQuad),
    ) {
        for alike in quads.chunk_by(|a, b| a.operator == b.operator) {
            let operator = alike[0].operator;
            let (binding, region, _) = place(&alike[0]);
            // Over a clear pixel, multiplying must draw the colour as it is. So it does over white, which is put
            // behind the image for a while.
            let is_backed = operator == Operator::Multiply
                && self.backdrop == Backdrop::Own
                && alike.len() >= MIN_BACKED_QUADS;
            let cover = is_backed.then(|| cover_of(alike));
            cover.iter().for_each(|cover| self.add(binding, Blending::BackWithWhite, cover, region));
            for (own_binding, own_region, quad) in alike.iter().map(&place) {
                for &blending in Blending::of(operator, is_backed || self.backdrop == Backdrop::Opaque) {
                    self.add(own_binding, blending, &quad, own_region);
                }
            }
            cover.iter().for_each(|cover| self.add(binding, Blending::RemoveWhite, cover, region));
            if matches!(operator, Operator::Keep | Operator::Erase) && self.backdrop == Backdrop::Opaque {
                self.backdrop = Backdrop::Own;
            }
        }
    }

    fn add(&mut self, binding: &wgpu::BindGroup, blending: Blending, quad: &SceneQuad, region: Region) {
        let [width, height] = self.size.map(f64::from);
        let region =
            [region.origin[0], region.origin[1], region.size[0], region.size[1]].map(|texels| texels as u16);
        let vertex = |corner: usize| {
            let [x, y] = quad.corners[corner].map(f64::from);
            let position = [2.0 * x / width - 1.0, 1.0 - 2.0 * y / height].map(|share| share as f32);
            Vertex { position, uv: quad.uvs[corner], region, color: quad.colors[corner] }
        };
        let index = self.quads.len() as u32;
        self.quads.push(std::array::from_fn(vertex));
        match self.runs.last_mut() {
            Some(run) if run.binding == *binding && run.blending == blending => run.quads.end += 1,
            _ => self.runs.push(Run { binding: binding.clone(), blending, quads: index..index + 1 }),
        }
    }
}

/// A quad over all the whole pixels that these touch.
fn cover_of(quads: &[SceneQuad]) -> SceneQuad {
    let along = |axis: usize| quads.iter().flat_map(|quad| &quad.corners).map(move |corner| corner[axis]);
    let [left, top] = [0, 1].map(|axis| along(axis).fold(f32::MAX, f32::min).floor());
    let [right, bottom] = [0, 1].map(|axis| along(axis).fold(f32::MIN, f32::max).ceil());
    SceneQuad { corners: [[left, top], [right, top], [right, bottom], [left, bottom]], ..quads[0] }
}
