//! How many pixels of the picture an error in each number of a program could come to.
//!
//! A baked value that a live node scales up must be baked more finely. So gains pass from each clip down to its parts,
//! and grow by whatever multiplies them on the way.

use super::{
    Code, OPACITY, POSE_SIZE, Program, ROTATION, SCALE, Step,
    ranges::{Range, magnitude, union},
};
use crate::{anim::Sum, rig::BONE_SIZE};

/// How far from its pivot a picture is taken to reach, and so what a turn or a scale acts on.
const LEVER_PX: f64 = 500.0;
/// How fast a clip is taken to move, in pixels a second, where its time is in doubt.
const PACE: f64 = 2_000.0;
/// What a factor with no bound is taken to be: of a value, of a picture's size, and of the size at which art is stored.
const UNBOUNDED_FACTOR: f64 = 1_000.0;
const UNBOUNDED_ZOOM: f64 = 32.0;
const UNBOUNDED_DETAIL: f64 = 2.0;
/// Past these, live nodes make a picture's keys no finer, and its art no larger.
const MAX_ZOOM: f64 = 256.0;
const MAX_DETAIL: f64 = 4.0;
/// An error of the whole tolerance is then under one level of a byte.
const COLOR_GAIN: f64 = 128.0;
/// An error of the whole tolerance is then a thousandth of the way from one option to the next.
const CHOICE_GAIN: f64 = 250.0;
/// A limb that is nearly straight bends by much for a small move of its target.
const REACH_GAIN: f64 = 2.0;

impl Step {
    /// One for each of its numbers. A picture has none of those, and a zoom and a detail instead.
    fn gain_count(&self) -> usize {
        if self.ranges.is_empty() { 2 } else { self.ranges.len() }
    }
}

impl Program {
    pub(super) fn find_gains(&mut self, scale: f64) {
        for root in self.roots.iter().flatten() {
            self.steps[root.picture].gains = vec![scale; 2];
        }
        for place in (0..self.steps.len()).rev() {
            let step = &mut self.steps[place];
            if let [zoom, detail] = step.gains.as_mut_slice()
                && step.ranges.is_empty()
            {
                *zoom = zoom.clamp(scale, MAX_ZOOM * scale);
                *detail = detail.min(MAX_DETAIL * scale);
            }
            let size = step.gain_count();
            step.gains.resize(size, 0.0);
            let step = &self.steps[place];
            let passed: Vec<_> = step.inputs.iter().copied().zip(self.gains_of_inputs(step)).collect();
            for (input, gains) in passed {
                let input = &mut self.steps[input];
                let size = input.gain_count();
                input.gains.resize(size, 0.0);
                // One number may go with each of several, and several with one gain.
                for (place, gain) in gains.iter().cycle().take(size.max(gains.len())).enumerate() {
                    input.gains[place % size] = input.gains[place % size].max(*gain);
                }
            }
        }
    }

