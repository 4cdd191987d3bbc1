//! The keys of bones, in the node that takes them.

use flipwire_graph::{BonePose, Document, Key, Meaning, Node, Registry, Type, kurbo::Vec2};
use serde_json::{Value as Json, json};

use super::round::{self, Round};
use crate::editor::project::{
    clock::{LocalTime, Now},
    edits::{EditResult, Refusal, keys, pair, stepped},
    meanings::Meanings,
    sheet::SAME_SECONDS,
};

/// The port of every node that [means tracks](Meaning::Tracks).
const PORT: &str = "tracks";

/// One thing about a bone that can be keyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Channel {
    Position,
    Rotation,
    Scale,
    Opacity,
    Depth,
    Frame,
}

impl Channel {
    pub(crate) const ALL: [Self; 6] =
        [Self::Position, Self::Rotation, Self::Scale, Self::Opacity, Self::Depth, Self::Frame];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Opacity => "opacity",
            Self::Depth => "depth",
            Self::Frame => "frame",
        }
    }

    /// Those that its keys may hold, the usual one first.
    pub(crate) fn types(self) -> &'static [Type] {
        match self {
            Self::Position => &[Type::Vec2],
            Self::Scale => &[Type::Vec2, Type::Number],
            Self::Rotation | Self::Opacity | Self::Depth | Self::Frame => &[Type::Number],
        }
    }

    /// Whether each key's value lasts until the next, whatever its curve.
    pub(crate) fn steps(self) -> bool {
        matches!(self, Self::Depth | Self::Frame)
    }

    /// The value of a key that turns `input` into `output`. A number is the `x`.
    pub(crate) fn between(self, input: &BonePose, output: &BonePose) -> Vec2 {
        let ratio = |from: f64, to: f64| if from == 0.0 { 1.0 } else { to / from };
        match self {
            Self::Position => output.position - input.position,
            Self::Rotation => Vec2::splat(output.rotation - input.rotation),
            Self::Scale => {
                Vec2::new(ratio(input.scale.x, output.scale.x), ratio(input.scale.y, output.scale.y))
            }
            Self::Opacity => Vec2::splat(ratio(input.opacity, output.opacity)),
            Self::Depth => Vec2::splat(output.depth),
            Self::Frame => Vec2::splat(output.frame.unwrap_or_default().into()),
        }
    }

    /// As a key holds it.
    pub(crate) fn literal(self, value: Vec2) -> Json {
        match self {
            Self::Position => pair(value, 0.01),
            Self::Scale => pair(value, 0.001),
            Self::Rotation | Self::Opacity | Self::Depth => stepped(value.x, 0.01),
            Self::Frame => stepped(value.x.max(0.0), 1.0),
        }
    }

    /// The value of a key that leaves a bone at rest as it is.
    pub(crate) fn neutral(self) -> Json {
        self.literal(self.between(&BonePose::default(), &BonePose::default()))
    }
}

/// The ports of a new `animate`, beside its pose.
pub(crate) fn new_clip_ports() -> Json {
    json!({ "duration": 1, "loop": true })
}

/// In order.
pub(crate) fn keys_of(animate: Node<'_>, bone: &str, channel: Channel) -> Vec<Json> {
    let written = animate.input(PORT).and_then(|tracks| tracks[bone][channel.name()].as_array());
    let mut keys = written.cloned().unwrap_or_default();
    keys.sort_by_cached_key(Key::time_in);
    keys
}

/// The channels that have keys, by bone.
pub(crate) fn keyed(animate: Node<'_>) -> Vec<(&str, Channel)> {
    let bones = animate.input(PORT).and_then(Json::as_object).into_iter().flatten();
    let all = bones.flat_map(|(bone, channels)| Channel::ALL.map(|channel| (bone, channel, channels)));
    all.filter(|(_, channel, channels)| channels[channel.name()].get(0).is_some())
        .map(|(bone, channel, _)| (bone.as_str(), channel))
        .collect()
}

/// When each of its keys is, in no order.
pub(crate) fn key_times(animate: Node<'_>) -> impl Iterator<Item = f64> {
    let bones = animate.input(PORT).and_then(Json::as_object).into_iter().flat_map(|bones| bones.values());
    let channels = bones.filter_map(Json::as_object).flat_map(|channels| channels.values());
    channels.filter_map(Json::as_array).flatten().map(keys::time)
}

