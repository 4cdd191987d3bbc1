//! Tells whole files from those that are cut short, without decoding them.

use image::ImageFormat;

/// Whether a still can be told to have all its bytes.
pub(super) fn looks_whole(bytes: &[u8], format: ImageFormat, [width, height]: [u32; 2]) -> bool {
    let area = width as usize * height as usize;
    match (format, bytes) {
        #[cfg(feature = "png")]
        (ImageFormat::Png, _) => super::apng::has_end(bytes),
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
pub(super) fn is_cut_short(bytes: &[u8], format: ImageFormat) -> bool {
    match format {
        ImageFormat::Jpeg => is_jpeg_cut_short(bytes),
        ImageFormat::WebP => {
            let size =
                bytes.get(4..).and_then(<[u8]>::first_chunk).map_or(0, |size| u32::from_le_bytes(*size));
            size as usize + 7 > bytes.len()
        }
        _ => false,
    }
}

/// A phone may put anything after the end, so a file that ends on a scan may still be whole.
fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let markers = bytes.array_windows().filter(|pair| [START_OF_SCAN, END_OF_IMAGE].contains(pair));
    let is_open = markers.clone().next_back() == Some(&START_OF_SCAN);
    is_open && markers.filter(|pair| **pair == END_OF_IMAGE).count() <= usize::from(has_thumbnail(bytes))
}

fn has_thumbnail(jpeg: &[u8]) -> bool {
    jpeg.array_windows().take(1 << 16).skip(1).any(|start| *start == [0xFF, 0xD8, 0xFF])
}
