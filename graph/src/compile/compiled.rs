//! The result of a compile.

use std::{collections::BTreeSet, iter::successors, path::Path, sync::Arc};

use super::node::Built;
use crate::{
    Control, Diagnostic, Document, Fix, Node, PuppetPart, Registry, Severity, Value, Wire, assets::Stamp,
    limits, shared_map::SharedMap, spec::Role, suggest, suggest::near_miss,
};

/// Looking for a near miss among more nodes than this would be slow, if many wires are broken.
const MAX_SUGGESTED_AMONG: usize = 2_000;

/// A node with no result holds the error that is to blame, which may lie upstream.
pub(super) type NodeResult = Result<Arc<Built>, Diagnostic>;
/// `None` until a node has had its turn.
pub(super) type Results = SharedMap<Option<NodeResult>>;

/// Every node's result, and all that is wrong with the document.
pub struct Compiled {
    pub(super) document: Document,
    pub(super) results: Results,
    /// The places among those of the nodes that are live, in order.
    pub(super) live_nodes: Vec<usize>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) controls: Vec<Arc<Control>>,
    registry: Registry,
    script_files: Vec<Stamp>,
    /// An error that every value gives, such as a value for a param that does not exist.
    fatal_error: Option<Diagnostic>,
    rebuilt: usize,
    /// Inside a group, the whole flat document, and what comes before this group's ids there.
    outer: Option<(Document, String)>,
}

impl Compiled {
    /// The value of `node` or `node.output`, or the error that keeps it from having one.
    pub fn value(&self, wire: &str) -> Result<&Value, Diagnostic> {
        self.fatal_error.clone().map_or(Ok(()), Err)?;
        self.follow(Wire::new(wire)).map(|(_, value)| value)
    }

    /// Every error and warning. A node that fails only because of another has none of its own.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The warnings about the canvas, a node, and all the nodes that it reads from.
    pub fn warnings_for(&self, id: &str) -> Vec<&Diagnostic> {
        let upstream = self.document.upstream(id);
        let warnings = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
        warnings
            .filter(|warning| warning.node.as_deref().is_none_or(|node| upstream.contains(node)))
            .collect()
    }

    /// The files that the project reads, as [`Files`](crate::Files) knows them.
    pub fn files(&self) -> BTreeSet<&Path> {
        self.file_versions().into_iter().map(|(path, _)| path).collect()
    }

    /// Each of those files, with the [version](crate::Files::version) that it had when it was read. One that
    /// changed between two reads is there twice.
    pub fn file_versions(&self) -> BTreeSet<(&Path, u64)> {
        let stamps = self.all_built().flat_map(|(_, built)| &built.stamps).chain(&self.script_files);
        stamps.filter_map(|stamp| Some((stamp.path.as_path(), stamp.version?))).collect()
    }

    /// The document that was compiled, with its groups opened out: the node `x` of a group that the node `a`
    /// uses is `a/x`, and `a` has a port for each of the group's outputs.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The names that a port could hold, where the node has read them from a file, as it does an Aseprite
    /// file's tags.
    pub fn offers(&self, id: &str, port: &str) -> &[String] {
        let mut offers = self.built(id).into_iter().flat_map(|built| &built.findings.offers);
        offers.find(|(own, _)| *own == port).map_or(&[], |(_, names)| names)
    }

    /// The parts of the puppet `id`, in the order that its node lists them, if it works.
    pub fn puppet_parts(&self, id: &str) -> Option<Arc<[PuppetPart]>> {
        self.source_of(Wire::new(id))?.findings.puppet_parts.clone()
    }

    /// The built-in types of node, and the project's scripts.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The results inside the group that the node `id` uses, by the ids that the group gives them.
    /// Elsewhere they go by `id/inner`.
    pub fn inside(&self, id: &str) -> Self {
        let prefix = format!("{id}/");
        let local = |diagnostic: &Diagnostic| {
            let node = diagnostic.node.as_deref()?.strip_prefix(&prefix)?;
            Some(diagnostic.clone().in_node(node))
        };
        let results: Results = (self.results.iter())
            .filter_map(|(id, result)| Some((id.strip_prefix(&prefix)?, result.clone()?)))
            .map(|(id, result)| (id, Some(result.map_err(|error| local(&error).unwrap_or(error)))))
            .collect();
        let group =
            self.document.node(id).and_then(|node| self.document.group(node.group()?)).unwrap_or_default();
        let is_live =
            |node: &Node<'_>| matches!(results.get(node.id()), Some(Some(Ok(built))) if built.is_live());
        Self {
            live_nodes: group
                .nodes()
                .filter(is_live)
                .filter_map(|node| results.index_of(node.id()))
                .collect(),
            diagnostics: self.diagnostics.iter().filter_map(local).collect(),
            controls: self.controls.clone(),
            outer: Some((self.flat().clone(), format!("{}{prefix}", self.scope()))),
            ..Self::new(&group, self.registry.clone(), Vec::new(), results)
        }
    }

    fn flat(&self) -> &Document {
        self.outer.as_ref().map_or(&self.document, |(flat, _)| flat)
    }

