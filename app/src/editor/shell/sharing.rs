//! Copies the selection, to the clipboard or to a file.

use std::path::Path;

use eframe::egui;
use flipwire_export::DataFormat;
use flipwire_graph::{Document, Meaning};

use super::Editor;
use crate::{
    editor::project::{
        edits::clipboard,
        meanings::Meanings,
        sharing::{self, ShareError},
    },
    job::counted,
};

impl Editor {
    /// With the pointer `is_in_viewport`, a spline is copied as PICO-8's list.
    pub(super) fn copy(&mut self, context: &egui::Context, is_in_viewport: bool) {
        let document = self.session.document();
        let pico8_list = || {
            let compiled = self.player.compiled.as_ref()?;
            let node = document.node(self.session.selected().filter(|_| is_in_viewport)?)?;
            compiled.registry().port_that_means(node, Meaning::Route)?;
            DataFormat::Pico8Spline.encode(compiled, node.id()).ok()
        };
        if let Some(list) = pico8_list() {
            context.copy_text(String::from_utf8_lossy(&list).trim_end().to_owned());
            return self.session.announce("Copied the spline's points for PICO-8.");
        }
        let copy = self.selection_as_document();
        let count = copy.nodes().count();
        context.copy_text(sharing::clipboard_text(copy, self.session.project(), &self.storage));
        self.session.announce(format!("Copied {}.", counted(count, "node")));
    }

    pub(super) fn share_group(&mut self, path: &Path) -> Result<(), ShareError> {
        sharing::save_group(self.selection_as_document(), self.session.project(), &self.storage, path)?;
        self.session.announce(format!("Saved {}. Drop it on any project to use it there.", path.display()));
        Ok(())
    }

    fn selection_as_document(&self) -> Document {
        clipboard::copy(&self.session.document(), self.session.selection(), |id| self.node_view.position(id))
    }
}
