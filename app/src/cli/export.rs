//! Runs one export or a project's presets, once or whenever their sources change.

use std::{collections::BTreeSet, path::Path};

use clap::{Args, error::ErrorKind};
use flipwire_export::{ExportError, Overwrite};
use flipwire_graph::{Cancel, suggest};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    args::ExportArgs,
    error::CliError,
    loaded::Loaded,
    print, tell,
    watch::{Watched, wait_for_change},
};
use crate::{
    job::{self, Job, JobError, Memory, Settings, Sources},
    project::Project,
};

/// A preset would replace files that are not its own.
#[derive(Debug, thiserror::Error)]
#[error("{0}; change the preset's `output`, or confirm with `--force`")]
struct NeedsForce(JobError);

pub(super) fn export(args: &ExportArgs) -> Result<(), CliError> {
    let cancel = cancel_on_interrupt();
    let mut project = Project::open(&args.project)?;
    if args.settings.output.is_none() && project.document.exports().next().is_none() {
        let advice = "say which file to write with `--output FILE`; add `--save-preset NAME`, and next time you need not";
        let mut usage = ExportArgs::augment_args(clap::Command::new("flipwire export"));
        usage.error(ErrorKind::MissingRequiredArgument, advice).exit();
    }
    if !args.watch {
        return run_all(args, &project, &cancel, &mut Vec::new(), None);
    }
    let mut watched = Vec::new();
    let mut memory = Memory::default();
    while !cancel.is_cancelled() {
        run_all(args, &project, &cancel, &mut watched, Some(&mut memory))
            .unwrap_or_else(|error| tell("error", error));
        tell("note", "watching for changes; Ctrl+C stops");
        project = wait_for_change(project, &mut watched, &cancel);
    }
    Ok(())
}

/// The first Ctrl+C lets the export clear its half-written files away, and a second does not wait.
fn cancel_on_interrupt() -> Cancel {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    // Without a handler, an interrupt still leaves the old files whole.
    ctrlc::set_handler(move || if flag.is_cancelled() { std::process::exit(130) } else { flag.cancel() })
        .ok();
    cancel
}

/// With `--watch`, `watched` has the last round's compiles, and gets this one's.
fn run_all(
    args: &ExportArgs,
    project: &Project,
    cancel: &Cancel,
    watched: &mut Vec<Watched>,
    mut memory: Option<&mut Memory>,
) -> Result<(), CliError> {
    let is_users_choice = args.settings.output.is_some() || args.force;
    let overwrite =
        if is_users_choice { Overwrite::Any } else { job::preset_overwrite(project, BTreeSet::new()) };
    let mut earlier = std::mem::take(watched);
    let mut run = |settings: &Settings| -> Result<(), CliError> {
        // Presets that set the same params share one compile.
        let has_params = |watched: &Watched| watched.params == settings.drawing.set;
        if !watched.iter().any(has_params) {
            watched.retain(|_| args.watch);
            let loaded = match earlier.extract_if(.., |earlier| has_params(earlier)).next() {
                Some(Watched { mut loaded, .. }) => {
                    loaded.reload(project.clone(), &settings.drawing, cancel).map(|()| loaded)
                }
                None => Loaded::new(project.clone(), &settings.drawing, cancel),
            }?;
            let sources = Sources::of(project, &loaded.compiled);
            watched.push(Watched { params: settings.drawing.set.clone(), loaded, sources });
        }
        watched.iter().find(|watched| has_params(watched)).map_or(Ok(()), |Watched { loaded, .. }| {
            let result = run_one(
                loaded,
                settings,
                &overwrite,
                memory.as_deref_mut(),
                args.save_preset.as_deref(),
                cancel,
            );
            loaded.flush_prints();
            result
        })
    };
    if args.settings.output.is_some() { run(&args.settings) } else { run_presets(args, project, cancel, run) }
}

/// One preset's failure does not hold the others up.
fn run_presets(
    args: &ExportArgs,
    project: &Project,
    cancel: &Cancel,
    mut run: impl FnMut(&Settings) -> Result<(), CliError>,
) -> Result<(), CliError> {
    let mut presets = job::presets(project);
    if let Some(unknown) = args.preset.iter().find(|wanted| presets.iter().all(|(name, _)| name != *wanted)) {
        let suggestion = suggest(unknown, presets.iter().map(|(name, _)| name.as_str()));
        return Err(CliError::NoSuchPreset { name: unknown.clone(), suggestion });
    }
    presets.retain(|(name, _)| args.preset.is_empty() || args.preset.contains(name));
    let mut failed = Vec::new();
    for (name, preset) in presets.into_iter().take_while(|_| !cancel.is_cancelled()) {
        if let Err(error) =
            preset.map_err(CliError::from).and_then(|preset| run(&preset.overridden(&args.settings)?))
        {
            tell("error", error);
            failed.push(name);
        }
    }
    if cancel.is_cancelled() {
        return Err(CliError::Cancelled);
    }
    if failed.is_empty() { Ok(()) } else { Err(CliError::PresetsFailed(failed)) }
}

fn run_one(
    loaded: &Loaded,
    settings: &Settings,
    overwrite: &Overwrite,
    memory: Option<&mut Memory>,
    preset_name: Option<&str>,
    cancel: &Cancel,
) -> Result<(), CliError> {
    // The bar hides itself when stderr is not a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let project = &loaded.project;
    let path = settings.output.as_deref().unwrap_or(Path::new(""));
    let job = Job { project, compiled: &loaded.compiled, settings, cancel };
    let outcome = job.run(
        overwrite,
        memory,
        &mut |warning| tell("warning", loaded.in_file(warning)),
        move |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        },
    );
    let outcome = outcome.map_err(|error| match error {
        JobError::Export(ExportError::Foreign(_)) => loaded.blame(NeedsForce(error)),
        _ => loaded.blame(error),
    })?;
    outcome.notes.iter().for_each(|note| tell("note", format!("{}: {note}", path.display())));
    if let Some((name, file)) = preset_name.zip(project.path()) {
        // Read again, as it may have been saved during a long export.
        let mut current = Project::open(file)?;
        let mut settings = settings.clone();
        settings.drawing.renderer = outcome.renderer;
        let preset = settings.to_preset(project.reference_to(path));
        std::sync::Arc::make_mut(&mut current.document).set_export(name, Some(preset));
        current.save(file)?;
    }
    print(format!("{}: {}", path.display(), outcome.summary))
}
