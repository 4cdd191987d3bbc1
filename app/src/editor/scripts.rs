//! Brings scripts into a project: new ones, copies of bundled ones, and those of other projects.

use std::path::Path;

use flipwire_graph::Wire;

use super::{Editor, commands::Command, dock::Tab, edits::wiring, script_file::ScriptFile};
use crate::project::{Project, paths};

impl Editor {
    /// Writes a script into the project's folder: the template for a new node, or a copy for the selected one.
    pub(super) fn add_script(&mut self, command: &Command) {
        let (document, compiled) = (self.session.document(), self.player.compiled.clone());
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

    pub(super) fn import_script(&mut self, file: &Path) -> Result<(), String> {
        let kind = adopt(self.session.project(), file)?;
        self.add_script_node(&kind);
        Ok(())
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

/// The type of node that a script is. It can read only inside the project's folder, so one from elsewhere is
/// copied in.
pub(super) fn adopt(project: &Project, file: &Path) -> Result<String, String> {
    let kind = project.reference_to(file);
    if project.path().is_none() || paths::stays_inside(Path::new(&kind)) {
        return Ok(kind);
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let copy = |script: ScriptFile| match ScriptFile::open(project.folder().join(format!("{stem}.rhai"))) {
        Ok(own) if own.text == script.text => Ok(format!("{stem}.rhai")),
        _ => ScriptFile::create(&project.folder(), &stem, &script.text),
    };
    ScriptFile::open(file.to_owned())
        .and_then(copy)
        .map_err(|error| format!("cannot copy {}: {error}", file.display()))
}
