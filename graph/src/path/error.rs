//! Why a text or a list of numbers is no path.

use crate::{
    Diagnostic,
    limits::{self, LimitError},
};

const NOT_SVG: &str = "is not SVG path data, like \"M0 0 L50 20\"";

/// The message reads on from the name of whatever held the path.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum PathError {
    #[error(
        "seems to use decimal commas, which cannot be told from those between numbers; write 1.5 for 1,5"
    )]
    DecimalCommas,
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error(
        "has {0} numbers, but needs eight for each segment: x and y of its start, two handles and its end"
    )]
    NumberCount(usize),
    #[error("{NOT_SVG}: it should start with M")]
    NoFirstMove,
    #[error("{NOT_SVG}: it holds a character that is no part of a command or a number")]
    StrayCharacter,
    /// In kurbo's words.
    #[error("{NOT_SVG}: {0}")]
    Syntax(String),
    #[error("holds no path, or a number that is not finite")]
    EmptyOrNotFinite,
    #[error("is {0}")]
    TooLong(LimitError),
    #[error("reaches past the limit of {} pixels", limits::COORDINATE.max())]
    TooFar,
}

impl From<PathError> for Diagnostic {
    fn from(error: PathError) -> Self {
        Self::error(error)
    }
}
