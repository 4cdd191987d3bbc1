//! What the pointer does in the viewport. A tool is one type that implements [`Tool`].

mod pen;
mod select;
mod spline;

use std::any::Any;

use eframe::egui::{Key, PointerButton, Response, Ui};
use flipwire_graph::kurbo::Point;

pub(super) use self::pen::Pen;
use self::{select::Select, spline::Spline};
use super::{
    canvas::Projection,
    handle::{Drag, Handle, RemoveFn, Scene},
};
use crate::editor::{panels::commands::PendingCommand, preview::player::Player, project::session::Session};

/// In each frame a tool is first asked for its handles, which the [`Toolbox`] shows and drags. It is then offered
/// whatever the pointer did elsewhere.
pub(super) trait Tool: Any {
    /// It may also draw guides.
    fn handles(&mut self, _scene: &Scene<'_>) -> Vec<Handle> {
        Vec::new()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse;

    /// What the status bar says while it is picked up.
    fn hint(&self) -> Option<&'static str> {
        None
    }
}

pub(super) enum PointerUse {
    /// The next tool may have it.
    Ignored,
    Used,
    /// A drag on the picture works as one on this handle.
    Drags(Handle),
}

pub(super) struct ToolContext<'a> {
    pub(super) ui: &'a Ui,
    /// The picture, under all handles.
    pub(super) background: &'a Response,
    pub(super) projection: Projection,
    /// `None` until the project has been compiled.
    pub(super) scene: Option<&'a Scene<'a>>,
    pub(super) session: &'a mut Session,
    pub(super) player: &'a mut Player,
    pub(super) pending: &'a mut PendingCommand,
}

impl ToolContext<'_> {
    /// Where the picture was clicked, in its own coordinates.
    fn click(&self) -> Option<Point> {
        let at = self.background.interact_pointer_pos().filter(|_| self.background.clicked())?;
        Some(self.projection.to_scene(at))
    }

    /// Where a drag that has just begun on `widget` began, in the picture's coordinates.
    fn drag_start(&self, widget: &Response) -> Option<Point> {
        let at = self.ui.input(|input| input.pointer.press_origin())?;
        widget.drag_started_by(PointerButton::Primary).then(|| self.projection.to_scene(at))
    }
}

pub(super) struct Toolbox {
    /// They work together, back to front: a later one has its handles on top, and is offered the pointer first.
    defaults: Vec<Box<dyn Tool>>,
    /// It works alone, until it is put down.
    picked: Option<Box<dyn Tool>>,
    /// The handle that is being dragged, and where the drag began.
    dragged: Option<(Handle, Point)>,
    /// Removes the point that is under the pointer.
    pub(super) remove_hovered: Option<Box<RemoveFn>>,
}

impl Default for Toolbox {
    fn default() -> Self {
        let defaults: Vec<Box<dyn Tool>> = vec![Box::new(Select), Box::new(Spline::default())];
        Self { defaults, picked: None, dragged: None, remove_hovered: None }
    }
}

impl Toolbox {
    pub(super) fn picked(&self) -> Option<&dyn Tool> {
        self.picked.as_deref()
    }

    pub(super) fn is_picked<T: Tool>(&self) -> bool {
        self.picked().is_some_and(|tool| (tool as &dyn Any).is::<T>())
    }

    /// Picks a tool up, or puts it down again.
    pub(super) fn toggle<T: Tool + Default>(&mut self) {
        self.picked = if self.is_picked::<T>() { None } else { Some(Box::new(T::default())) };
    }

    pub(super) fn put_down(&mut self) {
        self.picked = None;
    }

    pub(super) fn show(&mut self, context: &mut ToolContext<'_>) {
        if let Some(scene) = context.scene {
            let handles = self.active().iter_mut().flat_map(|tool| tool.handles(scene)).collect();
            self.show_handles(handles, context);
        }
        let mut uses = self.active().iter_mut().rev().map(|tool| tool.use_pointer(context));
        if let Some(PointerUse::Drags(handle)) = uses.find(|used| !matches!(used, PointerUse::Ignored)) {
            self.dragged = context.drag_start(context.background).map(|from| (handle, from));
        }
        self.continue_drag(context);
    }

    fn active(&mut self) -> &mut [Box<dyn Tool>] {
        if self.picked.is_some() { self.picked.as_mut_slice() } else { &mut self.defaults }
    }

    fn show_handles(&mut self, handles: Vec<Handle>, context: &mut ToolContext<'_>) {
        for handle in handles {
            let response = handle.show(context.ui, context.projection);
            let asks_to_remove = response.secondary_clicked() || response.double_clicked();
            if let Some(remove) = handle.remove.as_ref().filter(|_| asks_to_remove) {
                context.session.edit(|document| remove(document));
            } else if let Some(from) = context.drag_start(&response) {
                self.dragged = Some((handle, from));
            } else if response.hovered() {
                self.remove_hovered = handle.remove;
            }
        }
    }

    fn continue_drag(&mut self, ToolContext { ui, projection, session, player, .. }: &mut ToolContext<'_>) {
        if let Some(((handle, from), to)) =
            self.dragged.as_ref().zip(ui.input(|input| input.pointer.latest_pos()))
        {
            // Keys are set at the playhead, so it must stand still.
            player.is_playing = false;
            let drag = Drag {
                from: *from,
                to: projection.to_scene(to),
                modifiers: ui.input(|input| input.modifiers),
            };
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                session.edit_afresh(|_| Ok(()));
                self.dragged = None;
            } else if let Some(Some(added)) = session.edit_afresh(|document| (handle.drag)(document, drag)) {
                session.select([added]);
            }
        }
        self.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
    }
}
