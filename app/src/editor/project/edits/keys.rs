//! Keys, and setting a value that may be animated.

use std::collections::HashMap;

use flipwire_graph::{Compiled, Curve, Document, Key, Meaning, Node, Registry, Value, Wire};
use serde_json::{Value as Json, json};

use super::{EditResult, Refusal, exact, nodes, pair, seconds_of, stepped};
use crate::editor::project::meanings::Meanings;

/// The playhead, as each node's own clock reads it.
#[derive(Clone, Default)]
pub(crate) struct Now {
    pub(crate) seconds: f64,
    pub(crate) fps: f64,
    pub(crate) local: std::sync::Arc<HashMap<String, f64>>,
}

impl Now {
    pub(crate) fn at(&self, id: &str) -> f64 {
        self.local.get(id).copied().unwrap_or(self.seconds)
    }

    pub(crate) fn on_a_frame(&self, seconds: f64) -> f64 {
        (seconds * self.fps).round().max(0.0) / self.fps.max(f64::MIN_POSITIVE)
    }

    /// The key of a `keyframes` node that the playhead is on.
    pub(crate) fn key_of(&self, node: Node<'_>) -> Option<usize> {
        of(node).iter().rposition(|key| (time(key) - self.at(node.id())).abs() * self.fps < 0.499)
    }
}

/// A `keyframes` node's keys, in order.
pub(crate) fn of(node: Node<'_>) -> Vec<Json> {
    let default = || Registry::built_in().spec_of(node)?.port("keys")?.default.as_ref()?.as_array();
    let written = node.input("keys").map(|_| node.items("keys"));
    let mut keys = written.or_else(|| default().map(Vec::as_slice)).unwrap_or_default().to_vec();
    keys.sort_by_cached_key(Key::time_in);
    keys
}

pub(crate) fn time(key: &Json) -> f64 {
    Key::time_in(key).map_or(0.0, |at| at.seconds())
}

/// The node that gives a port its values, looking past those that only retime them.
pub(crate) fn driver<'a>(
    document: &'a Document,
    registry: &Registry,
    node: Node<'a>,
    port: &str,
) -> Option<Node<'a>> {
    let source = |node: Node<'a>, port: &str| document.node(Wire::from_json(node.input(port)?)?.node);
    let retimed = |node: &Node<'a>| source(*node, registry.port_that_means(*node, Meaning::Retimed)?);
    let chain = std::iter::successors(source(node, port), retimed);
    chain.take(64).find(|node| !registry.has_port_that_means(*node, Meaning::Retimed))
}

/// What a `keyframes` node gives at an instant, as a literal.
pub(crate) fn value_at(compiled: &Compiled, id: &str, seconds: f64) -> Option<Json> {
    match compiled.value(id).ok()? {
        Value::Number(clip) => clip.at(seconds).ok().map(|number| stepped(number, 0.001)),
        Value::Vec2(clip) => clip.at(seconds).ok().map(|vec2| pair(vec2, 0.001)),
        Value::Color(clip) => clip.at(seconds).ok().map(|color| color.to_string().into()),
        _ => None,
    }
}

/// Wires a port to a new `keyframes` node, whose one key is `value` now.
pub(crate) fn animate(document: &mut Document, id: &str, port: &str, value: Json, now: &Now) -> EditResult {
    let key = json!({ "at": exact(now.on_a_frame(now.at(id))), "value": value });
    let keys = nodes::add(
        document,
        &format!("{}_{port}", id.trim_end_matches("_transform")),
        "keyframes",
        json!({ "keys": [key] }),
    );
    Ok(document.set_input(id, port, Some(nodes::wire(&keys)))?)
}

/// Makes a port give `value` now: as its literal, as a key, or through the param or tween that drives it.
pub(crate) fn assign(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    port: &str,
    value: Json,
    now: &Now,
) -> EditResult {
    let node = document.node(id).ok_or(Refusal::NodeGone)?;
    let Some(driver) = driver(document, registry, node, port) else {
        return Ok(document.set_input(id, port, Some(value))?);
    };
    let source = driver.id().to_owned();
    if registry.holds_keys(driver) {
        return match now.key_of(driver) {
            Some(index) => set(document, &source, index, [("value", value)]),
            None => add(document, &source, now.on_a_frame(now.at(&source)), value),
        }
        .map(drop);
    }
    let port_for = |meaning| registry.port_that_means(driver, meaning);
    let duration =
        port_for(Meaning::Duration).and_then(|port| seconds_of(driver.input(port)?)).unwrap_or(1.0);
    let nearer_end = if 2.0 * now.at(&source) < duration { Meaning::First } else { Meaning::Last };
    let Some(port) = port_for(Meaning::Value).or(port_for(nearer_end)) else {
        return Err(Refusal::ComesFrom { port: port.to_owned(), node: source });
    };
    if driver.input(port).and_then(Wire::from_json).is_some() {
        return Err(Refusal::ComesThrough(source));
    }
    Ok(document.set_input(&source, port, Some(value))?)
}

