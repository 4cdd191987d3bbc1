//! Asks what to export, and where.

use std::{
    fmt::Display,
    path::PathBuf,
    time::{Duration, Instant},
};

use eframe::egui::{self, Color32, RichText, Ui};

use super::{Exporter, Request, choices::Choices, form, formats, preview::ExportPreview};
use crate::{
    editor::{
        panels::{
            theme,
            widgets::{
                modal::Answer,
                path_prompt::{PathPrompt, expand_home},
            },
        },
        project::session::Session,
    },
    job::{self, Settings},
    project::Project,
};

/// The dialog waits this long for its export, which then goes on behind the editor.
const PATIENCE: Duration = Duration::from_secs(1);
const COLUMN_HEIGHT: f32 = 460.0;
/// The window's height that is left for all but the two columns.
const SURROUNDINGS: f32 = 200.0;

pub(crate) struct ExportDialog {
    prompt: PathPrompt,
    choices: Choices,
    preview: ExportPreview,
    stage: Stage,
}

enum Stage {
    Asking,
    Exporting {
        since: Instant,
    },
    /// It shows until the settings are other than these.
    Failed {
        message: String,
        settings: Box<Settings>,
    },
}

impl ExportDialog {
    pub(crate) const WIDTH: f32 = 712.0;

    pub(crate) fn new(project: &Project, exporter: &Exporter, shown_clip: Option<String>) -> Self {
        let first = || Settings { output: Some(formats::first_file(project)), ..Settings::default() };
        let settings = exporter.last_request(project).map_or_else(first, |request| request.settings);
        Self::of(Choices::new(settings, project, shown_clip, exporter.watches))
    }

    /// Starts on a take. With `None`, it keeps that of the last export.
    pub(crate) fn with_take(mut self, take: Option<&str>) -> Self {
        let own = &mut self.choices.settings.drawing.take;
        *own = take.map(str::to_owned).or(own.take());
        self
    }

    pub(super) fn after_failure(choices: Choices, error: &dyn Display) -> Self {
        let mut dialog = Self::of(choices);
        dialog.fail(error);
        dialog
    }

    fn of(choices: Choices) -> Self {
        Self { prompt: prompt(&choices), choices, preview: ExportPreview::default(), stage: Stage::Asking }
    }

    /// A texture belongs to its window, so a new window needs them drawn again.
    pub(crate) fn forget_pictures(&mut self) {
        self.preview = ExportPreview::default();
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        exporter: &mut Exporter,
    ) -> Option<Answer<()>> {
        let is_exporting = matches!(self.stage, Stage::Exporting { .. });
        match ui.add_enabled_ui(!is_exporting, |ui| self.fields(ui, session)).inner {
            Some(Answer::Given(file)) => self.start(file, session.project(), exporter),
            Some(Answer::Cancelled) => return Some(Answer::Cancelled),
            None => {}
        }
        self.may_close(ui.ctx(), exporter).then_some(Answer::Given(()))
    }

    fn start(&mut self, file: PathBuf, project: &Project, exporter: &mut Exporter) {
        self.choices.follow(file, &project.document);
        match self.choices.check(project) {
            Ok(()) => {
                exporter.add(Request::from_dialog(self.choices.clone(), project));
                self.stage = Stage::Exporting { since: Instant::now() };
            }
            Err(objection) => self.fail(&objection),
        }
    }

    /// Once its export has worked, or is taking a while.
    fn may_close(&mut self, context: &egui::Context, exporter: &mut Exporter) -> bool {
        let Stage::Exporting { since } = self.stage else { return false };
        context.request_repaint_after(PATIENCE.saturating_sub(since.elapsed()));
        if let Some((_, error)) = exporter.failure.take_if(|(choices, _)| *choices == self.choices) {
            self.fail(&error);
            context.request_repaint();
            return false;
        }
        !exporter.is_busy() || since.elapsed() >= PATIENCE
    }

    fn fail(&mut self, error: &dyn Display) {
        let settings = self.choices.settings.clone().into();
        self.stage = Stage::Failed { message: format!("Cannot export: {error}."), settings };
        // A new prompt takes the keyboard, ready for another name.
        self.prompt = prompt(&self.choices);
    }

