//! Why a file cannot be used.

use std::{io, sync::Arc};

use super::{NameError, atlas::AtlasError, locate::FilesUnavailable};
use crate::{Diagnostic, MissingFeature, SampleError, limits::LimitError, path::PathError};

/// Why a file cannot be read. The message reads on from the file's name, which a [`FileError`] adds.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("was not read to its end, as the work was cancelled")]
    Cancelled,
    #[error("cannot be read: {0}")]
    Io(Arc<io::Error>),
    #[error(transparent)]
    Unavailable(#[from] FilesUnavailable),
    #[error("has changed since the project was built; try again")]
    Changed,
    #[error("is empty")]
    Empty,
    #[error("has no pixels")]
    NoPixels,
    #[error("is damaged: it is cut short")]
    CutShort,
    #[error("is not valid JSON: {0}")]
    Json(String),
    #[error(transparent)]
    Xml(#[from] XmlError),
    #[error("is {0}")]
    Limit(#[from] LimitError),
    #[error("is {} × {}{}, {limit}", .size[0], .size[1], in_frames(*.frames))]
    TooLarge { size: [u32; 2], frames: usize, limit: LimitError },
    /// Other art takes up the memory that it needs.
    #[error("would go {0}")]
    NoRoom(LimitError),
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    #[error(transparent)]
    Feature(#[from] MissingFeature),
    #[cfg(feature = "aseprite")]
    #[error(transparent)]
    Aseprite(#[from] super::aseprite::AsepriteError),
    #[error(transparent)]
    Atlas(#[from] AtlasError),
    #[error(transparent)]
    Layer(#[from] NameError),
    #[cfg(any(feature = "krita", feature = "openraster", feature = "pixelorama", feature = "psd"))]
    #[error(transparent)]
    Painting(#[from] super::painting::PaintingError),
    #[cfg(feature = "raster")]
    #[error(transparent)]
    Raster(#[from] super::raster::RasterError),
    #[error(transparent)]
    Svg(#[from] SvgError),
}

fn in_frames(count: usize) -> String {
    if count > 1 { format!(" in {count} frames or more") } else { String::new() }
}

/// What a file is, if it is no art that can be read.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unsupported {
    #[error("is only a Git LFS pointer; fetch the real file with `git lfs pull`")]
    LfsPointer,
    #[error("is a binary property list; turn it into XML with `plutil -convert xml1`")]
    BinaryPropertyList,
    #[error("is a bitmap font; give it to the `font` of a `text` node")]
    BitmapFont,
    #[error("may be from a Pixelorama before 1.0, which is not supported; save it with a newer one")]
    OldPixelorama,
    #[error("is in {0} format, which is not supported; save it as a PNG")]
    Format(String),
    #[error(
        "is not a PNG, JPEG, GIF, WebP, BMP, TGA, SVG, Aseprite, Photoshop, OpenRaster, Krita, Pixelorama or atlas file"
    )]
    Unknown,
}

/// In the XML parser's words.
#[derive(Clone, Debug, thiserror::Error)]
#[error("is not valid XML: {0}")]
pub(crate) struct XmlError(pub(super) String);

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SvgError {
    #[error("is not a readable SVG file, as it {0}")]
    Xml(XmlError),
    /// In the words of the renderer, or of the decompressor.
    #[error("is not a readable SVG file: {0}")]
    Unreadable(String),
    #[error("is {0} wide or high")]
    TooLarge(LimitError),
    #[error("holds no paths; convert any text in it to paths")]
    NoPaths,
    #[error(transparent)]
    Path(PathError),
}

/// A [`ReadError`], with the file's name as the project wrote it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{file}` {cause}")]
pub(crate) struct FileError {
    file: String,
    cause: ReadError,
}

impl ReadError {
    pub(crate) fn in_file(self, written: &str) -> FileError {
        FileError { file: written.to_owned(), cause: self }
    }
}

impl From<FileError> for Diagnostic {
    fn from(error: FileError) -> Self {
        match error.cause {
            ReadError::Cancelled => Self::cancelled(),
            _ => Self::error(error),
        }
    }
}

impl From<FileError> for SampleError {
    fn from(error: FileError) -> Self {
        match error.cause {
            ReadError::Cancelled => Self::cancelled(),
            _ => Self::new(error),
        }
    }
}
