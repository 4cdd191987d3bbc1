//! The menus and the command palette.

use eframe::egui::{self, Popup, Response, Ui};

use crate::{
    editor::{
        panels::{
            commands::{Command, Entry, MENUS, PendingCommand, button, entries, shortcut},
            widgets::search::{Item, Outcome, Search},
        },
        project::session::Session,
    },
    project::Example,
};

pub(super) fn menu_bar(ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
    egui::MenuBar::new().ui(ui, |ui| {
        let titles = MENUS.map(|(title, entries)| {
            let rows = |ui: &mut Ui| {
                for entry in entries {
                    if entry.1.starts_with('-') {
                        ui.separator();
                    }
                    button(ui, entry, session, pending);
                }
            };
            ui.menu_button(title, rows).response
        });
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

/// Offers every command, example and node. Returns whether it stays open.
pub(super) fn palette(
    context: &egui::Context,
    search: &mut Search,
    session: &Session,
    pending: &mut PendingCommand,
) -> bool {
    let document = session.document();
    let command = |(command, label, _): &Entry| {
        let item = Item {
            title: label.trim_start_matches('-').to_owned(),
            heading: "Commands",
            shortcut: shortcut(context, command),
            ..Item::default()
        };
        (item, command.clone())
    };
    let example = |name| {
        (
            Item { title: format!("Open example {name}"), heading: "Examples", ..Item::default() },
            Command::OpenExample(name),
        )
    };
    let node = |id: &str| {
        (
            Item { title: format!("Go to {id}"), heading: "Nodes", ..Item::default() },
            Command::GoTo(id.to_owned()),
        )
    };
    let commands = entries()
        .filter(|(command, ..)| command.is_enabled(session) && *command != Command::Palette)
        .map(command);
    let all = commands
        .chain(Example::all().map(Example::name).map(example))
        .chain(document.nodes().map(|node| node.id()).map(node));
    let (items, mut actions): (Vec<Item<'_>>, Vec<Command>) = all.unzip();
    let outcome = search.show(context, &items);
    if let Outcome::Chosen(index) = outcome {
        pending.request(actions.swap_remove(index));
    }
    matches!(outcome, Outcome::Open)
}
