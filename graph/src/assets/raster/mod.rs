//! Reads raster images, still or animated.

#[cfg(feature = "png")]
mod apng;
mod error;
#[cfg(feature = "gif")]
mod gif;
mod screen;
mod still;
mod truncation;
#[cfg(feature = "webp")]
mod webp;

use image::{ImageDecoder, ImageFormat};

pub(super) use self::{error::RasterError, still::decode};
use super::{
    ReadError,
    art::{Cel, Flipbook, check_size},
    format::RasterFormat,
    pixels::{ArtFile, Decoder},
};
use crate::Time;

/// Browsers show a frame that is no longer than the first for as long as the second.
const TOO_SHORT_SECONDS: f64 = 0.01;
const SLOWED_MILLISECONDS: i64 = 100;

/// The frames of an animated file, and the way to play them.
struct Frames {
    delays: Vec<Time>,
    open: fn(Vec<u8>) -> Result<Decoder, ReadError>,
}

impl From<RasterFormat> for ImageFormat {
    fn from(format: RasterFormat) -> Self {
        match format {
            RasterFormat::Png => Self::Png,
            RasterFormat::Jpeg => Self::Jpeg,
            RasterFormat::Gif => Self::Gif,
            RasterFormat::WebP => Self::WebP,
            RasterFormat::Bmp => Self::Bmp,
            RasterFormat::Tga => Self::Tga,
        }
    }
}

pub(super) fn read(bytes: &[u8], format: ImageFormat, file: &ArtFile) -> Result<Flipbook, ReadError> {
    let mut decoder = still::decoder(bytes, format)?;
    let mut size: [u32; 2] = decoder.dimensions().into();
    check_size(size, 1)?;
    if truncation::is_cut_short(bytes, format) {
        return Err(ReadError::CutShort);
    }
    let cels = if let Some(Frames { delays, open }) = animation(bytes, format, size)? {
        check_size(size, delays.len())?;
        timed(file.frames(size, open).map(Cel::whole), &delays)
    } else {
        if decoder.orientation().is_ok_and(still::is_sideways) {
            size.reverse();
        }
        if !truncation::looks_whole(bytes, format, size) {
            // A frame that a renderer left half written is reported now, and not midway through an export.
            still::open(bytes.to_vec())?;
        }
        file.frames(size, still::open).take(1).map(Cel::whole).collect()
    };
    Ok(Flipbook { cels, ..Flipbook::default() })
}

/// `None` if the file is a still.
fn animation(bytes: &[u8], format: ImageFormat, size: [u32; 2]) -> Result<Option<Frames>, ReadError> {
    match format {
        #[cfg(feature = "png")]
        ImageFormat::Png => apng::frames(bytes),
        #[cfg(feature = "gif")]
        ImageFormat::Gif => gif::frames(bytes, size).map(Some),
        #[cfg(feature = "webp")]
        ImageFormat::WebP => Ok(webp::frames(bytes)),
        _ => Ok(None),
    }
}

/// A frame with no delay is slowed as browsers do, since its author saw that. If none has one, the file is untimed.
fn timed(cels: impl Iterator<Item = Cel>, delays: &[Time]) -> Vec<Cel> {
    let slowed = Time::new(SLOWED_MILLISECONDS, 1000).ok();
    let is_timed = delays.iter().any(|delay| !delay.is_zero());
    let time = |(cel, &delay): (Cel, &Time)| Cel {
        delay: if delay.is_zero() { slowed.filter(|_| is_timed) } else { Some(delay) },
        browser_delay: slowed.filter(|_| delay.seconds() <= TOO_SHORT_SECONDS),
        ..cel
    };
    cels.zip(delays).map(time).collect()
}