    /// For each input in turn. The rest have none.
    fn gains_of_inputs(&self, step: &Step) -> Vec<Vec<f64>> {
        let input = |index: usize| &self.steps[step.inputs[index]];
        let own = || step.gains.clone();
        let times = |factor: f64| step.gains.iter().map(|gain| gain * factor).collect();
        let is_picture = step.ranges.is_empty();
        let most = if is_picture { step.gains[0] } else { step.gains.iter().copied().fold(0.0, f64::max) };
        let for_options = |first: Vec<f64>| [vec![first], vec![own(); step.inputs.len() - 1]].concat();
        match step.code {
            Code::Calculate if step.numbers[0] == f64::from(Sum::Multiply as u8) => {
                let by = |other: &Step| {
                    let factors =
                        other.ranges.iter().cycle().map(|range| magnitude(*range, UNBOUNDED_FACTOR));
                    step.gains.iter().zip(factors).map(|(gain, factor)| gain * factor).collect()
                };
                vec![by(input(1)), by(input(0))]
            }
            Code::Gather => (0..step.inputs.len())
                .map(|index| {
                    let mut gains = vec![0.0; input(index).ranges.len()];
                    gains[step.numbers[index] as usize] = step.gains[index];
                    gains
                })
                .collect(),
            Code::Mix if is_picture => vec![own(), own(), vec![2.0 * COLOR_GAIN]],
            Code::Mix | Code::Overlay => {
                let amount = input(2).ranges[0];
                let ends =
                    times(magnitude(union(amount, [1.0 - amount[1], 1.0 - amount[0]]), UNBOUNDED_FACTOR));
                let both = input(0).ranges.iter().zip(&input(1).ranges).map(|(a, b)| union(*a, *b));
                vec![Vec::clone(&ends), ends, vec![swing(both, &step.gains)]]
            }
            Code::Choose => for_options(vec![CHOICE_GAIN]),
            Code::Show => for_options(Vec::new()),
            Code::Seek if is_picture => for_options(vec![most * PACE]),
            Code::Seek => for_options(vec![swing(step.ranges.iter().copied(), &step.gains)]),
            Code::Calculate | Code::Spring | Code::Stack => vec![own(); step.inputs.len()],
            // An error in a speed adds up.
            Code::Integrate => vec![times(60.0)],
            Code::Chain => vec![vec![most]; 3],
            Code::Adjust => {
                vec![own(), step.numbers.iter().map(|place| step.gains[*place as usize]).collect()]
            }
            Code::Aim | Code::Reach => {
                let bone = step.numbers[0] as usize;
                vec![Vec::new(), own(), vec![REACH_GAIN * step.gains[bone * POSE_SIZE]]]
            }
            Code::Follow => {
                let rig = Rig::new(&input(0).numbers, &input(1).ranges);
                let reaches =
                    rig.reaches(step.numbers[4..].iter().map(|bone| *bone as usize), |length| length);
                vec![Vec::new(), rig.gains(most, reaches), vec![most]]
            }
            Code::Joint => {
                let rig = Rig::new(&input(0).numbers, &input(1).ranges);
                let along = magnitude(input(2).ranges[0], UNBOUNDED_ZOOM);
                let zoom = step.gains[0].max(step.gains[1]).max(step.gains[2].to_degrees() / LEVER_PX);
                let arm = if zoom > 0.0 { step.gains[2].to_degrees() / zoom } else { 0.0 };
                let reaches =
                    rig.reaches([step.numbers[0] as usize].into_iter(), |length| (along * length).max(arm));
                vec![Vec::new(), rig.gains(zoom, reaches), vec![zoom * LEVER_PX]]
            }
            Code::Place => {
                let scale = union(input(1).ranges[SCALE], input(1).ranges[SCALE + 1]);
                let inner = [(0, UNBOUNDED_ZOOM), (1, UNBOUNDED_DETAIL)]
                    .map(|(place, unbounded)| step.gains[place] * magnitude(scale, unbounded));
                let turn = inner[0] * LEVER_PX.to_radians();
                let parts = vec![most, most, turn, most * LEVER_PX, most * LEVER_PX, inner[0], inner[0]];
                vec![inner.into(), parts, vec![COLOR_GAIN]]
            }
            Code::Digits => for_options(vec![libm::exp10(step.numbers[0] + 2.0)]),
            Code::Slice => vec![own(), vec![most]],
            Code::Ribbon => vec![own(), vec![most], vec![most * LEVER_PX]],
            Code::Puppet => self.gains_of_parts(step),
            Code::Constant
            | Code::Keys
            | Code::Control
            | Code::Baked
            | Code::Machine
            | Code::Cues
            | Code::Playhead => Vec::new(),
        }
    }

    fn gains_of_parts(&self, puppet: &Step) -> Vec<Vec<f64>> {
        let input = |index: usize| &self.steps[puppet.inputs[index]];
        let rig = Rig::new(&input(0).numbers, &input(1).ranges);
        let part_count = puppet.inputs.len() / 2 - 1;
        let zoom = puppet.gains[0];
        let detail = puppet.gains[1];
        let mut gains = vec![Vec::new(), rig.gains(zoom, puppet.sizes[part_count..].to_vec())];
        for part in 0..part_count {
            let lead = input(3 + 2 * part).numbers[0];
            let growth = if lead < 0.0 { 1.0 } else { rig.growth(lead as usize) };
            // A little squash and stretch is not worth art of twice the size.
            gains.extend([
                vec![zoom * growth, detail * (growth / 1.5).clamp(1.0, UNBOUNDED_DETAIL)],
                Vec::new(),
            ]);
        }
        gains
    }
}

