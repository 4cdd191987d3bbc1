//! A light rope that a game can drag, pull back and let go.

use std::sync::Arc;

use kurbo::Vec2;

use super::inputs_of;
use crate::{
    Anim, Category, Diagnostic, Meaning, Mix, NodeSpec, Path, Port, Value,
    anim::{Code, Inputs, Law, Memory, Operation, STEP_SECONDS, Settling, Sum},
    diagnostic::OnPort,
    limits,
    nodes::{FAR, NUMBER, PATH, VEC2},
    path::{degrees, unit},
    rope::Spine,
    spec::Build,
};

/// Many small steps keep it far stiffer than as many passes over one step would.
const SUBSTEPS: u32 = 8;
/// `stretch` is defined under this gravity, as a rope's is.
const STANDARD_GRAVITY: f64 = 2000.0;
/// The share of a bend's speed that is lost in each substep. Without it, the tip cracks like a whip.
const BEND_DAMPING: f64 = 0.05;
/// How far a chain with no `stretch` may still be jerked out, as a factor.
const MOST_REACH: f64 = 1.005;

pub(in crate::nodes) fn chain() -> NodeSpec {
    let point = |name, doc, default: [i32; 2], label| {
        Port::animated(name, VEC2, doc)
            .default(default)
            .range(-FAR, FAR)
            .unit("px")
            .handle(Meaning::Position, label)
    };
    let push = |name, doc, default: [i32; 2]| {
        Port::animated(name, VEC2, doc).default(default).range(-FAR, FAR).unit("px/s²")
    };
    let ports = [
        point("start", "Where it hangs from.", [0, 0], "Chain start"),
        point("end", "It is laid towards this, and held there while pinned.", [200, 0], "Chain end"),
        Port::animated("pin_end", NUMBER, "From 0.5 up, the tip follows `end`.").default(0),
        Port::setting("length", NUMBER, "How long it is.").default(200).range(0.0, FAR).unit("px"),
        Port::integer("links", "How many pieces.").default(12).at_least(1.0),
        Port::setting(
            "stretch",
            NUMBER,
            "How much longer it gets under its own weight; 0.5 is half as long again.",
        )
        .default(0)
        .range(0.0, 100.0),
        push("gravity", "Its pull.", [0, 2000]),
        push("wind", "A push that adds to gravity.", [0, 0]),
        Port::setting("drag", NUMBER, "How quickly the air slows it, each second.")
            .default(0.6)
            .range(0.0, 1000.0),
        Port::setting("floor", NUMBER, "The y of the ground. Unset, there is none.")
            .range(-FAR, FAR)
            .unit("px")
            .handle(Meaning::Level, "Floor"),
    ];
    let doc = "A light rope that the game can drag, pull back and let go. Draw its `path` with a `ribbon`, and hang a \
               picture on its tip with `point` and `tilt`, which is `angle` less 90°.";
    let outputs = [("path", PATH), ("point", VEC2), ("angle", NUMBER), ("tilt", NUMBER)];
    NodeSpec::with_outputs("chain", Category::Live, doc, ports, &outputs, build)
        .with_keywords(&["rope", "pendulum", "swing", "cape", "tail", "physics"])
}

