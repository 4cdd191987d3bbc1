//! Why the preview does not show what the document says.

use flipwire_export::ExportError;
use flipwire_graph::Diagnostic;

use crate::editor::project::background::Panic;

#[derive(Debug, thiserror::Error)]
pub(crate) enum PreviewError {
    /// The output, or the node that is previewed alone, has no result.
    #[error(transparent)]
    Output(Diagnostic),
    /// The clip cannot be cut into frames, or fitted to a canvas.
    #[error(transparent)]
    Frames(ExportError),
    #[error(transparent)]
    Panicked(Panic),
}
