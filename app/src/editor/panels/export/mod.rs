//! Exports from the editor, which goes on working meanwhile.

mod dialog;
mod form;
mod preview;
mod request;
mod task;

use std::sync::{Arc, Weak};

use eframe::egui::{self, Ui};
use flipwire_export::{ExportError, Overwrite};
use flipwire_graph::Compiled;

pub(crate) use self::dialog::ExportDialog;
use self::{
    request::{Conflict, Request},
    task::{Task, TaskError},
};
use super::widgets::modal::Answer;
use crate::{
    editor::project::session::Session,
    job::{self, Job, JobError, PresetError, Sources, counted},
    project::Project,
};

#[derive(Default)]
pub(crate) struct Exporter {
    running: Option<Task<Finished>>,
    queue: Vec<Request>,
    /// They are asked about together once the queue is empty, so that one click never answers a second question.
    conflicts: Vec<Conflict>,
    last: Option<Request>,
    /// Whether to repeat the last export whenever the project is saved or its art changes.
    pub(crate) watches: bool,
    exported: Option<Sources>,
    compared: Weak<Compiled>,
}

enum Finished {
    /// With what the status bar then says.
    Exported(String),
    Conflicted(Box<Conflict>),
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

    pub(crate) fn add(&mut self, request: Request) {
        if !self.queue.contains(&request) {
            self.queue.push(request.clone());
        }
        self.last = Some(request);
    }

    pub(crate) fn add_presets(&mut self, session: &mut Session) {
        let project = session.project();
        let presets = job::presets(project).into_iter().map(|(_, preset)| preset);
        match presets
            .map(|preset| Ok(Request::from_preset(preset?, project)))
            .collect::<Result<_, PresetError>>()
        {
            Ok(requests) => self.queue = requests,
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

    /// Reports what has finished, and starts what is next.
    pub(crate) fn advance(
        &mut self,
        session: &mut Session,
        compiled: Option<&Arc<Compiled>>,
        context: &egui::Context,
    ) {
        if let Some(result) = self.running.as_mut().and_then(Task::poll) {
            self.running = None;
            context.request_repaint();
            match result {
                Ok(Finished::Exported(summary)) => session.announce(summary),
                Ok(Finished::Conflicted(conflict)) => self.conflicts.push(*conflict),
                Err(error) => {
                    self.queue.clear();
                    session.fail(format!("Not exported: {error}"));
                }
            }
        }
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
            let Request { settings, overwrite } = self.queue.remove(0);
            self.running = Some(Task::start(session.project(), &settings, context, move |job, progress| {
                run(&job, &overwrite, progress)
            }));
        }
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        let Some(task) = &self.running else { return };
        ui.add(egui::ProgressBar::new(task.fraction).desired_width(160.0).text("Exporting"));
        if ui.button("Cancel export").clicked() {
            task.cancel();
        }
        ui.separator();
    }
}

fn run(job: &Job<'_>, overwrite: &Overwrite, progress: &dyn Fn(usize, usize)) -> Result<Finished, TaskError> {
    let mut warnings = Vec::new();
    let outcome = job.run(overwrite, &mut |warning| warnings.push(warning), progress);
    let name = job.settings.output.as_deref().and_then(|path| path.file_name()).unwrap_or_default();
    match outcome {
        Ok(outcome) => {
            let summary = format!("Exported {}: {}", name.display(), outcome.summary);
            Ok(Finished::Exported([vec![summary], outcome.notes, warnings].concat().join("; ")))
        }
        Err(JobError::Export(ExportError::Foreign(files))) => {
            Ok(Finished::Conflicted(Box::new(Conflict { settings: job.settings.clone(), files })))
        }
        Err(error) => Err(TaskError::Failed { error: error.into(), warnings }),
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.running.take().into_iter().for_each(Task::stop);
    }
}
