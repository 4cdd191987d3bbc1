//! Keeps a bug or a lost graphics device from costing any work.

use std::{panic, sync::Arc, time::Duration};

use eframe::{egui::mutex::Mutex, wgpu};

use super::EditorError;
use crate::editor::project::{
    autosave::EmergencySave,
    background::{Waker, catch_panic},
};

/// How long a device gets to finish its work, or to own up that it is lost.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// Why the window's graphics device can no longer be used, once that is so.
#[derive(Clone, Default)]
pub(crate) struct DeviceWatch(Arc<Mutex<Watched>>);

#[derive(Default)]
struct Watched {
    device: Option<wgpu::Device>,
    /// Counts the devices, so that the last words of one are not taken for its successor's.
    number: u64,
    failure: Option<String>,
}

impl DeviceWatch {
    /// Forgets any earlier device.
    pub(crate) fn watch(&self, device: &wgpu::Device, waker: Waker) {
        let number = self.0.lock().number + 1;
        let earlier = std::mem::replace(
            &mut *self.0.lock(),
            Watched { device: Some(device.clone()), number, failure: None },
        );
        drop(earlier);
        let watch = Arc::downgrade(&self.0);
        let note = move |reason: String| {
            let Some(watch) = watch.upgrade() else { return };
            let mut watched = watch.lock();
            if watched.number == number {
                watched.failure.get_or_insert(reason);
            }
            drop(watched);
            waker.wake();
        };
        let on_error = note.clone();
        device.set_device_lost_callback(move |_, reason| note(reason));
        // wgpu's own answer would be a panic.
        device.on_uncaptured_error(Arc::new(move |error| on_error(error.to_string())));
    }

    pub(crate) fn failure(&self) -> Option<EditorError> {
        let watched = self.0.lock();
        let reason = watched.failure.as_ref()?.lines().next().filter(|line| !line.is_empty());
        Some(EditorError::DeviceFailed { reason: reason.unwrap_or("it was lost").to_owned() })
    }

    /// Lets go of the device, and says whether it had failed. The toolkit may trip over a loss before wgpu has
    /// reported it, so this asks.
    pub(crate) fn release(&self) -> Option<EditorError> {
        let device = self.0.lock().device.take();
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(LAST_WAIT) };
        catch_panic(|| device.as_ref().map(|device| device.poll(wait))).ok();
        self.failure()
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
