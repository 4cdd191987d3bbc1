//! Moves, adds and removes the points of a bent part's mesh.

use eframe::egui::{Color32, CursorIcon, Shape};
use flipwire_graph::{Document, Skin, kurbo::Point};

use super::{RigView, pointer_in};
use crate::editor::{
    panels::{
        theme,
        viewport::{
            handle::{Handle, HandleShape, Scene},
            tools::{PointerUse, Tool, ToolContext, pick},
        },
    },
    project::{
        edits::{EditResult, Refusal},
        rig::mesh,
    },
};

/// How near the pointer must be to a point to take hold of it, and to the mesh to add to it, in points.
const GRIP_POINTS: f64 = 4.0;
const BESIDE_POINTS: f64 = 30.0;

#[derive(Default)]
pub(crate) struct EditMesh;

impl RigView<'_> {
    /// The selected part, if it is bent.
    pub(super) fn selected_skin(&self) -> Option<(usize, &Skin)> {
        let (index, _) = self.selected_part()?;
        Some((index, self.compiled_part(index)?.skin()?))
    }

    /// Selects a part for a tool that needs a bent one, and says so if it is not.
    pub(super) fn choose_bent_part(&self, at: Point, context: &mut ToolContext<'_>) {
        let under = self.parts_at(at);
        let is_other_bent = |part: &&usize| {
            Some(**part) != self.selection.part
                && self.compiled_part(**part).is_some_and(|part| part.skin().is_some())
        };
        match under.iter().find(is_other_bent) {
            Some(part) => context.session.select_puppet_part(&self.keyer.rig, *part),
            None if under.iter().any(|part| Some(*part) != self.selection.part) => {
                context.session.fail(Refusal::NoMesh)
            }
            None => context.session.rig.clear(),
        }
    }

    /// What stores a changed mesh of the selected part.
    fn mesh_setter(&self, part: usize) -> impl Fn(&mut Document, &Skin) -> EditResult + use<> {
        let puppet = self.keyer.rig.puppet.clone();
        let keeps_weights = self.parts[part].has_own_weights();
        move |document, skin| puppet.set_mesh(document, part, skin, keeps_weights)
    }

    /// The point that is nearest to a place in the picture, and how far that is in points.
    fn nearest_point(&self, scene: &Scene<'_>, skin: &Skin, at: Point) -> Option<(usize, f64)> {
        let distances = skin
            .points
            .iter()
            .map(|point| (self.to_scene * *point).distance(at) / scene.projection.point_size());
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Tool for EditMesh {
    /// A mesh has hundreds of points, so only the one at the pointer is a handle.
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        let Some(view) = &scene.rig else { return Vec::new() };
        let Some((part, skin)) = view.selected_skin() else { return Vec::new() };
        view.paint_selected_part(scene);
        let dot = |point: &Point| {
            Shape::circle_filled(scene.projection.to_screen(view.to_scene * *point), 1.4, Color32::WHITE)
        };
        scene.painter.extend(skin.points.iter().map(dot));
        let nearest = pointer_in(scene).and_then(|at| view.nearest_point(scene, skin, at));
        let held = nearest.filter(|(_, distance)| *distance < GRIP_POINTS);
        held.map(|(point, _)| point_handle(view, part, skin, point)).into_iter().collect()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some((scene, view)) = context.scene_with_rig() else {
            return PointerUse::Used;
        };
        let Some(at) = context.click.or(context.hover()) else { return PointerUse::Used };
        let is_at_hand = |(part, skin): &(usize, &Skin)| {
            let under = view.parts_at(at);
            let is_beside =
                view.nearest_point(scene, skin, at).is_some_and(|(_, distance)| distance < BESIDE_POINTS);
            under.contains(part) || (under.is_empty() && is_beside)
        };
        match (view.selected_skin().filter(is_at_hand), context.click) {
            (Some((part, skin)), Some(_)) => {
                let mut skin = skin.clone();
                context.session.edit(|document| {
                    mesh::add_point(&mut skin, view.to_rig(at))?;
                    view.mesh_setter(part)(document, &skin)
                });
            }
            (Some(_), None) => {
                context.background.clone().on_hover_cursor(CursorIcon::Crosshair);
                scene.painter.circle_stroke(scene.projection.to_screen(at), 3.0, (1.0, theme::MARKER));
            }
            (None, Some(_)) => view.choose_bent_part(at, context),
            (None, None) => {
                if let Some(&part) = view.parts_at(at).first() {
                    pick::name_at_pointer(context.ui, view.parts[part].label());
                }
            }
        }
        PointerUse::Used
    }

    fn hint(&self) -> Option<&'static str> {
        Some(
            "Click a bent part to show its mesh. Drag a point to move it, click to add one, and right-click one to remove it.",
        )
    }

    fn has_menu(&self) -> bool {
        false
    }
}

fn point_handle(view: &RigView<'_>, part: usize, skin: &Skin, point: usize) -> Handle {
    let to_scene = view.to_scene;
    let start = skin.clone();
    let set = view.mesh_setter(part);
    let mover = Handle::new(
        format!("Point {point}"),
        to_scene * skin.points[point],
        HandleShape::Round,
        move |document, drag| {
            let mut skin = start.clone();
            skin.points[point] += drag.moved(to_scene);
            set(document, &skin)
        },
    );
    let start = skin.clone();
    let set = view.mesh_setter(part);
    let remove = move |document: &mut Document| {
        let mut skin = start.clone();
        mesh::remove_point(&mut skin, point)?;
        set(document, &skin)
    };
    Handle { remove: Some(Box::new(remove)), ..mover.for_all_clips() }
}
