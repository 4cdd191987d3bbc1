//! What plugging and unplugging a wire does to the document.

use flipwire_graph::{Compiled, Document, EditError, Length, NodeSpec, Port, Registry, Type, Value, Wire};
use serde_json::{Value as Json, json};

use super::{Refusal, nodes};

/// The node view shows the project's outputs as the ports of one more node. No real id holds a `/`.
pub(crate) const OUTPUT_NODE: &str = "/outputs";

/// The port of that node which adds an output.
pub(crate) const NEW_OUTPUT: &str = "";

/// The project's types of node, or until its first compile the built-in ones.
pub(crate) fn registry(compiled: Option<&Compiled>) -> &Registry {
    compiled.map_or(Registry::built_in(), Compiled::registry)
}

/// The types that a document shows by itself, for an edit that has no compile to ask: all but its scripts.
pub(crate) fn registry_of(document: &Document) -> Registry {
    Registry::built_in().clone().with_groups(document)
}

/// What a wire carries, if that is known to be live.
pub(crate) fn live_value<'a>(source: &str, compiled: Option<&'a Compiled>) -> Option<&'a Value> {
    compiled?.value(source).ok().filter(|value| value.is_live())
}

/// A place where a wire can end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Socket {
    pub(crate) node: String,
    pub(crate) port: String,
    /// The place in a list port. One past its end adds to it.
    pub(crate) index: Option<usize>,
}

impl Socket {
    /// The place for one more wire into a port.
    pub(crate) fn free(document: &Document, node: &str, port: &Port) -> Self {
        let index = port.is_list.then(|| items(document, node, &port.name).len());
        Self { node: node.to_owned(), port: port.name.clone(), index }
    }

    /// The place for the wire of one of the project's outputs.
    pub(crate) fn output(name: &str) -> Self {
        Self { node: OUTPUT_NODE.to_owned(), port: name.to_owned(), index: None }
    }

    /// The place for the wire of a port that is no list.
    pub(crate) fn port(node: &str, port: &str) -> Self {
        Self { node: node.to_owned(), port: port.to_owned(), index: None }
    }

