//! Exports a node's own data.

use std::path::Path;

use flipwire_export::{DataFormat, Overwrite};
use flipwire_graph::Document;

use super::{Job, JobError, Outcome, counted};

pub(super) fn write(
    job: &Job<'_>,
    path: &Path,
    format: DataFormat,
    overwrite: &Overwrite,
    warn: &mut dyn FnMut(String),
) -> Result<Outcome, JobError> {
    let compiled = job.compiled;
    let clip = job.settings.drawing.clip.as_deref();
    let find = |document| find_node(document, clip, format.node_types());
    // Groups are searched only if the project's own nodes give no answer.
    let id = find(&job.project.document).or_else(|_| find(compiled.document()))?;
    compiled.warnings_for(id).iter().map(ToString::to_string).for_each(warn);
    let length = |node: &str| compiled.value(node).ok().map(|value| value.length());
    let is_retimed = compiled.output(clip).is_ok_and(|output| length(&output.node) != length(id));
    let note = (is_retimed && format != DataFormat::Pico8Spline).then(|| {
        format!(
            "this holds `{id}` alone, without the time nodes after it; set its `speed` or `duration` instead"
        )
    });
    let size = format.write_over(compiled, id, path, &job.project.protected_files(compiled), overwrite)?;
    Ok(Outcome {
        summary: format!("`{id}` in {}", counted(size, "byte")),
        notes: note.into_iter().collect(),
        renderer: None,
    })
}

/// The one node of these types that `clip`, an output or a node, is made from.
fn find_node<'a>(document: &'a Document, clip: Option<&'a str>, types: &[&str]) -> Result<&'a str, JobError> {
    let all: Vec<&str> =
        document.nodes().filter(|node| types.contains(&node.kind())).map(|node| node.id()).collect();
    let output =
        document.outputs().find(|(name, _)| *name == clip.unwrap_or("main")).and_then(|(_, wire)| wire);
    let root = output.map(|wire| wire.node).or(clip);
    let used: Vec<&str> =
        all.iter().copied().filter(|id| root.is_some_and(|root| document.depends_on(root, id))).collect();
    let owned = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    match (used.as_slice(), all.as_slice(), clip) {
        _ if root.is_some_and(|root| all.contains(&root)) => Ok(root.unwrap_or_default()),
        ([only], ..) | ([], [only], None) => Ok(only),
        (_, [], _) => Err(JobError::NoNode { types: owned(types) }),
        _ => Err(JobError::SeveralNodes { types: owned(types), ids: owned(&all) }),
    }
}