    /// What comes before these ids in the wires of a [flat node](Self::flat_node).
    pub(super) fn scope(&self) -> &str {
        self.outer.as_ref().map_or("", |(_, scope)| scope)
    }

    /// The node `id` as it was compiled, with its groups opened out.
    pub(super) fn flat_node<'a>(&'a self, id: &'a str) -> Option<Node<'a>> {
        Some(Node::new(id, self.flat().node(&format!("{}{id}", self.scope()))?.json()))
    }

    /// How many nodes this compile built; the rest came from the cache.
    pub fn rebuilt(&self) -> usize {
        self.rebuilt
    }

    pub(super) fn new(
        document: &Document,
        registry: Registry,
        script_files: Vec<Stamp>,
        results: Results,
    ) -> Self {
        Self {
            document: document.clone(),
            registry,
            script_files,
            results,
            live_nodes: Vec::new(),
            diagnostics: Vec::new(),
            controls: Vec::new(),
            fatal_error: None,
            rebuilt: 0,
            outer: None,
        }
    }

    /// What building a node gave, though that may be an error.
    pub(super) fn built(&self, id: &str) -> Option<&Built> {
        self.results.get(id)?.as_ref()?.as_deref().ok()
    }

    pub(super) fn all_built(&self) -> impl Iterator<Item = (&str, &Built)> {
        self.results.iter().filter_map(|(id, result)| Some((id.as_str(), result.as_ref()?.as_deref().ok()?)))
    }

    pub(super) fn finish(&mut self, rebuilt: usize, errors: Vec<Diagnostic>) {
        self.rebuilt = rebuilt;
        self.diagnostics.extend(self.output_diagnostics());
        self.fatal_error = errors.first().cloned();
        self.diagnostics.extend(errors);
    }

    /// The role of the node that makes a wire's value, inside any group that hands it on. The node need not work.
    pub(super) fn role_of(&self, wire: Wire<'_>) -> Role {
        let inner = |wire: &Wire<'_>| {
            let user = self.document.node(wire.node).filter(|node| node.group().is_some())?;
            let is_wanted = |(output, _): &(&str, _)| wire.output.is_none_or(|wanted| wanted == *output);
            user.wires().find(is_wanted).map(|(_, inner)| inner)
        };
        let maker = successors(Some(wire), inner).take(limits::GROUP_DEPTH.max() as usize + 1).last();
        let spec = maker.and_then(|wire| self.registry.get(self.document.node(wire.node)?.kind()));
        spec.map_or(Role::Ordinary, |spec| spec.role)
    }

    /// The node that a wire comes from, if that works.
    pub(super) fn source_of(&self, wire: Wire<'_>) -> Option<&Built> {
        self.built(wire.node).filter(|built| built.outputs.is_ok())
    }

    /// An error names no node if the fault lies in the wire itself.
    pub(super) fn follow(&self, wire: Wire<'_>) -> Result<(&Built, &Value), Diagnostic> {
        let Some(Some(result)) = self.results.get(wire.node) else {
            let ids = self.document.nodes().take(MAX_SUGGESTED_AMONG).map(Node::id);
            return Err(Diagnostic::error(format!(
                "there is no node `{}`{}",
                wire.node,
                near_miss(wire.node, ids).unwrap_or_default()
            )));
        };
        let built = result.as_ref().map_err(Clone::clone)?;
        let values = built.outputs.as_ref().map_err(|error| error.clone().in_node(wire.node))?;
        let names = || built.spec.outputs.iter().map(|output| output.name.as_str());
        let value = built.output_index(wire).and_then(|index| values.get(index)).ok_or_else(|| {
            let output = wire.output.unwrap_or_default();
            format!("`{}` has no output `{output}`{}", wire.node, suggest(output, names()))
        })?;
        Ok((built, value))
    }
}

/// A node that fails only because of another has none.
pub(super) fn diagnostics_of(node: Node<'_>, result: &NodeResult) -> Vec<Diagnostic> {
    match result {
        Ok(built) => {
            // One use of a group may leave a node idle that another needs.
            let is_in_group = node.id().contains('/');
            let warnings =
                built.warnings.iter().filter(|warning| !is_in_group || warning.fix != Some(Fix::Remove));
            let own = warnings.chain(built.outputs.as_ref().err()).cloned();
            own.chain(misplaced_ports(node, built)).map(|diagnostic| diagnostic.in_node(node.id())).collect()
        }
        Err(error) => Vec::from_iter((error.node.as_deref() == Some(node.id())).then(|| error.clone())),
    }
}

/// Unknown keys are kept and ignored, which would hide ports that were written outside `in`.
fn misplaced_ports<'a>(node: Node<'a>, built: &'a Built) -> impl Iterator<Item = Diagnostic> {
    let keys = node.json().as_object().into_iter().flat_map(|object| object.keys());
    keys.filter(|key| !["type", "in"].contains(&key.as_str()))
        .filter(|key| {
            ["inputs", "input", "ins", "inn", "In", "ports"].contains(&key.as_str())
                || built.spec.port(key).is_some()
        })
        .map(|key| Diagnostic::warning(format!("`{key}` is ignored here; ports go inside \"in\"")))
}
