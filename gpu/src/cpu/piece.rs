//! The convex parts of a quad, and how its texels and colours run across them.

use fearless_simd::{f32x16, prelude::*};

use super::block::{self, SIDE};
use crate::scene::SceneQuad;

/// One of a quad's triangles, or all of a sprite that is only moved, turned and scaled.
pub(super) struct Piece {
    /// From the top corner down to the bottom one, on either side. The last corner repeats to fill them.
    pub(super) sides: [[[f64; 2]; 4]; 2],
    pub(super) uv: [Ramp; 2],
    /// `None` where it is the same throughout.
    pub(super) color: Option<[Ramp; 4]>,
}

/// A value that changes linearly over the plane.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    at_origin: f64,
    /// Its change for a pixel to the right, and for one down.
    pub(super) slope: [f64; 2],
}

/// Three corners, which give any value a [`Ramp`].
struct Triangle {
    first: [f64; 2],
    to_second: [f64; 2],
    to_third: [f64; 2],
    twice_area: f64,
}

impl Piece {
    /// The corners of each piece of a quad, in order round it.
    #[inline(always)]
    pub(super) fn cuts(quad: &SceneQuad) -> &'static [[usize; 4]] {
        // Corners have been rounded, so a parallelogram is one only to within that.
        let is_even = |[a, b, c, d]: [[f32; 2]; 4], slack: f32| {
            (0..2).all(|axis| (a[axis] + c[axis] - b[axis] - d[axis]).abs() <= slack)
        };
        let [a, b, c, _] = quad.corners;
        let is_wide = ((b[0] - a[0]) * (c[1] - b[1]) - (c[0] - b[0]) * (b[1] - a[1])).abs()
            > (0..2).map(|axis| (b[axis] - a[axis]).abs() + (c[axis] - b[axis]).abs()).sum();
        if is_wide && is_even(quad.corners, 0.01) && is_even(quad.uvs, 0.0) && quad.has_one_color() {
            &[[0, 1, 2, 3]]
        } else {
            &[[0, 1, 2, 2], [0, 2, 3, 3]]
        }
    }

    /// `None` if it has no area.
    #[inline(always)]
    pub(super) fn new(quad: &SceneQuad, [a, b, c, d]: [usize; 4]) -> Option<Self> {
        let corner = |index: usize| [f64::from(quad.corners[index][0]), f64::from(quad.corners[index][1])];
        let corners = [corner(a), corner(b), corner(c), corner(d)];
        let triangle = Triangle::new(corners)?;
        let along = |axis: usize| triangle.ramp([quad.uvs[a][axis], quad.uvs[b][axis], quad.uvs[c][axis]]);
        let uv = [along(0), along(1)];
        let color = (!quad.has_one_color()).then(|| {
            std::array::from_fn(|channel| triangle.ramp([a, b, c].map(|at| quad.colors[at][channel].into())))
        });
        let mut top = 0;
        for index in 1..4 {
            top = std::hint::select_unpredictable(corners[index][1] < corners[top][1], index, top);
        }
        let sides = [side(&corners, top, 1), side(&corners, top, 3)];
        // Far past any real texture, and yet no sum of these overflows.
        uv.iter()
            .all(|ramp| ramp.slope[0].abs() + ramp.slope[1].abs() + ramp.at_origin.abs() < 1e30)
            .then_some(Self { sides, uv, color })
    }

    /// The heights of its top and its bottom.
    #[inline(always)]
    pub(super) fn heights(&self) -> [f64; 2] {
        [self.sides[0][0][1], self.sides[0][3][1]]
    }

    /// Whether a step of a pixel is a step of a texel the same way.
    #[inline(always)]
    pub(super) fn is_upright_and_unscaled(&self) -> bool {
        let [u, v] = &self.uv;
        [u.slope[0] as f32, u.slope[1] as f32, v.slope[0] as f32, v.slope[1] as f32] == [1.0, 0.0, 0.0, 1.0]
    }
}

/// Goes round from the top corner, `turn` corners at a time, for as long as that leads down.
#[inline(always)]
fn side(corners: &[[f64; 2]; 4], top: usize, turn: usize) -> [[f64; 2]; 4] {
    let mut side = [corners[top]; 4];
    for step in 1..4 {
        let next = corners[(top + turn * step) % 4];
        side[step] = std::hint::select_unpredictable(next[1] >= side[step - 1][1], next, side[step - 1]);
    }
    side
}

impl Triangle {
    #[inline(always)]
    fn new([first, second, third, _]: [[f64; 2]; 4]) -> Option<Self> {
        let to_second = [second[0] - first[0], second[1] - first[1]];
        let to_third = [third[0] - first[0], third[1] - first[1]];
        let twice_area = to_second[0] * to_third[1] - to_third[0] * to_second[1];
        (twice_area != 0.0).then_some(Self { first, to_second, to_third, twice_area })
    }

    #[inline(always)]
    fn ramp(&self, [first, second, third]: [f32; 3]) -> Ramp {
        let first = f64::from(first);
        let second = (f64::from(second) - first) / self.twice_area;
        let third = (f64::from(third) - first) / self.twice_area;
        let slope = [
            second * self.to_third[1] - third * self.to_second[1],
            third * self.to_second[0] - second * self.to_third[0],
        ];
        Ramp { at_origin: first - slope[0] * self.first[0] - slope[1] * self.first[1], slope }
    }
}

impl Ramp {
    /// The value at the centre of a pixel.
    #[inline(always)]
    pub(super) fn at(self, [x, y]: [i32; 2]) -> f32 {
        (self.at_origin + self.slope[0] * (f64::from(x) + 0.5) + self.slope[1] * (f64::from(y) + 0.5)) as f32
    }

    /// The values in the block whose first pixel is this one.
    #[inline(always)]
    pub(super) fn in_block<S: Simd>(self, simd: S, first: [i32; 2]) -> f32x16<S> {
        let columns: f32x16<S> = block::columns(simd).to_float();
        let rows: f32x16<S> = block::by_row(simd, [0, 1, 2, 3]).to_float();
        columns * self.slope[0] as f32 + rows * self.slope[1] as f32 + self.at(first)
    }

    /// Leaves out the columns at either end of a row of blocks, where it lies outside `bounds`.
    #[inline(always)]
    pub(super) fn within(self, [start, end]: [i32; 2], y: i32, [low, high]: [f32; 2]) -> [i32; 2] {
        let first = self.at([start, y]);
        let slope = self.slope[0] as f32;
        let lower_rows = self.slope[1] as f32 * (SIDE - 1) as f32;
        let low = low - lower_rows.max(0.0);
        let high = high - lower_rows.min(0.0);
        if slope == 0.0 {
            return if (low..=high).contains(&first) { [start, end] } else { [0, 0] };
        }
        let one = start as f32 + (low - first) / slope;
        let other = start as f32 + (high - first) / slope;
        [start.max((one.min(other) - 1.0) as i32), end.min((one.max(other) + 2.0) as i32)]
    }
}
