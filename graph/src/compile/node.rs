//! Compiles one node whose inputs are already compiled.

use std::hash::{Hash, Hasher};

use serde_json::Value as Json;
use xxhash_rust::xxh3::Xxh3Default;

use super::{
    Build, Compiled, Diagnostic, OnPort, Value,
    bind::{Source, bind},
};
use crate::{
    Cancel, Document, Node, NodeSpec, Port, Registry, Wire,
    assets::{Assets, Stamp},
    ink::Ink,
    label::Label,
    limits, suggest,
};

/// A node with its type looked up and its wires followed: all that its result depends on, but for files.
pub(super) struct Plan<'a> {
    spec: &'static NodeSpec,
    sources: Vec<(&'static Port, Vec<Source<'a>>)>,
    depth: u64,
    pub(super) key: u128,
}

/// What building a [`Plan`] gave. It holds no node id, so that it survives a rename.
pub(super) struct Built {
    pub(super) spec: &'static NodeSpec,
    pub(super) outputs: Result<Vec<Value>, Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) stamps: Vec<Stamp>,
    pub(super) label: Label,
    pub(super) ink: Option<Ink>,
    depth: u64,
}

impl<'a> Plan<'a> {
    /// The error names this node or, if that is where the fault lies, one upstream.
    pub(super) fn new(
        node: Node<'a>,
        param: Option<&'a Json>,
        registry: &'static Registry,
        compiled: &'a Compiled,
    ) -> Result<Self, Diagnostic> {
        let blame = |error: Diagnostic| if error.node.is_some() { error } else { error.in_node(node.id()) };
        let spec = find_spec(node, registry).map_err(blame)?;
        let mut plan = Self { spec, sources: Vec::new(), depth: 1, key: 0 };
        let mut hasher = Xxh3Default::new();
        spec.id.hash(&mut hasher);
        for port in &spec.ports {
            let input =
                param.filter(|_| port.name == "value").or(node.input(&port.name)).or(port.default.as_ref());
            let items = match input {
                Some(Json::Array(items)) if port.is_list => items.as_slice(),
                input => input.map_or(&[][..], std::slice::from_ref),
            };
            items.len().hash(&mut hasher);
            let sources = items.iter().map(|item| plan.follow(item, port, compiled, &mut hasher));
            let sources = sources.collect::<Result<_, _>>().map_err(blame)?;
            plan.sources.push((port, sources));
        }
        limits::DEPTH.check(plan.depth).map_err(|error| blame(error.into()))?;
        Ok(Self { key: hasher.digest128(), ..plan })
    }

    fn follow(
        &mut self,
        item: &'a Json,
        port: &Port,
        compiled: &'a Compiled,
        hasher: &mut impl Hasher,
    ) -> Result<Source<'a>, Diagnostic> {
        let Some(wire) = Wire::from_json(item) else {
            item.to_string().hash(hasher);
            return Ok(Source::Literal(item));
        };
        let (built, value) = compiled
            .follow(wire)
            .map_err(|error| if error.node.is_some() { error } else { error.on(&port.name) })?;
        (built.label.content_hash(), wire.output).hash(hasher);
        self.depth = self.depth.max(built.depth + 1);
        Ok(Source::Wired { from: wire.node, value })
    }

    pub(super) fn build(&self, key: u128, assets: &mut Assets, cancel: &Cancel) -> Built {
        let mut build =
            Build { inputs: Vec::new(), assets, stamps: Vec::new(), warnings: Vec::new(), cancel, ink: None };
        let outputs = self.bind_all(&mut build).and_then(|()| (self.spec.build)(&mut build));
        let mut hasher = Xxh3Default::new();
        (key, &build.stamps).hash(&mut hasher);
        let label = Label::new("", hasher.digest());
        let outputs = outputs.map(|values| values.into_iter().map(|value| value.labelled(&label)).collect());
        Built {
            spec: self.spec,
            outputs,
            warnings: build.warnings,
            stamps: build.stamps,
            ink: build.ink,
            label,
            depth: self.depth,
        }
    }

    fn bind_all(&self, build: &mut Build<'_>) -> Result<(), Diagnostic> {
        for (port, sources) in &self.sources {
            let values =
                sources.iter().map(|source| bind(port, source)).collect::<Result<_, _>>().on(&port.name)?;
            build.inputs.push((&port.name, values));
        }
        Ok(())
    }
}

impl Built {
    /// An error is never taken from the cache, as its message may name nodes that have been renamed.
    pub(super) fn is_current(&self, assets: &Assets) -> bool {
        self.outputs.is_ok() && self.stamps.iter().all(|stamp| assets.is_current(stamp))
    }
}

fn find_spec(node: Node<'_>, registry: &'static Registry) -> Result<&'static NodeSpec, Diagnostic> {
    Document::check_id(node.id()).map_err(Diagnostic::error)?;
    let kind = node.kind();
    if kind.is_empty() || node.json().get("in").is_some_and(|inputs| !inputs.is_object() && !inputs.is_null())
    {
        return Err(Diagnostic::error(r#"a node should look like {"type": "tween", "in": {"to": 10}}"#));
    }
    let spec = registry.get(kind).ok_or_else(|| {
        let advice =
            Some(suggest(kind, registry.iter().map(|spec| spec.id.as_str()))).filter(|s| !s.is_empty());
        format!(
            "there is no node type `{kind}`{}",
            advice.as_deref().unwrap_or("; `flipwire nodes` lists them")
        )
    })?;
    if let Some((port, _)) = node.inputs().find(|(port, _)| spec.port(port).is_none()) {
        let advice = suggest(port, spec.ports.iter().map(|port| port.name.as_str()));
        return Err(Diagnostic::error(format!("`{kind}` has no such port{advice}")).on(port));
    }
    Ok(spec)
}
