//! Reports all of a project's problems.

use std::{collections::BTreeSet, fs, path::PathBuf};

use flipwire_export::{Export, Unfinished};
use flipwire_graph::{Cancel, Output, Severity, limits};

use super::{error::CliError, loaded::Loaded, print, tell};
use crate::{
    job::{self, counted},
    project::Project,
};

pub(super) fn check(loaded: &Loaded, strict: bool) -> Result<(), CliError> {
    let mut errors = 0;
    let mut warnings = 0;
    for (severity, problem) in problems(loaded) {
        tell(severity, loaded.in_file(problem));
        if severity == Severity::Error {
            errors += 1;
        } else {
            warnings += 1;
        }
    }
    let summary = loaded.in_file(tally(errors, warnings));
    if errors > 0 || (strict && warnings > 0) {
        Err(CliError::CheckFailed { summary })
    } else {
        print(summary)
    }
}

fn problems(loaded: &Loaded) -> Vec<(Severity, String)> {
    let Loaded { project, compiled, .. } = loaded;
    let outputs: Vec<Output> =
        project.document.outputs().filter_map(|(name, _)| compiled.output(Some(name)).ok()).collect();
    let presets = job::presets(project);

    let diagnostics = compiled.diagnostics().iter().map(|found| (found.severity, found.to_string()));
    // Some faults, such as too many quads, show only when a clip is sampled.
    let sampling_errors = outputs.iter().filter_map(|output| output.clip.at(0.0).err());
    let sound_presets = presets.iter().filter_map(|(_, preset)| preset.as_ref().ok());
    let obstacles = sound_presets.flat_map(|preset| job::mesh_obstacles(compiled, preset));
    let warnings: BTreeSet<String> =
        outputs.iter().flat_map(|output| clip_warnings(loaded, output)).chain(obstacles).collect();
    let warnings = warnings.into_iter().chain(unfinished_exports(project));
    let preset_errors = presets.iter().filter_map(|(_, preset)| preset.as_ref().err());
    diagnostics
        .chain(sampling_errors.map(|error| (Severity::Error, error.to_string())))
        .chain(warnings.map(|warning| (Severity::Warning, warning)))
        .chain(preset_errors.map(|error| (Severity::Error, error.to_string())))
        .collect()
}

fn tally(errors: usize, warnings: usize) -> String {
    let counts = [(errors, "error"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
    let words: Vec<String> = counts.map(|(count, noun)| counted(count, noun)).collect();
    if words.is_empty() { "no problems".to_owned() } else { words.join(" and ") }
}

/// About an output's loops and markers.
fn clip_warnings(loaded: &Loaded, output: &Output) -> Vec<String> {
    let export = Export::new(output.clone());
    let max_steps = limits::LOOP_CHECK_STEPS.max();
    let loops =
        job::check_loops(&loaded.compiled, output, max_steps, || export.view().ok(), &Cancel::default());
    let jumps = loops.seams.into_iter().map(|seam| seam.warning);
    jumps
        .chain(loops.gave_up)
        .chain(job::marker_warning(&export))
        .map(|warning| warning.to_string())
        .collect()
}

/// Looks in the project's folder, in those directly inside it, and in those that its presets write to.
fn unfinished_exports(project: &Project) -> Vec<String> {
    let inside = fs::read_dir(project.folder()).into_iter().flatten().flatten().map(|entry| entry.path());
    let targets = job::presets(project).into_iter().filter_map(|(_, preset)| preset.ok()?.output);
    let of_presets = targets.map(|target| PathBuf::from(".").join(target).with_file_name(""));
    let folders = inside.filter(|path| path.is_dir()).chain(of_presets).chain([project.folder()]);
    let folders: BTreeSet<PathBuf> = folders.filter_map(|folder| folder.canonicalize().ok()).collect();
    folders.iter().flat_map(|folder| Unfinished::in_folder(folder)).map(|found| found.to_string()).collect()
}
