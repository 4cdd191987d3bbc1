//! The menus and the command palette.

use eframe::egui::{self, Ui};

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
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| {
                for entry in entries {
                    if entry.1.starts_with('-') {
                        ui.separator();
                    }
                    button(ui, entry, session, pending);
                }
            });
        }
    });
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
