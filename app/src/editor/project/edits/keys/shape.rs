//! How a value passes through a key and goes on to the next: its tangent and its curve.

use flipwire_graph::{Curve, Document, Key, kurbo::Vec2};
use serde_json::{Value as Json, json};

use super::{time, track::set_field};
use crate::editor::project::{
    edits::{EditResult, Refusal, pair, stepped, vec2_of},
    key_selection::{self, KeyId, KeySet},
    track_id::TrackId,
};

const SMOOTH: &str = "smooth";
const HELD: &str = "held";
const SLOPE_STEP: f64 = 0.001;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Linear,
    /// One slope through the key.
    Smooth,
    /// A slope for each side.
    Broken,
    Held,
    /// An easing curve to the next key.
    Curve(String),
}

impl Shape {
    /// All but the curves.
    pub(crate) const TANGENTS: [Self; 4] = [Self::Smooth, Self::Broken, Self::Held, Self::Linear];

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Linear => "Linear",
            Self::Smooth => "Smooth",
            Self::Broken => "Broken",
            Self::Held => "Held",
            Self::Curve(name) => name,
        }
    }

    pub(crate) fn of(key: &Json) -> Self {
        match (key["curve"].as_str(), &key["tangent"]) {
            (Some("steps(1)"), _) => Self::Held,
            (Some("linear"), _) | (None, Json::Null) => Self::Linear,
            (Some(curve), _) => Self::Curve(curve.to_owned()),
            (None, held) if held == HELD => Self::Held,
            (None, Json::Object(_)) => Self::Broken,
            (None, _) => Self::Smooth,
        }
    }
}

pub(super) fn is_stepped(key: &Json) -> bool {
    key["curve"].as_str().map_or(key["tangent"] == HELD, |name| name.starts_with("steps"))
}

/// Gives a new key the manner of the one before it. Slopes that were set by hand suit only their own key.
pub(super) fn carry_on(before: &Json, key: &mut Json) {
    let tangent = before.get("tangent").map(|tangent| if tangent == HELD { HELD } else { SMOOTH });
    set_field(key, "curve", before.get("curve").cloned());
    set_field(key, "tangent", tangent.map(Json::from));
}

pub(crate) fn set(document: &mut Document, ids: &KeySet, shape: &Shape) -> EditResult {
    for track in key_selection::tracks(ids) {
        let mut keys = track.keys(document);
        let read: Option<Vec<Key>> = keys.iter().map(|key| Key::from_json(key).ok()).collect();
        for (index, _) in KeyId::all(track, &keys).iter().enumerate().filter(|(_, id)| ids.contains(id)) {
            let key = &mut keys[index];
            match shape {
                Shape::Linear | Shape::Held => {
                    set_field(key, "curve", None);
                    set_field(key, "tangent", (*shape == Shape::Held).then(|| HELD.into()));
                }
                Shape::Curve(name) => {
                    // Any other tangent still shapes the way in.
                    set_field(key, "tangent", key.get("tangent").filter(|old| *old != HELD).cloned());
                    set_field(key, "curve", Some(name.as_str().into()));
                }
                Shape::Smooth => give_tangent(&mut keys, index, SMOOTH.into()),
                Shape::Broken => {
                    let slopes = present_slopes(&keys, read.as_deref().unwrap_or_default(), index);
                    let tangent = tangent_literal(&keys[index], slopes, true);
                    give_tangent(&mut keys, index, tangent);
                }
            }
        }
        track.write(document, keys)?;
    }
    Ok(())
}

/// Sets the slopes with which the value arrives at a key and leaves it. Unless they `are_broken`, they are equal.
pub(crate) fn set_slopes(
    document: &mut Document,
    track: &TrackId,
    index: usize,
    slopes: [Vec2; 2],
    are_broken: bool,
) -> EditResult {
    let mut keys = track.keys(document);
    let key = keys.get_mut(index).ok_or(Refusal::KeyGone)?;
    set_field(key, "tangent", Some(tangent_literal(key, slopes, are_broken)));
    track.write(document, keys)
}

/// Changes a key's slopes to suit a time that runs `factor` times as long, and backwards if that is negative.
pub(crate) fn stretch_slopes(key: &mut Json, factor: f64) {
    change_slopes(key, factor < 0.0, |slope| slope / factor);
}

/// Changes the slopes that were set by hand. If it `turns_round`, they change sides too.
pub(crate) fn change_slopes(key: &mut Json, turns_round: bool, change: impl Fn(Vec2) -> Vec2) {
    let tangent = &key["tangent"];
    let are_broken = tangent.is_object();
    let slope = |side: &str| vec2_of(if are_broken { &tangent[side] } else { tangent });
    let sides = if turns_round { ["out", "in"] } else { ["in", "out"] };
    if let [Some(arriving), Some(leaving)] = sides.map(slope) {
        let tangent = tangent_literal(key, [arriving, leaving].map(change), are_broken);
        set_field(key, "tangent", Some(tangent));
    }
}

/// Makes `key` go on to the next by the way that once led from `other` to it.
pub(super) fn leave_backwards(key: &mut Json, other: &Json) {
    let reversed = |name: &Json| Some(name.as_str()?.parse::<Curve>().ok()?.reversed().to_string().into());
    leave_as(key, other);
    set_field(key, "curve", other.get("curve").map(|name| reversed(name).unwrap_or_else(|| name.clone())));
}

/// Makes `key` go on to the next as `other` does.
pub(super) fn leave_as(key: &mut Json, other: &Json) {
    let own = key.get("tangent").filter(|own| *own != HELD);
    set_field(key, "tangent", other.get("tangent").filter(|other| *other == HELD).or(own).cloned());
    set_field(key, "curve", other.get("curve").cloned());
}

/// A curve on either side would hide the tangent, and so goes. Steps that lead up to the key stay.
fn give_tangent(keys: &mut [Json], index: usize, tangent: Json) {
    if let Some(before) = keys[..index].last_mut().filter(|before| !is_stepped(before)) {
        set_field(before, "curve", None);
    }
    set_field(&mut keys[index], "curve", None);
    set_field(&mut keys[index], "tangent", Some(tangent));
}

/// A key's own slopes, and on a side that has none, that of the line to its neighbour.
fn present_slopes(keys: &[Json], read: &[Key], index: usize) -> [Vec2; 2] {
    let line = |first: usize| {
        let [from, to] = keys.get(first..)?.first_chunk()?;
        let slope = (vec2_of(&to["value"])? - vec2_of(&from["value"])?) / (time(to) - time(from));
        slope.is_finite().then_some(slope)
    };
    let [arriving, leaving] = Key::slopes(read, index);
    [arriving.or_else(|| line(index.checked_sub(1)?)), leaving.or_else(|| line(index))]
        .map(Option::unwrap_or_default)
}

fn tangent_literal(key: &Json, slopes: [Vec2; 2], are_broken: bool) -> Json {
    let [arriving, leaving] = slopes.map(|slope| {
        let is_pair = key["value"].is_array() || slope.x != slope.y;
        if is_pair { pair(slope, SLOPE_STEP) } else { stepped(slope.x, SLOPE_STEP) }
    });
    if are_broken { json!({ "in": arriving, "out": leaving }) } else { leaving }
}
