//! A chain of physical bones, simulated once ahead of time and then played like any clip.

mod lay;
mod record;
mod spine;
#[cfg(feature = "physics")]
mod world;

use kurbo::Vec2;

pub(crate) use self::{record::Recording, spine::Spine};
use crate::{Anim, Picture};

/// Everything that the simulation depends on. Distances are pixels and times are seconds.
pub(crate) struct Rope {
    /// Where the two tips are laid, and where they are held if pinned.
    pub(crate) ends: [Anim<Vec2>; 2],
    pub(crate) is_pinned: [bool; 2],
    /// When the second pin lets go.
    pub(crate) release: Option<f64>,
    pub(crate) length: f64,
    /// One for each bone.
    pub(crate) thickness: Vec<f64>,
    /// The most that one joint bends.
    pub(crate) limit_radians: Option<f64>,
    /// How much longer the rope gets when it hangs under its own weight, as a share of its length.
    pub(crate) stretch: f64,
    /// From 0 to 1: how hard the joints pull towards the bend.
    pub(crate) stiffness: f64,
    /// The curl from tip to tip that stiff joints aim for, in degrees.
    pub(crate) bend: Anim<f64>,
    pub(crate) gravity: Vec2,
    pub(crate) wind: Anim<Vec2>,
    pub(crate) drag: f64,
    pub(crate) floor: Option<f64>,
    pub(crate) colliders: Anim<Picture>,
    pub(crate) friction: f64,
    pub(crate) bounce: f64,
    pub(crate) duration: f64,
    pub(crate) loops: bool,
}

impl Rope {
    fn can_collide(&self) -> bool {
        self.floor.is_some() || !self.colliders.is_empty()
    }

    fn bone_length(&self) -> f64 {
        self.length / self.thickness.len() as f64
    }
}
