//! Reads the fields of a record, such as a transition or a bone.

use serde_json::{Map, Value as Json};

use super::{FromValue, LiteralError, literal};
use crate::suggest;

/// A record that has no field but those that it may have.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(&'a Map<String, Json>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum FieldError {
    #[error("there is no field `{field}`{advice}")]
    Unknown { field: String, advice: String },
    #[error("`{field}` {source}")]
    Wrong { field: &'static str, source: LiteralError },
}

impl<'a> Fields<'a> {
    pub(crate) fn new(record: &'a Map<String, Json>, known: &[&str]) -> Result<Self, FieldError> {
        match record.keys().find(|field| !known.contains(&field.as_str())) {
            Some(field) => Err(FieldError::Unknown {
                field: field.clone(),
                advice: suggest(field, known.iter().copied()),
            }),
            None => Ok(Self(record)),
        }
    }

    /// A field that is `null` counts as unset.
    pub(crate) fn json(self, field: &str) -> Option<&'a Json> {
        self.0.get(field).filter(|written| !written.is_null())
    }

    pub(crate) fn get<T: FromValue>(self, field: &'static str) -> Result<Option<T>, FieldError> {
        self.json(field).map(|written| read(field, written)).transpose()
    }

    /// A field that holds a list, or one item alone.
    pub(crate) fn list<T: FromValue>(self, field: &'static str) -> Result<Vec<T>, FieldError> {
        let items = self
            .json(field)
            .map(|written| written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice));
        items.unwrap_or_default().iter().map(|written| read(field, written)).collect()
    }
}

fn read<T: FromValue>(field: &'static str, written: &Json) -> Result<T, FieldError> {
    literal::read(written).map_err(|source| FieldError::Wrong { field, source })
}
