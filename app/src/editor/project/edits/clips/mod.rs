//! The project's clips, which are its outputs.

pub(crate) mod copy;
pub(crate) mod ending;
pub(crate) mod looping;

use std::collections::HashSet;

use flipwire_graph::{Document, Wire};

use super::{EditResult, Refusal, rename_entry, set_field};

/// The wire that a clip shows.
fn source<'a>(document: &'a Document, clip: &str) -> EditResult<Wire<'a>> {
    document.outputs().find(|(name, _)| *name == clip).and_then(|(_, wire)| wire).ok_or(Refusal::ClipGone)
}

/// The presets that export this clip alone.
fn presets_of(document: &Document, clip: &str) -> Vec<String> {
    let own = document.exports().filter(|(_, preset)| preset["clip"] == clip);
    own.map(|(name, _)| name.to_owned()).collect()
}

/// Its presets follow it.
pub(crate) fn rename(project: &mut Document, clip: &str, new_name: &str) -> EditResult {
    rename_entry(project, "outputs", clip, new_name)?;
    for preset in presets_of(project, clip) {
        set_field(project, "exports", &preset, "clip", Some(new_name.into()));
    }
    Ok(())
}

/// Its presets go with it, and so do the nodes that nothing else reads.
pub(crate) fn delete(project: &mut Document, clip: &str) {
    let before = project.clone();
    let own = source(&before, clip).map(|wire| before.upstream(wire.node)).unwrap_or_default();
    let shown = before.outputs().filter(|(name, _)| *name != clip).filter_map(|(_, wire)| Some(wire?.node));
    let others = before.nodes().filter(|node| !own.contains(node.id())).flat_map(|node| node.wires());
    let read: HashSet<&str> =
        shown.chain(others.map(|(_, wire)| wire.node)).filter(|id| own.contains(id)).collect();
    let needed: HashSet<&str> = read.into_iter().flat_map(|id| before.upstream(id)).collect();
    for id in own.difference(&needed) {
        project.set_entry("nodes", id, None);
        project.set_entry("layout", id, None);
    }
    project.set_output(clip, None);
    presets_of(&before, clip).iter().for_each(|preset| project.set_export(preset, None));
}
