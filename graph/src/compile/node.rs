//! Compiles one node whose inputs are already compiled.

use std::{hash::Hash, sync::Arc};

use serde_json::Value as Json;
use xxhash_rust::xxh3::Xxh3Default;

use super::Compiled;
use crate::{
    Cancel, Diagnostic, Node, NodeSpec, Port, Value, Wire,
    anim::{Context, Lineage, Plug},
    assets::Stamp,
    label::Label,
    limits,
    nodes::param,
    picture::Slot,
    players,
    spec::{Build, Findings, Item, PerCopyNode, Resources, Source},
};

/// A node with its type looked up and its wires followed.
pub(super) struct Plan<'a> {
    spec: &'a Arc<NodeSpec>,
    sources: Vec<Vec<Source<'a>>>,
    /// For each wire in turn, how to build its value again, if that differs by copy.
    per_copy_wires: Vec<Option<Item>>,
    depth: u64,
    is_bypassed: bool,
    slot: Option<Slot>,
}

/// What building a [`Plan`] gave. It holds no node id, so that it survives a rename.
pub(super) struct Built {
    pub(super) spec: Arc<NodeSpec>,
    pub(super) outputs: Result<Vec<Value>, Diagnostic>,
    /// For each output.
    pub(super) lineages: Vec<Lineage>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) stamps: Vec<Stamp>,
    /// The controls that it looked up, each with its fingerprint.
    consulted: Vec<(u64, String)>,
    pub(super) label: Label,
    pub(super) findings: Findings,
    /// Why a game's player could not run it, if it is live.
    pub(super) player_obstacle: Option<&'static str>,
    /// Kept only if a per-copy value has reached a setting here or upstream.
    per_copy: Option<Arc<PerCopyNode>>,
    depth: u64,
}

impl<'a> Plan<'a> {
    /// The error names this node or, if that is where the fault lies, one upstream.
    pub(super) fn new(
        node: Node<'a>,
        param: Option<&'a Json>,
        slot: Option<Slot>,
        spec: &'a Arc<NodeSpec>,
        compiled: &'a Compiled,
    ) -> Result<Self, Diagnostic> {
        let blame = |error: Diagnostic| if error.node.is_some() { error } else { error.in_node(node.id()) };
        node.inputs().try_for_each(|(port, _)| spec.check_port(port)).map_err(blame)?;
        let mut plan = Self {
            spec,
            sources: Vec::new(),
            per_copy_wires: Vec::new(),
            depth: 1,
            is_bypassed: node.is_bypassed(),
            slot,
        };
        let through = spec.through_port(node).filter(|_| plan.is_bypassed).map(|port| &port.name);
        for port in &spec.ports {
            let replaced = param.and_then(|value| param::replaced(node, &port.name, value));
            let input = replaced.or(node.input(&port.name)).or(port.default.as_ref());
            let items = match input {
                Some(Json::Array(items)) if port.is_list => items.as_slice(),
                input => input.map_or(&[][..], std::slice::from_ref),
            };
            let kept = if plan.is_bypassed { usize::from(Some(&port.name) == through) } else { usize::MAX };
            let items = &items[..items.len().min(kept)];
            let sources = items.iter().map(|item| plan.follow(item, port, compiled));
            let sources = sources.collect::<Result<_, _>>().map_err(blame)?;
            plan.sources.push(sources);
        }
        limits::DEPTH.check(plan.depth).map_err(|error| blame(error.into()))?;
        Ok(plan)
    }

