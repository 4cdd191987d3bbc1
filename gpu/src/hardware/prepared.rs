//! Quads that are ready for a render pass, which may be the caller's.

use std::ops::Range;

use super::{Runs, atlas::Resident, context::Context};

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
    instances: wgpu::Buffer,
    runs: Vec<(wgpu::RenderPipeline, wgpu::BindGroup, Range<u32>)>,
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
        instances: wgpu::Buffer,
        runs: &Runs,
        target: Target,
        pixel_art: bool,
    ) -> Self {
        let runs = runs.iter().map(|(binding, operator, run)| {
            (context.pipelines.quads(*operator, target, pixel_art), binding.clone(), run.clone())
        });
        Self { _textures: Vec::new(), instances, runs: runs.collect() }
    }

    /// Keeps these textures from being evicted for as long as it lives.
    pub(super) fn holding(self, textures: Vec<Resident>) -> Self {
        Self { _textures: textures, ..self }
    }

    /// Draws over what the pass holds. It leaves its own pipeline, vertex buffer 0 and bind group 0 set.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for (pipeline, binding, run) in &self.runs {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, binding, &[]);
            pass.draw(0..4, run.clone());
        }
    }
}
