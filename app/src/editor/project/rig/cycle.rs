//! The length and the Loop switch of a clip that a character's keys alone time. They are those of the keys' own node.

use std::collections::BTreeSet;

use flipwire_graph::{Category, Compiled, Document, Length, Meaning, Node, Registry};
use serde_json::Value as Json;

use super::{
    Rig, chain_from,
    round::{self, Round},
    tracks,
};
use crate::editor::project::{
    edits::{
        EditResult, Refusal,
        clips::ending,
        keys::{self, shape},
        nodes, seconds_of,
        wiring::Socket,
    },
    meanings::Meanings,
    sheet::SAME_SECONDS,
    track_id::TrackId,
};

pub(crate) struct Cycle {
    pub(crate) animate: String,
    pub(crate) round: Round,
    character: Character,
}

/// The one character of a clip, whose picture nothing keys or retimes on its way to the output.
pub(crate) struct Character {
    pub(crate) rig: Rig,
    /// The nodes that only repeat its pose or its picture.
    loops: Vec<String>,
    /// Whether any of those lies after the puppet.
    pub(crate) loops_picture: bool,
    /// What else the clip shows.
    others: Vec<String>,
}

/// What becomes of the keys when the length changes.
#[derive(Clone, Copy)]
pub(crate) enum KeyFate {
    Stay,
    /// They land on frames, unless two would meet.
    Stretch {
        fps: f64,
    },
}

impl KeyFate {
    pub(crate) fn new(stays: bool, fps: f64) -> Self {
        if stays { Self::Stay } else { Self::Stretch { fps } }
    }
}

impl Character {
    pub(crate) fn of(project: &Document, registry: &Registry, clip: &str) -> Option<Self> {
        let end = Socket::output(clip).source(project)?.node;
        let [rig] = Rig::all(project, registry, end, None).try_into().ok()?;
        let posing = project.upstream(rig.shown.source(project)?.node);
        let is_loop =
            |id: &&String| project.node(id).is_some_and(|node| ending::loops_for_ever(registry, node));
        let loops = rig.chain.iter().filter(is_loop).cloned().collect();
        let mut character = Self { rig, loops, loops_picture: false, others: Vec::new() };
        for node in project.upstream(end).difference(&posing).filter_map(|id| project.node(id)) {
            if registry.holds_keys(node) {
                return None;
            } else if !project.depends_on(node.id(), &character.rig.shown.node) {
                character.others.push(node.id().to_owned());
            } else if ending::loops_for_ever(registry, node) {
                character.loops.push(node.id().to_owned());
                character.loops_picture = true;
            } else if retimes(registry, node) {
                return None;
            }
        }
        Some(character)
    }

    /// Takes out the nodes that repeat it. If it `needs_one`, a new one repeats its pose, which a state can share.
    pub(crate) fn set_loop_node(
        &self,
        project: &mut Document,
        registry: &Registry,
        needs_one: bool,
    ) -> EditResult {
        nodes::delete(project, &self.loops, registry);
        if needs_one {
            let shown = &self.rig.shown;
            let pose = shown.source(project).ok_or(Refusal::NodeGone)?.to_string();
            let name = format!("{}_loop", self.rig.animate.as_ref().unwrap_or(&shown.node));
            let repeat = ending::add_loop(project, &pose, &name)?;
            project.set_input(&shown.node, &shown.port, Some(nodes::wire(&repeat)))?;
        }
        Ok(())
    }
}

impl Cycle {
    /// `compiled` may be of a slightly older document.
    pub(crate) fn of(project: &Document, compiled: &Compiled, clip: &str) -> Option<Self> {
        let registry = compiled.registry();
        let character = Character::of(project, registry, clip)?;
        let rig = &character.rig;
        let animate = rig.animate.clone()?;
        let length = |wire: &str| compiled.value(wire).ok().map(|value| value.length());
        let has_own_timing = |node: Node<'_>| {
            let is_timed = retimes(registry, node) || registry.has_port_that_means(node, Meaning::Tracks);
            is_timed && node.id() != animate && !ending::loops_for_ever(registry, node)
        };
        let pose = rig.shown.source(compiled.document()).and_then(|wire| length(&wire.to_string()));
        let has_playing_art =
            pose.zip(length(&rig.shown.node)).is_some_and(|(pose, picture)| pose != picture);
        let is_alone = rig.chain.last() == Some(&rig.skeleton.node)
            && !rig.chain.iter().filter_map(|id| project.node(id)).any(has_own_timing)
            && !has_playing_art
            && character.others.iter().all(|id| length(id).is_none_or(|length| length == Length::STILL));
        let round = Round::of(project.node(&animate)?).filter(|_| is_alone)?;
        Some(Self { animate, round, character })
    }

    /// The keys of pins play once by themselves, so a loop that has any gets a node which repeats them too.
    pub(crate) fn set_repeats(
        &self,
        project: &mut Document,
        registry: &Registry,
        repeats: bool,
    ) -> EditResult {
        round::set_repeats(project, &self.animate, repeats)?;
        let sources = pin_sources(project, registry, &self.animate);
        let needs_loop = repeats && sources.iter().any(|node| registry.holds_keys(*node));
        let own_loops = sources.iter().filter(|node| !repeats && ending::loops_for_ever(registry, **node));
        let own_loops: Vec<String> = own_loops.map(|node| node.id().to_owned()).collect();
        nodes::delete(project, &own_loops, registry);
        self.character.set_loop_node(project, registry, needs_loop)
    }

    /// Lets the length follow the last key.
    pub(crate) fn free_length(&self, project: &mut Document) -> EditResult {
        if self.round.repeats {
            return Err(Refusal::LoopNeedsLength);
        }
        round::set_seconds(project, &self.animate, None)
    }
}