/// A new key carries on with the curve of the one before it. Returns its index.
pub(crate) fn add(document: &mut Document, id: &str, seconds: f64, value: Json) -> EditResult<usize> {
    let mut keys = document.node(id).map(of).unwrap_or_default();
    let index = keys.partition_point(|key| time(key) <= seconds);
    let mut key = json!({ "at": exact(seconds), "value": value });
    if let Some(curve) = keys[..index].last().and_then(|before| before.get("curve")) {
        key["curve"] = curve.clone();
    }
    keys.insert(index, key);
    document.set_input(id, "keys", Some(keys.into()))?;
    Ok(index)
}

/// As [`add`], for a key on the motion as it is: each side gets its own part of the curve that was there.
pub(crate) fn split(document: &mut Document, id: &str, seconds: f64, value: Json) -> EditResult<usize> {
    let index = add(document, id, seconds, value)?;
    let keys = document.node(id).map(of).unwrap_or_default();
    let around = index.checked_sub(1).and_then(|first| keys.get(first..=index + 1));
    let Some([before, _, after]) = around else { return Ok(index) };
    let is_stepped = before["curve"].as_str().is_some_and(|name| name.starts_with("steps"));
    let curve = Key::from_json(before).map_or(Curve::LINEAR, |key| key.curve());
    if is_stepped || curve == Curve::LINEAR {
        return Ok(index);
    }
    let cut = (seconds - time(before)) / (time(after) - time(before));
    for (key, from, to) in [(index - 1, 0.0, cut), (index, cut, 1.0)] {
        let rise = curve.at(to) - curve.at(from);
        if rise.abs() > 1e-3 {
            let part = |share: f64| (curve.at(from + share * (to - from)) - curve.at(from)) / rise;
            let [first, second] = handles_through_thirds(part).map(|height| stepped(height, 0.001));
            set(
                document,
                id,
                key,
                [("curve", format!("cubic-bezier(0.333, {first}, 0.667, {second})").into())],
            )?;
        }
    }
    Ok(index)
}

/// The heights of the handles, at a third and two thirds across, of a `cubic-bezier` that meets `curve` there.
pub(crate) fn handles_through_thirds(curve: impl Fn(f64) -> f64) -> [f64; 2] {
    let [early, late] = [1.0 / 3.0, 2.0 / 3.0].map(curve);
    [3.0 * early - 1.5 * late + 1.0 / 3.0, 3.0 * late - 1.5 * early - 5.0 / 6.0]
}

/// Changes fields of a key, and returns its index among the others now.
pub(crate) fn set<'a>(
    document: &mut Document,
    id: &str,
    index: usize,
    fields: impl IntoIterator<Item = (&'a str, Json)>,
) -> EditResult<usize> {
    let mut keys = document
        .node(id)
        .map(of)
        .filter(|keys| keys.get(index).is_some_and(Json::is_object))
        .ok_or(Refusal::KeyGone)?;
    let mut key = keys.remove(index);
    fields.into_iter().for_each(|(field, value)| key[field] = value);
    let index = index.clamp(
        keys.partition_point(|other| time(other) < time(&key)),
        keys.partition_point(|other| time(other) <= time(&key)),
    );
    keys.insert(index, key);
    document.set_input(id, "keys", Some(keys.into()))?;
    Ok(index)
}

/// Moves a key. If it lands on others, it replaces them. Returns its index now.
pub(crate) fn drag(
    document: &mut Document,
    id: &str,
    mut index: usize,
    seconds: f64,
    value: Json,
) -> EditResult<usize> {
    let keys = document.node(id).map(of).unwrap_or_default();
    let is_there = |key: &Json| (time(key) - seconds).abs() < 1e-9;
    // Keys that already share a time are a deliberate cut.
    if !keys.get(index).is_some_and(is_there) {
        for (other, _) in keys.iter().enumerate().rev().filter(|(_, key)| is_there(key)) {
            remove(document, id, other)?;
            index -= usize::from(other < index);
        }
    }
    set(document, id, index, [("at", exact(seconds)), ("value", value)])
}

/// Removing the last key leaves its value in each port that it drove.
pub(crate) fn remove(document: &mut Document, id: &str, index: usize) -> EditResult {
    let mut keys = document.node(id).map(of).filter(|keys| index < keys.len()).ok_or(Refusal::KeyGone)?;
    let removed = keys.remove(index);
    if !keys.is_empty() {
        return Ok(document.set_input(id, "keys", Some(keys.into()))?);
    }
    super::redirect(document, |source| (source.node == id).then(|| removed.get("value").cloned()));
    document.remove_node(id);
    Ok(())
}
