//! A drag of a handle, from its start to its end.

use eframe::egui::Key;
use flipwire_graph::kurbo::Point;

use super::{ToolContext, snap::Guides};
use crate::editor::{
    panels::viewport::handle::{Drag, Handle},
    project::scene::ClipEdit,
};

/// What a place that has snapped is rounded to, as a guide may lie between pixels.
const SNAPPED_STEP: f64 = 0.1;

pub(super) struct Dragged {
    handle: Handle,
    clip: ClipEdit,
    from: Point,
    guides: Option<Guides>,
    /// What was selected when it began.
    selection: Vec<String>,
}

impl Dragged {
    pub(super) fn new(mut handle: Handle, from: Point, context: &ToolContext<'_>) -> Self {
        let guides = handle.snap.take().zip(context.scene).map(|(snap, scene)| snap.guides(scene));
        Self {
            clip: context.clip_for(&handle),
            handle,
            from,
            guides,
            selection: context.session.selection().to_vec(),
        }
    }

    /// Makes the edit for where the pointer is now. Returns whether the drag goes on.
    pub(super) fn follow(&self, context: &mut ToolContext<'_>) -> bool {
        let ui = context.ui;
        // Keys are set at the playhead, so it must stand still.
        context.player.is_playing = false;
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.clip.edit_afresh(context.session, &self.selection, |_| Ok(Vec::new()));
            return false;
        }
        if let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) {
            let drag = self.drag_to(context.projection.to_scene(pointer), context);
            self.clip
                .edit_afresh(context.session, &self.selection, |document| (self.handle.drag)(document, drag));
        }
        ui.input(|input| input.pointer.primary_down())
    }

    /// Also draws the guides that it snaps to.
    fn drag_to(&self, to: Point, context: &ToolContext<'_>) -> Drag {
        let ToolContext { ui, projection, .. } = *context;
        let modifiers = ui.input(|input| input.modifiers);
        let drag = Drag { from: self.from, to, modifiers, step: projection.step() };
        let Some(guides) = self.guides.as_ref().filter(|_| context.is_snapping) else { return drag };
        let by = to - self.from;
        let mut snapped = guides.snap(by, projection);
        if modifiers.shift {
            // It does not move along the other axis.
            snapped.lines[usize::from(by.x.abs() > by.y.abs())] = None;
        }
        snapped.paint(ui.painter(), projection);
        let step = if projection.is_pixel_art { drag.step } else { SNAPPED_STEP };
        Drag { to: self.from + snapped.by, step, ..drag }
    }
}
