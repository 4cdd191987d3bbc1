//! One search box for every command, type of node, example and node.

use eframe::egui;

use super::Editor;
use crate::{
    editor::{
        panels::{
            commands::{Command, entries, shortcut},
            node_view,
            widgets::search::{Item, Outcome},
        },
        project::{
            edits::adding::{self, Offer},
            session::Session,
        },
    },
    project::Example,
    search::Terms,
};

enum Action<'a> {
    Run(Command),
    Add(Offer<'a>),
}

impl Editor {
    pub(super) fn show_palette(&mut self, context: &egui::Context) {
        let Self { palette, session, player, node_view, pending, .. } = self;
        let Some(search) = palette else { return };
        let offers = adding::offers(session, player.compiled.as_deref()).into_iter().map(addition);
        let choices = commands(context, session).into_iter().chain(offers).chain(places(session));
        let (items, mut actions): (Vec<Item<'_>>, Vec<Action<'_>>) = choices.unzip();
        let explain = |index: usize| match &actions[index] {
            Action::Add(offer) => {
                offer.destination(&session.document(), &node_view::setting(session, player)).sentence()
            }
            Action::Run(_) => String::new(),
        };
        match search.show(context, &items, &explain) {
            Outcome::Open => return,
            Outcome::Dismissed => {}
            Outcome::Chosen(index) => match actions.swap_remove(index) {
                Action::Run(command) => pending.request(command),
                Action::Add(offer) => node_view.apply(offer, None, session, player),
            },
        }
        *palette = None;
    }
}

fn commands<'a>(context: &egui::Context, session: &Session) -> Vec<(Item<'a>, Action<'a>)> {
    let enabled =
        entries().filter(|(command, ..)| command.is_enabled(session) && *command != Command::Palette);
    let choices = enabled.map(|(command, label, _)| {
        let terms = Terms::titled(label.trim_start_matches('-'));
        let item = Item { terms, heading: "Commands", shortcut: shortcut(context, command), summary: "" };
        (item, Action::Run(command.clone()))
    });
    choices.collect()
}

/// Its own name finds it as its best keyword would, and so after a command of that name.
fn addition(offer: Offer<'_>) -> (Item<'_>, Action<'_>) {
    let mut item = Item::from(offer);
    let name = std::mem::take(&mut item.terms.title);
    item.terms.title = format!("Add {name}");
    item.terms.keywords.insert(0, name);
    (item, Action::Add(offer))
}

/// The examples to open, and the nodes to go to.
fn places<'a>(session: &Session) -> Vec<(Item<'a>, Action<'a>)> {
    let choice = |title: String, heading, command| {
        (Item { terms: Terms::titled(title), heading, ..Item::default() }, Action::Run(command))
    };
    let example = |name| choice(format!("Open example {name}"), "Examples", Command::OpenExample(name));
    let node = |id: &str| choice(format!("Go to {id}"), "Nodes", Command::GoTo(id.to_owned()));
    let document = session.document();
    Example::all()
        .map(Example::name)
        .map(example)
        .chain(document.nodes().map(|node| node.id()).map(node))
        .collect()
}
