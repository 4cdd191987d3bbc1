//! Times the editor's own work, with no window: all that its thread does in a frame, up to the triangles that
//! egui would rasterise.

use std::time::{Duration, Instant};

use eframe::{
    egui::{self, Event, PointerButton, Pos2, Rect, Vec2, vec2},
    egui_wgpu::{RenderState, WgpuConfiguration},
    wgpu,
};

use super::{Editor, EditorError};
use crate::{editor::panels::commands::Command, project::Project};

const FRAME: Duration = Duration::from_micros(16_667);

/// It may act on the editor, and gives the frame's input.
type Step<'a> = &'a dyn Fn(&mut Editor, u32) -> Vec<Event>;

/// The mean time of a frame at 1920 × 1080 in each of four uses, while the project plays.
pub(crate) fn bench(project: Project, frames: u32) -> Result<[(&'static str, Duration); 4], EditorError> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let gpu = pollster::block_on(RenderState::create(
        &WgpuConfiguration::default(),
        &instance,
        None,
        Default::default(),
    ))?;
    let context = egui::Context::default();
    let storage = tempfile::tempdir()?;
    let start = Instant::now();
    let node = project.document.nodes().next().ok_or(EditorError::NoNodes)?.id().to_owned();
    let mut editor = Editor::new(&context, Some(gpu), project, storage.path().to_owned())?;
    let frame = |editor: &mut Editor, step: Step<'_>, index: u32| {
        let events = step(editor, index);
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0));
        let begun = Instant::now();
        let time = Some(start.elapsed().as_secs_f64());
        let input = egui::RawInput { screen_rect: Some(screen), time, events, ..Default::default() };
        let mut output = context.run_ui(input, |ui| editor.frame(ui));
        output.textures_delta.clear();
        context.tessellate(output.shapes, output.pixels_per_point);
        let spent = begun.elapsed();
        std::thread::sleep(FRAME.saturating_sub(spent));
        spent
    };
    let after = |command: Option<Command>| {
        move |editor: &mut Editor, index: u32| {
            editor.pending.request(command.clone().filter(|_| index == 0));
            Vec::new()
        }
    };
    while !editor.player.is_current(&editor.session) {
        if let Some(error) = editor.player.clip_error.take() {
            return Err(error.into());
        }
        frame(&mut editor, &after(None), 0);
    }
    let mean = |editor: &mut Editor, step: Step<'_>| {
        (0..frames).map(|index| frame(editor, step, index)).sum::<Duration>() / frames
    };
    let opened = mean(&mut editor, &after(None));
    let selected = mean(&mut editor, &after(Some(Command::GoTo(node.clone()))));
    let title = editor.node_view.on_screen(&node).ok_or(EditorError::NoCard)?.center_top() + vec2(0.0, 6.0);
    let dragged = mean(&mut editor, &|_, index| drag(title, index, frames));
    let all = mean(&mut editor, &after(Some(Command::Fit)));
    Ok([
        ("as it opens", opened),
        ("with a node selected", selected),
        ("while that is dragged", dragged),
        ("with every node in view", all),
    ])
}

/// One frame of a drag that goes round in circles.
fn drag(from: Pos2, index: u32, frames: u32) -> Vec<Event> {
    let pos = from + (Vec2::angled(index as f32 / 5.0) - Vec2::X) * 30.0;
    let button = Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: index == 0,
        modifiers: Default::default(),
    };
    [Event::PointerMoved(pos)]
        .into_iter()
        .chain((index == 0 || index + 1 == frames).then_some(button))
        .collect()
}
