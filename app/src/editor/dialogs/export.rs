//! Asks where to export, and does so in the background.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
};

use eframe::egui::{self, DragValue, Ui};
use flipwire_export::{Export, Format, Part};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Cancel, Compiler, Time};

use super::{Answer, PathPrompt};
use crate::project::Project;

pub(in crate::editor) struct ExportDialog {
    prompt: PathPrompt,
    settings: Settings,
    running: Option<Running>,
}

#[derive(Clone)]
struct Settings {
    output: Option<String>,
    scale: f64,
    fps: Option<f64>,
    seconds: Option<f64>,
}

struct Running {
    updates: Receiver<Update>,
    fraction: f32,
    cancel: Cancel,
}

enum Update {
    Progress(f32),
    Finished(Result<String, String>),
}

impl ExportDialog {
    pub(in crate::editor) fn new(project: &Project, output: Option<String>) -> Self {
        let suggested = project.folder().join(format!("{}.gif", project.name()));
        let settings = Settings { output, scale: 1.0, fps: None, seconds: None };
        Self { prompt: PathPrompt::for_writing("Export", &suggested), settings, running: None }
    }

    /// The answer says what was written.
    pub(in crate::editor) fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<Answer<String>> {
        let Some(running) = &mut self.running else {
            let complete =
                |path: PathBuf| if path.extension().is_none() { path.with_extension("gif") } else { path };
            match self.prompt.show(ui, complete, |ui| self.settings.show(ui))? {
                Answer::Given(path) => {
                    self.running = Some(Running::start(project, &self.settings, path, ui.ctx()))
                }
                Answer::Cancelled => return Some(Answer::Cancelled),
            }
            return None;
        };
        ui.add(egui::ProgressBar::new(running.fraction).show_percentage());
        while let Ok(update) = running.updates.try_recv() {
            match update {
                Update::Progress(fraction) => running.fraction = fraction,
                Update::Finished(Ok(summary)) => return Some(Answer::Given(summary)),
                Update::Finished(Err(error)) => {
                    self.running = None;
                    self.prompt.refuse(error);
                    return None;
                }
            }
        }
        super::buttons(ui, &["Cancel"]).map(|_| Answer::Cancelled)
    }
}

impl Settings {
    fn show(&mut self, ui: &mut Ui) {
        fn optional(ui: &mut Ui, label: &str, value: &mut Option<f64>, start: f64, suffix: &str) {
            let mut is_set = value.is_some();
            ui.checkbox(&mut is_set, label);
            *value = is_set.then_some(value.unwrap_or(start));
            if let Some(value) = value {
                ui.add(DragValue::new(value).range(0.01..=3600.0).speed(0.1).max_decimals(3).suffix(suffix));
            }
            ui.end_row();
        }
        ui.weak("End the name in .gif for an animation, or in _###.png for a file per frame.");
        egui::Grid::new("export settings").show(ui, |ui| {
            let label = ui.label("Scale");
            ui.add(DragValue::new(&mut self.scale).range(0.1..=64.0).speed(0.05).max_decimals(2).suffix("×"))
                .labelled_by(label.id);
            ui.end_row();
            optional(ui, "Set the frame rate", &mut self.fps, 30.0, " a second");
            optional(ui, "Set the duration", &mut self.seconds, 2.0, " s");
        });
    }
}

impl Running {
    fn start(project: &Project, settings: &Settings, path: PathBuf, context: &egui::Context) -> Self {
        let ((sender, updates), cancel) = (mpsc::channel(), Cancel::default());
        let (project, settings, context, flag) =
            (project.clone(), settings.clone(), context.clone(), cancel.clone());
        std::thread::spawn(move || {
            let send = |update| {
                sender.send(update).ok();
                context.request_repaint();
            };
            let written =
                write(&project, &settings, &path, flag, |fraction| send(Update::Progress(fraction)));
            send(Update::Finished(written.map_err(|error| error.to_string())));
        });
        Self { updates, fraction: 0.0, cancel }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn write(
    project: &Project,
    settings: &Settings,
    path: &Path,
    cancel: Cancel,
    progress: impl Fn(f32),
) -> Result<String, Box<dyn std::error::Error>> {
    let compiled = Compiler::new(project.files()).compile(&project.document);
    let mut export = Export::new(compiled.output(settings.output.as_deref())?);
    export.fps = settings.fps.map(Time::from_seconds).transpose()?;
    export.part = settings.seconds.map(Time::from_seconds).transpose()?.map_or(Part::All, Part::First);
    (export.scale, export.cancel, export.protected) =
        (settings.scale, cancel, project.protected_files(&compiled));
    let advice = compiled.period_advice(&export.output.node).filter(|_| export.part == Part::All);
    let with_advice = |text: String| [text].into_iter().chain(advice.clone()).collect::<Vec<_>>().join("; ");

    let written =
        export.write(path, Format::of_path(path)?, &mut Renderer::new(Backend::Auto)?, |done, total| {
            progress(done as f32 / total as f32);
        });
    let report = written
        .map_err(|error| with_advice(error.to_string().replace("`--duration`", "“Set the duration”")))?;
    let summary = format!("Exported {} frames to {}", report.frames, path.display());
    Ok(with_advice([summary].into_iter().chain(report.notes).collect::<Vec<_>>().join("; ")))
}
