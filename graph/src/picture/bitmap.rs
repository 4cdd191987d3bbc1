//! Pixels in memory.

use std::{fmt, sync::Arc};

use kurbo::Size;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Immutable sRGB pixels, premultiplied, row by row from the top. Cheap to clone.
#[derive(Clone)]
pub struct Bitmap {
    size: [u32; 2],
    pixels: Arc<Vec<[u8; 4]>>,
    content_hash: u64,
}

impl Bitmap {
    /// Makes each pixel, with straight alpha, from its column and row. A side of 0 counts as 1.
    pub fn from_fn([width, height]: [u32; 2], mut straight: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let size = [width.max(1), height.max(1)];
        let mut pixels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        for y in 0..size[1] {
            pixels.extend((0..size[0]).map(|x| premultiply(straight(x, y))));
        }
        let content_hash = xxh3_64_with_seed(pixels.as_flattened(), width.into());
        Self { size, pixels: Arc::new(pixels), content_hash }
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
    pub(crate) fn extent(self) -> Size {
        Size::new(self.size[0].into(), self.size[1].into())
    }
}