fn retimes(registry: &Registry, node: Node<'_>) -> bool {
    let spec = registry.spec_of(node).filter(|spec| spec.category == Category::Time && !node.is_bypassed());
    spec.is_some_and(|spec| {
        spec.port_meaning(Meaning::Layers).or(spec.port_meaning(Meaning::Event)).is_none()
    })
}

/// Makes the node that takes a character's keys, or each round of it, last this long.
pub(crate) fn set_length(
    document: &mut Document,
    registry: &Registry,
    animate: &str,
    seconds: f64,
    fate: KeyFate,
) -> EditResult {
    let node = document.node(animate).ok_or(Refusal::NodeGone)?;
    let old = Round::of(node).ok_or_else(|| Refusal::ComesThrough(animate.to_owned()))?.seconds;
    if let KeyFate::Stretch { fps } = fate
        && old > SAME_SECONDS
        && (seconds - old).abs() > SAME_SECONDS
    {
        let channels =
            tracks::keyed(node).into_iter().map(|(bone, channel)| TrackId::of_bone(animate, bone, channel));
        let all: Vec<TrackId> = channels.chain(pin_tracks(document, registry, animate)).collect();
        for track in all {
            track.write(document, stretched(track.keys(document), old, seconds, fps))?;
        }
        stretch_events(document, registry, animate, seconds / old, fps)?;
    }
    round::set_seconds(document, animate, Some(seconds))
}

/// The nodes that take its pose on, and have a port with this meaning.
fn followers<'a>(
    document: &'a Document,
    registry: &Registry,
    animate: &str,
    meaning: Meaning,
) -> Vec<Node<'a>> {
    let follows = |node: &Node<'_>| {
        registry.has_port_that_means(*node, meaning)
            && chain_from(document, registry, *node).iter().any(|source| source.id() == animate)
    };
    document.nodes().filter(follows).collect()
}

/// The nodes that give values to the pins that follow it.
fn pin_sources<'a>(document: &'a Document, registry: &Registry, animate: &str) -> Vec<Node<'a>> {
    let mut sources = Vec::new();
    for pin in followers(document, registry, animate, Meaning::Reach) {
        let pose = registry.port_that_means(pin, Meaning::Passes);
        let values = pin.wires().filter(|(port, _)| Some(*port) != pose);
        sources.extend(values.filter_map(|(_, wire)| document.node(wire.node)));
    }
    sources
}

/// The keys of the pins that follow it.
fn pin_tracks(document: &Document, registry: &Registry, animate: &str) -> BTreeSet<TrackId> {
    let sources = pin_sources(document, registry, animate).into_iter();
    let drivers = sources.filter_map(|node| match registry.port_that_means(node, Meaning::Retimed) {
        Some(port) => keys::driver(document, registry, node, port),
        None => Some(node),
    });
    drivers.filter(|node| registry.holds_keys(*node)).map(|node| node.id().into()).collect()
}

/// Moves the markers on its pose, so that a footstep stays with its foot.
fn stretch_events(
    document: &mut Document,
    registry: &Registry,
    animate: &str,
    factor: f64,
    fps: f64,
) -> EditResult {
    let before = document.clone();
    for node in followers(&before, registry, animate, Meaning::Event) {
        let Some(port) = registry.port_that_means(node, Meaning::Event) else { continue };
        if let Some(seconds) = node.input(port).and_then(seconds_of) {
            document.set_input(
                node.id(),
                port,
                Some(keys::time_literal((seconds * factor * fps).round() / fps)),
            )?;
        }
    }
    Ok(())
}

/// Keys that lasted `old` seconds, made to last `new`.
fn stretched(mut keys: Vec<Json>, old: f64, new: f64, fps: f64) -> Vec<Json> {
    let exact = |seconds: f64| seconds * new / old;
    let snapped = |seconds: f64| match (seconds - old).abs() < SAME_SECONDS {
        true => new,
        false => (exact(seconds) * fps).round() / fps,
    };
    // A key that met the end of a loop would meet its start.
    let mut times: Vec<f64> = keys.iter().map(keys::time).chain([old]).collect();
    times.sort_by(f64::total_cmp);
    let would_meet = |&[a, b]: &[f64; 2]| b - a > SAME_SECONDS && snapped(b) - snapped(a) < SAME_SECONDS;
    let is_snapped = !times.array_windows().any(would_meet);
    for key in &mut keys {
        let seconds = if is_snapped { snapped(keys::time(key)) } else { exact(keys::time(key)) };
        keys::set_field(key, "at", Some(keys::time_literal(seconds)));
        shape::stretch_slopes(key, new / old);
    }
    keys
}
