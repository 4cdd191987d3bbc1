//! Edits the selected node, or else the canvas and the outputs.

mod canvas;
mod curve;
mod extras;
mod fields;
mod keys;
mod port;

use eframe::egui::{self, Align, Layout, RichText, Ui, vec2};
use flipwire_graph::{Compiled, Fix, Node, Port, Severity, Type, Widget, Wire};
use serde_json::Value as Json;

use self::{fields::Field, port::Change};
use super::{
    commands::{Command, PendingCommand},
    theme,
    widgets::{self, file_chooser::FileChooser},
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::{self, groups, wiring},
        session::Session,
    },
};

const LABEL_WIDTH: f32 = 86.0;
const BUTTON_WIDTH: f32 = 22.0;

#[derive(Default)]
pub(crate) struct Inspector {
    /// The node shown last frame.
    shown: Option<String>,
    /// An open file chooser, with the node and port that it is for.
    browsing: Option<(FileChooser, String, String)>,
}

impl Inspector {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        self.take_chosen_files(session);
        fields::watch_escape(ui);
        // A click on another node also ends the edit of a field, which must still go to the node it was for.
        let selected = session.selected().map(str::to_owned);
        let shown = std::mem::replace(&mut self.shown, selected.clone());
        let document = session.document();
        let node = [&shown, &selected].map(|id| id.as_deref().and_then(|id| document.node(id)));
        let node = if shown.is_none() { None } else { node[0].or(node[1]) };
        if shown != selected {
            ui.ctx().request_repaint();
        }
        widgets::page(ui, |ui| {
            ui.push_id(&shown, |ui| match node {
                Some(node) => self.node(ui, node, session, player, pending),
                None => {
                    canvas::show(ui, session);
                    problems(ui, None, session, player.compiled.as_deref(), pending);
                }
            });
        });
    }

    fn node(
        &mut self,
        ui: &mut Ui,
        node: Node<'_>,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let compiled = player.compiled.clone();
        let id = node.id();
        let spec = wiring::registry(compiled.as_deref()).get(node.kind());
        heading(ui, node, session);
        ui.weak(widgets::prose(
            spec.map_or("This type cannot be loaded. The node is kept as it is.", |spec| &spec.doc),
        ));
        problems(ui, Some(id), session, compiled.as_deref(), pending);
        extras::show(ui, node, session, compiled.as_deref(), pending);
        ui.separator();

        for port in spec.iter().flat_map(|spec| &spec.ports) {
            if port.types == [Type::Key] {
                keys::list(ui, node, session, player);
            } else {
                self.port(ui, node, port, session, player, pending);
            }
        }
        for (name, input) in
            node.inputs().filter(|(name, _)| spec.is_some_and(|spec| spec.port(name).is_none()))
        {
            if row(ui, name, "The node has no such port.", true, |ui| ui.weak(input.to_string())).1 {
                session.edit(|document| Ok(document.set_input(id, name, None)?));
            }
        }
        ui.separator();
        let is_picture = compiled
            .is_some_and(|compiled| matches!(compiled.value(id), Ok(flipwire_graph::Value::Picture(_))));
        if is_picture || node.slot().is_some() {
            let doc = "A name by which a game can put an image of its own in place of this picture.";
            text_row(ui, node, "slot", doc, session, |ui, name| Field::plain("slot").text(ui, name, 0.0));
        }
        text_row(ui, node, "note", "Your own words about this node.", session, |ui, note| {
            Field::plain("note").lines(ui, note)
        });
    }

    fn port(
        &mut self,
        ui: &mut Ui,
        node: Node<'_>,
        port: &Port,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let id = node.id();
        let input = node.input(&port.name);
        let keyed = keys::Keyed::of(node, port, session, player);
        let can_expose = !session.scope().is_empty()
            && !node.is_input()
            && !port.is_list
            && input.and_then(Wire::from_json).is_none();
        let (change, is_reset) = row(ui, &port.name, &port.doc, input.is_some(), |ui| {
            keys::diamond(ui, node, port, keyed.as_ref(), session, player);
            if can_expose && port::icon_button(ui, "⬈", &format!("Make {} a port of the group", port.name))
            {
                session.edit(|document| {
                    groups::expose(document, id, &port.name, input.or(port.default.as_ref()).cloned())
                });
            }
            let offers = player.compiled.as_ref().map_or(&[][..], |compiled| compiled.offers(id, &port.name));
            port::show(ui, port, node, keyed.as_ref().map(|keyed| &keyed.value), offers)
        });
        match change {
            Some(Change::Set(Some(value))) if keyed.is_some() => {
                player.is_playing = false;
                session.edit(|document| {
                    edits::keys::assign(
                        document,
                        edits::wiring::registry(player.compiled.as_deref()),
                        id,
                        &port.name,
                        value,
                        &player.now(),
                    )
                });
            }
            Some(Change::Set(input)) => {
                session.edit(|document| Ok(document.set_input(id, &port.name, input)?));
            }
            Some(Change::Browse) => {
                let chooser = FileChooser::art(ui.ctx(), &session.project().folder(), port.is_list);
                self.browsing = Some((chooser, id.to_owned(), port.name.clone()));
            }
            Some(Change::GoTo(source)) => {
                session.select([source]);
                pending.request(Command::Reveal);
            }
            None if is_reset => drop(session.edit(|document| Ok(document.set_input(id, &port.name, None)?))),
            None => {}
        }
    }

    fn take_chosen_files(&mut self, session: &mut Session) {
        let Some(chosen) = self.browsing.as_ref().and_then(|(chooser, ..)| chooser.poll()) else { return };
        let Some((_, node, port)) = self.browsing.take() else { return };
        let Some(files) = chosen else {
            return session.fail("No file chooser is available here; type the path instead.");
        };
        let paths: Vec<String> = files.iter().map(|file| session.project().reference_to(file)).collect();
        let input = match paths.as_slice() {
            [] => return,
            [only] => only.as_str().into(),
            _ => paths.into(),
        };
        session.edit(|document| Ok(document.set_input(&node, &port, Some(input))?));
    }
}

