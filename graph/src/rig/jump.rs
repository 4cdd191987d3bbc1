//! How one pose differs from another, for the loop check.

use std::sync::Arc;

use super::{BonePose, Pose, pose::shorter_way};

/// Values this near are the same, however long the bones are that magnify them.
const TOLERANCE: f64 = 1e-4;

/// A channel's name, and how far it is from one value to another.
type Measure = (&'static str, fn(&BonePose, &BonePose) -> f64);

/// A depth and a frame step on purpose.
const MEASURES: [Measure; 4] = [
    ("position", |a, b| (a.position - b.position).length()),
    ("rotation", |a, b| shorter_way(a.rotation - b.rotation).abs()),
    ("scale", |a, b| (a.scale.x - b.scale.x).abs().max((a.scale.y - b.scale.y).abs())),
    ("opacity", |a, b| (a.opacity - b.opacity).abs()),
];

/// A channel of a bone that differs between two poses.
#[derive(Clone, Debug)]
pub(crate) struct BoneJump {
    pub(crate) bone: Arc<str>,
    pub(crate) channel: &'static str,
    pub(crate) amount: f64,
}

impl Pose {
    /// The greatest difference in any bone's own space.
    pub(crate) fn jump_to(&self, other: &Self) -> Option<BoneJump> {
        let bones = self.bones().iter().zip(self.locals().iter().zip(other.locals()));
        let jumps = bones
            .flat_map(|(bone, (a, b))| MEASURES.map(|(channel, measure)| (bone, channel, measure(a, b))));
        let (bone, channel, amount) = jumps.max_by(|a, b| a.2.total_cmp(&b.2))?;
        (amount > TOLERANCE).then(|| BoneJump { bone: bone.name.clone(), channel, amount })
    }
}
