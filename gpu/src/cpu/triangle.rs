//! Scan conversion.

use std::ops::Range;

use super::shade::{self, Surface};
use crate::scene::{Operator, SceneQuad, Source};

/// Some rows of an image, with `N` samples in each pixel.
pub(super) struct Band<const N: usize> {
    samples: Vec<[[u8; 4]; N]>,
    width: usize,
    rows: Range<usize>,
    pattern: [[f64; 2]; N],
}

impl<const N: usize> Band<N> {
    /// Draws the quads over `pixels`, which are whole rows from `first_row` on.
    pub(super) fn draw<'a>(
        pixels: &mut [[u8; 4]],
        width: usize,
        first_row: usize,
        pattern: [[f64; 2]; N],
        quads: &[SceneQuad],
        surface: impl Fn(Source) -> Surface<'a>,
    ) {
        let rows = first_row..first_row + pixels.len() / width;
        let (top, bottom) = (rows.start as f32, rows.end as f32);
        let mut band =
            Self { samples: pixels.iter().map(|pixel| [*pixel; N]).collect(), width, rows, pattern };
        for quad in quads {
            if quad.corners.iter().any(|[_, y]| *y > top) && quad.corners.iter().any(|[_, y]| *y < bottom) {
                band.fill(quad, [0, 1, 2], surface(quad.source));
                band.fill(quad, [0, 2, 3], surface(quad.source));
            }
        }
        for (pixel, samples) in pixels.iter_mut().zip(band.samples) {
            *pixel = shade::average(samples);
        }
    }

    /// Shades each touched pixel once, at its centre, and blends that into the samples that are covered.
    fn fill(&mut self, quad: &SceneQuad, indices: [usize; 3], surface: Surface<'_>) {
        let Some(triangle) = Triangle::new(indices.map(|index| quad.corners[index].map(f64::from))) else {
            return;
        };
        let uv = [0, 1].map(|axis| triangle.ramp(indices.map(|index| quad.uvs[index][axis].into())));
        let is_untinted = quad.colors == [[u8::MAX; 4]; 4];
        let color = [0, 1, 2, 3]
            .map(|c| triangle.ramp(indices.map(|index| f64::from(quad.colors[index][c]) / 255.0)));

        let [top, _, bottom] = triangle.by_height.map(|[_, y]| y);
        for y in (top as usize).max(self.rows.start)..(bottom.ceil() as usize).min(self.rows.end) {
            let spans = self.pattern.map(|[dx, dy]| triangle.span(y as f64 + dy, dx, self.width));
            let touched = spans.iter().filter(|span| !span.is_empty());
            let Some(touched) = touched.cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else {
                continue;
            };
            let first = [touched.start as f64 + 0.5, y as f64 + 0.5];
            let (uv, color) = (uv.map(|ramp| ramp.along_row(first)), color.map(|ramp| ramp.along_row(first)));

            let row = &mut self.samples[(y - self.rows.start) * self.width..][touched.clone()];
            for (step, (samples, x)) in (0_u16..).zip(row.iter_mut().zip(touched)) {
                let at = |[start, slope]: [f32; 2]| start + slope * f32::from(step);
                let texel = if N == 1 { surface.nearest(uv.map(at)) } else { surface.bilinear(uv.map(at)) };
                if texel == [0; 4] && quad.operator != Operator::Keep {
                    continue;
                }
                let source = if is_untinted { texel } else { shade::tinted(texel, color.map(at)) };
                for (sample, span) in samples.iter_mut().zip(&spans) {
                    if span.contains(&x) {
                        *sample = shade::blended(quad.operator, source, *sample);
                    }
                }
            }
        }
    }
}

struct Triangle {
    corners: [[f64; 2]; 3],
    by_height: [[f64; 2]; 3],
    twice_area: f64,
}

/// A value that changes linearly over the plane.
#[derive(Clone, Copy)]
struct Ramp {
    origin: [f64; 2],
    value: f64,
    slope: [f64; 2],
}

impl Triangle {
    fn new(corners @ [a, b, c]: [[f64; 2]; 3]) -> Option<Self> {
        let twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        let mut by_height = corners;
        by_height.sort_by(|a, b| a[1].total_cmp(&b[1]));
        (twice_area != 0.0).then_some(Self { corners, by_height, twice_area })
    }

    fn ramp(&self, [at_a, at_b, at_c]: [f64; 3]) -> Ramp {
        let [a, b, c] = self.corners;
        let (to_b, to_c) = (at_b - at_a, at_c - at_a);
        let slope =
            [to_b * (c[1] - a[1]) - to_c * (b[1] - a[1]), to_c * (b[0] - a[0]) - to_b * (c[0] - a[0])];
        Ramp { origin: a, value: at_a, slope: slope.map(|slope| slope / self.twice_area) }
    }

    /// The columns whose sample at (column + `dx`, `y`) is inside, counting top and left edges only.
    ///
    /// Every edge is followed downwards, so the triangles on either side of it find the very same crossing.
    fn span(&self, y: f64, dx: f64, width: usize) -> Range<usize> {
        let [top, middle, bottom] = self.by_height;
        if y < top[1] || y >= bottom[1] {
            return 0..0;
        }
        let column = |from: [f64; 2], to: [f64; 2]| {
            let x = from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]);
            ((x - dx).ceil() as usize).min(width)
        };
        let (long, short) =
            (column(top, bottom), if y < middle[1] { column(top, middle) } else { column(middle, bottom) });
        long.min(short)..long.max(short)
    }
}

impl Ramp {
    /// The value at a point, and its change for each pixel to the right.
    fn along_row(self, [x, y]: [f64; 2]) -> [f32; 2] {
        let value = self.value + self.slope[0] * (x - self.origin[0]) + self.slope[1] * (y - self.origin[1]);
        [value as f32, self.slope[0] as f32]
    }
}
