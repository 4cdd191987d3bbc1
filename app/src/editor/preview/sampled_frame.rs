//! One sampled instant, with all that the viewport shows over it.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

use flipwire_graph::{
    Cancel, Color, Compiled, Document, DrawList, KeptStacks, Node, Paint, Picture, Playback, Quad,
    SampleError, Sampler, Value, Wire,
    kurbo::{Point, Vec2},
};

use super::{
    clip::PreviewClip,
    live::{frame::LiveFrame, history::History},
    rig::RigFrame,
};
use crate::editor::project::{
    clock::{self, Clocks},
    edits::keys::Now,
    meanings::Meanings,
    rig::Rig,
    scene::Stage,
};

/// Beside the subject, the values of this many nodes with handles are worked out, so that a drag can begin on any.
const MAX_POSED_NODES: usize = 256;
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
    /// What drives the controls, and how long that lasts if it is a stored take.
    pub(crate) history: History,
    pub(crate) take_seconds: Option<f64>,
    /// The character that is being worked on, and whether puppets show their rest poses.
    pub(crate) rig: Option<Arc<Rig>>,
    pub(crate) is_resting: bool,
}

pub(crate) struct SampledFrame {
    pub(crate) request: PreviewRequest,
    pub(crate) picture: Picture,
    pub(crate) list: DrawList,
    /// Which of its quads are the onion skins'.
    pub(crate) skins: Range<usize>,
    pub(crate) now: Now,
    /// The numbers and vec2s that are wired into the subject and the nodes with handles, or come out of them, by wire.
    pub(crate) values: HashMap<String, Vec2>,
    /// Where the subject is, over the whole clip.
    pub(crate) trail: Arc<[Point]>,
    pub(crate) live: Option<LiveFrame>,
    pub(crate) rig: Option<RigFrame>,
    kept: KeptStacks,
}

impl PreviewRequest {
    fn has_same_trail(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.clip, &other.clip)
            && self.options.trail == other.options.trail
            && self.options.subject == other.options.subject
            && self.options.take_seconds == other.options.take_seconds
            && self.options.history == other.options.history
    }
}

impl SampledFrame {
    pub(crate) fn sample(
        request: PreviewRequest,
        last: Option<&Self>,
        clocks: &mut Clocks,
        cancel: &Cancel,
    ) -> Result<Self, SampleError> {
        let PreviewRequest { clip, document, compiled, options } = &request;
        let mut sampler = Sampler::with_cancel(cancel.clone());
        // A machine that fails must not stop a clip that has no part in it.
        let live = LiveFrame::sample(&request, last, cancel)
            .or_else(|error| if clip.anim.is_live() { Err(error) } else { Ok(None) })?;
        sampler.set_moment(live.as_ref().map(|live| live.moment.clone()));
        sampler.set_puppets_at_rest(options.is_resting);
        let own_seconds = clip.own_seconds(options.seconds);
        let at = clock::shown_instant(clip.anim.length(), own_seconds);
        let mut kept = last.map(|last| last.kept.clone()).unwrap_or_default();
        let picture = sampler.sample_keeping(&clip.anim, at, &mut kept)?;
        let playback = live.as_ref().map(|live| &live.playback).filter(|_| clip.anim.is_live());
        let mut others =
            OtherFrames { clip, playback, cancel, sampler: Sampler::with_cancel(cancel.clone()) };
        let mut list = DrawList::default();
        list.fill(&picture)?;
        let shows_skins = options.onion_skin && !options.is_resting;
        let skins =
            if shows_skins { add_onion_skins(options.seconds, &mut list, &mut others)? } else { 0..0 };
        let subject = options.subject.as_deref().and_then(|id| document.node(id));
        let mut now = Now::new(clocks, &clip.node, own_seconds, clip.fps);
        now.seconds = options.seconds;
        if let Some(subject) = subject.filter(|subject| subject.id() != clip.node) {
            // What the subject shares with others must be keyed at the time at which the subject reads it.
            now.prefer(clocks, subject.id());
        }
        let values = handle_values(&request, subject, &now, &mut sampler);
        let trail = match last.filter(|last| last.request.has_same_trail(&request)) {
            Some(last) => last.trail.clone(),
            None => trail(&request, &mut others),
        };
        let sample_rig =
            |rig| RigFrame::sample(rig, document, compiled, &now, options.is_resting, &mut sampler);
        let rig = options.rig.as_ref().and_then(sample_rig);
        Ok(Self { request, picture, list, skins, now, values, trail, live, rig, kept })
    }

