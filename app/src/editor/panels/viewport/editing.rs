//! Gives the viewport's tools what they work on.

use eframe::egui::{Response, Ui};
use flipwire_graph::{Document, Node, Type};

use super::{
    Overlays, Viewport,
    canvas::Projection,
    gizmo,
    handle::Scene,
    tools::{Pen, ToolContext},
};
use crate::editor::{
    panels::commands::{self, Command, PendingCommand, scene::SceneCommand},
    preview::{player::Player, sampled_frame::PreviewOptions},
    project::{edits::wiring, session::Session},
};

/// The picture node whose handles show: the selected one, or the first that a selected value leads to.
fn subject<'a>(document: &'a Document, session: &Session, player: &Player) -> Option<Node<'a>> {
    let is_picture = |node: &Node<'_>| {
        wiring::carried(node.id(), document, player.compiled.as_deref())
            .iter()
            .all(|(ty, _)| *ty == Type::Picture)
    };
    let reader = |node: &Node<'a>| document.node(session.readers(node.id()).first()?);
    std::iter::successors(document.node(session.selected()?), reader)
        .take(16)
        .find(is_picture)
        .map(|node| gizmo::owner(document, wiring::registry(player.compiled.as_deref()), session, node))
}

impl Viewport {
    pub(crate) fn toggle_pen(&mut self) {
        self.tools.toggle::<Pen>();
    }

    /// Whether a tool such as the pen is picked up.
    pub(crate) fn has_tool(&self) -> bool {
        self.tools.picked().is_some()
    }

    pub(crate) fn tool_hint(&self) -> Option<&'static str> {
        self.tools.picked()?.hint()
    }

    pub(crate) fn put_tool_down(&mut self) {
        self.tools.put_down();
    }

    pub(crate) fn preview_options(session: &Session, player: &Player, overlays: Overlays) -> PreviewOptions {
        let subject = subject(&session.document(), session, player).map(|node| node.id().to_owned());
        PreviewOptions {
            subject,
            onion_skin: overlays.onion_skin,
            trail: overlays.trail,
            ..PreviewOptions::default()
        }
    }

    /// Whether there was a point under the pointer to remove.
    pub(crate) fn remove_point(&mut self, session: &mut Session) -> bool {
        self.tools.remove_hovered.take().map(|remove| session.edit(|document| remove(document))).is_some()
    }

    /// Called every frame, as the viewport may not be shown to find that the pointer has left.
    pub(crate) fn forget_hovered_point(&mut self) {
        self.tools.remove_hovered = None;
    }

    pub(super) fn show_tools(
        &mut self,
        ui: &Ui,
        background: &Response,
        projection: Projection,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let document = session.document();
        let compiled = player.compiled.clone();
        let sampled = player.sampled.clone();
        let now = player.now();
        let scene = compiled.as_deref().map(|compiled| Scene {
            document: &document,
            compiled,
            sampled: sampled.as_deref(),
            now: &now,
            selected: session.selected().and_then(|id| document.node(id)),
            subject: subject(&document, session, player),
            projection,
            painter: ui.painter(),
        });
        self.tools.show(&mut ToolContext {
            ui,
            background,
            projection,
            scene: scene.as_ref(),
            session,
            player,
            pending,
        });
    }

    pub(super) fn tool_buttons(&mut self, ui: &mut Ui) {
        let keys = commands::shortcut(ui.ctx(), &Command::Scene(SceneCommand::Draw));
        let button = ui.selectable_label(self.tools.is_picked::<Pen>(), "Draw");
        if button.on_hover_text(format!("Draw handwriting, at your own pace ({keys})")).clicked() {
            self.toggle_pen();
        }
    }
}
