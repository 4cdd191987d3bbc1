//! Gives the viewport's tools what they work on.

use std::collections::HashMap;

use eframe::egui::{Align, Button, Layout, Response, Ui, UiBuilder};
use flipwire_graph::{Document, Node, Picture, Type};

use super::{
    Overlays, Viewport,
    canvas::Projection,
    handle::Scene,
    tools::{self, DrawBones, EditMesh, PaintWeights, Pen, Piece, Pivot, RigView, ToolContext, Turn},
};
use crate::editor::{
    panels::{
        commands::{
            self, Command, PendingCommand,
            rig::rig_menu,
            scene::{SceneCommand, ViewportTool, layer_menu},
        },
        widgets,
    },
    preview::{player::Player, sampled_frame::PreviewOptions},
    project::{
        edits::wiring,
        scene::{ClipEdit, Stage},
        session::Session,
    },
};

const TOOL_BUTTONS: [(ViewportTool, &str, &str); 3] = [
    (ViewportTool::Turn, "Turn", "Drag any part to turn it about its pivot"),
    (ViewportTool::Pivot, "Pivot", "Click each part where it should turn"),
    (ViewportTool::Pen, "Draw", "Draw handwriting, at your own pace"),
];

/// The picture node whose handles show: the selected one, or the first that a selected value leads to.
fn subject<'a>(document: &'a Document, session: &Session, player: &Player) -> Option<Node<'a>> {
    let compiled = player.compiled.as_deref();
    let is_picture = |node: &Node<'_>| {
        wiring::carried(node.id(), document, compiled).iter().all(|(ty, _)| *ty == Type::Picture)
    };
    let reader = |node: &Node<'a>| document.node(session.readers(node.id()).first()?);
    let playing = document.outputs().find(|(name, _)| Some(*name) == player.output.as_deref());
    let end = playing.and_then(|(_, wire)| Some(wire?.node));
    std::iter::successors(document.node(session.selected()?), reader)
        .take(16)
        .find(is_picture)
        .map(|node| tools::owner(document, wiring::registry(compiled), session, end, node))
}

/// Bones would only hide a character that is being watched, or whose pose cannot be keyed here.
fn are_bones_wanted(ui: &Ui, picture: &Response, session: &Session, player: &Player) -> bool {
    let is_watched = player.is_running() && !ui.rect_contains_pointer(picture.rect);
    session.rig.is_resting
        || !session.rig.is_empty()
        || !(is_watched || player.rig(session).is_some_and(|rig| rig.is_mixed()))
}

impl Viewport {
    /// Picks a tool up, or puts it down again.
    pub(crate) fn toggle_tool(&mut self, tool: ViewportTool) {
        match tool {
            ViewportTool::Turn => self.tools.toggle::<Turn>(),
            ViewportTool::Pivot => self.tools.toggle::<Pivot>(),
            ViewportTool::Pen => self.tools.toggle::<Pen>(),
            ViewportTool::Bones => self.tools.toggle::<DrawBones>(),
            ViewportTool::Mesh => self.tools.toggle::<EditMesh>(),
            ViewportTool::Weights => self.tools.toggle::<PaintWeights>(),
        }
    }

    pub(super) fn is_picked(&self, tool: ViewportTool) -> bool {
        match tool {
            ViewportTool::Turn => self.tools.is_picked::<Turn>(),
            ViewportTool::Pivot => self.tools.is_picked::<Pivot>(),
            ViewportTool::Pen => self.tools.is_picked::<Pen>(),
            ViewportTool::Bones => self.tools.is_picked::<DrawBones>(),
            ViewportTool::Mesh => self.tools.is_picked::<EditMesh>(),
            ViewportTool::Weights => self.tools.is_picked::<PaintWeights>(),
        }
    }

