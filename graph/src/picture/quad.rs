//! The one thing that is ever drawn.

use kurbo::{Affine, Point, Rect};

use super::{Blend, Color, Texture};

/// Keeps rounding error from deciding a tie.
const NUDGE: f64 = 1e-6;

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
    /// Whether a position halfway between two pixels goes left, and up, as it does in a mirror.
    pub(crate) leans_back: [bool; 2],
    /// Whether its far edges snap too, so that it meets its neighbours whatever its size.
    pub(crate) is_tile: bool,
}

impl Quad {
    /// A quad that shows all of `texture`, with `corners[0]` at its top left and the rest clockwise.
    pub fn new(texture: Texture, corners: [Point; 4]) -> Self {
        let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let colors = [Color::WHITE; 4];
        Self {
            corners,
            uvs,
            colors,
            texture,
            blend: Blend::Normal,
            position: None,
            leans_back: [false; 2],
            is_tile: false,
        }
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
    /// it is upright, its edges then move onto the grid too. In a mirror every tie goes the other way, so that the
    /// picture is the exact mirror image.
    pub fn snapped(&self, to_pixels: Affine) -> [Point; 4] {
        let corners @ [a, b, c, _] = self.corners.map(|corner| to_pixels * corner);
        let Some(position) = self.position.map(|position| to_pixels * position) else { return corners };
        let is_upright = (b.x - a.x).abs().min((b.y - a.y).abs()) < NUDGE;
        let is_sideways = (b.x - a.x).abs() < NUDGE;
        let along = |own: f64, position: f64, [start, end]: [f64; 2], leans_back: bool| {
            let shift = to_grid(position, leans_back);
            // An edge undoes its position's tie, so that art which lies on the grid stays there.
            let edge_leans_back =
                if is_halfway(position) || is_sideways { !leans_back } else { start <= end };
            let edge = if self.is_tile { own } else { start.min(end) };
            own + if is_upright { shift + to_grid(edge + shift, edge_leans_back) } else { shift }
        };
        corners.map(|corner| {
            Point::new(
                along(corner.x, position.x, [a.x, c.x], self.leans_back[0]),
                along(corner.y, position.y, [a.y, c.y], self.leans_back[1]),
            )
        })
    }

    /// Whether it shows all of its texture over `frame`, untinted and in no blend mode.
    pub(super) fn is_upright_over(&self, frame: Rect) -> bool {
        let plain = Self::upright(self.texture.clone(), frame);
        (self.corners, self.uvs, self.colors, self.blend)
            == (plain.corners, plain.uvs, plain.colors, plain.blend)
    }

    pub(crate) fn placed(&self, transform: Affine, tint: Color, blend: Blend, leans_back: [bool; 2]) -> Self {
        Self {
            leans_back: [0, 1].map(|axis| self.leans_back[axis] != leans_back[axis]),
            blend: if self.blend == Blend::Normal { blend } else { self.blend },
            corners: self.corners.map(|corner| transform * corner),
            colors: self.colors.map(|color| color.tinted(tint)),
            position: self.position.map(|position| transform * position),
            ..self.clone()
        }
    }
}

/// How far it is to the nearest whole number.
fn to_grid(coordinate: f64, leans_back: bool) -> f64 {
    (coordinate + if leans_back { 0.5 - NUDGE } else { 0.5 + NUDGE }).floor() - coordinate
}

pub(super) fn is_halfway(coordinate: f64) -> bool {
    (coordinate - coordinate.floor() - 0.5).abs() < NUDGE
}
