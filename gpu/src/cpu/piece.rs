//! Scan conversion: which pixels a quad covers, and how its texels and colours run across them.

use std::ops::Range;

use fearless_simd::{f64x8, mask64x8, prelude::*, u64x8};

use crate::scene::SceneQuad;

/// How many lines of samples are crossed with an edge at once.
const LINES: usize = 8;

/// One of a quad's triangles, or all of a sprite that is only moved, turned and scaled.
pub(super) struct Piece {
    /// From the top corner down to the bottom one, on either side. The last corner repeats to fill them.
    sides: [[[f64; 2]; 4]; 2],
    pub(super) uv: [Ramp; 2],
    /// `None` where it is the same throughout.
    pub(super) color: Option<[Ramp; 4]>,
}

/// A value that changes linearly over the plane.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    at_origin: f64,
    slope: [f64; 2],
}

impl Piece {
    #[inline(always)]
    pub(super) fn of(quad: &SceneQuad) -> [Option<Self>; 2] {
        // Corners have been rounded, so a parallelogram is one only to within that.
        let is_even = |[a, b, c, d]: [[f32; 2]; 4], slack: f32| {
            (0..2).all(|axis| (a[axis] + c[axis] - b[axis] - d[axis]).abs() <= slack)
        };
        let [a, b, c, _] = quad.corners;
        let is_wide = ((b[0] - a[0]) * (c[1] - b[1]) - (c[0] - b[0]) * (b[1] - a[1])).abs()
            > (0..2).map(|axis| (b[axis] - a[axis]).abs() + (c[axis] - b[axis]).abs()).sum();
        if is_wide
            && is_even(quad.corners, 0.01)
            && is_even(quad.uvs, 0.0)
            && quad.colors == [quad.colors[0]; 4]
        {
            [Self::new(quad, [0, 1, 2, 3]), None]
        } else {
            [Self::new(quad, [0, 1, 2]), Self::new(quad, [0, 2, 3])]
        }
    }

    #[inline(always)]
    fn new<const N: usize>(quad: &SceneQuad, indices: [usize; N]) -> Option<Self> {
        let corners =
            indices.map(|index| [f64::from(quad.corners[index][0]), f64::from(quad.corners[index][1])]);
        let a = corners[0];
        let b = corners[1];
        let c = corners[2];
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        if twice_area == 0.0 {
            return None;
        }
        let ramp = |values: [f64; N]| {
            let to_b = (values[1] - values[0]) / twice_area;
            let to_c = (values[2] - values[0]) / twice_area;
            let slope =
                [to_b * (c[1] - a[1]) - to_c * (b[1] - a[1]), to_c * (b[0] - a[0]) - to_b * (c[0] - a[0])];
            Ramp { at_origin: values[0] - slope[0] * a[0] - slope[1] * a[1], slope }
        };
        let along = |axis: usize| ramp(indices.map(|index| quad.uvs[index][axis].into()));
        let uv = [along(0), along(1)];
        let color = (quad.colors != [quad.colors[0]; 4]).then(|| {
            [0, 1, 2, 3].map(|channel| ramp(indices.map(|index| quad.colors[index][channel].into())))
        });
        let top = (1..N).fold(0, |top, index| if corners[index][1] < corners[top][1] { index } else { top });
        let side = |turn: usize| {
            let mut side = [corners[top]; 4];
            for step in 1..4 {
                let next = corners[(top + turn * step) % N];
                side[step] = if next[1] >= side[step - 1][1] { next } else { side[step - 1] };
            }
            side
        };
        // Far past any real texture, and yet no sum of these overflows.
        uv.iter()
            .all(|ramp| ramp.slope[0].abs() + ramp.slope[1].abs() + ramp.at_origin.abs() < 1e30)
            .then(|| Self { sides: [side(1), side(N - 1)], uv, color })
    }

    /// The heights of its top and its bottom.
    #[inline(always)]
    pub(super) fn heights(&self) -> [f64; 2] {
        [self.sides[0][0][1], self.sides[0][3][1]]
    }

    /// Whether a step to the right is a step of one texel to the right.
    #[inline(always)]
    pub(super) fn is_upright_and_unscaled(&self) -> bool {
        self.uv[0].slope[0] as f32 == 1.0 && self.uv[1].slope[0] as f32 == 0.0
    }
}

/// The columns that a piece covers, for each of `N` lines of samples in each row.
pub(super) struct Spans<const N: usize> {
    /// The first column of each line, and the one after its last.
    ends: [Vec<u64>; 2],
    /// How far across its pixel the sample of each of `LINES` lines lies.
    across: [f64; LINES],
    width: f64,
}

/// Those of one row.
pub(super) struct RowSpans<const N: usize> {
    pub(super) each: [[i32; 2]; N],
    /// The columns in which some sample is covered, and those in which all are.
    pub(super) any: Range<i32>,
    pub(super) all: Range<i32>,
}

impl<const N: usize> Spans<N> {
    pub(super) fn new(pattern: [f64; N], width: usize, most_rows: usize) -> Self {
        let ends = [(); 2].map(|()| vec![0; (most_rows * N).next_multiple_of(LINES)]);
        Self { ends, across: std::array::from_fn(|line| pattern[line % N]), width: width as f64 }
    }

    /// A sample is inside if it is so by counting top and left edges only.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, piece: &Piece, rows: Range<usize>) {
        /// Added to a whole number, this leaves that number in the float's low bits.
        const SHIFT: f64 = (1_u64 << 52) as f64;
        let [top, bottom] = piece.heights();
        let across = f64x8::load_array(simd, self.across);
        let lines = f64x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        let nothing = f64x8::splat(simd, 0.0);
        for line in (0..rows.len() * N).step_by(LINES) {
            let y = (lines + (rows.start * N + line) as f64) * (1.0 / N as f64);
            let is_inside = y.simd_ge(top) & y.simd_lt(bottom);
            let one = is_inside.select(column(&piece.sides[0], y, across), nothing);
            let other = is_inside.select(column(&piece.sides[1], y, across), nothing);
            for (ends, end) in self.ends.iter_mut().zip([one.min(other), one.max(other)]) {
                let bits: u64x8<S> = (end.max(0.0).min(self.width) + SHIFT).bitcast();
                bits.store_slice(&mut ends[line..line + LINES]);
            }
        }
    }

    /// Rows count from the first that was [found](Self::find).
    #[inline(always)]
    pub(super) fn of_row(&self, index: usize) -> RowSpans<N> {
        let starts = &self.ends[0][index * N..][..N];
        let ends = &self.ends[1][index * N..][..N];
        let mut spans =
            RowSpans { each: [[0; 2]; N], any: Range { start: i32::MAX, end: 0 }, all: 0..i32::MAX };
        for line in 0..N {
            let [start, end] = [starts[line] as i32, ends[line] as i32];
            spans.each[line] = [start, end];
            spans.all = spans.all.start.max(start)..spans.all.end.min(end);
            if start < end {
                spans.any = spans.any.start.min(start)..spans.any.end.max(end);
            }
        }
        spans
    }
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

impl Ramp {
    /// The value at a point, and its change for each pixel to the right.
    #[inline(always)]
    pub(super) fn along_row(self, [x, y]: [f64; 2]) -> [f32; 2] {
        [(self.at_origin + self.slope[0] * x + self.slope[1] * y) as f32, self.slope[0] as f32]
    }
}
