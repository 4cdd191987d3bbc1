//! The status bar and the window's title.

use eframe::egui::{self, RichText, Ui, ViewportCommand};
use flipwire_graph::Severity;

use super::Editor;
use crate::{
    editor::panels::{Tab, problems::Problems, states, theme, timeline, widgets},
    job::counted,
};

const HINTS: &str = "F3 finds any command, and adds any node  ·  F1 helps";
const NODE_HINTS: &str = "Right-click to add a node  ·  Drag from a pin to wire  ·  Middle-drag to pan  ·  F fits  ·  \
                     F3 finds any command  ·  F1 helps";
const VIEWPORT_HINTS: &str = "Drag to move  ·  Shift+click or drag a box to select several  ·  Right-click for more  ·  \
                              Middle-drag to pan  ·  F fits";
const REST_HINTS: &str = "Drag a joint to move it  ·  Click a part to see its bones, and Ctrl+click bones to change them  ·  \
                          B draws bones  ·  T goes on to animate";
const POSING_HINTS: &str = "Drag a bone to turn it, or with Ctrl to move it  ·  Drag a round handle to reach, with Alt to bend \
                            the other way  ·  N pins  ·  T changes the rest pose";
const INTERACT_HINTS: &str = "Interacting: over the viewport, the pointer and keys drive the controls  ·  \
                              Home starts again  ·  Shift+R records  ·  Esc goes back to editing";

impl Editor {
    pub(super) fn status_bar(&mut self, ui: &mut Ui, problems: &Problems) {
        let under_pointer = ui.ctx().pointer_hover_pos().and_then(|at| self.dock.tab_at(at));
        let is_over_rig = matches!(under_pointer, Some(Tab::Viewport | Tab::Rig))
            && self.player.rig(&self.session).is_some();
        ui.horizontal(|ui| {
            self.exporter.show_progress(ui);
            if let Some(worst) = problems.worst() {
                let count = RichText::new(counted(problems.count, "problem"));
                if ui.link(count.color(theme::severity_color(worst))).clicked() {
                    self.dock.reveal(Tab::Problems);
                }
                ui.separator();
            }
            let (text, color) = match &self.session.notice {
                Some(notice) if notice.is_failure => {
                    (notice.text.as_str(), theme::severity_color(Severity::Error))
                }
                Some(notice) => (notice.text.as_str(), theme::TEXT),
                None if let Some(hint) = self.viewport.tool_hint() => (hint, theme::TEXT),
                None if self.session.is_pointing_at_keys && self.player.live.take().is_some() => {
                    (timeline::TAKE_HINTS, theme::DIM_TEXT)
                }
                None if self.player.live.is_interacting() && !self.session.is_pointing_at_keys => {
                    (INTERACT_HINTS, theme::TEXT)
                }
                None if self.session.is_pointing_at_keys => (timeline::HINTS, theme::DIM_TEXT),
                None if is_over_rig && self.session.rig.is_resting => (REST_HINTS, theme::DIM_TEXT),
                None if is_over_rig => (POSING_HINTS, theme::DIM_TEXT),
                None if under_pointer == Some(Tab::Viewport) => (VIEWPORT_HINTS, theme::DIM_TEXT),
                None if under_pointer == Some(Tab::States) => (states::HINTS, theme::DIM_TEXT),
                None if under_pointer == Some(Tab::Nodes) => (NODE_HINTS, theme::DIM_TEXT),
                None => (HINTS, theme::DIM_TEXT),
            };
            // A notice may quote the user's own names.
            let text = if self.session.notice.is_some() {
                text.to_owned()
            } else {
                widgets::with_own_keys(ui, text)
            };
            ui.add(egui::Label::new(RichText::new(text).color(color)).truncate());
        });
    }

    pub(super) fn update_title(&mut self, context: &egui::Context) {
        let mark = if self.session.has_unsaved_edits() { "*" } else { "" };
        let title = format!("{}{mark} - Flipwire", self.session.project().name());
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
