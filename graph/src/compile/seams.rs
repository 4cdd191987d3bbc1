//! Finds what jumps where a loop starts again, and the node that is to blame.

use std::{collections::BTreeMap, sync::Arc};

use kurbo::{Affine, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::{
    Compiled, Output,
    loops::{Obstacle, rounded},
};
use crate::{
    Anim, Diagnostic, Fix, Instant, Picture, Sampler, Time, Value, Wire,
    anim::Jump,
    label::Label,
    path::degrees,
    picture::{Thing, frame_around},
    spec::Role,
};

/// A thing this faint cannot be seen.
const FAINT: f64 = 0.02;

/// A jump where a loop starts again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seam {
    /// When, in the output's time.
    pub at: Time,
    /// The warning, on the node whose value jumps.
    pub warning: Diagnostic,
    /// Only the things that jump with that node, just before and just after.
    pub sides: [Picture; 2],
    /// Whether it is a jump in rotation, which a symmetrical thing may hide.
    pub is_turn: bool,
}

/// One thing that must not jump.
struct Property {
    name: &'static str,
    /// The ports that can change it.
    ports: &'static [&'static str],
    unit: &'static str,
    /// The least jump that is a fault.
    threshold: f64,
    jump: fn(&Thing<'_>, &Thing<'_>) -> f64,
}

const PROPERTIES: [Property; 5] = [
    Property {
        name: "position",
        ports: &["position", "pivot", "offset"],
        unit: " px",
        threshold: 0.5,
        jump: |a, b| (a.transform.translation() - b.transform.translation()).length(),
    },
    Property {
        name: "rotation",
        ports: &["rotation"],
        unit: "°",
        threshold: 0.5,
        jump: |a, b| short_turn(degrees(axes(a.transform)[0]) - degrees(axes(b.transform)[0])),
    },
    Property {
        name: "scale",
        ports: &["scale"],
        unit: "",
        threshold: 0.01,
        jump: |a, b| {
            let [a_x, a_y] = axes(a.transform);
            let [b_x, b_y] = axes(b.transform);
            (a_x.length() - b_x.length()).abs().max((a_y.length() - b_y.length()).abs())
        },
    },
    Property {
        name: "opacity",
        ports: &["opacity", "tint", "color"],
        unit: "",
        threshold: FAINT,
        jump: |a, b| (a.opacity - b.opacity).abs(),
    },
    Property {
        name: "size",
        ports: &["size"],
        unit: " px",
        threshold: 0.5,
        jump: |a, b| (a.bounds.size() - b.bounds.size()).to_vec2().length().max(a.bend_from(b)),
    },
];

/// Who is behind a jump.
enum Blame<'a> {
    /// The node whose value jumps, and the amount that reaches the port.
    Node(&'a str, f64),
    /// The value moves in steps anyway, as a flipbook does.
    Steps,
}

#[derive(Clone)]
struct Fault<'a> {
    /// The one to blame.
    node: &'a str,
    property: &'static Property,
    amount: f64,
    /// The bone whose property it is, in a pose.
    bone: Option<Arc<str>>,
}

/// What the wires into one node say about the jumps of all that passes through it.
#[derive(Default)]
struct Verdict<'a> {
    faults: Vec<Fault<'a>>,
    is_explained: bool,
}

/// Compares the two sides of one restart after another.
pub(super) struct SeamFinder<'a> {
    compiled: &'a Compiled,
    clip: &'a Anim<Picture>,
    canvas: Option<Rect>,
    sampler: Sampler,
    /// Whether a node's picture is one thing, by the hash of its content.
    is_whole: FxHashMap<u64, bool>,
    pub(super) seams: Vec<Seam>,
    pub(super) steps: u64,
}

