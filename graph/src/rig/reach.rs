//! Inverse kinematics: turning bones so that a tip reaches a point.

use kurbo::{Affine, Point, Vec2};

use super::{BonePose, Pose, pose::shorter_way};
use crate::{
    path::{degrees, unit},
    picture::direction,
};

/// Enough to find an angle to the last bits.
const HALVINGS: u32 = 42;

/// Which bones turn to bring a tip to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// The bone alone points at it.
    Alone,
    /// Its parent turns too, and the bone turns clockwise from the line that joins its parent to it.
    Clockwise,
    /// The same, bent the other way.
    Anticlockwise,
}

impl Pose {
    /// The pose in which a bone's tip is at `target` in rig space, or points at it if it cannot reach. No length
    /// changes, and a root turns alone.
    #[must_use]
    pub fn reaching(mut self, bone: usize, target: Point, reach: Reach) -> Self {
        let Some(parent) = self.bones()[bone].parent.filter(|_| reach != Reach::Alone) else {
            self.aim(bone, self.parent_matrix(bone), target);
            return self;
        };
        // In the space of the parent's parent, so that no scale or mirror above matters.
        let upper = self.locals()[parent];
        let wanted = self.parent_matrix(parent).inverse() * target - upper.position.to_point();
        if !wanted.is_finite() {
            return self;
        }
        let limb = Limb { scale: upper.scale, lower: self.locals()[bone], length: self.bones()[bone].length };
        let rotation = limb.rotation_for(wanted.length(), if reach == Reach::Clockwise { 1.0 } else { -1.0 });
        let locals = self.locals_mut();
        locals[bone].turn_to(rotation);
        if let Some((wanted, span)) = unit(wanted).zip(unit(limb.span(rotation))) {
            locals[parent].turn_to(degrees(wanted) - degrees(span));
        }
        self
    }

    /// Points a bone at `target` in rig space. `parent_matrix` is its parent's.
    pub(crate) fn aim(&mut self, bone: usize, parent_matrix: Affine, target: Point) {
        let local = &mut self.locals_mut()[bone];
        if let Some(heading) = unit(parent_matrix.inverse() * target - local.position.to_point())
            && heading.is_finite()
        {
            local.turn_to(degrees(heading * local.scale.x.signum()));
        }
    }
}

impl BonePose {
    /// It goes the shorter way, so that a rotation which has wound up stays wound.
    fn turn_to(&mut self, rotation: f64) {
        self.rotation += shorter_way(rotation - self.rotation);
    }
}

/// A bone, seen from its parent's origin before the parent turns.
struct Limb {
    /// The parent's.
    scale: Vec2,
    lower: BonePose,
    length: f64,
}

impl Limb {
    /// Where the tip lies when the bone has this rotation.
    fn span(&self, rotation: f64) -> Vec2 {
        let tip = self.lower.position + direction(rotation) * self.length * self.lower.scale.x;
        Vec2::new(tip.x * self.scale.x, tip.y * self.scale.y)
    }

    /// The rotation that brings the tip nearest to `distance`. `side` is 1 to bend clockwise, and -1 not to.
    fn rotation_for(&self, distance: f64, side: f64) -> f64 {
        let upper = self.lower.position.length();
        let lower = (self.length * self.lower.scale.x).abs();
        if upper * lower * self.scale.length() == 0.0 {
            return self.lower.rotation;
        }
        let straight = degrees(self.lower.position * self.lower.scale.x.signum());
        let bend = if self.scale.x.abs() == self.scale.y.abs() {
            let distance = distance / self.scale.x.abs();
            let cosine = (distance * distance - upper * upper - lower * lower) / (2.0 * upper * lower);
            libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
        } else {
            // An uneven scale puts the tip on an ellipse, for which the law of cosines does not hold.
            nearest_zero(|bend| self.span(straight + side * bend).length() - distance)
        };
        straight + side * bend
    }
}

/// The bend, from 0° to 180°, past which the tip falls short, or else that at which it misses least.
fn nearest_zero(miss: impl Fn(f64) -> f64) -> f64 {
    let bends = || (0..=180).map(f64::from);
    let is_short = |bend: f64| miss(bend) < 0.0;
    let Some(before) = bends().take(180).find(|bend| !is_short(*bend) && is_short(bend + 1.0)) else {
        return bends().min_by(|a, b| miss(*a).abs().total_cmp(&miss(*b).abs())).unwrap_or_default();
    };
    (1..=HALVINGS).fold(before, |bend, halving| {
        let further = bend + ((1_u64 << halving) as f64).recip();
        if is_short(further) { bend } else { further }
    })
}
