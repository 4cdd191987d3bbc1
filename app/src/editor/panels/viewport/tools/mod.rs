//! What the pointer does in the viewport. A tool is one type that implements [`Tool`].

mod drag;
mod pen;
mod pick;
mod piece;
mod pivot;
mod rig;
mod select;
mod snap;
mod spline;
mod turn;

use std::any::Any;

use eframe::egui::{PointerButton, Response, Ui};
use flipwire_graph::{Document, kurbo::Point};

use self::{drag::Dragged, rig::Bones, select::Select, spline::Spline};
pub(super) use self::{
    pen::Pen,
    piece::{Piece, corners, owner},
    pivot::Pivot,
    rig::{DrawBones, EditMesh, PaintWeights, RigView},
    snap::Snap,
    turn::Turn,
};
use super::{
    canvas::Projection,
    handle::{Handle, RemoveFn, Scene},
};
use crate::editor::{
    panels::commands::PendingCommand,
    preview::player::Player,
    project::{
        edits::EditResult,
        scene::{ClipEdit, TreeCache},
        session::Session,
    },
};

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

    /// Its settings, in a bar along the bottom of the picture.
    fn show_options(&mut self, _ui: &mut Ui, _scene: &Scene<'_>) {}

    /// Ends what it is in the middle of, and returns whether there was anything. Escape then leaves it picked up.
    fn end_step(&mut self) -> bool {
        false
    }

    /// Whether a right click opens the viewport's menu.
    fn has_menu(&self) -> bool {
        true
    }
}

pub(super) enum PointerUse {
    /// The next tool may have it.
    Ignored,
    Used,
    /// A drag on the picture works as one on this handle.
    Drags(Handle),
    /// A click on the picture works as a drag of this handle that goes nowhere.
    Taps(Handle),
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
    pub(super) clip: &'a ClipEdit,
    /// Whether snapping is on, and not held off.
    pub(super) is_snapping: bool,
    /// Where the picture was clicked, in its own coordinates.
    pub(super) click: Option<Point>,
}

impl<'a> ToolContext<'a> {
    fn scene_with_rig(&self) -> Option<(&'a Scene<'a>, &'a RigView<'a>)> {
        let scene = self.scene?;
        Some((scene, scene.rig.as_ref()?))
    }

    /// Where the pointer rests on the picture, with no button down.
    fn hover(&self) -> Option<Point> {
        let at = self.background.hover_pos().filter(|_| !self.ui.input(|input| input.pointer.any_down()))?;
        Some(self.projection.to_scene(at))
    }

    /// Changes the clip that plays, and no other.
    fn edit(&mut self, change: impl FnOnce(&mut Document) -> EditResult) {
        self.clip.edit(self.session, |document| change(document).map(|()| Vec::new()));
    }

    fn select_bone_of(&mut self, handle: &Handle) {
        if let Some((rig, bone)) = self.player.rig(self.session).zip(handle.bone.clone()) {
            self.session.select_bones(&rig, vec![bone]);
        }
    }

    /// What makes a handle's edits.
    fn clip_for(&self, handle: &Handle) -> ClipEdit {
        if handle.is_for_all_clips {
            ClipEdit::new(self.session, None, &self.clip.registry)
        } else {
            self.clip.clone()
        }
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
    dragged: Option<Dragged>,
    /// Removes the point that is under the pointer.
    pub(super) remove_hovered: Option<(ClipEdit, Box<RemoveFn>)>,
    pub(super) snaps: bool,
    pub(super) shows_bones: bool,
    pub(super) tree: TreeCache,
    /// What was selected after the pointer last acted here.
    pub(super) selection: Vec<String>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            defaults: vec![Box::new(Select::default()), Box::new(Spline::default()), Box::new(Bones)],
            picked: None,
            dragged: None,
            remove_hovered: None,
            snaps: true,
            shows_bones: true,
            tree: TreeCache::default(),
            selection: Vec::new(),
        }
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

    pub(super) fn picked_mut(&mut self) -> Option<&mut dyn Tool> {
        self.picked.as_deref_mut()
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
        let used = uses.find(|used| !matches!(used, PointerUse::Ignored));
        let has_acted = context.click.is_some() || context.background.dragged() || self.dragged.is_some();
        match (used, context.drag_start(context.background), context.click) {
            (Some(PointerUse::Drags(handle)), Some(from), _)
            | (Some(PointerUse::Taps(handle)), _, Some(from)) => {
                self.dragged = Some(Dragged::new(handle, from, context));
            }
            _ => {}
        }
        self.dragged.take_if(|dragged| !dragged.follow(context));
        if has_acted {
            self.selection = context.session.selection().to_vec();
        } else if self.selection != context.session.selection() {
            self.selection.clear();
        }
    }

    fn active(&mut self) -> &mut [Box<dyn Tool>] {
        if self.picked.is_some() { self.picked.as_mut_slice() } else { &mut self.defaults }
    }

    fn show_handles(&mut self, handles: Vec<Handle>, context: &mut ToolContext<'_>) {
        for handle in handles {
            let response = handle.show(context.ui, context.projection);
            let asks_to_remove = response.secondary_clicked() || response.double_clicked();
            if let Some(remove) = handle.remove.as_ref().filter(|_| asks_to_remove) {
                context
                    .clip_for(&handle)
                    .edit(context.session, |document| remove(document).map(|()| Vec::new()));
            } else if let Some(from) = context.drag_start(&response) {
                context.select_bone_of(&handle);
                self.dragged = Some(Dragged::new(handle, from, context));
            } else if response.clicked() && handle.bone.is_some() {
                context.select_bone_of(&handle);
            } else if response.clicked() && handle.passes_clicks {
                context.click = response.interact_pointer_pos().map(|at| context.projection.to_scene(at));
            } else if response.hovered() {
                let clip = context.clip_for(&handle);
                self.remove_hovered = handle.remove.map(|remove| (clip, remove));
            }
        }
    }
}
