//! The wgpu renderer: quads in painter's order, and one draw call per run of quads that
//! share an atlas page and a blend mode.

mod atlas;
mod context;
mod filter;
mod geometry;
mod kernel;
mod pipeline;
mod prepared;
mod spread;
mod trim;

use flipwire_graph::DrawList;
use rustc_hash::FxHashMap;

pub use self::prepared::{Prepared, Target};
use self::{
    atlas::{Atlas, Region, Resident},
    context::{Context, Image, catching},
    filter::FilterJob,
    geometry::{Backdrop, PassWriter, QUAD_INDICES, Run, Vertex},
    kernel::KernelPipelines,
    pipeline::{Pipelines, SMOOTH_SAMPLES, own_target},
    prepared::Buffers,
};
use crate::{
    RenderError, View,
    scene::{Pass, Planner, Scene, SceneQuad, Source},
};

/// A game may prepare this many pictures for one pass, and still have the layers of each kept.
const PICTURES_IN_A_PASS: u32 = 4;

/// Draws on a wgpu device that the caller provides, such as a window's.
pub struct GpuRenderer {
    context: Context,
    planner: Planner,
    resources: Resources,
}

/// What is kept from frame to frame.
#[derive(Default)]
struct Resources {
    atlas: Atlas,
    kernels: KernelPipelines,
    /// The last frames' layers by content, each with how many frames have not used it.
    layers: FxHashMap<u64, (Image, u32)>,
    /// Where the last frame's textures are.
    residents: Vec<Resident>,
    /// The last frame's multisampled attachments, by size.
    attachments: FxHashMap<[u32; 2], wgpu::TextureView>,
    target: Option<wgpu::TextureView>,
    quads: Vec<[Vertex; 4]>,
    vertex_buffer: Option<wgpu::Buffer>,
    /// The same pattern for every quad.
    index_buffer: Option<wgpu::Buffer>,
    read_buffer: Option<wgpu::Buffer>,
    draw_calls: usize,
}

/// One render pass.
enum Job {
    Quads(QuadsJob),
    Filter(FilterJob),
}

struct QuadsJob {
    target: wgpu::TextureView,
    size: [u32; 2],
    background: [u8; 4],
    is_multisampled: bool,
    runs: Vec<Run>,
}

impl GpuRenderer {
    /// Builds the pipelines.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, RenderError> {
        let pipelines = catching(device, || Ok(Pipelines::new(device)))?;
        Ok(Self {
            context: Context { device: device.clone(), queue: queue.clone(), pipelines },
            planner: Planner::new(device.limits().max_texture_dimension_2d),
            resources: Resources::default(),
        })
    }

    /// Submits the drawing, and returns the `Rgba8Unorm` texture that will hold it as premultiplied sRGB.
    /// The next frame of the same size reuses the texture.
    pub fn draw(&mut self, list: &DrawList, view: &View) -> Result<wgpu::TextureView, RenderError> {
        let scene = self.planner.plan(list, view)?;
        let most = self.context.device.limits().max_texture_dimension_2d;
        if view.size.iter().any(|side| *side > most) {
            return Err(RenderError::Driver(format!("it draws at most {most} px along a side")));
        }
        let drawn = catching(&self.context.device, || self.resources.draw(&self.context, scene));
        drawn.inspect_err(|_| self.start_afresh())
    }

    /// Uploads a frame's textures and draws its layers, so that its quads can be drawn in a pass of the
    /// caller's, whose viewport has the view's size. They blend with what that holds, and the view's background
    /// is left out. Keep the result until that pass is submitted.
    pub fn prepare(&mut self, list: &DrawList, view: &View, target: Target) -> Result<Prepared, RenderError> {
        let Self { context, planner, resources } = self;
        let scene = planner.plan(list, view)?;
        let prepared = catching(&context.device, || resources.prepare(context, scene, target));
        prepared.inspect_err(|_| self.start_afresh())
    }

    /// After a failure, anything that was kept may be invalid.
    fn start_afresh(&mut self) {
        self.resources = Resources::default();
        self.context.pipelines.forget();
    }

    /// How many draw calls the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.resources.draw_calls
    }

    /// How many shaders it has compiled for effects, in all its frames.
    pub fn compiled_shaders(&self) -> usize {
        self.resources.kernels.count
    }

    #[cfg(test)]
    pub(crate) fn lose_device(&self) {
        self.context.device.destroy();
    }

    pub(crate) fn draw_and_read(
        &mut self,
        list: &DrawList,
        view: &View,
    ) -> Result<Vec<[u8; 4]>, RenderError> {
        let target = self.draw(list, view)?;
        let Self { context, resources, .. } = self;
        let read =
            catching(&context.device, || context.download(target.texture(), &mut resources.read_buffer));
        read.inspect_err(|_| self.start_afresh())
    }
}

