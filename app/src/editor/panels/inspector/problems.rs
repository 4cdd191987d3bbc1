//! What is wrong with a node, or with the project, and the buttons that mend it.

use eframe::egui::{RichText, Ui};
use flipwire_graph::{Compiled, Diagnostic, Fix, Node, Severity, Type, Widget};

use crate::editor::{
    panels::{
        commands::{Command, PendingCommand},
        theme, widgets,
    },
    preview::player::Player,
    project::{
        edits::{self, fixes, wiring},
        session::Session,
    },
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
        message(ui, problem);
        match (problem.fix, node, &problem.port) {
            (Some(Fix::Relink), _, Some(port)) if ui.button("Relink…").clicked() => {
                pending.request(Command::Relink(port.clone()))
            }
            (Some(Fix::Choose), Some(node), Some(port)) => choices(ui, node, port, session, compiled),
            _ if asks_for_fix(ui, problem) => {
                session.edit(|document| fixes::apply(document, compiled.registry(), problem));
            }
            _ => {}
        }
    }
    let live_node = node.filter(|id| wiring::live_value(id, Some(compiled)).is_some());
    if let Some(why) = live_node.and_then(|id| compiled.player_obstacle(id)) {
        ui.colored_label(
            theme::severity_color(Severity::Warning),
            widgets::prose(&format!("This node {why}.")),
        );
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

/// The node's jumps at the seams of the clip that plays, or its mark that they are meant.
pub(super) fn jumps(ui: &mut Ui, node: Node<'_>, session: &mut Session, player: &Player) {
    let mut is_meant = node.json()[fixes::JUMP_IS_MEANT] == true;
    if is_meant && ui.checkbox(&mut is_meant, "Its jump at the seam is meant").changed() {
        session.change(|document| edits::set_field(document, "nodes", node.id(), fixes::JUMP_IS_MEANT, None));
    }
    let path = [session.scope(), &[node.id().to_owned()]].concat().join("/");
    let warnings = player.findings.seams.iter().map(|seam| &seam.warning);
    for warning in warnings.filter(|warning| warning.node.as_ref() == Some(&path)) {
        message(ui, warning);
        if asks_for_fix(ui, warning) {
            let registry = wiring::registry(player.whole.as_deref());
            session.edit_project(|project| fixes::apply(project, registry, warning));
        }
    }
}

fn message(ui: &mut Ui, problem: &Diagnostic) {
    let port = problem.port.as_ref().map_or(String::new(), |port| format!("{port}: "));
    let text = Type::relabel(widgets::first_line(&problem.message));
    ui.colored_label(theme::severity_color(problem.severity), format!("{port}{text}"));
}

fn asks_for_fix(ui: &mut Ui, problem: &Diagnostic) -> bool {
    fixes::label(problem).is_some_and(|label| ui.button(label).clicked())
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
