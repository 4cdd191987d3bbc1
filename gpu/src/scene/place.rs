//! Puts one quad on the pixel grid.

use flipwire_graph::{
    Color, Quad,
    kurbo::{Affine, Point, Rect, Vec2},
};

use super::{SceneQuad, Source, Window, clip};
use crate::View;

/// Graphics hardware rounds corners to this fraction of a pixel. Doing so first leaves it no choice.
const SUBPIXELS: f64 = 256.0;
/// Adding and subtracting this rounds to a subpixel, without the library call that `round` makes.
const ROUNDER: f64 = (3_u64 << 51) as f64 / SUBPIXELS;

/// A quad that can be seen, with its corners in pixels.
pub(super) struct Placed<'a> {
    quad: &'a Quad,
    corners: [Point; 4],
    /// At most this many.
    pub(super) seen_pixels: f64,
}

impl<'a> Placed<'a> {
    pub(super) fn new(quad: &'a Quad, view: &View) -> Option<Self> {
        let corners = if view.pixel_art {
            quad.snapped(view.transform)
        } else {
            quad.corners.map(|corner| view.transform * corner)
        };
        let [a, b, c, d] = corners;
        let bounds = Rect::from_points(a, b).union_pt(c).union_pt(d);
        let in_view = bounds.intersect(Rect::new(0.0, 0.0, view.size[0].into(), view.size[1].into())).area();
        let seen_pixels = in_view.min(((b - a).cross(c - a).abs() + (c - a).cross(d - a).abs()) / 2.0);
        let is_visible =
            corners.iter().all(|corner| (corner.x as f32).is_finite() && (corner.y as f32).is_finite())
                && in_view > 0.0
                && quad.colors.iter().any(|color| color.0[3] > 0.0);
        is_visible.then_some(Self { quad, corners, seen_pixels })
    }

    /// How many pixels the whole texture would span along its u and its v, at this quad's scale.
    pub(super) fn texture_extent(&self) -> [f64; 2] {
        let uv = |corner: usize| Vec2::new(self.quad.uvs[corner][0].into(), self.quad.uvs[corner][1].into());
        let extent_of = |[b, c]: [usize; 2]| {
            let along_b = self.corners[b] - self.corners[0];
            let along_c = self.corners[c] - self.corners[0];
            let uv_b = uv(b) - uv(0);
            let uv_c = uv(c) - uv(0);
            let area = uv_b.cross(uv_c);
            let spans = [along_b * uv_c.y - along_c * uv_b.y, along_c * uv_b.x - along_b * uv_c.x];
            (area != 0.0).then(|| spans.map(|span| span.hypot2().sqrt() / area.abs()))
        };
        let extents = [[1, 2], [2, 3]].into_iter().filter_map(extent_of);
        // UVs with no area pick out one point or line of the texture, which is then needed in full detail.
        extents.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]).unwrap_or([f64::INFINITY; 2])
    }

    /// Holds the UVs that lie in view. It is all of them unless the quad is a parallelogram that shows them all.
    pub(super) fn seen_uvs(&self, view: &View) -> Rect {
        let [a, b, c, d] = self.corners;
        let all = Rect::new(0.0, 0.0, 1.0, 1.0);
        let is_plain = self.quad.uvs == [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            && (b + (d - a)).distance(c) < 1e-3;
        let to_uv = Affine::new([b.x - a.x, b.y - a.y, d.x - a.x, d.y - a.y, a.x, a.y]).inverse();
        let seen = to_uv.transform_rect_bbox(Rect::new(0.0, 0.0, view.size[0].into(), view.size[1].into()));
        if is_plain && seen.is_finite() { seen.intersect(all) } else { all }
    }

    /// Adds the quad to a pass, or its part in view if it reaches very far.
    pub(super) fn finish(&self, view: &View, (source, window): (Source, Window), quads: &mut Vec<SceneQuad>) {
        let mut add = |corners: [Point; 4], uvs: [[f32; 2]; 4], colors: [[u8; 4]; 4]| {
            let texel = |uv: [f32; 2]| {
                [0, 1].map(|axis| {
                    (uv[axis] * window.whole[axis] as f32 - window.origin[axis] as f32) * window.density[axis]
                })
            };
            let corners = corners.map(|corner| [corner.x, corner.y].map(to_subpixel));
            quads.push(SceneQuad {
                corners,
                uvs: uvs.map(texel),
                colors,
                source,
                operator: self.quad.blend.into(),
            });
        };
        let colors = match self.quad.colors {
            [first, ..] if self.quad.colors == [first; 4] => [premultiplied_bytes(first); 4],
            colors => colors.map(premultiplied_bytes),
        };
        if self.corners.iter().all(|corner| corner.x.abs().max(corner.y.abs()) < clip::FAR_PIXELS) {
            return add(self.corners, self.quad.uvs, colors);
        }
        let vertices = std::array::from_fn(|index| {
            let Point { x, y } = self.corners[index];
            let [u, v] = self.quad.uvs[index].map(f64::from);
            let [r, g, b, a] = colors[index].map(f64::from);
            [x, y, u, v, r, g, b, a]
        });
        for part in clip::inside(Rect::new(0.0, 0.0, view.size[0].into(), view.size[1].into()), vertices) {
            add(
                part.map(|[x, y, ..]| Point::new(x, y)),
                part.map(|[_, _, u, v, ..]| [u as f32, v as f32]),
                part.map(|[.., r, g, b, a]| [r, g, b, a].map(|level| level.round() as u8)),
            );
        }
    }
}

pub(crate) fn to_subpixel(coordinate: f64) -> f32 {
    (coordinate + ROUNDER - ROUNDER) as f32
}

pub(super) fn premultiplied_bytes(color: Color) -> [u8; 4] {
    color.premultiplied().map(|channel| (channel * 255.0 + 0.5) as u8)
}
