//! What each system's desktop needs before a window opens.

use eframe::{EventLoopBuilder, UserEvent};

/// Returns whether files can be dropped on the window.
///
/// winit hears of no dropped files on Wayland, so X11 is used wherever it answers, as XWayland does.
#[cfg(target_os = "linux")]
pub(super) fn prepare(events: &mut EventLoopBuilder<UserEvent>) -> bool {
    // A process gets only one try at an event loop, so the server is asked first.
    let Ok(connection) = x11rb::connect(None) else { return false };
    // It stays open, as a server that loses its last client restarts, and turns away the next meanwhile.
    std::mem::forget(connection);
    winit::platform::x11::EventLoopBuilderExtX11::with_x11(events);
    true
}

/// The system's own Quit item would end the program without asking about unsaved work.
#[cfg(target_os = "macos")]
pub(super) fn prepare(events: &mut EventLoopBuilder<UserEvent>) -> bool {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(events, false);
    true
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(super) fn prepare(_: &mut EventLoopBuilder<UserEvent>) -> bool {
    true
}
