//! Art files of every kind, told apart by their content.

use kurbo::{Point, Rect, Size};

use super::{aseprite, atlas::Atlas, decode_text, image, svg};
use crate::{Bitmap, Cell, Drawing, Time, limits};

/// What an art file holds.
pub(crate) enum Art {
    Flipbook(Flipbook),
    /// Its frames lie in other files.
    Atlas(Atlas),
}

/// At least one frame.
#[derive(Clone, Default)]
pub(crate) struct Flipbook {
    pub(crate) cels: Vec<Cel>,
    pub(crate) tags: Vec<Tag>,
    /// Each reads on from the file's name.
    pub(crate) warnings: Vec<String>,
}

/// One frame. Its points are in pixels from its top left corner, before any trimming.
#[derive(Clone)]
pub(crate) struct Cel {
    pub(crate) image: CelImage,
    pub(crate) size: Size,
    /// The part that the image covers.
    pub(crate) covered: Rect,
    pub(crate) delay: Option<Time>,
    pub(crate) pivot: Option<Point>,
    /// The pivots of Aseprite's slices.
    pub(crate) slices: Vec<(String, Point)>,
}

#[derive(Clone)]
pub(crate) enum CelImage {
    /// A turned one is stored a quarter turn clockwise.
    Pixels {
        bitmap: Bitmap,
        cell: Cell,
        is_turned: bool,
        file: Option<String>,
    },
    Drawing(Drawing),
}

/// A named clip.
#[derive(Clone)]
pub(crate) struct Tag {
    pub(crate) name: String,
    /// Indices of cels; at least one.
    pub(crate) frames: Vec<usize>,
    pub(crate) direction: Direction,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Direction {
    pub(crate) is_reversed: bool,
    pub(crate) is_ping_pong: bool,
}

/// An error reads on from the file's name.
pub(super) fn decode(bytes: &[u8]) -> Result<Art, String> {
    if bytes.get(4..6) == Some(&aseprite::MAGIC) {
        return aseprite::decode(bytes).map(Art::Flipbook);
    }
    if let Some(format) = image::format_of(bytes) {
        return image::decode(bytes, format).map(Art::Flipbook);
    }
    let text = decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    match text.trim_start().chars().next() {
        Some('{') => Atlas::parse(&text).map(Art::Atlas),
        Some('<') if text.contains("<svg") || text.contains(":svg") => svg::decode(bytes).map(Art::Flipbook),
        _ if bytes.starts_with(&svg::GZIP_MAGIC) => svg::decode(bytes).map(Art::Flipbook),
        _ => Err(unsupported(bytes)),
    }
}

fn unsupported(bytes: &[u8]) -> String {
    let other = ::image::guess_format(bytes).ok().and_then(|format| format.extensions_str().first().copied());
    let kind = match (bytes, other) {
        ([], _) => return "is empty".to_owned(),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            return "is only a Git LFS pointer; fetch the real file with `git lfs pull`".to_owned();
        }
        ([b'8', b'B', b'P', b'S', ..], _) => "Photoshop".to_owned(),
        ([b'g', b'i', b'm', b'p', ..], _) => "GIMP".to_owned(),
        (_, Some(extension)) => extension.to_uppercase(),
        _ => return "is not a PNG, JPEG, GIF, WebP, BMP, SVG, Aseprite or atlas JSON file".to_owned(),
    };
    format!("is in {kind} format, which is not supported; save it as a PNG")
}

/// Checks the size of `count` frames before any is decoded.
pub(super) fn check_size([width, height]: [u32; 2], count: usize) -> Result<(), String> {
    if width == 0 || height == 0 || count == 0 {
        return Err("has no pixels".to_owned());
    }
    let frames = if count > 1 { format!(" in {count} frames or more") } else { String::new() };
    limits::IMAGE_SIDE
        .check(width.max(height))
        .and(limits::FRAMES.check(count))
        .and(limits::IMAGE_PIXELS.check(u128::from(width) * u128::from(height) * count as u128))
        .map_err(|error| format!("is {width} × {height}{frames}, {error}"))
}

impl Cel {
    pub(super) fn new(image: CelImage, size: Size) -> Self {
        Self { image, size, covered: size.to_rect(), delay: None, pivot: None, slices: Vec::new() }
    }

    /// From rows of RGBA with straight alpha.
    pub(super) fn from_rgba(size: [u32; 2], rgba: &[u8]) -> Self {
        let mut pixels = rgba.as_chunks().0.iter().copied();
        let bitmap = Bitmap::from_fn(size, |_, _| pixels.next().unwrap_or_default());
        let cell = Cell { origin: [0, 0], size: bitmap.size() };
        Self::new(CelImage::Pixels { bitmap, cell, is_turned: false, file: None }, cell.extent())
    }

    /// One cell of a frame that is a whole sheet.
    pub(crate) fn cut(&self, cell: Cell) -> Self {
        let mut image = self.image.clone();
        match &mut image {
            CelImage::Pixels { cell: own, .. } => *own = cell,
            CelImage::Drawing(drawing) => {
                let [x, y] = cell.origin.map(f64::from);
                *drawing = drawing.part(Rect::from_origin_size((x, y), cell.extent()));
            }
        }
        Self::new(image, cell.extent())
    }
}

impl Direction {
    /// Reads the words of the `frames` node and of Aseprite's JSON.
    pub(crate) fn named(word: &str) -> Self {
        Self { is_reversed: word.ends_with("reverse"), is_ping_pong: word.starts_with("ping") }
    }

    /// A ping-pong repeats no end frame.
    pub(crate) fn apply<T: Clone>(self, frames: &mut Vec<T>) {
        if self.is_reversed {
            frames.reverse();
        }
        if self.is_ping_pong {
            let inner = frames.get(1..frames.len().saturating_sub(1)).unwrap_or_default().to_vec();
            frames.extend(inner.into_iter().rev());
        }
    }
}
