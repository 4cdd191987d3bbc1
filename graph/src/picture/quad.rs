//! The one thing that is ever drawn.

use kurbo::{Affine, Point, Rect};

use super::{Color, Texture};

/// A textured quad with four free corners, split into triangles along corners 0–2.
///
/// Two equal corners make a triangle. Quads that share an edge meet with no gap and no overlap.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quad {
    /// The corners, in order round the quad.
    pub corners: [Point; 4],
    /// Where in the texture each corner lies.
    pub uvs: [[f32; 2]; 4],
    /// What the texture is multiplied by at each corner.
    pub colors: [Color; 4],
    /// The paint.
    pub texture: Texture,
    /// For a sprite, the point that a pixel-art canvas moves onto its grid. The quads of a mesh have none.
    pub snap_point: Option<Point>,
}

impl Quad {
    /// A quad that shows all of `texture`, with `corners[0]` at its top left and the rest clockwise.
    pub fn new(texture: Texture, corners: [Point; 4]) -> Self {
        let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        Self { corners, uvs, colors: [Color::WHITE; 4], texture, snap_point: None }
    }

    /// An upright quad that shows all of `texture`.
    pub fn upright(texture: Texture, Rect { x0, y0, x1, y1 }: Rect) -> Self {
        Self::new(texture, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from))
    }

    /// The smallest upright rectangle that holds the quad.
    pub fn bounds(&self) -> Rect {
        let [a, b, c, d] = self.corners;
        Rect::from_points(a, b).union_pt(c).union_pt(d)
    }

    pub(crate) fn placed(&self, transform: Affine, tint: Color) -> Self {
        let mut quad = Self {
            corners: self.corners.map(|corner| transform * corner),
            colors: self.colors.map(|color| color.tinted(tint)),
            ..self.clone()
        };
        quad.snap_point = self.snap_point.map(|point| {
            let [a, b, c, d, x, y] = transform.as_coeffs();
            let is_upright = b.abs().max(c.abs()) < 1e-9 || a.abs().max(d.abs()) < 1e-9;
            // An upright sprite's edges belong on the grid. A turning one snaps as it would if it were
            // upright, so that it does not wobble about its pivot.
            if is_upright { quad.bounds().origin() } else { point + kurbo::Vec2::new(x, y) }
        });
        quad
    }
}
