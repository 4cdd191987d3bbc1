//! An export that the user has asked for, and the question that it may raise.

use std::{collections::BTreeSet, path::PathBuf};

use eframe::egui::{self, RichText};
use flipwire_export::Overwrite;

use super::choices::Choices;
use crate::{
    editor::panels::widgets::modal::{self, Answer},
    job::{self, Settings, counted},
    project::Project,
};

const LIST_HEIGHT: f32 = 200.0;

#[derive(Clone, PartialEq)]
pub(crate) struct Request {
    pub(super) settings: Settings,
    pub(super) overwrite: Overwrite,
    /// What the dialog held, if it came from there.
    pub(super) choices: Option<Choices>,
}

/// A preset that would replace files which do not look like its own.
pub(super) struct Conflict {
    pub(super) request: Request,
    pub(super) files: Vec<PathBuf>,
}

impl Request {
    pub(super) fn from_preset(settings: Settings, project: &Project) -> Self {
        Self { settings, overwrite: job::preset_overwrite(project, BTreeSet::new()), choices: None }
    }

    /// The dialog starts out with a preset's path, and changes its ending with the format. Only a name or a folder
    /// of the user's own makes it their choice.
    pub(super) fn from_dialog(choices: Choices, project: &Project) -> Self {
        let settings = choices.settings.clone();
        let place = |settings: &Settings| {
            let path = project.folder().join(settings.output.as_ref()?.to_string_lossy().trim());
            let stem = path.file_stem()?.to_string_lossy();
            let stem = stem.trim_end_matches(['#', '_']).to_owned();
            Some((path.parent()?.canonicalize().ok(), stem))
        };
        let mut presets = job::presets(project).into_iter().filter_map(|(_, preset)| preset.ok());
        let overwrite = if presets.any(|preset| place(&preset) == place(&settings)) {
            job::preset_overwrite(project, BTreeSet::new())
        } else {
            Overwrite::Any
        };
        Self { settings, overwrite, choices: Some(choices) }
    }

    /// To be repeated. A yes to replacing foreign files held only for that once.
    pub(super) fn without_confirmation(self, project: &Project) -> Self {
        if self.overwrite == Overwrite::Any { self } else { Self::from_preset(self.settings, project) }
    }
}

/// A yes gives requests that may replace these files, and no others.
pub(super) fn ask(
    conflicts: &[Conflict],
    context: &egui::Context,
    project: &Project,
) -> Option<Answer<Vec<Request>>> {
    let files: BTreeSet<PathBuf> =
        conflicts.iter().flat_map(|conflict| conflict.files.iter().cloned()).collect();
    let count = files.len();
    let title = format!("Replace {} outside the project?", counted(count, "file"));
    modal::show(context, &title, |ui| {
        ui.label(if count == 1 {
            "One of the project's presets writes over this file, which does not look like an earlier export:"
        } else {
            "The project's presets write over these files, which do not look like earlier exports:"
        });
        egui::ScrollArea::vertical().max_height(LIST_HEIGHT).show(ui, |ui| {
            for file in &files {
                ui.label(RichText::new(file.display().to_string()).monospace().strong());
            }
        });
        ui.label(
            "Replacing cannot be undone. If the project came from someone else, check its presets first.",
        );
        let confirmed = |conflict: &Conflict| Request {
            overwrite: job::preset_overwrite(project, files.clone()),
            ..conflict.request.clone()
        };
        modal::buttons(ui, &["Don't export", "Replace"]).map(|pressed| match pressed {
            0 => Answer::Cancelled,
            _ => Answer::Given(conflicts.iter().map(confirmed).collect()),
        })
    })
}
