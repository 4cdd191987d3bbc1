//! Asks for a file's path: typed, or from the system's chooser where there is one.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key, Ui};
use flipwire_graph::Severity;

use super::{file_chooser::FileChooser, modal::Answer};
use crate::editor::panels::theme;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Project,
    File,
    /// One or more.
    Files,
    /// A file to write.
    Destination,
}

pub(crate) struct PathPrompt {
    text: String,
    /// The folder that the text started as, if it did.
    folder: String,
    /// Where a file goes that is given only a name.
    beside: PathBuf,
    /// The button that accepts the path.
    verb: &'static str,
    wanted: Wanted,
    /// What the chooser gave, if that was more than one file.
    several: Option<Vec<PathBuf>>,
    chooser: Option<FileChooser>,
    wants_focus: bool,
    lacks_chooser: bool,
    error: Option<String>,
}

impl PathPrompt {
    pub(crate) fn for_reading(folder: &Path, wanted: Wanted) -> Self {
        let prompt = Self::for_writing("Open", &folder.join(""));
        Self { folder: prompt.text.clone(), wanted, ..prompt }
    }

    /// A name that is typed alone goes beside the suggested file.
    pub(crate) fn for_saving(verb: &'static str, suggested: &Path) -> Self {
        Self {
            beside: suggested.parent().unwrap_or(suggested).to_owned(),
            ..Self::for_writing(verb, suggested)
        }
    }

    pub(crate) fn for_writing(verb: &'static str, suggested: &Path) -> Self {
        Self {
            text: suggested.display().to_string(),
            folder: String::new(),
            beside: PathBuf::new(),
            verb,
            wanted: Wanted::Destination,
            several: None,
            chooser: None,
            wants_focus: true,
            lacks_chooser: false,
            error: None,
        }
    }

    /// Says why the path would not do, and waits for another.
    pub(crate) fn refuse(&mut self, error: impl ToString) {
        self.error = Some(error.to_string());
        self.wants_focus = true;
    }

    pub(crate) fn browse(&mut self, context: &egui::Context) {
        let path = Path::new(&self.text);
        self.chooser = Some(match self.wanted {
            Wanted::Destination => FileChooser::destination(context, path),
            Wanted::Project => FileChooser::project(context, path),
            Wanted::File | Wanted::Files => FileChooser::art(context, path, self.wanted == Wanted::Files),
        });
    }

    /// The chooser's files, if it has given more than one.
    pub(crate) fn take_several(&mut self) -> Option<Vec<PathBuf>> {
        self.several.take()
    }

    /// `options` goes between the path and the buttons, and may change the path.
    /// `complete` turns what was typed into the file's path.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        complete: impl Fn(PathBuf) -> PathBuf,
        options: impl FnOnce(&mut Ui, &mut String),
    ) -> Option<Answer<PathBuf>> {
        let is_chosen = self.take_chosen_file(&complete);
        let is_entered = ui.horizontal(|ui| self.field(ui)).inner;
        if self.lacks_chooser {
            ui.weak("This desktop has no file chooser, so type the path.");
        }
        options(ui, &mut self.text);
        let path = complete(self.typed_path());
        let replaces = self.wanted == Wanted::Destination && path.is_file();
        if let Some(error) = &self.error {
            ui.colored_label(theme::severity_color(Severity::Error), error);
        } else if replaces {
            ui.colored_label(
                theme::severity_color(Severity::Warning),
                "This file exists, and will be replaced.",
            );
        }
        let pressed = super::modal::buttons(ui, &[if replaces { "Replace" } else { self.verb }, "Cancel"]);
        if pressed == Some(1) {
            return Some(Answer::Cancelled);
        }
        let is_accepted = (is_chosen || is_entered || pressed == Some(0)) && !self.text.trim().is_empty();
        is_accepted.then_some(Answer::Given(path))
    }

    /// Returns whether the chooser has given a file that needs no more asking about.
    fn take_chosen_file(&mut self, complete: impl Fn(PathBuf) -> PathBuf) -> bool {
        let Some(files) = self.chooser.as_ref().and_then(FileChooser::poll) else { return false };
        self.chooser = None;
        self.lacks_chooser = files.is_none();
        let files = files.unwrap_or_default();
        let [file] = files.as_slice() else {
            self.several = Some(files).filter(|files| !files.is_empty());
            return false;
        };
        self.text = file.display().to_string();
        // The chooser has asked about replacing this very name, but not a completed one.
        let completed = complete(file.clone());
        completed == *file || !completed.exists()
    }

    /// Returns whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let label = ui.label("File");
        let mut field =
            egui::TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 86.0).show(ui);
        let response = field.response.response.clone().labelled_by(label.id);
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            let mut range = egui::text::CCursorRange::select_all(&field.galley);
            // A name is typed after a folder, not over it.
            if self.text.ends_with(std::path::is_separator) {
                range = egui::text::CCursorRange::one(field.galley.end());
            }
            field.state.cursor.set_char_range(Some(range));
            field.state.store(ui.ctx(), response.id);
        }
        self.error.take_if(|_| response.changed());
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui
            .add_enabled(self.chooser.is_none() && !self.lacks_chooser, egui::Button::new("Browse…"))
            .clicked()
        {
            self.browse(ui.ctx());
        }
        is_entered
    }

    /// A whole path that is typed or pasted after the folder takes its place.
    fn typed_path(&self) -> PathBuf {
        let typed = self.text.trim();
        if self.wanted == Wanted::Destination && !typed.contains(std::path::is_separator) {
            return self.beside.join(typed);
        }
        let whole = typed.strip_prefix(&self.folder).map(|rest| expand_home(rest.into()));
        let in_folder = || Some(Path::new(&self.folder).join(typed)).filter(|path| path.exists());
        whole
            .filter(|path| path.is_absolute())
            .or_else(in_folder)
            .unwrap_or_else(|| expand_home(typed.into()))
    }
}

pub(crate) fn expand_home(typed: PathBuf) -> PathBuf {
    typed.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or(typed)
}
