//! Keeps a bug or a lost graphics device from costing any work.

use std::{
    panic,
    sync::{Arc, OnceLock},
};

use eframe::{egui, wgpu};

use super::EditorError;
use crate::editor::project::autosave::EmergencySave;

/// Why the graphics device can no longer be used, once that is so.
#[derive(Clone, Default)]
pub(crate) struct DeviceWatch(Arc<OnceLock<String>>);

impl DeviceWatch {
    pub(crate) fn watch(&self, device: &wgpu::Device, context: &egui::Context) {
        let watch = self.clone();
        let context = context.clone();
        let note = move |reason: String| {
            watch.0.set(reason).ok();
            context.request_repaint();
        };
        let on_error = note.clone();
        device.set_device_lost_callback(move |_, reason| note(reason));
        // wgpu's own answer would be a panic.
        device.on_uncaptured_error(Arc::new(move |error| on_error(error.to_string())));
    }

    pub(crate) fn failure(&self) -> Option<EditorError> {
        let reason = self.0.get()?.lines().next().filter(|line| !line.is_empty()).unwrap_or("it was lost");
        Some(EditorError::DeviceFailed { reason: reason.to_owned() })
    }
}

/// From now on a panic first writes the recovery copy. Unwinding may never reach the code that would.
pub(crate) fn save_on_panic(emergency_save: EmergencySave, device: DeviceWatch) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |details| {
        emergency_save.write_now();
        // With the device gone, a panic in the toolkit only hides the cause.
        if device.failure().is_none() {
            usual(details);
        }
    }));
}