    /// The wire that is plugged in.
    pub(crate) fn source<'a>(&self, document: &'a Document) -> Option<Wire<'a>> {
        if self.node == OUTPUT_NODE {
            return document.outputs().find(|(name, _)| *name == self.port)?.1;
        }
        Wire::from_json(items(document, &self.node, &self.port).get(self.index.unwrap_or(0))?)
    }

    /// Whether `source` may be plugged in, and if not, why.
    pub(crate) fn admits(
        &self,
        source: &str,
        document: &Document,
        compiled: Option<&Compiled>,
        is_in_group: bool,
    ) -> Result<(), Refusal> {
        if document.depends_on(Wire::new(source).node, &self.node) {
            return Err(Refusal::Cycle);
        }
        let candidates = carried(source, document, compiled);
        if self.node == OUTPUT_NODE && !is_in_group {
            return match candidates.first() {
                Some((ty, _)) if candidates.iter().all(|(ty, _)| *ty != Type::Picture) => {
                    Err(Refusal::OutputNeedsPicture(*ty))
                }
                _ => Ok(()),
            };
        }
        let Some(port) = self.spec(document, registry(compiled)) else { return Ok(()) };
        let verdict = match live_value(source, compiled) {
            Some(value) => Some(port.check_value(value)),
            None => candidates.into_iter().map(|(ty, length)| port.check_wire(ty, length)).reduce(Result::or),
        };
        verdict
            .unwrap_or(Ok(()))
            .map_err(|reason| Refusal::WireDoesNotFit { port: self.port.clone(), reason })
    }

    /// Starts a new node `id`, made to feed this socket, from the value that the socket holds now.
    pub(crate) fn hand_literal_to(
        &self,
        document: &mut Document,
        id: &str,
        spec: &NodeSpec,
        registry: &Registry,
    ) -> Result<(), EditError> {
        let held = document.node(&self.node).and_then(|node| node.input(&self.port));
        let literal = held
            .or(self.spec(document, registry).and_then(|port| port.default.as_ref()))
            .filter(|_| self.index.is_none())
            .cloned();
        let ports: &[&str] = match spec.id.as_str() {
            "tween" => &["from", "to"],
            "mix" => &["a", "b"],
            "add" | "subtract" | "multiply" => &["a"],
            "param" | "input" => &["value"],
            "keyframes" if let Some(value) = literal => {
                return document.set_input(id, "keys", Some(json!([{ "at": 0, "value": value }])));
            }
            "wave" | "noise" => {
                if literal.as_ref().is_some_and(Json::is_array) {
                    let across = if spec.id == "wave" { 0 } else { 10 };
                    document.set_input(id, "amplitude", Some([across, 10].into()))?;
                }
                &["center"]
            }
            _ => &[],
        };
        ports.iter().try_for_each(|port| document.set_input(id, port, literal.clone()))
    }

    pub(crate) fn spec<'a>(&self, document: &Document, registry: &'a Registry) -> Option<&'a Port> {
        registry.get(document.node(&self.node)?.kind())?.port(&self.port)
    }

    /// Plugs in a wire from `source`, or with `None` pulls out what is there.
    pub(crate) fn plug(&self, document: &mut Document, source: Option<&str>) -> Result<(), EditError> {
        let wire = source.map(Wire::new);
        if self.node == OUTPUT_NODE {
            let new_name = || document.free_key("outputs", wire.map_or("", |wire| wire.node));
            let name = if self.port == NEW_OUTPUT { new_name() } else { self.port.clone() };
            document.set_output(&name, wire);
            return Ok(());
        }
        self.put(document, wire.map(Wire::to_json))
    }

    /// Replaces what the socket holds, or with `None` removes it.
    pub(crate) fn put(&self, document: &mut Document, item: Option<Json>) -> Result<(), EditError> {
        let Some(index) = self.index else { return document.set_input(&self.node, &self.port, item) };
        let mut list = items(document, &self.node, &self.port).to_vec();
        list.splice(index.min(list.len())..(index + 1).min(list.len()), item);
        document.set_input(&self.node, &self.port, (!list.is_empty()).then_some(list.into()))
    }
}

/// What a list port holds, or nothing if there is no such node.
pub(crate) fn items<'a>(document: &'a Document, node: &str, port: &str) -> &'a [Json] {
    document.node(node).map_or(&[], |node| node.items(port))
}

/// What a wire from `source` carries or, while that node has no result, all that it might.
pub(crate) fn carried(source: &str, document: &Document, compiled: Option<&Compiled>) -> Vec<(Type, Length)> {
    if let Some(value) = compiled.and_then(|compiled| compiled.value(source).ok()) {
        return vec![(value.ty(), value.length())];
    }
    let wire = Wire::new(source);
    let spec = document.node(wire.node).and_then(|node| registry(compiled).get(node.kind()));
    let output = spec.and_then(|spec| {
        spec.outputs.iter().find(|output| wire.output.is_none_or(|name| name == output.name))
    });
    output.iter().flat_map(|output| &output.types).map(|ty| (*ty, Length::STILL)).collect()
}

pub(crate) fn carries_picture(source: &str, document: &Document, compiled: Option<&Compiled>) -> bool {
    matches!(carried(source, document, compiled).as_slice(), [(Type::Picture, _)])
}

/// Puts a `trim` node on the wire into a port.
pub(crate) fn insert_trim(document: &mut Document, node: &str, port: &str) -> Result<(), EditError> {
    let upstream = document.node(node).and_then(|node| node.input(port)).cloned();
    let trim = document.add_node("trim");
    if let Some(source) = upstream.as_ref().and_then(Wire::from_json) {
        nodes::place_after(document, &trim, source.node);
    }
    document.set_input(&trim, "clip", upstream)?;
    document.set_input(node, port, Some(Wire::new(&trim).to_json()))
}
