//! What an art file of any kind holds.

use kurbo::{Point, Rect, Size};

use super::{
    FileError, Pixels, ReadError, SlicePivot, Tag,
    atlas::{self, Atlas},
    format::{self, PaintingFormat, RasterFormat},
    layers::Layered,
    pixels::ArtFile,
    text::decode_leniently,
};
use crate::{Bitmap, Cancel, Cell, Drawing, Time, feature::with_feature, limits, picture::NinePatch};

/// What an art file holds.
pub(crate) enum Art {
    Flipbook(Flipbook),
    Layered(Layered),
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
    pub(crate) nine_patches: Vec<NinePatch>,
    /// The names of what happens as it begins.
    pub(crate) events: Vec<String>,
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

impl Art {
    /// All its frames, with all its layers in them.
    pub(crate) fn whole(&self) -> Option<&Flipbook> {
        match self {
            Self::Flipbook(flipbook) => Some(flipbook),
            Self::Layered(layered) => Some(&layered.whole),
            Self::Atlas(_) => None,
        }
    }
}

/// Reads all but the pixels.
pub(super) fn read(bytes: Vec<u8>, file: &ArtFile) -> Result<Art, ReadError> {
    if let Some(format) = PaintingFormat::of(&bytes) {
        return read_painting(format, bytes, file).map(Art::Layered);
    }
    let bytes = bytes.as_slice();
    if format::is_aseprite(bytes) {
        return with_feature!("aseprite", super::aseprite::read(bytes, file).map(Art::Layered));
    }
    if let Some(format) = RasterFormat::of(bytes) {
        format.check_feature()?;
        return with_feature!("raster", super::raster::read(bytes, format.into(), file).map(Art::Flipbook));
    }
    let text = decode_leniently(bytes);
    let text = text.trim_start();
    if let Some(atlas) = atlas::parse(text) {
        return atlas.map(Art::Atlas);
    }
    if format::is_svg(bytes, text) {
        return with_feature!("svg", super::svg::read(bytes).map(Art::Layered));
    }
    Err(format::unreadable(bytes, text))
}

fn read_painting(format: PaintingFormat, bytes: Vec<u8>, file: &ArtFile) -> Result<Layered, ReadError> {
    match format {
        PaintingFormat::Photoshop => {
            with_feature!("psd", super::painting::read::<super::psd::Photoshop>(bytes, file))
        }
        PaintingFormat::OpenRaster => {
            with_feature!("openraster", super::painting::read::<super::openraster::OpenRaster>(bytes, file))
        }
        PaintingFormat::Krita => {
            with_feature!("krita", super::painting::read::<super::krita::Krita>(bytes, file))
        }
        PaintingFormat::Pixelorama => {
            with_feature!("pixelorama", super::painting::read::<super::pixelorama::Pixelorama>(bytes, file))
        }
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
        Self {
            image,
            size,
            covered,
            delay: None,
            browser_delay: None,
            pivot: None,
            slices: Vec::new(),
            nine_patches: Vec::new(),
            events: Vec::new(),
        }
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

    /// Whether it covers nothing, as an empty layer does.
    pub(crate) fn is_blank(&self) -> bool {
        self.covered.is_zero_area()
    }

    /// Whether browsers show it for longer than its file says.
    pub(crate) fn is_slowed_by_browsers(&self) -> bool {
        self.delay.zip(self.browser_delay).is_some_and(|(own, slowed)| own != slowed)
    }

    /// One cell of a frame that is a whole sheet.
    pub(crate) fn cut(&self, cell: Cell) -> Self {
        let [x, y] = cell.origin.map(f64::from);
        let area = Rect::from_origin_size((x, y), cell.extent());
        // A layer covers only a part of its sheet.
        let shown = area.intersect(self.covered);
        let mut image = self.image.clone();
        match &mut image {
            _ if shown.is_zero_area() => {}
            CelImage::Pixels { cell: own, .. } => {
                let offset = shown.origin() - self.covered.origin();
                own.origin = [offset.x as u32, offset.y as u32];
                own.size = [shown.width() as u32, shown.height() as u32];
            }
            CelImage::Drawing(drawing) => *drawing = drawing.part(shown),
        }
        Self { covered: shown - area.origin().to_vec2(), ..Self::new(image, cell.extent()) }
    }
}
