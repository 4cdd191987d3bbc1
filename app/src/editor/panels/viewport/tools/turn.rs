//! Swings whatever is dragged about its pivot, so that posing a limb takes one gesture.

use eframe::egui::{Color32, CursorIcon};

use super::{
    PointerUse, Tool, ToolContext,
    pick::{self, Aim},
};
use crate::editor::panels::viewport::{
    gizmo,
    handle::{Handle, Scene, pivot_mark},
};

#[derive(Default)]
pub(crate) struct Turn {
    aim: Aim,
}

impl Tool for Turn {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        self.aim.follow_selection(scene);
        for piece in &scene.pieces {
            piece.outline(scene);
            scene.painter.add(pivot_mark(scene.projection.to_screen(piece.pivot()), Color32::WHITE));
        }
        Vec::new()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some(scene) = context.scene else { return PointerUse::Ignored };
        context.background.clone().on_hover_cursor(CursorIcon::Grab);
        let start = context.drag_start(context.background);
        let pressed = start.or(context.click);
        let Some(at) = pressed.or(context.hover()) else { return PointerUse::Used };
        let Some(piece) = self.aim.piece(scene, context.session, at) else { return PointerUse::Used };
        if pressed.is_none() {
            scene.line([piece.pivot(), at]);
            pick::name_at_pointer(context.ui, &piece.name);
        } else if scene.pieces.len() != 1 || scene.pieces[0].mount != piece.mount {
            // Only a thing that was chosen elsewhere can be turned through those that cover it.
            self.aim.spend(&piece);
            context.session.select([piece.mount.node().to_owned()]);
        }
        start.map_or(PointerUse::Used, |at| PointerUse::Drags(gizmo::turner(&piece, at)))
    }

    fn hint(&self) -> Option<&'static str> {
        Some("Drag any part to turn it about its pivot. Shift snaps to 15°. Escape puts the tool down.")
    }
}
