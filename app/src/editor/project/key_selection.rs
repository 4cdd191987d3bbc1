//! Which keys are selected, and whether the Edit commands act on them.

use std::collections::BTreeSet;

use flipwire_graph::{Document, Key, Time};
use serde_json::Value as Json;

use super::{edits::takes::EventSet, track_id::TrackId};

/// Names a key by its time, so that it stays the same while others come and go.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyId {
    pub(crate) track: TrackId,
    at: Time,
    /// How many keys of the same time come before it.
    twin: usize,
}

pub(crate) type KeySet = BTreeSet<KeyId>;

#[derive(Clone, Default)]
pub(crate) struct KeySelection {
    pub(crate) ids: KeySet,
    /// Those of the take that the timeline shows.
    pub(crate) events: EventSet,
    /// Whether keys, and not nodes, were last worked on. It outlasts the keys, so that a second Delete spares the nodes.
    pub(crate) has_focus: bool,
}

impl KeyId {
    /// One for each of a track's keys, which are in order.
    pub(crate) fn all<'a>(track: impl Into<TrackId>, keys: impl IntoIterator<Item = &'a Json>) -> Vec<Self> {
        let track = track.into();
        let mut ids: Vec<Self> = Vec::new();
        for key in keys {
            let at = Key::time_in(key).unwrap_or_default();
            let twin = ids.last().filter(|before| before.at == at).map_or(0, |before| before.twin + 1);
            ids.push(Self { track: track.clone(), at, twin });
        }
        ids
    }

    pub(crate) fn of_track(document: &Document, track: impl Into<TrackId>) -> Vec<Self> {
        let track = track.into();
        Self::all(&track, &track.keys(document))
    }
}

/// The tracks that hold these keys, each once.
pub(crate) fn tracks(ids: &KeySet) -> Vec<&TrackId> {
    let mut tracks: Vec<&TrackId> = ids.iter().map(|id| &id.track).collect();
    tracks.dedup();
    tracks
}

impl KeySelection {
    pub(crate) fn set(&mut self, ids: impl IntoIterator<Item = KeyId>) {
        self.ids = ids.into_iter().collect();
        self.has_focus = true;
    }

    /// Gives the Edit commands back to the nodes.
    pub(crate) fn release(&mut self) {
        *self = Self::default();
    }

    pub(crate) fn select_events(&mut self, events: EventSet) {
        *self = Self { events, has_focus: true, ..Self::default() };
    }

    pub(super) fn forget_missing(&mut self, document: &Document) {
        let present = tracks(&self.ids).into_iter().flat_map(|track| KeyId::of_track(document, track));
        self.ids = present.filter(|id| self.ids.contains(id)).collect();
    }
}
