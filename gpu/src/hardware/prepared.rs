//! Quads that are ready for a render pass, which may be the caller's.

use std::ops::Range;

use super::{
    atlas::Resident,
    context::Context,
    geometry::{QUAD_INDICES, Run},
};

/// The attachments of a render pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The format of its one colour attachment. In an sRGB format the hardware blends in linear light, so
    /// translucent colours come out lighter than in the editor.
    pub format: wgpu::TextureFormat,
    /// How many samples a pixel has.
    pub samples: u32,
    /// The format of its depth attachment, which quads neither test nor write.
    pub depth: Option<wgpu::TextureFormat>,
}

/// A frame whose textures and layers are ready, from [`GpuRenderer::prepare`](crate::GpuRenderer::prepare).
#[derive(Debug)]
pub struct Prepared {
    _textures: Vec<Resident>,
    buffers: Buffers,
    runs: Vec<(wgpu::RenderPipeline, wgpu::BindGroup, Range<u32>)>,
}

#[derive(Clone, Debug)]
pub(super) struct Buffers {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
}

impl Target {
    /// One sample a pixel, and no depth.
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, samples: 1, depth: None }
    }
}

impl Prepared {
    pub(super) fn new(
        context: &Context,
        buffers: Buffers,
        runs: &[Run],
        target: Target,
        pixel_art: bool,
    ) -> Self {
        let per_quad = QUAD_INDICES.len() as u32;
        let runs = runs.iter().map(|Run { binding, blending, quads }| {
            let indices = quads.start * per_quad..quads.end * per_quad;
            (context.pipelines.quads(*blending, target, pixel_art), binding.clone(), indices)
        });
        Self { _textures: Vec::new(), buffers, runs: runs.collect() }
    }

    /// Keeps these textures from being evicted for as long as it lives.
    pub(super) fn holding(self, textures: Vec<Resident>) -> Self {
        Self { _textures: textures, ..self }
    }

    /// Draws over what the pass holds. It leaves its own pipeline, index buffer, vertex buffer 0 and bind group 0 set.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.buffers.vertices.slice(..));
        pass.set_index_buffer(self.buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (pipeline, binding, run) in &self.runs {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, binding, &[]);
            pass.draw_indexed(run.clone(), 0, 0..1);
        }
    }
}
