//! Keys, and setting a value that may be animated.

pub(crate) mod clipboard;
pub(crate) mod limbs;
pub(crate) mod pose;
pub(crate) mod retime;
pub(crate) mod shape;
mod track;

use flipwire_graph::{
    Compiled, Curve, Document, Key, Meaning, Node, Port, Registry, Type, Value, Widget, Wire,
};
use serde_json::{Value as Json, json};

pub(crate) use self::track::{delete, set_field};
use super::{EditResult, Refusal, exact, nodes, pair, seconds_of, stepped};
pub(crate) use crate::editor::project::clock::Now;
use crate::editor::project::{key_selection::KeyId, meanings::Meanings, track_id::TrackId};

/// Ends the walk along nodes that retime one another in a ring.
const MAX_RETIMINGS: usize = 64;
/// The types that keys can hold.
const KEYABLE: [Type; 3] = [Type::Number, Type::Vec2, Type::Color];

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

/// A time that was worked out, as the simple fraction that it stands for despite the rounding on the way.
pub(crate) fn time_literal(seconds: f64) -> Json {
    const MAX_DENOMINATOR: f64 = 60_000.0;
    let seconds = seconds.max(0.0);
    // The convergents of its continued fraction, each a numerator and a denominator.
    let mut before = [1.0, 0.0];
    let mut current = [seconds.floor(), 1.0];
    let mut rest = seconds.fract();
    while current[1] <= MAX_DENOMINATOR {
        if (current[0] / current[1] - seconds).abs() < 1e-11 {
            return exact(current[0] / current[1]);
        }
        let whole = rest.recip().floor();
        let next = [0, 1].map(|part| whole * current[part] + before[part]);
        before = std::mem::replace(&mut current, next);
        rest = rest.recip().fract();
    }
    stepped(seconds, 1e-6)
}

/// The type of a literal that a key can hold.
fn type_of(value: &Json) -> Option<Type> {
    Key::from_json(&json!({ "at": 0, "value": value })).ok().map(|key| key.value().ty())
}

/// The value of a port that could have keys, and has no wire.
pub(crate) fn unkeyed_value(node: Node<'_>, port: &Port) -> Option<Json> {
    let zero = || (port.types == [Type::Number]).then(|| 0.into());
    let literal = node.input(&port.name).or(port.default.as_ref()).cloned().or_else(zero)?;
    let is_keyable = port.is_animated && !port.is_list && port.types.iter().any(|ty| KEYABLE.contains(ty));
    (is_keyable && type_of(&literal).is_some()).then_some(literal)
}

/// The node that gives a port its values, looking past those that only retime them.
pub(crate) fn driver<'a>(
    document: &'a Document,
    registry: &Registry,
    node: Node<'a>,
    port: &str,
) -> Option<Node<'a>> {
    wired_chain(document, registry, node, port)
        .find(|node| !registry.has_port_that_means(*node, Meaning::Retimed))
}

/// The node that is wired into a port, and so on through each that only retimes another.
pub(crate) fn wired_chain<'a>(
    document: &'a Document,
    registry: &Registry,
    node: Node<'a>,
    port: &str,
) -> impl Iterator<Item = Node<'a>> {
    let source = move |node: Node<'a>, port: &str| document.node(Wire::from_json(node.input(port)?)?.node);
    let retimed = move |node: &Node<'a>| source(*node, registry.port_that_means(*node, Meaning::Retimed)?);
    std::iter::successors(source(node, port), retimed).take(MAX_RETIMINGS)
}

/// What a `keyframes` node gives at an instant, as a literal.
pub(crate) fn value_at(compiled: &Compiled, id: &str, seconds: f64) -> Option<Json> {
    literal_at(compiled.value(id).ok()?, seconds)
}

pub(crate) fn literal_at(value: &Value, seconds: f64) -> Option<Json> {
    match value {
        Value::Number(clip) => clip.at(seconds).ok().map(|number| stepped(number, 0.001)),
        Value::Vec2(clip) => clip.at(seconds).ok().map(|vec2| pair(vec2, 0.001)),
        Value::Color(clip) => clip.at(seconds).ok().map(|color| color.to_string().into()),
        _ => None,
    }
}

/// Wires a port to a new `keyframes` node, whose one key is `value` now.
pub(crate) fn animate(document: &mut Document, id: &str, port: &str, value: Json, now: &Now) -> EditResult {
    let key = json!({ "at": time_literal(now.time_of_new(document, id).seconds), "value": value });
    add_track(document, id, port, vec![key]).map(drop)
}

