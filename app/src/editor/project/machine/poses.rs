//! A machine whose states are the poses of one character, so that its transitions blend bones and do not fade pictures.

use flipwire_graph::{Document, Meaning, Registry};

use super::Machine;
use crate::editor::project::{
    edits::{EditResult, Refusal, nodes},
    meanings::Meanings,
    rig::{self, cycle::Character, tracks},
};

impl Machine {
    /// Whether it poses the character of a clip.
    pub(crate) fn is_of_poses(&self, document: &Document) -> bool {
        let poses =
            |clip: &str| rig::clip::pose_nodes(document, clip).iter().any(|node| node.id() == self.id);
        document.nodes().any(|node| Registry::built_in().has_port_that_means(node, Meaning::Bones))
            && document.outputs().any(|(clip, _)| self.shows_in(document, clip) && poses(clip))
    }

    /// For each state, the wire whose thumbnail stands for it. A pose goes by the character that its clip draws.
    pub(crate) fn pictured_wires(&self, document: &Document) -> Vec<Option<String>> {
        let clips = if self.is_of_poses(document) { self.clips(document) } else { Vec::new() };
        let character = |index: usize| Some(rig::clip::pose_socket(document, (*clips.get(index)?)?)?.node);
        let states = self.states.iter().enumerate();
        states.map(|(index, state)| character(index).or(state.wire().map(|wire| wire.to_string()))).collect()
    }
}

/// Whether the clips all show one character, and differ in nothing that moves but its pose.
pub(super) fn show_one_character(project: &Document, registry: &Registry, clips: &[String]) -> bool {
    let identity = |clip: &String| {
        let rig = Character::of(project, registry, clip)?.rig;
        rig::clip::pose_socket(project, clip)?;
        Some((rig.skeleton.node, rig.puppet.group))
    };
    let all: Option<Vec<_>> = clips.iter().map(identity).collect();
    all.is_some_and(|all| !all.is_empty() && all.array_windows().all(|[a, b]| a == b))
}

/// The wire of a clip's pose, for a state to share. If the clip repeats its picture, it repeats its pose instead, and
/// a character with no keys gets a node for them.
pub(super) fn of_clip(project: &mut Document, registry: &Registry, clip: &str) -> EditResult<String> {
    if let Some(character) = Character::of(project, registry, clip) {
        if !character.rig.is_mixed() {
            character.rig.animate_or_new(project, registry)?;
        }
        if character.loops_picture {
            character.set_loop_node(project, registry, true)?;
        }
    }
    let socket = rig::clip::pose_socket(project, clip).ok_or(Refusal::NoCharacter)?;
    Ok(socket.source(project).ok_or(Refusal::NoCharacter)?.to_string())
}

/// Adds an empty loop on the skeleton that the machine `id` poses, and returns its id.
pub(super) fn at_rest(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    name: &str,
) -> EditResult<String> {
    let sources = rig::pose_sources(document, registry, document.node(id).ok_or(Refusal::NodeGone)?);
    let skeleton = sources.iter().find(|node| registry.has_port_that_means(**node, Meaning::Bones));
    let mut ports = tracks::new_clip_ports();
    ports["pose"] = nodes::wire(skeleton.ok_or(Refusal::NoCharacter)?.id());
    Ok(nodes::add(document, name, "animate", ports))
}
