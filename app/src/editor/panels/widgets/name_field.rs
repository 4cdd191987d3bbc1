//! The field in which something in a list is given a new name.

use eframe::egui::{Key, TextEdit, Ui};

pub(crate) struct NameField {
    /// The name when the typing began.
    pub(crate) old: String,
    draft: String,
    has_begun: bool,
}

impl NameField {
    pub(crate) fn new(name: &str) -> Self {
        Self { old: name.to_owned(), draft: name.to_owned(), has_begun: false }
    }

    /// Shows the field that is in `slot`, and empties that when the typing ends. Returns the name then, if it is new.
    pub(crate) fn show(slot: &mut Option<Self>, ui: &mut Ui, label: &str) -> Option<String> {
        let own = slot.as_mut()?;
        let id = eframe::egui::Id::new(label);
        let field = TextEdit::singleline(&mut own.draft).id(id).desired_width(f32::INFINITY).show(ui);
        super::name(&field.response, label);
        if !std::mem::replace(&mut own.has_begun, true) {
            field.response.scroll_to_me(None);
            super::focus_and_select(field, ui);
            return None;
        }
        let Self { old, draft, .. } = slot.take_if(|_| !field.response.has_focus())?;
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        Some(draft.trim().to_owned()).filter(|name| *name != old && !is_cancelled)
    }
}
