//! Keys whole poses: at the playhead, and at the end of a loop.

use flipwire_graph::{Document, Meaning, Registry};

use super::{
    Now, animate, split, time,
    track::{self, set_field, time_on},
    unkeyed_value,
};
use crate::editor::project::{
    edits::{EditResult, Refusal},
    key_selection::{KeyId, KeySet},
    meanings::Meanings,
    rig::tracks,
    sheet::{SAME_SECONDS, Sheet, Track},
};

/// What the first key of a picture keys.
const PLACEMENT: [Meaning; 3] = [Meaning::Position, Meaning::Angle, Meaning::Scale];

/// Adds a key at one of the track's own instants, which leaves its motion as it is.
pub(crate) fn key_at(document: &mut Document, track: &Track, seconds: f64) -> EditResult<KeyId> {
    let seconds = track.in_loop(seconds);
    let at = time_on(track, seconds);
    if let Some(there) = track.keys.iter().rfind(|key| key.json["at"] == at) {
        return Ok(there.id.clone());
    }
    let value = track.value_at(seconds).ok_or_else(|| Refusal::ComesThrough(track.id.node.clone()))?;
    let index = split(document, &track.id, seconds.max(0.0), value)?;
    KeyId::of_track(document, &track.id).into_iter().nth(index).ok_or(Refusal::KeyGone)
}

/// Gives a track a key at the playhead, unless it has one.
pub(crate) fn key_now(document: &mut Document, track: &Track, now: &Now) -> EditResult {
    let time = track.playhead(now);
    if document.node(&track.id.node).is_none() || now.key_at(&track.id.keys(document), time).is_some() {
        return Ok(());
    }
    let is_past_loop = track.period().is_some_and(|period| time.seconds > period);
    match &track.id.channel {
        Some((bone, channel)) if is_past_loop => {
            let value = track.value_now(now).ok_or_else(|| Refusal::ComesThrough(track.id.node.clone()))?;
            tracks::put_key(document, &track.id.node, (bone, *channel), value, now)
        }
        _ => key_at(document, track, time.seconds.max(0.0)).map(drop),
    }
}

/// The tracks that are the node, or move it or the part that it is the art of.
pub(crate) fn tracks_of<'a>(sheet: &'a Sheet, id: &'a str) -> impl Iterator<Item = &'a Track> {
    let is_its_art = move |track: &Track| track.bone.is_none() && track.part == id;
    sheet
        .tracks
        .iter()
        .filter(move |track| track.id.node == id || track.target.node == id || is_its_art(track))
}

/// Keys where a transform puts its picture.
pub(crate) fn key_placement(document: &mut Document, registry: &Registry, id: &str, now: &Now) -> EditResult {
    let node = document.node(id).ok_or(Refusal::NodeGone)?;
    let ports = PLACEMENT.into_iter().filter_map(|meaning| registry.spec_of(node)?.port_meaning(meaning));
    let values: Vec<_> = ports.filter_map(|port| Some((&port.name, unkeyed_value(node, port)?))).collect();
    values.into_iter().try_for_each(|(port, value)| animate(document, id, port, value, now))
}

/// Whether a track ends on another value than it begins with. In a loop, the last key leads round to the first if it
/// has the time to.
pub(crate) fn is_open(track: &Track) -> bool {
    let Some((first, last)) = track.keys.first().zip(track.keys.last()) else { return false };
    let span = time(&last.json) - time(&first.json);
    first.json["value"] != last.json["value"]
        && track.period().is_none_or(|period| span > period - SAME_SECONDS)
}

/// Where on the timeline these tracks can come back to their first pose. That is `end`, unless that leaves too little
/// time and the clip can grow: then the way back takes as long as the last move did.
///
/// A firm end was chosen, by the playhead or by other keys, and gives way only if a pose lies there already.
pub(crate) fn closing_time(tracks: &[&Track], end: f64, is_firm: bool) -> f64 {
    let times = || tracks.iter().flat_map(|track| &track.keys).map(|key| key.seconds);
    let last = times().fold(0.0, f64::max);
    let last_move = last - times().filter(|seconds| *seconds < last - SAME_SECONDS).fold(0.0, f64::max);
    let least_room = if is_firm { SAME_SECONDS } else { last_move / 2.0 };
    if end - last > least_room || tracks.iter().any(|track| track.is_cut) { end } else { last + last_move }
}

/// Copies each track's first key to an instant of the timeline, and returns the copies.
pub(crate) fn close(document: &mut Document, tracks: &[&Track], seconds: f64) -> EditResult<KeySet> {
    let mut copies = KeySet::new();
    for (track, first) in tracks.iter().filter_map(|track| Some((track, track.keys.first()?))) {
        let mut copy = first.json.clone();
        set_field(&mut copy, "at", Some(time_on(track, track.clock.to_local(seconds))));
        copies.extend(track::insert(document, &track.id, vec![copy])?);
    }
    Ok(copies)
}
