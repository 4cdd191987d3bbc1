//! Skeletons, poses and skins as the numbers that a game's player takes.

use rustc_hash::FxHashMap;

use super::{BonePose, Channel, Pose, Skin};
use crate::{
    Anim,
    anim::{Code, Operation},
    players::POSE_SIZE,
};

/// The numbers that a bone takes in a skeleton.
pub(crate) const BONE_SIZE: usize = 9;
/// A skin's points are whole numbers of these in a pixel, and its weights in 1.
const POINT_STEPS: f64 = 32.0;
const WEIGHT_STEPS: f64 = 4096.0;

impl BonePose {
    pub(crate) fn numbers(&self) -> [f64; POSE_SIZE] {
        let Self { position, rotation, scale, opacity, depth, frame } = *self;
        [position.x, position.y, rotation, scale.x, scale.y, opacity, depth, frame.map_or(-1.0, f64::from)]
    }
}

impl Channel {
    /// Where its one or two numbers lie among those of a pose.
    pub(crate) fn places(self, bone: usize) -> impl Iterator<Item = f64> {
        let own = match self {
            Self::Position => 0..2,
            Self::Rotation => 2..3,
            Self::Scale => 3..5,
            Self::Opacity => 5..6,
            Self::Depth => 6..7,
            Self::Frame => 7..8,
        };
        own.map(move |place| (bone * POSE_SIZE + place) as f64)
    }
}

impl Pose {
    /// An operation whose first input is the skeleton of this pose, which is at rest.
    pub(crate) fn rigged_operation(
        &self,
        code: Code,
        inputs: impl IntoIterator<Item = Operation>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> Operation {
        let bones = self.skeleton().parents_first.iter().zip(self.bones()).zip(self.matrices());
        let skeleton = bones.flat_map(|((in_order, bone), matrix)| {
            let parent = bone.parent.map_or(-1.0, |parent| parent as f64);
            let from_rest = Some(matrix.inverse()).filter(|inverse| inverse.is_finite());
            let from_rest = from_rest.map_or([0.0; 6], |inverse| inverse.as_coeffs());
            [*in_order as f64, parent, bone.length].into_iter().chain(from_rest)
        });
        Operation::new(code, [Operation::constant(skeleton)].into_iter().chain(inputs), numbers)
    }
}

impl Operation {
    /// Itself, a pose, mixed into some bones of the one that it was made from.
    pub(crate) fn mixed_into(self, pose: &Anim<Pose>, bones: &[usize], amount: &Anim<f64>) -> Self {
        if amount.constant() == Some(&1.0) {
            return self;
        }
        Self::new(Code::Overlay, [pose.into(), self, amount.into()], bones.iter().map(|bone| *bone as f64))
    }
}

impl Skin {
    /// Its points and then its quads, and how many of those there are. `bones` are the part's.
    pub(super) fn numbers(&self, bones: &[usize]) -> (Vec<f64>, usize) {
        let mut numbers = vec![self.points.len() as f64];
        for (point, row) in self.points.iter().zip(&self.weights) {
            // Rounding the running sum keeps the whole at exactly 1.
            let mut pulls = Vec::new();
            let mut sum = 0.0;
            for (bone, weight) in bones.iter().zip(row) {
                let steps = ((sum + weight) * WEIGHT_STEPS).round() - (sum * WEIGHT_STEPS).round();
                sum += weight;
                pulls.extend((steps > 0.0).then_some([*bone as f64, steps]));
            }
            numbers.extend([point.x, point.y].map(|place| (place * POINT_STEPS).round()));
            numbers.push(pulls.len() as f64);
            numbers.extend(pulls.as_flattened());
        }
        let quads = self.quads();
        numbers.extend(quads.as_flattened().iter().map(|corner| f64::from(*corner)));
        (numbers, quads.len())
    }

    /// Neighbours pair up, which nearly halves a player's work. That draws one of them out of turn, so both must mostly
    /// follow one bone: it is across a joint that a limb folds over itself.
    fn quads(&self) -> Vec<[u32; 4]> {
        let sides = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
        let leader = |triangle: [u32; 3]| {
            let pull =
                |bone: &usize| triangle.iter().map(|at| self.weights[*at as usize][*bone]).sum::<f64>();
            (0..self.weights[0].len()).max_by(|a, b| pull(a).total_cmp(&pull(b)))
        };
        let mut beyond = FxHashMap::default();
        for (index, triangle) in self.triangles.iter().enumerate() {
            beyond.extend(sides(*triangle).map(|[from, to, far]| ([from, to], (index, far))));
        }
        let mut is_drawn = vec![false; self.triangles.len()];
        let mut quads = Vec::new();
        for (index, &triangle) in self.triangles.iter().enumerate() {
            if std::mem::replace(&mut is_drawn[index], true) {
                continue;
            }
            let partner = |[a, b, c]: [u32; 3]| {
                let (other, far) = *beyond.get(&[a, c])?;
                (!is_drawn[other] && leader(self.triangles[other]) == leader(triangle))
                    .then_some((other, [a, b, c, far]))
            };
            let [a, b, c] = triangle;
            let (other, quad) =
                sides(triangle).into_iter().filter_map(partner).min().unwrap_or((index, [a, b, c, c]));
            is_drawn[other] = true;
            quads.push(quad);
        }
        quads
    }
}
