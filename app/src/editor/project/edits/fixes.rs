//! Makes the edit that a warning or an error offers.

use flipwire_graph::{Diagnostic, Document, Fix, Registry};

use super::{EditResult, Refusal, nodes, set_field, wiring};

/// The key of a node whose jump at a seam is no fault.
pub(crate) const JUMP_IS_MEANT: &str = "jump_is_meant";

/// What the button says, if [`apply`] can mend the problem with no more to ask.
pub(crate) fn label(problem: &Diagnostic) -> Option<String> {
    problem.node.as_ref()?;
    Some(match problem.fix? {
        Fix::InsertTrim => "Insert a trim".to_owned(),
        Fix::SwitchOn => format!("Switch “{}” on", problem.port.as_ref()?),
        Fix::Remove => "Remove the node".to_owned(),
        Fix::MarkAsMeant => "The jump is meant".to_owned(),
        _ => return None,
    })
}

/// The problem's node is in `document`, or with an id such as `spark/fade` in a group that it uses.
pub(crate) fn apply(document: &mut Document, registry: &Registry, problem: &Diagnostic) -> EditResult {
    apply_at(document, registry, problem.node.as_deref().ok_or(Refusal::NodeGone)?, problem)
}

fn apply_at(document: &mut Document, registry: &Registry, id: &str, problem: &Diagnostic) -> EditResult {
    if let Some((user, inner)) = id.split_once('/') {
        let name = document.node(user).and_then(|node| node.group()).ok_or(Refusal::NodeGone)?.to_owned();
        let mut group = document.group(&name).ok_or(Refusal::NodeGone)?;
        apply_at(&mut group, registry, inner, problem)?;
        document.set_group(&name, group);
        return Ok(());
    }
    match (problem.fix, &problem.port) {
        (Some(Fix::InsertTrim), Some(port)) => wiring::insert_trim(document, id, port)?,
        (Some(Fix::SwitchOn), Some(port)) => document.set_input(id, port, Some(true.into()))?,
        (Some(Fix::Remove), _) => nodes::delete(document, &[id.to_owned()], registry),
        (Some(Fix::MarkAsMeant), _) => set_field(document, "nodes", id, JUMP_IS_MEANT, Some(true.into())),
        _ => {}
    }
    Ok(())
}
