//! The values that nodes give during one sample, for the loop check to compare.

use std::any::Any;

use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::CopyId;
use crate::{Color, Pose, label::Label, rig::BoneJump};

/// The values that each node gave, by its content's hash and the path of copies.
#[derive(Default)]
pub(crate) struct Readings(FxHashMap<(u64, u64), Reading>);

struct Reading {
    label: Label,
    first: Noted,
    /// A node may be sampled at several instants.
    later: Vec<Noted>,
}

enum Noted {
    /// A number is noted as x, and a colour by its alpha.
    Point(Vec2),
    Pose(Pose),
}

/// How far a node's value is from one sample to another.
pub(crate) struct Jump {
    pub(crate) amount: f64,
    /// Where it lies, if the value is a pose.
    pub(crate) bone: Option<BoneJump>,
}

impl Readings {
    pub(super) fn note(&mut self, label: &Label, copy: CopyId, value: &dyn Any) {
        let Some(value) = Noted::of(value) else { return };
        let key = (label.content_hash(), copy.path);
        match self.0.get_mut(&key) {
            Some(reading) => reading.later.push(value),
            None => {
                drop(self.0.insert(key, Reading { label: label.clone(), first: value, later: Vec::new() }))
            }
        }
    }

    /// For each node whose value changes from these readings to `later` ones, the greatest change.
    pub(crate) fn jumps(&self, later: &Self) -> FxHashMap<String, Jump> {
        let mut jumps = FxHashMap::<String, Jump>::default();
        for (key, before) in &self.0 {
            let Some(after) = later.0.get(key) else { continue };
            for jump in before.values().zip(after.values()).filter_map(|(a, b)| a.jump_to(b)) {
                let name = before.label.name();
                if jumps.get(&name).is_none_or(|known| known.amount < jump.amount) {
                    jumps.insert(name, jump);
                }
            }
        }
        jumps
    }
}

impl Reading {
    fn values(&self) -> impl Iterator<Item = &Noted> {
        std::iter::once(&self.first).chain(&self.later)
    }
}

impl Noted {
    fn of(value: &dyn Any) -> Option<Self> {
        let number = value.downcast_ref::<f64>().copied();
        let number = number.or_else(|| Some(value.downcast_ref::<Color>()?.0[3].into()));
        let point = number.map(|x| Vec2::new(x, 0.0)).or(value.downcast_ref().copied());
        point.map(Self::Point).or_else(|| value.downcast_ref().cloned().map(Self::Pose))
    }

    fn jump_to(&self, other: &Self) -> Option<Jump> {
        match (self, other) {
            (Self::Point(a), Self::Point(b)) => {
                (a != b).then(|| Jump { amount: (*b - *a).length(), bone: None })
            }
            (Self::Pose(a), Self::Pose(b)) => {
                a.jump_to(b).map(|jump| Jump { amount: jump.amount, bone: Some(jump) })
            }
            _ => None,
        }
    }
}
