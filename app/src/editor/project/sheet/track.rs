//! One row of keys.

use std::sync::OnceLock;

use flipwire_graph::{Key, Node, Type, Value};
use serde_json::Value as Json;

use super::Clock;
use crate::editor::project::{
    edits::keys,
    key_selection::{KeyId, KeySet},
};

/// A node that holds keys, named by what it moves.
pub(crate) struct Track {
    pub(crate) id: String,
    pub(crate) target: Target,
    /// What the scene calls the target's node, such as `arm`.
    pub(crate) part: String,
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
}

/// A track's keys as the graph reads them, and the clip that they make.
pub(crate) struct Motion {
    pub(crate) keys: Vec<Key>,
    pub(crate) value: Value,
}

impl Track {
    pub(super) fn new(node: Node<'_>, target: Target, part: String, clock: Clock) -> Self {
        let written = keys::of(node);
        let placed =
            |(id, json): (KeyId, Json)| TrackKey { id, seconds: clock.to_timeline(keys::time(&json)), json };
        Self {
            id: node.id().to_owned(),
            keys: KeyId::all(node.id(), &written).into_iter().zip(written).map(placed).collect(),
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
        let port = self.target.port.replace('_', " ");
        if self.target.is_direct { port } else { format!("{port} ({})", self.id) }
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
        let build = || {
            let keys: Vec<Key> =
                self.keys.iter().map(|key| Key::from_json(&key.json).ok()).collect::<Option<_>>()?;
            Some(Motion { value: Key::through(keys.clone()).ok()?, keys })
        };
        self.motion.get_or_init(build).as_ref()
    }

    /// The types of value that its keys may have, its own first. There are none while a key is wrong.
    pub(crate) fn types(&self) -> Vec<Type> {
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
        keys::literal_at(&self.motion()?.value, seconds)
    }
}
