//! The wgpu renderer: one instance per quad, in painter's order, and one draw call per run of quads that
//! share an atlas page and a blend mode.

mod atlas;
mod context;
mod filter;
mod pipeline;
mod prepared;

use std::ops::Range;

use flipwire_graph::DrawList;
use rustc_hash::FxHashMap;

pub use self::prepared::{Prepared, Target};
use self::{
    atlas::{Atlas, Region},
    context::{Context, Image, catching},
    filter::FilterJob,
    pipeline::{Instance, Pipelines, SMOOTH_SAMPLES, own_target},
};
use crate::{
    RenderError, View,
    scene::{Operator, Pass, Planner, Scene, Source},
};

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
    /// The last frame's layers, by content.
    layers: FxHashMap<u64, Image>,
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
struct Job {
    target: wgpu::TextureView,
    size: [u32; 2],
    background: [u8; 4],
    runs: Runs,
    filters: Vec<FilterJob>,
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
        // After a failure, any of the kept textures may be invalid.
        drawn.inspect_err(|_| self.resources = Resources::default())
    }

    /// Uploads a frame's textures and draws its layers, so that its quads can be drawn in a pass of the
    /// caller's, whose viewport has the view's size. They blend with what that holds, and the view's background
    /// is left out.
    pub fn prepare(&mut self, list: &DrawList, view: &View, target: Target) -> Result<Prepared, RenderError> {
        let Self { context, planner, resources } = self;
        let scene = planner.plan(list, view)?;
        let prepared = catching(&context.device, || resources.prepare(context, scene, target));
        prepared.inspect_err(|_| *resources = Resources::default())
    }

    /// How many draw calls the last frame took.
    pub fn draw_calls(&self) -> usize {
        self.resources.draw_calls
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
        let (mut jobs, runs) = self.plan(context, scene)?;
        let size = scene.main.size;
        let fits = |target: &wgpu::TextureView| [target.texture().width(), target.texture().height()] == size;
        let target = self.target.take().filter(fits).unwrap_or_else(|| context.image(size).view);
        jobs.push(Job {
            target: target.clone(),
            size,
            background: scene.background,
            runs,
            filters: Vec::new(),
        });
        let instances = self.upload(context);
        self.submit(context, &jobs, &instances, scene.pixel_art);
        self.instance_buffer = Some(instances);
        Ok(self.target.insert(target).clone())
    }

    /// The result owns its buffer, so that several can be drawn in one pass.
    fn prepare(&mut self, context: &Context, scene: &Scene, target: Target) -> Result<Prepared, RenderError> {
        let (jobs, runs) = self.plan(context, scene)?;
        let instances = self.upload(context);
        self.submit(context, &jobs, &instances, scene.pixel_art);
        self.draw_calls += runs.len();
        Ok(Prepared::new(context, instances, &runs, target, scene.pixel_art))
    }

    /// The layers that have changed, and the runs of the frame itself.
    fn plan(&mut self, context: &Context, scene: &Scene) -> Result<(Vec<Job>, Runs), RenderError> {
        let regions = self.atlas.load(context, &scene.texels);
        if regions.len() != scene.texels.len() {
            return Err(RenderError::Driver("a texture does not fit in the atlas".to_owned()));
        }
        self.instances.clear();
        let mut jobs = Vec::new();
        let mut earlier = std::mem::take(&mut self.layers);
        for (key, pass) in &scene.layers {
            let image = earlier.remove(key).unwrap_or_else(|| {
                let (image, runs) = (context.image(pass.size), self.runs(scene, &regions, pass));
                let target = image.view.clone();
                let (filters, image) = FilterJob::chain(context, &pass.steps, image, pass.size);
                jobs.push(Job { target, size: pass.size, background: [0; 4], runs, filters });
                image
            });
            self.layers.insert(*key, image);
        }
        Ok((jobs, self.runs(scene, &regions, &scene.main)))
    }

    fn runs(&mut self, scene: &Scene, regions: &[(wgpu::BindGroup, Region)], pass: &Pass) -> Runs {
        let mut runs = Runs::new();
        for quad in &pass.quads {
            let (binding, region) = match quad.source {
                Source::Texels(index) => (&regions[index].0, regions[index].1),
                Source::Layer(index) => {
                    let (key, layer) = &scene.layers[index];
                    (&self.layers[key].binding, Region { origin: [0, 0], size: layer.size })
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
        self.attachments.retain(|size, _| jobs.iter().any(|job| job.size == *size));
        let mut encoder = context.device.create_command_encoder(&Default::default());
        for job in jobs {
            let multisampled = (!pixel_art).then(|| {
                let create =
                    || context.texture(job.size, SMOOTH_SAMPLES, wgpu::TextureUsages::RENDER_ATTACHMENT);
                &*self.attachments.entry(job.size).or_insert_with(create)
            });
            let quads =
                Prepared::new(context, instances.clone(), &job.runs, own_target(pixel_art), pixel_art);
            quads.draw(&mut job.begin(&mut encoder, multisampled));
            job.filters.iter().for_each(|filter| filter.record(context, &mut encoder));
        }
        context.queue.submit([encoder.finish()]);
        self.draw_calls = jobs.iter().map(|job| job.runs.len() + job.filters.len()).sum();
    }
}

impl Job {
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
