//! Opening, saving and leaving, with the questions that keep work from being lost.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use eframe::egui;
use flipwire_graph::Document;

use super::Editor;
use crate::{
    editor::{
        panels::{
            commands::Command,
            export::ExportDialog,
            widgets::{
                modal::{self, Answer},
                path_prompt::{PathPrompt, Wanted},
                thumbnail::{LazyTexture, Thumbnails},
            },
        },
        preview::player::Player,
        project::{
            autosave::FileEvent,
            import::pictures_named_by,
            recovery::Recovery,
            session::Session,
            sharing::{GROUP_EXTENSION, ShareError},
        },
    },
    project::{EXTENSION, Project, ProjectError, paths},
};

pub(crate) enum Dialog {
    /// Asks for the file that `command` needs.
    File {
        prompt: PathPrompt,
        command: Command,
    },
    /// `then` is the command that was waiting for the save.
    SaveAs {
        prompt: PathPrompt,
        then: Option<Command>,
    },
    Unsaved {
        then: Command,
    },
    ChangedOnDisk(Arc<Document>),
    Recover(Arc<Recovery>),
    /// Scripts from outside the project's folder.
    CopyOrLink(Vec<PathBuf>),
    Export(Box<ExportDialog>),
    /// A preset would replace files that are not its own. The exporter holds the question.
    ReplaceFiles,
}

/// Why the path that was given in a dialog will not do.
#[derive(Debug, thiserror::Error)]
enum FileError {
    #[error("There is no file {}.", .0.display())]
    Missing(PathBuf),
    #[error("There are no pictures in {}.", .0.display())]
    NoPictures(PathBuf),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Share(#[from] ShareError),
}

impl Editor {
    /// Runs a command that closes the project, asking first if that would lose edits.
    pub(crate) fn leave(&mut self, command: Command, context: &egui::Context) {
        if self.session.has_unsaved_edits() {
            self.dialog = Some(Dialog::Unsaved { then: command });
        } else {
            self.leave_now(command, context);
        }
    }

    pub(crate) fn save(&mut self, then: Option<Command>, context: &egui::Context) {
        let Some(path) = self.session.project().path().map(Path::to_owned) else {
            return self.ask_where_to_save(then, context);
        };
        match self.session.save() {
            Ok(()) => {
                if let Some(command) = then {
                    self.leave_now(command, context);
                }
            }
            Err(error) => {
                let mut prompt = PathPrompt::for_saving("Save", &path);
                prompt.refuse(error);
                self.dialog = Some(Dialog::SaveAs { prompt, then });
            }
        }
    }

    pub(crate) fn ask_where_to_save(&mut self, then: Option<Command>, context: &egui::Context) {
        let project = self.session.project();
        let prompt = PathPrompt::for_saving("Save", &project.suggested_file(EXTENSION));
        self.dialog = Some(Dialog::SaveAs { prompt: with_chooser(prompt, context), then });
    }

    pub(crate) fn ask_for_file(&mut self, command: Command, context: &egui::Context) {
        let folder = self.session.project().folder();
        let prompt = match command {
            Command::ShareGroup => PathPrompt::for_saving(
                "Save",
                &folder.join(self.session.selected().unwrap_or_default()).with_extension(GROUP_EXTENSION),
            ),
            Command::Import => {
                PathPrompt::for_reading(self.import_folder.as_ref().unwrap_or(&folder), Wanted::Files)
            }
            Command::Open => PathPrompt::for_reading(&folder, Wanted::Project),
            _ => PathPrompt::for_reading(&folder, Wanted::File),
        };
        self.dialog = Some(Dialog::File { prompt: with_chooser(prompt, context), command });
    }

    /// Takes up a change that another program has made to the project's file, or asks if there are edits to lose.
    pub(crate) fn follow_files(&mut self) {
        match self.dialog.is_none().then(|| self.autosave.next_event()).flatten() {
            Some(FileEvent::CannotRecover(error)) => {
                self.session.fail(format!("No recovery copy can be kept ({error}), so save often."))
            }
            Some(FileEvent::OnDisk(path, _)) if Some(path.as_path()) != self.session.project().path() => {}
            Some(FileEvent::OnDisk(path, Err(error))) => {
                self.session.fail(format!("{} has changed, and now {error}", path.display()))
            }
            // It may have been saved again since it was read.
            Some(FileEvent::OnDisk(_, Ok(document)))
                if !self.session.was_saved_as(&document) && self.session.is_changed_on_disk() =>
            {
                if self.session.has_unsaved_edits() {
                    self.dialog = Some(Dialog::ChangedOnDisk(document.into()));
                } else {
                    self.session.follow_file(document.into(), true);
                    self.session.announce("Another program changed the project, so it was loaded again.");
                }
            }
            _ => {}
        }
    }

