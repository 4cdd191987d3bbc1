//! Triangles that share their points, as a bent part's do. They become quads only when they are drawn.

use std::{borrow::Cow, sync::Arc};

use kurbo::{Affine, Point, Rect, Vec2};

use super::{
    Blend, Content, DrawList, Part, Picture, Quad, Texture, anchor::carries_anchors, probe::unit_square_to,
};

/// How far outside its sprite a point may lie, in pixels, as a mesh's points are rounded when they are saved.
const SLACK_PX: f64 = 0.02;

/// A picture that is cut into triangles.
#[derive(Debug)]
pub(crate) struct Surface {
    /// What each triangle is, but for its corners and its UVs.
    model: Quad,
    uvs: Vec<[f32; 2]>,
    triangles: Arc<[[u32; 3]]>,
}

impl Surface {
    /// Each point shows the part of `art` that lies there. A lone sprite that holds them all is used as it is, and any
    /// other art is drawn into a layer.
    pub(crate) fn of(art: &Picture, points: &[Point], triangles: Arc<[[u32; 3]]>) -> Self {
        let (model, from_uvs) = Self::model_of(art, points);
        let to_uvs = from_uvs.inverse();
        let uvs = points.iter().map(|point| to_uvs * *point).map(|uv| [uv.x as f32, uv.y as f32]).collect();
        Self { model, uvs, triangles }
    }

    /// The one quad that such a surface is cut from.
    pub(crate) fn uncut(art: &Picture, points: &[Point]) -> Picture {
        Picture::mesh_in(vec![Self::model_of(art, points).0], None)
    }

    /// With the map from its UVs to the picture.
    fn model_of(art: &Picture, points: &[Point]) -> (Quad, Affine) {
        let holds_all = |(axes, own): (Affine, Rect)| {
            let to_own = axes.inverse();
            points.iter().all(|point| own.inflate(SLACK_PX, SLACK_PX).contains(to_own * *point))
        };
        let sprite = art.lone_sprite().filter(|_| art.sprite_axes().is_some_and(holds_all));
        let (model, from_uvs) = sprite.unwrap_or_else(|| {
            let frame = bounds_of(points).unwrap_or_default().expand();
            let layer = Quad::upright(Texture::layer(art.clone(), frame), frame);
            (Quad { blend: art.shared_blend(), ..layer }, unit_square_to(frame))
        });
        (Quad { position: None, is_tile: false, ..model }, from_uvs)
    }

    pub(super) fn len(&self) -> usize {
        self.triangles.len()
    }

    /// The triangles, with their corners where `transform` takes `points`. `place` gives what else they share.
    pub(super) fn quads<'a>(
        &'a self,
        points: &'a [Point],
        transform: Affine,
        place: impl FnOnce(&Quad) -> Quad,
    ) -> impl Iterator<Item = Quad> + 'a {
        let model = place(&self.model);
        self.triangles.iter().map(move |corners| {
            let [a, b, c] = corners.map(|corner| transform * points[corner as usize]);
            let [uv_a, uv_b, uv_c] = corners.map(|corner| self.uvs[corner as usize]);
            Quad { corners: [a, b, c, c], uvs: [uv_a, uv_b, uv_c, uv_c], ..model.clone() }
        })
    }
}

impl Content {
    /// Its own quads, for work that is not done in every frame.
    pub(super) fn quads(&self) -> Cow<'_, [Quad]> {
        match self {
            Self::Quads(quads) => quads.into(),
            Self::Triangles { surface, points } => {
                surface.quads(points, Affine::IDENTITY, Quad::clone).collect()
            }
            Self::Stack(_) | Self::Placed { .. } | Self::Anchor { .. } => Cow::default(),
        }
    }
}

impl Picture {
    /// A surface, with each of its points moved to one of `points`.
    pub(crate) fn stretched_over(surface: Arc<Surface>, points: Vec<Point>) -> Self {
        // No renderer could draw a point that has overflowed.
        let Some(bounds) = bounds_of(&points).filter(Rect::is_finite) else { return Self::default() };
        let quad_count = surface.len() as u64;
        Self::of(Part {
            has_anchors: carries_anchors(&surface.model),
            content: Content::Triangles { surface, points },
            frame: Some(bounds),
            bounds: Some(bounds),
            weight: quad_count + 1,
            quad_count,
        })
    }

    /// If it is a lone sprite: a transform that keeps lengths along the sprite's sides, and the rectangle that this
    /// takes to the sprite.
    pub(crate) fn sprite_axes(&self) -> Option<(Affine, Rect)> {
        let [a, b, _, d] = self.lone_sprite()?.0.corners;
        let [across, down] = [b - a, d - a].map(Vec2::normalize);
        let axes = Affine::new([across.x, across.y, down.x, down.y, a.x, a.y]);
        axes.inverse().is_finite().then(|| (axes, Rect::new(0.0, 0.0, a.distance(b), a.distance(d))))
    }

    /// How it meets what is behind it, if all its quads agree.
    fn shared_blend(&self) -> Blend {
        let list = self.listed();
        let mut blends = list.quads().iter().map(|quad| quad.blend);
        blends.next().filter(|first| blends.all(|blend| blend == *first)).unwrap_or_default()
    }

    /// Its one quad and the map from UVs to the picture, if that is an evenly coloured sprite.
    fn lone_sprite(&self) -> Option<(Quad, Affine)> {
        let quad = self.even_quad()?;
        let mapping = quad.sprite_mapping()?;
        Some((quad, mapping))
    }

    /// Its one quad, if that is evenly coloured and there are no anchors.
    pub(super) fn even_quad(&self) -> Option<Quad> {
        self.part.as_ref().filter(|part| part.quad_count == 1 && !part.has_anchors)?;
        let mut list = DrawList::default();
        list.fill(self).ok()?;
        list.quads().first().filter(|quad| quad.colors == [quad.colors[0]; 4]).cloned()
    }
}

fn bounds_of(points: &[Point]) -> Option<Rect> {
    let first = *points.first()?;
    // Comparisons are quicker than `min` and `max`, and a sum notices what they would pass over.
    let mut bounds = Rect::from_points(first, first);
    let mut sum = 0.0;
    for &Point { x, y } in points {
        bounds.x0 = if x < bounds.x0 { x } else { bounds.x0 };
        bounds.x1 = if x > bounds.x1 { x } else { bounds.x1 };
        bounds.y0 = if y < bounds.y0 { y } else { bounds.y0 };
        bounds.y1 = if y > bounds.y1 { y } else { bounds.y1 };
        sum += x + y;
    }
    Some(if sum.is_nan() { Rect { x0: sum, ..bounds } } else { bounds })
}
