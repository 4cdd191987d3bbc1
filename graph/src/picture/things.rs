//! Where each thing in a picture stands, for comparing two instants.

use kurbo::{Affine, Point, Rect};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Color, Content, Paint, Picture};
use crate::{label::Label, stack};

/// This bounds the memory that the things of one picture take.
const MAX_STEPS: u64 = 1_000_000;

/// The things in a picture.
#[derive(Default)]
pub(crate) struct Things<'a> {
    /// In drawing order.
    list: Vec<Thing<'a>>,
    /// Indices into `list`, by a key that a thing keeps as it moves.
    indices: FxHashMap<u64, usize>,
    /// Each node that was passed through, with the index of the one before it.
    trail: Vec<(&'a Label, Option<usize>)>,
    /// The parts that were visited.
    pub(crate) steps: u64,
}

/// One thing that is drawn.
pub(crate) struct Thing<'a> {
    pub(crate) transform: Affine,
    pub(crate) opacity: f64,
    pub(crate) bounds: Rect,
    key: u64,
    own: &'a Picture,
    /// The part of `opacity` that is not in `own`.
    fade: f64,
    /// The node that made it, in the trail.
    maker: Option<usize>,
}

/// What a part inherits from the parts above it.
#[derive(Clone, Copy)]
struct Context {
    transform: Affine,
    opacity: f64,
    key: u64,
    maker: Option<usize>,
}

impl Thing<'_> {
    /// The thing alone, where it stands.
    pub(crate) fn picture(&self) -> Picture {
        self.own.clone().placed(self.transform, Color::WHITE.faded(self.fade))
    }

    /// The furthest that any point of a bent part is from its place in `other`.
    pub(crate) fn bend_from(&self, other: &Self) -> f64 {
        self.points()
            .iter()
            .zip(other.points())
            .map(|(own, theirs)| own.distance(*theirs))
            .fold(0.0, f64::max)
    }

    fn points(&self) -> &[Point] {
        match self.own.part.as_ref().map(|part| &part.content) {
            Some(Content::Triangles { points, .. }) => points,
            _ => &[],
        }
    }

    fn measures(&self) -> impl Iterator<Item = f64> {
        let Rect { x0, y0, x1, y1 } = self.bounds;
        self.transform.as_coeffs().into_iter().chain([self.opacity, x0, y0, x1, y1])
    }
}

impl Picture {
    /// The picture of a node that `is_whole` is one thing.
    pub(crate) fn things(&self, is_whole: &mut dyn FnMut(&Label) -> bool) -> Things<'_> {
        let mut things = Things::default();
        things.visit(
            self,
            Context { transform: Affine::IDENTITY, opacity: 1.0, key: 0, maker: None },
            is_whole,
        );
        things
    }
}

impl<'a> Things<'a> {
    /// Whether the picture was small enough for every thing to be found.
    pub(crate) fn is_complete(&self) -> bool {
        self.steps <= MAX_STEPS
    }

    /// Each thing that is in both, in drawing order.
    pub(crate) fn pairs<'b>(
        &'b self,
        other: &'b Self,
    ) -> impl Iterator<Item = (&'b Thing<'a>, &'b Thing<'a>)> {
        self.list.iter().filter_map(|thing| Some((thing, &other.list[*other.indices.get(&thing.key)?])))
    }

    /// Whether both have the same things in the same places.
    pub(crate) fn is_same(&self, other: &Self, tolerance: f64) -> bool {
        let is_still = |(a, b): &(&Thing<'_>, &Thing<'_>)| {
            a.measures().zip(b.measures()).all(|(a, b)| (a - b).abs() < tolerance)
                && a.bend_from(b) < tolerance
        };
        let still = self.pairs(other).filter(is_still).count();
        [self, other].iter().all(|things| things.is_complete() && things.list.len() == still)
    }

    /// The nodes that a thing passed through, from the outermost to the one that made it.
    pub(crate) fn nodes(&self, thing: &Thing<'_>) -> Vec<&'a Label> {
        let outwards = std::iter::successors(thing.maker, |index| self.trail[*index].1);
        let mut labels: Vec<_> = outwards.map(|index| self.trail[index].0).collect();
        labels.reverse();
        labels
    }

    fn visit(
        &mut self,
        picture: &'a Picture,
        mut context: Context,
        is_whole: &mut dyn FnMut(&Label) -> bool,
    ) {
        self.steps += 1;
        let Some(part) = picture.part.as_ref().filter(|_| self.is_complete()) else { return };
        if let Some(label) = &picture.made_by {
            self.trail.push((label, context.maker));
            context.maker = Some(self.trail.len() - 1);
            if is_whole(label) {
                return self.note(picture, context, 1.0);
            }
        }
        stack::with_room(|| match &part.content {
            _ if picture.branch().is_some() => self.note(picture, context, 1.0),
            Content::Anchor { .. } => {}
            Content::Triangles { .. } => self.note(picture, context, 1.0),
            Content::Stack(pictures) => {
                for (index, picture) in (0_u32..).zip(pictures.iter()) {
                    let key =
                        xxh3_64_with_seed(&picture.member().unwrap_or(index).to_le_bytes(), context.key);
                    self.visit(picture, Context { key, ..context }, is_whole);
                }
            }
            Content::Placed { picture, transform, tint, .. } => {
                let transform = context.transform * *transform;
                let opacity = context.opacity * f64::from(tint.0[3]);
                self.visit(picture, Context { transform, opacity, ..context }, is_whole);
            }
            Content::Quads(quads) => {
                let lone = quads.first().filter(|quad| quads.len() == 1 && quad.position.is_some());
                let own = lone.map_or(1.0, |quad| quad.colors[0].0[3].into());
                match lone.map(|quad| quad.texture.paint()) {
                    Some(layer @ Paint::Layer { content, .. }) if !layer.is_filled() => {
                        self.visit(content, Context { opacity: context.opacity * own, ..context }, is_whole);
                    }
                    _ => self.note(picture, context, own),
                }
            }
        });
    }

    fn note(
        &mut self,
        picture: &'a Picture,
        Context { transform, opacity, key, maker }: Context,
        own_opacity: f64,
    ) {
        let bounds = picture.drawn_bounds().unwrap_or_default();
        let made_by = maker.map_or(0, |index| self.trail[index].0.content_hash());
        let key = xxh3_64_with_seed(&made_by.to_le_bytes(), key);
        self.indices.insert(key, self.list.len());
        self.list.push(Thing {
            transform,
            opacity: opacity * own_opacity,
            bounds: transform.transform_rect_bbox(bounds),
            key,
            own: picture,
            fade: opacity,
            maker,
        });
    }
}
