//! Making groups, and taking them apart.

use std::collections::BTreeMap;

use flipwire_graph::{Document, Node, ReadyMade, Registry, Wire};
use serde_json::{Value as Json, json};

use super::{EditResult, Refusal, clipboard, entry, map_wires, nodes, redirect, rename_entry, top_left};

pub(super) fn body<'a>(document: &'a Document, name: &str) -> Option<&'a Json> {
    entry(document, "groups", name)
}

/// Replaces the nodes by one that uses a new group of them, and returns its id. Wires that cross the border
/// become its ports and outputs.
pub(crate) fn group(
    document: &mut Document,
    ids: &[String],
    registry: &Registry,
    position: impl Fn(&str) -> [f64; 2],
) -> EditResult<String> {
    let before = document.clone();
    // A param stays outside, where `--set` and games can reach it.
    let is_inside = |node: &Node<'_>| ids.iter().any(|id| id == node.id()) && !node.is_port();
    let (inside, outside): (Vec<Node<'_>>, Vec<Node<'_>>) = before.nodes().partition(is_inside);
    if inside.is_empty() {
        return Err(Refusal::NothingToGroup);
    }

    let mut body = Document::default();
    let ports = copy_into_body(&mut body, &inside, &before, &position)?;
    let name = document.free_key("groups", "group");
    let id = document.free_key("nodes", "group");
    let sources = leaving_wires(&before, &inside, &outside);
    let outputs = add_outputs(&mut body, &id, sources, &before, registry);

    let section =
        |key: &'static str| (key, body.entries(key).map(|(key, json)| (key, json.clone())).collect::<Json>());
    document.set_entry(
        "groups",
        &name,
        Some(["nodes", "outputs", "layout"].map(section).into_iter().collect()),
    );
    redirect(document, |source| outputs.get(&source.to_string()).cloned().map(Some));
    inside.iter().for_each(|node| document.remove_node(node.id()));
    let inputs: Json = ports.iter().map(|(source, port)| (port, nodes::wire(source))).collect();
    document.set_entry(
        "nodes",
        &id,
        Some(json!({ "type": format!("{}{name}", Document::GROUP_PREFIX), "in": inputs })),
    );
    // Ungrouping lays the nodes out from this corner again.
    document.set_position(&id, top_left(inside.iter().map(|node| position(node.id()))));
    Ok(id)
}

/// Each source outside becomes an `input` node. Returns that node's id, by source.
fn copy_into_body(
    body: &mut Document,
    inside: &[Node<'_>],
    before: &Document,
    position: impl Fn(&str) -> [f64; 2],
) -> EditResult<BTreeMap<String, String>> {
    let holds = |id: &str| inside.iter().any(|node| node.id() == id);
    inside.iter().for_each(|node| body.set_entry("nodes", node.id(), Some(Json::Null)));
    let mut ports: BTreeMap<String, String> = BTreeMap::new();
    for node in inside {
        if let Some((_, wire)) = node
            .wires()
            .find(|(_, wire)| !holds(wire.node) && before.upstream(wire.node).into_iter().any(holds))
        {
            return Err(Refusal::LiesBetween(wire.node.to_owned()));
        }
        let mut json = node.json().clone();
        map_wires(&mut json, |port, wire| {
            let mut input = || nodes::add(body, port, "input", json!({}));
            Some(if holds(wire.node) {
                wire.to_json()
            } else {
                nodes::wire(ports.entry(wire.to_string()).or_insert_with(&mut input))
            })
        });
        body.set_entry("nodes", node.id(), Some(json));
        body.set_position(node.id(), position(node.id()));
    }
    Ok(ports)
}

/// What is read from outside, or if nothing is, the last node that no other reads.
fn leaving_wires<'a>(before: &'a Document, inside: &[Node<'a>], outside: &[Node<'a>]) -> Vec<Wire<'a>> {
    let holds = |id: &str| inside.iter().any(|node| node.id() == id);
    let read = before
        .outputs()
        .filter_map(|(_, wire)| wire)
        .chain(outside.iter().flat_map(|node| node.wires().map(|(_, wire)| wire)));
    let mut sources: Vec<Wire<'a>> = read.filter(|wire| holds(wire.node)).collect();
    if sources.is_empty() {
        let is_read = |id: &str| inside.iter().any(|node| node.wires().any(|(_, wire)| wire.node == id));
        let end = inside.iter().rfind(|node| !is_read(node.id())).or(inside.last());
        sources.extend(end.map(|node| Wire::new(node.id())));
    }
    sources
}

