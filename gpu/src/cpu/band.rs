//! Draws quads into the rows that one thread has.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::{
    BAND_ROWS,
    block::{LANES, SIDE},
    piece::Piece,
    samples::Samples,
    shade::{Channels, Pixels},
    spans::{Coverage, Reach, Spans},
    surface::{Surface, Taps},
};
use crate::scene::{Operator, SceneQuad};

/// How many blocks go through each step together.
const BATCH: usize = 32;

/// Some rows of an image, with `N` samples in each pixel. A thread uses one for band after band.
pub(super) struct Band<const N: usize> {
    samples: Samples<N>,
    spans: Spans<N>,
    /// For each row of blocks, what the piece in hand covers, and the columns in which that is everything.
    coverage: [Coverage<N>; BAND_ROWS / SIDE],
    covered_columns: [Range<i32>; BAND_ROWS / SIDE],
    /// The first pixel of each block that it touches.
    blocks: Vec<[i32; 2]>,
    batch: Box<Batch>,
    rows: Range<usize>,
    is_nearest: bool,
}

/// What the steps of drawing pass on. Each is a short loop of its own, so that a processor overlaps many blocks.
#[repr(align(64))]
struct Batch {
    taps: [Taps; BATCH],
    texels: [Channels; BATCH],
}

impl<const N: usize> Band<N> {
    /// `pattern` says how far across its pixel each sample lies. They are evenly spread from top to bottom.
    pub(super) fn new(width: usize, pattern: [f64; N], is_nearest: bool) -> Self {
        Self {
            samples: Samples::new(width, BAND_ROWS),
            spans: Spans::new(pattern, width, BAND_ROWS),
            coverage: [Coverage::NONE; _],
            covered_columns: Default::default(),
            blocks: Vec::new(),
            batch: Box::new(Batch { taps: [Taps::default(); BATCH], texels: [[[0; 2 * LANES]; 2]; BATCH] }),
            rows: 0..0,
            is_nearest,
        }
    }

    pub(super) fn begin(&mut self, rows: Range<usize>, background: [u8; 4]) {
        self.rows = rows;
        self.samples.clear(background);
    }

