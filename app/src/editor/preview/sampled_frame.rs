//! One sampled instant, with all that the viewport shows over it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use flipwire_graph::{
    Cancel, Color, Compiled, Document, DrawList, Node, Paint, Picture, Placement, Quad, Registry,
    SampleError, Sampler, Value, Wire,
    kurbo::{Affine, Point, Vec2},
};

use super::clip::PreviewClip;
use crate::editor::project::{clock, edits::keys::Now, meanings::Meanings};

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

/// All that the worker needs to sample one frame.
#[derive(Clone)]
pub(crate) struct PreviewRequest {
    pub(crate) clip: Arc<PreviewClip>,
    pub(crate) document: Arc<Document>,
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) options: PreviewOptions,
}

/// Which instant to sample, and what to work out besides its picture.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct PreviewOptions {
    pub(crate) seconds: f64,
    /// The node that has handles.
    pub(crate) subject: Option<String>,
    /// What comes before an id of this graph in a picture: `a/` inside the node `a`.
    pub(crate) prefix: String,
    pub(crate) onion_skin: bool,
    pub(crate) trail: bool,
}

pub(crate) struct SampledFrame {
    pub(crate) request: PreviewRequest,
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

impl SampledFrame {
    pub(crate) fn sample(
        request: PreviewRequest,
        last: Option<&Self>,
        cancel: &Cancel,
    ) -> Result<Self, SampleError> {
        let PreviewRequest { clip, document, compiled, options } = &request;
        let mut sampler = Sampler::with_cancel(cancel.clone());
        let picture =
            sampler.sample(&clip.anim, clock::shown_instant(clip.anim.length(), options.seconds))?;
        let mut list = DrawList::default();
        list.fill(&picture)?;
        let own_quads = list.quads().len();
        if options.onion_skin {
            let skins = onion_skins(clip, options.seconds, &list, &mut sampler)?;
            list.fill(&Picture::stack(vec![picture.clone(), Picture::mesh(skins, Default::default())]))?;
        }
        let subject = options.subject.as_deref().and_then(|id| document.node(id));
        let mut now = Now::new(document, compiled, &clip.node, options.seconds, clip.fps);
        if let Some(subject) = subject.filter(|subject| subject.id() != clip.node) {
            // What the subject shares with others must be keyed at the time at which the subject reads it.
            now.prefer(document, compiled, subject.id());
        }
        let values = subject.map(|node| values_round(node, compiled, &now, &mut sampler)).unwrap_or_default();
        let is_same = |last: &&Self| {
            Arc::ptr_eq(&last.request.clip, clip)
                && (last.request.options.trail, &last.request.options.subject)
                    == (options.trail, &options.subject)
        };
        let trail =
            last.filter(is_same).map_or_else(|| trail(&request, &mut sampler), |last| last.trail.clone());
        Ok(Self { request, picture, list, own_quads, now, values, trail })
    }

    pub(crate) fn placement(&self, document: &Document, node: Node<'_>) -> Option<Placement> {
        placement(
            &self.picture,
            &self.request.options.prefix,
            document,
            self.request.compiled.registry(),
            node,
        )
    }
}

/// The numbers and vec2s that are wired into a node, and those that come out of it if it has handles.
fn values_round(
    node: Node<'_>,
    compiled: &Compiled,
    now: &Now,
    sampler: &mut Sampler,
) -> HashMap<String, Vec2> {
    let spec = compiled.registry().spec_of(node).filter(|spec| spec.has_handles());
    let outputs =
        spec.iter().flat_map(|spec| &spec.outputs).map(|output| format!("{}.{}", node.id(), output.name));
    let value = |wire: String| {
        let at = now.at(Wire::new(&wire).node);
        match compiled.value(&wire).ok()? {
            Value::Number(clip) => Some((wire, Vec2::splat(sampler.sample(clip, at).ok()?))),
            Value::Vec2(clip) => Some((wire, sampler.sample(clip, at).ok()?)),
            _ => None,
        }
    };
    node.wires().map(|(_, wire)| wire.to_string()).chain(outputs).filter_map(value).collect()
}

/// A time node or a group only hands a picture on, which goes by the name of the node that made it.
fn placement(
    picture: &Picture,
    prefix: &str,
    document: &Document,
    registry: &Registry,
    node: Node<'_>,
) -> Option<Placement> {
    let handed_on = |node: &Node<'_>| {
        let port = registry.spec_of(*node)?.through_port(*node)?;
        document.node(Wire::from_json(node.input(&port.name)?)?.node)
    };
    let chain = std::iter::successors(Some(node), handed_on);
    let of_maker = |maker: Node<'_>| match maker.group().and_then(|name| document.group(name)) {
        Some(group) if prefix.len() < MAX_PREFIX => placement(
            picture,
            &format!("{prefix}{}/", maker.id()),
            &group,
            registry,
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
    clip: &PreviewClip,
    seconds: f64,
    current: &DrawList,
    sampler: &mut Sampler,
) -> Result<Vec<Quad>, SampleError> {
    let appearance = |quad: &Quad| {
        let image = if let Paint::Image { bitmap, cell, .. } = quad.texture.paint() {
            Some((bitmap.content_hash(), *cell))
        } else {
            None
        };
        (quad.corners.map(|corner| [corner.x.to_bits(), corner.y.to_bits()]), image)
    };
    let still: HashSet<_> = current.quads().iter().map(appearance).collect();
    let mut skins = Vec::new();
    let mut list = DrawList::default();
    for (offset, tint) in SKINS {
        let Some(at) =
            clip.frame_at(seconds).checked_add_signed(offset).and_then(|frame| clip.frames.get(frame))
        else {
            continue;
        };
        list.fill(&sampler.sample(&clip.anim, *at)?.tinted(Color(tint)))?;
        skins.extend(list.quads().iter().filter(|quad| !still.contains(&appearance(quad))).cloned());
    }
    Ok(skins)
}

fn trail(
    PreviewRequest { clip, options, document, compiled }: &PreviewRequest,
    sampler: &mut Sampler,
) -> Arc<[Point]> {
    let Some(subject) = options.subject.as_ref().filter(|_| options.trail).and_then(|id| document.node(id))
    else {
        return Arc::default();
    };
    let instants = clip.frames.iter().step_by(clip.frames.len().div_ceil(TRAIL_POINTS));
    let placements = instants.filter_map(|at| {
        placement(
            &sampler.sample(&clip.anim, *at).ok()?,
            &options.prefix,
            document,
            compiled.registry(),
            subject,
        )
    });
    placements.map(|placement| placement.parent * placement.own * placement.frame.center()).collect()
}