impl Resources {
    fn draw(&mut self, context: &Context, scene: &Scene) -> Result<wgpu::TextureView, RenderError> {
        let mut jobs = self.plan_layers(context, scene, 1)?;
        let backdrop = if scene.background[3] == u8::MAX { Backdrop::Opaque } else { Backdrop::Own };
        let runs = self.runs(scene, &scene.main, backdrop);
        let size = scene.main.size;
        let fits = |target: &wgpu::TextureView| [target.texture().width(), target.texture().height()] == size;
        let target = self.target.take().filter(fits).unwrap_or_else(|| context.image(size).view);
        jobs.push(Job::Quads(QuadsJob {
            target: target.clone(),
            size,
            background: scene.background,
            is_multisampled: scene.main.is_multisampled,
            runs,
        }));
        let buffers = self.upload(context);
        self.submit(context, &jobs, &buffers, scene.pixel_art);
        self.vertex_buffer = Some(buffers.vertices);
        Ok(self.target.insert(target).clone())
    }

    /// The result owns its buffer and holds its textures, so that several can be drawn in one pass.
    fn prepare(&mut self, context: &Context, scene: &Scene, target: Target) -> Result<Prepared, RenderError> {
        let jobs = self.plan_layers(context, scene, PICTURES_IN_A_PASS)?;
        let runs = self.runs(scene, &scene.main, Backdrop::Foreign);
        let buffers = self.upload(context);
        self.submit(context, &jobs, &buffers, scene.pixel_art);
        self.draw_calls += runs.len();
        Ok(Prepared::new(context, buffers, &runs, target, scene.pixel_art).holding(self.residents.clone()))
    }

    /// The layers that have changed. A layer is kept for `kept_frames`.
    fn plan_layers(
        &mut self,
        context: &Context,
        scene: &Scene,
        kept_frames: u32,
    ) -> Result<Vec<Job>, RenderError> {
        self.residents.clear();
        self.residents = (self.atlas.load(context, &scene.texels))
            .ok_or_else(|| RenderError::Driver("a texture does not fit in the atlas".to_owned()))?;
        self.quads.clear();
        self.layers.values_mut().for_each(|(_, idle)| *idle += 1);
        let mut jobs = Vec::new();
        for (key, pass) in &scene.layers {
            let kept = self.layers.remove(key).map(|(image, _)| image);
            let image = kept.unwrap_or_else(|| self.add_layer(context, scene, pass, &mut jobs));
            self.layers.insert(*key, (image, 0));
        }
        self.layers.retain(|_, (_, idle)| *idle < kept_frames);
        Ok(jobs)
    }

    /// Returns the image that will hold it.
    fn add_layer(&mut self, context: &Context, scene: &Scene, pass: &Pass, jobs: &mut Vec<Job>) -> Image {
        let image = context.image(pass.size);
        if let Some(shading) = &pass.shading {
            let keys = shading.bindings.iter().map(|binding| scene.layers[binding.layer].0);
            let pictures: Vec<&Image> = keys.map(|key| &self.layers[&key].0).collect();
            jobs.push(Job::Filter(self.kernels.job(context, shading, &pictures, &image)));
            return image;
        }
        jobs.push(Job::Quads(QuadsJob {
            target: image.view.clone(),
            size: pass.size,
            background: [0; 4],
            is_multisampled: pass.is_multisampled,
            runs: self.runs(scene, pass, Backdrop::Own),
        }));
        let (filters, image) = FilterJob::chain(context, &pass.steps, image);
        jobs.extend(filters.into_iter().map(Job::Filter));
        image
    }

