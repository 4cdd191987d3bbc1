//! Opens groups out into plain nodes, so that caching and diagnostics need know nothing of them.
//!
//! The node `x` of a group that the node `a` uses becomes `a/x`, and `a` only hands on the group's outputs.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use crate::{
    Category, Diagnostic, Document, Meaning, Node, NodeSpec, Port, Registry, Type, Value, Wire, limits,
    suggest,
};

pub(super) struct Flat {
    /// What was opened out.
    project: Document,
    pub(super) document: Document,
    /// For each node that uses a group, the type that hands its outputs on, or why it cannot be opened out.
    pub(super) uses: FxHashMap<String, Result<Arc<NodeSpec>, Diagnostic>>,
    has_failed: bool,
}

struct Opener<'a> {
    groups: &'a Groups<'a>,
    flat: Flat,
    /// The groups being opened, outermost first.
    path: Vec<&'a str>,
    count: usize,
}

/// Each group, without the other groups.
type Groups<'a> = FxHashMap<&'a str, Document>;

/// Keeps each group as a document until it is edited.
#[derive(Default)]
pub(super) struct Bodies(FxHashMap<String, (Arc<Json>, Document)>);

impl Bodies {
    pub(super) fn of<'a>(&mut self, project: &'a Document) -> Groups<'a> {
        let mut earlier = std::mem::take(&mut self.0);
        let body = |(name, json): (&'a String, &Arc<Json>)| {
            let kept = earlier.remove(name).filter(|(own, _)| Arc::ptr_eq(own, json));
            let body = kept.map_or_else(|| Document::of_body(json), |(_, body)| body);
            self.0.insert(name.clone(), (json.clone(), body.clone()));
            (name.as_str(), body)
        };
        project.shared_entries("groups").map(body).collect()
    }
}

impl Flat {
    pub(super) fn new(project: &Document, groups: &Groups<'_>) -> Self {
        let flat = Self {
            project: project.clone(),
            document: project.clone(),
            uses: FxHashMap::default(),
            has_failed: false,
        };
        let mut opener = Opener { groups, flat, path: Vec::new(), count: project.nodes().count() };
        let users = project.nodes().filter(|node| node.group().is_some());
        users.for_each(|node| opener.open(node.id(), node.json().clone()));
        opener.flat
    }

    /// Opens out only the nodes that have been edited. `None` if the flat document might get other ids.
    pub(super) fn following(self, project: &Document, groups: &Groups<'_>) -> Option<Self> {
        if self.has_failed || !project.has_groups_of(&self.project) {
            return None;
        }
        let mut edited = Vec::new();
        for index in project.edited_nodes(&self.project)? {
            let before = self.project.node_at(index)?;
            let after = project.node_at(index)?;
            if before.kind() != after.kind() || before.is_bypassed() != after.is_bypassed() {
                return None;
            }
            edited.push(after);
        }
        if self.uses.is_empty() {
            return Some(Self { project: project.clone(), document: project.clone(), ..self });
        }
        let flat = Self { project: project.clone(), document: project.with_nodes_of(&self.document), ..self };
        let mut opener = Opener { groups, flat, path: Vec::new(), count: 0 };
        edited.into_iter().for_each(|node| opener.open(node.id(), node.json().clone()));
        Some(opener.flat).filter(|flat| !flat.has_failed)
    }
}

impl<'a> Opener<'a> {
    fn open(&mut self, id: &str, mut json: Json) {
        let node = Node::new(id, &json);
        if let Some(name) = node.group().filter(|_| !node.is_bypassed()) {
            let opened = self.open_group(node, name).map(|(spec, outputs)| {
                json = json!({ "type": spec.id, "in": outputs, "slot": json["slot"] });
                spec
            });
            self.flat.has_failed |= opened.is_err();
            self.flat.uses.insert(id.to_owned(), opened.map_err(|error| error.in_node(id)));
        }
        self.flat.document.set_entry("nodes", id, Some(json));
    }

    fn open_group(&mut self, user: Node<'_>, name: &str) -> Result<(Arc<NodeSpec>, Json), Diagnostic> {
        let groups = self.groups;
        let unknown = || format!("there is no group `{name}`{}", suggest(name, groups.keys().copied()));
        let (&name, group) = groups.get_key_value(name).ok_or_else(unknown)?;
        if self.path.contains(&name) {
            return Err(format!("the group `{name}` contains itself").into());
        }
        limits::GROUP_DEPTH.check(self.path.len() + 1)?;
        self.count += group.nodes().count();
        limits::NODES.check(self.count)?;
        let ports: Vec<&str> = group.nodes().filter(|node| node.is_port()).map(Node::id).collect();
        if let Some((port, _)) = user.inputs().find(|(port, _)| !ports.contains(port)) {
            return Err(Diagnostic::error(format!(
                "the group `{name}` has no such port{}",
                suggest(port, ports)
            ))
            .on(port));
        }
        group.nodes().try_for_each(|node| Document::check_id(node.id())).map_err(Diagnostic::error)?;

        let inner = |wire: Wire<'_>| Wire::new(&format!("{}/{wire}", user.id())).to_json();
        // A literal goes straight to the ports that read it, as only they know its type.
        let resolved = |item: &Json| {
            let Some(wire) = Wire::from_json(item) else { return Some(item.clone()) };
            let Some(input) = group.node(wire.node).filter(|node| node.is_input()) else {
                return Some(inner(wire));
            };
            let given = user.input(wire.node).or(input.input("value"))?;
            Some(if Wire::from_json(given).is_some() { inner(wire) } else { given.clone() })
        };
        self.path.push(name);
        for node in group.nodes() {
            let mut json = node.json().clone();
            let resolve = |input: &Json| match input {
                Json::Array(items) => Some(items.iter().filter_map(resolved).collect()),
                single => resolved(single),
            };
            let mut inputs: Map<_, _> =
                node.inputs().filter_map(|(port, input)| Some((port.to_owned(), resolve(input)?))).collect();
            inputs.extend(user.input(node.id()).map(|given| ("value".to_owned(), given.clone())));
            if json.is_object() && (json["in"].is_object() || json["in"].is_null()) {
                json["in"] = inputs.into();
            }
            self.open(&format!("{}/{}", user.id(), node.id()), json);
        }
        self.path.pop();
        let outputs = group.outputs().filter_map(|(output, wire)| Some((output, inner(wire?))));
        Ok((Arc::new(relay(name, group)?), outputs.collect()))
    }
}