fn build(node: &mut Build) -> Result<Vec<Value>, Diagnostic> {
    let links: u32 = node.get("links")?;
    limits::LINKS.check(links).on("links")?;
    let law = Links::new(links, node)?;
    let running = law.operation(node)?;
    let ends = node.get::<Anim<Vec2>>("start")?.zip(&node.get("end")?, |start, end: Vec2| [start, end]);
    let push =
        node.get::<Anim<Vec2>>("gravity")?.zip(&node.get("wind")?, |gravity, wind: Vec2| gravity + wind);
    let inputs = ends.zip3(&push, &node.get("pin_end")?, |[start, end], push, pin: f64| {
        inputs_of(&[start.x, start.y, end.x, end.y, push.x, push.y, pin])
    });
    let mut joints: Anim<Arc<[Vec2]>> = Memory::clip(law, &inputs, &node.context, move |memory| {
        (0..=links as usize)
            .map(|joint| Vec2::new(memory.get(JOINT_LEN * joint), memory.get(JOINT_LEN * joint + 1)))
            .collect()
    })?;
    if !inputs.is_live() {
        let settling = Settling::<Arc<[Vec2]>> {
            mix: |a, b, share| a.iter().zip(b.iter()).map(|(a, b)| a.mix(*b, share)).collect(),
            distance: |a, b| {
                a.iter().zip(b.iter()).map(|(a, b)| (*a - *b).hypot2()).fold(0.0, f64::max).sqrt()
            },
            tolerance: 1e-3,
            rest: None,
        };
        joints = node.baked(&settling.record(&joints, inputs.length(), &node.cancel)?);
    }
    let tip = links as usize;
    let way = joints.map(move |joints| unit(joints[tip] - joints[tip - 1]).unwrap_or(Vec2::new(1.0, 0.0)));
    // How far, along an axis, one joint lies from another.
    let apart = |axis: usize, from: usize, to: usize| {
        running.picked([2 * to + axis]).with(Sum::Subtract, running.picked([2 * from + axis]))
    };
    let angle = || apart(0, tip - 1, tip).with(Sum::Heading, apart(1, tip - 1, tip));
    let tilt = || apart(1, tip - 1, tip).with(Sum::Heading, apart(0, tip, tip - 1));
    Ok(vec![
        joints.map(|joints| Path::new(Spine::new(joints).path())).played_as(|| running.clone()).into(),
        joints.map(move |joints| joints[tip]).played_as(|| running.picked([2 * tip, 2 * tip + 1])).into(),
        way.map(degrees).played_as(angle).into(),
        way.map(|way| degrees(-way.turn_90())).played_as(tilt).into(),
    ])
}

/// The numbers that each joint takes: its place, and then its speed.
const JOINT_LEN: usize = 4;
type Joint = [f64; JOINT_LEN];

fn place_of(joint: &Joint) -> Vec2 {
    Vec2::new(joint[0], joint[1])
}

/// Evens out the speeds of each three neighbours. A swing of the whole chain is left as it is.
fn damp_bends(joints: &mut [Joint]) {
    for middle in 1..joints.len() - 1 {
        for speed in 2..JOINT_LEN {
            let bend = joints[middle - 1][speed] - 2.0 * joints[middle][speed] + joints[middle + 1][speed];
            for (joint, share) in joints[middle - 1..].iter_mut().zip([-1.0, 2.0, -1.0]) {
                joint[speed] += share * BEND_DAMPING * bend;
            }
        }
    }
}

/// Equal weights that are joined by links. While both ends are held, those may shorten, so that a slack chain
/// can start out straight.
struct Links {
    count: usize,
    link_length: f64,
    /// How far a link gives, per unit of pull and squared substep.
    give: f64,
    /// The share of its speed that a joint keeps in each substep.
    kept_speed: f64,
    floor: f64,
}

/// What the ports hold during a step.
struct Drive {
    start: Vec2,
    end: Vec2,
    push: Vec2,
    is_pinned: bool,
}

impl From<&Inputs> for Drive {
    fn from(inputs: &Inputs) -> Self {
        let pair = |index: usize| Vec2::new(inputs[index], inputs[index + 1]);
        Self { start: pair(0), end: pair(2), push: pair(4), is_pinned: inputs[6] >= 0.5 }
    }
}

impl Links {
    const SUBSTEP_SECONDS: f64 = STEP_SECONDS / SUBSTEPS as f64;

    fn new(links: u32, node: &Build) -> Result<Self, Diagnostic> {
        let count = f64::from(links);
        let length: f64 = node.get("length")?;
        // Hanging, each link bears the joints below it, which come to this many in all.
        let loads = count * (count + 1.0) / 2.0;
        let compliance = node.get::<f64>("stretch")? * length / (STANDARD_GRAVITY * loads);
        Ok(Self {
            count: links as usize,
            link_length: length / count,
            give: compliance / (Self::SUBSTEP_SECONDS * Self::SUBSTEP_SECONDS),
            kept_speed: 1.0 / (1.0 + Self::SUBSTEP_SECONDS * node.get::<f64>("drag")?),
            floor: node.optional("floor")?.unwrap_or(f64::INFINITY),
        })
    }

