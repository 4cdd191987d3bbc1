//! Reads raster images, still or animated.

use std::{error::Error, io::Cursor};

use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader,
    codecs::{gif::GifDecoder, webp::WebPDecoder},
};

use super::{
    apng,
    art::{Cel, Flipbook, check_size},
};
use crate::{Time, limits};

pub(super) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

pub(super) fn decode(bytes: &[u8], format: ImageFormat) -> Result<Flipbook, String> {
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(describe)?;
    let size: [u32; 2] = decoder.dimensions().into();
    check_size(size, 1)?;
    if is_cut_short(bytes, format) {
        return Err("is damaged: it is cut short".to_owned());
    }
    let animation = match format {
        // Some programs leave the closing byte out.
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new([bytes, b";"].concat())).map_err(describe)?;
            // A frame may claim to be far larger than the picture.
            let mut room = image::Limits::default();
            room.max_alloc = Some(12 * u64::from(size[0]) * u64::from(size[1]) + (64 << 20));
            decoder.set_limits(room).map_err(describe)?;
            Some(collect(decoder.into_frames(), size)?)
        }
        ImageFormat::WebP => {
            let animated = Some(WebPDecoder::new(Cursor::new(bytes)).map_err(describe)?)
                .filter(WebPDecoder::has_animation);
            animated.map(|decoder| collect(decoder.into_frames(), size)).transpose()?
        }
        ImageFormat::Png => apng::decode(bytes)?,
        _ => None,
    };
    let Some(mut cels) = animation else {
        let orientation = decoder.orientation().ok();
        let mut image = DynamicImage::from_decoder(decoder).map_err(describe)?;
        orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
        let cels = vec![Cel::from_rgba([image.width(), image.height()], &image.into_rgba8())];
        return Ok(Flipbook { cels, ..Flipbook::default() });
    };
    // Browsers show a frame with no delay for a tenth of a second, and so its author saw that.
    let is_timed = |delay: &Time| !delay.is_zero();
    let usual =
        Time::new(1, 10).ok().filter(|_| cels.iter().filter_map(|cel| cel.delay.as_ref()).any(is_timed));
    cels.iter_mut().for_each(|cel| cel.delay = cel.delay.filter(is_timed).or(usual));
    Ok(Flipbook { cels, ..Flipbook::default() })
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

fn collect(frames: Frames<'_>, size: [u32; 2]) -> Result<Vec<Cel>, String> {
    let mut cels = Vec::new();
    for frame in frames {
        check_size(size, cels.len() + 1)?;
        let frame = frame.map_err(describe)?;
        let (milliseconds, divisor) = frame.delay().numer_denom_ms();
        let delay = Time::new(milliseconds.into(), 1000 * i64::from(divisor)).ok();
        cels.push(Cel { delay, ..Cel::from_rgba(size, frame.buffer()) });
    }
    check_size(size, cels.len()).map(|()| cels)
}

fn describe(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => {
            format!("is past the limit of {} pixels in an image", limits::IMAGE_PIXELS.max())
        }
        error => damaged(&error),
    }
}

pub(super) fn damaged(error: &dyn Error) -> String {
    // The PNG decoder spells a chunk's name out as a Rust value.
    let text = error.to_string();
    let tidied = text.split_once("ChunkType { type: ").and_then(|(before, rest)| {
        Some(format!("{before}{}{}", rest.split_once(',')?.0, rest.split_once('}')?.1))
    });
    format!("is damaged or unsupported: {}", tidied.unwrap_or(text))
}
