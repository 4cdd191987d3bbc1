//! Where a picture has any paint at all, for a mesh to be fitted round.

use std::hash::{Hash, Hasher};

use kurbo::{Affine, Rect};
use xxhash_rust::xxh3::Xxh3Default;

use super::{DrawList, Paint, Picture, Quad, probe::unit_square_to, union};

/// The most patches along a side of an image.
const MAX_PATCHES: usize = 384;
/// The pixels along each side at which vector art is looked at.
const DRAWING_SIDE: u32 = 256;
/// In a picture of more quads than this, each counts as painted all over.
const MAX_DETAILED_QUADS: usize = 16;

impl Picture {
    /// What holds its frame and all that it draws.
    pub(crate) fn extent(&self) -> Option<Rect> {
        self.part.as_ref().and_then(|part| union(part.frame, part.bounds))
    }

    /// What holds all that it draws.
    #[doc(hidden)]
    pub fn drawn_bounds(&self) -> Option<Rect> {
        self.part.as_ref()?.bounds
    }

    /// Small rectangles that hold every pixel which is not clear, once the picture is moved by `transform`.
    pub(crate) fn painted_patches(&self, transform: Affine) -> Vec<Rect> {
        let quads = self.listed();
        let mut patches = Vec::new();
        for quad in quads.quads() {
            let mapping = quad.sprite_mapping().filter(|_| quads.quads().len() <= MAX_DETAILED_QUADS);
            match (quad.texture.paint(), mapping.map(|mapping| transform * mapping)) {
                (Paint::Image { bitmap, cell, .. }, Some(from_uvs)) => {
                    add_patches(&bitmap.rows(*cell).collect::<Vec<_>>(), from_uvs, &mut patches);
                }
                (Paint::Drawing(drawing), Some(from_uvs)) => {
                    let pixels = drawing.rasterize([DRAWING_SIDE; 2]);
                    add_patches(
                        &pixels.chunks(DRAWING_SIDE as usize).collect::<Vec<_>>(),
                        from_uvs,
                        &mut patches,
                    );
                }
                _ => patches.push(
                    Quad { corners: quad.corners.map(|corner| transform * corner), ..quad.clone() }.bounds(),
                ),
            }
        }
        patches
    }

    /// A number that pictures with the same [patches](Self::painted_patches) and the same sprite share.
    pub(crate) fn shape_hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.sprite_axes().is_some().hash(&mut hasher);
        for quad in self.listed().quads() {
            quad.corners.map(|corner| [corner.x.to_bits(), corner.y.to_bits()]).hash(&mut hasher);
            (quad.uvs.map(|uv| uv.map(f32::to_bits)), quad.position.is_some()).hash(&mut hasher);
            match quad.texture.paint() {
                Paint::Image { bitmap, cell, .. } => (bitmap.content_hash(), cell).hash(&mut hasher),
                Paint::Drawing(drawing) => drawing.content_hash().hash(&mut hasher),
                Paint::Solid | Paint::Ellipse | Paint::Layer { .. } => {}
            }
        }
        hasher.finish()
    }

    /// It is empty for a picture that is past a limit, which fails as it leaves its node.
    pub(super) fn listed(&self) -> DrawList {
        let mut list = DrawList::default();
        list.fill(self).ok();
        list
    }
}

fn add_patches(rows: &[&[[u8; 4]]], from_uvs: Affine, patches: &mut Vec<Rect>) {
    let height = rows.len();
    let width = rows.first().map_or(0, |row| row.len());
    let side = width.max(height).div_ceil(MAX_PATCHES).max(1);
    let from_pixels = from_uvs * unit_square_to(Rect::new(0.0, 0.0, width as f64, height as f64)).inverse();
    for (top, band) in (0..).step_by(side).zip(rows.chunks(side)) {
        for left in (0..width).step_by(side) {
            let right = width.min(left + side);
            if band.iter().any(|row| row[left..right].iter().any(|pixel| pixel[3] > 0)) {
                let patch = Rect::new(left as f64, top as f64, right as f64, (top + band.len()) as f64);
                patches.push(from_pixels.transform_rect_bbox(patch));
            }
        }
    }
}
