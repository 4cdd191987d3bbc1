//! One row of keys.

use std::sync::OnceLock;

use flipwire_graph::Type;
use serde_json::Value as Json;

use super::{Clock, bones::TrackBone, motion::Motion};
use crate::editor::project::{
    clock::{LocalTime, Now},
    edits::keys::{self, shape::Shape},
    key_selection::{KeyId, KeySet},
    rig::{
        round::{self, Round},
        tracks::{self, Channel},
    },
    track_id::TrackId,
};

/// A list of keys, named by what it moves.
pub(crate) struct Track {
    pub(crate) id: TrackId,
    pub(crate) target: Target,
    /// What the scene calls the target's node, or the bone's name, such as `arm`.
    pub(crate) part: String,
    /// What the target's port is called on screen.
    pub(super) label: String,
    pub(crate) bone: Option<TrackBone>,
    /// That of the node which holds a channel's keys.
    pub(super) round: Option<Round>,
    pub(crate) clock: Clock,
    /// In the order of their own times.
    pub(crate) keys: Vec<TrackKey>,
    /// Whether it leads to the clip that plays. Others show only while they are selected.
    pub(crate) is_in_clip: bool,
    /// Whether a length that was set cuts off its later keys.
    pub(crate) is_cut: bool,
    pub(crate) is_broken: bool,
    /// Whether it moves more than its target.
    pub(crate) is_shared: bool,
    motion: OnceLock<Option<Motion>>,
}

/// The port that a track's values end up in.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) node: String,
    pub(crate) port: String,
    /// Those that the port takes.
    pub(crate) types: Vec<Type>,
    /// Whether they get there unchanged.
    pub(crate) is_direct: bool,
}

pub(crate) struct TrackKey {
    pub(crate) id: KeyId,
    /// Where it lies on the timeline.
    pub(crate) seconds: f64,
    pub(crate) json: Json,
    pub(crate) shape: Shape,
}

impl Track {
    pub(super) fn new(written: Vec<Json>, id: TrackId, target: Target, part: String, clock: Clock) -> Self {
        let steps = id.channel.as_ref().is_some_and(|(_, channel)| channel.steps());
        let placed = |(id, json): (KeyId, Json)| TrackKey {
            id,
            seconds: clock.to_timeline(keys::time(&json)),
            shape: if steps { Shape::Held } else { Shape::of(&json) },
            json,
        };
        Self {
            keys: KeyId::all(&id, &written).into_iter().zip(written).map(placed).collect(),
            id,
            label: target.port.replace('_', " "),
            bone: None,
            round: None,
            target,
            part,
            clock,
            is_in_clip: false,
            is_cut: false,
            is_broken: false,
            is_shared: false,
            motion: OnceLock::new(),
        }
    }

    /// Such as `rotation`. Keys that only play a part in a port go by their own name too.
    pub(crate) fn property(&self) -> String {
        if self.target.is_direct { self.label.clone() } else { format!("{} ({})", self.label, self.id) }
    }

    /// Such as `arm › rotation`.
    pub(crate) fn title(&self) -> String {
        format!("{} › {}", self.part, self.property())
    }

    pub(crate) fn key_ids(&self) -> impl Iterator<Item = KeyId> {
        self.keys.iter().map(|key| key.id.clone())
    }

    pub(crate) fn keys_among<'a>(&'a self, ids: &'a KeySet) -> impl Iterator<Item = &'a TrackKey> {
        self.keys.iter().filter(|key| ids.contains(&key.id))
    }

    /// `None` while a key is wrong. It needs no compile, so it never lags behind a drag.
    pub(crate) fn motion(&self) -> Option<&Motion> {
        let steps = self.channel().is_some_and(Channel::steps);
        let build = || Motion::new(self.keys.iter().map(|key| &key.json), steps, self.period());
        self.motion.get_or_init(build).as_ref()
    }

    /// The types of value that its keys may have, its own first. There are none while a key is wrong.
    pub(crate) fn types(&self) -> Vec<Type> {
        if let Some(channel) = self.channel() {
            return channel.types().to_vec();
        }
        let own = self.motion().map(|motion| motion.value.ty());
        let mixes = |ty: &&Type| {
            self.target.is_direct && own != Some(Type::Color) && [Type::Number, Type::Vec2].contains(ty)
        };
        own.into_iter()
            .flat_map(|own| [own].into_iter().chain(self.target.types.iter().filter(mixes).copied()))
            .collect()
    }

    /// What it gives at one of its own instants, as a literal.
    pub(crate) fn value_at(&self, seconds: f64) -> Option<Json> {
        let motion = self.motion()?;
        keys::literal_at(&motion.value, motion.instant(seconds))
    }

    /// What it gives at the playhead.
    pub(crate) fn value_now(&self, now: &Now) -> Option<Json> {
        self.value_at(self.playhead(now).seconds.min(self.period().unwrap_or(f64::INFINITY)).max(0.0))
    }

    /// The playhead on its own clock.
    pub(crate) fn playhead(&self, now: &Now) -> LocalTime {
        let keys = self.keys.iter().map(|key| &key.json);
        tracks::playhead_in_loop(now, now.time_of(&self.id.node), self.period(), keys)
    }

    pub(crate) fn channel(&self) -> Option<Channel> {
        self.id.channel.as_ref().map(|(_, channel)| *channel)
    }

    pub(crate) fn bone_name(&self) -> Option<&str> {
        self.bone.as_ref().map(|bone| bone.name.as_str())
    }

    /// Whether both move one node's ports, or one bone.
    pub(crate) fn moves_same(&self, other: &Self) -> bool {
        self.owner() == other.owner() && self.bone_name() == other.bone_name()
    }

    /// The node whose rows it lies among.
    pub(crate) fn owner(&self) -> &str {
        self.bone.as_ref().map_or(&self.target.node, |bone| &bone.animate)
    }

    /// After how many of its own seconds it repeats, if its last key leads round to its first.
    pub(crate) fn period(&self) -> Option<f64> {
        self.round?.period()
    }

    /// The same, if that stays as it is when keys move.
    pub(crate) fn own_period(&self) -> Option<f64> {
        self.round.filter(|round| round.is_set)?.period()
    }

    /// One of its own instants, brought into the first round if it has a [period of its own](Self::own_period).
    pub(crate) fn in_loop(&self, seconds: f64) -> f64 {
        self.own_period().map_or(seconds, |period| round::wrapped(seconds, period))
    }
}
