//! Bones that lag and swing.

use std::{f64::consts::TAU, sync::Arc};

use kurbo::{Affine, Point, Vec2};

use super::{POSE, Rigged, amount_port, bone_port, pose_port};
use crate::{
    Anim, Category, Diagnostic, Length, Meaning, Mix, NodeSpec, Port, Pose, Time,
    anim::{Code, Law, Memory, Operation, Settling, Sum},
    nodes::{NUMBER, VEC2, live::spring::Spring},
    spec::Build,
};

/// The place and the speed of a point.
const NUMBERS_PER_BONE: usize = 4;

pub(in crate::nodes) fn sway() -> NodeSpec {
    let ports = [
        pose_port("The pose that it follows.").means(Meaning::Passes),
        bone_port("bone", "It and all below it swing."),
        Port::seconds("time", "About how long each bone takes to catch up.")
            .default(0.4)
            .at_least(0.0)
            .means(Meaning::Lag),
        Port::setting("bounce", NUMBER, "At 0 it never overshoots, and at 1 it swings for ever.")
            .default(0.5)
            .range(-1.0, 1.0),
        Port::animated("wind", VEC2, "A push on each tip.").default([0, 0]).unit("px/s²"),
        amount_port("How much of the swing shows."),
    ];
    let doc = "Makes hair, a tail or a cape lag and swing. Each bone turns towards a point that follows its tip on a \
               spring. Of a loop, it settles and closes with the same period.";
    NodeSpec::new("sway", Category::Rigs, doc, ports, ("pose", POSE), build).with_keywords(&[
        "tail",
        "hair",
        "cape",
        "jiggle",
        "follow through",
        "secondary motion",
        "rig",
    ])
}

fn build(node: &mut Build) -> Result<Anim<Pose>, Diagnostic> {
    let rigged = Rigged::of(node)?;
    let top = rigged.bone(node, "bone")?;
    let time = node.get::<Time>("time")?.seconds();
    if time == 0.0 {
        return Ok(rigged.clip);
    }
    let bones = rigged.rest.skeleton().branch(Some(top));
    if bones.iter().all(|bone| rigged.rest.bones()[*bone].length == 0.0) {
        let name = &rigged.rest.bones()[top].name;
        node.warn("bone", format!("`{name}` and the bones below it have no length, so they cannot swing"));
    }
    let chain = Arc::new(Chain { bones, spring: Spring::new(time, node.get("bounce")?) });
    // A steady push holds a spring this far from its target.
    let give = (time / TAU).powi(2);
    let wind: Anim<Vec2> = node.get("wind")?;
    let drive = rigged.clip.zip(&wind, move |pose, wind| Drive { pose, blown: wind * give });
    let points = followers(node, &chain, &drive)?;
    let amount: Anim<f64> = node.get("amount")?;
    let own = chain.clone();
    let swing = move |pose: Pose, points: Vec<Point>| own.swung(pose, |index, _| points[index]);
    let in_full = swing.clone();
    let swaying = rigged
        .clip
        .zip3(&points, &amount, move |pose, points, amount| pose.clone().mix(swing(pose, points), amount));
    Ok(swaying.played_as(|| {
        let swung = match drive.is_live() {
            true => chain.operation(&rigged, Operation::from(&wind).with(Sum::Multiply, give)),
            false => (&rigged.clip.zip(&points, in_full)).into(),
        };
        swung.mixed_into(&rigged.clip, &chain.bones, &amount)
    }))
}

/// The point that each bone turns towards.
fn followers(node: &Build, chain: &Arc<Chain>, drive: &Anim<Drive>) -> Result<Anim<Vec<Point>>, Diagnostic> {
    let own = chain.clone();
    let resting = drive.map(move |drive| own.resting(&drive));
    if drive.length() == Length::STILL && !drive.is_live() {
        return Ok(resting);
    }
    let count = chain.bones.len();
    let running = Memory::clip(chain.clone(), drive, &node.context, move |memory| {
        let point = |start: usize| Point::new(memory.get(start), memory.get(start + 2));
        (0..count).map(|index| point(index * NUMBERS_PER_BONE)).collect()
    })?;
    if drive.is_live() {
        return Ok(running);
    }
    let settling = Settling::<Vec<Point>> {
        mix: |a, b, share| a.iter().zip(b).map(|(a, b)| a.lerp(*b, share)).collect(),
        distance: |a, b| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max),
        tolerance: 1e-4,
        rest: drive.length().finite().map(|end| node.read(&resting, end.seconds())).transpose()?,
    };
    settling.record(&running, drive.length(), &node.cancel)
}

#[derive(Clone)]
struct Drive {
    pose: Pose,
    /// How far the wind holds each point from its tip.
    blown: Vec2,
}

/// Its memory is, for each bone, the place and the speed of its point across, and then down.
struct Chain {
    /// Each after its parent.
    bones: Vec<usize>,
    spring: Spring,
}

impl Chain {
    /// Turns each bone in turn towards what `follow` makes of its place in the chain and its tip. That tip has been
    /// carried by the swing of the bones above, so that a wave runs down a tail.
    fn swung(&self, mut pose: Pose, mut follow: impl FnMut(usize, Point) -> Point) -> Pose {
        let mut matrices = pose.matrices();
        for (index, &bone) in self.bones.iter().enumerate() {
            let length = pose.bones()[bone].length;
            let above = pose.bones()[bone].parent.map_or(Affine::IDENTITY, |parent| matrices[parent]);
            let point = follow(index, above * pose.locals()[bone].matrix() * Point::new(length, 0.0));
            if length > 0.0 {
                pose.aim(bone, above, point);
            }
            matrices[bone] = above * pose.locals()[bone].matrix();
        }
        pose
    }

    /// The whole swing, for a game's player.
    fn operation(&self, rigged: &Rigged, blown: Operation) -> Operation {
        let pose = Operation::from(&rigged.clip);
        let bones = || self.bones.iter().map(|bone| *bone as f64);
        let numbers = self.spring.numbers().into_iter().chain(bones());
        let points = rigged.rest.rigged_operation(Code::Follow, [pose.clone(), blown], numbers).untimed();
        rigged.rest.rigged_operation(Code::Aim, [pose, points], bones())
    }

    fn resting(&self, drive: &Drive) -> Vec<Point> {
        let mut points = Vec::with_capacity(self.bones.len());
        self.swung(drive.pose.clone(), |_, tip| {
            points.push(tip + drive.blown);
            tip + drive.blown
        });
        points
    }
}

impl Law<Drive> for Arc<Chain> {
    fn memory_len(&self) -> usize {
        NUMBERS_PER_BONE * self.bones.len()
    }

    fn start(&self, memory: &mut [f64], drive: &Drive) {
        for (own, point) in memory.as_chunks_mut::<NUMBERS_PER_BONE>().0.iter_mut().zip(self.resting(drive)) {
            *own = [point.x, 0.0, point.y, 0.0];
        }
    }

    fn step(&self, memory: &mut [f64], drive: &Drive) {
        let memory = memory.as_chunks_mut::<NUMBERS_PER_BONE>().0;
        self.swung(drive.pose.clone(), |index, tip| {
            let [x, x_speed, y, y_speed] = &mut memory[index];
            let target = tip + drive.blown;
            // The children hang from where it is now, and not from where it is about to be.
            let now = Point::new(*x, *y);
            self.spring.step(x, x_speed, target.x);
            self.spring.step(y, y_speed, target.y);
            now
        });
    }
}
