//! Wires that drive one bone, and wires that hang from one.

use kurbo::Vec2;

use super::{POSE, Rigged, bone_port, pose_port};
use crate::{
    Anim, Category, Meaning, NodeSpec, Port,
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
        let changes = node.get::<Anim<Vec2>>("position")?.zip3(
            &node.get("rotation")?,
            &node.vec2_or_number("scale")?,
            |position, rotation: f64, scale| {
                [
                    (Channel::Position, position),
                    (Channel::Rotation, Vec2::splat(rotation)),
                    (Channel::Scale, scale),
                ]
            },
        );
        Ok(rigged.clip.zip(&changes, move |mut pose, changes| {
            let local = &mut pose.locals_mut()[bone];
            changes.into_iter().for_each(|(channel, value)| local.apply(channel, value));
            pose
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
            let position = rigged
                .clip
                .zip(&node.get("along")?, move |pose, along| pose.point_along(bone, along).to_vec2());
            Ok(vec![position.into(), rigged.clip.map(move |pose| pose.angle(bone)).into()])
        },
    )
    .with_keywords(&["socket", "attach", "bone position", "rig"])
}
