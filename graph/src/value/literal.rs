//! Values as a project file writes them.

use serde_json::{Value as Json, json};

use super::{FromValue, Type, Value};
use crate::{ColorError, CurveError, Diagnostic, TimeError, anim::Context, path::PathError};

/// How much of a literal of the wrong shape an error repeats.
const MAX_REPEATED_CHARS: usize = 40;

/// Why a literal cannot be read. The message reads on from the name of what holds it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LiteralError {
    #[error("expects a wire, not text; to wire in a node write {}", json!({ "wire": .0 }))]
    TextForWire(String),
    #[error("expects {}, like {example}, not {written}", Type::list(types))]
    Shape { types: Vec<Type>, example: &'static str, written: String },
    #[error("expects {}", Type::list(.0))]
    Unfit(&'static [Type]),
    #[error(transparent)]
    Color(#[from] ColorError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error("is wrong: {0}")]
    Curve(#[from] CurveError),
    #[error("a key has no `{field}`{advice}")]
    UnknownKeyField { field: String, advice: String },
    #[error("a key's `{field}` {cause}")]
    KeyField { field: &'static str, cause: Box<LiteralError> },
}

impl From<LiteralError> for Diagnostic {
    fn from(error: LiteralError) -> Self {
        Self::error(error)
    }
}

/// Reads a literal as the first of `types` that it fits.
pub(crate) fn parse(json: &Json, types: &[Type]) -> Result<Value, LiteralError> {
    let mut first_error = None;
    let is_file = json.as_str().is_some_and(|text| names_file(text, types));
    let candidates = types.iter().filter(|ty| (**ty == Type::File) == is_file);
    for attempt in candidates.filter_map(|ty| (ty.declaration().parse)(json)) {
        match attempt {
            Ok(value) => return Ok(value),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if let Some(text) = json.as_str().filter(|_| types.contains(&Type::Picture) || types == [Type::Pose]) {
        return Err(LiteralError::TextForWire(text.to_owned()));
    }
    Err(first_error.unwrap_or_else(|| LiteralError::Shape {
        types: types.to_vec(),
        example: types.first().map_or("", |ty| ty.declaration().example),
        written: excerpt(json),
    }))
}

pub(crate) fn read<T: FromValue>(json: &Json) -> Result<T, LiteralError> {
    T::from_value(&parse(json, T::TYPES)?, &Context::default()).ok_or(LiteralError::Unfit(T::TYPES))
}

/// The start of a literal, for an error to repeat.
pub(super) fn excerpt(json: &Json) -> String {
    json.to_string().chars().take(MAX_REPEATED_CHARS).collect()
}

/// Where a port takes either path data or a file, only a name that ends in `.svg` is a file.
pub(crate) fn names_file(text: &str, types: &[Type]) -> bool {
    types.contains(&Type::File)
        && (!types.contains(&Type::Path) || text.trim().to_lowercase().ends_with(".svg"))
}
