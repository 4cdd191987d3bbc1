//! Why the editor cannot start, or has ended badly.

use std::io;

use eframe::egui_wgpu::WgpuError;

use crate::editor::{preview::error::PreviewError, project::background::Panic};

#[derive(Debug, thiserror::Error)]
pub(crate) enum EditorError {
    #[error(
        "the editor cannot open a window: {reason}\nWith no display, use `flipwire export PROJECT -o OUT.gif`."
    )]
    NoWindow { reason: String },
    #[error("the window has no wgpu device")]
    NoDevice,
    #[error(transparent)]
    Adapter(#[from] WgpuError),
    #[error(
        "the graphics device keeps failing ({reason}). Start Flipwire again, and it offers any work that was not saved"
    )]
    DeviceFailed { reason: String },
    #[error("{0}\nStart Flipwire again, and it offers any work that was not saved.")]
    Panicked(Panic),
    #[error(transparent)]
    Storage(#[from] io::Error),
    /// The benchmark needs a project that plays.
    #[error(transparent)]
    Preview(#[from] PreviewError),
    /// The benchmark needs a node to drag.
    #[error("the project has no nodes")]
    NoNodes,
    #[error("the node has no card")]
    NoCard,
}
