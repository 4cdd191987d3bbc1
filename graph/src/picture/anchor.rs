//! Named points that move with a picture.

use std::sync::Arc;

use kurbo::{Affine, Point, Vec2};
use rustc_hash::FxHashSet;

use super::{Color, Content, Part, Picture, Quad, probe::unit_square_to};
use crate::{
    limits::{self, LimitError},
    stack,
};

/// A named point of a picture, such as a muzzle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// What the game knows it by.
    pub name: Arc<str>,
    /// Where it is.
    pub position: Point,
    /// Where its own x axis now points, in degrees clockwise.
    pub angle: f64,
    /// Whether it lies in a particle, which is known only if a [`Focus`](crate::Focus) sampled the picture.
    pub is_in_particle: bool,
}

impl Picture {
    /// The picture with an anchor at `position`.
    pub fn anchored(self, name: Arc<str>, position: Point) -> Self {
        let content = Content::Anchor { name, position };
        let anchor = Self::of(Part {
            content,
            frame: None,
            bounds: None,
            weight: 1,
            quad_count: 0,
            has_anchors: true,
        });
        Self::stack(vec![self, anchor])
    }

    /// Every anchor, where transforms, pages and ropes have carried it.
    ///
    /// ```
    /// use flipwire_graph::{Picture, kurbo::Affine};
    ///
    /// let gun = Picture::default().anchored("muzzle".into(), (8.0, 0.0).into());
    /// let muzzle = &gun.transformed(Affine::FLIP_X).anchors()?[0];
    /// assert_eq!((muzzle.position.x, muzzle.angle), (-8.0, 180.0));
    /// # Ok::<(), flipwire_graph::limits::LimitError>(())
    /// ```
    pub fn anchors(&self) -> Result<Vec<Anchor>, LimitError> {
        let mut search = Search::default();
        search.visit(self, Affine::IDENTITY)?;
        let anchor = |(name, placement, is_in_particle): (Arc<str>, Affine, bool)| {
            let [across, down, _, _, x, y] = placement.as_coeffs();
            let angle = libm::atan2(down + 0.0, across).to_degrees();
            Anchor { name, position: Point::new(x, y), angle, is_in_particle }
        };
        Ok(search.found.into_iter().map(anchor).collect())
    }

    /// Draws `new` over the picture, so that nothing shows through where both are opaque. Only its anchors count.
    pub(crate) fn handed_over(self, new: Self, weight: f64) -> Self {
        let opacity = |share: f64| Color::WHITE.faded((2.0 * share).clamp(0.0, 1.0));
        let old = self.without_anchors(opacity(1.0 - weight));
        let mut both = Self::list(2);
        both.extend([old, new.tinted(opacity(weight))]);
        Self::stack(both)
    }

    /// It is tinted too, as that costs nothing more.
    pub(super) fn without_anchors(self, tint: Color) -> Self {
        let mut tinted = self.tinted(tint);
        if let Some(part) = tinted.part.as_mut().and_then(Arc::get_mut) {
            part.has_anchors = false;
        }
        tinted
    }

    pub(super) fn has_anchors(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.has_anchors)
    }
}

pub(super) fn carries_anchors(quad: &Quad) -> bool {
    quad.texture.paint().shown_layer().is_some_and(|(content, _)| content.has_anchors())
}

#[derive(Default)]
struct Search {
    found: Vec<(Arc<str>, Affine, bool)>,
    is_in_particle: bool,
    steps: u64,
}

impl Search {
    fn visit(&mut self, picture: &Picture, outer: Affine) -> Result<(), LimitError> {
        let Some(part) = picture.part.as_ref().filter(|part| part.has_anchors) else { return Ok(()) };
        self.spend(1)?;
        let was_in_particle = self.is_in_particle;
        self.is_in_particle |= picture.particle().is_some();
        let visited = stack::with_room(|| match &part.content {
            Content::Anchor { name, position } => {
                self.found.push((name.clone(), outer.pre_translate(position.to_vec2()), self.is_in_particle));
                limits::ANCHORS.check(self.found.len())
            }
            Content::Stack(pictures) => pictures.iter().try_for_each(|picture| self.visit(picture, outer)),
            Content::Placed { picture, transform, .. } => self.visit(picture, outer * *transform),
            Content::Quads(_) | Content::Triangles { .. } => self.visit_layers(&part.content.quads(), outer),
        });
        self.is_in_particle = was_in_particle;
        visited
    }

    /// An anchor in a layer goes wherever the quads put that point of the layer.
    fn visit_layers(&mut self, quads: &[Quad], outer: Affine) -> Result<(), LimitError> {
        let mut seen = FxHashSet::default();
        for paint in quads.iter().map(|quad| quad.texture.paint()) {
            let Some((content, frame)) = paint.shown_layer() else { continue };
            if frame.area() <= 0.0 || !seen.insert(std::ptr::from_ref(paint)) {
                continue;
            }
            let first = self.found.len();
            self.visit(content, unit_square_to(frame).inverse())?;
            for (name, in_uv, is_in_particle) in self.found.split_off(first) {
                self.spend(quads.len())?;
                // One outside the layer moves with the nearest edge.
                let Vec2 { x, y } = in_uv.translation();
                let nearest = Point::new(x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
                let mut own = quads.iter().rev().filter(|quad| std::ptr::eq(quad.texture.paint(), paint));
                let placement = own.find_map(|quad| quad.mapping_at(nearest));
                self.found
                    .extend(placement.map(|placement| (name, outer * placement * in_uv, is_in_particle)));
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<(), LimitError> {
        self.steps += steps as u64;
        limits::SAMPLING_STEPS.check(self.steps)
    }
}
