//! Opening, saving and leaving, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use eframe::egui;

use super::{
    Editor,
    commands::Command,
    dialogs::{self, Answer, PathPrompt},
    export::{ExportDialog, Exporter},
    node_view::NodeView,
    player::Player,
    script_file::ScriptFile,
    session::Session,
};
use crate::project::{EXTENSION, Project};

pub(super) enum Dialog {
    Open(PathPrompt),
    /// `then` is the command that was waiting for the save.
    SaveAs {
        prompt: PathPrompt,
        then: Option<Command>,
    },
    Unsaved {
        then: Command,
    },
    Export(Box<ExportDialog>),
}

impl Editor {
    /// Runs a command that closes the project, asking first if that would lose edits.
    pub(super) fn leave(&mut self, command: Command, context: &egui::Context) {
        if self.session.has_unsaved_edits() {
            self.dialog = Some(Dialog::Unsaved { then: command });
        } else {
            self.leave_now(command, context);
        }
    }

    pub(super) fn save(&mut self, then: Option<Command>, context: &egui::Context) {
        let Some(path) = self.session.project().path().map(Path::to_owned) else {
            return self.ask_where_to_save(then, context);
        };
        let saved = if self.session.is_changed_on_disk() {
            Err("Another program has changed this file. Replace it, or choose another name to keep both."
                .to_owned())
        } else {
            self.session.save_as(&path)
        };
        match saved {
            Ok(()) => then.into_iter().for_each(|command| self.leave_now(command, context)),
            Err(error) => {
                let mut prompt = PathPrompt::for_writing("Save", &path);
                prompt.refuse(error);
                self.dialog = Some(Dialog::SaveAs { prompt, then });
            }
        }
    }

    pub(super) fn ask_where_to_save(&mut self, then: Option<Command>, context: &egui::Context) {
        let project = self.session.project();
        let prompt = PathPrompt::for_writing(
            "Save",
            &project.folder().join(format!("{}.{EXTENSION}", project.name())),
        );
        self.dialog = Some(Dialog::SaveAs { prompt: with_chooser(prompt, context), then });
    }

    pub(super) fn show_dialog(&mut self, context: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let stays_open = match &mut dialog {
            Dialog::Open(prompt) => {
                let answer =
                    dialogs::modal(context, "Open a project", |ui| prompt.show(ui, |path| path, |_, _| {}));
                attempt(answer, prompt, |path| Project::open(path).map(|project| self.open(project, context)))
            }
            Dialog::SaveAs { prompt, then } => {
                let answer = dialogs::modal(context, "Save the project", |ui| {
                    prompt.show(ui, with_extension, |_, _| {})
                });
                attempt(answer, prompt, |path| {
                    self.session.save_as(path)?;
                    self.player.follow_move(self.session.project(), context);
                    self.script_pane = Default::default();
                    then.iter().for_each(|command| self.leave_now(*command, context));
                    Ok(())
                })
            }
            Dialog::Unsaved { then } => self.ask_about_edits(*then, context),
            Dialog::Export(export) => {
                let show = |ui: &mut egui::Ui| export.show(ui, &mut self.session, &mut self.exporter);
                dialogs::modal_of_width(context, "Export the project", ExportDialog::WIDTH, show).is_none()
            }
        };
        if stays_open {
            self.dialog = Some(dialog);
        }
    }

    /// Writes a script into the project's folder: the template for a new node, or a copy for the selected one.
    pub(super) fn add_script(&mut self, command: Command) {
        let (document, compiled) = (self.session.document(), self.player.compiled.clone());
        let selected = self
            .session
            .selected
            .as_deref()
            .and_then(|id| document.node(id))
            .filter(|_| command == Command::CopyScript);
        let original =
            selected.and_then(|node| super::wiring::registry(compiled.as_deref()).get(node.kind()));
        // Saving an example has already put a copy of its own script there.
        if selected.is_some_and(|node| node.script_file().is_some()) {
            return;
        }
        let stem = original.map_or("my_node".to_owned(), |spec| format!("my_{}", spec.id));
        let text = original.and_then(|spec| spec.script()).unwrap_or(include_str!("template.rhai"));
        let file = match ScriptFile::create(&self.session.project().folder(), &stem, text) {
            Ok(file) => file,
            Err(error) => return self.session.fail(format!("cannot write the script: {error}")),
        };
        let (mut id, spot) = (selected.map(|node| node.id().to_owned()), self.node_view.free_spot());
        self.session.edit(|document| match &id {
            Some(id) => document.set_kind(id, &file),
            None => {
                let added = id.insert(document.add_node(&file));
                document.set_position(added, spot);
                Ok(())
            }
        });
        self.session.selected = id;
    }

    fn ask_about_edits(&mut self, then: Command, context: &egui::Context) -> bool {
        let answer = dialogs::modal(context, "Save your changes?", |ui| {
            ui.label(format!("“{}” has changes that are not saved.", self.session.project().name()));
            dialogs::buttons(ui, &["Save", "Don't save", "Cancel"]).map(Answer::Given)
        });
        match answer {
            Some(Answer::Given(0)) => self.save(Some(then), context),
            Some(Answer::Given(1)) => self.leave_now(then, context),
            _ => {}
        }
        answer.is_none()
    }

    fn leave_now(&mut self, command: Command, context: &egui::Context) {
        match command {
            Command::New => self.open(Project::blank(), context),
            Command::Open => {
                let prompt = PathPrompt::for_reading(&self.session.project().folder());
                self.dialog = Some(Dialog::Open(with_chooser(prompt, context)));
            }
            Command::NewScript | Command::CopyScript => self.add_script(command),
            Command::OpenExample(name) => match Project::example(name) {
                Ok(project) => self.open(project, context),
                Err(error) => self.session.fail(error),
            },
            _ => {
                self.may_close = true;
                context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    fn open(&mut self, project: Project, context: &egui::Context) {
        self.player = Player::new(&project, context);
        self.session = Session::new(project);
        (self.node_view, self.exporter) = (NodeView::default(), Exporter::default());
        self.script_pane = Default::default();
    }
}

/// Acts on a path, and returns whether the prompt stays open: unanswered, or to show why that failed.
fn attempt(
    answer: Option<Answer<PathBuf>>,
    prompt: &mut PathPrompt,
    act: impl FnOnce(&Path) -> Result<(), String>,
) -> bool {
    match answer {
        Some(Answer::Given(path)) => act(&path).map_err(|error| prompt.refuse(error)).is_err(),
        answer => answer.is_none(),
    }
}

/// Tests type their paths, and must not open windows on a developer's desktop.
fn with_chooser(mut prompt: PathPrompt, context: &egui::Context) -> PathPrompt {
    if !cfg!(test) {
        prompt.browse(context);
    }
    prompt
}

fn with_extension(path: PathBuf) -> PathBuf {
    if path.extension().is_some_and(|extension| extension == EXTENSION) {
        path
    } else {
        path.with_added_extension(EXTENSION)
    }
}
