//! Wires that drive one bone, and wires that hang from one.

use kurbo::Vec2;

use super::{POSE, Rigged, bone_port, pose_port};
use crate::{
    Anim, Category, Meaning, NodeSpec, Port,
    anim::{Code, Operation},
    nodes::{NUMBER, NUMBER_OR_VEC2, VEC2},
    rig::Channel,
};

pub(in crate::nodes) fn bone() -> NodeSpec {
    let ports = [
        pose_port("The pose.").means(Meaning::Passes),
        bone_port("name", "The bone to change."),
        Port::animated("position", VEC2, "Adds to its position, in its parent's space.")
            .default([0, 0])
            .unit("px"),
        Port::animated("rotation", NUMBER, "Adds to its rotation, clockwise.").default(0).unit("°"),
        Port::animated("scale", NUMBER_OR_VEC2, "Multiplies its scale.").default(1),
    ];
    let doc = "Changes one bone by wires, so that a wave, a rope or a control can drive it.";
    NodeSpec::new("bone", Category::Rigs, doc, ports, ("pose", POSE), |node| {
        let rigged = Rigged::of(node)?;
        let bone = rigged.bone(node, "name")?;
        let position: Anim<Vec2> = node.get("position")?;
        let rotation: Anim<f64> = node.get("rotation")?;
        let scale = node.vec2_or_number("scale")?;
        let changes = position.zip3(&rotation, &scale, |position, rotation: f64, scale| {
            [
                (Channel::Position, position),
                (Channel::Rotation, Vec2::splat(rotation)),
                (Channel::Scale, scale),
            ]
        });
        let changed = rigged.clip.zip(&changes, move |mut pose, changes| {
            let local = &mut pose.locals_mut()[bone];
            changes.into_iter().for_each(|(channel, value)| local.apply(channel, value));
            pose
        });
        Ok(changed.played_as(|| {
            let changes =
                Operation::joined([((&position).into(), 2), ((&rotation).into(), 1), ((&scale).into(), 2)]);
            let channels = [Channel::Position, Channel::Rotation, Channel::Scale];
            let places = channels.into_iter().flat_map(|channel| channel.places(bone));
            Operation::new(Code::Adjust, [(&rigged.clip).into(), changes], places)
        }))
    })
    .with_keywords(&["drive", "rig", "turn"])
}

pub(in crate::nodes) fn joint() -> NodeSpec {
    let ports = [
        pose_port("The pose."),
        bone_port("name", "The bone to follow."),
        Port::animated("along", NUMBER, "The share of its length: 0 at its origin, and 1 at its tip.")
            .default(0),
    ];
    let doc = "Gives where a bone is and where it points, in rig space, so that a rope or an emitter can hang from it.";
    NodeSpec::with_outputs(
        "joint",
        Category::Rigs,
        doc,
        ports,
        &[("position", VEC2), ("angle", NUMBER)],
        |node| {
            let rigged = Rigged::of(node)?;
            let bone = rigged.bone(node, "name")?;
            let along: Anim<f64> = node.get("along")?;
            let position =
                rigged.clip.zip(&along, move |pose, along| pose.point_along(bone, along).to_vec2());
            let angle = rigged.clip.map(move |pose| pose.angle(bone));
            let joint = || {
                rigged.rest.rigged_operation(
                    Code::Joint,
                    [(&rigged.clip).into(), (&along).into()],
                    [bone as f64],
                )
            };
            Ok(vec![
                position.played_as(|| joint().picked([0, 1])).into(),
                angle.played_as(|| joint().picked([2])).into(),
            ])
        },
    )
    .with_keywords(&["socket", "attach", "bone position", "rig"])
}
