//! The tracks of a character: a row for each keyed channel of each bone, and beside them its pins.

use flipwire_graph::{Document, Meaning, Node, Pose, Wire};

use super::{Clock, Results, Track, track::Target};
use crate::editor::project::{
    meanings::Meanings,
    rig::{
        self,
        round::Round,
        tracks::{self, Channel},
    },
    track_id::TrackId,
};

/// A node that holds the keys of bones.
pub(crate) struct Animate {
    pub(crate) node: String,
    pub(crate) clock: Clock,
    pub(crate) round: Option<Round>,
    /// `None` while its skeleton has never worked.
    pub(crate) rest: Option<Pose>,
}

/// The bone that a track moves.
#[derive(Clone)]
pub(crate) struct TrackBone {
    pub(crate) name: String,
    /// The node that holds that bone's keys. A pin with none upstream stands for it.
    pub(crate) animate: String,
    /// Its place in the skeleton.
    pub(super) order: Option<usize>,
}

impl Animate {
    pub(super) fn new(document: &Document, results: Results<'_>, node: Node<'_>, clock: Clock) -> Self {
        let rest = rest_pose(document, results, node);
        Self { node: node.id().to_owned(), clock, round: Round::of(node), rest }
    }

    /// A channel's track, which may have no keys yet.
    pub(crate) fn track(&self, document: &Document, bone: &str, channel: Channel) -> Track {
        let id = TrackId::of_bone(&self.node, bone, channel);
        let target = Target {
            node: self.node.clone(),
            port: channel.name().to_owned(),
            types: channel.types().to_vec(),
            is_direct: true,
        };
        let mut track = Track::new(id.keys(document), id, target, bone.to_owned(), self.clock.clone());
        let order = self.rest.as_ref().and_then(|rest| rest.find(bone));
        track.bone = Some(TrackBone { name: bone.to_owned(), animate: self.node.clone(), order });
        track.round = self.round;
        track
    }

    /// Those that have keys.
    pub(super) fn tracks(&self, document: &Document) -> Vec<Track> {
        let keyed = document.node(&self.node).map(tracks::keyed).unwrap_or_default();
        keyed.into_iter().map(|(bone, channel)| self.track(document, bone, channel)).collect()
    }

    /// Every channel of every bone.
    pub(crate) fn all_channels(&self, document: &Document) -> Vec<Track> {
        let bones = self.rest.iter().flat_map(Pose::bones);
        bones.flat_map(|bone| Channel::ALL.map(|channel| self.track(document, &bone.name, channel))).collect()
    }
}

/// Names a track by its bone, if it moves a pin.
pub(super) fn name_pin(track: &mut Track, document: &Document, results: Results<'_>) {
    let registry = results.current.registry();
    let Some(pin) = document.node(&track.target.node) else { return };
    let Some(reach) = registry.port_that_means(pin, Meaning::Reach) else { return };
    let Some(bone) = registry.bone_of(pin) else { return };
    let chain = rig::chain_from(document, registry, pin);
    let animate = chain.into_iter().find(|node| registry.has_port_that_means(*node, Meaning::Tracks));
    track.bone = Some(TrackBone {
        name: bone.to_owned(),
        animate: animate.unwrap_or(pin).id().to_owned(),
        order: rest_pose(document, results, pin).and_then(|rest| rest.find(bone)),
    });
    track.part = bone.to_owned();
    track.label = if track.target.port == reach { "pin".to_owned() } else { format!("pin {}", track.label) };
}

fn rest_pose(document: &Document, results: Results<'_>, node: Node<'_>) -> Option<Pose> {
    let registry = results.current.registry();
    let sources = rig::pose_sources(document, registry, node);
    let skeleton = sources.iter().find(|node| registry.has_port_that_means(**node, Meaning::Bones))?;
    results.first_pose(Wire::new(skeleton.id()))
}
