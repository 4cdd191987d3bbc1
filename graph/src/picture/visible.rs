//! The box round what a picture shows, without the clear margins of its art.

use kurbo::{Affine, Rect};

use super::{Content, Paint, Picture, Quad, probe::unit_square_to, union};
use crate::stack;

/// An editor asks in every frame. Past this many quads and groups, the rest go by their bounds.
const MAX_STEPS: usize = 5_000;

impl Picture {
    /// The smallest upright rectangle that holds what shows, once the picture is moved by `transform`. Outlines,
    /// shadows and glows are left out.
    pub fn visible_bounds(&self, transform: Affine) -> Option<Rect> {
        self.visible_within(transform, &mut { MAX_STEPS }).filter(Rect::is_finite)
    }

    fn visible_within(&self, transform: Affine, steps: &mut usize) -> Option<Rect> {
        let part = self.part.as_ref()?;
        let Some(left) = steps.checked_sub(part.content.len()) else {
            return Some(transform.transform_rect_bbox(part.bounds?));
        };
        *steps = left;
        stack::with_room(|| match &part.content {
            Content::Anchor { .. } => None,
            Content::Stack(pictures) => {
                pictures.iter().map(|picture| picture.visible_within(transform, steps)).fold(None, union)
            }
            Content::Placed { tint, .. } if tint.0[3] <= 0.0 => None,
            Content::Placed { picture, transform: own, .. } => {
                picture.visible_within(transform * *own, steps)
            }
            Content::Triangles { points, .. } => points
                .iter()
                .map(|point| Some(Rect::from_origin_size(transform * *point, (0.0, 0.0))))
                .fold(None, union),
            // Vector art is drawn with a clear rim.
            Content::Quads(quads)
                if let [quad] = &quads[..]
                    && let Paint::Drawing(_) = quad.texture.paint() =>
            {
                Some(transform.transform_rect_bbox(part.frame?))
            }
            Content::Quads(quads) => {
                quads.iter().map(|quad| quad.visible_within(transform, steps)).fold(None, union)
            }
        })
    }
}

impl Quad {
    fn visible_within(&self, transform: Affine, steps: &mut usize) -> Option<Rect> {
        let [a, b, c, d] = self.corners.map(|corner| transform * corner);
        let whole = Rect::from_points(a, b).union_pt(c).union_pt(d);
        let Some(mapping) = self.sprite_mapping().map(|mapping| transform * mapping) else {
            return Some(whole);
        };
        let shown = match self.texture.paint() {
            Paint::Image { bitmap, cell, .. } => {
                let part = bitmap.visible_part(*cell)?;
                let [x, y] = part.origin.map(f64::from);
                let from_pixels = mapping * unit_square_to(cell.extent().to_rect()).inverse();
                from_pixels.transform_rect_bbox(Rect::from_origin_size((x, y), part.extent()))
            }
            layer @ Paint::Layer { .. } if !layer.is_filled() => {
                let (content, frame) = layer.shown_layer()?;
                content.visible_within(mapping * unit_square_to(frame).inverse(), steps)?
            }
            _ => whole,
        };
        shown.overlaps(whole).then(|| shown.intersect(whole))
    }
}
