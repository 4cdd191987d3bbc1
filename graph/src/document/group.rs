//! Groups: graphs inside a project that are used as types of node.
//!
//! A group is written as a project is. Its `input` and `param` nodes are its ports.

use serde_json::{Map, Value as Json};

use super::{
    Document, Node, Wire, tree,
    wire::{target_of, wire_targets},
};

type Object = Map<String, Json>;

/// What a group's view borrows from the project.
const BORROWED: [&str; 3] = ["format", "canvas", "groups"];

/// The names by which a group's users reach it, in order.
#[derive(Default, PartialEq)]
struct Interface {
    ports: Vec<String>,
    outputs: Vec<String>,
}

impl Document {
    /// What comes before a group's name in the type of a node that uses it.
    pub const GROUP_PREFIX: &str = "groups/";

    /// A group as a document of its own, with the project's canvas and groups, so that any edit applies to it.
    pub fn group(&self, name: &str) -> Option<Self> {
        let mut root = tree::split(self.section("groups")?.get(name)?.as_object()?.clone());
        root.extend(BORROWED.iter().filter_map(|&key| Some((key.to_owned(), self.root.get(key)?.clone()))));
        Some(Self { root: root.into() })
    }

    /// Stores a [group](Self::group). Its users follow a port or an output that was renamed, and lose a port
    /// that was removed.
    pub fn set_group(&mut self, name: &str, mut view: Self) {
        let before = self.group(name).as_ref().map(Interface::of).unwrap_or_default();
        let after = Interface::of(&view);
        for key in BORROWED {
            self.root_mut().extend(view.root_mut().shift_remove_entry(key));
        }
        self.set_entry("groups", name, Some(tree::join(&view.root).into()));
        if before == after {
            return;
        }

        let kind = format!("{}{name}", Self::GROUP_PREFIX);
        let mut root = tree::join(&self.root);
        for (nodes, outputs) in all_graphs(&mut root) {
            update_users(nodes, outputs, &kind, &before, &after);
        }
        *self = Self::of(root);
    }
}

impl Interface {
    fn of(group: &Document) -> Self {
        Self {
            ports: group.nodes().filter(|node| node.is_port()).map(|node| node.id().to_owned()).collect(),
            outputs: group.outputs().map(|(name, _)| name.to_owned()).collect(),
        }
    }
}

/// Makes one graph's nodes of type `kind`, and the wires from them, follow a change in their group's interface.
fn update_users(
    nodes: &mut Object,
    outputs: Option<&mut Object>,
    kind: &str,
    before: &Interface,
    after: &Interface,
) {
    let mut users: Vec<String> = Vec::new();
    for (id, node) in nodes.iter_mut().filter(|(_, node)| node["type"] == kind) {
        users.push(id.clone());
        let Some(inputs) = node.get_mut("in").and_then(Json::as_object_mut) else { continue };
        let follow = |(port, input): (String, Json)| {
            Some((successor(&port, &before.ports, &after.ports)?.to_owned(), input))
        };
        *inputs = std::mem::take(inputs).into_iter().filter_map(follow).collect();
    }
    let inputs = nodes.values_mut().filter_map(|node| node.get_mut("in")?.as_object_mut());
    let outputs = outputs.into_iter().flat_map(Map::values_mut).map(target_of);
    for target in inputs.flat_map(wire_targets).chain(outputs) {
        if let Some(wire) = target.as_str().map(Wire::new)
            && users.iter().any(|user| user == wire.node)
            && let Some(name) = wire.output
            && let Some(output) = successor(name, &before.outputs, &after.outputs)
        {
            *target = Wire { output: Some(output), ..wire }.to_string().into();
        }
    }
}

/// The nodes and the outputs of the project and of each group.
fn all_graphs(root: &mut Object) -> Vec<(&mut Object, Option<&mut Object>)> {
    let mut graphs = Vec::new();
    let mut bodies = vec![root];
    while let Some(body) = bodies.pop() {
        let mut nodes = None;
        let mut outputs = None;
        for (key, section) in body.iter_mut().filter_map(|(key, json)| Some((key, json.as_object_mut()?))) {
            match key.as_str() {
                "nodes" => nodes = Some(section),
                "outputs" => outputs = Some(section),
                "groups" => bodies.extend(section.values_mut().filter_map(Json::as_object_mut)),
                _ => {}
            }
        }
        graphs.extend(nodes.map(|nodes| (nodes, outputs)));
    }
    graphs
}

impl<'a> Node<'a> {
    /// The name of the group that is the node's type, if one is.
    pub fn group(self) -> Option<&'a str> {
        self.kind().strip_prefix(Document::GROUP_PREFIX).filter(|_| self.script_file().is_none())
    }

    /// Whether it is a port of any group that it is in.
    pub fn is_port(self) -> bool {
        self.is_input() || self.is_param()
    }

    /// Whether it is a group's port that takes whole clips.
    pub fn is_input(self) -> bool {
        self.kind() == "input"
    }

    /// Whether it declares a value that a game sets.
    pub fn is_control(self) -> bool {
        self.kind() == "control"
    }

    /// Whether its value can be replaced from outside the project.
    pub fn is_param(self) -> bool {
        self.kind() == "param"
    }
}

/// What `name` is called now; `None` if it was removed. A new name in the same place counts as a rename.
fn successor<'a>(name: &'a str, before: &[String], after: &'a [String]) -> Option<&'a str> {
    match before.iter().position(|old| old == name) {
        Some(place) if !after.iter().any(|new| new == name) => after
            .get(place)
            .filter(|new| before.len() == after.len() && !before.contains(new))
            .map(String::as_str),
        _ => Some(name),
    }
}
