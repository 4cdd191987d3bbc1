//! The ready-made groups, as a function.

use std::collections::HashMap;

use rhai::{Dynamic, Engine, Map};
use serde_json::Value as Json;

use super::nodes;
use crate::{ReadyMade, Wire, script::error::RhaiResult, suggest};

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("ready_made", |name: &str, ports: Map| build(name, &ports))
        .register_fn("ready_made", |name: &str| build(name, &Map::new()));
}

/// A script has no project to copy the group into, so it builds the group's nodes one by one.
fn build(name: &str, given: &Map) -> RhaiResult<Dynamic> {
    let advice = || suggest(name, ReadyMade::all().map(ReadyMade::name));
    let group =
        ReadyMade::named(name).ok_or_else(|| format!("there is no ready-made group `{name}`{}", advice()))?;
    let graph = group.graph();
    let ports: Vec<&str> = graph.nodes().filter(|node| node.is_port()).map(|node| node.id()).collect();
    if let Some(port) = given.keys().find(|port| !ports.contains(&port.as_str())) {
        return Err(format!("`{name}` has no port `{port}`{}", suggest(port, ports)).into());
    }

    let mut built = HashMap::new();
    for node in graph.nodes() {
        let value = if node.is_port() {
            let default = || node.input("value").map(|literal| to_dynamic(literal, &built));
            given.get(node.id()).cloned().or_else(default).unwrap_or_default()
        } else {
            let inputs: Map =
                node.inputs().map(|(port, input)| (port.into(), to_dynamic(input, &built))).collect();
            nodes::call(node.kind(), vec![inputs.into()])?
        };
        built.insert(node.id(), value);
    }
    Ok(graph.outputs().find_map(|(_, wire)| built.remove(wire?.node)).unwrap_or_default())
}

/// What a port holds, as a script would give it. A wire stands for the value that was `built` for its node.
fn to_dynamic(input: &Json, built: &HashMap<&str, Dynamic>) -> Dynamic {
    if let Some(wire) = Wire::from_json(input) {
        return built.get(wire.node).cloned().unwrap_or_default();
    }
    match input {
        Json::Null => Dynamic::UNIT,
        Json::Bool(toggle) => (*toggle).into(),
        Json::Number(number) => {
            number.as_i64().map(Dynamic::from).or(number.as_f64().map(Dynamic::from)).unwrap_or_default()
        }
        Json::String(text) => text.clone().into(),
        Json::Array(items) => Dynamic::from_array(items.iter().map(|item| to_dynamic(item, built)).collect()),
        Json::Object(fields) => Dynamic::from_map(
            fields.iter().map(|(key, field)| (key.into(), to_dynamic(field, built))).collect(),
        ),
    }
}
