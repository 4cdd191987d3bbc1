//! A limb that reaches for a point.

use kurbo::Vec2;

use super::{POSE, Rigged, amount_port, bone_port, pose_port};
use crate::{
    Anim, Category, Diagnostic, Meaning, Mix, NodeSpec, Port, Pose, Reach,
    anim::Code,
    nodes::{TOGGLE, VEC2},
    spec::Build,
};

const BENDS: [(&str, Reach); 2] = [("clockwise", Reach::Clockwise), ("anticlockwise", Reach::Anticlockwise)];

pub(in crate::nodes) fn ik() -> NodeSpec {
    let bend =
        "How the bone turns from the line that joins its parent to it. A mirrored rig mirrors that too.";
    let level = "Keeps the bone's children pointing as they did, as a planted foot does.";
    let ports = [
        pose_port("The pose.").means(Meaning::Passes),
        bone_port("bone", "The bone whose tip reaches, such as a shin."),
        Port::integer("bones", "2 turns its parent too, and 1 the bone alone.").range(1.0, 2.0).default(2),
        Port::animated("target", VEC2, "Where the tip goes, in rig space.")
            .default([0, 0])
            .unit("px")
            .means(Meaning::Reach),
        Port::choice_of("bend", &BENDS, bend),
        amount_port("How much of the result is mixed into the pose."),
        Port::setting("level", TOGGLE, level).default(false),
    ];
    let doc = "Turns a bone and its parent so that its tip reaches a target, or points at it if it cannot.";
    NodeSpec::new("ik", Category::Rigs, doc, ports, ("pose", POSE), build).with_keywords(&[
        "inverse kinematics",
        "pin",
        "reach",
        "foot",
        "rig",
    ])
}

fn build(node: &mut Build) -> Result<Anim<Pose>, Diagnostic> {
    let rigged = Rigged::of(node)?;
    let bone = rigged.bone(node, "bone")?;
    let bones = rigged.rest.bones();
    let reach = if node.get::<u32>("bones")? == 1 { Reach::Alone } else { node.chosen("bend", &BENDS)? };
    if reach != Reach::Alone && bones[bone].parent.is_none() {
        let name = &bones[bone].name;
        return Err(Diagnostic::error(format!("`{name}` has no parent to turn; set this to 1")).on("bones"));
    }
    let is_level: bool = node.get("level")?;
    let level: Vec<usize> =
        (0..bones.len()).filter(|child| is_level && bones[*child].parent == Some(bone)).collect();
    let target: Anim<Vec2> = node.get("target")?;
    let amount: Anim<f64> = node.get("amount")?;
    let turned = [bones[bone].parent.as_slice(), &[bone], &level].concat();
    let side = match reach {
        Reach::Alone => 0.0,
        Reach::Clockwise => 1.0,
        Reach::Anticlockwise => -1.0,
    };
    let numbers: Vec<f64> =
        [bone as f64, side].into_iter().chain(level.iter().map(|child| *child as f64)).collect();
    let reaching = rigged.clip.zip3(&target, &amount, move |pose, target, amount| {
        let mut solved = pose.clone().reaching(bone, target.to_point(), reach);
        for &child in &level {
            let [x, y, ..] = pose.matrix(child).as_coeffs();
            let ahead = solved.point_along(child, 0.0) + Vec2::new(x, y);
            solved.aim(child, solved.matrix(bone), ahead);
        }
        pose.mix(solved, amount)
    });
    Ok(reaching.played_as(|| {
        let solved =
            rigged.rest.rigged_operation(Code::Reach, [(&rigged.clip).into(), (&target).into()], numbers);
        solved.mixed_into(&rigged.clip, &turned, &amount)
    }))
}
