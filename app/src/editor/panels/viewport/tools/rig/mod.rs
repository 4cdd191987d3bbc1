//! The tools for characters, and the view of one that they share.

mod bones;
mod drawing;
mod mesh;
mod posing;
mod resting;
mod weights;

use std::sync::Arc;

use eframe::egui::{Color32, Pos2, Shape, Stroke};
use flipwire_graph::{
    PuppetPart,
    kurbo::{Affine, Line, ParamCurveNearest, Point},
};

pub(crate) use self::{bones::Bones, drawing::DrawBones, mesh::EditMesh, weights::PaintWeights};
use crate::editor::{
    panels::{theme, viewport::handle::Scene},
    preview::{player::Player, rig::RigFrame},
    project::{
        rig::{RigSelection, armature::Armature, binding::Shapes, keying::Keyer, mesh::sides, parts::Part},
        session::Session,
    },
};

/// How near the pointer must be to a bone, in points.
const REACH_POINTS: f64 = 6.0;
/// Half the width of a bone at its widest, in points, and as a share of its length.
const MAX_HALF_WIDTH: f32 = 5.0;
const HALF_WIDTH_SHARE: f32 = 0.12;

/// The character that is being worked on, as it lies in the picture.
pub(crate) struct RigView<'a> {
    keyer: Keyer,
    frame: &'a RigFrame,
    selection: RigSelection,
    armature: Armature,
    parts: Vec<Part<'a>>,
    /// From rig space to the picture's.
    to_scene: Affine,
    /// Those that show, each after its parent.
    bones: Vec<ShownBone>,
}

#[derive(Clone)]
struct ShownBone {
    name: String,
    /// In the picture.
    line: Line,
}

impl<'a> RigView<'a> {
    pub(crate) fn of(scene: &Scene<'a>, session: &Session, player: &Player) -> Option<Self> {
        let (keyer, _) = player.keyer(session)?;
        let frame = scene.sampled?.rig.as_ref()?;
        let armature = Armature::read(scene.document, &keyer.registry, &keyer.rig.skeleton).ok()?;
        let to_scene = scene.parent(scene.document.node(&keyer.rig.shown.node)?);
        let shown = |bone: usize| {
            let name = armature.bones[bone].name.clone();
            let posed = |bone: usize| Line::new(frame.pose.matrix(bone) * Point::ZERO, frame.pose.tip(bone));
            let line = if session.rig.is_resting {
                armature.bones[bone].line
            } else {
                posed(frame.pose.find(&name)?)
            };
            Some(ShownBone { name, line: to_scene * line }).filter(|bone| bone.line.is_finite())
        };
        let visible =
            armature.outline().into_iter().map(|(bone, _)| bone).filter(|bone| !armature.is_hidden(*bone));
        let bones = visible.filter_map(shown).collect();
        let parts = keyer.rig.puppet.all_parts(scene.document);
        Some(Self { keyer, frame, selection: session.rig.clone(), armature, parts, to_scene, bones })
    }

    fn to_rig(&self, point: Point) -> Point {
        self.to_scene.inverse() * point
    }

    /// The bone that a point of the picture is on. A selected one goes before those that cross it.
    fn bone_at(&self, scene: &Scene<'_>, point: Point) -> Option<&ShownBone> {
        let distance = |bone: &ShownBone| {
            bone.line.nearest(point, 0.0).distance_sq.sqrt() / scene.projection.point_size()
        };
        let cost = |bone: &&ShownBone| {
            distance(bone) - if self.selection.has_bone(&bone.name) { REACH_POINTS / 2.0 } else { 0.0 }
        };
        self.bones
            .iter()
            .rev()
            .filter(|bone| distance(bone) < REACH_POINTS)
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// What the last compile knows of a part, if that had the same parts.
    fn compiled_part(&self, index: usize) -> Option<&'a PuppetPart> {
        self.frame.parts.as_ref().filter(|parts| parts.len() == self.parts.len())?.get(index)
    }

    /// The parts that show at a point of the picture, from the front.
    fn parts_at(&self, point: Point) -> Vec<usize> {
        let pose = &self.frame.pose;
        let shows = |index: &usize| {
            !self.parts[*index].is_hidden()
                && self.compiled_part(*index).is_some_and(|part| part.covers_in(pose, self.to_rig(point)))
        };
        let depth = |index: usize| {
            let lead = self.compiled_part(index).and_then(|part| pose.locals().get(*part.bones().first()?));
            lead.map_or(0.0, |bone| bone.depth)
        };
        let mut parts: Vec<usize> = (0..self.parts.len()).rev().filter(shows).collect();
        parts.sort_by(|a, b| depth(*b).total_cmp(&depth(*a)));
        parts
    }

