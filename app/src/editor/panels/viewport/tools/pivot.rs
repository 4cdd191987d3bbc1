//! Sets the point that a thing turns about, and leaves its picture in place.

use eframe::egui::{Color32, CursorIcon};
use flipwire_graph::kurbo::{Affine, Point, Vec2};

use super::{
    Piece, PointerUse, Snap, Tool, ToolContext,
    pick::{self, Aim},
};
use crate::editor::panels::{
    theme,
    viewport::handle::{Handle, HandleShape, Scene, pivot_mark},
};

/// The pivots of this many layers show, from the front.
const MAX_MARKS: usize = 64;

#[derive(Default)]
pub(crate) struct Pivot {
    aim: Aim,
}

impl Tool for Pivot {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        self.aim.follow_selection(scene);
        let tree = scene.tree;
        let is_set = |index: &usize| {
            !tree.is_hidden(*index) && scene.stage.pose(&tree.layers[*index].mount()).pivot != Vec2::ZERO
        };
        for piece in (0..tree.layers.len())
            .filter(is_set)
            .take(MAX_MARKS)
            .filter_map(|index| Piece::of_layer(scene, index))
        {
            scene.painter.add(pivot_mark(scene.projection.to_screen(piece.pivot()), theme::HANDLE_LINE));
        }
        let [selected] = scene.pieces.as_slice() else { return Vec::new() };
        selected.outline(scene);
        vec![mover(selected, selected.pivot())]
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some(scene) = context.scene else { return PointerUse::Ignored };
        context.background.clone().on_hover_cursor(CursorIcon::Crosshair);
        let start = context.drag_start(context.background);
        let click = context.click;
        let Some(at) = start.or(click).or(context.hover()) else { return PointerUse::Used };
        let Some(piece) = self.aim.piece(scene, context.session, at) else { return PointerUse::Used };
        if start.or(click).is_none() {
            preview(scene, &piece, at, context);
            return PointerUse::Used;
        }
        self.aim.spend(&piece);
        context.session.select([piece.mount.node().to_owned()]);
        // A drag takes the pivot on to a joint that another part covers.
        if start.is_some() {
            PointerUse::Drags(mover(&piece, at))
        } else {
            PointerUse::Taps(mover(&piece, at))
        }
    }

    fn hint(&self) -> Option<&'static str> {
        Some(
            "Click each part at its joint, or drag from the part to a joint that is covered. Escape puts the tool down.",
        )
    }
}

/// A handle that puts the pivot at `start`, and then follows the drag.
fn mover(piece: &Piece, start: Point) -> Handle {
    let snap = Snap::of_pivot(start, piece);
    let piece = piece.clone();
    let label = format!("Pivot of {}", piece.name);
    let handle = Handle::selecting(label, start, HandleShape::Pivot, move |document, drag| {
        Ok(vec![piece.move_pivot(document, start + drag.moved(Affine::IDENTITY), drag.step)?])
    });
    // Two parts often share a joint.
    Handle { passes_clicks: true, ..handle.snapping(snap) }
}

/// Shows whose pivot a click would set, and where.
fn preview(scene: &Scene<'_>, piece: &Piece, mut at: Point, context: &ToolContext<'_>) {
    piece.outline(scene);
    if context.is_snapping {
        let snapped = Snap::of_pivot(at, piece).guides(scene).snap(Vec2::ZERO, scene.projection);
        snapped.paint(scene.painter, scene.projection);
        at += snapped.by;
    }
    scene.painter.add(pivot_mark(scene.projection.to_screen(at), Color32::from_white_alpha(170)));
    pick::name_at_pointer(context.ui, &piece.name);
}
