//! Draws chains of bones over the art, a click for each joint.

use eframe::egui::{Color32, CursorIcon, PointerButton, Shape, Stroke};
use flipwire_graph::kurbo::{Line, ParamCurve, Point};

use super::{RigView, bone_shape};
use crate::editor::panels::{
    theme,
    viewport::{
        handle::{Handle, Scene},
        tools::{PointerUse, Tool, ToolContext, pick},
    },
};

/// How near a click must be to a tip to start there, and how short a bone may be, in points.
const SNAP_POINTS: f64 = 7.0;

#[derive(Default)]
pub(crate) struct DrawBones {
    chain: Option<Chain>,
    /// The selected bone, as this tool last left it or found it.
    known_selection: Option<Option<String>>,
}

/// One that is being drawn.
struct Chain {
    /// Where its next bone begins, in rig space.
    next: Point,
    parent: Option<String>,
    bones: Vec<String>,
}

impl Tool for DrawBones {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        if let Some(view) = &scene.rig {
            view.paint_bones(scene, None);
        }
        Vec::new()
    }

    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let Some((scene, view)) = context.scene_with_rig() else {
            return PointerUse::Used;
        };
        let background = context.background.clone().on_hover_cursor(CursorIcon::Crosshair);
        self.known_selection.get_or_insert_with(|| view.selection.bone().map(str::to_owned));
        self.follow_undo(view);
        let pointer =
            context.ui.input(|input| input.pointer.latest_pos()).map(|at| context.projection.to_scene(at));
        let released = pointer.filter(|_| background.drag_stopped_by(PointerButton::Primary));
        if background.secondary_clicked() {
            self.chain = None;
        } else if let Some(start) = context.drag_start(&background) {
            // A drag that begins away from the chain's end begins another.
            self.chain.take_if(|chain| !is_near(scene, view.to_scene * chain.next, start));
            self.chain = self.chain.take().or_else(|| Some(self.begin(view, scene, start)));
        } else if let Some(at) = context.click.or(released) {
            self.chain = match self.chain.take() {
                None => Some(self.begin(view, scene, at)),
                Some(chain) if is_near(scene, view.to_scene * chain.next, at) => None,
                Some(chain) => self.extend(chain, view, at, context),
            };
        } else if let Some(at) = pointer.filter(|_| background.hovered() || background.dragged()) {
            self.preview(view, scene, at, context);
        }
        PointerUse::Used
    }

    fn hint(&self) -> Option<&'static str> {
        Some(match self.chain {
            Some(_) => {
                "Click the next joint. A right click, Escape or a second click on the last joint ends the chain."
            }
            None => {
                "Click each joint of a chain: first the body from the hips up, and then each limb from the body out."
            }
        })
    }

    fn end_step(&mut self) -> bool {
        self.chain.take().is_some()
    }

    fn has_menu(&self) -> bool {
        false
    }
}

impl DrawBones {
    /// The chain goes on from its last bone that is still there.
    fn follow_undo(&mut self, view: &RigView<'_>) {
        let Some(chain) = &mut self.chain else { return };
        let had_bones = !chain.bones.is_empty();
        chain.bones.retain(|name| view.armature.find(name).is_some());
        match chain.bones.last().and_then(|name| view.armature.find(name)) {
            Some(last) => chain.next = view.armature.bones[last].line.p1,
            None if had_bones => self.chain = None,
            None => {}
        }
    }

    /// It hangs from a bone that has been chosen elsewhere since the tool was picked up, or else from the nearest.
    fn begin(&self, view: &RigView<'_>, scene: &Scene<'_>, at: Point) -> Chain {
        let tips = (0..view.armature.bones.len()).filter(|bone| view.armature.offers_tip(*bone));
        let tips = tips.map(|bone| view.to_scene * view.armature.bones[bone].line.p1);
        let tip = tips
            .filter(|tip| is_near(scene, *tip, at))
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        let next = tip.map_or_else(|| rounded(view, scene, at), |tip| view.to_rig(tip));
        let chosen =
            view.selection.bone().filter(|bone| self.known_selection != Some(Some((*bone).to_owned())));
        let chosen = chosen.and_then(|name| view.armature.find(name));
        let parent =
            chosen.or(view.armature.parent_for(next)).map(|bone| view.armature.bones[bone].name.clone());
        Chain { next, parent, bones: Vec::new() }
    }

    fn extend(
        &mut self,
        chain: Chain,
        view: &RigView<'_>,
        to: Point,
        context: &mut ToolContext<'_>,
    ) -> Option<Chain> {
        let rig = &view.keyer.rig;
        let line = Line::new(chain.next, rounded(view, context.scene?, to));
        let shapes = view.shapes();
        let bones = context.session.edit(|document| {
            rig.draw_bone(
                document,
                &view.keyer.registry,
                (&chain.bones, chain.parent.as_deref()),
                line,
                shapes.as_deref(),
            )
        })?;
        context.session.select_bones(rig, bones.last().cloned().into_iter().collect());
        self.known_selection = Some(bones.last().cloned());
        Some(Chain { next: line.p1, bones, ..chain })
    }

    /// Shows the bone that a click would add, or what a chain from there would hang from.
    fn preview(&self, view: &RigView<'_>, scene: &Scene<'_>, at: Point, context: &ToolContext<'_>) {
        let on_screen = |point: Point| scene.projection.to_screen(point);
        let begun = self.begin(view, scene, at);
        let chain = self.chain.as_ref().unwrap_or(&begun);
        let start = view.to_scene * chain.next;
        if self.chain.is_some() {
            scene.painter.add(bone_shape([start, at].map(on_screen), Color32::WHITE));
        }
        scene.painter.circle(on_screen(start), 3.0, theme::MARKER, (1.0, Color32::BLACK));
        let parent = view
            .bones
            .iter()
            .find(|bone| chain.bones.is_empty() && Some(&bone.name) == chain.parent.as_ref());
        if let Some(parent) = parent {
            let link = [parent.line.eval(0.5), start].map(on_screen);
            scene.painter.extend(Shape::dashed_line(&link, Stroke::new(1.2, theme::MARKER), 4.0, 3.0));
            pick::name_at_pointer(context.ui, &format!("hangs from {}", parent.name));
        }
    }
}

fn is_near(scene: &Scene<'_>, one: Point, other: Point) -> bool {
    one.distance(other) < SNAP_POINTS * scene.projection.point_size()
}

/// A point of the picture in rig space, as a person would write it.
fn rounded(view: &RigView<'_>, scene: &Scene<'_>, at: Point) -> Point {
    // In pixel art, a joint may lie in the middle of a pixel.
    let step = scene.projection.step().min(0.5);
    ((view.to_rig(at).to_vec2() / step).round() * step).to_point()
}
