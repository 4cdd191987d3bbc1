//! The field in which a layer's name is typed.

use eframe::egui::{self, Key, Ui};

use super::row::Row;
use crate::editor::{
    panels::widgets,
    project::{
        scene::{self, Tree},
        session::Session,
    },
};

pub(super) struct Renaming {
    pub(super) layer: usize,
    /// Its name when the typing began.
    old: String,
    text: String,
    has_begun: bool,
}

impl Renaming {
    pub(super) fn new(tree: &Tree, layer: usize) -> Self {
        let name = &tree.layers[layer].name;
        Self { layer, old: name.clone(), text: name.clone(), has_begun: false }
    }

    /// Whether the tree has changed, so that its layer is another.
    pub(super) fn is_stale(&self, tree: &Tree) -> bool {
        tree.layers.get(self.layer).is_none_or(|layer| layer.name != self.old)
    }

    /// Returns whether the typing goes on. Leaving the field takes the name, but for Escape.
    pub(super) fn show(&mut self, ui: &mut Ui, row: &Row<'_>, session: &mut Session) -> bool {
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("name").max_rect(row.name_area()));
        let field = egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.clone();
        widgets::name(&response, "Layer name");
        if !std::mem::replace(&mut self.has_begun, true) {
            widgets::focus_and_select(field, ui);
            return true;
        }
        if !response.has_focus() && !ui.input(|input| input.key_pressed(Key::Escape)) {
            scene::rename(session, row.tree, row.index, self.text.trim());
        }
        response.has_focus()
    }
}