/// Gives the group an output for each source. Returns the wire from the node `id` that replaces each.
fn add_outputs(
    body: &mut Document,
    id: &str,
    sources: Vec<Wire<'_>>,
    before: &Document,
    registry: &Registry,
) -> BTreeMap<String, Json> {
    let mut outputs: BTreeMap<String, Json> = BTreeMap::new();
    for source in sources {
        let first = before.node(source.node).and_then(|node| registry.get(node.kind())?.outputs.first());
        let output = body
            .free_key("outputs", source.output.or(first.map(|first| first.name.as_str())).unwrap_or("value"));
        let wire = Wire { node: id, output: (!outputs.is_empty()).then_some(&output) }.to_json();
        outputs.entry(source.to_string()).or_insert_with(|| {
            body.set_output(&output, Some(source));
            wire
        });
    }
    outputs
}

/// Replaces a node that uses a group by that group's nodes, and returns their ids.
pub(crate) fn ungroup(document: &mut Document, id: &str, corner: [f64; 2]) -> EditResult<Vec<String>> {
    let before = document.clone();
    let user = before.node(id).and_then(|node| Some((node, before.group(node.group()?)?)));
    let (user, group) = user.ok_or(Refusal::NotAGroup)?;
    let inner: Vec<String> = group.nodes().map(|node| node.id().to_owned()).collect();
    let mut copy = clipboard::copy(&group, &inner, |id| group.position(id).unwrap_or_default());
    // What had an automatic place in the group gets one outside it too.
    inner.iter().filter(|id| group.position(id).is_none()).for_each(|id| copy.set_entry("layout", id, None));
    let ids = clipboard::paste(document, &copy, corner, false);
    let outputs: Vec<_> = group.outputs().collect();
    redirect(document, |source| {
        let inner = outputs
            .iter()
            .find(|(name, _)| source.output.is_none_or(|output| output == *name))
            .and_then(|(_, wire)| *wire);
        (source.node == id).then(|| Some(Wire { node: ids.get(inner?.node)?, ..inner? }.to_json()))
    });
    for port in group.nodes().filter(|node| node.is_port()) {
        let copy = &ids[port.id()];
        let given = user.input(port.id()).or(port.input("value")).cloned();
        if port.is_param() {
            document.set_input(copy, "value", given)?;
        } else {
            redirect(document, |source| (source.node == copy).then(|| given.clone()));
            document.remove_node(copy);
        }
    }
    document.remove_node(id);
    Ok(ids.into_values().collect())
}

/// Removes a group from the project if no node uses it.
pub(crate) fn forget_if_unused(project: &mut Document, name: &str) {
    let uses = |graph: &Document| graph.nodes().any(|node| node.group() == Some(name));
    let mut groups = project.entries("groups").filter_map(|(other, _)| project.group(other));
    if !uses(project) && !groups.any(|group| uses(&group)) {
        drop(groups);
        project.set_entry("groups", name, None);
    }
}

/// Removes those of these groups that are unedited copies of ready-made ones, if no node uses them.
pub(crate) fn forget_unused_ready_made(project: &mut Document, among: &[String]) {
    let copies: Vec<String> =
        ReadyMade::all().filter_map(|group| Some(group.copy_in(project)?.to_owned())).collect();
    copies.iter().filter(|name| among.contains(name)).for_each(|name| forget_if_unused(project, name));
}

/// Renames a group of the project, and the type of every node that uses it.
pub(crate) fn rename(project: &mut Document, name: &str, new_name: &str) -> EditResult {
    if new_name.contains(['.', '/']) {
        return Err(Refusal::BadGroupName);
    }
    rename_entry(project, "groups", name, new_name)?;
    let follow = |graph: &mut Document| -> EditResult {
        let users: Vec<String> = graph
            .nodes()
            .filter(|node| node.group() == Some(name))
            .map(|node| node.id().to_owned())
            .collect();
        Ok(users
            .iter()
            .try_for_each(|id| graph.set_kind(id, &format!("{}{new_name}", Document::GROUP_PREFIX)))?)
    };
    for other in project.entries("groups").map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        let Some(mut group) = project.group(&other) else { continue };
        follow(&mut group)?;
        project.set_group(&other, group);
    }
    follow(project)
}

/// Makes a port of a node in a group a port of the group, with `value` as its default.
pub(crate) fn expose(group: &mut Document, id: &str, port: &str, value: Option<Json>) -> EditResult {
    let input = nodes::add(group, port, "input", value.map_or(json!({}), |value| json!({ "value": value })));
    Ok(group.set_input(id, port, Some(nodes::wire(&input)))?)
}
