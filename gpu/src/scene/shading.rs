//! Plans a pass in which a kernel gives every pixel, and the layers that it reads.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use flipwire_graph::{
    Picture,
    kernel::{Chain, Edge, Program},
    kurbo::{Affine, Rect, Size},
    limits,
};

use super::{Pass, Planner, layer::MAX_SIDE};
use crate::RenderError;

/// Past this many programs, all are dropped, as typing a shader leaves many behind.
pub(crate) const KEPT_PROGRAMS: usize = 256;
/// So many steps of a kernel take about as long as filling a pixel.
const STEPS_IN_A_FILL: f64 = 32.0;
/// In [`Binding::beyond`], a clear pixel.
const CLEAR: i32 = -1;

/// A program, with all that it needs for one pass.
pub(crate) struct Shading {
    /// Equal programs share it.
    pub(crate) key: u64,
    pub(crate) program: Arc<Program>,
    pub(crate) uniforms: Vec<u32>,
    /// From the pass's pixels to the picture's.
    pub(crate) to_picture: Mapping,
    /// One for each of the program's readings.
    pub(crate) bindings: Vec<Binding>,
}

/// Along each axis, `scale` × a coordinate + `offset`.
#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    pub(crate) scale: [f32; 2],
    pub(crate) offset: [f32; 2],
}

/// A picture that a kernel reads.
pub(crate) struct Binding {
    /// Among the scene's.
    pub(crate) layer: usize,
    pub(crate) to_texels: Mapping,
    /// The column and row that stand in for any before the first, and then for any after the last. Below 0 is clear.
    pub(crate) beyond: [[i32; 2]; 2],
}

/// Texels to draw a picture on.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// It only scales and moves.
    pub(super) to_texels: Affine,
    pub(super) size: [u32; 2],
}

impl Planner {
    pub(super) fn shaded_pass(
        &mut self,
        chain: &Chain<'_>,
        grid: Grid,
        depth: u32,
    ) -> Result<Pass, RenderError> {
        let is_crisp = self.scene.pixel_art;
        let key = chain.key() ^ u64::from(is_crisp);
        if self.programs.len() > KEPT_PROGRAMS {
            self.programs.clear();
        }
        let program =
            self.programs.entry(key).or_insert_with(|| Program::new(chain, is_crisp).into()).clone();
        self.usage.pixels += grid.area().area() * program.steps.list.len() as f64 / STEPS_IN_A_FILL;
        limits::FILLED_PIXELS.check(self.usage.pixels as u64)?;

        let pictures: Vec<(&Picture, f64)> = chain.pictures().collect();
        let most = MAX_SIDE.min(self.max_texture_side);
        let mut bindings = Vec::new();
        for reading in &program.readings {
            let (picture, reach) = pictures[reading.picture];
            let edges = chain.edges().filter(|_| reading.picture == 0);
            let own = match (edges, picture.frame()) {
                _ if reading.is_in_step => grid,
                (Some(_), Some(frame)) => grid.fitted_to(frame, most),
                _ => grid.extended_to(picture.drawn_bounds().unwrap_or_default(), reach, most),
            };
            self.count_layers(usize::from(reading.picture > 0))?;
            let pass = self.picture_pass(picture, own, depth)?;
            let to_texels = own.to_texels.into();
            bindings.push(Binding {
                layer: self.add_layer(pass)?,
                to_texels,
                beyond: beyond(edges, own.size),
            });
        }
        let to_picture = Mapping::from(grid.to_texels.inverse());
        let uniforms = program.uniforms(chain, if is_crisp { 0.0 } else { to_picture.scale[0] });
        let shading = Shading { key, program, uniforms, to_picture, bindings };
        Ok(Pass { size: grid.size, shading: Some(shading), ..Pass::default() })
    }
}

impl Shading {
    /// `layers` are those of its scene so far.
    pub(super) fn hash_content(&self, layers: &[(u64, Pass)], hasher: &mut impl Hasher) {
        (self.key, &self.uniforms, self.to_picture.bits()).hash(hasher);
        for binding in &self.bindings {
            (layers[binding.layer].0, binding.to_texels.bits(), binding.beyond).hash(hasher);
        }
    }
}

impl Grid {
    fn area(self) -> Rect {
        Size::new(self.size[0].into(), self.size[1].into()).to_rect()
    }

    /// The same grid, over as much of `bounds` as lies within `reach` of this. If that is too large, it is coarser.
    fn extended_to(self, bounds: Rect, reach: f64, max_side: u32) -> Self {
        let near = self.to_texels.inverse().transform_rect_bbox(self.area()).inflate(reach, reach);
        let texels = self.to_texels.transform_rect_bbox(bounds.intersect(near));
        let halvings = libm::log2(texels.size().max_side() / f64::from(max_side - 4)).ceil().max(0.0);
        let coarser = Affine::scale(libm::exp2(-halvings));
        // Reading between pixels reaches one further, and so may snapping.
        let texels = coarser.transform_rect_bbox(texels).inflate(1.0, 1.0).expand();
        Self {
            to_texels: (coarser * self.to_texels).then_translate(-texels.origin().to_vec2()),
            size: [texels.width(), texels.height()].map(|side| (side as u32).clamp(1, max_side)),
        }
    }

    /// About as fine a grid, with a whole number of texels along each side of `frame`.
    fn fitted_to(self, frame: Rect, max_side: u32) -> Self {
        let texels = self.to_texels.transform_rect_bbox(frame);
        let size = [texels.width(), texels.height()].map(|side| (side.round() as u32).clamp(1, max_side));
        let fit = Affine::scale_non_uniform(
            f64::from(size[0]) / frame.width(),
            f64::from(size[1]) / frame.height(),
        );
        Self { to_texels: fit.pre_translate(-frame.origin().to_vec2()), size }
    }
}

impl Mapping {
    pub(crate) fn bits(self) -> [u32; 4] {
        bytemuck::cast([self.scale, self.offset])
    }
}

impl From<Affine> for Mapping {
    fn from(transform: Affine) -> Self {
        let [across, _, _, down, x, y] = transform.as_coeffs().map(|number| number as f32);
        Self { scale: [across, down], offset: [x, y] }
    }
}

fn beyond(edges: Option<[Edge; 2]>, size: [u32; 2]) -> [[i32; 2]; 2] {
    let Some(edges) = edges else { return [[CLEAR; 2]; 2] };
    let end = |takes_last: Edge| {
        [0, 1].map(|axis| if edges[axis] == takes_last { size[axis] as i32 - 1 } else { 0 })
    };
    [end(Edge::Wrap), end(Edge::Clamp)]
}
