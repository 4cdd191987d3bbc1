//! Runs a layer's filter steps.

use super::{
    context::{Context, Image},
    pipeline::FORMAT,
};
use crate::scene::{MAX_ROWS, Step};

pub(super) struct FilterPipeline {
    pipeline: wgpu::RenderPipeline,
    table_layout: wgpu::BindGroupLayout,
}

/// One step, ready to record.
pub(super) struct FilterJob {
    source: wgpu::BindGroup,
    table: wgpu::BindGroup,
    target: wgpu::TextureView,
}

impl FilterPipeline {
    pub(super) fn new(device: &wgpu::Device, texture_layout: &wgpu::BindGroupLayout) -> Self {
        let table_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("flipwire filter"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(texture_layout), Some(&table_layout)],
            ..Default::default()
        });
        let module = &device.create_shader_module(wgpu::include_wgsl!("filter.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("flipwire filter"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            depth_stencil: None,
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, table_layout }
    }
}

impl FilterJob {
    /// The jobs that put `steps` through two images in turn, and the image that then holds the result.
    pub(super) fn chain(
        context: &Context,
        steps: &[Step],
        mut image: Image,
        size: [u32; 2],
    ) -> (Vec<Self>, Image) {
        let (mut jobs, mut spare) = (Vec::new(), None);
        for step in steps {
            let target = spare.take().unwrap_or_else(|| context.image(size));
            jobs.push(Self {
                source: image.binding.clone(),
                table: table(context, step),
                target: target.view.clone(),
            });
            spare = Some(std::mem::replace(&mut image, target));
        }
        (jobs, image)
    }

    pub(super) fn record(&self, context: &Context, encoder: &mut wgpu::CommandEncoder) {
        let attachment = wgpu::RenderPassColorAttachment {
            view: &self.target,
            resolve_target: None,
            depth_slice: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("flipwire filter"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&context.pipelines.filter().pipeline);
        pass.set_bind_group(0, &self.source, &[]);
        pass.set_bind_group(1, &self.table, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn table(context: &Context, step: &Step) -> wgpu::BindGroup {
    let header = [step.kind as i32, step.rows.len() as i32, 0, 0];
    let buffer = context.buffer(((1 + MAX_ROWS) * size_of_val(&header)) as u64, wgpu::BufferUsages::UNIFORM);
    context.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&[&[header], step.rows.as_slice()].concat()));
    context.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("flipwire filter"),
        layout: &context.pipelines.filter().table_layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    })
}
