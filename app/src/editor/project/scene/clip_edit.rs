//! Keeps an edit to the clip that it was made in, though other clips share some of its nodes.

use std::collections::HashSet;

use flipwire_graph::{Document, Meaning, Node, Registry, Type, Wire};
use rustc_hash::FxHashMap;

use super::chain;
use crate::editor::project::{
    edits::{EditResult, map_wires, wiring::Socket},
    machine,
    meanings::Meanings,
    session::Session,
};

/// How far below its original a copy's card lies, in points.
const COPY_DROP: f64 = 150.0;

/// The id of each copy, by that of its original.
type Copies = FxHashMap<String, String>;

/// Makes edits in one clip. Where one changes a node that another clip uses, this clip gets a copy.
#[derive(Clone)]
pub(crate) struct ClipEdit {
    /// `None` inside a group, whose outputs are no clips, and while a node shows alone.
    clip: Option<String>,
    pub(crate) registry: Registry,
}

/// What an edit leaves to be selected.
pub(super) struct Outcome {
    selection: Vec<String>,
    has_copied: bool,
}

impl ClipEdit {
    pub(crate) fn new(session: &Session, output: Option<&str>, registry: &Registry) -> Self {
        let clip = output.filter(|_| session.scope().is_empty() && session.solo.is_none());
        Self { clip: clip.map(str::to_owned), registry: registry.clone() }
    }

    /// As [`Session::edit`]. `change` gives the nodes to select, or none to keep the selection.
    pub(crate) fn edit(
        &self,
        session: &mut Session,
        change: impl FnOnce(&mut Document) -> EditResult<Vec<String>>,
    ) {
        let selection = session.selection().to_vec();
        let outcome = session.edit(|document| self.apply(document, &selection, change));
        outcome.into_iter().for_each(|outcome| outcome.show(session));
    }

    /// As [`Session::edit_afresh`], for a gesture that began with this `selection`.
    pub(crate) fn edit_afresh(
        &self,
        session: &mut Session,
        selection: &[String],
        change: impl FnOnce(&mut Document) -> EditResult<Vec<String>>,
    ) {
        let outcome = session.edit_afresh(|document| self.apply(document, selection, change));
        outcome.into_iter().for_each(|outcome| outcome.show(session));
    }

    pub(super) fn apply(
        &self,
        document: &mut Document,
        selection: &[String],
        change: impl FnOnce(&mut Document) -> EditResult<Vec<String>>,
    ) -> EditResult<Outcome> {
        let before = document.clone();
        let chosen = change(document)?;
        let copies =
            self.clip.as_ref().map(|clip| self.separate(document, &before, clip)).unwrap_or_default();
        let selection = if chosen.is_empty() { selection } else { &chosen };
        let selection = selection.iter().map(|id| copies.get(id).unwrap_or(id).clone()).collect();
        Ok(Outcome { selection, has_copied: !copies.is_empty() })
    }

