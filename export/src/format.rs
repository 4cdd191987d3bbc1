//! The kinds of file that a clip can become.

use std::path::Path;

use crate::ExportError;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An animated GIF. An endless clip loops, and any other plays once.
    Gif,
    /// A PNG for each frame. The last run of `#` in the file's name becomes the frame's number, from 0.
    Png,
}

impl Format {
    /// The format that a file's extension asks for.
    pub fn of_path(path: &Path) -> Result<Self, ExportError> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Ok(Self::Gif),
            Some("png") => Ok(Self::Png),
            _ => Err(ExportError::Name(format!(
                "cannot tell the format of `{}`; end it in `.gif`, or in `_###.png` for a sequence",
                path.display()
            ))),
        }
    }
}