    fn follow(
        &mut self,
        item: &'a Json,
        port: &Port,
        compiled: &'a Compiled,
    ) -> Result<Source<'a>, Diagnostic> {
        let Some(wire) = Wire::from_json(item) else {
            return Ok(Source::Literal(item));
        };
        let (built, value) = compiled
            .follow(wire)
            .map_err(|error| if error.node.is_some() { error } else { error.on(&port.name) })?;
        self.depth = self.depth.max(built.depth + 1);
        let output = built.output_index(wire);
        self.per_copy_wires
            .push(built.per_copy.clone().map(|per_copy| Item::PerCopy(per_copy, output.unwrap_or_default())));
        Ok(Source::Wired { from: Some(wire.node), value })
    }

    fn items(&self) -> Vec<Vec<Item>> {
        let mut per_copy_wires = self.per_copy_wires.iter().cloned();
        let mut item = |source: &Source<'_>| match *source {
            Source::Literal(json) => Item::Literal(json.clone()),
            Source::Wired { value, .. } => {
                per_copy_wires.next().flatten().unwrap_or_else(|| Item::Shared(value.clone()))
            }
        };
        self.sources.iter().map(|sources| sources.iter().map(&mut item).collect()).collect()
    }

    /// Runs any script closure whose clocks an editor will ask for, here where that can be cancelled.
    pub(super) fn find_clocks(&self, built: &Built, cancel: &Cancel) {
        for lineage in built.lineages.iter().filter(|lineage| lineage.has_closures()) {
            // A script's port holds one thing at most.
            for (index, (port, sources)) in self.spec.ports.iter().zip(&self.sources).enumerate() {
                if port.is_animated && matches!(sources.first(), Some(Source::Wired { .. })) {
                    lineage.clocks(Plug { port: index, item: 0 }, cancel);
                }
            }
        }
    }

    pub(super) fn build(&self, key: u128, resources: &Resources, cancel: &Cancel) -> Built {
        let mut build = Build::new(resources, Context::for_build(), cancel);
        let inherits = self.per_copy_wires.iter().any(Option::is_some);
        if inherits {
            build.note_per_copy(self.spec, &self.items());
        }
        let outputs = build.run_or_bypass(self.spec, &self.sources, self.is_bypassed);
        let reads_copy = build.context.copy_was_read();
        let lineages = outputs.iter().flatten().map(Value::lineage).collect();
        let consulted = build.context.finish_build().consulted.into_iter();
        let consulted: Vec<_> = consulted.map(|name| (resources.controls.fingerprint(&name), name)).collect();
        let is_still =
            matches!(outputs.as_deref(), Ok([Value::Picture(clip), ..]) if clip.constant().is_some());
        let label = Label::new(content_hash(key, &build, &consulted), is_still);
        build.warnings.extend(outputs.as_ref().ok().and_then(|values| self.idle_slot_warning(values)));
        if let (Some(_), Ok([_, state])) = (&build.findings.machine, outputs.as_deref()) {
            // The index of the state comes from the node's own machine alone.
            for machine in state.sources().machines() {
                machine.label.get_or_init(|| label.clone());
            }
        }
        let mut player_obstacle = None;
        let finished = |value: Value| {
            let value = value.with_lineage(Lineage::default()).slotted(self.slot.as_ref());
            player_obstacle = player_obstacle.or_else(|| players::obstacle_in(&value));
            value.labelled(&label)
        };
        let outputs = outputs.map(|values| values.into_iter().map(finished).collect());
        let per_copy = || PerCopyNode {
            spec: self.spec.clone(),
            items: self.items(),
            is_bypassed: self.is_bypassed,
            slot: self.slot.clone(),
            label: label.clone(),
        };
        Built {
            per_copy: (inherits || reads_copy).then(per_copy).map(Arc::new),
            spec: self.spec.clone(),
            outputs,
            lineages,
            warnings: build.warnings,
            stamps: build.stamps,
            findings: build.findings,
            player_obstacle,
            consulted,
            label,
            depth: self.depth,
        }
    }

    fn idle_slot_warning(&self, outputs: &[Value]) -> Option<Diagnostic> {
        let is_idle = self.slot.is_some() && !outputs.iter().any(|value| matches!(value, Value::Picture(_)));
        is_idle.then(|| Diagnostic::warning("its `slot` does nothing, as only a picture can be replaced"))
    }
}

/// A node's key, with the files, the controls and the slots that it read as it was built.
fn content_hash(key: u128, build: &Build, consulted: &[(u64, String)]) -> u64 {
    let mut hasher = Xxh3Default::new();
    (key, &build.stamps).hash(&mut hasher);
    consulted.iter().for_each(|control| control.hash(&mut hasher));
    build.findings.slots.iter().for_each(|slot| slot.hash(&mut hasher));
    hasher.digest()
}

impl Built {
    pub(super) fn output_index(&self, wire: Wire<'_>) -> Option<usize> {
        wire.output.map_or(Some(0), |name| self.spec.outputs.iter().position(|output| output.name == name))
    }

    pub(super) fn is_live(&self) -> bool {
        self.outputs.iter().flatten().any(Value::is_live)
    }

    /// Whether it works, and nothing but its node and its inputs can ever make it [outdated](Self::is_current).
    pub(super) fn is_settled(&self) -> bool {
        self.outputs.is_ok()
            && self.stamps.is_empty()
            && self.findings.slots.is_empty()
            && self.consulted.is_empty()
    }

    /// An error is never taken from the cache, as its message may name nodes that have been renamed.
    pub(super) fn is_current(&self, resources: &Resources) -> bool {
        self.outputs.is_ok()
            && self.stamps.iter().all(|stamp| resources.assets.is_current(stamp))
            && self.findings.slots.iter().all(|(name, hash)| resources.slot_hash(name) == *hash)
            && self
                .consulted
                .iter()
                .all(|(fingerprint, name)| resources.controls.fingerprint(name) == *fingerprint)
    }
}

/// Checks what can be checked without knowing the node's type.
pub(super) fn check_shape(node: Node<'_>) -> Result<(), Diagnostic> {
    if node.kind().is_empty()
        || node.field("in").is_some_and(|inputs| !inputs.is_object() && !inputs.is_null())
    {
        return Err(Diagnostic::error(r#"a node should look like {"type": "tween", "in": {"to": 10}}"#));
    }
    if !matches!(node.field("slot"), None | Some(Json::Null | Json::String(_))) {
        return Err(Diagnostic::error(r#"a node's `slot` should be a name, like "slot": "cover""#));
    }
    Ok(())
}
