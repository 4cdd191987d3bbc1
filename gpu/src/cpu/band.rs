//! Draws quads into the rows that one thread has.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::{
    BAND_ROWS,
    piece::{Piece, Ramp, RowSpans, Spans},
    samples::Samples,
    shade::{Channels, LANES, Pixels, Surface, Taps},
};
use crate::scene::{Operator, SceneQuad};

/// How many strokes go through each step together.
const BATCH: usize = 64;
const STEPS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Some rows of an image, with `N` samples in each pixel. A thread uses one for band after band.
pub(super) struct Band<const N: usize> {
    samples: Samples<N>,
    spans: Spans<N>,
    lines: Vec<Line<N>>,
    strokes: Vec<Stroke>,
    batch: Box<Batch>,
    width: usize,
    rows: Range<usize>,
    is_nearest: bool,
}

/// One row of the piece in hand.
struct Line<const N: usize> {
    y: usize,
    spans: RowSpans<N>,
    /// The texture's coordinates at its first column, and their change for each pixel to the right.
    u: [f32; 2],
    v: [f32; 2],
}

/// `LANES` pixels of a [`Line`].
#[derive(Clone, Copy)]
struct Stroke {
    row: u32,
    x: i32,
}

/// What the steps of drawing pass on. Each is a short loop of its own, so that a processor overlaps many strokes.
#[repr(align(64))]
struct Batch {
    taps: [Taps; BATCH],
    texels: [Channels; BATCH],
}

impl<const N: usize> Band<N> {
    /// `pattern` says how far across its pixel each sample lies. They are evenly spread from top to bottom.
    pub(super) fn new(width: usize, pattern: [f64; N], is_nearest: bool) -> Self {
        let spans = Spans::new(pattern, width, BAND_ROWS);
        let batch = Box::new(Batch { taps: [Taps::default(); BATCH], texels: [Channels::default(); BATCH] });
        Self {
            samples: Samples::new(width, BAND_ROWS),
            spans,
            lines: Vec::new(),
            strokes: Vec::new(),
            batch,
            width,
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
        let tint = Pixels::unpack(u32x8::splat(simd, u32::from_le_bytes(quad.colors[0])));
        self.list_strokes(simd, piece, surface.drawn.filter(|_| operator != Operator::Keep));
        for strokes in self.strokes.chunks(BATCH) {
            self.batch.read(simd, strokes, &self.lines, (piece, surface), self.is_nearest);
            for (stroke, texels) in strokes.iter().zip(&mut self.batch.texels) {
                let line = &self.lines[stroke.row as usize];
                let color = match &piece.color {
                    Some(ramps) if !IS_PLAIN => line.color(simd, ramps, stroke.x),
                    _ => tint,
                };
                *texels = Pixels::load(simd, texels).times(color).channels();
            }
            for (&Stroke { row, x }, source) in strokes.iter().zip(&self.batch.texels) {
                let Line { y, spans, .. } = &self.lines[row as usize];
                let columns = i32x8::load_array(simd, STEPS) + x;
                let mut is_covered = [columns.simd_lt(0); N];
                for (is_covered, [from, to]) in is_covered.iter_mut().zip(spans.each) {
                    *is_covered = columns.simd_ge(from) & columns.simd_lt(to);
                }
                let is_whole = (spans.all.start <= x) & (x + LANES as i32 <= spans.all.end);
                let source = (Pixels::load(simd, source), operator);
                self.samples.row(y - self.rows.start).blend(x as usize, source, is_covered, is_whole);
            }
        }
    }

    #[inline(always)]
    fn list_strokes<S: Simd>(&mut self, simd: S, piece: &Piece, drawn: Option<[[f32; 2]; 2]>) {
        /// This many strokes are written for every row, and those that it does not need are taken back.
        const USUAL_STROKES: usize = 4;
        let [top, bottom] = piece.heights();
        let rows = (top as usize).max(self.rows.start)..(bottom.ceil() as usize).min(self.rows.end);
        self.spans.find(simd, piece, rows.clone());
        self.lines.clear();
        self.strokes.clear();
        for (row, y) in rows.enumerate() {
            let spans = self.spans.of_row(row);
            let Range { start, end } = spans.any;
            let u = piece.uv[0].along_row(centre(start, y));
            let v = piece.uv[1].along_row(centre(start, y));
            let columns = match drawn {
                Some([across, down]) => within(within(start..end, start, u, across), start, v, down),
                None => start..end,
            };
            let stroke = |index: usize| Stroke {
                row: row as u32,
                x: columns.start.wrapping_add((index * LANES) as i32),
            };
            let count = (columns.end.saturating_sub(columns.start).max(0) as usize).div_ceil(LANES);
            let listed = self.strokes.len() + count;
            self.strokes.extend_from_slice(&std::array::from_fn::<_, USUAL_STROKES, _>(stroke));
            if count > USUAL_STROKES {
                self.strokes.extend((USUAL_STROKES..count).map(stroke));
            }
            self.strokes.truncate(listed);
            self.lines.push(Line { y, spans, u, v });
        }
    }

    #[inline(always)]
    pub(super) fn resolve<S: Simd>(&mut self, simd: S, pixels: &mut [[u8; 4]]) {
        for (index, pixels) in pixels.chunks_mut(self.width).enumerate() {
            self.samples.row(index).resolve(simd, pixels);
        }
    }
}

impl<const N: usize> Line<N> {
    /// How far the pixels from `x` lie from its first column.
    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, x: i32) -> f32x8<S> {
        (i32x8::load_array(simd, STEPS) + (x - self.spans.any.start)).to_float()
    }

