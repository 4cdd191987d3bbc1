//! Wires up a machine from clips, from pictures or from a file's tags.

use flipwire_graph::{Compiled, Document, Meaning, Node, Registry, Wire};
use serde_json::json;

use super::{Machine, clips, poses};
use crate::editor::project::{
    edits::{EditResult, Refusal, nodes, wiring::Socket},
    meanings::Meanings,
    rig,
    scene::{self, Tree},
};

/// The port with which a node picks one animation of its file.
pub(crate) const TAG: &str = "tag";
const MAIN: &str = "main";

/// What the states are made from.
pub(crate) enum StateSource {
    /// With none, the machine gets one empty state.
    Clips(Vec<String>),
    Pictures(Vec<String>),
    /// A node that reads a file, the file's tags, and those of them that stop after a count.
    Tags {
        art: String,
        tags: Vec<String>,
        counted: Vec<String>,
    },
}

/// The tags of a node's file, if it has several.
pub(crate) fn tags_of<'a>(compiled: &'a Compiled, id: &str) -> Option<&'a [String]> {
    Some(compiled.offers(id, TAG)).filter(|tags| tags.len() > 1)
}

/// The art of a clip that has only one layer.
pub(crate) fn only_art(project: &Document, registry: &Registry, clip: &str) -> Option<String> {
    match Tree::of(project, registry, Some(clip)).layers.as_slice() {
        [only] => only.nodes.last().cloned(),
        _ => None,
    }
}

/// Returns the new node's id. `playing` is the clip that the user is looking at. Inside a group, whose outputs
/// are no clips, `is_project` is false.
pub(crate) fn make(
    document: &mut Document,
    registry: &Registry,
    state_source: &StateSource,
    playing: Option<&str>,
    is_project: bool,
) -> EditResult<String> {
    let id = nodes::add(document, "machine", "states", json!({}));
    let mut end = id.clone();
    match state_source {
        StateSource::Clips(names) => end = from_clips(document, registry, &id, names)?,
        StateSource::Pictures(ids) => from_pictures(document, registry, &id, ids, playing)?,
        StateSource::Tags { art, tags, counted } => {
            from_tags(document, registry, &id, art, tags, counted, is_project)?
        }
    }
    let machine = Machine::named(document, &id).ok_or(Refusal::NodeGone)?;
    let placed = machine
        .states
        .iter()
        .filter_map(|state| Some((state.wire()?.node, document.position(state.wire()?.node)?)));
    if let Some((last, _)) = placed.max_by(|a, b| a.1[0].total_cmp(&b.1[0])) {
        nodes::place_after(document, &id, last);
    }
    if is_project {
        if machine.home(document).is_none() {
            let is_free = document.outputs().all(|(name, _)| name != MAIN);
            let model = match state_source {
                StateSource::Clips(names) => names.first().cloned(),
                _ => machine.clips(document).into_iter().flatten().next().map(str::to_owned),
            };
            clips::add_clip(document, if is_free { MAIN } else { &id }, Wire::new(&end), model.as_deref());
        }
        clips::list_states(document, &id)?;
    }
    Ok(id)
}

/// A game plays `main`, so the machine takes that clip's place, and what it showed is called `idle`.
///
/// Clips of one character give it their poses. Returns the wire that shows the machine.
fn from_clips(project: &mut Document, registry: &Registry, id: &str, names: &[String]) -> EditResult<String> {
    let is_of_poses = poses::show_one_character(project, registry, names);
    let has_idle = project.outputs().any(|(name, _)| name == "idle");
    let name_of_main = if has_idle { "old_main" } else { "idle" };
    let mut states = Vec::new();
    for clip in names {
        let wire = match is_of_poses {
            true => poses::of_clip(project, registry, clip)?,
            false => Socket::output(clip).source(project).ok_or(Refusal::ClipGone)?.to_string(),
        };
        let name = if clip == MAIN { project.free_key("outputs", name_of_main) } else { clip.clone() };
        states.push((name, wire));
    }
    if states.is_empty() {
        states.push(("idle".to_owned(), nodes::add(project, "scene", "stack", json!({}))));
    }
    add_states(project, id, &states)?;
    start_when_idle(project, id, &states)?;
    let end = match names.first().filter(|_| is_of_poses) {
        Some(model) => rig::clip::show_like(project, model, Wire::new(id))?,
        None => id.to_owned(),
    };
    if let Some(((name, _), _)) = states.iter().zip(names).find(|(_, clip)| *clip == MAIN) {
        let old = Socket::output(MAIN).source(project).ok_or(Refusal::ClipGone)?.to_string();
        project.set_output(MAIN, Some(Wire::new(&end)));
        if is_of_poses {
            clips::add_clip(project, name, Wire::new(&old), Some(MAIN));
        }
    }
    Ok(end)
}

