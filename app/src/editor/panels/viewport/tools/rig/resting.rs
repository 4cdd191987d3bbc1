//! Drags in the rest pose, where the bones move and the art stays.

use std::cell::OnceCell;

use flipwire_graph::{
    Meaning, Wire,
    kurbo::{Point, Vec2},
};

use super::RigView;
use crate::editor::{
    panels::viewport::handle::{Handle, HandleShape, Scene},
    project::{
        edits::{self, Refusal},
        meanings::Meanings,
        rig::{NodePort, armature::JOINED_PX, binding::Shapes},
    },
};

/// One for each joint, however many bones meet there.
pub(super) fn handles(view: &RigView<'_>) -> Vec<Handle> {
    let bones =
        || view.bones.iter().filter_map(|shown| Some(&view.armature.bones[view.armature.find(&shown.name)?]));
    let tips =
        bones().filter(|bone| bone.has_length()).map(|bone| (format!("Tip of {}", bone.name), bone.line.p1));
    let origins = bones().map(|bone| (format!("Start of {}", bone.name), bone.line.p0));
    let mut joints: Vec<(String, Point)> = Vec::new();
    for (label, at) in tips.chain(origins) {
        if joints.iter().all(|(_, known)| known.distance(at) >= JOINED_PX) {
            joints.push((label, at));
        }
    }
    let handle = |(label, at)| Handle {
        passes_clicks: true,
        ..joint_mover(view, label, view.to_scene * at, vec![at])
    };
    joints.into_iter().map(handle).collect()
}

pub(super) fn bone_mover(view: &RigView<'_>, name: &str, at: Point) -> Option<Handle> {
    let line = view.armature.bones[view.armature.find(name)?].line;
    Some(joint_mover(view, name.to_owned(), at, vec![line.p0, line.p1]))
}

/// With Alt, only the selected bone leaves the joints.
fn joint_mover(view: &RigView<'_>, label: String, at: Point, joints: Vec<Point>) -> Handle {
    let rig = view.keyer.rig.clone();
    let armature = view.armature.clone();
    let to_scene = view.to_scene;
    let selected = armature.find(&label).or(view.selection.bone().and_then(|name| armature.find(name)));
    let parts = view.frame.parts.clone();
    let shapes = OnceCell::new();
    let handle = Handle::new(label, at, HandleShape::Small, move |document, drag| {
        let mut armature = armature.clone();
        let by = (drag.moved(to_scene) / drag.step).round() * drag.step;
        armature.move_joints(&joints, by, selected.filter(|_| drag.modifiers.alt));
        let shapes = shapes.get_or_init(|| parts.clone().map(Shapes::of));
        rig.write_and_bind(document, armature, shapes.as_ref()).map(drop)
    });
    handle.for_all_clips()
}

/// Moves a part's art, if that is a picture with a transform of its own.
pub(super) fn part_mover(view: &RigView<'_>, scene: &Scene<'_>, part: usize, at: Point) -> Handle {
    let puppet = view.keyer.rig.puppet.clone();
    let to_scene = view.to_scene;
    let placed = puppet.graph(scene.document).and_then(|graph| {
        let node = graph
            .node(Wire::from_json(view.parts[part].clip?)?.node)
            .filter(|node| scene.registry().places(*node))?;
        let socket = NodePort::meaning(scene.registry(), node, Meaning::Position)?;
        let start = node.input(&socket.port).map_or(Some(Vec2::ZERO), edits::vec2_of)?;
        Some((socket, start))
    });
    let handle = Handle::new(view.parts[part].label(), at, HandleShape::Small, move |document, drag| {
        let (socket, start) = placed.as_ref().ok_or(Refusal::ArtIsFixed)?;
        let position = edits::pair(*start + drag.moved(to_scene), drag.step);
        puppet
            .edit_graph(document, |graph| Ok(graph.set_input(&socket.node, &socket.port, Some(position))?))
    });
    handle.for_all_clips()
}
