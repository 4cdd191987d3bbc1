//! Nodes that pass between projects, on the clipboard or in a file.

use std::path::{Path, PathBuf};

use eframe::egui;
use flipwire_export::DataFormat;
use flipwire_graph::Document;
use serde_json::json;

use super::edits::{Refusal, clipboard, keys, nodes};
use crate::{
    editor::shell::Editor,
    project::{Home, Project, ProjectError, paths},
};

pub(crate) const GROUP_EXTENSION: &str = "flipgroup";

impl Editor {
    /// With the pointer `is_in_viewport`, a spline is copied as PICO-8's list.
    pub(crate) fn copy(&mut self, context: &egui::Context, is_in_viewport: bool) {
        let document = self.session.document();
        let spline = self
            .session
            .selected()
            .filter(|id| is_in_viewport && document.node(id).is_some_and(|node| node.kind() == "spline"));
        if let Some(Ok(list)) = spline
            .zip(self.player.compiled.as_ref())
            .map(|(id, compiled)| DataFormat::Pico8Spline.encode(compiled, id))
        {
            context.copy_text(String::from_utf8_lossy(&list).trim_end().to_owned());
            return self.session.announce("Copied the spline's points for PICO-8.");
        }
        let mut copy = self.selection_as_document();
        copy.set_entry("copied", "project", Some(identity(self.session.project()).into()));
        copy.set_entry("copied", "folder", Some(self.art_folder().to_string_lossy().into()));
        context.copy_text(copy.to_string());
        self.session.announce(format!("Copied {}.", crate::job::counted(copy.nodes().count(), "node")));
    }

    pub(crate) fn paste(&mut self, text: &str, pointer: Option<egui::Pos2>) {
        let is_path = |text: &str| {
            text.trim_start_matches(|letter: char| letter.is_whitespace() || "\"'[{Mm-.".contains(letter))
                .starts_with(|letter: char| letter.is_ascii_digit())
        };
        match text.parse::<Document>() {
            Ok(copy) => {
                let field = |key: &str| {
                    copy.entries("copied").find(|(own, _)| *own == key).and_then(|(_, value)| value.as_str())
                };
                let is_at_home = field("project") == Some(&identity(self.session.project()));
                let folder = field("folder").filter(|_| !is_at_home).map(PathBuf::from);
                self.add_copy(copy.clone(), folder.as_deref(), self.node_view.spot(pointer), is_at_home);
            }
            Err(_) if is_path(text) => {
                self.paste_points(text.trim().trim_matches('"'), self.node_view.spot(pointer))
            }
            Err(_) => self.session.fail("The clipboard holds neither nodes nor a spline's points."),
        }
    }

    /// Adds nodes whose paths start from `folder`, or with `None` from this project's.
    pub(crate) fn add_copy(
        &mut self,
        mut copy: Document,
        folder: Option<&Path>,
        corner: [f64; 2],
        is_at_home: bool,
    ) {
        paths::rewrite(&mut copy, &mut |path, used| {
            let project = self.session.project();
            let file = folder?.join(path);
            let adopted = (used == paths::Use::Script).then(|| super::scripts::adopt(project, &file).ok());
            Some(adopted.flatten().unwrap_or_else(|| project.reference_to(&file)))
        });
        let open = self.session.groups();
        let added = self.session.edit(|document| {
            let ids = clipboard::paste(document, &copy, corner, is_at_home);
            let ids: Vec<String> = ids.into_values().collect();
            let used = clipboard::copy(document, &ids, |_| corner);
            match used.entries("groups").find(|(name, _)| open.contains(name)) {
                Some((name, _)) => Err(Refusal::GroupInItself(name.clone())),
                None => Ok((ids, used.entries("groups").map(|(name, _)| name.clone()).collect::<Vec<_>>())),
            }
        });
        let Some((ids, groups)) = added else { return };
        if let Some(name) = groups.iter().find(|name| copy.entries("groups").all(|(own, _)| own != *name)) {
            self.session.announce(format!(
                "This project has a different group of that name, so the new one is `{name}`."
            ));
        }
        self.session.select(ids);
    }

    /// Writes the selected node with its group, for another project to import.
    pub(crate) fn share_group(&mut self, path: &Path) -> Result<(), ProjectError> {
        let mut copy = self.selection_as_document();
        let from = self.art_folder();
        let to =
            std::path::absolute(path).map_err(|error| ProjectError::saving(path, error))?.with_file_name("");
        paths::rewrite(&mut copy, &mut |file, _| Some(paths::relative(&from.join(file), &to)));
        copy.save(path).map_err(|error| ProjectError::saving(path, error))?;
        self.session.announce(format!("Saved {}. Drop it on any project to use it there.", path.display()));
        Ok(())
    }

    fn paste_points(&mut self, points: &str, spot: [f64; 2]) {
        let selected = self.session.selected().map(str::to_owned);
        let id = self.session.edit(|document| {
            match selected.filter(|id| document.node(id).is_some_and(|node| node.kind() == "spline")) {
                Some(id) => {
                    keys::assign(document, &id, "points", points.into(), &keys::Now::default()).map(|()| id)
                }
                None => {
                    let id = nodes::add(document, "spline", "spline", json!({ "points": points }));
                    document.set_position(&id, spot);
                    Ok(id)
                }
            }
        });
        self.session.select(id);
    }

    fn selection_as_document(&self) -> Document {
        clipboard::copy(&self.session.document(), self.session.selection(), |id| self.node_view.position(id))
    }

    /// Where the project's paths start from on disk. An example's art has to be put there first.
    fn art_folder(&self) -> PathBuf {
        let project = self.session.project();
        let unpacked = if let Home::Example(example) = project.home {
            example.unpack(&self.storage.join("examples")).ok()
        } else {
            None
        };
        unpacked.unwrap_or_else(|| project.folder())
    }
}

fn identity(project: &Project) -> String {
    project.folder().join(project.name()).to_string_lossy().into_owned()
}
