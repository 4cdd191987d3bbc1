//! The loop check: finds what jumps where a loop starts again, and the node that is to blame.

use std::collections::BTreeMap;

use kurbo::{Affine, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::{Compiled, Output};
use crate::{
    Cancel, Diagnostic, Instant, Picture, Sampler, Time, Value, Wire,
    path::degrees,
    picture::{Pose, frame_around},
    spec::Role,
};

const MAX_SEAMS: usize = 256;
/// Once this many things have been compared, no further seam is.
const MAX_POSES: usize = 30_000;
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
    jump: fn(&Pose, &Pose) -> f64,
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
            let ([a_x, a_y], [b_x, b_y]) = (axes(a.transform), axes(b.transform));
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
        jump: |a, b| (a.bounds.size() - b.bounds.size()).to_vec2().length(),
    },
];

/// Who is behind a jump.
enum Blame<'a> {
    /// The node whose value jumps, and the amount that reaches the port.
    Node(&'a str, f64),
    /// The value moves in steps anyway, as a flipbook does.
    Steps,
}

impl Compiled {
    /// The jumps in position, rotation, scale, size and opacity where an output's loops start again, in things
    /// that show on its canvas. The search has a budget and stops at a sampling error, so finding none proves nothing.
    pub fn seams(&self, output: &Output, cancel: &Cancel) -> Vec<Seam> {
        let canvas = output.canvas.size.map(|[width, height]| {
            frame_around(Vec2::new(width.into(), height.into()), output.canvas.origin)
        });
        let is_seen = |pose: &Pose| {
            pose.opacity > FAINT
                && canvas.map_or(pose.bounds, |area: Rect| area.intersect(pose.bounds)).area() > 1e-3
        };
        let is_whole =
            |id: &str| self.source_of(Wire::new(id)).is_some_and(|built| built.spec.role == Role::Sprite);
        let (mut sampler, mut found) = (Sampler::with_cancel(cancel.clone()), Vec::new());
        let mut compared = 0;
        for at in output.clip.seams().into_iter().take(MAX_SEAMS) {
            let sides = [Instant::just_before(at.seconds()), at.into()];
            let [Ok(before), Ok(after)] = sides.map(|side| sampler.sample_with_readings(&output.clip, side))
            else {
                break;
            };
            let changes = before.1.changes(&after.1);
            let (before, after) = (before.0.poses(&is_whole), after.0.poses(&is_whole));
            let mut pairs: Vec<_> =
                before.iter().filter_map(|(key, pose)| Some((pose, after.get(key)?))).collect();
            pairs.sort_by_key(|(pose, _)| pose.order);
            let mut culprits = BTreeMap::new();
            for (a, b) in pairs.into_iter().filter(|(a, b)| is_seen(a) || is_seen(b)) {
                for (node, property, amount) in self.faults(a, b, &changes) {
                    let (.., [ends, starts]) = culprits.entry(node).or_insert_with(|| {
                        (
                            warning(at, property, amount).in_node(node),
                            property.name == "rotation",
                            [Vec::new(), Vec::new()],
                        )
                    });
                    ends.push(a.picture());
                    starts.push(b.picture());
                }
            }
            found.extend(culprits.into_values().map(|(warning, is_turn, sides)| Seam {
                at,
                warning,
                is_turn,
                sides: sides.map(Picture::stack),
            }));
            compared += before.len();
            if compared > MAX_POSES {
                break;
            }
        }
        found
    }

    fn faults<'a>(
        &'a self,
        a: &'a Pose,
        b: &'a Pose,
        changes: &FxHashMap<String, f64>,
    ) -> Vec<(&'a str, &'static Property, f64)> {
        let jumps = |property: &&Property| (property.jump)(a, b) > property.threshold;
        let Some(first) = PROPERTIES.iter().find(jumps) else { return Vec::new() };
        let (mut faults, mut is_explained) = (Vec::new(), false);
        for node in a.nodes.iter().filter_map(|id| self.document.node(id)) {
            for (port, wire) in node.wires() {
                let Some(property) = PROPERTIES.iter().find(|property| property.ports.contains(&port)) else {
                    continue;
                };
                let blame = self.blame(wire, property, changes);
                is_explained |= blame.is_some();
                if let Some(Blame::Node(id, amount)) = blame {
                    faults.push((id, property, amount));
                }
            }
        }
        // Frames of a flipbook differ in size, so only a wire can be at fault for that.
        if !is_explained && first.name != "size" {
            // The loop ends in one node and starts in another, or a script moves the thing.
            let is_script =
                |id: &&String| self.follow(Wire::new(id)).is_ok_and(|(built, _)| built.spec.script.is_some());
            let culprit = a.nodes.iter().find(|id| !b.nodes.contains(id)).or(a.nodes.iter().find(is_script));
            faults.extend(culprit.or(a.nodes.first()).map(|id| (id.as_str(), first, (first.jump)(a, b))));
        }
        faults
    }

    /// Follows a jump upstream to where it begins.
    fn blame<'a>(
        &'a self,
        mut wire: Wire<'a>,
        property: &Property,
        changes: &FxHashMap<String, f64>,
    ) -> Option<Blame<'a>> {
        let change = *changes.get(wire.node)?;
        let amount = if property.name == "rotation" { short_turn(change) } else { change };
        if amount <= property.threshold {
            return None;
        }
        loop {
            let node = self.document.node(wire.node)?;
            if self.moves_in_steps(wire) {
                return Some(Blame::Steps);
            }
            let jumps = |input: &Wire<'_>| changes.get(input.node).is_some_and(|change| *change > 1e-6);
            match node.wires().map(|(_, input)| input).find(jumps) {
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
            _ => false,
        }
    }
}

fn warning(at: Time, Property { name, unit, .. }: &Property, amount: f64) -> Diagnostic {
    let (amount, at) = ((amount * 100.0).round() / 100.0, (at.seconds() * 1000.0).round() / 1000.0);
    Diagnostic::warning(format!(
        "the {name} jumps by {amount}{unit} at {at} s, where a loop starts again; end on the first value, or \
         close the loop with `ping_pong` or `crossfade`"
    ))
}

fn axes(transform: Affine) -> [Vec2; 2] {
    let [a, b, c, d, ..] = transform.as_coeffs();
    [Vec2::new(a, b), Vec2::new(c, d)]
}

/// How far an angle is from a whole number of turns.
fn short_turn(degrees: f64) -> f64 {
    ((degrees + 180.0).rem_euclid(360.0) - 180.0).abs()
}
