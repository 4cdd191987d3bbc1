//! What can be wrong with a raster image.

use std::fmt::Display;

use crate::{assets::ReadError, limits};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum RasterError {
    /// In the decoder's words.
    #[error("is damaged or unsupported: {0}")]
    Undecodable(String),
    #[error("is past the limit of {} pixels in an image", limits::IMAGE_PIXELS.max())]
    TooLarge,
    #[error("is no longer an image")]
    NoLongerAnImage,
    #[error("is no longer animated")]
    NoLongerAnimated,
}

/// Passes a decoder's error on.
pub(super) fn undecodable(error: impl Display) -> ReadError {
    // The PNG decoder spells a chunk's name out as a Rust value.
    let text = error.to_string();
    let tidied = text.split_once("ChunkType { type: ").and_then(|(before, rest)| {
        Some(format!("{before}{}{}", rest.split_once(',')?.0, rest.split_once('}')?.1))
    });
    RasterError::Undecodable(tidied.unwrap_or(text)).into()
}
