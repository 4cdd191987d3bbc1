//! The bones that all the poses of a clip share.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{BonePose, RigError};
use crate::{limits, suggest};

/// One bone of a skeleton. It runs along its own x axis.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// What tracks and parts know it by.
    pub name: Arc<str>,
    /// Its parent's place among the [bones](super::Pose::bones).
    pub parent: Option<usize>,
    /// How far its tip is from its origin.
    pub length: f64,
    /// How it lies at rest.
    pub rest: BonePose,
    /// The name of the anchor that a puppet shows at its tip.
    pub anchor: Option<Arc<str>>,
}

#[derive(Debug, Default)]
pub(crate) struct Skeleton {
    pub(super) bones: Vec<Bone>,
    /// Every bone, each after its parent.
    pub(super) parents_first: Vec<usize>,
    places: FxHashMap<Arc<str>, usize>,
}

impl Skeleton {
    /// Each bone comes with the name of its parent, in any order.
    pub(crate) fn new(named: Vec<(Bone, Option<String>)>) -> Result<Self, RigError> {
        limits::RIG_BONES.check(named.len())?;
        let mut places = FxHashMap::default();
        for (place, (bone, _)) in named.iter().enumerate() {
            if places.insert(bone.name.clone(), place).is_some() {
                return Err(RigError::Repeated(bone.name.to_string()));
            }
        }
        let with_parent = |(bone, parent): &(Bone, Option<String>)| {
            let find = |parent: &String| {
                places.get(parent.as_str()).copied().ok_or_else(|| RigError::NoParent {
                    bone: bone.name.to_string(),
                    parent: parent.clone(),
                    advice: suggest(parent, named.iter().map(|(bone, _)| &*bone.name)),
                })
            };
            Ok(Bone { parent: parent.as_ref().map(find).transpose()?, ..bone.clone() })
        };
        let bones = named.iter().map(with_parent).collect::<Result<Vec<_>, RigError>>()?;
        Ok(Self { parents_first: parents_first(&bones)?, bones, places })
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize, RigError> {
        self.places
            .get(name)
            .copied()
            .ok_or_else(|| RigError::NoBone { name: name.to_owned(), advice: suggest(name, self.names()) })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| &*bone.name)
    }

    /// A bone and all below it, or with `None` every bone. Each comes after its parent.
    pub(crate) fn branch(&self, top: Option<usize>) -> Vec<usize> {
        let mut is_inside = vec![top.is_none(); self.bones.len()];
        for &bone in &self.parents_first {
            is_inside[bone] |= Some(bone) == top || self.bones[bone].parent.is_some_and(|up| is_inside[up]);
        }
        self.parents_first.iter().copied().filter(|bone| is_inside[*bone]).collect()
    }

    /// Two nodes may declare the same skeleton.
    #[inline]
    pub(crate) fn check_same(&self, other: &Self) -> Result<(), RigError> {
        if std::ptr::eq(self, other) { Ok(()) } else { self.compare(other) }
    }

    fn compare(&self, other: &Self) -> Result<(), RigError> {
        for [one, another] in [[self, other], [other, self]] {
            if let Some(name) = one.names().find(|name| !another.places.contains_key(*name)) {
                return Err(RigError::OnlyInOne(name.to_owned()));
            }
        }
        let first_unlike = |what, differs: fn(&Bone, &Bone) -> bool| {
            let unlike = self.bones.iter().zip(&other.bones).find(|(own, theirs)| differs(own, theirs));
            unlike.map_or(Ok(()), |(own, _)| Err(RigError::Unlike { bone: own.name.to_string(), what }))
        };
        first_unlike("place in the list", |a, b| a.name != b.name)?;
        first_unlike("parent", |a, b| a.parent != b.parent)?;
        first_unlike("length", |a, b| a.length != b.length)?;
        first_unlike("rest pose", |a, b| a.rest != b.rest)
    }
}

fn parents_first(bones: &[Bone]) -> Result<Vec<usize>, RigError> {
    let depth = |bone: usize| {
        let line = std::iter::successors(Some(bone), |bone| bones[*bone].parent);
        // A line that is longer than the list has gone round, and is inside the cycle by now.
        match line.clone().nth(bones.len()) {
            Some(circling) => Err(RigError::Cycle(bones[circling].name.to_string())),
            None => Ok((line.count(), bone)),
        }
    };
    let mut by_depth = (0..bones.len()).map(depth).collect::<Result<Vec<_>, _>>()?;
    by_depth.sort_unstable();
    Ok(by_depth.into_iter().map(|(_, bone)| bone).collect())
}
