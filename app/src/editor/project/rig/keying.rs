//! Sets the keys that change a pose at the playhead.

use std::sync::Arc;

use flipwire_graph::{Document, Pose, Registry, kurbo::Vec2};

use super::{
    Rig,
    tracks::{self, Channel},
};
use crate::editor::project::{clock::Now, edits::EditResult};

/// A character as a gesture found it.
#[derive(Clone)]
pub(crate) struct Keyer {
    pub(crate) rig: Arc<Rig>,
    pub(crate) registry: Registry,
    pub(crate) now: Now,
    /// What goes into the node that takes keys, and what comes out.
    pub(crate) unkeyed: Pose,
    pub(crate) keyed: Pose,
}

impl Keyer {
    /// What a key at the playhead would hold to change nothing. A number is the `x`.
    pub(crate) fn value(&self, bone: usize, channel: Channel) -> Vec2 {
        channel.between(&self.unkeyed.locals()[bone], &self.keyed.locals()[bone])
    }

    pub(crate) fn set(
        &self,
        document: &mut Document,
        keys: impl IntoIterator<Item = (usize, Channel, Vec2)>,
    ) -> EditResult {
        let animate = self.rig.animate_or_new(document, &self.registry)?;
        keys.into_iter().try_for_each(|(bone, channel, value)| {
            let track = (&*self.keyed.bones()[bone].name, channel);
            tracks::set_key(document, &self.registry, &animate, track, channel.literal(value), &self.now)
        })
    }

    /// Turns each bone on by so many degrees.
    pub(crate) fn turn(&self, document: &mut Document, turns: Vec<(usize, f64)>) -> EditResult {
        let key = |(bone, degrees)| {
            (bone, Channel::Rotation, self.value(bone, Channel::Rotation) + Vec2::splat(degrees))
        };
        self.set(document, turns.into_iter().map(key))
    }
}
