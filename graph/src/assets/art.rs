//! Art files of every kind, told apart by their content.

use kurbo::{Point, Rect, Size};

use super::{
    FileError, Pixels, ReadError, SlicePivot, Tag, aseprite,
    atlas::{self, Atlas},
    error::Unsupported,
    pixels::ArtFile,
    raster, svg,
    text::decode_leniently,
};
use crate::{Bitmap, Cancel, Cell, Drawing, Time, limits};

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
    /// The delay that browsers use instead, as they slow very short frames down.
    pub(crate) browser_delay: Option<Time>,
    pub(crate) pivot: Option<Point>,
    pub(crate) slices: Vec<SlicePivot>,
}

#[derive(Clone)]
pub(crate) enum CelImage {
    Pixels {
        pixels: Pixels,
        cell: Cell,
        /// How far clockwise it is stored.
        quarter_turns: u8,
        /// The file, as the project would write it.
        file: String,
    },
    Drawing(Drawing),
}

/// Reads all but the pixels.
pub(super) fn read(bytes: &[u8], file: &ArtFile) -> Result<Art, ReadError> {
    if bytes.get(4..6) == Some(&aseprite::MAGIC) {
        return aseprite::read(bytes, file).map(Art::Flipbook);
    }
    if let Some(format) = raster::format_of(bytes) {
        return raster::read(bytes, format, file).map(Art::Flipbook);
    }
    let text = decode_leniently(bytes);
    let text = text.trim_start();
    if let Some(atlas) = atlas::parse(text) {
        return atlas.map(Art::Atlas);
    }
    let is_svg = text.starts_with('<') && (text.contains("<svg") || text.contains(":svg"));
    if is_svg || bytes.starts_with(&svg::GZIP_MAGIC) {
        return svg::read(bytes).map(Art::Flipbook);
    }
    Err(if bytes.is_empty() { ReadError::Empty } else { identify(bytes, text).into() })
}

/// What a file is that no reader takes.
fn identify(bytes: &[u8], text: &str) -> Unsupported {
    let starts = |signature: &[u8]| bytes.starts_with(signature);
    if starts(b"version https://git-lfs") {
        Unsupported::LfsPointer
    } else if starts(b"bplist") {
        Unsupported::BinaryPropertyList
    } else if starts(b"BMF") || text.contains("lineHeight") {
        Unsupported::BitmapFont
    } else {
        format_name(bytes).map_or(Unsupported::Unknown, Unsupported::Format)
    }
}

fn format_name(bytes: &[u8]) -> Option<String> {
    const SIGNATURES: [(&[u8], &str); 4] =
        [(b"8BPS", "Photoshop"), (b"gimp", "GIMP"), (b"CCZ", "PVR"), (b"PVR", "PVR")];
    match SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        Some((_, name)) => Some((*name).to_owned()),
        None => Some(image::guess_format(bytes).ok()?.extensions_str().first()?.to_uppercase()),
    }
}

/// Checks the size of `count` frames before any is decoded.
pub(super) fn check_size([width, height]: [u32; 2], count: usize) -> Result<(), ReadError> {
    if width == 0 || height == 0 || count == 0 {
        return Err(ReadError::NoPixels);
    }
    let area = u128::from(width) * u128::from(height);
    limits::IMAGE_SIDE
        .check(width.max(height))
        .and(limits::IMAGE_PIXELS.check(area))
        .and(limits::FRAMES.check(count))
        .and(limits::ANIMATION_PIXELS.check(area * count as u128))
        .map_err(|limit| ReadError::TooLarge { size: [width, height], frames: count, limit })
}

impl Cel {
    pub(super) fn new(image: CelImage, size: Size) -> Self {
        let covered = size.to_rect();
        Self { image, size, covered, delay: None, browser_delay: None, pivot: None, slices: Vec::new() }
    }

    /// A whole frame of a file, whose name is filled in by whoever asked for it.
    pub(super) fn whole(pixels: Pixels) -> Self {
        let cell = Cell { origin: [0, 0], size: pixels.size() };
        Self::new(CelImage::Pixels { pixels, cell, quarter_turns: 0, file: String::new() }, cell.extent())
    }

    pub(crate) fn pixels(&self) -> Option<&Pixels> {
        if let CelImage::Pixels { pixels, .. } = &self.image { Some(pixels) } else { None }
    }

    pub(crate) fn file(&self) -> Option<&str> {
        if let CelImage::Pixels { file, .. } = &self.image { Some(file) } else { None }
    }

    /// The whole image that the frame lies in, unless it is a drawing.
    pub(crate) fn bitmap(&self, cancel: &Cancel) -> Option<Result<Bitmap, FileError>> {
        let CelImage::Pixels { pixels, file, .. } = &self.image else { return None };
        Some(pixels.bitmap(cancel).map_err(|error| error.in_file(file)))
    }

    /// Whether browsers show it for longer than its file says.
    pub(crate) fn is_slowed_by_browsers(&self) -> bool {
        self.delay.zip(self.browser_delay).is_some_and(|(own, slowed)| own != slowed)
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
