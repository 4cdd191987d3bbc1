//! The menus.

use eframe::egui::{self, Popup, Response, Ui};

use crate::editor::{
    panels::commands::{MENUS, PendingCommand, rows},
    project::session::Session,
};

pub(super) fn menu_bar(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    egui::MenuBar::new().ui(ui, |ui| {
        let titles = MENUS
            .map(|(title, entries)| ui.menu_button(title, |ui| rows(ui, entries, session, pending)).response);
        follow_pointer(ui.ctx(), &titles);
    });
}

/// While one menu is open, moving onto another's title opens that instead.
fn follow_pointer(context: &egui::Context, titles: &[Response]) {
    let is_open = |title: &Response| Popup::is_id_open(context, Popup::default_response_id(title));
    // A resting pointer must not undo a choice by keyboard, nor a press open what its release then closes.
    let has_moved = context.input(|input| {
        input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_)))
            && !input.pointer.any_down()
    });
    if has_moved
        && titles.iter().any(is_open)
        && let Some(title) = titles.iter().find(|title| title.hovered() && !is_open(title))
    {
        Popup::open_id(context, Popup::default_response_id(title));
        context.request_repaint();
    }
}
