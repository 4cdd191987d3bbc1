//! Text to a project's JSON, strictly enough that saving again loses nothing.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

use super::{DocumentError, FORMAT, comments};
use crate::json_comments;

pub(super) fn parse(text: &str) -> Result<Map<String, Json>, DocumentError> {
    if text.trim().is_empty() {
        return Err(DocumentError::Shape("the file is empty"));
    }
    let (plain, comments) =
        json_comments::split(text).map_err(|error| DocumentError::Syntax(error.to_string()))?;
    let Unique(json) = serde_json::from_slice(&plain)
        .map_err(|error| DocumentError::Syntax(format!("{error}{}", advice(&error, text))))?;
    let Json::Object(mut root) = json else {
        return Err(DocumentError::Shape("it should be a JSON object, in { }"));
    };
    check_format(&root)?;
    check_sections(&root)?;
    comments::keep(&mut root, comments);
    Ok(root)
}

fn check_format(root: &Map<String, Json>) -> Result<(), DocumentError> {
    let format = root.get("format").and_then(Json::as_f64).filter(|format| format.fract() == 0.0);
    match format.map(|format| format as u64) {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => Err(DocumentError::Newer(newer)),
        _ => Err(DocumentError::Shape("it should hold \"format\": 1")),
    }
}

fn check_sections(root: &Map<String, Json>) -> Result<(), DocumentError> {
    const SECTIONS: [&str; 6] = ["canvas", "nodes", "outputs", "groups", "exports", "layout"];
    if SECTIONS.iter().filter_map(|key| root.get(*key)).all(Json::is_object) {
        return Ok(());
    }
    Err(DocumentError::Shape(
        "`canvas`, `nodes`, `outputs`, `groups`, `exports` and `layout` should be objects, in { }",
    ))
}

/// The likely cause, where serde's own words would not lead to it.
fn advice(error: &serde_json::Error, text: &str) -> &'static str {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let culprit = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark)) {
        "; it holds a merge conflict that has not been resolved"
    } else if error.is_eof() {
        "; the file seems to be cut off"
    } else if error.to_string().starts_with("invalid escape") {
        r"; in a path, write each \ as / or as \\"
    } else if culprit.starts_with(['“', '”', '„', '\'']) {
        "; text needs straight double quotes"
    } else if culprit.starts_with('\u{a0}') {
        "; that is a no-break space"
    } else {
        ""
    }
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
