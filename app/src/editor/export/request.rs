//! An export that the user has asked for, and the question that it may raise.

use std::{collections::BTreeSet, path::PathBuf};

use eframe::egui::{self, RichText};
use flipwire_export::Overwrite;

use crate::{
    editor::dialogs::{self, Answer},
    job::{self, Settings, counted},
    project::Project,
};

const MAX_LISTED: usize = 8;

#[derive(Clone, PartialEq)]
pub(in crate::editor) struct Request {
    pub(super) settings: Settings,
    pub(super) overwrite: Overwrite,
}

/// Whether a preset may replace files that do not look like its own.
pub(super) struct Question {
    pub(super) settings: Settings,
    pub(super) files: Vec<PathBuf>,
}

impl Request {
    pub(super) fn from_preset(settings: Settings, project: &Project) -> Self {
        Self { settings, overwrite: job::preset_overwrite(project, BTreeSet::new()) }
    }

    /// The dialog starts out with a preset's path, and changes its ending with the format. Only a name or a folder
    /// of the user's own makes it their choice.
    pub(super) fn from_dialog(settings: Settings, project: &Project) -> Self {
        let place = |settings: &Settings| {
            let path = project.folder().join(settings.output.as_ref()?.to_string_lossy().trim());
            let stem = path.file_stem()?.to_string_lossy();
            let stem = stem.trim_end_matches(['#', '_']).to_owned();
            Some((path.parent()?.canonicalize().ok(), stem))
        };
        let mut presets = job::presets(project).into_iter().filter_map(|(_, preset)| preset.ok());
        if presets.any(|preset| place(&preset) == place(&settings)) {
            Self::from_preset(settings, project)
        } else {
            Self { settings, overwrite: Overwrite::Any }
        }
    }
}

impl Question {
    /// A yes is a request that may replace these files, and no others.
    pub(super) fn show(&self, context: &egui::Context, project: &Project) -> Option<Answer<Request>> {
        let count = self.files.len();
        let title = format!("Replace {} outside the project?", counted(count, "file"));
        dialogs::modal(context, &title, |ui| {
            ui.label(if count == 1 {
                "One of the project's presets writes over this file, which does not look like an earlier export:"
            } else {
                "One of the project's presets writes over these files, which do not look like an earlier export:"
            });
            for file in self.files.iter().take(MAX_LISTED) {
                ui.label(RichText::new(file.display().to_string()).monospace().strong());
            }
            if count > MAX_LISTED {
                ui.label(format!("and {} more", count - MAX_LISTED));
            }
            ui.label(
                "Replacing cannot be undone. If the project came from someone else, check its presets first.",
            );
            dialogs::buttons(ui, &["Don't export", "Replace"]).map(|pressed| match pressed {
                0 => Answer::Cancelled,
                _ => Answer::Given(Request {
                    settings: self.settings.clone(),
                    overwrite: job::preset_overwrite(project, self.files.iter().cloned().collect()),
                }),
            })
        })
    }
}
