//! Reports all of a project's problems.

use super::loaded::Loaded;
use super::{print, tell};
use crate::job::{self, counted};
use flipwire_export::Export;
use flipwire_graph::{Cancel, Severity};
use std::collections::BTreeSet;

pub(super) fn check(loaded: &Loaded, strict: bool) -> Result<(), String> {
    let diagnostics = loaded.compiled.diagnostics().iter().map(|found| (found.severity, found.to_string()));
    // Some faults, such as too many quads, show only when a clip is sampled.
    let outputs: Vec<_> = loaded
        .project
        .document
        .outputs()
        .filter_map(|(name, _)| loaded.compiled.output(Some(name)).ok())
        .collect();
    let sampled = outputs
        .iter()
        .filter_map(|output| output.clip.at(0.0).err())
        .map(|e| (Severity::Error, e.to_string()));
    let seams = outputs.iter().flat_map(|output| {
        let view = || Export::new(output.clone()).view().ok();
        job::visible_seams(&loaded.compiled, output, view, &Cancel::default())
    });
    let seams: BTreeSet<_> = seams.map(|seam| (Severity::Warning, seam.warning.to_string())).collect();
    let presets = job::presets(&loaded.project).into_iter().filter_map(|(_, preset)| preset.err());
    let (mut errors, mut warnings) = (0, 0);
    for (severity, problem) in
        diagnostics.chain(sampled).chain(seams).chain(presets.map(|error| (Severity::Error, error)))
    {
        tell(severity, loaded.in_file(problem));
        *(if severity == Severity::Error { &mut errors } else { &mut warnings }) += 1;
    }
    let tally = [(errors, "error"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let tally: Vec<String> = tally.map(|(count, noun)| counted(count, noun)).collect();
    let summary =
        loaded.in_file(if tally.is_empty() { "no problems".to_owned() } else { tally.join(" and ") });
    if errors > 0 || (strict && warnings > 0) { Err(summary) } else { print(summary) }
}
