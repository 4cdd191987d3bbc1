//! What the drawing thread draws with: a graphics device of its own, or else the CPU.
//!
//! A device's queue is serial, so a heavy frame on the window's would still stall the interface.

use std::{num::NonZeroUsize, time::Instant};

use flipwire_gpu::{Backend, RenderError, Renderer, wgpu};

use super::{DrawError, DrawnFrame, Job, Reply};
use crate::editor::{preview::clip::area_of, project::background::catch_panic};

/// After this many devices have failed, the CPU takes over for good.
const MAX_DEVICES: usize = 3;

/// Makes a new device each time, on the drawing thread. `None` leaves the drawing to the CPU.
pub(crate) type DeviceSource = Box<dyn FnMut() -> Option<(wgpu::Device, wgpu::Queue)> + Send>;

pub(super) struct Renderers {
    devices: DeviceSource,
    failed_devices: usize,
    current: Option<Renderer>,
}

/// A device on the best adapter. A software one will not do: it is slower than the CPU renderer, and takes
/// every core.
pub(crate) fn hardware_device() -> Option<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options)).ok();
    let adapter = adapter.filter(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu)?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    pollster::block_on(adapter.request_device(&descriptor)).ok()
}

impl Renderers {
    pub(super) fn new(devices: DeviceSource) -> Self {
        Self { devices, failed_devices: 0, current: None }
    }

    /// If the device fails, the frame is drawn again with the next one.
    pub(super) fn draw<Image>(
        &mut self,
        job: &Job,
        to_image: fn([u32; 2], &[[u8; 4]]) -> Image,
    ) -> Reply<Image> {
        loop {
            let mut renderer = self.current.take().unwrap_or_else(|| self.open());
            let start = Instant::now();
            let draw = || {
                let (list, view) = job.request.plan(job.share)?;
                let pixels = renderer.render_premultiplied(&list, &view, &job.cancel)?;
                Ok(DrawnFrame { image: to_image(view.size, &pixels), area: area_of(view) })
            };
            let drawn = catch_panic(draw).unwrap_or_else(|bug| Err(DrawError::Panicked(bug)));
            let took = start.elapsed();
            // wgpu answers some uses of a lost device with a panic.
            let is_spoilt =
                matches!(drawn, Err(DrawError::Render(RenderError::Driver(_)) | DrawError::Panicked(_)));
            if !is_spoilt {
                self.current = Some(renderer);
            } else if renderer.backend() == Backend::Gpu {
                self.failed_devices += 1;
                continue;
            }
            return Reply { drawn, took };
        }
    }

    fn open(&mut self) -> Renderer {
        let on_device = || {
            let (device, queue) = (self.failed_devices < MAX_DEVICES).then(&mut self.devices)??;
            Renderer::on_device(&device, &queue).ok()
        };
        catch_panic(on_device).ok().flatten().unwrap_or_else(|| Renderer::on_threads(all_cores_but_one()))
    }
}

/// That one is the interface's.
fn all_cores_but_one() -> NonZeroUsize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    NonZeroUsize::new(cores - 1).unwrap_or(NonZeroUsize::MIN)
}