/// A type whose outputs are its ports.
fn relay(name: &str, group: &Document) -> Result<NodeSpec, Diagnostic> {
    let names: Vec<String> = group.outputs().map(|(name, _)| name.to_owned()).collect();
    if names.is_empty() {
        return Err(format!("the group `{name}` has no output").into());
    }
    let ports: Vec<Port> = names.iter().map(|name| Port::animated(name, Type::ALL, "")).collect();
    let outputs: Vec<(&str, &[Type])> = ports.iter().map(|port| (port.name.as_str(), Type::ALL)).collect();
    let id = format!("{}{name}", Document::GROUP_PREFIX);
    Ok(NodeSpec::with_outputs(&id, Category::Groups, "", ports.clone(), &outputs, move |node| {
        names.iter().map(|name| node.get::<Value>(name)).collect()
    }))
}

impl Registry {
    /// These types, and the document's groups.
    pub fn with_groups(self, document: &Document) -> Self {
        self.with_bodies(document, &Bodies::default().of(document))
    }

    pub(super) fn with_bodies(mut self, document: &Document, groups: &Groups<'_>) -> Self {
        let specs: Vec<_> = document
            .entries("groups")
            .map(|(name, json)| {
                let group = &groups[name.as_str()];
                let lookup = Lookup { groups, registry: &self };
                let ports =
                    group.nodes().filter(|node| node.is_port()).map(|node| lookup.port(group, node, 0));
                let outputs: Vec<_> =
                    group.outputs().map(|(name, wire)| (name, lookup.output_types(group, wire))).collect();
                let doc = json["note"].as_str().unwrap_or("A group of this project's own.");
                let id = format!("{}{name}", Document::GROUP_PREFIX);
                let ports: Vec<Port> = ports.collect();
                let keywords = json["keywords"].as_array().into_iter().flatten().filter_map(Json::as_str);
                let spec = NodeSpec::with_outputs(&id, Category::Groups, doc, ports, &outputs, |_| {
                    Err(Diagnostic::error("a group can be used only in its project"))
                });
                Arc::new(spec.with_keywords(&keywords.collect::<Vec<_>>()))
            })
            .collect();
        self.extend(specs);
        self
    }
}

struct Lookup<'a> {
    groups: &'a Groups<'a>,
    registry: &'a Registry,
}

impl Lookup<'_> {
    /// A group's port takes what the first port that reads it does. What it means to the group, it must say itself.
    fn port(&self, group: &Document, node: Node<'_>, depth: u64) -> Port {
        let read_by = |reader| {
            Node::wires(reader).find(|(_, wire)| wire.node == node.id()).map(|(port, _)| (reader, port))
        };
        let model = group.nodes().find_map(read_by).and_then(|(reader, port)| match reader.group() {
            Some(name) => {
                let inner = self.groups.get(name).filter(|_| depth < limits::GROUP_DEPTH.max())?;
                Some(self.port(inner, inner.node(port)?, depth + 1))
            }
            None => self.registry.get(reader.kind())?.port(port).cloned(),
        });
        let model = model.unwrap_or_else(|| Port::animated("", Type::CLIPS, ""));
        let port = Port {
            name: node.id().to_owned(),
            doc: node.json()["note"].as_str().map_or(model.doc.clone(), str::to_owned),
            is_animated: model.is_animated && node.is_input(),
            is_list: false,
            default: node.input("value").filter(|value| Wire::from_json(value).is_none()).cloned(),
            meaning: Meaning::by_name(node.id()),
            handle_label: None,
            ..model
        };
        let word = node.input("means").and_then(Json::as_str);
        let port = word.and_then(|word| port.clone().means_word(word).ok()).unwrap_or(port);
        match port.meaning {
            Meaning::Position | Meaning::Radius | Meaning::Level => port.unit("px"),
            Meaning::Angle => port.unit("°"),
            Meaning::Duration | Meaning::Period | Meaning::Wait => port.unit("s"),
            _ => port,
        }
    }

    fn output_types(&self, group: &Document, wire: Option<Wire<'_>>) -> &[Type] {
        let output = wire.and_then(|wire| {
            let outputs = &self.registry.get(group.node(wire.node)?.kind())?.outputs;
            outputs.iter().find(|output| wire.output.is_none_or(|name| name == output.name))
        });
        output.map_or(Type::CLIPS, |output| &output.types)
    }
}
