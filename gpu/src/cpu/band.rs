//! Draws quads into the rows that one thread has.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::{
    piece::Piece,
    shade::{LANES, Pixels, Surface},
};
use crate::scene::SceneQuad;

/// Some rows of an image, with `N` samples in each pixel.
pub(super) struct Band<const N: usize> {
    /// Row by row, the first sample of every pixel, then the second, and so on. Each run has spare lanes.
    samples: Vec<u32>,
    width: usize,
    rows: Range<usize>,
    pattern: [[f64; 2]; N],
    is_nearest: bool,
}

impl<const N: usize> Band<N> {
    pub(super) fn new(
        width: usize,
        rows: Range<usize>,
        pattern: [[f64; 2]; N],
        background: [u8; 4],
        is_nearest: bool,
    ) -> Self {
        let samples = vec![u32::from_le_bytes(background); rows.len() * N * (width + LANES)];
        Self { samples, width, rows, pattern, is_nearest }
    }

    /// Shades each touched pixel once, at its centre, and blends that into the samples that are covered.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&mut self, simd: S, quad: &SceneQuad, surface: Surface<'_>) {
        let stride = self.width + LANES;
        let steps = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let tint = Pixels::unpack(u32x8::splat(simd, u32::from_le_bytes(quad.colors[0])));
        let only = surface.only();
        for piece in Piece::of(quad).iter().flatten() {
            let [top, bottom] = piece.heights();
            for y in (top as usize).max(self.rows.start)..(bottom.ceil() as usize).min(self.rows.end) {
                let mut spans = [[0; 2]; N];
                let mut start = i32::MAX;
                let mut end = 0;
                for (span, [dx, dy]) in spans.iter_mut().zip(self.pattern) {
                    *span = piece.span(y as f64 + dy, dx, self.width as i32);
                    if span[0] < span[1] {
                        start = start.min(span[0]);
                        end = end.max(span[1]);
                    }
                }
                let first = [f64::from(start) + 0.5, y as f64 + 0.5];
                let u = piece.uv[0].along_row(first);
                let v = piece.uv[1].along_row(first);
                let row = &mut self.samples[(y - self.rows.start) * N * stride..][..N * stride];
                let mut x = start;
                while x < end {
                    let along: f32x8<S> = (steps + (x - start)).to_float();
                    let texels = match only {
                        Some(texel) => Pixels::unpack(u32x8::splat(simd, texel)),
                        None if self.is_nearest => {
                            Pixels::unpack(surface.nearest(at(u, along), at(v, along)))
                        }
                        None => surface.bilinear(at(u, along), at(v, along)),
                    };
                    let source = texels.times(match &piece.color {
                        None => tint,
                        Some([r, g, b, a]) => Pixels::of_levels([
                            at(r.along_row(first), along),
                            at(g.along_row(first), along),
                            at(b.along_row(first), along),
                            at(a.along_row(first), along),
                        ]),
                    });
                    for (sample, span) in spans.iter().enumerate() {
                        let lanes = &mut row[sample * stride + x as usize..][..LANES];
                        let behind = u32x8::from_slice(simd, lanes);
                        let is_covered = steps.simd_ge(span[0] - x) & steps.simd_lt(span[1] - x);
                        let blended = source.blended(quad.operator, Pixels::unpack(behind)).pack();
                        is_covered.select(blended, behind).store_slice(lanes);
                    }
                    x += LANES as i32;
                }
            }
        }
    }

    /// Writes the mean of each pixel's samples.
    #[inline(always)]
    pub(super) fn resolve<S: Simd>(mut self, simd: S, pixels: &mut [[u8; 4]]) {
        let stride = self.width + LANES;
        for (row, pixels) in self.samples.chunks_mut(N * stride).zip(pixels.chunks_mut(self.width)) {
            for x in (0..self.width).step_by(LANES).filter(|_| N == 4) {
                let a = load(simd, &row[x..]);
                let b = load(simd, &row[stride + x..]);
                let c = load(simd, &row[2 * stride + x..]);
                let d = load(simd, &row[3 * stride + x..]);
                Pixels::average([a, b, c, d]).pack().store_slice(&mut row[x..x + LANES]);
            }
            pixels.iter_mut().zip(row).for_each(|(pixel, sample)| *pixel = sample.to_le_bytes());
        }
    }
}

#[inline(always)]
fn at<S: Simd>([start, slope]: [f32; 2], steps: f32x8<S>) -> f32x8<S> {
    steps * slope + start
}

#[inline(always)]
fn load<S: Simd>(simd: S, samples: &[u32]) -> Pixels<S> {
    Pixels::unpack(u32x8::from_slice(simd, &samples[..LANES]))
}
