//! One pose laid over part of another.

use super::{POSE, Rigged, amount_port, bone_port, pose_port};
use crate::{
    Anim, Category, Meaning, NodeSpec, Port, Pose,
    anim::{Code, Operation},
    diagnostic::OnPort,
    nodes::TOGGLE,
    value::ClipValue,
};

pub(in crate::nodes) fn overlay() -> NodeSpec {
    let additive = "Adds how far `over` is from the rest pose, in place of mixing towards it.";
    let ports = [
        pose_port("The pose underneath.").means(Meaning::Passes),
        Port::animated("over", POSE, "The pose on top, of the same skeleton."),
        bone_port("bone", "It and all below it take part. Unset, every bone does."),
        amount_port("How much of `over` shows."),
        Port::setting("additive", TOGGLE, additive).default(false),
    ];
    let doc = "Lays one pose over a branch of another, so that an arm waves while the legs walk.";
    NodeSpec::new("overlay", Category::Rigs, doc, ports, ("pose", POSE), |node| {
        let rigged = Rigged::of(node)?;
        let over: Anim<Pose> = node.get("over")?;
        Pose::check_alike(&[rigged.clip.clone(), over.clone()], &node.context).on("over")?;
        let branch = rigged.rest.skeleton().branch(rigged.optional_bone(node, "bone")?);
        let is_additive: bool = node.get("additive")?;
        let amount: Anim<f64> = node.get("amount")?;
        let bones: Vec<f64> = branch.iter().map(|bone| *bone as f64).collect();
        let overlaid = rigged.clip.zip3(&over, &amount, move |mut pose, over, amount| {
            let locals = pose.locals_mut();
            // A bypassed skeleton has no bones.
            for &bone in branch.iter().filter(|bone| **bone < over.bones().len()) {
                if is_additive {
                    locals[bone].add(&over.locals()[bone], &over.bones()[bone].rest, amount);
                } else {
                    locals[bone] = locals[bone].mixed(over.locals()[bone], amount);
                }
            }
            pose
        });
        Ok(overlaid.played_as(|| {
            let rest = is_additive.then(|| (&Anim::still(rigged.rest)).into());
            let inputs = [(&rigged.clip).into(), (&over).into(), (&amount).into()].into_iter().chain(rest);
            Operation::new(Code::Overlay, inputs, bones)
        }))
    })
    .with_keywords(&["animation layer", "upper body", "additive", "rig"])
}
