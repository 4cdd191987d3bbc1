//! Writes a track's keys back after an edit of several.

use std::collections::BTreeSet;

use flipwire_graph::{Document, Key};
use serde_json::Value as Json;

use super::{time, time_literal};
use crate::editor::project::{
    edits::{EditResult, redirect, set_or_remove},
    key_selection::{self, KeyId, KeySet},
    sheet::{SAME_SECONDS, Track},
    track_id::TrackId,
};

/// What an edit has done with a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Untouched,
    /// It is selected, and has its old time. Keys that already share a time are a deliberate cut.
    Stays,
    /// It is selected, and replaces any untouched key at its new time.
    Lands,
}

/// Gives a track these keys, and returns those that are selected.
pub(super) fn write(
    document: &mut Document,
    track: &TrackId,
    mut keys: Vec<(Json, Role)>,
) -> EditResult<Vec<KeyId>> {
    let landed = keys.iter().filter(|(_, role)| *role == Role::Lands);
    let taken: BTreeSet<_> = landed.map(|(key, _)| Key::time_in(key)).collect();
    keys.retain(|(key, role)| *role != Role::Untouched || !taken.contains(&Key::time_in(key)));
    keys.sort_by_cached_key(|(key, _)| Key::time_in(key));
    let (keys, roles): (Vec<Json>, Vec<Role>) = keys.into_iter().unzip();
    let ids = KeyId::all(track, &keys).into_iter().zip(roles);
    let selected = ids.filter(|(_, role)| *role != Role::Untouched).map(|(id, _)| id).collect();
    track.write(document, keys)?;
    Ok(selected)
}

/// Adds keys to a track, in place of any at the same times, and returns them.
pub(super) fn insert(document: &mut Document, track: &TrackId, new: Vec<Json>) -> EditResult<Vec<KeyId>> {
    let old = track.keys(document).into_iter().map(|key| (key, Role::Untouched));
    write(document, track, old.chain(new.into_iter().map(|key| (key, Role::Lands))).collect())
}

/// Mends keys that were at different times, and have gone round a loop. Where the last has met the first, they are one
/// key if they have one value. Otherwise they are the two sides of a jump, as in a whole turn, and the last comes first.
pub(super) fn join_ends<T>(keys: &mut Vec<T>, json: impl Fn(&T) -> &Json) {
    let [first, .., last] = keys.as_slice() else { return };
    if Key::time_in(json(first)) != Key::time_in(json(last)) {
        return;
    }
    if json(first)["value"] == json(last)["value"] {
        keys.pop();
    } else {
        keys.rotate_right(1);
    }
}

/// A track that loses all its keys goes too, and leaves its first value in each port that it drove.
pub(crate) fn delete(document: &mut Document, ids: &KeySet) -> EditResult {
    for track in key_selection::tracks(ids) {
        let keys = track.keys(document);
        let kept = keys.iter().zip(KeyId::all(track, &keys)).filter(|(_, id)| !ids.contains(id));
        let kept: Vec<Json> = kept.map(|(key, _)| key.clone()).collect();
        if kept.is_empty() && track.channel.is_none() {
            let value = keys.first().and_then(|key| key.get("value"));
            redirect(document, |source| (source.node == track.node).then(|| value.cloned()));
            document.remove_node(&track.node);
        } else {
            track.write(document, kept)?;
        }
    }
    Ok(())
}

/// One of a track's own instants as a literal. If a key lies there but for rounding, it is that key's.
pub(super) fn time_on(track: &Track, seconds: f64) -> Json {
    let next = track.keys.partition_point(|key| time(&key.json) < seconds - SAME_SECONDS);
    let there = track.keys.get(next).filter(|key| time(&key.json) <= seconds + SAME_SECONDS);
    there.and_then(|key| key.json.get("at").cloned()).unwrap_or_else(|| time_literal(seconds))
}

/// Sets or removes a field of a key. Anything else that a file has among its keys is left as it is.
pub(crate) fn set_field(key: &mut Json, field: &str, value: Option<Json>) {
    if let Some(fields) = key.as_object_mut() {
        set_or_remove(fields, field, value);
    }
}
