//! A value at a time.

use serde_json::Value as Json;

use super::{Type, Value, literal};
use crate::{Curve, Time, suggest};

/// One key of a `keyframes` node.
#[derive(Clone, Debug)]
pub struct Key {
    pub(crate) at: Time,
    pub(crate) value: Box<Value>,
    pub(crate) curve: Curve,
}

impl Key {
    pub(super) fn parse(json: &Json) -> Result<Self, String> {
        const FIELDS: [&str; 3] = ["at", "value", "curve"];
        let mut fields = json.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(unknown) = fields.find(|field| !FIELDS.contains(&field.as_str())) {
            return Err(format!("a key has no `{unknown}`{}", suggest(unknown, FIELDS)));
        }
        let of = |field: &'static str| move |error: String| format!("a key's `{field}` {error}");
        let at = literal::read::<Time>(&json["at"])
            .and_then(|at| at.not_negative().map_err(|error| error.to_string()));
        let curve = match &json["curve"] {
            Json::Null => Ok(Curve::LINEAR),
            curve => literal::read::<String>(curve)
                .and_then(|text| text.parse().map_err(|error| format!("is wrong: {error}"))),
        };
        let value = literal::parse(&json["value"], Type::MIXABLE).map_err(of("value"))?.into();
        Ok(Self { at: at.map_err(of("at"))?, value, curve: curve.map_err(of("curve"))? })
    }
}
