//! Exports from the editor, which goes on working meanwhile.

mod dialog;
mod form;
mod proof;
mod task;

use std::sync::{Arc, Weak};

use eframe::egui::{self, Ui};
use flipwire_graph::Compiled;

pub(super) use self::dialog::ExportDialog;
use self::task::Task;
use super::session::Session;
use crate::{
    job::{self, Settings, Sources},
    project::Project,
};

#[derive(Default)]
pub(super) struct Exporter {
    /// Its result is what the status bar then says.
    running: Option<Task<String>>,
    queue: Vec<Settings>,
    last: Option<Settings>,
    /// Whether to repeat the last export whenever the project is saved or its art changes.
    pub(super) watches: bool,
    exported: Option<Sources>,
    compared: Weak<Compiled>,
}

impl Exporter {
    /// The settings of the last export, or else of the project's last preset.
    pub(super) fn last(&self, project: &Project) -> Option<Settings> {
        self.last
            .clone()
            .or_else(|| job::presets(project).into_iter().rev().find_map(|(_, preset)| preset.ok()))
    }

    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some() || !self.queue.is_empty()
    }

    pub(super) fn add(&mut self, settings: Settings) {
        if !self.queue.contains(&settings) {
            self.queue.push(settings.clone());
        }
        self.last = Some(settings);
    }

    pub(super) fn add_presets(&mut self, session: &mut Session) {
        let presets = job::presets(session.project()).into_iter().map(|(_, preset)| preset);
        match presets.collect::<Result<Vec<_>, _>>() {
            Ok(presets) => self.queue = presets,
            Err(error) => session.fail(error),
        }
    }

    /// Reports what has finished, and starts what is next.
    pub(super) fn advance(
        &mut self,
        session: &mut Session,
        compiled: Option<&Arc<Compiled>>,
        context: &egui::Context,
    ) {
        if let Some(result) = self.running.as_mut().and_then(Task::poll) {
            self.running = None;
            match result {
                Ok(summary) => session.announce(summary),
                Err(error) => {
                    self.queue.clear();
                    session.fail(format!("Not exported: {error}"));
                }
            }
        }
        let Some(compiled) = compiled.filter(|_| self.running.is_none()) else { return };
        if self.watches && !session.has_unsaved_edits() && !self.compared.ptr_eq(&Arc::downgrade(compiled)) {
            self.compared = Arc::downgrade(compiled);
            if self.queue.is_empty() && self.exported != Some(Sources::of(session.project(), compiled)) {
                self.queue.extend(self.last.clone());
            }
        }
        if !self.queue.is_empty() {
            self.exported = Some(Sources::of(session.project(), compiled));
            self.running =
                Some(Task::start(session.project(), &self.queue.remove(0), context, |job, progress| {
                    let mut warnings = Vec::new();
                    let outcome = job.run(&mut |warning| warnings.push(warning), progress);
                    let name =
                        job.settings.output.as_deref().and_then(|path| path.file_name()).unwrap_or_default();
                    let told = |first: String, notes: Vec<String>| {
                        [vec![first], notes, warnings.clone()].concat().join("; ")
                    };
                    outcome
                        .map(|outcome| {
                            told(format!("Exported {}: {}", name.display(), outcome.summary), outcome.notes)
                        })
                        .map_err(|error| told(error, Vec::new()))
                }));
        }
    }

    pub(super) fn show_progress(&mut self, ui: &mut Ui) {
        let Some(task) = &self.running else { return };
        ui.add(egui::ProgressBar::new(task.fraction).desired_width(160.0).text("Exporting"));
        if ui.button("Cancel export").clicked() {
            task.cancel();
        }
        ui.separator();
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.running.take().into_iter().for_each(Task::stop);
    }
}
