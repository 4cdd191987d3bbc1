//! Times the editor's own work, with no window.

use std::time::{Duration, Instant};

use eframe::{
    egui::{self, ClippedPrimitive, Event, PointerButton, Pos2, Rect, TexturesDelta, Vec2, pos2, vec2},
    egui_wgpu::{RenderState, ScreenDescriptor, WgpuConfiguration},
    wgpu,
};

use super::{Editor, EditorError};
use crate::{editor::panels::commands::Command, project::Project};

const FRAME: Duration = Duration::from_micros(16_667);
const SCREEN: [u32; 2] = [1920, 1080];
const FIRST_MENU: Pos2 = pos2(20.0, 12.0);
/// A menu is clicked, measured, and then shown.
const FRAMES_PER_CLICK: u32 = 3;

/// It may act on the editor, and gives the frame's input.
type Step<'a> = &'a dyn Fn(&mut Editor, u32) -> Vec<Event>;

struct Bench {
    editor: Editor,
    context: egui::Context,
    gpu: RenderState,
    start: Instant,
    /// Without one, a frame ends at the triangles that egui would rasterise.
    screen: Option<wgpu::TextureView>,
}

/// The mean time of a frame at 1920 × 1080 in each of five uses, while the project plays.
pub(crate) fn bench(project: Project, frames: u32) -> Result<[(&'static str, Duration); 5], EditorError> {
    let storage = tempfile::tempdir()?;
    let node = project.document.nodes().next().ok_or(EditorError::NoNodes)?.id().to_owned();
    let mut bench = Bench::open(project, &storage)?;
    let opened = bench.mean(frames, &after(None));
    let selected = bench.mean(frames, &after(Some(Command::GoTo(node.clone()))));
    let card = bench.editor.node_view.on_screen(&node).ok_or(EditorError::NoCard)?;
    let title = card.center_top() + vec2(0.0, 6.0);
    let dragged = bench.mean(frames, &|_, index| drag(title, index, frames));
    let all = bench.mean(frames, &after(Some(Command::Fit)));
    bench.screen = Some(screen(&bench.gpu));
    // The first frame on a screen compiles egui's shaders.
    bench.mean(1, &after(None));
    let menu = bench.mean(frames, &|_, index| toggle_menu(index));
    Ok([
        ("as it opens", opened),
        ("with a node selected", selected),
        ("while that is dragged", dragged),
        ("with every node in view", all),
        ("while a menu opens and closes, rasterisation included", menu),
    ])
}

impl Bench {
    /// Returns once the project has compiled.
    fn open(project: Project, storage: &tempfile::TempDir) -> Result<Self, EditorError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let configuration = WgpuConfiguration::default();
        let gpu =
            pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default()))?;
        let context = egui::Context::default();
        let editor = Editor::new(&context, Some(gpu.clone()), project, storage.path().to_owned())?;
        let mut bench = Self { editor, context, gpu, start: Instant::now(), screen: None };
        while !bench.editor.player.is_current(&bench.editor.session) {
            if let Some(error) = bench.editor.player.clip_error.take() {
                return Err(error.into());
            }
            bench.frame(Vec::new());
        }
        Ok(bench)
    }

    fn mean(&mut self, frames: u32, step: Step<'_>) -> Duration {
        let timed = |index| {
            let events = step(&mut self.editor, index);
            self.frame(events)
        };
        (0..frames).map(timed).sum::<Duration>() / frames
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let begun = Instant::now();
        let input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SCREEN.map(|side| side as f32).into())),
            time: Some(self.start.elapsed().as_secs_f64()),
            events,
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| self.editor.frame(ui));
        let triangles = self.context.tessellate(output.shapes, output.pixels_per_point);
        let mut spent = begun.elapsed();
        self.upload(output.textures_delta);
        if let Some(screen) = &self.screen {
            self.rasterise(&triangles, screen);
            spent = begun.elapsed();
        }
        std::thread::sleep(FRAME.saturating_sub(spent));
        spent
    }

    fn upload(&self, mut textures: TexturesDelta) {
        let RenderState { device, queue, renderer, .. } = &self.gpu;
        let mut renderer = renderer.write();
        for (id, changes) in textures.set.drain() {
            changes.into_iter().for_each(|change| renderer.update_texture(device, queue, id, &change));
        }
        queue.submit([]);
        textures.free.drain().for_each(|id| renderer.free_texture(&id));
    }

    /// Waits for the pixels, as a window does before it shows them.
    fn rasterise(&self, triangles: &[ClippedPrimitive], screen: &wgpu::TextureView) {
        let RenderState { device, queue, renderer, .. } = &self.gpu;
        let mut renderer = renderer.write();
        let size = ScreenDescriptor { size_in_pixels: SCREEN, pixels_per_point: 1.0 };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, triangles, &size);
        let attachment = wgpu::RenderPassColorAttachment {
            view: screen,
            resolve_target: None,
            depth_slice: None,
            ops: Default::default(),
        };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), triangles, &size);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }
}

fn screen(gpu: &RenderState) -> wgpu::TextureView {
    let [width, height] = SCREEN;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("screen"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: gpu.target_format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// The frames that follow a command.
fn after(command: Option<Command>) -> impl Fn(&mut Editor, u32) -> Vec<Event> {
    move |editor, index| {
        editor.pending.request(command.clone().filter(|_| index == 0));
        Vec::new()
    }
}

/// One frame of a drag that goes round in circles.
fn drag(from: Pos2, index: u32, frames: u32) -> Vec<Event> {
    let pos = from + (Vec2::angled(index as f32 / 5.0) - Vec2::X) * 30.0;
    let is_end = index == 0 || index + 1 == frames;
    [Event::PointerMoved(pos)].into_iter().chain(is_end.then(|| button(pos, index == 0))).collect()
}

fn toggle_menu(index: u32) -> Vec<Event> {
    if index.is_multiple_of(FRAMES_PER_CLICK) {
        vec![Event::PointerMoved(FIRST_MENU), button(FIRST_MENU, true), button(FIRST_MENU, false)]
    } else {
        Vec::new()
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() }
}