    pub(crate) fn show_dialog(&mut self, context: &egui::Context) {
        let of_exporter = self.exporter.has_question().then_some(Dialog::ReplaceFiles);
        let Some(mut dialog) = self.dialog.take().or(of_exporter) else { return };

        let stays_open = match &mut dialog {
            Dialog::File { prompt, command } => self.show_file_prompt(prompt, command, context),
            Dialog::SaveAs { prompt, then } => self.show_save_prompt(prompt, then.as_ref(), context),
            Dialog::Unsaved { then } => self.offer_save(then, context),
            Dialog::ChangedOnDisk(theirs) => self.offer_reload(theirs, context),
            Dialog::Recover(recovery) => self.offer_recovery(recovery, context),
            Dialog::CopyOrLink(scripts) => self.offer_copy_or_link(scripts, context),
            Dialog::ReplaceFiles => self.exporter.ask(context, &mut self.session),
            Dialog::Export(export) => {
                let show = |ui: &mut egui::Ui| export.show(ui, &mut self.session, &mut self.exporter);
                modal::show_with_width(context, "Export the project", ExportDialog::WIDTH, show).is_none()
            }
        };
        if stays_open {
            self.dialog = Some(dialog);
        }
    }

    pub(crate) fn open(&mut self, project: Project) {
        if let Some(path) = project.path() {
            self.preferences.note_opened(path);
        }
        self.player = Player::new(&project, self.waker.clone());
        self.thumbnails = Thumbnails::new(self.waker.clone(), LazyTexture::new);
        self.pending = Default::default();
        self.session = Session::new(project);
        self.viewport.put_tool_down();
        self.shows_start = false;
        self.node_view = Default::default();
        self.states = Default::default();
        self.timeline = Default::default();
        self.scene = Default::default();
        self.rig_tree = Default::default();
        self.clips = Default::default();
        self.controls = Default::default();
        self.takes = Default::default();
        self.script_pane = Default::default();
        self.exporter = Default::default();
        self.imports = Default::default();
        self.viewport.fit();
    }

    /// This and the other dialogs return whether they stay open.
    fn show_file_prompt(
        &mut self,
        prompt: &mut PathPrompt,
        command: &Command,
        context: &egui::Context,
    ) -> bool {
        let title = match command {
            Command::Open => "Open a project",
            Command::Import => "Import art, a font, a script or a group",
            Command::ShareGroup => "Save the group",
            _ => "Find the missing file",
        };
        let complete = |path| {
            if *command == Command::ShareGroup { with_extension(path, GROUP_EXTENSION) } else { path }
        };
        let hint = |ui: &mut egui::Ui, _: &mut String| {
            if *command == Command::Import {
                ui.weak("For several files, type their folder or a pattern: parts/*.png, run_###.png");
            }
        };
        let answer = modal::show(context, title, |ui| prompt.show(ui, complete, hint));
        if let Some(files) = prompt.take_several() {
            self.import(files);
            return false;
        }
        attempt(answer, prompt, |path| self.use_file(command, path))
    }

    fn show_save_prompt(
        &mut self,
        prompt: &mut PathPrompt,
        then: Option<&Command>,
        context: &egui::Context,
    ) -> bool {
        let answer = modal::show(context, "Save the project", |ui| {
            prompt.show(ui, |path| with_extension(path, EXTENSION), |_, _| {})
        });
        attempt(answer, prompt, |path| {
            self.session.save_as(path)?;
            self.preferences.note_opened(path);
            self.player.follow_move(self.session.project());
            self.script_pane = Default::default();
            if let Some(command) = then {
                self.leave_now(command.clone(), context);
            }
            Ok(())
        })
    }

    fn offer_save(&mut self, then: &Command, context: &egui::Context) -> bool {
        let name = self.session.project().name();
        let text = format!("“{name}” has changes that are not saved.");
        let answer = modal::question(context, "Save your changes?", &text, &["Save", "Don't save", "Cancel"]);
        match answer {
            Some(0) => self.save(Some(then.clone()), context),
            Some(1) => self.leave_now(then.clone(), context),
            _ => {}
        }
        answer.is_none()
    }

