//! The wgpu renderer: one instance per quad, in painter's order, and one draw call per run of quads that
//! share an atlas page and a blend mode.

mod atlas;
mod context;
mod filter;
mod kernel;
mod pipeline;
mod prepared;
mod spread;

use std::ops::Range;

use flipwire_graph::DrawList;
use rustc_hash::FxHashMap;

pub use self::prepared::{Prepared, Target};
use self::{
    atlas::{Atlas, Region, Resident},
    context::{Context, Image, catching},
    filter::FilterJob,
    kernel::KernelPipelines,
    pipeline::{Instance, Pipelines, SMOOTH_SAMPLES, own_target},
};
use crate::{
    RenderError, View,
    scene::{Operator, Pass, Planner, Scene, Source},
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
    instances: Vec<Instance>,
    instance_buffer: Option<wgpu::Buffer>,
    draw_calls: usize,
}

/// The instances of each draw call.
type Runs = Vec<(wgpu::BindGroup, Operator, Range<u32>)>;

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
    runs: Runs,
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
        catching(&self.context.device, || self.context.download(target.texture()))
    }
}

impl Resources {
    fn draw(&mut self, context: &Context, scene: &Scene) -> Result<wgpu::TextureView, RenderError> {
        let (mut jobs, runs) = self.plan(context, scene, 1)?;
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
        let instances = self.upload(context);
        self.submit(context, &jobs, &instances, scene.pixel_art);
        self.instance_buffer = Some(instances);
        Ok(self.target.insert(target).clone())
    }

    /// The result owns its buffer and holds its textures, so that several can be drawn in one pass.
    fn prepare(&mut self, context: &Context, scene: &Scene, target: Target) -> Result<Prepared, RenderError> {
        let (jobs, runs) = self.plan(context, scene, PICTURES_IN_A_PASS)?;
        let instances = self.upload(context);
        self.submit(context, &jobs, &instances, scene.pixel_art);
        self.draw_calls += runs.len();
        Ok(Prepared::new(context, instances, &runs, target, scene.pixel_art).holding(self.residents.clone()))
    }

    /// The layers that have changed, and the runs of the frame itself. A layer is kept for `kept_frames`.
    fn plan(
        &mut self,
        context: &Context,
        scene: &Scene,
        kept_frames: u32,
    ) -> Result<(Vec<Job>, Runs), RenderError> {
        self.residents.clear();
        self.residents = (self.atlas.load(context, &scene.texels))
            .ok_or_else(|| RenderError::Driver("a texture does not fit in the atlas".to_owned()))?;
        self.instances.clear();
        self.layers.values_mut().for_each(|(_, idle)| *idle += 1);
        let mut jobs = Vec::new();
        for (key, pass) in &scene.layers {
            let kept = self.layers.remove(key).map(|(image, _)| image);
            let image = kept.unwrap_or_else(|| self.add_layer(context, scene, pass, &mut jobs));
            self.layers.insert(*key, (image, 0));
        }
        self.layers.retain(|_, (_, idle)| *idle < kept_frames);
        Ok((jobs, self.runs(scene, &scene.main)))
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
            runs: self.runs(scene, pass),
        }));
        let (filters, image) = FilterJob::chain(context, &pass.steps, image);
        jobs.extend(filters.into_iter().map(Job::Filter));
        image
    }

    fn runs(&mut self, scene: &Scene, pass: &Pass) -> Runs {
        let mut runs = Runs::new();
        for quad in &pass.quads {
            let (binding, region) = match quad.source {
                Source::Texels(index) => (&self.residents[index].binding, self.residents[index].region),
                Source::Layer(index) => {
                    let (key, layer) = &scene.layers[index];
                    (&self.layers[key].0.binding, Region { origin: [0, 0], size: layer.final_size() })
                }
            };
            let index = self.instances.len() as u32;
            self.instances.push(Instance::new(quad, region, pass.size));
            match runs.last_mut() {
                Some((bound, operator, run)) if bound == binding && *operator == quad.operator => {
                    run.end += 1
                }
                _ => runs.push((binding.clone(), quad.operator, index..index + 1)),
            }
        }
        runs
    }

    fn upload(&mut self, context: &Context) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(&self.instances);
        let needed = bytes.len().max(size_of::<Instance>()) as u64;
        let buffer = self.instance_buffer.take().filter(|buffer| buffer.size() >= needed);
        let buffer =
            buffer.unwrap_or_else(|| context.buffer(needed.next_power_of_two(), wgpu::BufferUsages::VERTEX));
        context.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    fn submit(&mut self, context: &Context, jobs: &[Job], instances: &wgpu::Buffer, pixel_art: bool) {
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
                instances.clone(),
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
