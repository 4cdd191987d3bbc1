//! The keys of bones, in the node that takes them.

use flipwire_graph::{BonePose, Document, Key, Meaning, Node, Registry, kurbo::Vec2};
use serde_json::{Value as Json, json};

use crate::editor::project::{
    clock::Now,
    edits::{EditResult, Refusal, keys, pair, stepped},
    meanings::Meanings,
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

/// A channel with no keys goes, and so does a bone with no channels.
pub(crate) fn write(
    document: &mut Document,
    animate: &str,
    bone: &str,
    channel: Channel,
    keys: Vec<Json>,
) -> EditResult {
    let node = document.node(animate).ok_or(Refusal::NodeGone)?;
    let mut tracks = node.input(PORT).and_then(Json::as_object).cloned().unwrap_or_default();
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

/// Makes a channel give `value` at the playhead. A channel's first key comes with one at the start that changes nothing.
pub(crate) fn set_key(
    document: &mut Document,
    registry: &Registry,
    animate: &str,
    (bone, channel): (&str, Channel),
    value: Json,
    now: &Now,
) -> EditResult {
    let node = document.node(animate).filter(|node| registry.has_port_that_means(*node, Meaning::Tracks));
    let mut keys = keys_of(node.ok_or(Refusal::NodeGone)?, bone, channel);
    let new_key = |at: Json, value: Json| match channel.steps() {
        true => json!({ "at": at, "value": value }),
        false => json!({ "at": at, "value": value, "tangent": "smooth" }),
    };
    match now.key_among(animate, &keys) {
        Some(index) => keys[index]["value"] = value,
        None => {
            let at = keys::time_literal(now.at(animate));
            if keys.is_empty() && at != 0 {
                keys.push(new_key(json!(0), channel.neutral()));
            }
            keys.push(new_key(at, value));
            keys.sort_by_cached_key(Key::time_in);
        }
    }
    write(document, animate, bone, channel, keys)
}
