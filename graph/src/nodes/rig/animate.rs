//! A whole dope sheet of bones.

use kurbo::Vec2;
use serde_json::{Map, Value as Json};

use super::{POSE, Rigged, pose_port};
use crate::{
    Anim, Category, Diagnostic, Key, Meaning, NodeSpec, Port, Pose, Time, Type, Value,
    anim::{Code, Depends, Kind, Operation},
    diagnostic::OnPort,
    limits,
    nodes::TOGGLE,
    rig::Channel,
    spec::Build,
    suggest,
    value::{LiteralError, literal},
};

const CHANNELS: [(&str, Channel); 6] = [
    ("position", Channel::Position),
    ("rotation", Channel::Rotation),
    ("scale", Channel::Scale),
    ("opacity", Channel::Opacity),
    ("depth", Channel::Depth),
    ("frame", Channel::Frame),
];

/// The keys of one channel of one bone.
struct Track {
    bone: usize,
    channel: Channel,
    /// In order.
    keys: Vec<Key>,
}

/// The message reads on from the bone's name.
#[derive(Debug, thiserror::Error)]
enum TrackError {
    #[error(r#"should hold its channels, like {{"rotation": [{{"at": 0, "value": 10}}]}}"#)]
    NoChannels,
    #[error("has no channel `{name}`{advice}")]
    NoChannel { name: String, advice: String },
    #[error("needs a list of keys for its {0}")]
    NoKeys(&'static str),
    #[error("needs {wanted} in each key of its {channel}")]
    WrongValue { channel: &'static str, wanted: &'static str },
    #[error("has a wrong key in its {channel}: {cause}")]
    Key { channel: &'static str, cause: LiteralError },
}

pub(in crate::nodes) fn animate() -> NodeSpec {
    let tracks = "For each bone, the keys of its `position`, `rotation`, `scale`, `opacity`, `depth` and `frame`, as in \
                  `{\"arm\": {\"rotation\": [{\"at\": 0.5, \"value\": 30}]}}`.";
    let ports = [
        pose_port("The pose to start from. It plays along.").means(Meaning::Passes),
        Port::setting("tracks", &[Type::Record], tracks).means(Meaning::Tracks),
        Port::seconds("duration", "How long it lasts, or one round does. Unset, until its last key.")
            .at_least(0.0)
            .suggesting(1),
        Port::setting("loop", TOGGLE, "Repeats for ever. Each track's last key leads round to its first.")
            .default(false)
            .means(Meaning::Repeats),
    ];
    let doc = "Moves bones through keys. Positions and rotations add to its input's, scales and opacities multiply \
               them, and depths and frames replace them, in steps.";
    NodeSpec::new("animate", Category::Rigs, doc, ports, ("pose", POSE), build).with_keywords(&[
        "walk cycle",
        "dope sheet",
        "keys",
        "character",
        "rig",
        "bones",
    ])
}

fn build(node: &mut Build) -> Result<Anim<Pose>, Diagnostic> {
    let rigged = Rigged::of(node)?;
    let mut tracks =
        read_tracks(&node.records("tracks")?.pop().unwrap_or_default(), &rigged.rest).on("tracks")?;
    let last_key = tracks.iter().filter_map(|track| track.keys.last()).map(Key::at).max();
    let duration = node.optional("duration")?.or(last_key).unwrap_or(Time::ZERO);
    let values = if node.get("loop")? && !duration.is_zero() {
        if let Some(late) = tracks.iter().find(|track| track.keys.iter().any(|key| key.at() > duration)) {
            let name = &rigged.rest.bones()[late.bone].name;
            node.warn(
                "duration",
                format!("`{name}` has keys past the loop's end at {duration} s, which never play"),
            );
        }
        tracks.iter_mut().for_each(|track| track.keys.retain(|key| key.at() <= duration));
        tracks.retain(|track| !track.keys.is_empty());
        looping(&tracks, duration)
    } else {
        once(&tracks, duration)
    };
    let targets: Vec<_> = tracks.iter().map(|track| (track.bone, track.channel)).collect();
    let values = values.on("tracks")?;
    let animated = rigged.clip.zip(&values, move |mut pose, values| {
        let locals = pose.locals_mut();
        targets.iter().zip(values).for_each(|((bone, channel), value)| locals[*bone].apply(*channel, value));
        pose
    });
    Ok(animated.played_as(|| adjusting(&rigged.clip, &tracks, &values)))
}

/// What an `animate` does, for a game's player.
fn adjusting(pose: &Anim<Pose>, tracks: &[Track], values: &Anim<Vec<Vec2>>) -> Operation {
    if tracks.is_empty() {
        return pose.into();
    }
    let sizes: Vec<usize> = tracks.iter().map(|track| track.channel.places(0).count()).collect();
    let numbers = values.map(move |values| {
        values
            .iter()
            .zip(&sizes)
            .flat_map(|(value, size)| [value.x, value.y].into_iter().take(*size))
            .collect()
    });
    let places = tracks.iter().flat_map(|track| track.channel.places(track.bone));
    Operation::new(Code::Adjust, [pose.into(), Kind::Numbers(numbers).into()], places)
}

/// The value of each track.
fn once(tracks: &[Track], duration: Time) -> Result<Anim<Vec<Vec2>>, Diagnostic> {
    let all = together(tracks.iter().map(|track| Key::through_points(&track.keys)))?;
    Ok(match all.length().finite().filter(|end| *end <= duration) {
        Some(end) => all.hold(duration.minus(end)?)?,
        None => all.trim(Time::ZERO, duration)?,
    })
}

fn looping(tracks: &[Track], period: Time) -> Result<Anim<Vec<Vec2>>, Diagnostic> {
    let rounds = |track: &Track| match track.keys.as_slice() {
        // One key holds still, and should not make the clip count as moving.
        [only] => Key::through_points(std::slice::from_ref(only)),
        keys => Key::through_points(&Key::between_rounds(keys, period)?),
    };
    Ok(together(tracks.iter().map(rounds))?.trim(period, period.times(2_u32)?)?.looped())
}

fn together(
    clips: impl Iterator<Item = Result<Anim<Vec2>, Diagnostic>>,
) -> Result<Anim<Vec<Vec2>>, Diagnostic> {
    let clips = clips.collect::<Result<Vec<_>, _>>()?;
    Ok(Anim::gather(&clips, Vec::with_capacity, Depends::NOTHING, |_, _| true, |values| values))
}

/// Those that have keys.
fn read_tracks(written: &Map<String, Json>, rest: &Pose) -> Result<Vec<Track>, Diagnostic> {
    let lists = written.values().filter_map(Json::as_object).flat_map(Map::values).filter_map(Json::as_array);
    limits::RIG_KEYS.check(lists.map(Vec::len).sum::<usize>())?;
    let mut tracks = Vec::new();
    for (name, channels) in written {
        let bone = rest.skeleton().find(name)?;
        let blame = |error: TrackError| format!("`{name}` {error}");
        for (channel, keys) in channels.as_object().ok_or(TrackError::NoChannels).map_err(blame)? {
            tracks.push(read_track(bone, channel, keys).map_err(blame)?);
        }
    }
    tracks.retain(|track| !track.keys.is_empty());
    Ok(tracks)
}

fn read_track(bone: usize, name: &str, written: &Json) -> Result<Track, TrackError> {
    let unknown = || TrackError::NoChannel {
        name: name.to_owned(),
        advice: suggest(name, CHANNELS.map(|(name, _)| name)),
    };
    let (name, channel) = CHANNELS.into_iter().find(|(own, _)| *own == name).ok_or_else(unknown)?;
    let read = |written: &Json| {
        let key: Key = literal::read(written).map_err(|cause| TrackError::Key { channel: name, cause })?;
        check_value(channel, key.value())
            .map_err(|wanted| TrackError::WrongValue { channel: name, wanted })?;
        Ok(if matches!(channel, Channel::Depth | Channel::Frame) { key.held() } else { key })
    };
    let written = written.as_array().ok_or(TrackError::NoKeys(name))?;
    let mut keys = written.iter().map(read).collect::<Result<Vec<_>, TrackError>>()?;
    keys.sort_by_key(Key::at);
    Ok(Track { bone, channel, keys })
}

/// The error says what the channel takes.
fn check_value(channel: Channel, value: &Value) -> Result<(), &'static str> {
    let number = if let Value::Number(clip) = value { clip.constant().copied() } else { None };
    let (fits, wanted) = match channel {
        Channel::Position => (value.ty() == Type::Vec2, "a vec2"),
        Channel::Scale => (value.ty() != Type::Color, "a number or vec2"),
        Channel::Rotation | Channel::Opacity | Channel::Depth => (number.is_some(), "a number"),
        Channel::Frame => {
            (number.is_some_and(|frame| frame >= 0.0 && frame.fract() == 0.0), "a whole number from 0")
        }
    };
    fits.then_some(()).ok_or(wanted)
}