    fn fields(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Answer<PathBuf>> {
        let Self { prompt, choices, preview, stage } = self;
        let folder = session.project().folder();
        let with_extension = choices.completion();
        let complete = |path: PathBuf| with_extension(folder.join(expand_home(path)));
        prompt.show(ui, complete, |ui, text| {
            choices.follow(complete(text.trim().into()), &session.project().document);
            // A fixed height keeps the buttons still while the rows and notes change.
            let bottom =
                ui.cursor().top() + COLUMN_HEIGHT.min(ui.ctx().content_rect().height() - SURROUNDINGS);
            stage.show(ui, &choices.settings);
            let height = (bottom - ui.cursor().top()).max(0.0);
            let column = |id| {
                egui::ScrollArea::vertical()
                    .id_salt(id)
                    .auto_shrink([true, false])
                    .min_scrolled_height(height)
                    .max_height(height)
            };
            // The rows keep their ids, and so their focus, as a message comes and goes above them.
            let columns = egui::UiBuilder::new()
                .id(ui.id().with("columns"))
                .layout(egui::Layout::left_to_right(egui::Align::Min));
            ui.scope_builder(columns, |ui| {
                ui.vertical(|ui| {
                    column("form").show(ui, |ui| {
                        egui::Grid::new("export")
                            .min_col_width(84.0)
                            .show(ui, |ui| rows(ui, choices, text, session, preview.has_intro()));
                    })
                });
                ui.add_space(6.0);
                ui.vertical(|ui| {
                    column("preview").show(ui, |ui| preview.show(ui, session, &choices.settings))
                });
            });
        })
    }
}

impl Stage {
    fn show(&mut self, ui: &mut Ui, current: &Settings) {
        match self {
            Self::Failed { settings, .. } if **settings != *current => *self = Self::Asking,
            Self::Failed { message, .. } => {
                egui::Frame::new().fill(theme::ERROR_FILL).corner_radius(4).inner_margin(8).show(ui, |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(RichText::new(message.as_str()).color(Color32::WHITE));
                });
            }
            Self::Asking | Self::Exporting { .. } => {}
        }
    }
}

fn prompt(choices: &Choices) -> PathPrompt {
    PathPrompt::for_writing("Export", choices.file())
}

/// `path` is the text of the file's field.
fn rows(ui: &mut Ui, choices: &mut Choices, path: &mut String, session: &mut Session, has_intro: bool) {
    let is_loaded = preset_row(ui, choices, session);
    if formats::rows(ui, &mut choices.settings, session.project()) || is_loaded {
        *path = choices.file().display().to_string();
    }
    let project = session.project();
    form::clip_row(ui, choices, &project.document);
    choices.follow(choices.file().to_owned(), &project.document);
    form::take_row(ui, &mut choices.settings, &project.document);
    form::show(ui, &mut choices.settings, &project.document, has_intro);
    form::toggle(ui, "Keep as a preset in the project", &mut choices.is_kept);
    if choices.is_kept {
        form::typed(ui, "Preset name", &choices.usual_name(project), &mut choices.typed_name, String::clone);
    }
    form::toggle(ui, "Export again on every save", &mut choices.watches);
}

#[derive(Clone, Copy, PartialEq)]
enum PresetOption {
    New,
    Existing(usize),
    Remove(usize),
}

/// Returns whether a preset was loaded.
fn preset_row(ui: &mut Ui, choices: &mut Choices, session: &mut Session) -> bool {
    let presets = job::presets(session.project());
    if presets.is_empty() {
        return false;
    }
    let name = choices.preset_name(session.project());
    let index = presets.iter().position(|(own, _)| *own == name);
    let current = index.map_or(PresetOption::New, PresetOption::Existing);
    let new = index.is_none().then_some((PresetOption::New, "A new one"));
    let existing =
        presets.iter().enumerate().map(|(index, (name, _))| (PresetOption::Existing(index), name.as_str()));
    let remove = index.map(|index| (PresetOption::Remove(index), "Remove this preset"));
    let mut chosen = current;
    form::choice(ui, "Preset", &mut chosen, new.into_iter().chain(existing).chain(remove));
    match chosen {
        PresetOption::Existing(index) if chosen != current => match &presets[index] {
            (name, Ok(settings)) => {
                choices.load(Some(name.clone()), settings.clone(), &session.project().document);
                return true;
            }
            (_, Err(error)) => session.fail(error),
        },
        PresetOption::Remove(index) => drop(session.edit_project(|document| {
            document.set_export(&presets[index].0, None);
            Ok(())
        })),
        _ => {}
    }
    false
}
