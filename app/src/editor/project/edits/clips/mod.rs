//! The project's clips, which are its outputs.

pub(crate) mod copy;
pub(crate) mod ending;
pub(crate) mod looping;

use flipwire_graph::{Document, Wire};

use super::{EditResult, Refusal, nodes, rename_entry, set_field, wiring::Socket};
use crate::editor::project::{machine, rig};

/// The wire that a clip shows.
fn source<'a>(document: &'a Document, clip: &str) -> EditResult<Wire<'a>> {
    Socket::output(clip).source(document).ok_or(Refusal::ClipGone)
}

/// The presets that export this clip alone.
fn presets_of(document: &Document, clip: &str) -> Vec<String> {
    let own = document.exports().filter(|(_, preset)| preset["clip"] == clip);
    own.map(|(name, _)| name.to_owned()).collect()
}

/// Its presets follow it, and so do a state of its name and the node with a character's keys.
pub(crate) fn rename(project: &mut Document, clip: &str, new_name: &str) -> EditResult {
    machine::clips::follow_clip_name(project, clip, new_name);
    rename_entry(project, "outputs", clip, new_name)?;
    for preset in presets_of(project, clip) {
        set_field(project, "exports", &preset, "clip", Some(new_name.into()));
    }
    rig::clip::name_keys_after(project, new_name);
    Ok(())
}

/// Its presets go with it, and so do the nodes that nothing else reads.
pub(crate) fn delete(project: &mut Document, clip: &str) {
    let before = project.clone();
    let own = source(&before, clip).map(|wire| before.upstream(wire.node)).unwrap_or_default();
    project.set_output(clip, None);
    nodes::delete_unused(project, &own);
    presets_of(&before, clip).iter().for_each(|preset| project.set_export(preset, None));
}
