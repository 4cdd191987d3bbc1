//! A value at a time.

mod cycle;
mod tangent;
mod track;

use serde_json::Value as Json;

use self::tangent::Tangent;
use super::{LiteralError, Type, Value, literal};
use crate::{Curve, Diagnostic, Time, suggest};

const FIELDS: [&str; 4] = ["at", "value", "curve", "tangent"];

/// One key of a `keyframes` node. A node that holds keys has them in a list called `keys`.
#[derive(Clone, Debug)]
pub struct Key {
    at: Time,
    value: Box<Value>,
    /// It shapes the way to the next key, whatever tangents the two have.
    curve: Option<Curve>,
    tangent: Option<Tangent>,
}

impl Key {
    /// Reads a key as a project file writes it, like `{"at": 0.5, "value": 10, "curve": "quad_out"}`.
    pub fn from_json(json: &Json) -> Result<Self, Diagnostic> {
        Ok(literal::read(json)?)
    }

    /// Reads only a key's time, so that a key with a wrong value still has its place among the others.
    pub fn time_in(json: &Json) -> Option<Time> {
        Self::parse_time(json).ok()
    }

    /// A still.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// How the clip moves on to the next key, where no [slopes](Self::slopes) bend it.
    pub fn curve(&self) -> Curve {
        let held = (self.tangent == Some(Tangent::Held)).then_some(Curve::HELD);
        self.curve.or(held).unwrap_or(Curve::LINEAR)
    }

    fn parse_time(json: &Json) -> Result<Time, LiteralError> {
        field(json, "at", |at| Ok(literal::read::<Time>(at)?.not_negative()?))
    }

    pub(super) fn parse(json: &Json) -> Result<Self, LiteralError> {
        let mut fields = json.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(unknown) = fields.find(|field| !FIELDS.contains(&field.as_str())) {
            return Err(LiteralError::UnknownKeyField {
                field: unknown.clone(),
                advice: suggest(unknown, FIELDS),
            });
        }
        let value = field(json, "value", |value| literal::parse(value, Type::MIXABLE))?.into();
        let at = Self::parse_time(json)?;
        let curve = field(json, "curve", |curve| {
            Ok(if curve.is_null() { None } else { Some(literal::read::<String>(curve)?.parse()?) })
        })?;
        let tangent = field(json, "tangent", Tangent::parse)?;
        Ok(Self { at, value, curve, tangent })
    }
}

fn field<T>(
    key: &Json,
    field: &'static str,
    read: impl FnOnce(&Json) -> Result<T, LiteralError>,
) -> Result<T, LiteralError> {
    read(&key[field]).map_err(|cause| LiteralError::KeyField { field, cause: cause.into() })
}