    #[inline(always)]
    fn color<S: Simd>(&self, simd: S, [r, g, b, a]: &[Ramp; 4], x: i32) -> Pixels<S> {
        let first = centre(self.spans.any.start, self.y);
        let along = self.along(simd, x);
        Pixels::of_levels([
            at(r.along_row(first), along),
            at(g.along_row(first), along),
            at(b.along_row(first), along),
            at(a.along_row(first), along),
        ])
    }
}

impl Batch {
    #[inline(always)]
    fn read<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        strokes: &[Stroke],
        lines: &[Line<N>],
        (piece, surface): (&Piece, Surface<'_>),
        is_nearest: bool,
    ) {
        let texels = &mut self.texels[..strokes.len()];
        if let Some(texel) = surface.only() {
            return texels.fill(Pixels::unpack(u32x8::splat(simd, texel)).channels());
        }
        let is_unscaled = piece.is_upright_and_unscaled();
        if is_unscaled || is_nearest {
            for (&Stroke { row, x }, texels) in strokes.iter().zip(texels) {
                let line @ &Line { u, v, .. } = &lines[row as usize];
                let along = line.along(simd, x);
                let first = [u[0] + (x - line.spans.any.start) as f32, v[0]];
                let pixels = if is_unscaled && let Some(pixels) = surface.run(simd, first, is_nearest) {
                    pixels
                } else if is_nearest {
                    Pixels::unpack(surface.nearest(at(u, along), at(v, along)))
                } else {
                    surface.bilinear(simd, &surface.taps(at(u, along), at(v, along)))
                };
                *texels = pixels.channels();
            }
            return;
        }
        for (&Stroke { row, x }, taps) in strokes.iter().zip(&mut self.taps) {
            let line = &lines[row as usize];
            let along = line.along(simd, x);
            *taps = surface.taps(at(line.u, along), at(line.v, along));
        }
        for (taps, texels) in self.taps.iter().zip(texels) {
            *texels = surface.bilinear(simd, taps).channels();
        }
    }
}

#[inline(always)]
fn centre(x: i32, y: usize) -> [f64; 2] {
    [f64::from(x) + 0.5, f64::from(y as u32) + 0.5]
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