/// A channel with no keys goes, and so does a bone with no channels. A new key past a set length makes that longer.
pub(crate) fn write(
    document: &mut Document,
    animate: &str,
    bone: &str,
    channel: Channel,
    keys: Vec<Json>,
) -> EditResult {
    let node = document.node(animate).ok_or(Refusal::NodeGone)?;
    let old_end = keys_of(node, bone, channel).last().map_or(0.0, keys::time);
    let end = keys.iter().map(keys::time).fold(0.0, f64::max);
    let outgrows = |round: Round| round.is_set && end > round.seconds.max(old_end) + SAME_SECONDS;
    let is_outgrown = Round::of(node).is_some_and(outgrows);
    let mut tracks = node.input(PORT).and_then(Json::as_object).cloned().unwrap_or_default();
    if is_outgrown {
        round::set_seconds(document, animate, Some(end))?;
    }
    let mut channels = tracks.get(bone).and_then(Json::as_object).cloned().unwrap_or_default();
    if keys.is_empty() {
        channels.shift_remove(channel.name());
    } else {
        channels.insert(channel.name().to_owned(), keys.into());
    }
    if channels.is_empty() {
        tracks.shift_remove(bone);
    } else {
        tracks.insert(bone.to_owned(), channels.into());
    }
    Ok(document.set_input(animate, PORT, (!tracks.is_empty()).then(|| tracks.into()))?)
}

/// Where the playhead is for these keys of a loop, given the `time` on its clock. The loop's end is its start, and
/// a later round is the first. Only past the end of the whole clip does time run on.
pub(crate) fn playhead_in_loop<'a>(
    now: &Now,
    mut time: LocalTime,
    period: Option<f64>,
    keys: impl IntoIterator<Item = &'a Json>,
) -> LocalTime {
    if let Some(period) = period.filter(|period| time.seconds > period - SAME_SECONDS) {
        let is_at_end = time.seconds < period + SAME_SECONDS;
        let stays = if is_at_end { now.key_at(keys, time).is_some() } else { now.is_past_round };
        if !stays {
            time.seconds = round::wrapped(time.seconds, period);
        }
    }
    time
}

/// Makes a channel give `value` at the playhead. A channel's first key comes with one at the start that changes nothing.
///
/// A loop stays closed. A key at its end is the one at its start, and a key past the end makes it longer.
pub(crate) fn set_key(
    document: &mut Document,
    registry: &Registry,
    animate: &str,
    (bone, channel): (&str, Channel),
    value: Json,
    now: &Now,
) -> EditResult {
    let node = document.node(animate).filter(|node| registry.has_port_that_means(*node, Meaning::Tracks));
    node.ok_or(Refusal::NodeGone)?;
    put_key(document, animate, (bone, channel), value, now)
}

/// As [`set_key`], in a node that is known to take keys.
pub(crate) fn put_key(
    document: &mut Document,
    animate: &str,
    (bone, channel): (&str, Channel),
    value: Json,
    now: &Now,
) -> EditResult {
    let node = document.node(animate).ok_or(Refusal::NodeGone)?;
    let mut keys = keys_of(node, bone, channel);
    let period = Round::of(node).and_then(Round::period);
    let time = playhead_in_loop(now, now.time_of_new(document, animate), period, &keys);
    let seconds = time.seconds.max(0.0);
    let longer = period.filter(|period| seconds > period + SAME_SECONDS).map(|period| {
        // The way back to the first pose takes as long as it did.
        let last = key_times(node).filter(|at| *at < period - SAME_SECONDS).fold(0.0, f64::max);
        seconds + period - last
    });
    let new_key = |at: Json, value: Json| match channel.steps() {
        true => json!({ "at": at, "value": value }),
        false => json!({ "at": at, "value": value, "tangent": "smooth" }),
    };
    match now.key_at(&keys, time) {
        Some(index) => {
            let ends = [0, keys.len() - 1];
            let is_both_ends =
                ends.contains(&index) && period.is_some_and(|period| shares_ends(&keys, period));
            for index in if is_both_ends { ends } else { [index; 2] } {
                keys::set_field(&mut keys[index], "value", Some(value.clone()));
            }
        }
        None => {
            let at = keys::time_literal(seconds);
            if keys.is_empty() && at != 0 {
                keys.push(new_key(json!(0), channel.neutral()));
            }
            keys.push(new_key(at, value));
            keys.sort_by_cached_key(Key::time_in);
        }
    }
    if longer.is_some() {
        round::set_seconds(document, animate, longer)?;
    }
    write(document, animate, bone, channel, keys)
}

/// Whether a loop has a key at each end, with one value.
pub(super) fn shares_ends(keys: &[Json], period: f64) -> bool {
    matches!(keys, [first, .., last] if first["value"] == last["value"]
        && (keys::time(last) - keys::time(first) - period).abs() < SAME_SECONDS)
}
