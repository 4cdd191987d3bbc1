//! Adds controls, and changes one wherever the project names it.

use flipwire_graph::{Compiled, Condition, ControlKind, Document, Meaning, Node, Port, Registry, Term, Wire};
use serde_json::{Value as Json, json};

use super::{EditResult, Refusal, nodes, takes, tidy, values};
use crate::editor::project::{meanings::Meanings, session::Session};

/// What a control is called if its node does not say.
const USUAL_NAME: &str = "control";

/// The control that a node stands for, unless its name comes by wire.
pub(crate) fn name_of(node: Node<'_>) -> Option<&str> {
    node.is_control().then(|| node.input("name").map_or(Some(USUAL_NAME), Json::as_str))?
}

/// The path of its first node, such as `hero/speed` inside a group.
pub(crate) fn node_of<'a>(whole: &'a Compiled, name: &str) -> Option<&'a str> {
    whole.document().nodes().find(|node| name_of(*node) == Some(name)).map(Node::id)
}

pub(crate) fn exists(project: &Document, name: &str) -> bool {
    let has_it = |graph: &Document| graph.nodes().any(|node| name_of(node) == Some(name));
    has_it(project)
        || project.entries("groups").filter_map(|(group, _)| project.group(group)).any(|graph| has_it(&graph))
}

/// One that no control has, and no node of the graph or of the project. `--set` would mix it up with a param's.
fn free_name(project: &Document, graph: &Document, wanted: &str) -> String {
    super::free_name(wanted, |name| {
        exists(project, name) || project.node(name).or(graph.node(name)).is_some()
    })
}

/// Returns its name, which is its node's too.
pub(crate) fn add(project: &Document, graph: &mut Document, kind: ControlKind) -> String {
    let (wanted, mut ports) = match kind {
        ControlKind::Number => ("amount", json!({ "value": 0, "min": 0, "max": 1 })),
        ControlKind::Toggle => ("active", json!({ "value": false })),
        ControlKind::Vec2 => ("point", json!({ "value": [0, 0] })),
        ControlKind::Color => ("colour", json!({ "value": "white" })),
        _ => ("action", json!({})),
    };
    ports["type"] = kind.to_string().into();
    add_named(graph, &free_name(project, graph, wanted), &ports)
}

fn add_named(graph: &mut Document, name: &str, ports: &Json) -> String {
    let mut all = json!({ "name": name });
    ports.as_object().into_iter().flatten().for_each(|(port, value)| all[port] = value.clone());
    nodes::add(graph, name, "control", all)
}

/// Wires a port to a new control, which starts at `value` and keeps to the port's range. Returns its name.
pub(crate) fn make_from(
    project: &Document,
    graph: &mut Document,
    registry: &Registry,
    id: &str,
    port: &Port,
    value: Json,
) -> EditResult<String> {
    let kind = match value {
        Json::Array(_) => ControlKind::Vec2,
        Json::String(_) => ControlKind::Color,
        _ => ControlKind::Number,
    };
    let mut ports = json!({ "type": kind.to_string(), "value": value });
    let limits = ["min", "max"].into_iter().zip(port.range.into_iter().flatten());
    for (side, limit) in limits.filter(|(_, limit)| kind == ControlKind::Number && limit.abs() < 1e9) {
        ports[side] = tidy(limit);
    }
    let owner = id.trim_end_matches("_transform");
    let has_own_name = graph.node(id).is_some_and(|node| !id.starts_with(node.kind()));
    let wanted = Some(format!("{owner}_{}", port.name)).filter(|name| has_own_name && Term::can_name(name));
    let name = free_name(project, graph, wanted.as_deref().unwrap_or(&port.name));
    let control = add_named(graph, &name, &ports);
    values::replace(graph, registry, id, &port.name, Some(nodes::wire(&control)))?;
    Ok(name)
}

/// Sets a port in each of a control's nodes, as they must agree.
pub(crate) fn set_port(project: &mut Document, name: &str, port: &str, value: Option<&Json>) -> EditResult {
    if !exists(project, name) {
        return Err(Refusal::ControlHasNoNode(name.to_owned()));
    }
    in_every_graph(project, |graph| {
        for id in nodes_of(graph, name) {
            let wire = graph.node(&id).and_then(|node| Wire::from_json(node.input(port)?));
            if let Some(wire) = wire {
                return Err(Refusal::ComesFrom { port: port.to_owned(), node: wire.node.to_owned() });
            }
            graph.set_input(&id, port, value.cloned())?;
        }
        Ok(())
    })
}

/// Where a control starts unless it says otherwise, by the word for its type.
pub(crate) fn usual_start(kind: &str) -> Option<Json> {
    match kind {
        "trigger" => None,
        "toggle" => Some(json!(false)),
        "vec2" => Some(json!([0, 0])),
        "color" => Some(json!("white")),
        _ => Some(json!(0)),
    }
}

/// Drops what suited only its old type, in its nodes and in takes.
pub(crate) fn follow_new_type(project: &mut Document, name: &str, kind: &str) -> EditResult {
    set_port(project, name, "value", usual_start(kind).as_ref())?;
    ["min", "max", "buffer", "preview"]
        .into_iter()
        .try_for_each(|port| set_port(project, name, port, None))?;
    takes::forget_control(project, name)
}

