//! The standard form of a project file: one value to a line.

use std::fmt::{self, Write};

use serde_json::{Map, Value as Json};

pub(super) fn write_object(out: &mut impl Write, object: &Map<String, Json>, depth: usize) -> fmt::Result {
    write_block(out, ['{', '}'], object.iter().map(|(key, value)| (Some(key), value)), depth)
}

fn write_value(out: &mut impl Write, value: &Json, depth: usize) -> fmt::Result {
    match value {
        Json::Array(items) if items.iter().all(is_scalar) => {
            write!(out, "[{}]", items.iter().map(Json::to_string).collect::<Vec<_>>().join(", "))
        }
        Json::Array(items) => write_block(out, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Json::Object(object) => match (object.len(), object.get("wire")) {
            (0, _) => out.write_str("{}"),
            (1, Some(target @ Json::String(_))) => write!(out, "{{ \"wire\": {target} }}"),
            _ => write_object(out, object, depth),
        },
        scalar => write!(out, "{scalar}"),
    }
}

fn write_block<'a>(
    out: &mut impl Write,
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'a String>, &'a Json)>,
    depth: usize,
) -> fmt::Result {
    let indent = "  ".repeat(depth);
    out.write_char(open)?;
    for (index, (key, value)) in entries.enumerate() {
        write!(out, "{}\n{indent}  ", if index == 0 { "" } else { "," })?;
        if let Some(key) = key {
            write!(out, "{}: ", Json::from(key.as_str()))?;
        }
        write_value(out, value, depth + 1)?;
    }
    write!(out, "\n{indent}{close}")
}

fn is_scalar(value: &Json) -> bool {
    !value.is_array() && !value.is_object()
}
