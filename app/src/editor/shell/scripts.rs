//! The commands and the question that add script nodes.

use std::path::PathBuf;

use eframe::egui;

use super::{Editor, files::Dialog};
use crate::editor::{
    panels::{Tab, commands::Command, widgets::modal},
    project::{edits::wiring, scripts},
};

impl Editor {
    /// Writes a script into the project's folder: the template for a new node, or a copy for the selected one.
    pub(super) fn add_script(&mut self, command: &Command) {
        let document = self.session.document();
        let compiled = self.player.compiled.clone();
        let selected = self
            .session
            .selected()
            .and_then(|id| document.node(id))
            .filter(|_| *command == Command::CopyScript);
        let original = selected.and_then(|node| wiring::registry(compiled.as_deref()).get(node.kind()));
        // Saving an example has already put a copy of its own script there.
        if selected.is_some_and(|node| node.script_file().is_some()) {
            return;
        }
        let file = match scripts::create(self.session.project(), original) {
            Ok(file) => file,
            Err(error) => return self.session.fail(format!("cannot write the script: {error}")),
        };
        match selected {
            Some(node) => drop(self.session.edit(|document| Ok(document.set_kind(node.id(), &file)?))),
            None => self.add_script_node(&file),
        }
        self.dock.reveal(Tab::Script);
    }

    /// Adds a node for each file, but asks first about those that lie outside the project's folder.
    pub(super) fn import_scripts(&mut self, mut files: Vec<PathBuf>) {
        let project = self.session.project().clone();
        let outside: Vec<_> = files.extract_if(.., |file| scripts::is_outside(&project, file)).collect();
        files.iter().for_each(|file| self.add_script_node(&project.reference_to(file)));
        if !outside.is_empty() {
            self.dialog = Some(Dialog::CopyOrLink(outside));
        }
    }

    /// Returns whether the question stays open.
    pub(super) fn offer_copy_or_link(&mut self, files: &[PathBuf], context: &egui::Context) -> bool {
        let project = self.session.project().clone();
        let names: Vec<_> = files.iter().map(|file| project.reference_to(file)).collect();
        let text = format!(
            "{}\n\nA copy belongs to this project alone. A link shares the file, so that an edit reaches every \
             project that uses it.",
            names.join("\n")
        );
        let answer =
            modal::question(context, "Copy the script, or link to it?", &text, &["Copy", "Link", "Cancel"]);
        let kinds = match answer {
            Some(0) => files.iter().map(|file| scripts::adopt(&project, file)).collect(),
            Some(1) => Ok(names),
            _ => return answer.is_none(),
        };
        match kinds {
            Ok(kinds) => kinds.iter().for_each(|kind| self.add_script_node(kind)),
            Err(error) => self.session.fail(error),
        }
        false
    }

    /// One that changes a picture goes after the selected picture.
    fn add_script_node(&mut self, kind: &str) {
        let Self { session, player, node_view, .. } = self;
        let compiled = player.compiled.as_deref();
        let document = session.document();
        let picture = session.selected().filter(|id| wiring::carries_picture(id, &document, compiled));
        let splice =
            picture.and_then(|id| Some((id.to_owned(), scripts::picture_port(session.project(), kind)?)));
        match splice {
            Some((picture, port)) => {
                let output = player.output.as_deref();
                scripts::add_after(session, kind, &port, &picture, output, wiring::registry(compiled));
                if let Some(id) = session.selected().map(str::to_owned) {
                    node_view.place_after(&id, &picture, session);
                }
            }
            None => scripts::add_node(session, kind, node_view.spot(None)),
        }
    }
}
