//! What a port means to its node, so that an editor needs to know no node by name.

use super::{NodeSpec, Port};
use crate::{Type, suggest};

/// What a port's value does in its node. An editor chooses its handles and drags by this.
///
/// Places are in the space that the node's picture is drawn in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// Nothing that an editor acts on.
    #[default]
    Plain,

    /// A point, which has a handle.
    Position,
    /// Degrees clockwise, with a handle that turns about the node's first position, or else the origin.
    Angle,
    /// The radius of a circle, or the two of an ellipse, round the same point. It has a handle.
    Radius,
    /// The y of a level line, which has a handle.
    Level,
    /// How many times as large the picture is. With a position and an angle, it makes the node one that
    /// [places](NodeSpec::places) its picture.
    Scale,
    /// The point of the picture that lands on the position.
    Pivot,
    /// The width and height of a rectangle.
    BoxSize,
    /// The width and height of an ellipse.
    OvalSize,
    /// A path whose points have handles. The node has an output of type path that gives it.
    Route,
    /// Pictures that are felt and not drawn, so that they need handles of their own.
    Colliders,

    /// How long the clip lasts, unless something wired in lasts longer.
    Duration,
    /// How long one round lasts, while the clip repeats.
    Period,
    /// A number that the clip's length is in proportion to.
    Factor,
    /// A number that the clip's length is in inverse proportion to.
    Rate,
    /// How many whole rounds the clip plays.
    Rounds,
    /// Seconds that are added to the clip's length.
    Wait,
    /// Where in another clip this one begins.
    Start,
    /// Where in another clip this one ends.
    End,

    /// The clip that a bypass passes on.
    Passes,
    /// A clip whose values the node gives unchanged, perhaps at other times. Keys can be set through it.
    Retimed,
    /// The value that the node gives.
    Value,
    /// The value that the node begins with.
    First,
    /// The value that the node ends with.
    Last,
    /// Pictures that the node shows together and does nothing else to.
    Layers,
    /// A picture that the node gives another look, and leaves where it is.
    Restyled,
    /// A toggle that keeps the node's picture from being drawn.
    Hidden,
    /// The width and height of a shape that is neither a rectangle nor an ellipse.
    Size,
    /// The transitions of a state machine.
    Transitions,

    /// The bones of a skeleton.
    Bones,
    /// The name of a bone, which follows when that is renamed.
    Bone,
    /// The keys of each bone's channels.
    Tracks,
    /// The parts of a puppet.
    Parts,
    /// The point in rig space that the tip of the node's bone reaches for.
    Reach,
    /// A toggle that makes the clip repeat for ever, with its duration as the period.
    Repeats,
    /// How long the node's bone takes to catch up, as it swings.
    Lag,
    /// When in its clip something happens. The node leaves the clip as it is.
    Event,
}

/// Why a script or a group cannot give its port a meaning.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MeaningError {
    #[error("`{word}` is not something that a port can mean{advice}")]
    Unknown { word: String, advice: String },
    #[error("only a port that takes {} can mean `{word}`", Type::list(types))]
    WrongType { word: &'static str, types: &'static [Type] },
}

const NUMBER_OR_TIME: &[Type] = &[Type::Time, Type::Number];

/// The meanings that scripts and groups can give their ports, and the types that those suit.
const WORDS: [(&str, Meaning, &[Type]); 10] = [
    ("position", Meaning::Position, &[Type::Vec2]),
    ("angle", Meaning::Angle, &[Type::Number]),
    ("radius", Meaning::Radius, &[Type::Number, Type::Vec2]),
    ("level", Meaning::Level, &[Type::Number]),
    ("duration", Meaning::Duration, NUMBER_OR_TIME),
    ("period", Meaning::Period, NUMBER_OR_TIME),
    ("wait", Meaning::Wait, NUMBER_OR_TIME),
    ("passes", Meaning::Passes, Type::CLIPS),
    ("retimed", Meaning::Retimed, Type::CLIPS),
    ("bone", Meaning::Bone, &[Type::Text]),
];

impl Meaning {
    /// Whether the port has a handle of its own in a viewport.
    pub fn has_handle(self) -> bool {
        matches!(self, Self::Position | Self::Angle | Self::Radius | Self::Level)
    }

    /// What a script or a group calls it, if they can say it.
    pub fn word(self) -> Option<&'static str> {
        WORDS.iter().find(|(_, own, _)| *own == self).map(|(word, ..)| *word)
    }

    /// What a port means if it does not say: one called `duration` is one.
    pub(crate) fn by_name(port: &str) -> Self {
        if port == "duration" { Self::Duration } else { Self::Plain }
    }

    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        WORDS.iter().map(|(word, ..)| *word)
    }
}

impl Port {
    /// As [`means`](Self::means), by the word that a script or a group uses.
    pub(crate) fn means_word(self, word: &str) -> Result<Self, MeaningError> {
        let unknown =
            || MeaningError::Unknown { word: word.to_owned(), advice: suggest(word, Meaning::words()) };
        let &(word, meaning, types) = WORDS.iter().find(|(own, ..)| *own == word).ok_or_else(unknown)?;
        match self.types.iter().any(|ty| types.contains(ty)) {
            true => Ok(self.means(meaning)),
            false => Err(MeaningError::WrongType { word, types }),
        }
    }
}

impl NodeSpec {
    /// The first port with this meaning.
    pub fn port_meaning(&self, meaning: Meaning) -> Option<&Port> {
        self.ports.iter().find(|port| port.meaning == meaning)
    }

    /// Whether it has a position, an angle and a scale, so that an editor's box can set those.
    pub fn places(&self) -> bool {
        [Meaning::Position, Meaning::Angle, Meaning::Scale]
            .iter()
            .all(|meaning| self.port_meaning(*meaning).is_some())
    }
}
