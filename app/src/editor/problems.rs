//! The project's errors and warnings, each of which leads to its node.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::Severity;

use super::{player::Player, session::Session, theme};

const MAX_LISTED: usize = 200;

pub(super) struct Problem {
    pub(super) severity: Severity,
    node: Option<String>,
    text: String,
}

/// Errors first.
pub(super) fn all(player: &Player) -> Vec<Problem> {
    let seams = player.reel.iter().flat_map(|reel| &reel.seams).map(|seam| &seam.warning);
    let built = player.whole.iter().flat_map(|compiled| compiled.diagnostics()).chain(seams).take(MAX_LISTED);
    let built = built.map(|found| Problem {
        severity: found.severity,
        node: found.node.clone(),
        text: found.to_string(),
    });
    let sampled = player.sample_error.iter().map(|error| Problem {
        severity: Severity::Error,
        node: error.node().map(str::to_owned),
        text: error.to_string(),
    });
    let mut problems: Vec<Problem> = sampled.chain(built).collect();
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
    problems
}

pub(super) fn show(ui: &mut Ui, problems: &[Problem], session: &mut Session) {
    if problems.is_empty() {
        return theme::hint(ui.painter(), ui.max_rect(), "No problems.");
    }
    theme::page(ui, |ui| {
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
            for Problem { severity, node, text } in problems {
                let text = RichText::new(text.lines().next().unwrap_or_default())
                    .color(theme::severity_color(*severity));
                if ui.add(egui::Button::selectable(false, text).wrap()).clicked() {
                    session.go_to(node.as_deref().unwrap_or_default());
                }
            }
        });
    });
}