/// Removes its nodes and its events. What it drove keeps the value that it started at.
pub(crate) fn remove(project: &mut Document, name: &str, start: &Json) -> EditResult {
    if !exists(project, name) {
        return Err(Refusal::ControlHasNoNode(name.to_owned()));
    }
    in_every_graph(project, |graph| {
        for id in nodes_of(graph, name) {
            super::redirect(graph, |wire| (wire.node == id).then(|| Some(start.clone())));
            graph.remove_node(&id);
        }
        Ok(())
    })?;
    change_presets(project, name, |set| drop(set.as_object_mut().map(|set| set.shift_remove(name))));
    takes::forget_control(project, name)
}

/// Renames it in its nodes, in conditions, speeds, takes and presets. A node that was called after it follows.
pub(crate) fn rename(session: &mut Session, registry: &Registry, name: &str, new_name: &str) {
    let is_renamed = session.edit_project(|project| {
        if new_name.is_empty() || exists(project, new_name) {
            return Err(Refusal::NameTaken(new_name.to_owned()));
        } else if !Term::can_name(new_name) {
            return Err(Refusal::BadControlName(new_name.to_owned()));
        }
        set_port(project, name, "name", Some(&new_name.into()))?;
        in_every_graph(project, |graph| rename_in_machines(graph, registry, name, new_name))?;
        takes::rename_control(project, name, new_name);
        change_presets(project, name, |set| rename_key(set, name, new_name));
        Ok(())
    });
    let graph = session.document();
    let is_namesake =
        graph.node(name).is_some_and(|node| node.is_control() && name_of(node) == Some(new_name));
    if is_renamed.is_some() && is_namesake && graph.free_key("nodes", new_name) == new_name {
        session.rename(name, new_name);
    }
}

fn rename_in_machines(graph: &mut Document, registry: &Registry, name: &str, new_name: &str) -> EditResult {
    let before = graph.clone();
    for node in before.nodes() {
        let Some(port) = registry.port_that_means(node, Meaning::Transitions) else { continue };
        if let Some(mut transitions) = node.input(port).cloned() {
            let all = match &mut transitions {
                Json::Array(all) => all.as_mut_slice(),
                only => std::slice::from_mut(only),
            };
            for when in all.iter_mut().filter_map(|transition| transition.get_mut("when")) {
                rename_in_condition(when, name, new_name);
            }
            graph.set_input(node.id(), port, Some(transitions))?;
        }
        if let Some(mut speeds) =
            node.input("speeds").filter(|speeds| Wire::from_json(speeds).is_none()).cloned()
        {
            let controls = speeds.as_object_mut().into_iter().flat_map(|speeds| speeds.values_mut());
            controls.filter(|control| **control == name).for_each(|control| *control = new_name.into());
            graph.set_input(node.id(), "speeds", Some(speeds))?;
        }
    }
    Ok(())
}

fn rename_in_condition(when: &mut Json, name: &str, new_name: &str) {
    let condition = when.as_str().and_then(|text| text.parse::<Condition>().ok());
    if let Some(mut condition) =
        condition.filter(|condition| condition.terms.iter().any(|term| term.control == name))
    {
        let own = condition.terms.iter_mut().filter(|term| term.control == name);
        own.for_each(|term| new_name.clone_into(&mut term.control));
        *when = condition.to_string().into();
    }
}

/// Changes the `set` of each preset that sets the control, unless that means a param of the same name.
fn change_presets(project: &mut Document, name: &str, change: impl Fn(&mut Json)) {
    let before = project.clone();
    let is_param = before.node(name).is_some_and(Node::is_param);
    for (preset, json) in before.exports().filter(|(_, json)| !is_param && json["set"].get(name).is_some()) {
        let mut json = json.clone();
        change(&mut json["set"]);
        project.set_export(preset, Some(json));
    }
}

/// The entry keeps its place.
pub(super) fn rename_key(object: &mut Json, key: &str, new_key: &str) {
    if let Some(entries) = object.as_object_mut().filter(|entries| entries.contains_key(key)) {
        let renamed =
            |(own, value): (String, Json)| (if own == key { new_key.to_owned() } else { own }, value);
        *entries = std::mem::take(entries).into_iter().map(renamed).collect();
    }
}

fn nodes_of(graph: &Document, name: &str) -> Vec<String> {
    graph.nodes().filter(|node| name_of(*node) == Some(name)).map(|node| node.id().to_owned()).collect()
}

/// The project, and each of its groups.
fn in_every_graph(project: &mut Document, mut change: impl FnMut(&mut Document) -> EditResult) -> EditResult {
    change(project)?;
    let groups: Vec<String> = project.entries("groups").map(|(name, _)| name.clone()).collect();
    for name in groups {
        let Some(before) = project.group(&name) else { continue };
        let mut graph = before.clone();
        change(&mut graph)?;
        if graph != before {
            project.set_group(&name, graph);
        }
    }
    Ok(())
}
