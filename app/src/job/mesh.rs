//! Tells what a game might expect to change in a mesh, and cannot.

use std::collections::BTreeSet;

use flipwire_export::Export;
use flipwire_graph::{Compiled, Length};

use super::Settings;

/// `kept` are the slots that the mesh has.
pub(crate) fn mesh_advice(compiled: &Compiled, export: &Export, kept: &[String]) -> Vec<String> {
    let document = compiled.document();
    let mut advice = BTreeSet::new();
    // The states of a machine are often stills, and then the author knows of controls.
    let has_live_clip = export.outputs().any(|output| output.clip.is_live());
    for output in export.outputs() {
        let nodes: Vec<_> =
            document.upstream(&output.node).into_iter().filter_map(|id| document.node(id)).collect();
        let lost =
            nodes.iter().filter_map(|node| node.slot()).filter(|slot| kept.iter().all(|own| own != slot));
        advice
            .extend(lost.map(|slot| format!("the slot `{slot}` never shows, so the mesh does not have it")));
        let is_still = output.clip.length() == Length::STILL && !has_live_clip;
        if is_still && nodes.iter().any(|node| node.is_param()) {
            advice.insert(format!(
                "`{}` is a still, and a player cannot set a `param`; use a `control`, or export the motion and set the \
                 player's `progress`",
                output.name
            ));
        }
    }
    advice.into_iter().collect()
}

/// Each live node at which an export with these settings would stop, and why.
pub(crate) fn mesh_obstacles(compiled: &Compiled, settings: &Settings) -> Vec<String> {
    if !settings.is_mesh() || settings.drawing.take.is_some() {
        return Vec::new();
    }
    let document = compiled.document();
    let is_exported = |name: &str| settings.drawing.clip.as_deref().is_none_or(|clip| clip == name);
    let ends = document.outputs().filter(|(name, _)| is_exported(name)).filter_map(|(_, wire)| wire);
    let nodes = ends.flat_map(|end| document.upstream(end.node));
    let live_nodes = nodes.filter(|id| compiled.value(id).is_ok_and(|value| value.is_live()));
    live_nodes.filter_map(|id| Some(format!("node `{id}`: {}", compiled.player_obstacle(id)?))).collect()
}
