//! States as clips of the project. A state and a clip that have one wire are one thing, so all that poses and keys a
//! clip does so for a state. In a machine of poses, that wire is the one into the clip's character.

use flipwire_graph::{Document, Meaning, Registry, Wire};
use serde_json::json;

use super::{Machine, poses};
use crate::editor::project::{
    edits::{
        EditResult, Refusal,
        clips::{self, copy},
        entry, free_name, nodes,
        wiring::Socket,
    },
    meanings::Meanings,
    rig,
    scene::{Mount, Tree},
};

/// A new state's transform and stack are called after it, with these endings.
const POSE: &str = "_pose";
const LAYERS: &str = "_layers";

/// What a new state shows.
#[derive(Clone, PartialEq)]
pub(crate) enum NewState {
    /// A copy of this state, with nodes of its own.
    Copy(usize),
    Empty,
    Clip(String),
    Node(String),
}

impl Machine {
    /// For each state, the clip that it is. One of its own name goes before another with its wire.
    pub(crate) fn clips<'a>(&self, document: &'a Document) -> Vec<Option<&'a str>> {
        let is_of_poses = self.is_of_poses(document);
        let with_wire =
            |(name, _)| Some((name, state_socket(document, name, is_of_poses)?.source(document)?));
        let mut unclaimed: Vec<_> = document.outputs().filter_map(with_wire).collect();
        let mut clips = vec![None; self.states.len()];
        for needs_name in [true, false] {
            for (clip, state) in clips.iter_mut().zip(&self.states).filter(|(clip, _)| clip.is_none()) {
                let suits = |(name, wire): &(&str, Wire<'_>)| {
                    state.wire() == Some(*wire) && (!needs_name || *name == state.name)
                };
                *clip = unclaimed.iter().position(suits).map(|place| unclaimed.remove(place).0);
            }
        }
        clips
    }

    /// The state that a clip is.
    pub(crate) fn state_of_clip(&self, document: &Document, clip: &str) -> Option<usize> {
        self.clips(document).iter().position(|own| *own == Some(clip))
    }

    /// Whether it shows in a clip.
    pub(crate) fn shows_in(&self, document: &Document, clip: &str) -> bool {
        Socket::output(clip).source(document).is_some_and(|wire| document.depends_on(wire.node, &self.id))
    }

    /// The clip that plays the whole machine.
    pub(crate) fn home<'a>(&self, document: &'a Document) -> Option<&'a str> {
        let clips = document.outputs().map(|(name, _)| name).filter(|clip| self.shows_in(document, clip));
        clips.min_by_key(|clip| *clip != "main")
    }
}

/// Where a clip has the wire that a state would share with it.
pub(crate) fn state_socket(document: &Document, clip: &str, is_of_poses: bool) -> Option<Socket> {
    if is_of_poses { rig::clip::pose_socket(document, clip) } else { Some(Socket::output(clip)) }
}

/// The machine that a clip plays, or else the one that it is a state of.
pub(crate) fn machine_for(document: &Document, clip: &str) -> Option<Machine> {
    let end = Socket::output(clip).source(document)?.node;
    let (shown, others): (Vec<_>, Vec<_>) =
        Machine::all(document).partition(|machine| document.depends_on(end, &machine.id));
    let outermost = shown.into_iter().max_by_key(|machine| document.upstream(&machine.id).len());
    outermost.or_else(|| others.into_iter().find(|machine| machine.state_of_clip(document, clip).is_some()))
}

/// The clips that an edit of `clip` is meant to change too: the states of its machines, and all that play it as a
/// state.
pub(crate) fn bound_to<'a>(document: &'a Document, clip: &str) -> Vec<&'a str> {
    let mut bound = Vec::new();
    for machine in Machine::all(document) {
        let states = machine.clips(document);
        if machine.shows_in(document, clip) {
            bound.extend(states.into_iter().flatten());
        } else if states.iter().flatten().any(|state| *state == clip) {
            bound.extend(
                document.outputs().map(|(name, _)| name).filter(|name| machine.shows_in(document, name)),
            );
        }
    }
    bound
}

/// Makes a clip of each state that is none yet, so that posing one leaves the others alone.
pub(crate) fn list_states(project: &mut Document, id: &str) -> EditResult {
    let before = project.clone();
    let machine = Machine::named(&before, id).ok_or(Refusal::NodeGone)?;
    for (state, clip) in machine.states.iter().zip(machine.clips(&before)) {
        if let Some(wire) = state.wire().filter(|_| clip.is_none()) {
            list_state(project, &machine, &state.name, wire)?;
        }
    }
    Ok(())
}

/// Makes a clip of one state. A pose gets a character to show it, like that of another state.
fn list_state(project: &mut Document, machine: &Machine, name: &str, wire: Wire<'_>) -> EditResult {
    let home = machine.home(project).map(str::to_owned);
    let model = machine.clips(project).into_iter().flatten().next().map(str::to_owned).or(home.clone());
    match model.filter(|_| machine.is_of_poses(project)) {
        Some(model) => {
            let end = rig::clip::show_like(project, &model, wire)?;
            let clip = add_clip(project, name, Wire::new(&end), Some(&model));
            rig::clip::name_keys_after(project, &clip);
        }
        None => drop(add_clip(project, name, wire, home.as_deref())),
    }
    Ok(())
}

