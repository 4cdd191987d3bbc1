//! How small and how large each number of a program can be, whatever a game does.

use super::{Code, DEPTH, POSE_SIZE, Program, ROTATION, SCALE, Step, machine, numbers_of};
use crate::{ControlKind, anim::Sum, rig::BONE_SIZE};

pub(super) type Range = [f64; 2];

const ANY: Range = [f64::NEG_INFINITY, f64::INFINITY];
const ANY_TURN: Range = [-180.0, 180.0];

impl Program {
    /// `None` if its inputs do not fit together, as a pose with no bones does not. A picture has none.
    pub(super) fn ranges_of(&self, step: &Step) -> Option<Vec<Range>> {
        let input = |index: usize| self.steps[step.inputs[index]].ranges.as_slice();
        let options = || (1..step.inputs.len()).map(input);
        let places = || step.numbers.iter().map(|number| *number as usize);
        let is_rigged =
            matches!(step.code, Code::Follow | Code::Aim | Code::Reach | Code::Joint | Code::Puppet);
        let fit = match step.code {
            _ if is_rigged => input(0).len() / BONE_SIZE == input(1).len() / POSE_SIZE,
            Code::Mix | Code::Overlay => input(0).len() == input(1).len(),
            Code::Show => options().all(|option| option.len() == input(1).len()),
            _ => true,
        };
        fit.then_some(())?;
        Some(match step.code {
            Code::Constant => step.numbers.iter().map(|number| [*number; 2]).collect(),
            Code::Control => self.control_ranges(step.numbers[0] as usize),
            Code::Calculate => {
                let pairs = input(0).iter().cycle().zip(input(1).iter().cycle());
                let pairs = pairs.take(input(0).len().max(input(1).len()));
                pairs.map(|(a, b)| calculated(step.numbers[0] as u8, *a, *b)).collect()
            }
            Code::Gather => places()
                .enumerate()
                .map(|(index, place)| input(index).get(place).copied())
                .collect::<Option<_>>()?,
            Code::Mix => {
                let is_pose = step.numbers[0] == crate::anim::mixing_of::<crate::Pose>();
                let mix = |(place, (a, b)): (usize, (&Range, &Range))| match place % POSE_SIZE {
                    DEPTH.. if is_pose => union(*a, *b),
                    _ => mixed(*a, *b, input(2)[0]),
                };
                input(0).iter().zip(input(1)).enumerate().map(mix).collect()
            }
            Code::Choose | Code::Seek | Code::Show => options().fold(Vec::new(), united),
            Code::Machine => vec![[0.0, (machine::state_count(step) - 1) as f64]],
            // One that swings passes its target by no more than it has come, and one that barely does by far less.
            Code::Spring => input(0).iter().map(|range| widened(*range, overshoot(&step.numbers))).collect(),
            Code::Integrate => vec![[step.numbers[0], step.numbers[1]]],
            Code::Chain => vec![ANY; 2 * (step.numbers[0] as usize + 1)],
            Code::Follow => vec![ANY; 2 * (step.numbers.len() - 4)],
            Code::Joint => vec![ANY, ANY, ANY_TURN],
            Code::Aim => turned(input(1), places()),
            Code::Reach => turned(input(1), places().take(1)),
            Code::Adjust => {
                let mut pose = input(0).to_vec();
                for (place, change) in places().zip(input(1)) {
                    let own = pose.get_mut(place)?;
                    *own = match place % POSE_SIZE {
                        ..SCALE => sum(*own, *change),
                        SCALE..DEPTH => product(*own, *change),
                        _ => *change,
                    };
                }
                pose
            }
            Code::Overlay => {
                let mut pose = united(input(0).to_vec(), input(1));
                let scales = (0..pose.len()).filter(|place| (SCALE..DEPTH).contains(&(place % POSE_SIZE)));
                for place in scales.filter(|_| step.inputs.len() > 3) {
                    pose[place] = union(pose[place], product(input(0)[place], input(1)[place]));
                }
                pose
            }
            Code::Keys
            | Code::Baked
            | Code::Stack
            | Code::Place
            | Code::Digits
            | Code::Slice
            | Code::Ribbon
            | Code::Puppet
            | Code::Cues
            | Code::Playhead => Vec::new(),
        })
    }

    fn control_ranges(&self, place: usize) -> Vec<Range> {
        let control = &self.controls[place];
        let range = match control.kind {
            ControlKind::Number => control.range,
            ControlKind::Toggle | ControlKind::Color => [0.0, 1.0],
            ControlKind::Trigger | ControlKind::Vec2 => ANY,
        };
        vec![range; numbers_of(control.start).len()]
    }
}

fn calculated(code: u8, a: Range, b: Range) -> Range {
    match code {
        _ if code == Sum::Add as u8 => sum(a, b),
        _ if code == Sum::Subtract as u8 => sum(a, [-b[1], -b[0]]),
        _ if code == Sum::Multiply as u8 => product(a, b),
        _ if code == Sum::Divide as u8 && b[0] * b[1] > 0.0 => product(a, [b[1].recip(), b[0].recip()]),
        _ if code == Sum::Least as u8 => [a[0].min(b[0]), a[1].min(b[1])],
        _ if code == Sum::Greatest as u8 => [a[0].max(b[0]), a[1].max(b[1])],
        _ if code == Sum::Heading as u8 => ANY_TURN,
        _ => ANY,
    }
}

fn sum(a: Range, b: Range) -> Range {
    [a[0] + b[0], a[1] + b[1]]
}

fn product(a: Range, b: Range) -> Range {
    let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
    let corners = [times(a[0], b[0]), times(a[0], b[1]), times(a[1], b[0]), times(a[1], b[1])];
    [corners.into_iter().fold(f64::INFINITY, f64::min), corners.into_iter().fold(f64::NEG_INFINITY, f64::max)]
}

fn mixed(a: Range, b: Range, amount: Range) -> Range {
    widened(union(a, b), (-amount[0]).max(amount[1] - 1.0).max(0.0))
}

/// Further on each side by a share of its width.
fn widened(range: Range, share: f64) -> Range {
    let [_, more] = product([range[1] - range[0]; 2], [share; 2]);
    [range[0] - more, range[1] + more]
}

/// How far past a target that has jumped by 1 a spring goes, in its first seconds.
fn overshoot(spring: &[f64]) -> f64 {
    let step = |&[distance, speed]: &[f64; 2]| {
        Some([spring[0] * distance + spring[1] * speed, spring[2] * distance + spring[3] * speed])
    };
    std::iter::successors(Some([-1.0, 0.0]), step)
        .take(1_200)
        .map(|[distance, _]| distance)
        .fold(0.0, f64::max)
}

pub(super) fn union(a: Range, b: Range) -> Range {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// As long as the longer, since paths differ in their numbers of points.
fn united(mut all: Vec<Range>, more: &[Range]) -> Vec<Range> {
    all.iter_mut().zip(more).for_each(|(own, more)| *own = union(*own, *more));
    all.extend(more.iter().skip(all.len()));
    all
}

fn turned(pose: &[Range], bones: impl Iterator<Item = usize>) -> Vec<Range> {
    let mut pose = pose.to_vec();
    bones.for_each(|bone| {
        pose[bone * POSE_SIZE + ROTATION] = sum(pose[bone * POSE_SIZE + ROTATION], ANY_TURN)
    });
    pose
}

/// The greatest size of a number in a range, or `unbounded` if it has none.
pub(super) fn magnitude([least, most]: Range, unbounded: f64) -> f64 {
    Some(least.abs().max(most.abs())).filter(|size| size.is_finite()).unwrap_or(unbounded)
}
