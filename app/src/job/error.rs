//! Why a job fails.

use std::fmt;

use flipwire_export::ExportError;

/// Why a job failed.
pub(crate) enum JobError {
    /// The export itself failed, or was refused.
    Export(ExportError),
    /// The settings or the project give nothing to export.
    Setup(String),
}

impl From<ExportError> for JobError {
    fn from(error: ExportError) -> Self {
        Self::Export(error)
    }
}

impl From<String> for JobError {
    fn from(message: String) -> Self {
        Self::Setup(message)
    }
}

impl fmt::Display for JobError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Export(error) => error.fmt(f),
            Self::Setup(message) => message.fmt(f),
        }
    }
}