/// Adds a clip with a name like `name` on the canvas of `model`, and returns its name.
pub(super) fn add_clip(project: &mut Document, name: &str, wire: Wire<'_>, model: Option<&str>) -> String {
    let name = project.free_key("outputs", name);
    let canvas = model.and_then(|model| entry(project, "outputs", model).cloned());
    project.set_entry("outputs", &name, canvas);
    project.set_output(&name, Some(wire));
    name
}

/// Adds a state, and returns its index. One that has new nodes becomes a clip too, if it `is_listed`.
pub(crate) fn add_state(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    new: &NewState,
    is_listed: bool,
) -> EditResult<usize> {
    let mut machine = Machine::named(document, id).ok_or(Refusal::NodeGone)?;
    let fresh = free_name("state", |name| {
        machine.index_of(name).is_some() || document.outputs().any(|(clip, _)| clip == name)
    });
    let is_of_poses = machine.is_of_poses(document);
    let (name, wire) = match new {
        NewState::Copy(index) => {
            let model =
                machine.states.get(*index).and_then(|state| state.wire()).ok_or(Refusal::StateGone)?;
            let wire = posable_copy(document, registry, model, &fresh, is_listed && !is_of_poses)?;
            (fresh, wire)
        }
        NewState::Empty if is_of_poses => {
            let animate = poses::at_rest(document, registry, id, &fresh)?;
            (fresh, animate)
        }
        NewState::Clip(clip) if is_of_poses => (clip.clone(), poses::of_clip(document, registry, clip)?),
        NewState::Empty => {
            let stack = nodes::add(document, &format!("{fresh}{LAYERS}"), "stack", json!({}));
            (fresh, stack)
        }
        NewState::Clip(clip) => {
            (clip.clone(), Socket::output(clip).source(document).ok_or(Refusal::ClipGone)?.to_string())
        }
        NewState::Node(node) => (machine.name_for(&nodes::wire(node)), node.clone()),
    };
    if document.depends_on(Wire::new(&wire).node, id) {
        return Err(Refusal::Cycle);
    }
    let index = machine.add_state(&name, &wire)?;
    machine.write(document)?;
    if is_listed && matches!(new, NewState::Copy(_) | NewState::Empty) {
        list_state(document, &machine, &name, Wire::new(&wire))?;
    }
    Ok(index)
}

/// Copies a clip as Duplicate clip does, and returns the copy's wire. A picture gets a transform round all of it.
fn posable_copy(
    document: &mut Document,
    registry: &Registry,
    model: Wire<'_>,
    name: &str,
    is_picture: bool,
) -> EditResult<String> {
    let original = add_clip(document, "original", model, None);
    let clip = copy::copy(document, registry, &original, copy::Keys::Copied)?;
    let end = |document: &Document| {
        Socket::output(&clip).source(document).map(|wire| wire.to_string()).ok_or(Refusal::ClipGone)
    };
    if is_picture {
        let tree = Tree::of(document, registry, Some(&clip));
        let pose = Mount::of(&tree, document, registry, Wire::new(&end(document)?).node)
            .placer(document, registry)?;
        let is_stack = |id: &&str| {
            document.node(id).is_some_and(|node| registry.has_port_that_means(node, Meaning::Layers))
        };
        let posed = document.node(&pose).and_then(|node| Some(node.wires().next()?.1.node));
        let stack = posed.filter(is_stack).map(str::to_owned);
        for (id, ending) in stack.map(|stack| (stack, LAYERS)).into_iter().chain([(pose, POSE)]) {
            document.rename_node(&id, &document.free_key("nodes", &format!("{name}{ending}")))?;
        }
    }
    let wire = end(document)?;
    document.set_output(&original, None);
    document.set_output(&clip, None);
    Ok(wire)
}

/// Renames a state. Returns the old name of its clip, if that had the state's name and so was renamed too.
pub(crate) fn rename_state(
    document: &mut Document,
    id: &str,
    index: usize,
    name: &str,
) -> EditResult<Option<String>> {
    let machine = Machine::named(document, id).ok_or(Refusal::NodeGone)?;
    let old = &machine.states.get(index).ok_or(Refusal::StateGone)?.name;
    let is_name_free = document.outputs().all(|(clip, _)| clip != name);
    let renames_clip = is_name_free && machine.clips(document)[index] == Some(old);
    Machine::edit(document, id, |machine| machine.rename_state(index, name))?;
    if renames_clip {
        clips::rename(document, old, name)?;
    }
    for ending in [POSE, LAYERS] {
        let own = format!("{old}{ending}");
        if old != name && document.node(&own).is_some() && document.depends_on(id, &own) {
            document.rename_node(&own, &document.free_key("nodes", &format!("{name}{ending}")))?;
        }
    }
    Ok(renames_clip.then(|| old.clone()))
}

/// Renames the states that are a clip and have its name, where the new name is free.
pub(crate) fn follow_clip_name(project: &mut Document, clip: &str, new_name: &str) {
    let before = project.clone();
    for machine in Machine::all(&before) {
        if let Some(index) =
            machine.index_of(clip).filter(|index| machine.clips(&before)[*index] == Some(clip))
        {
            let _ = Machine::edit(project, &machine.id, |machine| machine.rename_state(index, new_name));
        }
    }
}