impl<'a> SeamFinder<'a> {
    pub(super) fn compare(&mut self, at: Time) -> Result<(), Obstacle> {
        let [before, after] = [Instant::just_before(at.seconds()), at.into()].map(|side| {
            let sampled = self.sampler.sample_with_readings(self.clip, side);
            self.steps += self.sampler.steps();
            sampled.map_err(Obstacle::Sample)
        });
        let (end, end_readings) = before?;
        let (start, start_readings) = after?;
        let jumps = end_readings.jumps(&start_readings);
        let [ends, starts] = [&end, &start].map(|picture| picture.things(&mut |label| self.is_whole(label)));
        self.steps += ends.steps + starts.steps;

        let mut verdicts = FxHashMap::default();
        let mut culprits = BTreeMap::new();
        for (a, b) in ends.pairs(&starts) {
            let is_broken = |property: &&Property| (property.jump)(a, b) > property.threshold;
            let Some(first) =
                PROPERTIES.iter().find(is_broken).filter(|_| self.is_seen(a) || self.is_seen(b))
            else {
                continue;
            };
            let nodes = [ends.nodes(a), starts.nodes(b)];
            self.steps += 2 * nodes[0].len() as u64;
            let Verdict { mut faults, is_explained } = self.verdict(&nodes[0], &jumps, &mut verdicts);
            // Frames of a flipbook differ in size, so only a wire can be at fault for that.
            if !is_explained && first.name != "size" {
                let fault = |node| Fault { node, property: first, amount: (first.jump)(a, b), bone: None };
                faults.extend(self.compiled.suspect(&nodes).map(fault));
            }
            faults.retain(|fault| !self.compiled.is_jump_meant(fault.node));
            for fault in faults {
                let (_, sides) = culprits.entry(fault.node).or_insert((fault, [Vec::new(), Vec::new()]));
                sides[0].push(a.picture());
                sides[1].push(b.picture());
            }
        }
        self.seams.extend(culprits.into_values().map(|(fault, sides)| Seam {
            at,
            warning: fault.warning(at),
            is_turn: fault.property.name == "rotation",
            sides: sides.map(Picture::stack),
        }));
        if ends.is_complete() && starts.is_complete() { Ok(()) } else { Err(Obstacle::TooManyThings) }
    }

    fn is_seen(&self, thing: &Thing<'_>) -> bool {
        thing.opacity > FAINT
            && self.canvas.map_or(thing.bounds, |area| area.intersect(thing.bounds)).area() > 1e-3
    }

    fn is_whole(&mut self, label: &Label) -> bool {
        *self.is_whole.entry(label.content_hash()).or_insert_with(|| {
            self.compiled
                .source_of(Wire::new(&label.name()))
                .is_some_and(|built| built.spec.role == Role::Sprite)
        })
    }

    /// Of all these nodes together. Each one's own is kept in `known`, as many things may pass through it.
    fn verdict(
        &self,
        nodes: &[&Label],
        jumps: &FxHashMap<String, Jump>,
        known: &mut FxHashMap<u64, Verdict<'a>>,
    ) -> Verdict<'a> {
        let mut all = Verdict::default();
        for label in nodes {
            let own = known
                .entry(label.content_hash())
                .or_insert_with(|| self.compiled.verdict(&label.name(), jumps));
            all.faults.extend_from_slice(&own.faults);
            all.is_explained |= own.is_explained;
        }
        all
    }
}

