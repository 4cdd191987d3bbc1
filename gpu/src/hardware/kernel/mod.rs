//! Runs a kernel as a fragment shader.

mod print;

use rustc_hash::FxHashMap;

use super::{
    context::{Context, Image},
    filter::{FilterJob, covering_pipeline, uniform_entry},
};
use crate::scene::{KEPT_PROGRAMS, Shading};

/// A pipeline for each program that has been run, by its key.
#[derive(Default)]
pub(super) struct KernelPipelines {
    built: FxHashMap<u64, wgpu::RenderPipeline>,
    /// How many have ever been built.
    pub(super) count: usize,
}

impl KernelPipelines {
    /// `pictures` has an image for each of the shading's bindings.
    pub(super) fn job(
        &mut self,
        context: &Context,
        shading: &Shading,
        pictures: &[&Image],
        target: &Image,
    ) -> FilterJob {
        if self.built.len() > KEPT_PROGRAMS {
            self.built.clear();
        }
        let pipeline = self.built.entry(shading.key).or_insert_with(|| {
            self.count += 1;
            build(&context.device, shading)
        });
        let words = uniform_words(shading);
        let buffer = context.buffer(size_of_val(&words[..]) as u64, wgpu::BufferUsages::UNIFORM);
        context.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        let textures = pictures.iter().map(|image| wgpu::BindingResource::TextureView(&image.view));
        let resources = [buffer.as_entire_binding()].into_iter().chain(textures);
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let binding = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("flipwire kernel"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        FilterJob { pipeline: pipeline.clone(), bindings: vec![binding], target: target.view.clone() }
    }
}

fn build(device: &wgpu::Device, shading: &Shading) -> wgpu::RenderPipeline {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let pictures = (1..=shading.bindings.len() as u32).map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        ty: texture,
        ..uniform_entry()
    });
    let entries: Vec<_> = [uniform_entry()].into_iter().chain(pictures).collect();
    let bindings =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&bindings)],
        ..Default::default()
    });
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("flipwire kernel"),
        source: wgpu::ShaderSource::Wgsl(print::shader(&shading.program, uniform_vectors(shading)).into()),
    });
    covering_pipeline(device, &layout, &module, "shade")
}

/// An array cannot be empty.
fn uniform_vectors(shading: &Shading) -> usize {
    shading.uniforms.len().div_ceil(4).max(1)
}

/// As `Uniforms` in the shader.
fn uniform_words(shading: &Shading) -> Vec<u32> {
    const PLACEMENT_WORDS: usize = 8;
    let mut words = Vec::from(shading.to_picture.bits());
    let placements_end = words.len() + PLACEMENT_WORDS * shading.bindings.len().max(1);
    for binding in &shading.bindings {
        words.extend(binding.to_texels.bits());
        words.extend(binding.beyond.as_flattened().iter().map(|texel| texel.cast_unsigned()));
    }
    words.resize(placements_end, 0);
    words.extend(&shading.uniforms);
    words.resize(placements_end + 4 * uniform_vectors(shading), 0);
    words
}
