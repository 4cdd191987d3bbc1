//! Scan conversion: which samples a piece covers.

use std::ops::Range;

use fearless_simd::{f64x8, i32x4, i32x16, i64x8, mask32x16, mask64x8, prelude::*};

use super::{
    block::{self, LANES, SIDE},
    piece::Piece,
};

/// The columns that a piece covers, for each of `N` lines of samples in each row.
pub(super) struct Spans<const N: usize> {
    /// The first column of each line, and the one after its last.
    starts: Vec<i32>,
    ends: Vec<i32>,
    /// How far across its pixel the sample of each of eight lines lies.
    across: [f64; 8],
    width: f64,
}

/// What a piece covers of a row of blocks.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Coverage<const N: usize> {
    /// For each sample, the start and the end of each lane's span, less the lane's column.
    spans: [[[i32; LANES]; 2]; N],
}

/// The columns of a row of blocks in which some sample is covered, and those in which all are.
pub(super) struct Reach {
    pub(super) any: Range<i32>,
    pub(super) all: Range<i32>,
}

impl<const N: usize> Spans<N> {
    /// `pattern` says how far across its pixel each sample lies. They are evenly spread from top to bottom.
    pub(super) fn new(pattern: [f64; N], width: usize, most_rows: usize) -> Self {
        let lines = (most_rows * N).next_multiple_of(LANES);
        Self {
            starts: vec![0; lines],
            ends: vec![0; lines],
            across: std::array::from_fn(|line| pattern[line % N]),
            width: width as f64,
        }
    }

    /// A sample is inside if it is so by counting top and left edges only.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, piece: &Piece, rows: Range<usize>) {
        for line in (0..rows.len() * N).step_by(LANES) {
            let first = (rows.start * N + line) as u32;
            let [upper_starts, upper_ends] = self.eight_lines(simd, piece, first);
            let [lower_starts, lower_ends] = self.eight_lines(simd, piece, first + 8);
            upper_starts.narrow(lower_starts).store_slice(&mut self.starts[line..line + LANES]);
            upper_ends.narrow(lower_ends).store_slice(&mut self.ends[line..line + LANES]);
        }
    }

    /// A line that misses the piece starts at the right edge and ends at the left.
    #[inline(always)]
    fn eight_lines<S: Simd>(&self, simd: S, piece: &Piece, first: u32) -> [i64x8<S>; 2] {
        /// Added to a whole number, this leaves that number in the float's low bits.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        let [top, bottom] = piece.heights();
        let across = f64x8::load_array(simd, self.across);
        let lines = f64x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        let y = (lines + f64::from(first)) * (1.0 / N as f64);
        let is_inside = y.simd_ge(top) & y.simd_lt(bottom);
        let one = column(&piece.sides[0], y, across);
        let other = column(&piece.sides[1], y, across);
        let start = is_inside.select(one.min(other), f64x8::splat(simd, self.width));
        let end = is_inside.select(one.max(other), f64x8::splat(simd, 0.0));
        [(start.max(0.0).min(self.width) + SHIFT).bitcast(), (end.max(0.0).min(self.width) + SHIFT).bitcast()]
    }

    /// Rows of blocks count from the first that was [found](Self::find).
    #[inline(always)]
    pub(super) fn of_blocks<S: Simd>(&self, simd: S, index: usize, coverage: &mut Coverage<N>) -> Reach {
        let starts = &self.starts[index * SIDE * N..][..SIDE * N];
        let ends = &self.ends[index * SIDE * N..][..SIDE * N];
        for (sample, span) in coverage.spans.iter_mut().enumerate() {
            for (lanes, lines) in span.iter_mut().zip([starts, ends]) {
                let rows = [lines[sample], lines[N + sample], lines[2 * N + sample], lines[3 * N + sample]];
                *lanes = (block::by_row(simd, rows) - block::columns(simd)).to_array();
            }
        }
        let [first_start, last_start] = extremes(simd, starts);
        let [first_end, last_end] = extremes(simd, ends);
        Reach { any: first_start..last_end, all: last_start..first_end }
    }
}

impl<const N: usize> Coverage<N> {
    pub(super) const NONE: Self = Self { spans: [[[0; LANES]; 2]; N] };

    /// For each sample, the lanes that are covered in the block whose first column is `x`.
    #[inline(always)]
    pub(super) fn at<S: Simd>(&self, simd: S, x: i32) -> [mask32x16<S>; N] {
        let mut masks = [mask32x16::splat(simd, false); N];
        for (mask, [start, end]) in masks.iter_mut().zip(&self.spans) {
            *mask = i32x16::load_array(simd, *start).simd_le(x) & i32x16::load_array(simd, *end).simd_gt(x);
        }
        masks
    }
}

#[inline(always)]
fn extremes<S: Simd>(simd: S, columns: &[i32]) -> [i32; 2] {
    let mut least = i32x4::splat(simd, i32::MAX);
    let mut most = i32x4::splat(simd, 0);
    for four in columns.as_chunks().0 {
        least = least.min(i32x4::load_array(simd, *four));
        most = most.max(i32x4::load_array(simd, *four));
    }
    [least.reduce_min(), most.reduce_max()]
}

/// Every edge is followed downwards, so the pieces on either side of it find the very same crossing.
#[inline(always)]
fn column<S: Simd>(side: &[[f64; 2]; 4], y: f64x8<S>, across: f64x8<S>) -> f64x8<S> {
    let [a, b, c, d] = *side;
    let is_past = [y.simd_ge(b[1]), y.simd_ge(c[1])];
    let from_x = of_edge(y.simd, is_past, [a[0], b[0], c[0]]);
    let from_y = of_edge(y.simd, is_past, [a[1], b[1], c[1]]);
    let run = of_edge(y.simd, is_past, [b[0] - a[0], c[0] - b[0], d[0] - c[0]]);
    let drop = of_edge(y.simd, is_past, [b[1] - a[1], c[1] - b[1], d[1] - c[1]]);
    (from_x + (y - from_y) * run / drop - across).ceil()
}

/// For each line, the value of the edge that it crosses.
#[inline(always)]
fn of_edge<S: Simd>(simd: S, is_past: [mask64x8<S>; 2], [first, second, third]: [f64; 3]) -> f64x8<S> {
    let upper = is_past[0].select(f64x8::splat(simd, second), f64x8::splat(simd, first));
    is_past[1].select(f64x8::splat(simd, third), upper)
}
