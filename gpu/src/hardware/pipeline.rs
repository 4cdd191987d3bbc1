//! The render pipelines and the data that they take.

use std::sync::{Mutex, OnceLock, PoisonError};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::{Target, atlas::Region, filter::FilterPipeline};
use crate::scene::{Operator, SceneQuad};

/// Not an sRGB format: blending happens on the sRGB values themselves, as in game engines.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Multisampling, unlike a feathered edge, leaves no seam between quads that meet.
pub(super) const SMOOTH_SAMPLES: u32 = 4;

/// What the renderer's own passes draw into.
pub(super) fn own_target(is_multisampled: bool) -> Target {
    Target { samples: if is_multisampled { SMOOTH_SAMPLES } else { 1 }, ..Target::new(FORMAT) }
}

/// `Quad` in `quad.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    corners: [[f32; 2]; 4],
    uvs: [[f32; 2]; 4],
    region: [[f32; 2]; 2],
    colors: [[u8; 4]; 4],
}

impl Instance {
    pub(super) fn new(quad: &SceneQuad, region: Region, target_size: [u32; 2]) -> Self {
        let [width, height] = target_size.map(f64::from);
        let to_clip =
            |[x, y]: [f32; 2]| [2.0 * f64::from(x) / width - 1.0, 1.0 - 2.0 * f64::from(y) / height];
        Self {
            corners: quad.corners.map(|corner| to_clip(corner).map(|coordinate| coordinate as f32)),
            uvs: quad.uvs,
            region: [region.origin, region.size].map(|pair| pair.map(|texels| texels as f32)),
            colors: quad.colors,
        }
    }
}

/// Each is built when it is first needed.
pub(super) struct Pipelines {
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    /// For each operator and target, smooth and for pixel art.
    quads: Mutex<FxHashMap<(Operator, Target, bool), wgpu::RenderPipeline>>,
    filter: OnceLock<FilterPipeline>,
    texture_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let texture_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("flipwire texture"),
            entries: &[
                entry(0, texture),
                entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
            ],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&texture_layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            lod_max_clamp: 0.0,
            ..Default::default()
        });
        let device = device.clone();
        let quads = Default::default();
        let filter = OnceLock::new();
        let pipelines = Self { device, layout, module, quads, filter, texture_layout, sampler };
        // A driver that cannot draw at all should say so now, while the CPU can still take over.
        pipelines.quads(Operator::Over, own_target(true), false);
        pipelines
    }

    pub(super) fn quads(&self, operator: Operator, target: Target, pixel_art: bool) -> wgpu::RenderPipeline {
        let fragment = if pixel_art { "shade_nearest" } else { "shade_smooth" };
        let build = || pipeline(&self.device, &self.layout, &self.module, fragment, target, operator);
        let mut quads = self.quads.lock().unwrap_or_else(PoisonError::into_inner);
        quads.entry((operator, target, pixel_art)).or_insert_with(build).clone()
    }

    /// Drops those that are built, as a failure may have left an invalid one among them.
    pub(super) fn forget(&mut self) {
        self.quads = Default::default();
        self.filter = Default::default();
    }

    pub(super) fn filter(&self) -> &FilterPipeline {
        self.filter.get_or_init(|| FilterPipeline::new(&self.device, &self.texture_layout))
    }

    pub(super) fn bind(&self, device: &wgpu::Device, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("flipwire texture"),
            layout: &self.texture_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(texture) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        })
    }
}

fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    fragment: &str,
    Target { format, samples, depth }: Target,
    operator: Operator,
) -> wgpu::RenderPipeline {
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4,
            5 => Unorm8x4, 6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4,
        ],
    };
    let target = wgpu::ColorTargetState { blend: Some(blend_state(operator)), ..format.into() };
    let constants = [("is_linear", f64::from(format.is_srgb()))];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("place_corner"),
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                ..Default::default()
            },
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        depth_stencil: depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn blend_state(operator: Operator) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, SrcAlpha, Zero};
    let (src_factor, dst_factor) = match operator {
        Operator::Over => (One, OneMinusSrcAlpha),
        Operator::Add => (One, One),
        Operator::Screen => (One, OneMinusSrc),
        Operator::Darken => (Dst, OneMinusSrcAlpha),
        Operator::Under => (OneMinusDstAlpha, One),
        Operator::Keep => (Zero, SrcAlpha),
        Operator::Erase => (Zero, OneMinusSrcAlpha),
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color: component, alpha: component }
}
