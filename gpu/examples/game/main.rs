//! A game that runs a Flipwire project live, in its own window and render pass. `banner.rs` is the part that
//! concerns Flipwire.
//!
//! `cargo run -p flipwire-gpu --example game -- "LEVEL UP"`

mod banner;

use std::{path::Path, sync::Arc, time::Instant};

use flipwire_gpu::wgpu;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

use self::banner::Banner;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SKY: wgpu::Color = wgpu::Color { r: 0.11, g: 0.17, b: 0.33, a: 1.0 };

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    banner: Banner,
    start: Instant,
}

#[derive(Default)]
struct App(Option<Result<Game>>);

fn main() -> Result {
    let mut app = App::default();
    EventLoop::new()?.run_app(&mut app)?;
    app.0.transpose().map(drop)
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Game::new(events)));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => events.exit(),
            (WindowEvent::RedrawRequested, Some(Ok(game))) => {
                if let Err(error) = game.draw() {
                    self.0 = Some(Err(error));
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match &self.0 {
            Some(Ok(game)) => game.window.request_redraw(),
            _ => events.exit(),
        }
    }
}

impl Game {
    async fn new(events: &ActiveEventLoop) -> Result<Self> {
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("Flipwire in a game"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the window cannot be drawn on")?;
        // Blending the sRGB values themselves gives the colours that the editor shows.
        config.format = config.format.remove_srgb_suffix();

        let gpu = Gpu { device, queue };
        let title = std::env::args().nth(1).unwrap_or("LEVEL UP".to_owned());
        let banner =
            Banner::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/banner"), &gpu, &title)?;
        Ok(Self { window, surface, config, gpu, banner, start: Instant::now() })
    }

    fn draw(&mut self) -> Result {
        let size = self.window.inner_size();
        let size = (size.width.max(1), size.height.max(1));
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.config.width = 0;
            return Ok(());
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                resolve_target: None,
                depth_slice: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.banner.draw(&mut pass, &frame.texture, self.start.elapsed().as_secs_f64())?;
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
        Ok(())
    }
}