    /// The same chain in a game's player.
    fn operation(&self, node: &Build) -> Result<Operation, Diagnostic> {
        let port = |name: &str| node.get(name).map(|clip: Anim<Vec2>| Operation::from(&clip));
        let push = port("gravity")?.with(Sum::Add, port("wind")?);
        let inputs = [port("start")?, port("end")?, push, (&node.get::<Anim<f64>>("pin_end")?).into()];
        let numbers = [self.count as f64, self.link_length, self.give, self.kept_speed, self.floor];
        Ok(Operation::new(Code::Chain, inputs, numbers).untimed())
    }

    /// `joints` are as the substep found them.
    fn pull(&self, places: &mut [Vec2], joints: &[Joint], is_pinned: bool) {
        for link in 0..self.count {
            let mobility = [link > 0, !is_pinned || link + 1 < self.count].map(f64::from);
            let apart = places[link + 1] - places[link];
            let distance = apart.hypot2().sqrt();
            let was = (place_of(&joints[link + 1]) - place_of(&joints[link])).hypot2().sqrt();
            let shortest = if is_pinned { 0.0 } else { was.min(self.link_length) };
            let excess = distance - distance.clamp(shortest, self.link_length);
            if excess != 0.0 && distance > 0.0 && mobility != [0.0; 2] {
                let pull = apart * (excess / (distance * (mobility[0] + mobility[1] + self.give)));
                places[link] += pull * mobility[0];
                places[link + 1] -= pull * mobility[1];
            }
        }
    }

    /// A jerk carries joints along without throwing them, as a pointer moves in jumps that no hand made.
    fn keep_in_reach(&self, joints: &mut [Joint]) {
        let start = place_of(&joints[0]);
        for (index, joint) in joints.iter_mut().enumerate() {
            let apart = place_of(joint) - start;
            let reach = MOST_REACH * self.link_length * index as f64;
            if apart.hypot2() > reach * reach {
                let place = start + apart * (reach / apart.hypot2().sqrt());
                joint[..2].copy_from_slice(&[place.x, place.y]);
            }
        }
    }

    /// Friction holds a joint back by as much as the floor has to lift it.
    fn on_floor(&self, place: Vec2, before: Vec2) -> Vec2 {
        let depth = place.y - self.floor;
        if depth > 0.0 {
            Vec2::new(place.x - (place.x - before.x).clamp(-depth, depth), self.floor)
        } else {
            place
        }
    }
}

impl Law for Links {
    fn memory_len(&self) -> usize {
        JOINT_LEN * (self.count + 1)
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        let Drive { start, end, is_pinned, .. } = inputs.into();
        let laid = unit(end - start).unwrap_or(Vec2::new(0.0, 1.0)) * self.link_length;
        let link = if is_pinned { (end - start) / self.count as f64 } else { laid };
        for (index, joint) in memory.as_chunks_mut::<JOINT_LEN>().0.iter_mut().enumerate() {
            let place = start + link * index as f64;
            *joint = [place.x, place.y, 0.0, 0.0];
        }
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        let drive = Drive::from(inputs);
        let joints = memory.as_chunks_mut::<JOINT_LEN>().0;
        let [first, last] = [0, self.count].map(|joint| place_of(&joints[joint]));
        let places = &mut [Vec2::ZERO; limits::LINKS.max() as usize + 1][..=self.count];
        for substep in 1..=SUBSTEPS {
            for (place, joint) in places.iter_mut().zip(&*joints) {
                let speed = Vec2::new(joint[2], joint[3]) + drive.push * Self::SUBSTEP_SECONDS;
                *place = place_of(joint) + speed * (self.kept_speed * Self::SUBSTEP_SECONDS);
            }
            let share = f64::from(substep) / f64::from(SUBSTEPS);
            places[0] = first.mix(drive.start, share);
            if drive.is_pinned {
                places[self.count] = last.mix(drive.end, share);
            }
            self.pull(places, joints, drive.is_pinned);
            for (index, (place, joint)) in places.iter().zip(&mut *joints).enumerate() {
                let is_held = index == 0 || (drive.is_pinned && index == self.count);
                let place = if is_held { *place } else { self.on_floor(*place, place_of(joint)) };
                let speed = (place - place_of(joint)) / Self::SUBSTEP_SECONDS;
                *joint = [place.x, place.y, speed.x, speed.y];
            }
            if self.give == 0.0 && !drive.is_pinned {
                self.keep_in_reach(joints);
            }
            damp_bends(joints);
        }
    }
}