    /// Shades each touched pixel once, at its centre, and blends that into the samples that are covered.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&mut self, simd: S, quad: &SceneQuad, surface: Surface<'_>) {
        for &cut in Piece::cuts(quad) {
            let Some(piece) = &Piece::new(quad, cut) else { continue };
            self.list_blocks(simd, piece, surface.drawn.filter(|_| quad.operator != Operator::Keep));
            // Most quads are of this kind, and get a loop that decides less.
            if quad.operator == Operator::Over && piece.color.is_none() {
                self.draw_blocks::<S, true>(simd, piece, quad, surface);
            } else {
                self.draw_blocks::<S, false>(simd, piece, quad, surface);
            }
        }
    }

    #[inline(always)]
    pub(super) fn resolve<S: Simd>(&mut self, simd: S, pixels: &mut [[u8; 4]]) {
        self.samples.resolve(simd, pixels);
    }

    #[inline(always)]
    fn list_blocks<S: Simd>(&mut self, simd: S, piece: &Piece, drawn: Option<[[f32; 2]; 2]>) {
        /// This many blocks are written for every row, and those that it does not need are taken back.
        const USUAL_BLOCKS: usize = 8;
        let [top, bottom] = piece.heights();
        let rows =
            (top as usize / SIDE * SIDE).max(self.rows.start)..(bottom.ceil() as usize).min(self.rows.end);
        self.spans.find(simd, piece, rows.start..rows.end.next_multiple_of(SIDE));
        self.blocks.clear();
        for (index, y) in rows.step_by(SIDE).enumerate() {
            let row = (y - self.rows.start) / SIDE;
            let y = y as i32;
            let Reach { any, all } = self.spans.of_blocks(simd, index, &mut self.coverage[row]);
            self.covered_columns[row] = all;
            let mut columns = [any.start, any.end];
            for (ramp, bounds) in piece.uv.iter().zip(drawn.into_iter().flatten()) {
                columns = ramp.within(columns, y, bounds);
            }
            let [start, end] = columns;
            if start >= end {
                continue;
            }
            let first = start as usize / SIDE;
            let count = (end as usize).div_ceil(SIDE) - first;
            let block = |index: usize| [((first + index) * SIDE) as i32, y];
            let listed = self.blocks.len() + count;
            self.blocks.extend_from_slice(&std::array::from_fn::<_, USUAL_BLOCKS, _>(block));
            if count > USUAL_BLOCKS {
                self.blocks.extend((USUAL_BLOCKS..count).map(block));
            }
            self.blocks.truncate(listed);
        }
    }

    #[inline(always)]
    fn draw_blocks<S: Simd, const IS_PLAIN: bool>(
        &mut self,
        simd: S,
        piece: &Piece,
        quad: &SceneQuad,
        surface: Surface<'_>,
    ) {
        let operator = if IS_PLAIN { Operator::Over } else { quad.operator };
        let tint = Pixels::unpack(u32x16::splat(simd, u32::from_le_bytes(quad.colors[0])));
        let stride = self.samples.stride();
        for blocks in self.blocks.chunks(BATCH) {
            self.batch.read(simd, blocks, (piece, surface), self.is_nearest);
            for (&first, texels) in blocks.iter().zip(&self.batch.texels) {
                let color = match piece.color {
                    Some([r, g, b, a]) if !IS_PLAIN => Pixels::of_levels([
                        r.in_block(simd, first),
                        g.in_block(simd, first),
                        b.in_block(simd, first),
                        a.in_block(simd, first),
                    ]),
                    _ => tint,
                };
                let source = Pixels::load(simd, texels).times(color);
                let [x, y] = first;
                let row = (y as usize - self.rows.start) / SIDE;
                let block = row * stride + x as usize / SIDE;
                let Range { start, end } = self.covered_columns[row];
                if N > 1 && (start <= x) & (x + SIDE as i32 <= end) & self.samples.is_one(block) {
                    self.samples.blend_as_one(block, source, operator);
                } else {
                    self.samples.blend(block, source, operator, self.coverage[row].at(simd, x));
                }
            }
        }
    }
}

impl Batch {
    #[inline(always)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[[i32; 2]],
        (piece, surface): (&Piece, Surface<'_>),
        is_nearest: bool,
    ) {
        let texels = &mut self.texels[..blocks.len()];
        let taps = &mut self.taps[..blocks.len()];
        if let Some(texel) = surface.only() {
            return texels.fill(Pixels::unpack(u32x16::splat(simd, texel)).channels());
        }
        let [u, v] = piece.uv;
        let is_unscaled = piece.is_upright_and_unscaled();
        if is_unscaled || is_nearest {
            for ((&first, taps), texels) in blocks.iter().zip(taps).zip(texels) {
                let pixels = if is_unscaled
                    && let Some(pixels) = surface.unscaled(simd, [u.at(first), v.at(first)], is_nearest)
                {
                    pixels
                } else if is_nearest {
                    surface.nearest(u.in_block(simd, first), v.in_block(simd, first))
                } else {
                    surface.aim(u.in_block(simd, first), v.in_block(simd, first), taps);
                    surface.fetch(taps);
                    taps.mixed(simd)
                };
                *texels = pixels.channels();
            }
            return;
        }
        for (&first, taps) in blocks.iter().zip(taps.iter_mut()) {
            surface.aim(u.in_block(simd, first), v.in_block(simd, first), taps);
        }
        for taps in taps.iter_mut() {
            surface.fetch(taps);
        }
        for (taps, texels) in taps.iter().zip(texels) {
            *texels = taps.mixed(simd).channels();
        }
    }
}
