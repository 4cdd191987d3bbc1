//! Ends a window in good order when its graphics device fails, so that another can open.
//!
//! The toolkit panics on a lost device, and an event loop that a panic has passed through cannot be run again.

use eframe::{EframeWinitApplication, UserEvent};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, StartCause, WindowEvent},
    event_loop::ActiveEventLoop,
    window::WindowId,
};

use crate::editor::project::background::{Panic, catch_panic};

/// Hands each event on to the window.
pub(super) struct Guard<'a> {
    window: Option<EframeWinitApplication<'a>>,
    has_device_failed: &'a dyn Fn() -> bool,
    panic: Option<Panic>,
}

impl<'a> Guard<'a> {
    pub(super) fn new(window: EframeWinitApplication<'a>, has_device_failed: &'a dyn Fn() -> bool) -> Self {
        Self { window: Some(window), has_device_failed, panic: None }
    }

    /// The panic that ended the window, if one did.
    pub(super) fn into_panic(self) -> Option<Panic> {
        self.panic
    }

    fn deliver(&mut self, events: &ActiveEventLoop, event: impl FnOnce(&mut EframeWinitApplication<'a>)) {
        let Some(window) = &mut self.window else { return };
        self.panic = catch_panic(|| event(window)).err();
        if self.panic.is_some() || (self.has_device_failed)() {
            // A window must go while its loop still runs, and what is left of its device may panic once more.
            let window = self.window.take();
            catch_panic(|| drop(window)).ok();
            events.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for Guard<'_> {
    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        self.deliver(events, |window| window.new_events(events, cause));
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.deliver(events, |window| window.resumed(events));
    }

    fn user_event(&mut self, events: &ActiveEventLoop, event: UserEvent) {
        self.deliver(events, |window| window.user_event(events, event));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.deliver(events, |window| window.window_event(events, id, event));
    }

    fn device_event(&mut self, events: &ActiveEventLoop, id: DeviceId, event: DeviceEvent) {
        self.deliver(events, |window| window.device_event(events, id, event));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.deliver(events, |window| window.about_to_wait(events));
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.deliver(events, |window| window.suspended(events));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.deliver(events, |window| window.exiting(events));
    }

    fn memory_warning(&mut self, events: &ActiveEventLoop) {
        self.deliver(events, |window| window.memory_warning(events));
    }
}
