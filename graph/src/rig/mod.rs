//! Skeletons, their poses, and art that bends with them.

mod error;
mod fit;
mod jump;
mod operations;
#[cfg(feature = "fitting")]
mod outline;
mod part;
mod pose;
mod reach;
mod silhouette;
mod skeleton;
mod skin;
#[cfg(feature = "fitting")]
mod triangulate;
mod weights;

pub(crate) use self::{
    error::{RigError, SkinError},
    fit::Fits,
    jump::BoneJump,
    operations::BONE_SIZE,
    part::PlayerPart,
    pose::Channel,
    skeleton::Skeleton,
};
pub use self::{
    part::PuppetPart,
    pose::{BonePose, Pose},
    reach::Reach,
    skeleton::Bone,
    skin::Skin,
};
