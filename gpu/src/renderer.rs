//! One way to get a frame, whichever renderer the machine can run.

use std::num::NonZeroUsize;

use flipwire_graph::{Cancel, DrawList, limits::LimitError};

use crate::{Frame, GpuRenderer, View, cpu::CpuRenderer, rank_adapters};

/// Which renderer to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A graphics card, and else the CPU renderer, which is several times faster than a software adapter. It also
    /// takes over if the card fails.
    #[default]
    Auto,
    /// A wgpu adapter, or an error. `WGPU_BACKEND` narrows the choice.
    Gpu,
    /// No graphics driver. Its output is the same on every machine and for any number of threads.
    Cpu,
}

/// Why a frame could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The machine has no usable graphics driver.
    #[error("no graphics adapter is available ({0}); install a driver, or use the CPU renderer")]
    NoAdapter(String),
    /// The driver refused or failed.
    #[error("the graphics driver failed ({0}); the CPU renderer does not need it")]
    Driver(String),
    /// The view has no pixels.
    #[error("the image would be less than one pixel wide or high")]
    Empty,
    /// The frame asks for too much.
    #[error("the frame is {0}")]
    Limit(#[from] LimitError),
    /// The flag that [`Renderer::render_premultiplied`] was given was raised.
    #[error("the frame was cancelled")]
    Cancelled,
}

/// Draws frames into memory, with no window.
pub struct Renderer {
    engine: Engine,
    name: String,
    /// Whether the CPU takes over if the driver fails.
    falls_back: bool,
}

enum Engine {
    Gpu(Box<GpuRenderer>),
    Cpu(Box<CpuRenderer>),
}

impl Renderer {
    /// Starts a renderer. Only [`Backend::Gpu`] can fail.
    pub fn new(backend: Backend) -> Result<Self, RenderError> {
        match backend {
            Backend::Cpu => Ok(Self::of_cpu(CpuRenderer::default())),
            Backend::Gpu => pollster::block_on(Self::on_any_adapter(|_| true)),
            Backend::Auto => pollster::block_on(Self::on_any_adapter(|kind| kind != wgpu::DeviceType::Cpu))
                .map(|gpu| Self { falls_back: true, ..gpu })
                .or_else(|_| Self::new(Backend::Cpu)),
        }
    }

    /// The CPU renderer with threads of its own, so that it takes no more cores than that.
    pub fn on_threads(count: NonZeroUsize) -> Self {
        Self::of_cpu(CpuRenderer::on_threads(count))
    }

    /// Draws on a device of the caller's. Once that is lost, each frame fails with [`RenderError::Driver`].
    pub fn on_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, RenderError> {
        Ok(Self {
            engine: Engine::Gpu(Box::new(GpuRenderer::new(device, queue)?)),
            name: device.adapter_info().name,
            falls_back: false,
        })
    }

    /// "CPU", or the name of the graphics adapter.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// [`Backend::Gpu`] or [`Backend::Cpu`].
    pub fn backend(&self) -> Backend {
        if matches!(self.engine, Engine::Gpu(_)) { Backend::Gpu } else { Backend::Cpu }
    }

    /// How many draw calls the last frame took, on an adapter.
    pub fn draw_calls(&self) -> Option<usize> {
        if let Engine::Gpu(gpu) = &self.engine { Some(gpu.draw_calls()) } else { None }
    }

    /// How many shaders it has compiled for effects, on an adapter.
    pub fn compiled_shaders(&self) -> Option<usize> {
        if let Engine::Gpu(gpu) = &self.engine { Some(gpu.compiled_shaders()) } else { None }
    }

    /// Draws the quads in order.
    pub fn render(&mut self, list: &DrawList, view: &View) -> Result<Frame, RenderError> {
        let pixels = self.render_premultiplied(list, view, &Cancel::default())?;
        Ok(Frame::from_premultiplied(view.size, pixels))
    }

    /// As [`render`](Self::render), for a screen: premultiplied sRGB pixels, row by row from the top. The CPU
    /// gives up soon after `cancel` is raised, but an adapter finishes what it has begun.
    pub fn render_premultiplied(
        &mut self,
        list: &DrawList,
        view: &View,
        cancel: &Cancel,
    ) -> Result<Vec<[u8; 4]>, RenderError> {
        match &mut self.engine {
            Engine::Gpu(gpu) => match gpu.draw_and_read(list, view) {
                Err(RenderError::Driver(_)) if self.falls_back => {
                    *self = Self::new(Backend::Cpu)?;
                    self.render_premultiplied(list, view, cancel)
                }
                drawn => drawn,
            },
            Engine::Cpu(cpu) => cpu.draw(list, view, cancel),
        }
    }

    fn of_cpu(cpu: CpuRenderer) -> Self {
        Self { engine: Engine::Cpu(Box::new(cpu)), name: "CPU".to_owned(), falls_back: false }
    }

    /// The best that works. If none does, the error is the best one's.
    async fn on_any_adapter(is_wanted: fn(wgpu::DeviceType) -> bool) -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        adapters.retain(|adapter| is_wanted(adapter.get_info().device_type));
        rank_adapters(&mut adapters);
        let mut first_error = None;
        for adapter in &adapters {
            match Self::on_adapter(adapter).await {
                Ok(renderer) => return Ok(renderer),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or_else(|| RenderError::NoAdapter("none was found".to_owned())))
    }

    async fn on_adapter(adapter: &wgpu::Adapter) -> Result<Self, RenderError> {
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        Self::on_device(&device, &queue)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("name", &self.name).finish_non_exhaustive()
    }
}

#[test]
fn a_lost_device_is_an_error_or_under_auto_hands_over_to_the_cpu() {
    let draw_after_loss = |falls_back| {
        let mut renderer = Renderer { falls_back, ..Renderer::new(Backend::Gpu)? };
        let mut view = View::new([1, 1]);
        view.background = flipwire_graph::Color::WHITE;
        let Engine::Gpu(gpu) = &renderer.engine else { panic!("there is no adapter") };
        gpu.lose_device();
        renderer.render(&DrawList::default(), &view)
    };
    assert!(matches!(draw_after_loss(false), Err(RenderError::Driver(_))));
    assert_eq!(draw_after_loss(true).unwrap().pixels(), [[255; 4]]);
}

#[test]
fn a_cancelled_frame_leaves_no_half_drawn_layer_for_the_next() {
    use flipwire_graph::{Picture, Texture, kurbo::Rect};

    let area = Rect::new(0.0, 0.0, 4.0, 4.0);
    let layer = Texture::layer(Picture::sprite(Texture::solid(), area), area);
    let mut list = DrawList::default();
    list.fill(&Picture::sprite(layer, area)).unwrap();
    let view = View::new([4, 4]);
    let mut renderer = Renderer::on_threads(NonZeroUsize::MIN);
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(matches!(renderer.render_premultiplied(&list, &view, &cancel), Err(RenderError::Cancelled)));
    assert_eq!(renderer.render(&list, &view).unwrap().pixels(), [[255; 4]; 16]);
}
