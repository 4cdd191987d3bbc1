//! Limbs: the pairs of bones whose tip can be dragged, and pinned.

use flipwire_graph::{Pose, Reach, kurbo::Point};

use super::{armature::JOINED_PX, within_half_turn};

/// A joint that is bent by less than this is straight, and does not say which way it bends.
const STRAIGHT_DEGREES: f64 = 2.0;
/// A bone that ends a limb at more than this angle is a foot.
const FOOT_DEGREES: f64 = 40.0;

/// An upper bone, and the lower one that is joined to it.
#[derive(Clone, Copy)]
pub(crate) struct Limb {
    pub(crate) upper: usize,
    pub(crate) lower: usize,
    /// It keeps pointing as it did while the limb reaches.
    pub(crate) foot: Option<usize>,
}

/// The bone that carries on from the tip of another, if just one does.
fn next_in_line(pose: &Pose, bone: usize) -> Option<usize> {
    let tip = Point::new(pose.bones()[bone].length, 0.0);
    let is_joined = |child: &usize| {
        let child = &pose.bones()[*child];
        child.parent == Some(bone)
            && child.length > 0.0
            && tip.distance(child.rest.position.to_point()) < JOINED_PX
    };
    let mut joined = (0..pose.bones().len()).filter(is_joined);
    joined.next().filter(|_| tip.x > 0.0 && joined.next().is_none())
}

impl Limb {
    /// Each unbranched run of bones is taken two at a time, so that a leg's limb ends at its ankle. A spine, which has
    /// other bones hanging from it, is none.
    pub(crate) fn all(pose: &Pose) -> Vec<Self> {
        let next: Vec<Option<usize>> = (0..pose.bones().len()).map(|bone| next_in_line(pose, bone)).collect();
        let carries_others = |bone: usize| {
            (0..next.len()).any(|child| {
                pose.bones()[child].parent == Some(bone) && next[bone] != Some(child) && next[child].is_some()
            })
        };
        let mut limbs = Vec::new();
        for first in (0..next.len()).filter(|bone| !next.contains(&Some(*bone))) {
            let run: Vec<usize> = std::iter::successors(Some(first), |bone| next[*bone]).collect();
            for &[upper, lower] in
                run.as_chunks().0.iter().filter(|pair| !pair.iter().any(|bone| carries_others(*bone)))
            {
                let is_foot =
                    |foot: &usize| within_half_turn(pose.bones()[*foot].rest.rotation).abs() > FOOT_DEGREES;
                limbs.push(Self { upper, lower, foot: next[lower].filter(is_foot) });
            }
        }
        limbs
    }

    /// The one that a bone is part of, or ends.
    pub(crate) fn of(pose: &Pose, bone: usize) -> Option<Self> {
        let limbs = Self::all(pose);
        let holding = limbs.iter().find(|limb| [limb.upper, limb.lower].contains(&bone));
        holding.or(limbs.iter().find(|limb| pose.bones()[bone].parent == Some(limb.lower))).copied()
    }

    /// The way that it bends now, or else at rest. A straight leg's knee goes the way that its foot points.
    pub(crate) fn bend(self, pose: &Pose) -> Reach {
        let of_foot = self.foot.map(|foot| -pose.bones()[foot].rest.rotation);
        let hints = [pose.locals()[self.lower].rotation, pose.bones()[self.lower].rest.rotation]
            .into_iter()
            .chain(of_foot);
        let bend = hints.map(within_half_turn).find(|bend| bend.abs() > STRAIGHT_DEGREES);
        if bend.is_some_and(|bend| bend < 0.0) { Reach::Anticlockwise } else { Reach::Clockwise }
    }

    /// How far each of its bones must turn for its tip to reach a point of rig space.
    pub(crate) fn turns_to(self, pose: &Pose, target: Point, bend: Reach) -> Vec<(usize, f64)> {
        let mut solved = pose.clone().reaching(self.lower, target, bend);
        if let Some(foot) = self.foot {
            let moved_by = solved.tip(self.lower) - pose.tip(self.lower);
            solved = solved.reaching(foot, pose.tip(foot) + moved_by, Reach::Alone);
        }
        let turn = |bone: usize| (bone, solved.locals()[bone].rotation - pose.locals()[bone].rotation);
        [self.upper, self.lower].into_iter().chain(self.foot).map(turn).collect()
    }
}
