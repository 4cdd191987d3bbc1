//! Tells what a game might expect to change in a mesh, and cannot.

use std::collections::BTreeSet;

use flipwire_export::Export;
use flipwire_graph::{Compiled, Length};

/// `kept` are the slots that the mesh has.
pub(crate) fn mesh_advice(compiled: &Compiled, export: &Export, kept: &[String]) -> Vec<String> {
    let document = compiled.document();
    let mut advice = BTreeSet::new();
    for output in std::iter::once(&export.output).chain(&export.others) {
        let nodes: Vec<_> =
            document.upstream(&output.node).into_iter().filter_map(|id| document.node(id)).collect();
        let lost =
            nodes.iter().filter_map(|node| node.slot()).filter(|slot| kept.iter().all(|own| own != slot));
        advice
            .extend(lost.map(|slot| format!("the slot `{slot}` never shows, so the mesh does not have it")));
        let is_still = output.clip.length() == Length::STILL && !output.clip.is_live();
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
