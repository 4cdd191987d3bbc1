//! Finds which nodes made what, and where: for picking and handles.

use kurbo::{Affine, Point, Rect};

use super::{Content, Paint, Picture, Quad, bitmap::MIN_ALPHA};
use crate::stack;

/// Layers can share parts so that there is no end of them. Nobody needs a handle that deep.
const MAX_STEPS: u32 = 2_000_000;

/// Where one node's picture lies in a larger one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// From the space that the node's ports are given in, to the larger picture's.
    pub parent: Affine,
    /// The node's own transform, if it is one.
    pub own: Affine,
    /// Its frame, before either.
    pub frame: Rect,
}

/// A walk through a picture.
struct Search<'a> {
    /// The nodes whose pictures are passed over.
    skipped: &'a [String],
    steps: u32,
}

impl Search<'_> {
    /// What the picture holds, if that is to be looked at.
    fn enter<'p>(&mut self, picture: &'p Picture) -> Option<&'p Content> {
        let content = &picture.part.as_ref()?.content;
        self.steps = self.steps.saturating_sub(content.len() as u32);
        let is_skipped = self.skipped.iter().any(|id| picture.is_made_by(id));
        (self.steps > 0 && !is_skipped).then_some(content)
    }
}

impl Picture {
    /// The nodes whose pictures show at a point, from the outermost to the one that made the pixel.
    pub fn nodes_at(&self, point: Point) -> Vec<String> {
        self.nodes_at_without(point, &[])
    }

    /// As [`nodes_at`](Self::nodes_at), looking through the pictures that the `skipped` nodes made.
    pub fn nodes_at_without(&self, point: Point, skipped: &[String]) -> Vec<String> {
        let mut nodes = Vec::new();
        self.hit(point, &mut nodes, &mut Search { skipped, steps: MAX_STEPS });
        nodes.reverse();
        nodes
    }

    /// Where the picture that the node `id` made lies; the frontmost, if it is used more than once.
    pub fn placement_of(&self, id: &str) -> Option<Placement> {
        self.part_made_by(id, &[]).map(|(placement, _)| placement)
    }

    /// As [`placement_of`](Self::placement_of), with that picture, in the space that `parent` leads out of. A use
    /// inside what one of the `skipped` nodes made does not count.
    pub fn part_made_by(&self, id: &str, skipped: &[String]) -> Option<(Placement, Self)> {
        self.find(id, Affine::IDENTITY, &mut Search { skipped, steps: MAX_STEPS })
    }

    fn is_made_by(&self, id: &str) -> bool {
        self.made_by.as_ref().is_some_and(|label| label.is_named(id))
    }

    fn hit(&self, point: Point, nodes: &mut Vec<String>, search: &mut Search<'_>) -> bool {
        let Some(content) = search.enter(self) else { return false };
        let is_hit = stack::with_room(|| match content {
            Content::Anchor { .. } => false,
            Content::Stack(pictures) => {
                pictures.iter().rev().any(|picture| picture.hit(point, nodes, search))
            }
            Content::Placed { picture, transform, tint, .. } => {
                tint.0[3] > 0.0 && picture.hit(transform.inverse() * point, nodes, search)
            }
            Content::Quads(_) | Content::Triangles { .. } => {
                content.quads().iter().rev().any(|quad| quad.hit(point, nodes, search))
            }
        });
        nodes.extend(self.made_by.as_ref().filter(|_| is_hit).map(|label| label.name()));
        is_hit
    }

