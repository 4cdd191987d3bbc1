//! Where each thing in a picture stands, for comparing two instants.

use kurbo::{Affine, Rect};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Color, Content, Paint, Picture};
use crate::stack;

/// More things than this are not compared.
const MAX_VISITS: u32 = 200_000;

/// One thing that is drawn.
#[derive(Clone)]
pub(crate) struct Pose {
    pub(crate) transform: Affine,
    pub(crate) opacity: f64,
    pub(crate) bounds: Rect,
    /// Its place in the drawing order.
    pub(crate) order: u32,
    own: Picture,
    /// The part of `opacity` that is not in `own`.
    fade: f64,
    /// The nodes that it passed through, from the outermost to the one that made it.
    pub(crate) nodes: Vec<String>,
}

impl Pose {
    /// The thing alone, where it stands.
    pub(crate) fn picture(&self) -> Picture {
        self.own.clone().placed(self.transform, Color::WHITE.faded(self.fade))
    }
}

struct Walk<'a> {
    is_whole: &'a dyn Fn(&str) -> bool,
    nodes: Vec<String>,
    found: FxHashMap<u64, Pose>,
    visits: u32,
}

impl Picture {
    /// Each thing, by a key that it keeps as it moves. The picture of a node that `is_whole` is one thing.
    pub(crate) fn poses(&self, is_whole: &dyn Fn(&str) -> bool) -> FxHashMap<u64, Pose> {
        let mut walk = Walk { is_whole, nodes: Vec::new(), found: FxHashMap::default(), visits: 0 };
        walk.visit(self, Affine::IDENTITY, 1.0, 0);
        walk.found
    }
}

impl Walk<'_> {
    fn visit(&mut self, picture: &Picture, transform: Affine, opacity: f64, key: u64) {
        self.visits += 1;
        let Some(part) = picture.part.as_ref().filter(|_| self.visits <= MAX_VISITS) else { return };
        let (depth, name) = (self.nodes.len(), picture.made_by.as_ref().map(|label| label.name()));
        let is_whole = name.as_deref().is_some_and(self.is_whole);
        self.nodes.extend(name);
        stack::with_room(|| match &part.content {
            _ if is_whole => self.note(picture, transform, [opacity, 1.0], key),
            Content::Anchor { .. } => {}
            Content::Stack(pictures) => {
                for (index, picture) in (0_u32..).zip(pictures) {
                    self.visit(picture, transform, opacity, xxh3_64_with_seed(&index.to_le_bytes(), key));
                }
            }
            Content::Placed { picture, transform: own, tint, .. } => {
                self.visit(picture, transform * *own, opacity * f64::from(tint.0[3]), key);
            }
            Content::Quads(quads) => {
                let lone = quads.first().filter(|quad| quads.len() == 1 && quad.position.is_some());
                let own = lone.map_or(1.0, |quad| quad.colors[0].0[3].into());
                match lone.map(|quad| quad.texture.paint()) {
                    Some(Paint::Layer { content, .. }) => self.visit(content, transform, opacity * own, key),
                    _ => self.note(picture, transform, [opacity, own], key),
                }
            }
        });
        self.nodes.truncate(depth);
    }

    fn note(&mut self, picture: &Picture, transform: Affine, [fade, own_opacity]: [f64; 2], key: u64) {
        let bounds = picture.part.as_ref().and_then(|part| part.bounds);
        let key = xxh3_64_with_seed(self.nodes.last().map_or(&[], String::as_bytes), key);
        let bounds = transform.transform_rect_bbox(bounds.unwrap_or_default());
        self.found.insert(
            key,
            Pose {
                transform,
                opacity: fade * own_opacity,
                fade,
                own: picture.clone(),
                order: self.visits,
                bounds,
                nodes: self.nodes.clone(),
            },
        );
    }
}
