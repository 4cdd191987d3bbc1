//! Selects bones and parts, and hands drags to the rest pose or to the keys. It needs no picking up.

use eframe::egui::CursorIcon;
use flipwire_graph::kurbo::Point;

use super::{RigView, pointer_in, posing, resting};
use crate::editor::panels::viewport::{
    handle::{Handle, Scene},
    tools::{PointerUse, Tool, ToolContext, pick},
};

#[derive(Default)]
pub(crate) struct Bones;

impl Tool for Bones {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        let Some(view) = scene.rig.as_ref().filter(|_| scene.shows_bones) else { return Vec::new() };
        let hovered = pointer_in(scene).and_then(|at| view.bone_at(scene, at));
        view.paint_selected_part(scene);
        view.paint_bones(scene, hovered.map(|bone| bone.name.as_str()));
        if view.selection.is_resting { resting::handles(view) } else { posing::handles(view, scene) }
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some(scene) = context.scene.filter(|scene| scene.shows_bones) else { return PointerUse::Ignored };
        let Some(view) = &scene.rig else { return PointerUse::Ignored };
        if !view.selection.is_resting {
            posing::show_pins(view, context);
        }
        let start = context.drag_start(context.background);
        let menu =
            context.background.interact_pointer_pos().filter(|_| context.background.secondary_clicked());
        let menu = menu.map(|at| context.projection.to_scene(at));
        if let Some(at) = start {
            return drag(view, scene, at, context).map_or(PointerUse::Ignored, PointerUse::Drags);
        } else if let Some(at) = context.click {
            return click(view, scene, at, context);
        } else if let Some(at) = menu {
            let is_selected = target_at(view, scene, at).is_some_and(|bone| view.selection.has_bone(&bone));
            return if is_selected { PointerUse::Used } else { click(view, scene, at, context) };
        }
        if let Some(bone) = context.hover().and_then(|at| target_at(view, scene, at)) {
            context.background.clone().on_hover_cursor(CursorIcon::Grab);
            pick::name_at_pointer(context.ui, &bone);
        }
        PointerUse::Ignored
    }
}

/// The bone at a point. While animating, art stands for its nearest bone, unless the whole puppet is selected.
fn target_at(view: &RigView<'_>, scene: &Scene<'_>, at: Point) -> Option<String> {
    let of_art =
        || posing::bone_under_art(view, at).filter(|_| !view.selection.is_resting && scene.pieces.is_empty());
    view.bone_at(scene, at).map(|bone| bone.name.clone()).or_else(of_art)
}

fn drag(view: &RigView<'_>, scene: &Scene<'_>, at: Point, context: &mut ToolContext<'_>) -> Option<Handle> {
    let Some(bone) = target_at(view, scene, at) else {
        let part = view.parts_at(at).first().copied().filter(|_| view.selection.is_resting)?;
        context.session.select_puppet_part(&view.keyer.rig, part);
        return Some(resting::part_mover(view, scene, part, at));
    };
    if !view.selection.has_bone(&bone) {
        context.session.select_bones(&view.keyer.rig, vec![bone.clone()]);
    }
    if view.selection.is_resting {
        resting::bone_mover(view, &bone, at)
    } else {
        posing::bone_dragger(view, scene, &bone, at, context.ui.input(|input| input.modifiers.command))
    }
}

fn click(view: &RigView<'_>, scene: &Scene<'_>, at: Point, context: &mut ToolContext<'_>) -> PointerUse {
    let rig = &view.keyer.rig;
    let modifiers = context.ui.input(|input| input.modifiers);
    let Some(bone) = target_at(view, scene, at) else {
        if view.selection.is_resting && view.select_part_at(at, context.session) {
            return PointerUse::Used;
        }
        context.session.rig.clear();
        return PointerUse::Ignored;
    };
    if let Some((part, _)) = view.selected_part().filter(|_| modifiers.command) {
        context.session.edit(|document| rig.puppet.edit_part(document, part, |part| part.toggle_bone(&bone)));
        return PointerUse::Used;
    }
    context
        .session
        .select_bones(rig, view.selection.after_click(&bone, modifiers.shift || modifiers.command));
    PointerUse::Used
}