    fn find(&self, id: &str, parent: Affine, search: &mut Search<'_>) -> Option<(Placement, Self)> {
        let content = search.enter(self)?;
        if self.is_made_by(id) {
            let (own, frame) = match content {
                Content::Placed { picture, transform, .. } => (*transform, picture.frame()),
                _ => (Affine::IDENTITY, self.frame()),
            };
            return Some((Placement { parent, own, frame: frame.unwrap_or_default() }, self.clone()));
        }
        stack::with_room(|| match content {
            Content::Anchor { .. } | Content::Triangles { .. } => None,
            Content::Stack(pictures) => {
                pictures.iter().rev().find_map(|picture| picture.find(id, parent, search))
            }
            Content::Placed { picture, transform, .. } => picture.find(id, parent * *transform, search),
            Content::Quads(quads) => quads.iter().rev().find_map(|quad| {
                let (content, frame) = quad.texture.paint().shown_layer()?;
                content.find(id, parent * quad.sprite_mapping()? * unit_square_to(frame).inverse(), search)
            }),
        })
    }
}

impl Content {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Quads(quads) => quads.len(),
            Self::Triangles { surface, .. } => surface.len(),
            Self::Stack(_) | Self::Placed { .. } | Self::Anchor { .. } => 1,
        }
    }
}

impl Quad {
    /// For each triangle, the map to UVs from its own coordinates, in which its corners are (0, 0), (1, 0)
    /// and (0, 1); and the map from UVs to the picture.
    pub(super) fn triangles(&self) -> impl Iterator<Item = [Affine; 2]> {
        let spanning =
            |[a, b, c]: [Point; 3]| Affine::new([b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y, a.x, a.y]);
        [[0, 1, 2], [0, 2, 3]].into_iter().map(move |corners| {
            let to_uv = spanning(
                corners.map(|corner| Point::new(self.uvs[corner][0].into(), self.uvs[corner][1].into())),
            );
            [to_uv, spanning(corners.map(|corner| self.corners[corner])) * to_uv.inverse()]
        })
    }

    /// The map from UVs to the picture, of whichever triangle shows `uv`.
    pub(super) fn mapping_at(&self, uv: Point) -> Option<Affine> {
        self.triangles().find(|[to_uv, _]| is_inside(to_uv.inverse() * uv)).map(|[_, to_picture]| to_picture)
    }

    /// The map from UVs to the picture, unless the quad is part of a mesh, which may bend it.
    pub(super) fn sprite_mapping(&self) -> Option<Affine> {
        self.triangles().next().filter(|_| self.position.is_some()).map(|[_, to_picture]| to_picture)
    }

    fn hit(&self, point: Point, nodes: &mut Vec<String>, search: &mut Search<'_>) -> bool {
        let mut uvs = self.triangles().map(|[to_uv, to_picture]| (to_uv, to_picture.inverse() * point));
        let Some((_, uv)) = uvs.find(|(to_uv, uv)| is_inside(to_uv.inverse() * *uv)) else { return false };
        self.colors.iter().any(|color| color.0[3] * 255.0 >= MIN_ALPHA.into())
            && match self.texture.paint() {
                Paint::Image { bitmap, cell, .. } => {
                    let along = |axis: usize, share: f64| {
                        cell.origin[axis]
                            + ((share * f64::from(cell.size[axis])) as u32).min(cell.size[axis] - 1)
                    };
                    bitmap.pixels()[(along(1, uv.y) * bitmap.size()[0] + along(0, uv.x)) as usize][3]
                        >= MIN_ALPHA
                }
                Paint::Ellipse => uv.distance(Point::new(0.5, 0.5)) <= 0.5,
                layer @ Paint::Layer { content, frame, .. } if !layer.is_filled() => {
                    // What is bent over a page or a rope has no handles there, so the page or the rope is what is meant.
                    let inner = if self.position.is_some() { nodes } else { &mut Vec::new() };
                    content.hit(unit_square_to(*frame) * uv, inner, search)
                }
                _ => true,
            }
    }
}

pub(super) fn unit_square_to(frame: Rect) -> Affine {
    Affine::new([frame.width(), 0.0, 0.0, frame.height(), frame.x0, frame.y0])
}

fn is_inside(Point { x, y }: Point) -> bool {
    const SLACK: f64 = 1e-5;
    x >= -SLACK && y >= -SLACK && x + y <= 1.0 + SLACK
}
