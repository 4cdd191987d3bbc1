//! Opens the window, and a new one if its graphics adapter fails. Says why if it cannot, or if it ends badly.

use std::{
    cell::OnceCell,
    time::{Duration, Instant},
};

use eframe::{
    CreationContext, UserEvent, egui,
    egui_wgpu::{RenderState, WgpuConfiguration},
    wgpu,
};
use winit::{event_loop::EventLoop, platform::run_on_demand::EventLoopExtRunOnDemand};

use super::{
    Editor, EditorError,
    adapters::AdapterChoice,
    crash::{self, DeviceWatch},
    desktop,
    guard::Guard,
    preferences,
};
use crate::project::{Home, Project};

const ICON: &[u8] = include_bytes!("../../../package/flipwire.png");
const NO_DROPS: &str =
    "Dropping a file on the window needs XWayland, which is not running. Use File > Import instead.";
/// The editor gives up on this many failures within the period.
const MAX_FAILURES: usize = 5;
/// After more than these, another adapter gets a try.
const FAILURES_OF_ONE_ADAPTER: usize = 2;
const FAILURE_PERIOD: Duration = Duration::from_secs(60);
/// A driver that is being reset needs a moment, so each further try waits this much longer.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// What outlives a window.
struct Program {
    /// To open in the first window.
    project: Project,
    editor: Option<Editor>,
    /// Follows the window's size and place.
    viewport: egui::ViewportBuilder,
    adapter: AdapterChoice,
    takes_drops: bool,
    started: Instant,
}

/// The editor, as one window sees it.
struct Shown<'a> {
    editor: &'a mut Editor,
    viewport: &'a mut egui::ViewportBuilder,
    started: Instant,
}

pub(crate) fn run(project: Project) -> Result<(), EditorError> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return Err(no_window("there is no display"));
    }
    let mut events = EventLoop::with_user_event();
    let takes_drops = desktop::prepare(&mut events);
    let mut events = events.build().map_err(no_window)?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("flipwire")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let mut program = Program {
        project,
        editor: None,
        viewport,
        adapter: AdapterChoice::default(),
        takes_drops,
        started: Instant::now(),
    };
    let mut failures = Vec::<Instant>::new();
    loop {
        let Err(error) = program.show_window(&mut events) else { return Ok(()) };
        if program.editor.is_none() && program.adapter.try_next() {
            continue;
        }
        failures.retain(|at| at.elapsed() < FAILURE_PERIOD);
        let pause = RETRY_PAUSE * failures.len() as u32;
        failures.push(Instant::now());
        match (&program.editor, &error) {
            (None, _) | (_, EditorError::Panicked(_)) => return Err(error),
            (Some(editor), _) if editor.may_close => return Ok(()),
            _ if failures.len() == MAX_FAILURES => return Err(error),
            _ => std::thread::sleep(pause),
        }
        if failures.len() > FAILURES_OF_ONE_ADAPTER {
            program.adapter.try_next();
        }
    }
}

impl Program {
    /// Returns when the window has gone.
    fn show_window(&mut self, events: &mut EventLoop<UserEvent>) -> Result<(), EditorError> {
        let options = eframe::NativeOptions {
            viewport: self.viewport.clone(),
            wgpu_options: self.adapter.configuration(),
            ..Default::default()
        };
        let device = OnceCell::<DeviceWatch>::new();
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            let shown = self.enter(creation)?;
            device.get_or_init(|| shown.editor.device.clone());
            Ok(Box::new(shown))
        });
        let has_device_failed = || device.get().is_some_and(|device| device.failure().is_some());
        let mut guard =
            Guard::new(eframe::create_native("Flipwire", options, create, events), &has_device_failed);
        let ended = events.run_app_on_demand(&mut guard);
        match (guard.into_panic(), device.get().map(DeviceWatch::release)) {
            (_, Some(Some(failure))) => Err(failure),
            (Some(panic), _) => Err(EditorError::Panicked(panic)),
            (None, None) => Err(why_no_window()),
            (None, Some(None)) => ended.map_err(no_window),
        }
    }

    /// Starts the editor in a new window, or moves it there.
    fn enter(&mut self, creation: &CreationContext<'_>) -> Result<Shown<'_>, EditorError> {
        let context = &creation.egui_ctx;
        let gpu = creation.wgpu_render_state.clone();
        let editor = match &mut self.editor {
            Some(editor) => {
                editor.move_to_window(context, &gpu.ok_or(EditorError::NoDevice)?);
                editor
            }
            none => {
                let editor =
                    none.insert(Editor::new(context, gpu, self.project.clone(), preferences::storage())?);
                editor.shows_start = matches!(self.project.home, Home::Example(_));
                if !self.takes_drops {
                    editor.session.announce(NO_DROPS);
                }
                crash::save_on_panic(editor.autosave.emergency_save(), editor.device.clone());
                editor
            }
        };
        Ok(Shown { editor, viewport: &mut self.viewport, started: self.started })
    }
}

impl eframe::App for Shown<'_> {
    /// Each window's own clock would start at 0, and the editor's must not go back.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.time = Some(self.started.elapsed().as_secs_f64());
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let zoom = ui.ctx().zoom_factor();
        self.viewport.inner_size = Some(ui.ctx().viewport_rect().size() * zoom);
        ui.input(|input| {
            self.viewport.position = input.viewport().outer_rect.map(|place| place.min * zoom);
            self.viewport.maximized = input.viewport().maximized;
        });
        self.editor.frame(ui);
    }
}

/// The toolkit only logs why, so this asks the driver again.
fn why_no_window() -> EditorError {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let configuration = WgpuConfiguration::default();
    match pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default())) {
        Ok(_) => no_window("no graphics driver can draw on this display"),
        Err(error) => no_window(error),
    }
}

fn no_window(reason: impl ToString) -> EditorError {
    EditorError::NoWindow { reason: reason.to_string() }
}
