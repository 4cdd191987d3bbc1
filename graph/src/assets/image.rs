//! Reads raster images, still or animated.

use std::io::Cursor;

use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};

use super::art::{Cel, Flipbook, check_size};
use crate::{Time, limits};

pub(super) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

pub(super) fn decode(bytes: &[u8], format: ImageFormat) -> Result<Flipbook, String> {
    let describe = |error: ImageError| match error {
        ImageError::Limits(_) => {
            format!("is past the limit of {} pixels in an image", limits::IMAGE_PIXELS.max())
        }
        error => format!("is damaged or unsupported: {error}"),
    };
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(describe)?;
    let size: [u32; 2] = decoder.dimensions().into();
    check_size(size, 1)?;
    let mut cels = Vec::new();
    if let Some(frames) = animation(bytes, format).map_err(describe)? {
        for frame in frames {
            check_size(size, cels.len() + 1)?;
            let frame = frame.map_err(describe)?;
            let (milliseconds, divisor) = frame.delay().numer_denom_ms();
            let delay = Time::new(milliseconds.into(), 1000 * i64::from(divisor)).ok();
            cels.push(Cel {
                delay: delay.filter(|delay| !delay.is_zero()),
                ..Cel::from_rgba(size, frame.buffer())
            });
        }
        check_size(size, cels.len())?;
        if cels.iter().any(|cel| cel.delay.is_some()) {
            // Browsers show a frame with no delay for this long, and so its author saw that.
            cels.iter_mut().for_each(|cel| cel.delay = cel.delay.or(Time::new(1, 10).ok()));
        }
    } else {
        let orientation = decoder.orientation().ok();
        let mut image = DynamicImage::from_decoder(decoder).map_err(describe)?;
        orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
        cels.push(Cel::from_rgba([image.width(), image.height()], &image.into_rgba8()));
    }
    Ok(Flipbook { cels, ..Flipbook::default() })
}

/// Whole frames, with disposal and blending done.
fn animation(bytes: &[u8], format: ImageFormat) -> Result<Option<Frames<'_>>, ImageError> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Gif => Some(GifDecoder::new(file)?.into_frames()),
        ImageFormat::Png => {
            let decoder = PngDecoder::new(file)?;
            if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None }
        }
        ImageFormat::WebP => {
            Some(WebPDecoder::new(file)?).filter(WebPDecoder::has_animation).map(WebPDecoder::into_frames)
        }
        _ => None,
    })
}
