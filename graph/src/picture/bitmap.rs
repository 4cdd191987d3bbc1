//! Pixels in memory.

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use kurbo::Size;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A pixel fainter than this is clicked through, and left out of a box round what shows.
pub(super) const MIN_ALPHA: u8 = 24;

/// Immutable sRGB pixels, premultiplied, row by row from the top. Cheap to clone.
#[derive(Clone)]
pub struct Bitmap {
    size: [u32; 2],
    pixels: Arc<Vec<[u8; 4]>>,
    content_hash: u64,
    /// The part that shows of each cell that has been asked about, as an editor asks in every frame.
    visible: Arc<Mutex<FxHashMap<Cell, Option<Cell>>>>,
}

impl Bitmap {
    /// Makes each pixel, with straight alpha, from its column and row. A side of 0 counts as 1.
    pub fn from_fn([width, height]: [u32; 2], mut straight: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let size = [width.max(1), height.max(1)];
        let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        for y in 0..size[1] {
            pixels.extend((0..size[0]).map(|x| straight(x, y)));
        }
        Self::from_straight(size, pixels)
    }

    /// There must be a pixel for each place.
    pub(crate) fn from_straight(size: [u32; 2], mut pixels: Vec<[u8; 4]>) -> Self {
        pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX).for_each(|pixel| *pixel = premultiply(*pixel));
        Self::new(size, pixels)
    }

    /// A colour that is brighter than its alpha allows is cut down.
    pub(crate) fn from_premultiplied(size: [u32; 2], mut pixels: Vec<[u8; 4]>) -> Self {
        pixels.iter_mut().for_each(|pixel| *pixel = pixel.map(|channel| channel.min(pixel[3])));
        Self::new(size, pixels)
    }

    fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Self {
        let content_hash = xxh3_64_with_seed(pixels.as_flattened(), size[0].into());
        Self { size, pixels: Arc::new(pixels), content_hash, visible: Arc::default() }
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The premultiplied pixels.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// A number that equal bitmaps share.
    pub fn content_hash(&self) -> u64 {
        self.content_hash
    }

    /// The rows of as much of `cell` as lies inside.
    pub(crate) fn rows(&self, cell: Cell) -> impl Iterator<Item = &[[u8; 4]]> {
        let Cell { origin, size } = cell.inside(self.size);
        let rows = self.pixels.chunks(self.size[0] as usize).skip(origin[1] as usize).take(size[1] as usize);
        rows.map(move |row| &row[origin[0] as usize..][..size[0] as usize])
    }

    /// The smallest part of `cell` that holds all its pixels that show, measured from its corner.
    pub(super) fn visible_part(&self, cell: Cell) -> Option<Cell> {
        let mut known = self.visible.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(cell).or_insert_with(|| self.find_visible_part(cell))
    }

    fn find_visible_part(&self, cell: Cell) -> Option<Cell> {
        let shows = |pixel: &[u8; 4]| pixel[3] >= MIN_ALPHA;
        let spans = (0..).zip(self.rows(cell)).filter_map(|(y, row)| {
            Some([row.iter().position(shows)? as u32, y, row.iter().rposition(shows)? as u32, y])
        });
        let [left, top, right, bottom] = spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
        Some(Cell { origin: [left, top], size: [right - left + 1, bottom - top + 1] })
    }

    /// Whether any clone of it exists.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.pixels) > 1
    }
}

fn premultiply([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let weigh = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
    [weigh(r), weigh(g), weigh(b), a]
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bitmap({} × {})", self.size[0], self.size[1])
    }
}

/// A rectangle of whole pixels in a [`Bitmap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column and row of its top left pixel.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

impl Cell {
    /// The cell cut down to an image of this size, and at least one pixel.
    pub(crate) fn inside(self, image_size: [u32; 2]) -> Self {
        let origin = [0, 1].map(|axis| self.origin[axis].min(image_size[axis] - 1));
        Self { origin, size: [0, 1].map(|axis| self.size[axis].clamp(1, image_size[axis] - origin[axis])) }
    }

    pub(crate) fn extent(self) -> Size {
        Size::new(self.size[0].into(), self.size[1].into())
    }
}
