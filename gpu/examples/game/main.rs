//! A game that plays a Flipwire project live, in its own window and render pass. The arrow keys run, and Up or Space
//! jumps. `hero.rs` drives the animation and `level.rs` draws it; this file is only the window.
//!
//! `cargo run -p flipwire-gpu --example game`

mod hero;
mod level;

use std::{path::Path, sync::Arc, time::Instant};

use flipwire_gpu::wgpu;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

use self::{hero::Keys, level::Level};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SKY: wgpu::Color = wgpu::Color { r: 0.11, g: 0.17, b: 0.33, a: 1.0 };
/// After a stall, the game goes on from where it was.
const LONGEST_FRAME_SECONDS: f64 = 0.1;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    level: Level,
    keys: Keys,
    last_frame: Instant,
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
            (WindowEvent::KeyboardInput { event, .. }, Some(Ok(game))) => game.hear(&event),
            (WindowEvent::RedrawRequested, Some(Ok(game))) => {
                if let Err(error) = game.update().and_then(|()| game.draw()) {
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
        let attributes = Window::default_attributes()
            .with_title("Flipwire in a game")
            .with_inner_size(LogicalSize::new(880, 495));
        let window = Arc::new(events.create_window(attributes)?);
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
        let level = Level::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/hero"), &gpu)?;
        Ok(Self { window, surface, config, gpu, level, keys: Keys::default(), last_frame: Instant::now() })
    }

    fn hear(&mut self, event: &KeyEvent) {
        let is_down = event.state.is_pressed();
        match event.logical_key {
            Key::Named(NamedKey::ArrowLeft) => self.keys.left = is_down,
            Key::Named(NamedKey::ArrowRight) => self.keys.right = is_down,
            Key::Named(NamedKey::ArrowUp | NamedKey::Space) => self.keys.jump |= is_down && !event.repeat,
            _ => {}
        }
    }

    fn update(&mut self) -> Result {
        let before = std::mem::replace(&mut self.last_frame, Instant::now());
        let seconds = (self.last_frame - before).as_secs_f64().min(LONGEST_FRAME_SECONDS);
        self.level.hero.update(&mut self.keys, seconds)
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
        self.level.draw(&mut pass, &frame.texture)?;
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.queue.present(frame);
        Ok(())
    }
}
