//! Runs a layer's filter steps.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{
    context::{Context, Image},
    pipeline::FORMAT,
    spread::Spread,
};
use crate::scene::{Kind, MAX_ROWS, Step};

/// The name of an entry point.
pub(super) type Shader = &'static str;

/// A run of steps that read no more neighbours than this is not worth packing.
const FEW_NEIGHBOURS: usize = 9;

pub(super) struct FilterPipeline {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    table_layout: wgpu::BindGroupLayout,
    /// Each is built when it is first needed.
    built: Mutex<FxHashMap<Shader, wgpu::RenderPipeline>>,
}

/// A [`Step`], or a part of one, as the shader takes it.
pub(super) struct Table {
    pub(super) shader: Shader,
    pub(super) rows: Vec<[i32; 4]>,
    pub(super) stride: [u32; 2],
    /// Of the result.
    pub(super) size: [u32; 2],
}

/// One pass, ready to record.
pub(super) struct FilterJob {
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) bindings: Vec<wgpu::BindGroup>,
    pub(super) target: wgpu::TextureView,
}

/// Gathers the passes of a filter.
struct Chain<'a> {
    context: &'a Context,
    jobs: Vec<FilterJob>,
    /// Images that have been read for the last time.
    spares: Vec<Image>,
}

impl FilterPipeline {
    pub(super) fn new(device: &wgpu::Device, texture_layout: &wgpu::BindGroupLayout) -> Self {
        let table_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("flipwire filter"),
            entries: &[uniform_entry()],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(texture_layout), Some(&table_layout), Some(texture_layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("filter.wgsl"));
        Self { module, layout, table_layout, built: Mutex::default() }
    }

    fn of(&self, device: &wgpu::Device, shader: Shader) -> wgpu::RenderPipeline {
        let mut built = self.built.lock().unwrap_or_else(PoisonError::into_inner);
        built
            .entry(shader)
            .or_insert_with(|| covering_pipeline(device, &self.layout, &self.module, shader))
            .clone()
    }
}

/// A uniform buffer at binding 0, for a fragment shader.
pub(super) fn uniform_entry() -> wgpu::BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

/// One that runs `shader` for every pixel of its target.
pub(super) fn covering_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    shader: Shader,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("flipwire filter"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(shader),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        depth_stencil: None,
        multiview_mask: None,
        cache: None,
    })
}

impl FilterJob {
    /// The jobs that put an image through `steps`, and the image that then holds the result.
    pub(super) fn chain(context: &Context, steps: &[Step], mut image: Image) -> (Vec<Self>, Image) {
        let mut chain = Chain { context, jobs: Vec::new(), spares: Vec::new() };
        for run in steps.chunk_by(Step::joins) {
            image = match run {
                [step] if step.kind != Kind::Greatest || step.rows.len() <= FEW_NEIGHBOURS => {
                    chain.replace(image, &Table::from(step), None)
                }
                _ => chain.spread(image, &Spread::new(run, run[0].size)),
            };
        }
        (chain.jobs, image)
    }

    pub(super) fn record(&self, encoder: &mut wgpu::CommandEncoder) {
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
        pass.set_pipeline(&self.pipeline);
        for (group, binding) in (0..).zip(&self.bindings) {
            pass.set_bind_group(group, binding, &[]);
        }
        pass.draw(0..3, 0..1);
    }
}

impl Chain<'_> {
    fn spread(&mut self, image: Image, spread: &Spread) -> Image {
        let packed = self.replace(image, &spread.pack, None);
        let ranges = self.add(&packed, &spread.survey[0], None);
        let busy = self.replace(ranges, &spread.survey[1], None);
        let grown = spread.steps.iter().fold(packed, |packed, step| self.replace(packed, step, Some(&busy)));
        self.replace(grown, &spread.unpack, None)
    }

    fn replace(&mut self, source: Image, table: &Table, busy: Option<&Image>) -> Image {
        let result = self.add(&source, table, busy);
        self.spares.push(source);
        result
    }

    /// Returns the image that the new job draws.
    fn add(&mut self, source: &Image, table: &Table, busy: Option<&Image>) -> Image {
        let context = self.context;
        let fits =
            |spare: &mut Image| [spare.view.texture().width(), spare.view.texture().height()] == table.size;
        let target = self.spares.extract_if(.., fits).next().unwrap_or_else(|| context.image(table.size));
        self.jobs.push(FilterJob {
            pipeline: context.pipelines.filter().of(&context.device, table.shader),
            bindings: vec![
                source.binding.clone(),
                bind(context, table),
                busy.unwrap_or(source).binding.clone(),
            ],
            target: target.view.clone(),
        });
        target
    }
}

impl From<&Step> for Table {
    fn from(step: &Step) -> Self {
        let shader = match step.kind {
            Kind::Sum => "sum",
            Kind::Between => "between",
            Kind::Greatest => "greatest",
        };
        Self { shader, rows: step.rows.clone(), stride: step.stride, size: step.size }
    }
}

fn bind(context: &Context, table: &Table) -> wgpu::BindGroup {
    let header = [table.stride[0] as i32, table.stride[1] as i32, table.rows.len() as i32, 0];
    let buffer = context.buffer(((1 + MAX_ROWS) * size_of_val(&header)) as u64, wgpu::BufferUsages::UNIFORM);
    context.queue.write_buffer(
        &buffer,
        0,
        bytemuck::cast_slice(&[&[header], table.rows.as_slice()].concat()),
    );
    context.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("flipwire filter"),
        layout: &context.pipelines.filter().table_layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    })
}
