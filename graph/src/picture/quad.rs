//! The one thing that is ever drawn.

use kurbo::{Affine, Point, Rect};

use super::{Blend, Color, Texture};

/// A textured quad with four free corners, split into triangles along corners 0–2.
///
/// Two equal corners make a triangle. Quads that share an edge meet with no gap and no overlap.
#[derive(Clone, Debug)]
pub struct Quad {
    /// The corners, in order round the quad.
    pub corners: [Point; 4],
    /// Where in the texture each corner lies.
    pub uvs: [[f32; 2]; 4],
    /// What the texture is multiplied by at each corner.
    pub colors: [Color; 4],
    /// The paint.
    pub texture: Texture,
    /// How it combines with what lies behind it.
    pub blend: Blend,
    /// Where a sprite's (0, 0) lies. The quads of a mesh have none, and are never snapped.
    pub(crate) position: Option<Point>,
}

impl Quad {
    /// A quad that shows all of `texture`, with `corners[0]` at its top left and the rest clockwise.
    pub fn new(texture: Texture, corners: [Point; 4]) -> Self {
        let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        Self { corners, uvs, colors: [Color::WHITE; 4], texture, blend: Blend::Normal, position: None }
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

    /// The corners on a pixel-art canvas whose pixels `to_pixels` leads to.
    ///
    /// A sprite's position moves to the nearest pixel, so that sprites which move together stay together. If
    /// it is upright, its edges then move onto the grid too.
    pub fn snapped(&self, to_pixels: Affine) -> [Point; 4] {
        /// Keeps rounding error from deciding a tie.
        const NUDGE: f64 = 1e-6;
        let corners @ [a, b, c, _] = self.corners.map(|corner| to_pixels * corner);
        let Some(position) = self.position.map(|position| to_pixels * position) else { return corners };
        let to_grid = |point: Point, half: f64| (point + (half, half)).floor() - point;
        let mut shift = to_grid(position, 0.5 + NUDGE);
        if (b.x - a.x).abs().min((b.y - a.y).abs()) < NUDGE {
            shift += to_grid(Rect::from_points(a, c).origin() + shift, 0.5 - NUDGE);
        }
        corners.map(|corner| corner + shift)
    }

    pub(crate) fn placed(&self, transform: Affine, tint: Color, blend: Blend) -> Self {
        Self {
            blend: if self.blend == Blend::Normal { blend } else { self.blend },
            corners: self.corners.map(|corner| transform * corner),
            colors: self.colors.map(|color| color.tinted(tint)),
            position: self.position.map(|position| transform * position),
            ..self.clone()
        }
    }
}