/// The most pixels that any of some numbers can move the picture by, from one end of its range to the other.
fn swing(ranges: impl Iterator<Item = Range>, gains: &[f64]) -> f64 {
    let pixels =
        |([least, most], gain): (Range, &f64)| gain * magnitude([0.0, most - least], UNBOUNDED_FACTOR);
    ranges.zip(gains).map(pixels).fold(0.0, f64::max)
}

/// A skeleton's numbers, and the ranges of a pose's.
struct Rig<'a> {
    skeleton: &'a [[f64; BONE_SIZE]],
    pose: &'a [[Range; POSE_SIZE]],
}

impl<'a> Rig<'a> {
    fn new(skeleton: &'a [f64], pose: &'a [Range]) -> Self {
        Self { skeleton: skeleton.as_chunks().0, pose: pose.as_chunks().0 }
    }

    /// The bone, and those above it.
    fn line(&self, bone: usize) -> impl Iterator<Item = usize> {
        let parent = |bone: &usize| Some(self.skeleton[*bone][1]).filter(|parent| *parent >= 0.0);
        std::iter::successors(Some(bone), move |bone| parent(bone).map(|parent| parent as usize))
    }

    fn own_scale(&self, bone: usize) -> f64 {
        magnitude(union(self.pose[bone][SCALE], self.pose[bone][SCALE + 1]), UNBOUNDED_ZOOM)
    }

    /// How many times larger than at rest a bone's art can show.
    fn growth(&self, bone: usize) -> f64 {
        let [.., a, b, c, d, _, _] = self.skeleton[bone];
        let from_rest = libm::hypot(a, b).max(libm::hypot(c, d));
        self.line(bone).map(|bone| self.own_scale(bone)).product::<f64>() * from_rest
    }

    /// Of a pose in which only these bones matter. `reach` is given the length of each.
    fn reaches(&self, bones: impl Iterator<Item = usize>, reach: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut reaches = vec![f64::NEG_INFINITY; self.skeleton.len()];
        bones.for_each(|bone| reaches[bone] = reach(self.skeleton[bone][2]));
        reaches
    }

    /// `reaches` say how far from each bone what matters lies, in the bone's own space.
    fn gains(&self, zoom: f64, mut reaches: Vec<f64>) -> Vec<f64> {
        // The errors of all that moves on the way to a point add up, but seldom all in one direction.
        let moving =
            |bone: usize| self.pose[bone][..OPACITY].iter().filter(|[least, most]| least < most).count();
        let mut sharers: Vec<usize> =
            (0..reaches.len()).map(|bone| self.line(bone).map(moving).sum()).collect();
        for bone in self.skeleton.iter().rev().map(|bone| bone[0] as usize) {
            if let Some(parent) = self.line(bone).nth(1).filter(|_| reaches[bone].is_finite()) {
                let [x, y] = [0, 1].map(|axis| magnitude(self.pose[bone][axis], LEVER_PX));
                reaches[parent] =
                    reaches[parent].max(libm::hypot(x, y) + self.own_scale(bone) * reaches[bone]);
                sharers[parent] = sharers[parent].max(sharers[bone]);
            }
        }
        let of_bone = |bone: usize| {
            let above: f64 = self.line(bone).skip(1).map(|bone| self.own_scale(bone)).product();
            let matters = if reaches[bone].is_finite() { zoom * above } else { 0.0 };
            let moved = matters * sharers[bone].max(1) as f64;
            let scaled = moved * reaches[bone].max(1.0);
            let mut gains = [moved, moved, 0.0, scaled, scaled, COLOR_GAIN, 0.0, 0.0];
            gains[ROTATION] = (scaled * self.own_scale(bone)).to_radians();
            gains
        };
        (0..reaches.len()).flat_map(of_bone).collect()
    }
}
