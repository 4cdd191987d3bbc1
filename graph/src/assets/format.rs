//! Tells art files apart by their content. It needs no reader, so that a build which lacks one can say which.

use super::{ReadError, check_encoding, error::Unsupported};
use crate::MissingFeature;

pub(super) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const ASEPRITE_MAGIC: [u8; 2] = [0xE0, 0xA5];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RasterFormat {
    Png,
    Jpeg,
    Gif,
    WebP,
    Bmp,
    Tga,
}

impl RasterFormat {
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        let starts = |signature: &[u8]| bytes.starts_with(signature);
        if starts(b"\x89PNG\r\n\x1a\n") {
            Some(Self::Png)
        } else if starts(b"\xFF\xD8\xFF") {
            Some(Self::Jpeg)
        } else if starts(b"GIF87a") || starts(b"GIF89a") {
            Some(Self::Gif)
        } else if starts(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
            Some(Self::WebP)
        } else if starts(b"BM") && !starts(b"BMF\x03") {
            // The longer signature is a bitmap font's.
            Some(Self::Bmp)
        } else {
            is_tga(bytes).then_some(Self::Tga)
        }
    }

    pub(super) fn check_feature(self) -> Result<(), MissingFeature> {
        let (name, is_on) = match self {
            Self::Png => ("png", cfg!(feature = "png")),
            Self::Jpeg => ("jpeg", cfg!(feature = "jpeg")),
            Self::Gif => ("gif", cfg!(feature = "gif")),
            Self::WebP => ("webp", cfg!(feature = "webp")),
            Self::Bmp | Self::Tga => ("raster", cfg!(feature = "raster")),
        };
        if is_on { Ok(()) } else { Err(MissingFeature(name)) }
    }
}

/// TGA has no signature, so it is known by a header whose palette flag, type and depth make sense.
fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
}

#[derive(Clone, Copy)]
pub(super) enum PaintingFormat {
    Photoshop,
    OpenRaster,
    Krita,
    Pixelorama,
}

impl PaintingFormat {
    /// An archive is known by the name of its list of layers, which shows near its start or in the index at its end.
    pub(super) fn of(bytes: &[u8]) -> Option<Self> {
        const START_BYTES: usize = 4 << 10;
        const END_BYTES: usize = 4 << 20;
        const SIGNS: [(&[u8], PaintingFormat); 5] = [
            (b"image/openraster", PaintingFormat::OpenRaster),
            (b"application/x-kr", PaintingFormat::Krita),
            (b"stack.xml", PaintingFormat::OpenRaster),
            (b"maindoc.xml", PaintingFormat::Krita),
            (b"data.json", PaintingFormat::Pixelorama),
        ];
        if !bytes.starts_with(b"PK\x03\x04") {
            return bytes.starts_with(b"8BPS").then_some(Self::Photoshop);
        }
        let ends = [&bytes[..bytes.len().min(START_BYTES)], &bytes[bytes.len().saturating_sub(END_BYTES)..]];
        ends.into_iter().find_map(|end| {
            let found = SIGNS.iter().find(|(sign, _)| end.windows(sign.len()).any(|bytes| bytes == *sign));
            found.map(|(_, format)| *format)
        })
    }
}

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&ASEPRITE_MAGIC)
}

/// `text` is the bytes, decoded and trimmed.
pub(super) fn is_svg(bytes: &[u8], text: &str) -> bool {
    bytes.starts_with(&GZIP_MAGIC)
        || (text.starts_with('<') && (text.contains("<svg") || text.contains(":svg")))
}

/// Why no reader takes a file.
pub(super) fn unreadable(bytes: &[u8], text: &str) -> ReadError {
    // Many binary formats start with a zero byte too, so only a mark shows art to be UTF-16.
    let is_marked = matches!(bytes, [0xFE, 0xFF, ..] | [0xFF, 0xFE, ..]);
    match check_encoding(bytes) {
        Err(missing) if is_marked => missing.into(),
        _ if bytes.is_empty() => ReadError::Empty,
        _ => identify(bytes, text).into(),
    }
}

fn identify(bytes: &[u8], text: &str) -> Unsupported {
    let starts = |signature: &[u8]| bytes.starts_with(signature);
    if starts(b"version https://git-lfs") {
        Unsupported::LfsPointer
    } else if starts(b"bplist") {
        Unsupported::BinaryPropertyList
    } else if starts(b"GCPF") {
        Unsupported::OldPixelorama
    } else if starts(b"BMF") || text.contains("lineHeight") {
        Unsupported::BitmapFont
    } else {
        format_name(bytes).map_or(Unsupported::Unknown, Unsupported::Format)
    }
}

fn format_name(bytes: &[u8]) -> Option<String> {
    const SIGNATURES: [(&[u8], &str); 3] = [(b"gimp", "GIMP"), (b"CCZ", "PVR"), (b"PVR", "PVR")];
    match SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        Some((_, name)) => Some((*name).to_owned()),
        #[cfg(feature = "raster")]
        None => Some(image::guess_format(bytes).ok()?.extensions_str().first()?.to_uppercase()),
        #[cfg(not(feature = "raster"))]
        None => None,
    }
}
