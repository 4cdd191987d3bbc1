//! One sampled instant, with all that the viewport shows over it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use flipwire_graph::{
    Cancel, Color, Compiled, Document, DrawList, Node, Paint, Picture, Placement, Quad, SampleError, Sampler,
    Value, Wire,
    kurbo::{Affine, Point, Vec2},
};

use super::clip::Reel;
use crate::editor::project::{clock, edits::keys::Now};

/// Ends the search in a group that contains itself.
const MAX_PREFIX: usize = 200;
const TRAIL_POINTS: usize = 150;
/// How many frames away each onion skin is, and its tint.
const SKINS: [(isize, [f32; 4]); 4] = [
    (-4, [1.0, 0.35, 0.3, 0.22]),
    (4, [0.35, 0.75, 1.0, 0.22]),
    (-2, [1.0, 0.35, 0.3, 0.45]),
    (2, [0.35, 0.75, 1.0, 0.45]),
];

#[derive(Clone)]
pub(crate) struct Order {
    pub(crate) reel: Arc<Reel>,
    pub(crate) document: Arc<Document>,
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) wish: Wish,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Wish {
    pub(crate) seconds: f64,
    /// The node that has handles.
    pub(crate) subject: Option<String>,
    /// What comes before an id of this graph in a picture: `a/` inside the node `a`.
    pub(crate) prefix: String,
    pub(crate) onion_skin: bool,
    pub(crate) trail: bool,
}

pub(crate) struct Shot {
    pub(crate) order: Order,
    pub(crate) picture: Picture,
    /// The picture's quads, and then the onion skins'.
    pub(crate) list: DrawList,
    pub(crate) own_quads: usize,
    pub(crate) now: Now,
    /// The numbers and vec2s that are wired into the subject or come out of it, by wire.
    pub(crate) values: HashMap<String, Vec2>,
    /// Where the subject is, over the whole clip.
    pub(crate) trail: Arc<[Point]>,
}

impl Shot {
    pub(crate) fn take(order: Order, last: Option<&Self>, cancel: &Cancel) -> Result<Self, SampleError> {
        let Order { reel, document, compiled, wish } = &order;
        let mut sampler = Sampler::with_cancel(cancel.clone());
        let picture = sampler.sample(&reel.clip, wish.seconds)?;
        let mut list = DrawList::default();
        list.fill(&picture)?;
        let own_quads = list.quads().len();
        if wish.onion_skin {
            let skins = onion_skins(reel, wish.seconds, &list, &mut sampler)?;
            list.fill(&Picture::stack(vec![picture.clone(), Picture::mesh(skins, Default::default())]))?;
        }
        let local = clock::local_times(document, compiled, &reel.node, wish.seconds, &mut sampler);
        let now = Now { seconds: wish.seconds, fps: reel.fps, local: local.into() };

        let subject = wish.subject.as_deref().and_then(|id| document.node(id));
        let wires = subject.iter().flat_map(|node| {
            node.wires()
                .map(|(_, wire)| wire.to_string())
                .chain(["tip", "page"].map(|output| format!("{}.{output}", node.id())))
        });
        let at = subject.map_or(0.0, |node| now.at(node.id()));
        let value = |wire: String| match compiled.value(&wire).ok()? {
            Value::Number(clip) => Some((wire, Vec2::splat(sampler.sample(clip, at).ok()?))),
            Value::Vec2(clip) => Some((wire, sampler.sample(clip, at).ok()?)),
            _ => None,
        };
        let values = wires.filter_map(value).collect();
        let is_same = |last: &&Self| {
            Arc::ptr_eq(&last.order.reel, reel)
                && (last.order.wish.trail, &last.order.wish.subject) == (wish.trail, &wish.subject)
        };
        let trail =
            last.filter(is_same).map_or_else(|| trail(&order, &mut sampler), |last| last.trail.clone());
        Ok(Self { order, picture, list, own_quads, now, values, trail })
    }

    pub(crate) fn placement(&self, document: &Document, node: Node<'_>) -> Option<Placement> {
        placement(&self.picture, &self.order.wish.prefix, document, node)
    }
}

/// A time node or a group only hands a picture on, which goes by the name of the node that made it.
fn placement(picture: &Picture, prefix: &str, document: &Document, node: Node<'_>) -> Option<Placement> {
    let chain =
        std::iter::successors(Some(node), |node| document.node(Wire::from_json(node.input("clip")?)?.node));
    let of_maker = |maker: Node<'_>| match maker.group().and_then(|name| document.group(name)) {
        Some(group) if prefix.len() < MAX_PREFIX => placement(
            picture,
            &format!("{prefix}{}/", maker.id()),
            &group,
            group.node(group.outputs().next()?.1?.node)?,
        )
        .map(|found| (found, false)),
        _ => picture
            .placement_of(&format!("{prefix}{}", maker.id()))
            .map(|found| (found, maker.id() == node.id())),
    };
    let (mut found, is_own) = chain.take(16).find_map(of_maker)?;
    if !is_own {
        found.frame = found.own.transform_rect_bbox(found.frame);
        found.own = Affine::IDENTITY;
    }
    Some(found)
}

/// Only what has moved or changed leaves a skin, so that a backdrop does not cover the rest.
fn onion_skins(
    reel: &Reel,
    seconds: f64,
    current: &DrawList,
    sampler: &mut Sampler,
) -> Result<Vec<Quad>, SampleError> {
    let look = |quad: &Quad| {
        let image = if let Paint::Image { bitmap, cell, .. } = quad.texture.paint() {
            Some((bitmap.content_hash(), *cell))
        } else {
            None
        };
        (quad.corners.map(|corner| [corner.x.to_bits(), corner.y.to_bits()]), image)
    };
    let still: HashSet<_> = current.quads().iter().map(look).collect();
    let mut skins = Vec::new();
    let mut list = DrawList::default();
    for (offset, tint) in SKINS {
        let Some(at) =
            reel.frame_at(seconds).checked_add_signed(offset).and_then(|frame| reel.frames.get(frame))
        else {
            continue;
        };
        list.fill(&sampler.sample(&reel.clip, *at)?.tinted(Color(tint)))?;
        skins.extend(list.quads().iter().filter(|quad| !still.contains(&look(quad))).cloned());
    }
    Ok(skins)
}

fn trail(Order { reel, wish, document, .. }: &Order, sampler: &mut Sampler) -> Arc<[Point]> {
    let Some(subject) = wish.subject.as_ref().filter(|_| wish.trail).and_then(|id| document.node(id)) else {
        return Arc::default();
    };
    let instants = reel.frames.iter().step_by(reel.frames.len().div_ceil(TRAIL_POINTS));
    let placements = instants
        .filter_map(|at| placement(&sampler.sample(&reel.clip, *at).ok()?, &wish.prefix, document, subject));
    placements.map(|placement| placement.parent * placement.own * placement.frame.center()).collect()
}
