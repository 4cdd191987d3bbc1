//! The types whose values never change with time.

use serde_json::json;

use super::{ClipValue, Declaration, Type, schema_named};
use crate::{Key, Time, Value};

const VIOLET: [u8; 3] = [0xb6, 0x9c, 0xf2];

pub(super) const TEXT: Declaration = Declaration {
    name: "text",
    label: "text",
    color: VIOLET,
    example: "\"text\"",
    parse: |json| Some(Ok(Value::Text(json.as_str()?.to_owned()))),
    schema: || Some(json!({ "type": "string" })),
    stands_in_for: &[Type::File, Type::Path],
};

pub(super) const TOGGLE: Declaration = Declaration {
    name: "toggle",
    label: "toggle",
    color: VIOLET,
    example: "true",
    parse: |json| Some(Ok(Value::Toggle(json.as_bool()?))),
    schema: || Some(json!({ "type": "boolean" })),
    stands_in_for: &[],
};

pub(super) const TIME: Declaration = Declaration {
    name: "time",
    label: "time",
    color: f64::DECLARATION.color,
    example: "0.5 or \"1/30\"",
    parse: |json| {
        let time = match json.as_str() {
            Some(text) => text.parse(),
            None => Time::from_seconds(json.as_f64()?),
        };
        Some(time.map(Value::Time).map_err(Into::into))
    },
    schema: || schema_named("time"),
    stands_in_for: &[Type::Number],
};

pub(super) const FILE: Declaration = Declaration {
    name: "file",
    label: "file",
    color: VIOLET,
    example: "\"art/hero.png\"",
    parse: |json| Some(Ok(Value::File(json.as_str()?.to_owned()))),
    schema: || Some(json!({ "type": "string" })),
    stands_in_for: &[Type::Text],
};

pub(super) const KEY: Declaration = Declaration {
    name: "key",
    label: "key",
    color: VIOLET,
    example: r#"{"at": 0.5, "value": 10}"#,
    parse: |json| json.is_object().then(|| Key::parse(json).map(Value::Key)),
    schema: || schema_named("key"),
    stands_in_for: &[],
};

pub(super) const RECORD: Declaration = Declaration {
    name: "record",
    label: "set of fields",
    color: VIOLET,
    example: r#"{"name": "value"}"#,
    parse: |json| Some(Ok(Value::Record(json.as_object()?.clone()))),
    schema: || Some(json!({ "type": "object" })),
    stands_in_for: &[],
};
