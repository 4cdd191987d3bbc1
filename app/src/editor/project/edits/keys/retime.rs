//! Moves, scales and reverses keys. Times are the timeline's, and each track turns them into its own.

use flipwire_graph::{Document, Key};
use serde_json::Value as Json;

use super::{
    shape,
    track::{self, Role, set_field, time_on},
};
use crate::editor::project::{
    edits::EditResult,
    key_selection::KeySet,
    sheet::{SAME_SECONDS, Sheet, Track, TrackKey},
};

/// Some keys of a sheet, which must be that of the document that is edited. Each edit returns them as they then are.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    pub(crate) sheet: &'a Sheet,
    pub(crate) ids: &'a KeySet,
}

impl Keys<'_> {
    /// Moves them together, as far as the start of each track allows, or round its loop.
    /// `change` may alter each one besides.
    pub(crate) fn shift(
        self,
        document: &mut Document,
        seconds: f64,
        change: impl Fn(&Track, &mut Json),
    ) -> EditResult<KeySet> {
        let seconds = self.allowed_shift(seconds);
        self.replace(document, |track, keys| {
            let moved = |key: &&TrackKey| {
                let mut moved = shifted(track, key, seconds);
                change(track, &mut moved);
                moved
            };
            keys.iter().map(moved).collect()
        })
    }

    /// As [`shift`](Self::shift), for copies of them.
    pub(crate) fn shift_copies(self, document: &mut Document, seconds: f64) -> EditResult<KeySet> {
        let seconds = self.allowed_shift(seconds);
        let mut copies = KeySet::new();
        for track in self.sheet.tracks_of(self.ids) {
            let mut new: Vec<Json> =
                track.keys_among(self.ids).map(|key| shifted(track, key, seconds)).collect();
            if self.spans_loop(track) {
                track::join_ends(&mut new, |key| key);
            }
            copies.extend(track::insert(document, &track.id, new)?);
        }
        Ok(copies)
    }

    /// Spreads them from the instant `anchor` by a `factor` above 0, and onto frames where no two would then meet.
    pub(crate) fn scale(
        self,
        document: &mut Document,
        anchor: f64,
        factor: f64,
        fps: f64,
    ) -> EditResult<KeySet> {
        let exact = |key: &TrackKey| anchor + (key.seconds - anchor) * factor;
        let snapped = |key: &TrackKey| (exact(key) * fps).round() / fps;
        self.replace(document, |track, keys| {
            let would_meet = |[a, b]: &[&TrackKey; 2]| a.seconds != b.seconds && snapped(a) == snapped(b);
            let is_snapped = factor != 1.0 && !keys.array_windows().any(would_meet);
            let scaled = |key: &&TrackKey| {
                let mut scaled = placed(track, key, if is_snapped { snapped(key) } else { exact(key) });
                shape::stretch_slopes(&mut scaled, factor);
                scaled
            };
            keys.iter().map(scaled).collect()
        })
    }

    /// Plays the motion from the first of them to the last backwards.
    pub(crate) fn reverse(self, document: &mut Document) -> EditResult<KeySet> {
        let [first, last] = self.sheet.extent(self.ids).unwrap_or_default();
        self.replace(document, |track, keys| {
            let mirrored = |(index, key): (usize, &&TrackKey)| {
                let mut mirrored = placed(track, key, first + last - key.seconds);
                shape::stretch_slopes(&mut mirrored, -1.0);
                match keys[..index].last() {
                    Some(before) => shape::leave_backwards(&mut mirrored, &before.json),
                    None => shape::leave_as(&mut mirrored, &keys[keys.len() - 1].json),
                }
                mirrored
            };
            keys.iter().enumerate().rev().map(mirrored).collect()
        })
    }

    /// Stopping each key at its track's start would pile them up there.
    fn allowed_shift(self, wanted: f64) -> f64 {
        let mut allowed = wanted;
        for track in self.sheet.tracks_of(self.ids).filter(|track| track.own_period().is_none()) {
            let start = track.clock.to_timeline(0.0);
            for key in track.keys_among(self.ids) {
                if track.clock.to_local(key.seconds + allowed) < 0.0 {
                    allowed = (start - key.seconds).clamp(allowed.min(0.0), allowed.max(0.0));
                }
            }
        }
        allowed
    }

    /// Whether they include the first and the last key of a loop, which may meet as they go round it.
    fn spans_loop(self, track: &Track) -> bool {
        let [first, .., last] = track.keys.as_slice() else { return false };
        let are_selected = [first, last].iter().all(|key| self.ids.contains(&key.id));
        track.own_period().is_some() && are_selected && first.seconds != last.seconds
    }

    /// `change` gives a key in place of each of a track's own among them.
    fn replace(
        self,
        document: &mut Document,
        change: impl Fn(&Track, &[&TrackKey]) -> Vec<Json>,
    ) -> EditResult<KeySet> {
        let mut selected = KeySet::new();
        for track in self.sheet.tracks_of(self.ids) {
            let mut changed = change(track, &track.keys_among(self.ids).collect::<Vec<_>>()).into_iter();
            let with_role =
                |old: &TrackKey| match self.ids.contains(&old.id).then(|| changed.next()).flatten() {
                    Some(new) if Key::time_in(&new) == Key::time_in(&old.json) => (new, Role::Stays),
                    Some(new) => (new, Role::Lands),
                    None => (old.json.clone(), Role::Untouched),
                };
            let mut keys = track.keys.iter().map(with_role).collect();
            if self.spans_loop(track) {
                track::join_ends(&mut keys, |(key, _)| key);
            }
            selected.extend(track::write(document, &track.id, keys)?);
        }
        Ok(selected)
    }
}

/// The key some seconds of the timeline later. It goes round a loop, and does not fall off its end.
fn shifted(track: &Track, key: &TrackKey, seconds: f64) -> Json {
    let mut json = key.json.clone();
    if seconds.abs() > SAME_SECONDS {
        let local = track.in_loop(track.clock.to_local(key.seconds + seconds));
        set_field(&mut json, "at", Some(time_on(track, local)));
    }
    json
}

/// The key at an instant of the timeline. One that stays where it is keeps its time as it was written.
fn placed(track: &Track, key: &TrackKey, seconds: f64) -> Json {
    let mut json = key.json.clone();
    if (seconds - key.seconds).abs() > SAME_SECONDS {
        set_field(&mut json, "at", Some(time_on(track, track.clock.to_local(seconds))));
    }
    json
}
