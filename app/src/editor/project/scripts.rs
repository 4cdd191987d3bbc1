//! Brings scripts into a project: new ones, copies of bundled ones, and those of other projects.

use std::{
    io,
    path::{Path, PathBuf},
};

use eframe::egui;
use flipwire_graph::Wire;

use super::{edits::wiring, script_file::ScriptFile};
use crate::{
    editor::{
        panels::{Tab, commands::Command, widgets::modal},
        shell::{Editor, files::Dialog},
    },
    project::{Project, paths},
};

#[derive(Debug, thiserror::Error)]
#[error("cannot copy {}: {source}", .file.display())]
pub(crate) struct CopyError {
    file: PathBuf,
    source: io::Error,
}

impl Editor {
    /// Writes a script into the project's folder: the template for a new node, or a copy for the selected one.
    pub(crate) fn add_script(&mut self, command: &Command) {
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
        let stem = original.map_or("my_node".to_owned(), |spec| format!("my_{}", spec.id));
        let text = original.and_then(|spec| spec.script()).unwrap_or(include_str!("template.rhai"));
        let file = match ScriptFile::create(&self.session.project().folder(), &stem, text) {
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
    pub(crate) fn import_scripts(&mut self, mut files: Vec<PathBuf>) {
        let project = self.session.project().clone();
        let outside: Vec<_> = files.extract_if(.., |file| is_outside(&project, file)).collect();
        files.iter().for_each(|file| self.add_script_node(&project.reference_to(file)));
        if !outside.is_empty() {
            self.dialog = Some(Dialog::CopyOrLink(outside));
        }
    }

    /// Returns whether the question stays open.
    pub(crate) fn offer_copy_or_link(&mut self, files: &[PathBuf], context: &egui::Context) -> bool {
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
            Some(0) => files.iter().map(|file| adopt(&project, file)).collect(),
            Some(1) => Ok(names),
            _ => return answer.is_none(),
        };
        match kinds {
            Ok(kinds) => kinds.iter().for_each(|kind| self.add_script_node(kind)),
            Err(error) => self.session.fail(error),
        }
        false
    }

    fn add_script_node(&mut self, kind: &str) {
        let spot = self.node_view.spot(None);
        let added = self.session.edit(|document| {
            let id = document.add_node(kind);
            document.set_position(&id, spot);
            // The first node shows at once.
            if document.outputs().next().is_none() {
                document.set_output("main", Some(Wire::new(&id)));
            }
            Ok(id)
        });
        self.session.select(added);
    }
}

/// A project that was never saved has no folder to copy into.
fn is_outside(project: &Project, file: &Path) -> bool {
    project.path().is_some() && !paths::stays_inside(Path::new(&project.reference_to(file)))
}

/// The type of node that a script is, once it has been copied in if it lies elsewhere.
pub(crate) fn adopt(project: &Project, file: &Path) -> Result<String, CopyError> {
    if !is_outside(project, file) {
        return Ok(project.reference_to(file));
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let copy = |script: ScriptFile| match ScriptFile::open(project.folder().join(format!("{stem}.rhai"))) {
        Ok(own) if own.text == script.text => Ok(format!("{stem}.rhai")),
        _ => ScriptFile::create(&project.folder(), &stem, &script.text),
    };
    ScriptFile::open(file.to_owned())
        .and_then(copy)
        .map_err(|source| CopyError { file: file.to_owned(), source })
}
