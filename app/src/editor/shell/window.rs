//! Opens the window, and says why if it cannot or if it ends badly.

use eframe::{EventLoopBuilder, UserEvent, egui};

use super::{Editor, EditorError, crash, preferences};
use crate::{
    editor::project::background::catch_panic,
    project::{Home, Project},
};

const ICON: &[u8] = include_bytes!("../../../package/flipwire.png");

pub(crate) fn run(project: Project) -> Result<(), EditorError> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return Err(no_window("there is no display"));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("flipwire")
        .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(own_quit)),
        ..Default::default()
    };
    let mut device = None;
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let shows_start = matches!(project.home, Home::Example(_));
        let editor = Editor {
            shows_start,
            ..Editor::new(
                &creation.egui_ctx,
                creation.wgpu_render_state.clone(),
                project,
                preferences::storage(),
            )?
        };
        crash::save_on_panic(editor.autosave.emergency_save(), device.insert(editor.device.clone()).clone());
        Ok(Box::new(editor))
    });
    let ended = catch_panic(|| eframe::run_native("Flipwire", options, create));
    match (device.and_then(|device| device.failure()), ended) {
        (Some(failure), _) => Err(failure),
        (_, Err(panic)) => Err(EditorError::Panicked(panic)),
        (_, Ok(ended)) => ended.map_err(|error| no_window(&error.to_string())),
    }
}

fn no_window(reason: &str) -> EditorError {
    EditorError::NoWindow { reason: reason.to_owned() }
}

/// The system's own Quit item would end the program without asking about unsaved work.
#[cfg(target_os = "macos")]
fn own_quit(events: &mut EventLoopBuilder<UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(events, false);
}

#[cfg(not(target_os = "macos"))]
fn own_quit(_: &mut EventLoopBuilder<UserEvent>) {}
