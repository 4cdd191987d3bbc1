//! Cuts the clear margins off a sprite, so that no pixel of them is shaded.

use flipwire_graph::kurbo::{Affine, Point, Rect};

use crate::scene::{Operator, SceneQuad, Texels, to_subpixel};

/// How far outside what is drawn the cut runs, so that it is clear at every sample of a pixel that it crosses.
const SLACK_TEXELS: f64 = 1.5;

/// `None` if the quad is no plain sprite, or has nothing to lose.
pub(super) fn trimmed(quad: &SceneQuad, texels: &Texels) -> Option<SceneQuad> {
    let [across, down] = texels.drawn?.map(|bounds| bounds.map(f64::from));
    let [width, height] = texels.key.size.map(|side| side as f32);
    let [a, b, c, d] = quad.corners.map(|[x, y]| Point::new(x.into(), y.into()));
    let is_plain = quad.uvs == [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]
        && quad.has_one_color()
        && quad.operator != Operator::Keep
        && (b + (d - a)).distance(c) < 0.01;
    let whole = Rect::new(0.0, 0.0, width.into(), height.into());
    let kept = Rect::new(across[0], down[0], across[1], down[1]).inflate(SLACK_TEXELS, SLACK_TEXELS);
    // Rounding moves a slanting edge a little, which only a clear one can bear.
    let is_upright = a.y == b.y && a.x == d.x && b.x == c.x && d.y == c.y;
    if !is_plain || !(is_upright || whole.contains_rect(kept)) {
        return None;
    }
    let [right, below] = [(b - a) / whole.width(), (d - a) / whole.height()];
    let to_pixels = Affine::new([right.x, right.y, below.x, below.y, a.x, a.y]);
    let to_texels = Some(to_pixels.inverse()).filter(Affine::is_finite)?;
    let Rect { x0, y0, x1, y1 } = kept.intersect(whole);
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(|texel| to_pixels * Point::from(texel));
    let corners = corners.map(|corner| [corner.x, corner.y].map(to_subpixel));
    let uvs =
        corners.map(|[x, y]| to_texels * Point::new(x.into(), y.into())).map(|uv| [uv.x as f32, uv.y as f32]);
    Some(SceneQuad { corners, uvs, ..*quad })
}
