//! Copying a whole pose, and keying it elsewhere as it was or mirrored.

use std::collections::BTreeMap;

use flipwire_graph::{BonePose, Document, Pose, kurbo::Vec2};

use super::{
    tracks::{self, Channel},
    twins::Twins,
};
use crate::editor::project::{
    clock::Now,
    edits::{EditResult, Refusal, vec2_of},
    sheet::Sheet,
};

/// What each keyed channel gave, by its bone's name. Any other left its bone at rest.
#[derive(Clone, Default)]
pub(crate) struct CopiedPose(BTreeMap<(String, Channel), Vec2>);

impl CopiedPose {
    /// What the node `animate` gives at the playhead.
    pub(crate) fn of(sheet: &Sheet, animate: &str, now: &Now) -> Self {
        let tracks = sheet.tracks.iter().filter(|track| track.id.node == animate);
        Self(
            tracks
                .filter_map(|track| Some((track.id.channel.clone()?, vec2_of(&track.value_now(now)?)?)))
                .collect(),
        )
    }

    /// Keys it at the playhead. With `twins`, each bone's pose goes over to its twin. A channel that has no keys and
    /// would not change gets none.
    pub(crate) fn paste(
        &self,
        document: &mut Document,
        animate: &str,
        rest: &Pose,
        twins: Option<&Twins>,
        now: &Now,
    ) -> EditResult {
        for (index, bone) in rest.bones().iter().enumerate() {
            for channel in Channel::ALL {
                let value = match twins {
                    Some(twins) => {
                        let twin = twins.twin(index);
                        let own = || self.value(&bone.name, channel);
                        // A pair that is at rest stays so, however it was drawn.
                        let bones = [index, twin, twins.top(index), twins.top(twin)];
                        let is_posed = bones
                            .iter()
                            .any(|bone| self.value(twins.name(*bone), channel) != neutral(channel));
                        let mirrored = twins.mirror(twin, channel).filter(|_| is_posed);
                        mirrored
                            .map_or_else(own, |mirror| mirror.value(self.value(twins.name(twin), channel)))
                    }
                    None => self.value(&bone.name, channel),
                };
                let value = channel.literal(value);
                let node = document.node(animate).ok_or(Refusal::NodeGone)?;
                if value != channel.neutral() || !tracks::keys_of(node, &bone.name, channel).is_empty() {
                    tracks::put_key(document, animate, (&bone.name, channel), value, now)?;
                }
            }
        }
        Ok(())
    }

    fn value(&self, bone: &str, channel: Channel) -> Vec2 {
        self.0.get(&(bone.to_owned(), channel)).copied().unwrap_or_else(|| neutral(channel))
    }
}

fn neutral(channel: Channel) -> Vec2 {
    channel.between(&BonePose::default(), &BonePose::default())
}
