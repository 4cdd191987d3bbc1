//! Cuts a polygon out of an atlas whose rectangles overlap.

use kurbo::Point;
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Bitmap, Cell};

/// The pixels of a cell whose centres lie in any of some triangles.
pub(super) struct Cutout {
    cell: Cell,
    /// In the page's pixels.
    triangles: Vec<[Point; 3]>,
    content_hash: u64,
}

impl Cutout {
    /// `cell` must lie inside the page, and not be empty.
    pub(super) fn new(cell: Cell, triangles: Vec<[Point; 3]>) -> Self {
        let mut hasher = Xxh3Default::new();
        for pair in [cell.origin, cell.size] {
            hasher.update(pair.map(u32::to_le_bytes).as_flattened());
        }
        for corner in triangles.as_flattened() {
            hasher.update([corner.x, corner.y].map(f64::to_le_bytes).as_flattened());
        }
        Self { cell, triangles, content_hash: hasher.digest() }
    }

    pub(super) fn cell(&self) -> Cell {
        self.cell
    }

    pub(super) fn content_hash(&self) -> u64 {
        self.content_hash
    }

    pub(super) fn apply(&self, page: &Bitmap) -> Bitmap {
        let mut pixels: Vec<[u8; 4]> = page.rows(self.cell).flatten().copied().collect();
        let mask = self.mask();
        for (index, pixel) in pixels.iter_mut().enumerate() {
            if mask.as_ref().is_none_or(|mask| mask.data()[index] == 0) {
                *pixel = [0; 4];
            }
        }
        Bitmap::from_premultiplied(self.cell.size, pixels)
    }

    fn mask(&self) -> Option<Mask> {
        let [left, top] = self.cell.origin.map(f64::from);
        let mut path = PathBuilder::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| ((corner.x - left) as f32, (corner.y - top) as f32));
            path.move_to(a.0, a.1);
            path.line_to(b.0, b.1);
            path.line_to(c.0, c.1);
            path.close();
        }
        let mut mask = Mask::new(self.cell.size[0], self.cell.size[1])?;
        mask.fill_path(&path.finish()?, FillRule::Winding, false, Transform::identity());
        Some(mask)
    }
}
