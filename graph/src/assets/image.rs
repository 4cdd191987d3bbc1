//! Reads still images.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::{Bitmap, limits};

/// Decodes by content, not by extension. The size is checked before any pixel is decoded.
pub(super) fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let describe = |error: ImageError| match error {
        ImageError::Limits(_) => {
            format!("is past the limit of {} pixels in an image", limits::IMAGE_PIXELS.max())
        }
        error => format!("is damaged or unsupported: {error}"),
    };
    let format = image::guess_format(bytes).ok().filter(image::ImageFormat::reading_enabled);
    let format = format.ok_or("is not a PNG, JPEG, GIF, WebP or BMP image")?;
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(describe)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE
        .check(width.max(height))
        .and(limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height)))
        .map_err(|error| format!("is {width} × {height}, {error}"))?;
    if width == 0 || height == 0 {
        return Err("has no pixels".to_owned());
    }
    let orientation = decoder.orientation().ok();
    let mut image = DynamicImage::from_decoder(decoder).map_err(describe)?;
    if let Some(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    let image = image.into_rgba8();
    Ok(Bitmap::from_fn([image.width(), image.height()], |x, y| image.get_pixel(x, y).0))
}