    /// Whether the selection was made here, and so is one of things and not of nodes.
    pub(crate) fn has_made_selection(&self, session: &Session) -> bool {
        self.tools.selection == session.selection() && self.tools.remove_hovered.is_none()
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

    /// Ends what the tool is in the middle of, or else puts it down.
    pub(crate) fn back_out_of_tool(&mut self) {
        if !self.tools.picked_mut().is_some_and(|tool| tool.end_step()) {
            self.tools.put_down();
        }
    }

    /// Whether the tool that is picked up works only on a character at rest.
    pub(crate) fn needs_rest_pose(&self) -> bool {
        self.is_picked(ViewportTool::Bones) || self.is_picked(ViewportTool::Mesh)
    }

    pub(crate) fn put_rig_tool_down(&mut self) {
        if self.needs_rest_pose() || self.is_picked(ViewportTool::Weights) {
            self.tools.put_down();
        }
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
        let Some((clip, remove)) = self.tools.remove_hovered.take() else { return false };
        clip.edit(session, |document| remove(document).map(|()| Vec::new()));
        true
    }

    /// Called every frame, as the viewport may not be shown to find that the pointer has left.
    pub(crate) fn forget_hovered_point(&mut self) {
        self.tools.remove_hovered = None;
    }

    pub(super) fn show_tools(
        &mut self,
        ui: &mut Ui,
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
        let registry = wiring::registry(compiled.as_deref());
        // A node that shows alone lies in no layer.
        let output = player.output.as_deref().filter(|_| session.solo.is_none());
        let tree = self.tools.tree.get(session, compiled.as_ref(), output);
        let clip = ClipEdit::new(session, output, registry);
        let painter = ui.painter().clone();
        let blank = Stage {
            picture: &Picture::default(),
            prefix: "",
            document: &document,
            registry,
            values: &HashMap::new(),
        };
        let is_open = |node: &Node<'_>| tree.row_of(node.id()).is_none_or(|row| !tree.is_locked(row));
        let scene = compiled.as_deref().map(|compiled| {
            let scene = Scene {
                document: &document,
                compiled,
                sampled: sampled.as_deref(),
                stage: sampled.as_ref().map_or(blank, |sampled| sampled.stage(&document)),
                tree: &tree,
                now: &now,
                selected: session.selected().and_then(|id| document.node(id)),
                subject: subject(&document, session, player).filter(is_open),
                pieces: Vec::new(),
                rig: None,
                shows_bones: self.tools.shows_bones && are_bones_wanted(ui, background, session, player),
                projection,
                painter: &painter,
            };
            Scene {
                pieces: Piece::selected(&scene, session),
                rig: RigView::of(&scene, session, player),
                ..scene
            }
        });
        self.tools.show(&mut ToolContext {
            ui,
            background,
            projection,
            scene: scene.as_ref(),
            session,
            player,
            pending,
            clip: &clip,
            click: background
                .interact_pointer_pos()
                .filter(|_| background.clicked())
                .map(|at| projection.to_scene(at)),
            is_snapping: self.tools.snaps && !ui.input(|input| input.modifiers.command),
        });
        if self.tools.picked().is_none_or(|tool| tool.has_menu()) {
            let menu = if session.rig.is_empty() { layer_menu } else { rig_menu };
            background.context_menu(|ui| menu(ui, session, pending));
        }
        if let Some((tool, scene)) = self.tools.picked_mut().zip(scene.as_ref()) {
            let bar = UiBuilder::new().id_salt("options").max_rect(background.rect.shrink(6.0));
            tool.show_options(&mut ui.new_child(bar.layout(Layout::left_to_right(Align::Max))), scene);
        }
    }

    pub(super) fn tool_buttons(&mut self, ui: &mut Ui, snaps: &mut bool) {
        let hint = |ui: &Ui, text: &str, command| {
            format!("{text} ({})", commands::shortcut(ui.ctx(), &Command::Scene(command)))
        };
        ui.scope(|ui| {
            // The bar must fit a small window.
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 4.0;
            for (tool, label, text) in TOOL_BUTTONS {
                let button = ui.add(Button::new(label).selected(self.is_picked(tool)));
                if button.on_hover_text(hint(ui, text, SceneCommand::Tool(tool))).clicked() {
                    self.toggle_tool(tool);
                }
            }
            ui.add_space(4.0);
            let text =
                &widgets::with_own_keys(ui, "Snap to pixels, edges and middles. Hold Ctrl to drag freely");
            ui.checkbox(snaps, "Snap").on_hover_text(hint(ui, text, SceneCommand::Snap));
        });
    }
}
