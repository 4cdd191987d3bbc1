//! Art that follows a pose.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{Rigged, parts, pose_port};
use crate::{
    Anim, BonePose, Category, Color, Diagnostic, Meaning, NodeSpec, Picture, Port, Pose, PuppetPart,
    SampleError, Type,
    anim::{Depends, PickFrame},
    nodes::{PICTURE, frames::pivot_port},
    spec::Build,
};

pub(in crate::nodes) fn puppet() -> NodeSpec {
    let parts = "For each clip or `layer`, back to front, the `bones` that it follows: one for a rigid part, and several \
                 for a bent one. It may have a `mesh`, a `slot` and a `name`, and be `hidden`.";
    let ports = [
        pose_port("The pose to show."),
        Port::animated("clips", PICTURE, "The art of each part that names no layer, as it lies at rest.")
            .list(),
        Port::setting("parts", &[Type::Record], parts).list().means(Meaning::Parts),
        Port::setting("source", &[Type::File], "The layered file whose layers the parts name."),
        pivot_port(),
    ];
    let doc = "Draws a character in a pose. Each part of its art follows one bone, or bends with several.";
    NodeSpec::new("puppet", Category::Rigs, doc, ports, ("picture", PICTURE), build).with_keywords(&[
        "character",
        "rig",
        "skin",
        "cut-out",
        "spine",
        "skeletal",
        "mesh deform",
    ])
}

fn build(node: &mut Build) -> Result<Anim<Picture>, Diagnostic> {
    let rigged = Rigged::of(node)?;
    let mut arts = Vec::new();
    let mut bindings = Vec::new();
    let mut shown = Vec::new();
    for (index, part) in parts::read(node, &rigged.rest)?.into_iter().enumerate() {
        arts.push(part.art);
        bindings.push(part.binding);
        shown.extend((!part.is_hidden).then_some(index));
    }
    let parts: Arc<[PuppetPart]> = bindings.into();
    node.findings.puppet_parts = Some(parts.clone());
    let from_rest = rigged.rest.matrices().into_iter().map(Affine::inverse).collect();
    let puppet = Puppet { parts, shown, from_rest };
    let shown_pose = rigged.clip.map_sampling(Depends::NOTHING, |pose, sampler| {
        Ok(if sampler.shows_puppets_at_rest { pose.at_rest() } else { pose })
    });
    Ok(shown_pose.picking_frames_from(&arts, move |pose, art| puppet.draw(&pose, art)).counted())
}

struct Puppet {
    parts: Arc<[PuppetPart]>,
    /// The parts that are not hidden.
    shown: Vec<usize>,
    /// For each bone, from rig space to its own at rest.
    from_rest: Vec<Affine>,
}

impl Puppet {
    fn draw(&self, pose: &Pose, art: &mut PickFrame<'_, Picture>) -> Result<Picture, SampleError> {
        let mut moves = pose.matrices();
        let mut anchors = Vec::new();
        for ((matrix, from_rest), bone) in moves.iter_mut().zip(&self.from_rest).zip(pose.bones()) {
            if let Some(name) = &bone.anchor {
                let at_tip = Picture::default().anchored(name.clone(), Point::new(bone.length, 0.0));
                anchors.push(at_tip.transformed(*matrix));
            }
            *matrix *= *from_rest;
        }
        let lead = |part: usize| {
            self.parts[part].bones().first().map_or_else(BonePose::default, |bone| pose.locals()[*bone])
        };
        let mut order = self.shown.clone();
        // Adding 0 turns -0 into 0.
        order.sort_by(|a, b| (lead(*a).depth + 0.0).total_cmp(&(lead(*b).depth + 0.0)));
        let mut pictures = Picture::list(order.len() + anchors.len());
        for part in order {
            let BonePose { opacity, frame, .. } = lead(part);
            let (picture, transform) = self.parts[part].posed(art(part, frame)?, &moves);
            pictures.push(picture.into_member(
                part as u32,
                transform,
                Color::WHITE.faded(opacity.clamp(0.0, 1.0)),
            ));
        }
        pictures.append(&mut anchors);
        Ok(Picture::stack(pictures))
    }
}
