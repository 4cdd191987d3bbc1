//! Reads raster images, still or animated.

mod apng;
mod gif;
mod screen;
mod webp;

use std::{error::Error, io::Cursor};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, metadata::Orientation};

use super::{
    art::{Cel, Flipbook, check_size},
    pixels::{ArtFile, Decoder},
};
use crate::{Time, limits};

/// Browsers show a frame that is no longer than the first for as long as the second.
const TOO_SHORT_SECONDS: f64 = 0.01;
const SLOWED_MILLISECONDS: i64 = 100;

pub(super) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    let known = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    // A bitmap font starts as a BMP does.
    let known = known.filter(|_| !bytes.starts_with(b"BMF\x03"));
    known.or(is_tga(bytes).then_some(ImageFormat::Tga))
}

/// TGA has no signature, so it is known by a header whose palette flag, type and depth make sense.
fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
}

pub(super) fn read(bytes: &[u8], format: ImageFormat, file: &ArtFile) -> Result<Flipbook, String> {
    let mut decoder = still_decoder(bytes, format)?;
    let mut size: [u32; 2] = decoder.dimensions().into();
    check_size(size, 1)?;
    if is_cut_short(bytes, format) {
        return Err("is damaged: it is cut short".to_owned());
    }
    let (delays, open): (_, fn(_) -> _) = match format {
        ImageFormat::Gif => (gif::delays(bytes, size)?, gif::open),
        ImageFormat::WebP => (webp::delays(bytes), webp::open),
        ImageFormat::Png => (apng::delays(bytes)?, apng::open),
        _ => (None, open_still),
    };
    let cels = match delays {
        Some(delays) => {
            check_size(size, delays.len())?;
            timed(file.frames(size, open).map(Cel::whole), &delays)
        }
        None => {
            if decoder.orientation().is_ok_and(is_sideways) {
                size.reverse();
            }
            if !looks_whole(bytes, format, size) {
                // A frame that a renderer left half written is reported now, and not midway through an export.
                open_still(bytes.to_vec())?;
            }
            file.frames(size, open_still).take(1).map(Cel::whole).collect()
        }
    };
    Ok(Flipbook { cels, ..Flipbook::default() })
}

fn still_decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, String> {
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(describe)
}

fn open_still(bytes: Vec<u8>) -> Result<Decoder, String> {
    let mut decoder = still_decoder(&bytes, format_of(&bytes).ok_or("is no longer an image")?)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(describe)?;
    image.apply_orientation(orientation);
    Ok(Decoder::Still(image.into_rgba8().as_chunks().0.to_vec()))
}

fn is_sideways(orientation: Orientation) -> bool {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    [Rotate90, Rotate270, Rotate90FlipH, Rotate270FlipH].contains(&orientation)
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

/// Whether a still can be told, without decoding it, to have all its bytes.
fn looks_whole(bytes: &[u8], format: ImageFormat, [width, height]: [u32; 2]) -> bool {
    let area = width as usize * height as usize;
    match (format, bytes) {
        (ImageFormat::Png, _) => apng::has_end(bytes),
        (ImageFormat::Bmp, &[_, _, a, b, c, d, ..]) => {
            u32::from_le_bytes([a, b, c, d]) as usize == bytes.len()
        }
        (ImageFormat::Tga, _) => {
            bytes.ends_with(b"TRUEVISION-XFILE.\0")
                || (matches!(bytes[2], 2 | 3)
                    && bytes.len() >= 18 + area * usize::from(bytes[16].div_ceil(8)))
        }
        _ => true,
    }
}

/// The decoders of these two would make up what is missing.
fn is_cut_short(bytes: &[u8], format: ImageFormat) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let markers = bytes.array_windows().filter(|pair| [START_OF_SCAN, END_OF_IMAGE].contains(pair));
    match format {
        // A phone may put anything after the end, so a file that ends on a scan may still be whole.
        ImageFormat::Jpeg => {
            let is_open = markers.clone().next_back() == Some(&START_OF_SCAN);
            is_open
                && markers.filter(|pair| **pair == END_OF_IMAGE).count() <= usize::from(has_thumbnail(bytes))
        }
        ImageFormat::WebP => {
            let size =
                bytes.get(4..).and_then(<[u8]>::first_chunk).map_or(0, |size| u32::from_le_bytes(*size));
            size as usize + 7 > bytes.len()
        }
        _ => false,
    }
}

fn has_thumbnail(jpeg: &[u8]) -> bool {
    jpeg.array_windows().take(1 << 16).skip(1).any(|start| *start == [0xFF, 0xD8, 0xFF])
}

fn describe(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => too_large(),
        error => damaged(error),
    }
}

fn too_large() -> String {
    format!("is past the limit of {} pixels in an image", limits::IMAGE_PIXELS.max())
}

fn damaged(error: impl Error) -> String {
    // The PNG decoder spells a chunk's name out as a Rust value.
    let text = error.to_string();
    let tidied = text.split_once("ChunkType { type: ").and_then(|(before, rest)| {
        Some(format!("{before}{}{}", rest.split_once(',')?.0, rest.split_once('}')?.1))
    });
    format!("is damaged or unsupported: {}", tidied.unwrap_or(text))
}
