//! A value that is stretched over a life, seen as keys from birth to death.

use flipwire_graph::{Document, Key, Meaning, Node, Port, Registry, Value, Wire};
use serde_json::{Value as Json, json};

use super::{EditResult, keys, nodes, seconds_of};
use crate::editor::project::meanings::Meanings;

/// What a port holds over a life, be it a literal, a tween or keys.
pub(crate) struct Life {
    /// Two or more, in order, and the last later than 0.
    pub(crate) keys: Vec<Json>,
    /// The node that they stand for, unless that is the port's literal.
    source: Option<String>,
}

impl Life {
    /// `None` if the port is wired to something that keys cannot stand for.
    pub(crate) fn of(document: &Document, registry: &Registry, node: Node<'_>, port: &Port) -> Option<Self> {
        let held = node.input(&port.name).or(port.default.as_ref())?;
        let Some(wire) = Wire::from_json(held) else { return Some(Self { keys: level(held), source: None }) };
        let source = document.node(wire.node).filter(|source| !source.is_bypassed())?;
        let keys = if registry.holds_keys(source) { keys::of(source) } else { of_tween(registry, source)? };
        let keys = match keys.as_slice() {
            [only] => level(&only["value"]),
            [.., last] if keys::time(last) > 0.0 => keys,
            _ => return None,
        };
        keys.iter()
            .all(|key| Key::from_json(key).is_ok())
            .then(|| Self { keys, source: Some(wire.node.to_owned()) })
    }

    /// The time of the key that a life ends on.
    pub(crate) fn seconds(&self) -> f64 {
        self.keys.last().map_or(1.0, keys::time)
    }

    /// Where each key lies, from 0 at birth to 1 at death.
    pub(crate) fn places(&self) -> Vec<f64> {
        self.keys.iter().map(|key| keys::time(key) / self.seconds()).collect()
    }

    /// What the keys give. A plot cannot wait for the project to compile, or it would lag behind a drag.
    pub(crate) fn clip(&self) -> Option<Value> {
        Key::through(self.keys.iter().map(|key| Key::from_json(key).ok()).collect::<Option<_>>()?).ok()
    }

    /// Puts the keys in a `keyframes` node that the port reads, and returns its id. Nothing looks different.
    pub(crate) fn write(&self, document: &mut Document, id: &str, port: &str) -> EditResult<String> {
        let Some(source) = &self.source else {
            let added =
                nodes::add(document, &format!("{id}_{port}"), "keyframes", json!({ "keys": self.keys }));
            document.set_input(id, port, Some(nodes::wire(&added)))?;
            return Ok(added);
        };
        document.set_kind(source, "keyframes")?;
        super::set_field(document, "nodes", source, "in", Some(json!({ "keys": self.keys })));
        Ok(source.clone())
    }
}

fn level(value: &Json) -> Vec<Json> {
    [0, 1].map(|at| json!({ "at": at, "value": value })).into()
}

fn of_tween(registry: &Registry, node: Node<'_>) -> Option<Vec<Json>> {
    let spec = registry.spec_of(node).filter(|_| node.wires().next().is_none())?;
    let meant = |meaning| {
        spec.port_meaning(meaning).and_then(|port| node.input(&port.name).or(port.default.as_ref()))
    };
    let duration = meant(Meaning::Duration).filter(|duration| seconds_of(duration).is_some())?;
    let mut first = json!({ "at": 0, "value": meant(Meaning::First)? });
    if let Some(curve) = node.input("curve") {
        first["curve"] = curve.clone();
    }
    Some(vec![first, json!({ "at": duration, "value": meant(Meaning::Last)? })])
}
