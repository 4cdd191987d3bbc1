//! Bytes to JSON, strictly enough that saving again loses nothing.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

use super::DocumentError;

pub(super) fn parse(text: &str) -> Result<Json, DocumentError> {
    if text.trim().is_empty() {
        return Err(DocumentError::Shape("the file is empty"));
    }
    serde_json::from_str(text).map(|Unique(json)| json).map_err(|error| {
        let advice = if error.is_eof() { "; the file seems to be cut off" } else { "" };
        DocumentError::Syntax(format!("{error}{advice}"))
    })
}

/// JSON in which no object repeats a key. `serde_json` alone would keep the last and drop the rest.
struct Unique(Json);

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueVisitor).map(Self)
    }
}

struct UniqueVisitor;

macro_rules! visit_scalars {
    ($($method:ident($scalar:ty)),*) => {
        $(fn $method<E>(self, value: $scalar) -> Result<Json, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for UniqueVisitor {
    type Value = Json;

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let mut array = Vec::new();
        while let Some(Unique(item)) = items.next_element()? {
            array.push(item);
        }
        Ok(Json::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(de::Error::custom(format!(
                    "`{key}` is repeated; rename or remove the second one,"
                )));
            }
            object.insert(key, entries.next_value::<Unique>()?.0);
        }
        Ok(Json::Object(object))
    }
}
