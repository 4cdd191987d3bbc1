//! What is wrong with a node, or with the project, and the buttons that mend it.

use eframe::egui::{RichText, Ui};
use flipwire_graph::{Compiled, Fix, Severity, Type, Widget};

use crate::editor::{
    panels::{
        commands::{Command, PendingCommand},
        theme, widgets,
    },
    project::{edits::wiring, session::Session},
};

pub(super) fn problems(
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
            format!("{port}{}", Type::relabel(widgets::first_line(&problem.message))),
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