    /// Gives the other clips back what they had `before`, and `clip` copies of the shared nodes that it changed.
    fn separate(&self, document: &mut Document, before: &Document, clip: &str) -> Copies {
        let others = self.other_clips(before, clip);
        let edited = document.clone();
        let Some(end) = source(&edited, clip).filter(|_| !others.is_empty()) else {
            return Copies::default();
        };
        let own = edited.upstream(end.node);
        let differs = |id: &str| before.node(id).map(Node::json) != edited.node(id).map(Node::json);
        if source(before, clip) == Some(end) && !own.iter().any(|id| differs(id)) {
            return Copies::default();
        }
        let shared: HashSet<&str> = others.iter().flat_map(|(_, wire)| before.upstream(wire.node)).collect();
        // A param is one value for the whole project, and a skeleton is one for all of its clips.
        let is_common =
            |node: Node<'_>| node.is_port() || self.registry.has_port_that_means(node, Meaning::Bones);
        let is_changed =
            |node: &Node<'_>| shared.contains(node.id()) && differs(node.id()) && !is_common(*node);
        let changed: Vec<Node<'_>> = before.nodes().filter(is_changed).collect();
        let leads_to_change = |id: &str| {
            let upstream = edited.upstream(id);
            changed.iter().any(|node| upstream.contains(node.id()))
        };
        let needs_copy = |id: &str| !changed.is_empty() && shared.contains(id) && leads_to_change(id);
        let own_nodes: Vec<Node<'_>> = edited.nodes().filter(|node| own.contains(node.id())).collect();

        for node in &changed {
            document.set_entry("nodes", node.id(), Some(node.json().clone()));
            before.position(node.id()).into_iter().for_each(|place| document.set_position(node.id(), place));
        }
        others.iter().for_each(|(name, wire)| document.set_output(name, Some(*wire)));
        let copied = own_nodes.iter().filter(|node| needs_copy(node.id()));
        let copies: Copies = copied.map(|node| (node.id().to_owned(), add_copy(document, *node))).collect();
        for node in &own_nodes {
            lead_to_copies(document, *node, &copies);
        }
        let node = copies.get(end.node).map_or(end.node, String::as_str);
        document.set_output(clip, Some(Wire { node, ..end }));
        copies
    }

    /// The outputs that must stay as they are. One that plays all of an arranged `clip` follows it instead, and
    /// a machine and its states follow one another.
    fn other_clips<'a>(&self, document: &'a Document, clip: &str) -> Vec<(&'a str, Wire<'a>)> {
        let registry = &self.registry;
        let Some(end) = source(document, clip) else { return Vec::new() };
        let arranges =
            |node: &Node<'_>| registry.places(*node) || chain::layers_port(registry, *node).is_some();
        let is_arranged = chain::from(document, registry, end).iter().any(arranges);
        let follows = |wire: Wire<'_>| is_arranged && wire != end && document.depends_on(wire.node, end.node);
        let is_data = |wire: Wire<'_>| {
            let spec = document.node(wire.node).and_then(|node| registry.spec_of(node));
            spec.is_some_and(|spec| spec.outputs.iter().all(|output| !output.types.contains(&Type::Picture)))
        };
        let bound = machine::clips::bound_to(document, clip);
        let outputs = document.outputs().filter_map(|(name, wire)| Some((name, wire?)));
        let outputs = outputs.filter(|(name, _)| !bound.contains(name));
        outputs.filter(|(name, wire)| *name != clip && !is_data(*wire) && !follows(*wire)).collect()
    }
}

impl Outcome {
    pub(super) fn show(self, session: &mut Session) {
        if session.selection() != self.selection {
            session.select(self.selection);
        }
        if self.has_copied {
            session.announce("Other clips share that, so this clip now has a copy of its own.");
        }
    }
}

fn source<'a>(document: &'a Document, clip: &str) -> Option<Wire<'a>> {
    Socket::output(clip).source(document)
}

fn add_copy(document: &mut Document, node: Node<'_>) -> String {
    let id = document.free_key("nodes", node.id());
    document.set_entry("nodes", &id, Some(node.json().clone()));
    if let Some([x, y]) = document.position(node.id()) {
        document.set_position(&id, [x, y + COPY_DROP]);
    }
    id
}

/// Makes `node`, or its copy if it has one, read from the copies.
fn lead_to_copies(document: &mut Document, node: Node<'_>, copies: &Copies) {
    if !node.wires().any(|(_, wire)| copies.contains_key(wire.node)) {
        return;
    }
    let mut json = node.json().clone();
    map_wires(&mut json, |_, wire| {
        let source = copies.get(wire.node).map_or(wire.node, String::as_str);
        Some(Wire { node: source, ..wire }.to_json())
    });
    document.set_entry("nodes", copies.get(node.id()).map_or(node.id(), String::as_str), Some(json));
}
