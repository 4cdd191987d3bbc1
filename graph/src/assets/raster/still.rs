//! Reads a still image, or the header of any, with the image crate.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, metadata::Orientation};

use super::error::{RasterError, undecodable};
use crate::assets::{
    ReadError,
    format::RasterFormat,
    pixels::{Decoder, Rgba},
};

pub(super) fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, ReadError> {
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(read_error)
}

pub(super) fn open(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    decode(&bytes).map(|(_, pixels)| Decoder::Still(pixels))
}

/// Its size and its pixels.
pub(in crate::assets) fn decode(bytes: &[u8]) -> Result<([u32; 2], Rgba), ReadError> {
    let format = RasterFormat::of(bytes).ok_or(RasterError::NoLongerAnImage)?;
    let mut decoder = decoder(bytes, format.into())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(read_error)?;
    image.apply_orientation(orientation);
    Ok(([image.width(), image.height()], image.into_rgba8().as_chunks().0.to_vec()))
}

pub(super) fn is_sideways(orientation: Orientation) -> bool {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    [Rotate90, Rotate270, Rotate90FlipH, Rotate270FlipH].contains(&orientation)
}

fn read_error(error: ImageError) -> ReadError {
    match error {
        ImageError::Limits(_) => RasterError::TooLarge.into(),
        error => undecodable(error),
    }
}