    fn selected_part(&self) -> Option<(usize, &Part<'a>)> {
        self.selection.part.and_then(|index| Some((index, self.parts.get(index)?)))
    }

    /// Selects the front part at a point, or the one behind it if that is selected already.
    fn select_part_at(&self, point: Point, session: &mut Session) -> bool {
        let under = self.parts_at(point);
        let next = under
            .iter()
            .position(|part| Some(*part) == self.selection.part)
            .map_or(0, |place| (place + 1) % under.len());
        under.get(next).inspect(|part| session.select_puppet_part(&self.keyer.rig, **part)).is_some()
    }

    fn shapes(&self) -> Option<Arc<Shapes>> {
        self.frame.parts.clone().map(Shapes::of).map(Arc::new)
    }

    /// The selected bones stand out, and so do those of the selected part.
    fn paint_bones(&self, scene: &Scene<'_>, hovered: Option<&str>) {
        let of_part = self.selected_part().map(|(_, part)| part.bones()).unwrap_or_default();
        for ShownBone { name, line } in &self.bones {
            let color = match name.as_str() {
                name if self.selection.has_bone(name) => theme::MARKER,
                name if hovered == Some(name) => Color32::WHITE,
                name if of_part.contains(&name) => theme::WIREFRAME,
                _ => theme::BONE,
            };
            scene
                .painter
                .add(bone_shape([line.p0, line.p1].map(|end| scene.projection.to_screen(end)), color));
        }
    }

    /// Draws the triangles of the selected part, or else a box round it.
    fn paint_selected_part(&self, scene: &Scene<'_>) {
        let Some(part) = self.selected_part().and_then(|(index, _)| self.compiled_part(index)) else {
            return;
        };
        match part.skin() {
            Some(skin) => self.paint_triangles(scene, &skin.triangles, &part.points_in(&self.frame.pose)),
            None => {
                let pose = &self.frame.pose;
                let lead = part.bones().first().filter(|bone| **bone < pose.bones().len());
                let moved = lead.map_or(Affine::IDENTITY, |bone| {
                    pose.matrix(*bone) * pose.at_rest().matrix(*bone).inverse()
                });
                let corners = super::corners(part.bounds()).map(|corner| self.to_scene * moved * corner);
                scene.outline(corners);
            }
        }
    }

    fn paint_triangles(&self, scene: &Scene<'_>, triangles: &[[u32; 3]], points: &[Point]) {
        let on_screen = |corner: u32| {
            points.get(corner as usize).map(|point| scene.projection.to_screen(self.to_scene * *point))
        };
        let mut sides: Vec<[u32; 2]> = sides(triangles).collect();
        sides.sort_unstable();
        sides.dedup();
        let ends = || sides.iter().filter_map(|[from, to]| Some([on_screen(*from)?, on_screen(*to)?]));
        // The dark line shows on pale art.
        for stroke in [(2.0, Color32::from_black_alpha(90)), (1.0, theme::WIREFRAME.gamma_multiply(0.8))] {
            scene.painter.extend(ends().map(|ends| Shape::line_segment(ends, stroke)));
        }
    }
}

/// A kite from a bone's origin to its tip, or a ring if it has no length.
fn bone_shape([origin, tip]: [Pos2; 2], color: Color32) -> Shape {
    let edge = Stroke::new(1.0, Color32::from_black_alpha(190));
    let length = origin.distance(tip);
    if length < 2.0 {
        return Shape::Vec(vec![
            Shape::circle_stroke(origin, 7.0, (3.5, edge.color)),
            Shape::circle_stroke(origin, 7.0, (1.8, color)),
        ]);
    }
    let along = (tip - origin) / length * (length * HALF_WIDTH_SHARE).clamp(1.5, MAX_HALF_WIDTH);
    let shoulder = origin + along * 1.4;
    let corners = vec![origin, shoulder + along.rot90(), tip, shoulder - along.rot90()];
    Shape::convex_polygon(corners, color.gamma_multiply(0.85), edge)
}

/// Where the pointer is, or where its button went down, in the picture.
fn pointer_in(scene: &Scene<'_>) -> Option<Point> {
    let pointer =
        scene.painter.ctx().input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
    pointer.filter(|at| scene.painter.clip_rect().contains(*at)).map(|at| scene.projection.to_scene(at))
}