impl Compiled {
    /// `steps` have been taken already.
    pub(super) fn seam_finder<'a>(
        &'a self,
        output: &'a Output,
        sampler: Sampler,
        steps: u64,
    ) -> SeamFinder<'a> {
        let canvas = output.canvas.size.map(|[width, height]| {
            frame_around(Vec2::new(width.into(), height.into()), output.canvas.origin)
        });
        SeamFinder {
            compiled: self,
            clip: &output.clip,
            canvas,
            sampler,
            is_whole: FxHashMap::default(),
            seams: Vec::new(),
            steps,
        }
    }

    fn is_jump_meant(&self, id: &str) -> bool {
        self.document.node(id).is_some_and(|node| node.field("jump_is_meant") == Some(&true.into()))
    }

    fn verdict(&self, id: &str, jumps: &FxHashMap<String, Jump>) -> Verdict<'_> {
        let mut verdict = Verdict::default();
        for (port, wire) in self.document.node(id).into_iter().flat_map(|node| node.wires()) {
            let in_pose = jumps.get(wire.node).and_then(|jump| jump.bone.as_ref());
            let is_changed = |property: &&Property| {
                in_pose.map_or(property.ports.contains(&port), |jump| jump.channel == property.name)
            };
            let Some(property) = PROPERTIES.iter().find(is_changed) else { continue };
            let blame = self.blame(wire, property, jumps);
            verdict.is_explained |= blame.is_some();
            if let Some(Blame::Node(node, amount)) = blame {
                let bone = in_pose.map(|jump| jump.bone.clone());
                verdict.faults.push(Fault { node, property, amount, bone });
            }
        }
        verdict
    }

    /// Who is behind a jump that no wire explains, given the nodes that the thing passes through on each side:
    /// the loop ends in one node and starts in another, or a script moves the thing.
    fn suspect(&self, [ends, starts]: &[Vec<&Label>; 2]) -> Option<&str> {
        let is_left =
            |label: &&&Label| starts.iter().all(|other| other.content_hash() != label.content_hash());
        let is_script = |label: &&&Label| {
            self.follow(Wire::new(&label.name())).is_ok_and(|(built, _)| built.spec.script.is_some())
        };
        let label = ends.iter().find(is_left).or_else(|| ends.iter().find(is_script)).or(ends.first())?;
        Some(self.document.node(&label.name())?.id())
    }

    /// Follows a jump upstream to where it begins.
    fn blame<'a>(
        &'a self,
        mut wire: Wire<'a>,
        property: &Property,
        jumps: &FxHashMap<String, Jump>,
    ) -> Option<Blame<'a>> {
        let jump = jumps.get(wire.node)?;
        let amount = if property.name == "rotation" { short_turn(jump.amount) } else { jump.amount };
        // A long bone magnifies the least of turns.
        if amount <= property.threshold && jump.bone.is_none() {
            return None;
        }
        loop {
            let node = self.document.node(wire.node)?;
            if self.moves_in_steps(wire) {
                return Some(Blame::Steps);
            }
            let has_jump = |input: &Wire<'_>| jumps.get(input.node).is_some_and(|jump| jump.amount > 1e-6);
            match node.wires().map(|(_, input)| input).find(has_jump) {
                Some(input) => wire = input,
                None => return Some(Blame::Node(node.id(), amount)),
            }
        }
    }

    fn moves_in_steps(&self, wire: Wire<'_>) -> bool {
        match self.follow(wire) {
            Ok((built, _)) if built.findings.moves_in_steps => true,
            Ok((_, Value::Number(clip))) => clip.only_cuts(),
            Ok((_, Value::Vec2(clip))) => clip.only_cuts(),
            Ok((_, Value::Color(clip))) => clip.only_cuts(),
            Ok((_, Value::Pose(clip))) => clip.only_cuts(),
            _ => false,
        }
    }
}

impl Fault<'_> {
    fn warning(&self, at: Time) -> Diagnostic {
        let Property { name, unit, .. } = self.property;
        let of_bone = self.bone.as_ref().map_or(String::new(), |bone| format!(" of `{bone}`"));
        let amount = (self.amount * 100.0).round() / 100.0;
        let at = rounded(at);
        Diagnostic::warning(format!(
            "the {name}{of_bone} jumps by {amount}{unit} at {at} s, where a loop starts again; end on the first value, \
             close the loop with `ping_pong` or `crossfade`, or mark the node with `jump_is_meant`"
        ))
        .with_fix(Fix::MarkAsMeant)
        .in_node(self.node)
    }
}

fn axes(transform: Affine) -> [Vec2; 2] {
    let [a, b, c, d, ..] = transform.as_coeffs();
    [Vec2::new(a, b), Vec2::new(c, d)]
}

/// How far an angle is from a whole number of turns.
fn short_turn(degrees: f64) -> f64 {
    ((degrees + 180.0).rem_euclid(360.0) - 180.0).abs()
}
