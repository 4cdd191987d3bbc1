//! Art that follows a pose.

use std::{
    slice,
    sync::{Arc, LazyLock},
};

use kurbo::{Affine, Point, Rect};

use super::{Rigged, parts, pose_port};
use crate::{
    Anim, BonePose, Category, Color, Diagnostic, Length, Meaning, NodeSpec, Picture, Port, Pose, PuppetPart,
    SampleError, Time, Type,
    anim::{Code, Depends, Kind, Operation, PickFrame},
    nodes::{PICTURE, frames::pivot_port},
    players,
    rig::PlayerPart,
    spec::Build,
};

/// A flipbook with more frames is footage, and no set of mouths or hands.
const MAX_CHECKED_CUTS: usize = 256;
const EXTENT_LOOKS: f64 = 240.0;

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
    let first = node.context.glance(&rigged.clip)?;
    let mut arts = Vec::new();
    let mut bindings = Vec::new();
    let mut shown = Vec::new();
    for (index, part) in parts::read(node, &rigged.rest)?.into_iter().enumerate() {
        let is_keyed = part.binding.bones().first().is_some_and(|bone| first.locals()[*bone].frame.is_some());
        // What never plays must not lengthen the puppet.
        arts.push(match part.art {
            _ if part.is_hidden => Anim::empty(),
            art if is_keyed && only_turns_pages(node, &art) => Anim::unplayed_flipbook(&[art]),
            art => art,
        });
        bindings.push(part.binding);
        shown.extend((!part.is_hidden).then_some(index));
    }
    let parts: Arc<[PuppetPart]> = bindings.into();
    node.findings.puppet_parts = Some(parts.clone());
    let from_rest = rigged.rest.matrices().into_iter().map(Affine::inverse).collect();
    let puppet = Arc::new(Puppet { parts, shown, from_rest });
    let own = puppet.clone();
    let shown_pose = rigged.clip.map_sampling(Depends::NOTHING, |pose, sampler| {
        Ok(if sampler.shows_puppets_at_rest { pose.at_rest() } else { pose })
    });
    let drawn = shown_pose.picking_frames_from(&arts, move |pose, art| own.draw(&pose, art)).counted();
    // Most compiles export nothing, and a rig's meshes are too large to lay out for nothing.
    let describe = move || puppet.operation(&rigged, &arts);
    Ok(drawn.with_rig().played_as(|| Kind::Deferred(LazyLock::new(Box::new(describe))).into()))
}

/// Whether a picture that plays would hold still once its frame is chosen.
fn only_turns_pages(node: &Build, art: &Anim<Picture>) -> bool {
    let length = art.length();
    let end =
        length.finite().or_else(|| length.cycle().and_then(|cycle| cycle.intro.plus(cycle.period).ok()));
    let cuts = end.filter(|_| length != Length::STILL).and_then(|end| art.cuts(Time::ZERO, end));
    let Some(cuts) = cuts.filter(|cuts| cuts.len() <= MAX_CHECKED_CUTS) else { return false };
    let chosen = Anim::still(0.0).picking_frames_from(slice::from_ref(art), |_, art| art(0, Some(0)));
    let shape = |at: Time| node.context.glance_at(&chosen, at.seconds()).ok().map(|still| still.shape_hash());
    let first = shape(Time::ZERO);
    first.is_some() && cuts.into_iter().all(|at| shape(at) == first)
}

/// Holds all that some art shows as it plays, while no control changes.
fn extent_of(art: &Anim<Picture>) -> Option<Rect> {
    let instants =
        players::instants(if art.holds_still() { Length::STILL } else { art.length() }, EXTENT_LOOKS);
    instants.filter_map(|seconds| art.at(seconds).ok()?.extent()).reduce(|a, b| a.union(b))
}

struct Puppet {
    parts: Arc<[PuppetPart]>,
    /// The parts that are not hidden.
    shown: Vec<usize>,
    /// For each bone, from rig space to its own at rest.
    from_rest: Vec<Affine>,
}

impl Puppet {
    /// What [`draw`](Self::draw) does, for a game's player.
    fn operation(&self, rigged: &Rigged, arts: &[Anim<Picture>]) -> Operation {
        let pose = Operation::from(&rigged.clip);
        let part = |index: &usize| {
            let clip = &arts[*index];
            let art = match self.parts[*index].bones().first().filter(|_| clip.constant().is_none()) {
                Some(&bone) => Kind::Framed { art: clip.into(), pose: pose.clone(), bone }.into(),
                None => clip.into(),
            };
            self.parts[*index].for_player(art, extent_of(clip))
        };
        let mut parts: Vec<PlayerPart> = self.shown.iter().map(part).collect();
        for (index, bone) in rigged.rest.bones().iter().enumerate() {
            let Some(name) = &bone.anchor else { continue };
            let at_tip = Picture::default().anchored(name.clone(), Point::new(bone.length, 0.0));
            let art = (&Anim::still(at_tip.transformed(rigged.rest.matrix(index)))).into();
            let pulls = vec![(index, rigged.rest.tip(index))];
            parts.push(PlayerPart { art, binding: Operation::constant([index as f64]), quads: 0, pulls });
        }
        let mut reaches: Vec<f64> = rigged.rest.bones().iter().map(|bone| bone.length).collect();
        for &(bone, point) in parts.iter().flat_map(|part| &part.pulls) {
            reaches[bone] = reaches[bone].max((self.from_rest[bone] * point).to_vec2().length());
        }
        let sizes = parts.iter().map(|part| part.quads as f64).chain(reaches);
        let numbers: Vec<f64> = [self.shown.len() as f64].into_iter().chain(sizes).collect();
        let inputs = parts.into_iter().flat_map(|part| [part.art, part.binding]);
        rigged.rest.rigged_operation(Code::Puppet, [pose].into_iter().chain(inputs), numbers)
    }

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
        for (place, part) in order.into_iter().enumerate() {
            let BonePose { opacity, frame, .. } = lead(part);
            let (picture, transform) = self.parts[part].posed(art(part, frame)?, &moves);
            // Each place has a number of its own, as a mesh keeps what has one number in one order.
            pictures.push(picture.into_member(
                (place * self.parts.len() + part) as u32,
                transform,
                Color::WHITE.faded(opacity.clamp(0.0, 1.0)),
            ));
        }
        pictures.append(&mut anchors);
        Ok(Picture::stack(pictures))
    }
}
