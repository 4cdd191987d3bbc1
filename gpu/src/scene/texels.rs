//! Textures at the resolution that a frame needs them.

use std::sync::Arc;

use flipwire_graph::{Cell, Paint, Texture};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::raster;

const MAX_SHAPE_SIDE: u32 = 2048;
const MAX_DRAWING_SIDE: u32 = 4096;
/// Bilinear filtering starts to skip texels at 2, so the next mipmap takes over a little before.
const MAX_MINIFICATION: f64 = 1.6;
/// Narrower margins are not worth leaving out.
const MAX_DRAWN_SHARE: f64 = 0.7;
/// Above this many texels, the cache drops all that the last frame did not use.
const CACHE_TEXELS: usize = 48 << 20;
/// A shape that changes leaves a drawing behind in every frame, so those are dropped once this many frames old.
const DRAWING_FRAMES: u64 = 64;

/// Premultiplied pixels of one cell or shape, with nothing around them to bleed in.
pub(crate) struct Texels {
    pub(crate) key: TexelsKey,
    /// From [`with_spare`].
    pub(crate) pixels: Vec<[u8; 4]>,
    pub(super) has_clear_rim: bool,
    /// If clear margins take much of it, the u and the v outside which every sample is clear. A side with no margin
    /// lies at infinity.
    pub(crate) drawn: Option<[[f32; 2]; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TexelsKey {
    paint_key: PaintKey,
    pub(crate) size: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PaintKey {
    Image { bitmap: u64, cell: Cell },
    Drawing { content: u64, is_crisp: bool },
    Ellipse { is_crisp: bool },
    Solid,
}

impl TexelsKey {
    /// The texels for a paint that is seen `extent` pixels wide and high.
    pub(super) fn new(paint: &Paint, extent: [f64; 2], pixel_art: bool, max_side: u32) -> Self {
        match paint {
            Paint::Image { bitmap, cell, .. } => {
                // Each axis has its own mipmap level, so that a page seen edge-on stays sharp from top to foot.
                let size = [0, 1].map(|axis| {
                    let wanted = if pixel_art { f64::INFINITY } else { extent[axis] * MAX_MINIFICATION };
                    let mut side = cell.size[axis];
                    while side > max_side || (side > 1 && f64::from(side) > wanted) {
                        side = side.div_ceil(2);
                    }
                    side
                });
                Self { paint_key: PaintKey::Image { bitmap: bitmap.content_hash(), cell: *cell }, size }
            }
            Paint::Drawing(drawing) => {
                // Its own size times a power of two, so that it is exact at 1× and 2× and cached as it grows.
                let own = [drawing.size().width, drawing.size().height];
                let size = [0, 1].map(|axis| {
                    let doublings = (libm::log2(extent[axis] / own[axis]) - 0.01).ceil();
                    let side = if pixel_art { extent[axis] } else { own[axis] * libm::exp2(doublings) };
                    (side.round() as u32).clamp(1, MAX_DRAWING_SIDE.min(max_side))
                });
                Self {
                    paint_key: PaintKey::Drawing { content: drawing.content_hash(), is_crisp: pixel_art },
                    size,
                }
            }
            Paint::Ellipse => {
                let size = extent.map(|pixels| (pixels.round() as u32).clamp(1, MAX_SHAPE_SIDE));
                let size = if pixel_art { size } else { size.map(u32::next_power_of_two) };
                Self { paint_key: PaintKey::Ellipse { is_crisp: pixel_art }, size }
            }
            _ => Self { paint_key: PaintKey::Solid, size: [1, 1] },
        }
    }
}

#[derive(Default)]
pub(super) struct TexelCache {
    /// Each entry has the last frame that used it.
    entries: FxHashMap<TexelsKey, (Arc<Texels>, u64)>,
    texel_count: usize,
    frame: u64,
}

impl TexelCache {
    /// One frame's texels. Those that are new are made on every core.
    pub(super) fn load(&mut self, wanted: &[(TexelsKey, Texture)]) -> Vec<Arc<Texels>> {
        self.begin_frame();
        let missing: Vec<_> = wanted.iter().filter(|(key, _)| !self.entries.contains_key(key)).collect();
        let made: Vec<Texels> =
            missing.into_par_iter().map(|(key, texture)| Texels::new(*key, texture.paint())).collect();
        self.texel_count += made.iter().map(|texels| texels.pixels.len()).sum::<usize>();
        self.entries.extend(made.into_iter().map(|texels| (texels.key, (Arc::new(texels), 0))));
        let used = |(key, _): &(TexelsKey, Texture)| {
            let (texels, frame) = self.entries.get_mut(key)?;
            *frame = self.frame;
            Some(texels.clone())
        };
        wanted.iter().filter_map(used).collect()
    }

    fn begin_frame(&mut self) {
        let is_full = self.texel_count > CACHE_TEXELS;
        if is_full || self.frame.is_multiple_of(DRAWING_FRAMES) {
            self.entries.retain(|key, (_, used)| match key.paint_key {
                _ if is_full => *used == self.frame,
                PaintKey::Drawing { .. } => *used + DRAWING_FRAMES > self.frame,
                _ => true,
            });
            self.texel_count = self.entries.values().map(|(texels, _)| texels.pixels.len()).sum();
        }
        self.frame += 1;
    }
}

impl Texels {
    fn new(key: TexelsKey, paint: &Paint) -> Self {
        let pixels = match (paint, key.paint_key) {
            (Paint::Image { bitmap, cell, .. }, _) => raster::shrunk(bitmap, *cell, key.size),
            (Paint::Drawing(drawing), PaintKey::Drawing { is_crisp: true, .. }) => {
                drawing.rasterize_crisp(key.size)
            }
            (Paint::Drawing(drawing), _) => drawing.rasterize(key.size),
            (_, PaintKey::Ellipse { is_crisp }) => raster::ellipse(key.size, is_crisp),
            _ => vec![[u8::MAX; 4]],
        };
        let width = key.size[0] as usize;
        let ends = pixels.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
        let has_clear_rim =
            ends.chain(&pixels[..width]).chain(&pixels[pixels.len() - width..]).all(|pixel| *pixel == [0; 4]);
        Self { key, drawn: drawn_part(&pixels, width), pixels: with_spare(pixels), has_clear_rim }
    }
}

fn drawn_part(pixels: &[[u8; 4]], width: usize) -> Option<[[f32; 2]; 2]> {
    let is_drawn = |pixel: &[u8; 4]| *pixel != [0; 4];
    let rows = pixels.chunks(width).enumerate();
    let spans = rows
        .filter_map(|(y, row)| Some([row.iter().position(is_drawn)?, row.iter().rposition(is_drawn)?, y, y]));
    let [left, right, top, bottom] = spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2], b[3]])?;
    // Filtering reaches half a texel, and a little more allows for rounding.
    let bounds = |first: usize, last: usize, side: usize| {
        let low = if first == 0 { f32::NEG_INFINITY } else { first as f32 - 0.6 };
        [low, if last + 1 == side { f32::INFINITY } else { last as f32 + 1.6 }]
    };
    let area = (right - left + 1) * (bottom - top + 1);
    (area as f64 <= MAX_DRAWN_SHARE * pixels.len() as f64)
        .then(|| [bounds(left, right, width), bounds(top, bottom, pixels.len() / width)])
}

/// Adds a pixel, so that the CPU renderer can read any of the others together with the next.
pub(crate) fn with_spare(mut pixels: Vec<[u8; 4]>) -> Vec<[u8; 4]> {
    pixels.reserve_exact(1);
    pixels.push([0; 4]);
    pixels
}
