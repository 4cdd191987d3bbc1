//! The render pipelines and the data that they take.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Target, filter::FilterPipeline, geometry::Vertex};
use crate::scene::Operator;

/// Not an sRGB format: blending happens on the sRGB values themselves, as in game engines.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Multisampling, unlike a feathered edge, leaves no seam between quads that meet.
pub(super) const SMOOTH_SAMPLES: u32 = 4;

/// What the renderer's own passes draw into.
pub(super) fn own_target(is_multisampled: bool) -> Target {
    Target { samples: if is_multisampled { SMOOTH_SAMPLES } else { 1 }, ..Target::new(FORMAT) }
}

/// What the blend unit does with a source `s` and the colour `d` behind it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Blending {
    Over,
    Add,
    Screen,
    Keep,
    Erase,
    /// sd + d(1 − sα), which leaves alpha as it is.
    Darken,
    /// s(1 − dα) + d
    Under,
    /// As `Darken`, and the alphas join. It is all that multiplying takes where the colours are opaque.
    Multiply,
    /// Adds 1 − dα to the colours.
    BackWithWhite,
    RemoveWhite,
}

impl Blending {
    /// A quad is drawn once with each.
    pub(super) fn of(operator: Operator, is_backed: bool) -> &'static [Self] {
        match operator {
            Operator::Over => &[Self::Over],
            Operator::Add => &[Self::Add],
            Operator::Screen => &[Self::Screen],
            Operator::Keep => &[Self::Keep],
            Operator::Erase => &[Self::Erase],
            Operator::Multiply if is_backed => &[Self::Multiply],
            Operator::Multiply => &[Self::Darken, Self::Under],
        }
    }

    fn state(self) -> wgpu::BlendState {
        use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, SrcAlpha, Zero};
        let sum = |src_factor, dst_factor| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        let color = match self {
            Self::Over => sum(One, OneMinusSrcAlpha),
            Self::Add => sum(One, One),
            Self::Screen => sum(One, OneMinusSrc),
            Self::Keep => sum(Zero, SrcAlpha),
            Self::Erase => sum(Zero, OneMinusSrcAlpha),
            Self::Darken | Self::Multiply => sum(Dst, OneMinusSrcAlpha),
            Self::Under | Self::BackWithWhite => sum(OneMinusDstAlpha, One),
            Self::RemoveWhite => wgpu::BlendComponent {
                operation: wgpu::BlendOperation::ReverseSubtract,
                ..sum(OneMinusDstAlpha, One)
            },
        };
        let alpha = match self {
            Self::Multiply => sum(One, OneMinusSrcAlpha),
            Self::BackWithWhite | Self::RemoveWhite => sum(Zero, One),
            _ => color,
        };
        wgpu::BlendState { color, alpha }
    }
}

/// Each is built when it is first needed.
pub(super) struct Pipelines {
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    /// For each blending and target, smooth and for pixel art.
    quads: Mutex<FxHashMap<(Blending, Target, bool), wgpu::RenderPipeline>>,
    filter: OnceLock<FilterPipeline>,
    texture_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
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
        pipelines.quads(Blending::Over, own_target(true), false);
        pipelines
    }

    pub(super) fn quads(&self, blending: Blending, target: Target, pixel_art: bool) -> wgpu::RenderPipeline {
        let fragment = match blending {
            Blending::BackWithWhite | Blending::RemoveWhite => "shade_white",
            _ if pixel_art => "shade_nearest",
            _ => "shade_smooth",
        };
        let build = || pipeline(&self.device, &self.layout, &self.module, fragment, target, blending);
        let mut quads = self.quads.lock().unwrap_or_else(PoisonError::into_inner);
        quads.entry((blending, target, pixel_art)).or_insert_with(build).clone()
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
    blending: Blending,
) -> wgpu::RenderPipeline {
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4],
    };
    let target = wgpu::ColorTargetState { blend: Some(blending.state()), ..format.into() };
    let constants = [("is_linear", f64::from(format.is_srgb()))];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("place_corner"),
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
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
        primitive: Default::default(),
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
