//! Exports from the editor, which goes on working meanwhile.

mod choices;
mod clips;
mod dialog;
mod findings;
mod form;
mod formats;
mod preview;
mod request;
mod task;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use eframe::egui::{self, Ui};
use flipwire_export::{ExportError, Overwrite};
use flipwire_graph::Compiled;

pub(crate) use self::dialog::ExportDialog;
use self::{
    choices::Choices,
    request::{Conflict, Request},
    task::{KeptCompiler, Task, TaskError, in_dialog_words},
};
use super::widgets::modal::Answer;
use crate::{
    editor::project::{background::Waker, session::Session},
    job::{self, Job, JobError, Memory, PresetError, Sources, counted},
    project::Project,
};

#[derive(Default)]
pub(crate) struct Exporter {
    running: Option<(Request, Task<Finished>)>,
    queue: Vec<Request>,
    /// They are asked about together once the queue is empty, so that one click never answers a second question.
    conflicts: Vec<Conflict>,
    /// Of an export that came from the dialog, which shows it.
    failure: Option<(Choices, TaskError)>,
    last: Option<Request>,
    /// Whether to repeat the last export whenever the project is saved or its art changes.
    watches: bool,
    exported: Option<Sources>,
    compared: Weak<Compiled>,
    compiler: KeptCompiler,
    memory: Arc<Mutex<Memory>>,
}

enum Finished {
    /// With what the status bar then says.
    Exported(String),
    /// With the files that are in its way.
    Conflicted(Vec<PathBuf>),
}

impl Exporter {
    /// The last export, or else the project's last preset.
    pub(crate) fn last_request(&self, project: &Project) -> Option<Request> {
        self.last.clone().or_else(|| {
            let preset = job::presets(project).into_iter().rev().find_map(|(_, preset)| preset.ok())?;
            Some(Request::from_preset(preset, project))
        })
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.running.is_some() || !self.queue.is_empty()
    }

    /// One from the dialog is not remembered until it has worked.
    pub(crate) fn add(&mut self, request: Request) {
        if request.choices.is_none() {
            self.last = Some(request.clone());
        }
        if !self.queue.contains(&request) {
            self.queue.push(request);
        }
    }

    pub(crate) fn add_presets(&mut self, session: &mut Session) {
        let project = session.project();
        let presets = job::presets(project).into_iter().map(|(_, preset)| preset);
        let requests: Result<Vec<_>, PresetError> =
            presets.map(|preset| Ok(Request::from_preset(preset?, project))).collect();
        match requests {
            Ok(mut requests) => {
                requests.retain(|request| !self.queue.contains(request));
                self.queue.append(&mut requests);
            }
            Err(error) => session.fail(error),
        }
    }

    pub(crate) fn has_question(&self) -> bool {
        !self.conflicts.is_empty() && !self.is_busy()
    }

    /// Shows the question, and returns whether it is still open.
    pub(crate) fn ask(&mut self, context: &egui::Context, session: &mut Session) -> bool {
        match request::ask(&self.conflicts, context, session.project()) {
            None => return true,
            Some(Answer::Given(requests)) => self.queue.extend(requests),
            Some(Answer::Cancelled) => session.announce(format!(
                "Left {} out, and kept those files.",
                counted(self.conflicts.len(), "preset")
            )),
        }
        self.conflicts.clear();
        false
    }

    /// The dialog again, if its export has failed since it closed.
    pub(crate) fn dialog_of_failure(&mut self) -> Option<ExportDialog> {
        self.failure.take().map(|(choices, error)| ExportDialog::after_failure(choices, &error))
    }

    /// Reports the export that has finished, if one has.
    pub(crate) fn finish(&mut self, session: &mut Session, waker: &Waker) {
        let Some(result) = self.running.as_mut().and_then(|(_, task)| task.poll()) else { return };
        let Some((mut request, _)) = self.running.take() else { return };
        waker.wake();
        match result {
            Ok(Finished::Exported(summary)) => {
                if let Some(choices) = request.choices.take() {
                    choices.keep(session);
                    self.watches = choices.watches;
                    self.last = Some(request.without_confirmation(session.project()));
                }
                session.announce(summary);
            }
            Ok(Finished::Conflicted(files)) => self.conflicts.push(Conflict { request, files }),
            Err(error) => {
                self.queue.retain(|request| request.choices.is_some());
                session.fail(format!("Not exported: {error}"));
                if !error.is_cancelled() {
                    self.failure = request.choices.map(|choices| (choices, error)).or(self.failure.take());
                }
            }
        }
    }

    /// Starts what is next.
    pub(crate) fn advance(&mut self, session: &Session, compiled: Option<&Arc<Compiled>>, waker: &Waker) {
        let Some(compiled) = compiled.filter(|_| self.running.is_none() && !self.has_question()) else {
            return;
        };
        if self.watches && !session.has_unsaved_edits() && !self.compared.ptr_eq(&Arc::downgrade(compiled)) {
            self.compared = Arc::downgrade(compiled);
            if self.queue.is_empty() && self.exported != Some(Sources::of(session.project(), compiled)) {
                self.queue.extend(self.last.clone());
            }
        }
        if !self.queue.is_empty() {
            self.exported = Some(Sources::of(session.project(), compiled));
            let request = self.queue.remove(0);
            let overwrite = request.overwrite.clone();
            let memory = self.memory.clone();
            let task = Task::start(
                session.project(),
                &request.settings,
                self.compiler.clone(),
                waker.clone(),
                move |job, progress| {
                    run(
                        &job,
                        &overwrite,
                        &mut memory.lock().unwrap_or_else(PoisonError::into_inner),
                        progress,
                    )
                },
            );
            self.running = Some((request, task));
        }
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        let Some((_, task)) = &self.running else { return };
        ui.add(egui::ProgressBar::new(task.fraction).desired_width(160.0).text("Exporting"));
        if ui.button("Cancel export").clicked() {
            task.cancel();
        }
        ui.separator();
    }
}

fn run(
    job: &Job<'_>,
    overwrite: &Overwrite,
    memory: &mut Memory,
    progress: &dyn Fn(usize, usize),
) -> Result<Finished, TaskError> {
    let mut warnings = Vec::new();
    let outcome = job.run(overwrite, Some(memory), &mut |warning| warnings.push(warning), progress);
    let name = job.settings.output.as_deref().and_then(|path| path.file_name()).unwrap_or_default();
    match outcome {
        Ok(outcome) => {
            let summary = format!("Exported {}: {}", name.display(), outcome.summary);
            let notes = outcome.notes.into_iter().chain(warnings).map(|note| in_dialog_words(&note));
            Ok(Finished::Exported(std::iter::once(summary).chain(notes).collect::<Vec<_>>().join("; ")))
        }
        Err(JobError::Export(ExportError::Foreign(files))) => Ok(Finished::Conflicted(files)),
        Err(error) => Err(TaskError::Failed { error: error.into(), warnings }),
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        if let Some((_, task)) = self.running.take() {
            task.stop();
        }
    }
}