fn start_when_idle(document: &mut Document, id: &str, states: &[(String, String)]) -> EditResult {
    if let Some((idle, _)) = states.iter().skip(1).find(|(name, _)| name.eq_ignore_ascii_case("idle")) {
        document.set_input(id, "start", Some(idle.as_str().into()))?;
    }
    Ok(())
}

/// Layers of one stack give way to the machine, and pictures of other clips bring those clips whole.
fn from_pictures(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    pictures: &[String],
    playing: Option<&str>,
) -> EditResult {
    let tree = Tree::of(document, registry, playing);
    let things = tree.outermost(&tree.things_of(pictures));
    let are_siblings =
        things.windows(2).all(|pair| tree.layers[pair[0]].parent == tree.layers[pair[1]].parent);
    if things.len() > 1 && are_siblings && pictures.iter().all(|picture| tree.row_of(picture).is_some()) {
        let states: Vec<_> = things
            .iter()
            .map(|thing| &tree.layers[*thing])
            .map(|layer| (layer.name.clone(), layer.nodes[0].clone()))
            .collect();
        add_states(document, id, &states)?;
        return scene::replace(document, &tree, &things, id);
    }
    let mut states: Vec<(String, String)> = Vec::new();
    let mut takes_main = false;
    for picture in pictures {
        let is_all_of = |clip: &&str| {
            let tree = Tree::of(document, registry, Some(clip));
            Socket::output(clip).source(document).is_some_and(|wire| wire.node == picture)
                || (tree.layers.len() == 1 && tree.row_of(picture).is_some())
        };
        let clip = document.outputs().map(|(name, _)| name).find(is_all_of);
        let whole = clip.and_then(|clip| Socket::output(clip).source(document)).map(|wire| wire.to_string());
        let wire = whole.filter(|wire| states.iter().all(|(_, known)| known != wire));
        let clip = clip.filter(|_| wire.is_some());
        takes_main |= clip == Some(MAIN);
        let name = clip.filter(|clip| *clip != MAIN).map(str::to_owned);
        let name = name.unwrap_or_else(|| picture.trim_end_matches("_loop").to_owned());
        states.push((name, wire.unwrap_or_else(|| picture.clone())));
    }
    if takes_main {
        document.set_output(MAIN, Some(Wire::new(id)));
    }
    add_states(document, id, &states)
}

/// A tag that is already a clip is used as it is. If none is, the machine takes the place of the art.
fn from_tags(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    art: &str,
    tags: &[String],
    counted: &[String],
    is_project: bool,
) -> EditResult {
    let before = document.clone();
    let model = before.node(art).ok_or(Refusal::NodeGone)?;
    let listed = |tag: &String| {
        let clips = before.outputs().filter(|(clip, _)| is_project && *clip != MAIN);
        let mut shown =
            clips.filter_map(|(clip, wire)| Some((before.node(&only_art(&before, registry, clip)?)?, wire?)));
        let is_it = |node: Node<'_>| {
            node.input("source") == model.input("source") && node.input(TAG).is_some_and(|own| own == tag)
        };
        shown.find(|(node, _)| is_it(*node)).map(|(_, wire)| wire.to_string())
    };
    let mut states = Vec::new();
    for tag in tags {
        let wire = listed(tag).map_or_else(|| add_tag(document, model, tag, counted.contains(tag)), Ok)?;
        states.push((tag.clone(), wire));
    }
    add_states(document, id, &states)?;
    start_when_idle(document, id, &states)?;
    if !document.depends_on(id, art) {
        let repeats_it = |node: &Node<'_>| {
            registry.has_port_that_means(*node, Meaning::Rounds)
                && node.wires().any(|(_, wire)| wire.node == art)
        };
        let old = before.nodes().find(repeats_it).map_or(art, Node::id);
        nodes::read_from(document, old, id);
        nodes::delete_unused(document, &[old, art].into());
    }
    Ok(())
}

/// Returns the wire of a new clip that plays a tag, as an import would make it.
fn add_tag(document: &mut Document, model: Node<'_>, tag: &str, is_counted: bool) -> EditResult<String> {
    let id = nodes::add(document, tag, model.kind(), model.json()["in"].clone());
    document.set_input(&id, TAG, Some(tag.into()))?;
    document.set_input(&id, "order", None)?;
    document.set_input(&id, "repeats", is_counted.then(|| "as_tagged".into()))?;
    if is_counted {
        return Ok(id);
    }
    Ok(nodes::add(document, &format!("{id}_loop"), "loop", json!({ "clip": nodes::wire(&id) })))
}

/// Each is a name and a wire.
fn add_states(document: &mut Document, id: &str, states: &[(String, String)]) -> EditResult {
    Machine::edit(document, id, |machine| {
        states.iter().try_for_each(|(name, wire)| machine.add_state(name, wire).map(drop))
    })
}