    /// Where the nodes of `document`, which may be newer than the frame, lie in it.
    pub(crate) fn stage<'a>(&'a self, document: &'a Document) -> Stage<'a> {
        Stage {
            picture: &self.picture,
            prefix: &self.request.options.prefix,
            document,
            registry: self.request.compiled.registry(),
            values: &self.values,
        }
    }
}

/// Samples the clip away from the playhead, with the controls as they are then.
struct OtherFrames<'a> {
    clip: &'a PreviewClip,
    playback: Option<&'a Playback>,
    cancel: &'a Cancel,
    sampler: Sampler,
}

impl OtherFrames<'_> {
    /// `None` past the end of a clip that is not live.
    fn picture(&mut self, frame: usize) -> Option<Result<Picture, SampleError>> {
        let Some(playback) = self.playback else {
            return self.clip.frames.get(frame).map(|at| self.sampler.sample(&self.clip.anim, *at));
        };
        let seconds = self.clip.instant_of(frame);
        Some(playback.moment(seconds, self.cancel).and_then(|moment| {
            self.sampler.set_moment(Some(moment));
            self.sampler.sample(&self.clip.anim, seconds)
        }))
    }
}

/// The [`values_of`] the subject, and of the nodes in the clip on which a drag can begin.
fn handle_values(
    request: &PreviewRequest,
    subject: Option<Node<'_>>,
    now: &Now,
    sampler: &mut Sampler,
) -> HashMap<String, Vec2> {
    let registry = request.compiled.registry();
    let is_posed = |node: &Node<'_>| {
        now.local.contains_key(node.id())
            && (registry.has_handles(*node) || registry.size_port(*node).is_some())
    };
    let posed = subject.into_iter().chain(request.document.nodes().filter(is_posed).take(MAX_POSED_NODES));
    posed.flat_map(|node| values_of(node, &request.compiled, now, sampler)).collect()
}

/// The numbers and vec2s that are wired into a node, and those that come out of it if it has handles.
fn values_of(node: Node<'_>, compiled: &Compiled, now: &Now, sampler: &mut Sampler) -> HashMap<String, Vec2> {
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

/// Only what has moved or changed leaves a skin. The skins go over a still backdrop, and behind all that moves.
fn add_onion_skins(
    seconds: f64,
    current: &mut DrawList,
    others: &mut OtherFrames<'_>,
) -> Result<Range<usize>, SampleError> {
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
    let mut backdrop = current.quads().len();
    let mut list = DrawList::default();
    for (offset, tint) in SKINS {
        let frame = others.clip.frame_at(seconds).checked_add_signed(offset);
        let Some(picture) = frame.and_then(|frame| others.picture(frame)) else { continue };
        list.fill(&picture?.tinted(Color(tint)))?;
        skins.extend(list.quads().iter().filter(|quad| !still.contains(&appearance(quad))).cloned());
        let alike = current
            .quads()
            .iter()
            .zip(list.quads())
            .take_while(|(own, other)| appearance(own) == appearance(other));
        backdrop = backdrop.min(alike.count());
    }
    let places = backdrop..backdrop + skins.len();
    let mut quads = current.quads().to_vec();
    quads.splice(backdrop..backdrop, skins);
    current.fill(&Picture::mesh(quads, Default::default()))?;
    Ok(places)
}

fn trail(
    PreviewRequest { clip, options, document, compiled }: &PreviewRequest,
    others: &mut OtherFrames<'_>,
) -> Arc<[Point]> {
    let Some(subject) = options.subject.as_ref().filter(|_| options.trail).and_then(|id| document.node(id))
    else {
        return Arc::default();
    };
    let count = options.take_seconds.map_or(clip.frames.len(), |end| clip.frame_at(end) + 1);
    let instants = (0..count).step_by(count.div_ceil(TRAIL_POINTS));
    let middle = |frame: usize| {
        let picture = &others.picture(frame)?.ok()?;
        let registry = compiled.registry();
        let stage = Stage { picture, prefix: &options.prefix, document, registry, values: &HashMap::new() };
        stage.find(subject.id()).map(|shown| shown.space() * shown.frame.center())
    };
    instants.filter_map(middle).collect()
}