/// The node's type and name.
fn heading(ui: &mut Ui, node: Node<'_>, session: &mut Session) {
    let id = node.id();
    let renamed = ui.horizontal(|ui| {
        let short = node.group().map(|_| "group").or(node.script_file().map(|_| "script"));
        ui.add(egui::Label::new(RichText::new(short.unwrap_or(node.kind())).heading()).truncate());
        Field::plain("name").text(ui, &id.into(), 0.0)
    });
    if let Some(new_id) = renamed.inner.as_ref().and_then(|name| name.as_str()) {
        session.rename(id, new_id.trim());
    }
    if let count @ 2.. = session.selection().len() {
        ui.colored_label(
            theme::MARKER,
            format!("{count} nodes are selected. These fields change only {id}."),
        );
    }
}

/// A label, a field and, if the value `is_set`, a reset button. Also returns whether that was clicked.
fn row<R>(ui: &mut Ui, name: &str, doc: &str, is_set: bool, field: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let cell = |width: f32| (vec2(width, 20.0), Layout::left_to_right(Align::Center));
    let row = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (size, layout) = cell(LABEL_WIDTH);
        ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            let label = ui.add(
                egui::Label::new(RichText::new(name).color(if is_set {
                    theme::TEXT
                } else {
                    theme::DIM_TEXT
                }))
                .truncate(),
            );
            if !doc.is_empty() {
                label.on_hover_text(widgets::prose(doc));
            }
        });
        let (size, layout) = cell((ui.available_width() - BUTTON_WIDTH - 6.0).max(0.0));
        let result = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.push_id(name, field).inner
        });
        (result.inner, is_set && port::icon_button(ui, "⟲", &format!("Reset {name}")))
    });
    row.inner
}

/// A row for a text that lies beside a node's ports.
fn text_row(
    ui: &mut Ui,
    node: Node<'_>,
    key: &str,
    doc: &str,
    session: &mut Session,
    field: impl FnOnce(&mut Ui, &Json) -> Option<Json>,
) {
    let old = &node.json()[key];
    let (new, is_cleared) = row(ui, key, doc, old.is_string(), |ui| field(ui, old));
    if new.is_some() || is_cleared {
        session.change(|document| {
            edits::set_field(document, "nodes", node.id(), key, new.filter(|text| text != ""))
        });
    }
}

fn problems(
    ui: &mut Ui,
    node: Option<&str>,
    session: &mut Session,
    compiled: Option<&Compiled>,
    pending: &mut PendingCommand,
) {
    let Some(compiled) = compiled else { return };
    for problem in compiled.diagnostics().iter().filter(|problem| problem.node.as_deref() == node) {
        let port = problem.port.as_ref().map_or(String::new(), |port| format!("{port}: "));
        ui.colored_label(
            theme::severity_color(problem.severity),
            format!("{port}{}", problem.message.lines().next().unwrap_or_default()),
        );
        match (problem.fix, node, &problem.port) {
            (Some(Fix::InsertTrim), Some(node), Some(port)) if ui.button("Insert a trim").clicked() => {
                session.edit(|document| Ok(wiring::insert_trim(document, node, port)?));
            }
            (Some(Fix::Relink), _, Some(port)) if ui.button("Relink…").clicked() => {
                pending.request(Command::Relink(port.clone()))
            }
            (Some(Fix::Choose), Some(node), Some(port)) => choices(ui, node, port, session, compiled),
            _ => {}
        }
    }
    let culprit = node.and_then(|id| compiled.value(id).err()?.node.filter(|culprit| culprit != id));
    if let Some(culprit) = culprit
        && ui
            .link(
                RichText::new(format!("Waiting for `{culprit}` to be mended."))
                    .color(theme::severity_color(Severity::Error)),
            )
            .clicked()
    {
        let is_here = culprit.split('/').next().is_some_and(|id| session.document().node(id).is_some());
        let scope = session.scope().iter().filter(|_| is_here).cloned();
        session.go_to(&scope.chain([culprit]).collect::<Vec<_>>().join("/"));
        pending.request(Command::Reveal);
    }
}

/// A button for each word that a port can hold.
fn choices(ui: &mut Ui, id: &str, port: &str, session: &mut Session, compiled: &Compiled) {
    let spec = compiled.document().node(id).and_then(|node| compiled.registry().get(node.kind()));
    let Some(Widget::Choice(words)) = spec.and_then(|spec| spec.port(port)).map(|port| &port.widget) else {
        return;
    };
    ui.horizontal_wrapped(|ui| {
        for word in words.iter().rev() {
            if ui.button(format!("Choose {word}")).clicked() {
                session.edit(|document| Ok(document.set_input(id, port, Some(word.as_str().into()))?));
            }
        }
    });
}
