//! Draws quads into the rows that one thread has.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::{
    BAND_ROWS,
    piece::{Piece, Spans},
    samples::Samples,
    shade::{LANES, Pixels, Surface},
};
use crate::scene::{Operator, SceneQuad};

/// Some rows of an image, with `N` samples in each pixel. A thread uses one for band after band.
pub(super) struct Band<const N: usize> {
    samples: Samples<N>,
    spans: Spans<N>,
    width: usize,
    rows: Range<usize>,
    is_nearest: bool,
}

impl<const N: usize> Band<N> {
    /// `pattern` says how far across its pixel each sample lies. They are evenly spread from top to bottom.
    pub(super) fn new(width: usize, pattern: [f64; N], is_nearest: bool) -> Self {
        let spans = Spans::new(pattern, width, BAND_ROWS);
        Self { samples: Samples::new(width, BAND_ROWS), spans, width, rows: 0..0, is_nearest }
    }

    pub(super) fn begin(&mut self, rows: Range<usize>, background: [u8; 4]) {
        self.rows = rows;
        self.samples.clear(background);
    }

    /// Shades each touched pixel once, at its centre, and blends that into the samples that are covered.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&mut self, simd: S, quad: &SceneQuad, surface: Surface<'_>) {
        for piece in Piece::of(quad).iter().flatten() {
            // Most quads are of this kind, and get a loop that decides less.
            if quad.operator == Operator::Over && piece.color.is_none() {
                self.draw_piece::<S, true>(simd, piece, quad, surface);
            } else {
                self.draw_piece::<S, false>(simd, piece, quad, surface);
            }
        }
    }

    #[inline(always)]
    fn draw_piece<S: Simd, const IS_PLAIN: bool>(
        &mut self,
        simd: S,
        piece: &Piece,
        quad: &SceneQuad,
        surface: Surface<'_>,
    ) {
        let operator = if IS_PLAIN { Operator::Over } else { quad.operator };
        let steps = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let tint = Pixels::unpack(u32x8::splat(simd, u32::from_le_bytes(quad.colors[0])));
        let only = surface.only();
        let is_unscaled = piece.is_upright_and_unscaled();
        let drawn = surface.drawn.filter(|_| operator != Operator::Keep);
        let [top, bottom] = piece.heights();
        let rows = (top as usize).max(self.rows.start)..(bottom.ceil() as usize).min(self.rows.end);
        self.spans.find(simd, piece, rows.clone());
        for (index, y) in rows.enumerate() {
            let spans = self.spans.of_row(index);
            let Range { start, end } = spans.any;
            let first = [f64::from(start) + 0.5, y as f64 + 0.5];
            let u = piece.uv[0].along_row(first);
            let v = piece.uv[1].along_row(first);
            let Range { start: mut x, end } = match drawn {
                Some([across, down]) => within(within(start..end, start, u, across), start, v, down),
                None => start..end,
            };
            let mut row = self.samples.row(y - self.rows.start);
            while x < end {
                let along: f32x8<S> = (steps + (x - start)).to_float();
                let texels = if let Some(texel) = only {
                    Pixels::unpack(u32x8::splat(simd, texel))
                } else if is_unscaled
                    && let Some(texels) =
                        surface.run(simd, [u[0] + (x - start) as f32, v[0]], self.is_nearest)
                {
                    texels
                } else if self.is_nearest {
                    Pixels::unpack(surface.nearest(at(u, along), at(v, along)))
                } else {
                    surface.bilinear(at(u, along), at(v, along))
                };
                let source = texels.times(match &piece.color {
                    Some([r, g, b, a]) if !IS_PLAIN => Pixels::of_levels([
                        at(r.along_row(first), along),
                        at(g.along_row(first), along),
                        at(b.along_row(first), along),
                        at(a.along_row(first), along),
                    ]),
                    _ => tint,
                });
                let columns = steps + x;
                let mut is_covered = [columns.simd_lt(0); N];
                for (is_covered, [from, to]) in is_covered.iter_mut().zip(spans.each) {
                    *is_covered = columns.simd_ge(from) & columns.simd_lt(to);
                }
                let is_whole = spans.all.start <= x && x + LANES as i32 <= spans.all.end;
                row.blend(x as usize, (source, operator), is_covered, is_whole);
                x += LANES as i32;
            }
        }
    }

    #[inline(always)]
    pub(super) fn resolve<S: Simd>(&mut self, simd: S, pixels: &mut [[u8; 4]]) {
        for (index, pixels) in pixels.chunks_mut(self.width).enumerate() {
            self.samples.row(index).resolve(simd, pixels);
        }
    }
}

#[inline(always)]
fn at<S: Simd>([start, slope]: [f32; 2], steps: f32x8<S>) -> f32x8<S> {
    steps * slope + start
}

/// Leaves out the columns at either end where a coordinate, which is `first` at column `origin`, lies outside `bounds`.
#[inline(always)]
fn within(columns: Range<i32>, origin: i32, [first, slope]: [f32; 2], bounds: [f32; 2]) -> Range<i32> {
    if slope == 0.0 {
        return if (bounds[0]..=bounds[1]).contains(&first) { columns } else { 0..0 };
    }
    let [one, other] = bounds.map(|bound| origin as f32 + (bound - first) / slope);
    columns.start.max((one.min(other) - 1.0) as i32)..columns.end.min((one.max(other) + 2.0) as i32)
}
