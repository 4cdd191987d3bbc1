//! The commands that write pictures: one export, a project's presets, or either whenever its sources change.

use std::{path::Path, time::Duration};

use clap::{Args, error::ErrorKind};
use flipwire_graph::{Cancel, Document, Time, suggest};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    args::{ExportArgs, Input},
    loaded::Loaded,
    print, tell,
};
use crate::{
    job::{self, Job, Settings, Sources, counted},
    project::Project,
};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn export(args: &ExportArgs) -> Result<(), String> {
    let cancel = cancel_on_interrupt();
    let mut project = Project::open(&args.project)?;
    if args.settings.output.is_none() && project.document.exports().next().is_none() {
        let advice = "say which file to write with `--output FILE`; add `--save-preset NAME`, and next time you need not";
        let mut usage = ExportArgs::augment_args(clap::Command::new("flipwire export"));
        usage.error(ErrorKind::MissingRequiredArgument, advice).exit();
    }
    if !args.watch {
        return run_all(args, &project, &cancel, &mut Vec::new());
    }
    while !cancel.is_cancelled() {
        let mut watched = Vec::new();
        run_all(args, &project, &cancel, &mut watched).unwrap_or_else(|error| tell("error", error));
        tell("note", "watching for changes; Ctrl+C stops");
        project = wait_for_change(project, &mut watched, &cancel);
    }
    Ok(())
}

pub(super) fn render(input: &Input, at: Time, path: &Path) -> Result<(), String> {
    let loaded = Loaded::open(input)?;
    let settings = Settings { drawing: input.drawing.clone(), ..Settings::default() };
    let job = Job {
        project: &loaded.project,
        compiled: &loaded.compiled,
        settings: &settings,
        cancel: &Cancel::default(),
    };
    let export = job.export().map_err(|error| loaded.in_file(error))?;
    loaded.warn_about(&export.output.node);
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(format!("`render` writes a PNG, so `{}` should end in `.png`", path.display()));
    }
    let report = export.write_still(at, path, &mut job.renderer()?).map_err(|error| loaded.in_file(error))?;
    print(format!("{}: {}", path.display(), job::summary(&report)))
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

/// One preset's failure does not hold the others up. With `--watch`, what each read is added to `watched`.
fn run_all(
    args: &ExportArgs,
    project: &Project,
    cancel: &Cancel,
    watched: &mut Vec<(Loaded, Sources)>,
) -> Result<(), String> {
    let mut run = |settings: &Settings| {
        let loaded = Loaded::new(project.clone(), &settings.drawing, cancel)?;
        let sources = Sources::of(project, &loaded.compiled);
        let result = run_one(&loaded, settings, args.save_preset.as_deref(), cancel);
        loaded.flush_prints();
        watched.extend(args.watch.then_some((loaded, sources)));
        result
    };
    if args.settings.output.is_some() {
        return run(&args.settings);
    }
    let mut presets = job::presets(project);
    if let Some(unknown) = args.preset.iter().find(|wanted| presets.iter().all(|(name, _)| name != *wanted)) {
        return Err(format!(
            "there is no preset `{unknown}`{}",
            suggest(unknown, presets.iter().map(|(name, _)| name.as_str()))
        ));
    }
    presets.retain(|(name, _)| args.preset.is_empty() || args.preset.contains(name));
    let mut failed = Vec::new();
    for (name, preset) in presets.into_iter().take_while(|_| !cancel.is_cancelled()) {
        if let Err(error) = preset.and_then(|preset| run(&preset.overridden(&args.settings)?)) {
            tell("error", error);
            failed.push(name);
        }
    }
    match failed.len() {
        _ if cancel.is_cancelled() => Err("the export was cancelled".to_owned()),
        0 => Ok(()),
        count => Err(format!("{} failed: `{}`", counted(count, "preset"), failed.join("`, `"))),
    }
}

fn run_one(
    loaded: &Loaded,
    settings: &Settings,
    preset_name: Option<&str>,
    cancel: &Cancel,
) -> Result<(), String> {
    // The bar hides itself when stderr is not a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let (project, path) = (&loaded.project, settings.output.as_deref().unwrap_or(Path::new("")));
    let job = Job { project, compiled: &loaded.compiled, settings, cancel };
    let outcome = job.run(&mut |warning| tell("warning", loaded.in_file(warning)), move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    let outcome = outcome.map_err(|error| loaded.in_file(error))?;
    outcome.notes.iter().for_each(|note| tell("note", note));
    if let Some((name, file)) = preset_name.zip(project.path()) {
        // Read again, as it may have been saved during a long export.
        let (mut current, mut settings) = (Project::open(file)?, settings.clone());
        settings.drawing.renderer = outcome.renderer;
        let preset = settings.to_preset(project.reference_to(path));
        std::sync::Arc::make_mut(&mut current.document).set_export(name, Some(preset));
        current.save(file)?;
    }
    print(format!("{}: {}", path.display(), outcome.summary))
}

/// Returns the project as it now is. One that cannot be opened is reported once, and waited out.
fn wait_for_change(project: Project, watched: &mut [(Loaded, Sources)], cancel: &Cancel) -> Project {
    let Some(path) = project.path() else { return project };
    let (mut seen, mut is_broken) = (None, false);
    while !cancel.is_cancelled() {
        std::thread::sleep(WATCH_INTERVAL);
        let version = project.files().version(Path::new(path.file_name().unwrap_or_default()));
        if seen.replace(version) != Some(version) {
            match Document::open(path) {
                Ok(document) if is_broken || document != *project.document => {
                    return Project { document: document.into(), ..project };
                }
                Ok(_) => {}
                Err(error) => {
                    is_broken = true;
                    tell("error", format!("{} {error}", path.display()));
                }
            }
        }
        let mut stale =
            watched.iter_mut().filter(|(loaded, _)| !is_broken && loaded.compiler.files_changed());
        if stale.any(|(loaded, sources)| {
            Sources::of(&project, &loaded.compiler.compile(&project.document)) != *sources
        }) {
            break;
        }
    }
    project
}
