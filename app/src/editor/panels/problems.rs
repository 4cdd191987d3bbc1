//! The project's errors and warnings, each of which leads to its node.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::{Diagnostic, Severity, Type};

use super::{
    commands::{Command, PendingCommand},
    theme, widgets,
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::{fixes, wiring},
        session::Session,
    },
};

const MAX_LISTED: usize = 200;

pub(crate) struct Problems {
    /// Errors first.
    listed: Vec<Problem>,
    pub(crate) count: usize,
}

struct Problem {
    severity: Severity,
    node: Option<String>,
    text: String,
    /// The problem, if a button can mend it.
    fixable: Option<Diagnostic>,
}

impl Problems {
    pub(crate) fn worst(&self) -> Option<Severity> {
        self.listed.first().map(|problem| problem.severity)
    }
}

pub(crate) fn all(player: &Player) -> Problems {
    let seams = player.findings.seams.iter().map(|seam| &seam.warning);
    let of_clip = player.findings.warnings.iter().chain(seams);
    let mut built: Vec<_> =
        player.whole.iter().flat_map(|compiled| compiled.diagnostics()).chain(of_clip).collect();
    built.sort_by_key(|found| std::cmp::Reverse(found.severity));
    let count = built.len() + usize::from(player.sample_error.is_some());
    let built = built.into_iter().take(MAX_LISTED).map(|found| Problem {
        severity: found.severity,
        node: found.node.clone(),
        text: found.to_string(),
        fixable: found.fix.map(|_| found.clone()),
    });
    let sampled = player.sample_error.iter().map(|error| Problem {
        severity: Severity::Error,
        node: error.node().map(str::to_owned),
        text: error.to_string(),
        fixable: None,
    });
    Problems { listed: sampled.chain(built).collect(), count }
}

pub(crate) fn show(
    ui: &mut Ui,
    problems: &Problems,
    session: &mut Session,
    player: &Player,
    pending: &mut PendingCommand,
) {
    if problems.count == 0 {
        return widgets::hint(ui.painter(), ui.max_rect(), "No problems.");
    }
    widgets::page(ui, |ui| {
        for Problem { severity, node, text, fixable } in &problems.listed {
            ui.horizontal(|ui| {
                if let Some(problem) = fixable
                    && fixes::label(problem).is_some_and(|label| ui.button(label).clicked())
                {
                    let registry = wiring::registry(player.whole.as_deref());
                    session.edit_project(|project| fixes::apply(project, registry, problem));
                }
                let text = RichText::new(Type::relabel(widgets::first_line(text)))
                    .color(theme::severity_color(*severity));
                if ui.add(egui::Button::selectable(false, text).wrap()).clicked() {
                    session.go_to(node.as_deref().unwrap_or_default());
                    pending.request(Command::Reveal);
                }
            });
        }
        widgets::left_out(ui, problems.count, problems.listed.len());
    });
}