    fn offer_reload(&mut self, theirs: &Arc<Document>, context: &egui::Context) -> bool {
        let name = self.session.project().name();
        let text = format!(
            "Another program has changed “{name}”, and you have edits that are not saved. Loading its version can be undone."
        );
        let answer = modal::question(context, "Which version?", &text, &["Load theirs", "Keep mine"]);
        // Keeping mine leaves the file as one to ask about before it is replaced.
        if answer == Some(0) {
            self.session.follow_file(theirs.clone(), true);
        }
        answer.is_none()
    }

    fn use_file(&mut self, command: &Command, path: &Path) -> Result<(), FileError> {
        match command {
            Command::Open => self.open(Project::open(path)?),
            Command::ShareGroup => self.share_group(path)?,
            Command::Import if path.to_string_lossy().contains('#') => self.import(vec![path.to_owned()]),
            Command::Import if !path.is_file() => match pictures_named_by(path) {
                pictures if !pictures.is_empty() => self.import(pictures),
                _ if path.is_dir() => return Err(FileError::NoPictures(path.to_owned())),
                _ => return Err(FileError::Missing(path.to_owned())),
            },
            _ if !path.is_file() => return Err(FileError::Missing(path.to_owned())),
            Command::Relink(port) => self.relink(port, path),
            _ => self.import(vec![path.to_owned()]),
        }
        Ok(())
    }

    /// Art is usually moved by the folder, so every other missing file is looked for beside this one.
    fn relink(&mut self, port: &str, found: &Path) {
        let project = self.session.project().clone();
        let id = self.session.selected().unwrap_or_default().to_owned();
        let is_missing = |path: &Path| project.files().version(path).is_none();
        let graph = self.session.document();
        let named =
            graph.node(&id).into_iter().flat_map(|node| node.items(port)).filter_map(|item| item.as_str());
        let asked = named.map(paths::as_path).find(|path| is_missing(path));
        self.session.edit_project(|document| {
            paths::rewrite(document, &mut |path, _| {
                let beside = if Some(path) == asked.as_deref() {
                    found.to_owned()
                } else {
                    found.with_file_name(path.file_name()?)
                };
                (is_missing(path) && beside.is_file()).then(|| project.reference_to(&beside))
            });
            Ok(())
        });
    }

    fn offer_recovery(&mut self, recovery: &Arc<Recovery>, context: &egui::Context) -> bool {
        let text =
            format!("Flipwire closed while “{}” had changes that were not saved.", recovery.project.name());
        let answer = modal::question(context, "Recover your work?", &text, &["Recover", "Discard", "Later"]);
        if answer == Some(0) {
            self.open(recovery.project.clone());
            self.session.replace(recovery.document.clone());
            if recovery.is_outdated {
                // The file then counts as changed by another, and is asked about before it is replaced.
                self.session.follow_file(Arc::default(), false);
            }
            self.autosave.follow(&self.session);
            self.autosave.supersede(recovery.clone());
        } else if answer == Some(1)
            && let Err(error) = recovery.discard()
        {
            self.session.fail(format!("cannot remove the recovery copy: {error}"));
        }
        answer.is_none()
    }

    fn leave_now(&mut self, command: Command, context: &egui::Context) {
        let opened = match command {
            Command::New => Ok(Project::blank()),
            Command::OpenFile(path) => Project::open(&path),
            Command::OpenExample(name) => Project::example(name),
            Command::Open => return self.ask_for_file(command, context),
            Command::NewScript | Command::CopyScript => return self.add_script(&command),
            Command::Quit => {
                // What was not saved has been given up, so there is nothing to recover.
                self.autosave.follow(&Session::new(Project::blank()));
                self.store_preferences();
                self.may_close = true;
                return context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            other => return self.pending.request(other),
        };
        match opened {
            Ok(project) => self.open(project),
            Err(error) => self.session.fail(error),
        }
    }
}

/// Acts on a path, and returns whether the prompt stays open: unanswered, or to show why that failed.
fn attempt(
    answer: Option<Answer<PathBuf>>,
    prompt: &mut PathPrompt,
    act: impl FnOnce(&Path) -> Result<(), FileError>,
) -> bool {
    match answer {
        Some(Answer::Given(path)) => act(&path).map_err(|error| prompt.refuse(error)).is_err(),
        answer => answer.is_none(),
    }
}

fn with_chooser(mut prompt: PathPrompt, context: &egui::Context) -> PathPrompt {
    prompt.browse(context);
    prompt
}

fn with_extension(path: PathBuf, extension: &str) -> PathBuf {
    if paths::has_extension(&path, extension) { path } else { path.with_added_extension(extension) }
}
