//! Reading a pose at one instant, and changing it.

use kurbo::Vec2;
use rhai::{Array, Dynamic, Engine};

use super::geometry::printable;
use crate::{
    Pose, Reach,
    rig::Channel,
    script::{
        convert::{as_number, number, plain},
        error::{RhaiResult, raise},
        guard,
    },
};

pub(super) fn register(engine: &mut Engine) {
    let name_of = |pose: &Pose, bone: usize| Dynamic::from(pose.bones()[bone].name.to_string());
    engine
        .register_type_with_name::<Pose>("pose")
        .register_get("bones", move |pose: &mut Pose| {
            (0..pose.bones().len()).map(|bone| name_of(pose, bone)).collect::<Array>()
        })
        .register_fn("parent_of", move |pose: Pose, name: &str| {
            find(&pose, name)
                .map(|bone| pose.bones()[bone].parent.map_or(Dynamic::UNIT, |up| name_of(&pose, up)))
        })
        .register_fn("position_of", |pose: Pose, name: &str| {
            find(&pose, name).map(|bone| pose.point_along(bone, 0.0).to_vec2())
        })
        .register_fn("tip_of", |pose: Pose, name: &str| {
            find(&pose, name).map(|bone| pose.tip(bone).to_vec2())
        })
        .register_fn("angle_of", |pose: Pose, name: &str| find(&pose, name).map(|bone| pose.angle(bone)))
        .register_fn("rotation_of", |pose: Pose, name: &str| {
            find(&pose, name).map(|bone| pose.locals()[bone].rotation)
        })
        .register_fn("at_rest", |pose: Pose| pose.at_rest())
        .register_fn("moved", |pose: Pose, name: &str, by: Dynamic| {
            changed(pose, name, Channel::Position, plain(&by)?)
        })
        .register_fn("turned", |pose: Pose, name: &str, degrees: Dynamic| {
            changed(pose, name, Channel::Rotation, Vec2::splat(number(&degrees)?))
        })
        .register_fn("scaled", |pose: Pose, name: &str, by: Dynamic| {
            let factors = as_number(&by).map_or_else(|| plain(&by), |even| Ok(Vec2::splat(even)))?;
            changed(pose, name, Channel::Scale, factors)
        })
        .register_fn("aimed", |pose: Pose, name: &str, target: Dynamic| -> RhaiResult<_> {
            let bone = find(&pose, name)?;
            Ok(pose.reaching(bone, plain::<Vec2>(&target)?.to_point(), Reach::Alone))
        });
    printable(engine, |pose: &Pose| format!("a pose of {} bones", pose.bones().len()));
}

/// It also charges for the work on the pose that follows, which grows with its bones.
fn find(pose: &Pose, name: &str) -> RhaiResult<usize> {
    guard::charge(pose.bones().len() as u64)?;
    pose.skeleton().find(name).map_err(|error| raise(error.to_string()))
}

fn changed(mut pose: Pose, name: &str, channel: Channel, value: Vec2) -> RhaiResult<Pose> {
    let bone = find(&pose, name)?;
    pose.locals_mut()[bone].apply(channel, value);
    Ok(pose)
}