    fn runs(&mut self, scene: &Scene, pass: &Pass, backdrop: Backdrop) -> Vec<Run> {
        let place = |quad: &SceneQuad| match quad.source {
            Source::Texels(index) => {
                let trimmed = trim::trimmed(quad, &scene.texels[index]).filter(|_| !scene.pixel_art);
                (&self.residents[index].binding, self.residents[index].region, trimmed.unwrap_or(*quad))
            }
            Source::Layer(index) => {
                let (key, layer) = &scene.layers[index];
                (&self.layers[key].0.binding, Region { origin: [0, 0], size: layer.final_size() }, *quad)
            }
        };
        let mut writer = PassWriter { quads: &mut self.quads, runs: Vec::new(), size: pass.size, backdrop };
        writer.add_all(&pass.quads, place);
        writer.runs
    }

    /// The vertex buffer is the caller's, to give back if it may be used again.
    fn upload(&mut self, context: &Context) -> Buffers {
        let room = self.quads.len().next_power_of_two() as u32;
        let bytes_for = |each: usize| u64::from(room) * each as u64;
        let vertex_bytes = bytes_for(size_of::<[Vertex; 4]>());
        let vertices = self.vertex_buffer.take().filter(|buffer| buffer.size() >= vertex_bytes);
        let vertices = vertices.unwrap_or_else(|| context.buffer(vertex_bytes, wgpu::BufferUsages::VERTEX));
        context.queue.write_buffer(&vertices, 0, bytemuck::cast_slice(&self.quads));

        let index_bytes = bytes_for(size_of_val(&QUAD_INDICES));
        self.index_buffer.take_if(|buffer| buffer.size() < index_bytes);
        let indices = self.index_buffer.get_or_insert_with(|| {
            let buffer = context.buffer(index_bytes, wgpu::BufferUsages::INDEX);
            let indices: Vec<_> =
                (0..room).map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner)).collect();
            context.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&indices));
            buffer
        });
        Buffers { vertices, indices: indices.clone() }
    }

    fn submit(&mut self, context: &Context, jobs: &[Job], buffers: &Buffers, pixel_art: bool) {
        self.attachments
            .retain(|size, _| jobs.iter().any(|job| matches!(job, Job::Quads(own) if own.size == *size)));
        let mut encoder = context.device.create_command_encoder(&Default::default());
        self.draw_calls =
            jobs.iter().map(|job| if let Job::Quads(job) = job { job.runs.len() } else { 1 }).sum();
        for job in jobs {
            let job = match job {
                Job::Quads(job) => job,
                Job::Filter(filter) => {
                    filter.record(&mut encoder);
                    continue;
                }
            };
            let multisampled = job.is_multisampled.then(|| {
                let create =
                    || context.texture(job.size, SMOOTH_SAMPLES, wgpu::TextureUsages::RENDER_ATTACHMENT);
                &*self.attachments.entry(job.size).or_insert_with(create)
            });
            let quads = Prepared::new(
                context,
                buffers.clone(),
                &job.runs,
                own_target(job.is_multisampled),
                pixel_art,
            );
            quads.draw(&mut job.begin(&mut encoder, multisampled));
        }
        context.queue.submit([encoder.finish()]);
    }
}

impl QuadsJob {
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        multisampled: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = self.background.map(|byte| f64::from(byte) / 255.0);
        let store = if multisampled.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment {
            view: multisampled.unwrap_or(&self.target),
            resolve_target: multisampled.and(Some(&self.target)),
            depth_slice: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("flipwire quads"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }
}

impl std::fmt::Debug for GpuRenderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GpuRenderer").finish_non_exhaustive()
    }
}
