//! Scan conversion: which pixels a quad covers, and how its texels and colours run across them.

use crate::scene::SceneQuad;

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

    /// The columns whose sample at (column + `dx`, `y`) is inside, counting top and left edges only.
    ///
    /// Every edge is followed downwards, so the pieces on either side of it find the very same crossing.
    #[inline(always)]
    pub(super) fn span(&self, y: f64, dx: f64, width: i32) -> [i32; 2] {
        let [top, bottom] = self.heights();
        if y < top || y >= bottom {
            return [0; 2];
        }
        let one = column(&self.sides[0], y, dx);
        let other = column(&self.sides[1], y, dx);
        [one.min(other).clamp(0, width), one.max(other).clamp(0, width)]
    }
}

#[inline(always)]
fn column(side: &[[f64; 2]; 4], y: f64, dx: f64) -> i32 {
    let edge = usize::from(y >= side[1][1]) + usize::from(y >= side[2][1]);
    let from = side[edge];
    let to = side[edge + 1];
    (from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]) - dx).ceil() as i32
}

impl Ramp {
    /// The value at a point, and its change for each pixel to the right.
    #[inline(always)]
    pub(super) fn along_row(self, [x, y]: [f64; 2]) -> [f32; 2] {
        [(self.at_origin + self.slope[0] * x + self.slope[1] * y) as f32, self.slope[0] as f32]
    }
}
