//! What the editor's gestures do to a document. Nothing here knows of widgets.

pub(crate) mod adding;
pub(crate) mod animators;
pub(crate) mod clipboard;
pub(crate) mod clips;
pub(crate) mod comments;
pub(crate) mod controls;
pub(crate) mod copies;
pub(crate) mod duplicate;
pub(crate) mod duration;
pub(crate) mod fit;
pub(crate) mod fixes;
pub(crate) mod groups;
pub(crate) mod keys;
pub(crate) mod life;
pub(crate) mod nodes;
mod refusal;
pub(crate) mod seeds;
pub(crate) mod splice;
pub(crate) mod takes;
pub(crate) mod values;
pub(crate) mod wiring;

use flipwire_graph::{Document, Time, Wire, kurbo::Vec2};
use serde_json::{Map, Value as Json, json};

pub(crate) use self::refusal::Refusal;

pub(crate) type EditResult<T = ()> = Result<T, Refusal>;

/// A number as a person would write it: 3 and not 3.0, with no noise digits.
pub(crate) fn tidy(number: f64) -> Json {
    let rounded: f64 = format!("{number:.11e}").parse().unwrap_or(number);
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { json!(rounded as i64) } else { json!(rounded) }
}

/// To the nearest multiple of `step`.
pub(crate) fn stepped(number: f64, step: f64) -> Json {
    tidy((number / step).round() * step)
}

pub(crate) fn pair(vec2: Vec2, step: f64) -> Json {
    json!([stepped(vec2.x, step), stepped(vec2.y, step)])
}

/// A decimal if a short one is exact, and else a fraction.
pub(crate) fn exact(seconds: f64) -> Json {
    let fraction =
        Time::from_seconds(seconds).ok().map(|time| time.to_string()).filter(|text| text.contains('/'));
    fraction.filter(|text| text.len() < 12).map_or_else(|| stepped(seconds, 1e-6), Json::from)
}

pub(crate) fn seconds_of(literal: &Json) -> Option<f64> {
    literal.as_f64().or_else(|| Some(literal.as_str()?.parse::<Time>().ok()?.seconds()))
}

/// A number stands for both components.
pub(crate) fn vec2_of(literal: &Json) -> Option<Vec2> {
    literal
        .as_f64()
        .map(Vec2::splat)
        .or_else(|| Some(Vec2::new(literal.get(0)?.as_f64()?, literal.get(1)?.as_f64()?)))
}

/// `wanted`, with a number after it if need be.
pub(super) fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The top left corner of the cards at these places.
fn top_left(places: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    places.fold([f64::INFINITY; 2], |[left, top], [x, y]| [left.min(x), top.min(y)])
}

/// `None` removes the field. The others keep their order.
pub(super) fn set_or_remove(fields: &mut Map<String, Json>, field: &str, value: Option<Json>) {
    match value {
        Some(value) => fields.insert(field.to_owned(), value),
        None => fields.shift_remove(field),
    };
}

/// One entry of a section, as it is written.
pub(super) fn entry<'a>(document: &'a Document, section: &str, key: &str) -> Option<&'a Json> {
    document.entries(section).find(|(own, _)| *own == key).map(|(_, json)| json)
}

/// Replaces each wire in a node's ports by what `change` gives. `None` pulls it out.
pub(super) fn map_wires(node: &mut Json, mut change: impl FnMut(&str, Wire<'_>) -> Option<Json>) {
    let Some(inputs) = node.get_mut("in").and_then(Json::as_object_mut) else { return };
    inputs.retain(|port, input| {
        let mut keeps = |item: &mut Json| match Wire::from_json(item).map(|wire| change(port, wire)) {
            Some(new) => new.map(|new| *item = new).is_some(),
            None => true,
        };
        match input {
            Json::Array(items) => {
                let was_empty = items.is_empty();
                items.retain_mut(keeps);
                was_empty || !items.is_empty()
            }
            single => keeps(single),
        }
    });
}

/// Gives every wire and output for which `change` has one a new source. `Some(None)` pulls it out.
fn redirect(document: &mut Document, change: impl Fn(Wire<'_>) -> Option<Option<Json>>) {
    let affected = document.nodes().filter(|node| node.wires().any(|(_, wire)| change(wire).is_some()));
    for (id, mut json) in affected.map(|node| (node.id().to_owned(), node.json().clone())).collect::<Vec<_>>()
    {
        map_wires(&mut json, |_, wire| change(wire).unwrap_or(Some(wire.to_json())));
        document.set_entry("nodes", &id, Some(json));
    }
    let outputs = document.outputs().filter_map(|(name, wire)| Some((name.to_owned(), change(wire?)?)));
    for (name, source) in outputs.collect::<Vec<_>>() {
        document.set_output(&name, source.as_ref().and_then(Wire::from_json));
    }
}

/// Sets a key of a node that is not a port, such as `note`.
pub(crate) fn set_field(document: &mut Document, section: &str, id: &str, key: &str, value: Option<Json>) {
    let Some(mut fields) = entry(document, section, id).and_then(Json::as_object).cloned() else { return };
    set_or_remove(&mut fields, key, value);
    document.set_entry(section, id, Some(fields.into()));
}

/// Renames an entry of a section, and keeps its place.
pub(crate) fn rename_entry(document: &mut Document, section: &str, name: &str, new_name: &str) -> EditResult {
    let entries: Vec<(String, Json)> =
        document.entries(section).map(|(key, json)| (key.clone(), json.clone())).collect();
    if new_name.is_empty() || entries.iter().any(|(key, _)| key == new_name && key != name) {
        return Err(Refusal::NameTaken(new_name.to_owned()));
    }
    for (key, json) in entries {
        document.set_entry(section, &key, None);
        document.set_entry(section, if key == name { new_name } else { &key }, Some(json));
    }
    Ok(())
}
