//! The kinds of file that a clip can become.

use std::{path::Path, str::FromStr};

use flipwire_graph::suggest;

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

const NAMES: [(&str, Format); 2] = [("gif", Format::Gif), ("png", Format::Png)];

impl Format {
    /// The format that a file's extension asks for.
    pub fn of_path(path: &Path) -> Result<Self, ExportError> {
        path.extension().and_then(|extension| extension.to_str()?.parse().ok()).ok_or_else(|| {
            let name = path.display();
            ExportError::Name(format!(
                "cannot tell the format of `{name}`; end it in `.gif`, or in `_###.png` for a sequence"
            ))
        })
    }
}

impl FromStr for Format {
    type Err = ExportError;

    fn from_str(name: &str) -> Result<Self, ExportError> {
        let known = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let advice = || suggest(name, NAMES.map(|(name, _)| name));
        known
            .map(|(_, format)| *format)
            .ok_or_else(|| ExportError::Name(format!("there is no format `{name}`{}", advice())))
    }
}