/// Wires a port to a new `keyframes` node, and returns its id.
pub(crate) fn add_track(
    document: &mut Document,
    id: &str,
    port: &str,
    keys: Vec<Json>,
) -> EditResult<String> {
    let name = format!("{}_{port}", id.trim_end_matches("_transform"));
    let track = nodes::add(document, &name, "keyframes", json!({ "keys": keys }));
    document.set_input(id, port, Some(nodes::wire(&track)))?;
    Ok(track)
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
        return match auto_keys(document, registry, node, port, &value, now) {
            Some(keys) => add_track(document, id, port, keys).map(drop),
            None => Ok(document.set_input(id, port, Some(value))?),
        };
    };
    let source = driver.id().to_owned();
    if registry.holds_keys(driver) {
        // A drag goes on to set the key of a track that it has just made.
        let time = now.local.get(&source).copied().unwrap_or_else(|| now.time_of_new(document, id));
        return match now.key_at(&of(driver), time) {
            Some(index) => set(document, &source, index, [("value", value)]),
            None => add(document, &source, time.seconds, value),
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

/// The keys with which auto-key starts a port that changes to `value`: its old value at the start, and the new one now.
fn auto_keys(
    document: &Document,
    registry: &Registry,
    node: Node<'_>,
    port: &str,
    value: &Json,
    now: &Now,
) -> Option<Vec<Json>> {
    let port = registry.spec_of(node)?.port(port).filter(|_| now.is_auto_keying)?;
    // The playhead says nothing of a particle's age.
    let old = unkeyed_value(node, port).filter(|old| old != value && port.widget != Widget::OverLife)?;
    let can_mix = (type_of(&old)? == Type::Color) == (type_of(value)? == Type::Color);
    let at = time_literal(now.time_of_new(document, node.id()).seconds);
    let start = (at != 0).then(|| json!({ "at": 0, "value": old }));
    can_mix.then(|| start.into_iter().chain([json!({ "at": at, "value": value })]).collect())
}

/// A new key carries on in the manner of the one before it. Returns its index.
pub(crate) fn add(
    document: &mut Document,
    id: impl Into<TrackId>,
    seconds: f64,
    value: Json,
) -> EditResult<usize> {
    let id = id.into();
    let mut keys = id.keys(document);
    let mut key = json!({ "at": time_literal(seconds), "value": value });
    let index = keys.partition_point(|other| time(other) <= time(&key));
    // A bone's last key may lead round to its first.
    if let Some(before) = keys[..index].last().or(keys.last().filter(|_| id.channel.is_some())) {
        shape::carry_on(before, &mut key);
    }
    keys.insert(index, key);
    id.write(document, keys)?;
    Ok(index)
}

/// As [`add`], for a key on the motion as it is: each side gets its own part of the curve that was there.
pub(crate) fn split(
    document: &mut Document,
    id: impl Into<TrackId>,
    seconds: f64,
    value: Json,
) -> EditResult<usize> {
    let id = &id.into();
    let index = add(document, id, seconds, value)?;
    let keys = id.keys(document);
    let around = index.checked_sub(1).and_then(|first| keys.get(first..=index + 1));
    let Some([before, _, after]) = around else { return Ok(index) };
    let curve = Key::from_json(before).map_or(Curve::LINEAR, |key| key.curve());
    if shape::is_stepped(before) || curve == Curve::LINEAR {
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
    id: impl Into<TrackId>,
    index: usize,
    fields: impl IntoIterator<Item = (&'a str, Json)>,
) -> EditResult<usize> {
    let id = id.into();
    let mut keys = Some(id.keys(document))
        .filter(|keys| keys.get(index).is_some_and(Json::is_object))
        .ok_or(Refusal::KeyGone)?;
    let mut key = keys.remove(index);
    fields.into_iter().for_each(|(field, value)| key[field] = value);
    let index = index.clamp(
        keys.partition_point(|other| time(other) < time(&key)),
        keys.partition_point(|other| time(other) <= time(&key)),
    );
    keys.insert(index, key);
    id.write(document, keys)?;
    Ok(index)
}

/// Removing the last key leaves its value in each port that it drove.
pub(crate) fn remove(document: &mut Document, id: impl Into<TrackId>, index: usize) -> EditResult {
    let key = KeyId::of_track(document, id).into_iter().nth(index).ok_or(Refusal::KeyGone)?;
    delete(document, &[key].into())
}
