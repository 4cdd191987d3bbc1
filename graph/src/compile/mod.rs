//! Turns a document's nodes into clips, rebuilding only what has changed.

mod art_layers;
mod clocks;
mod compiled;
mod groups;
mod ink;
mod key;
mod live;
mod loops;
mod node;
mod order;
mod outputs;
mod periods;
mod scripts;
mod seams;
mod survey;
mod takes;

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value as Json;

pub use self::{
    art_layers::{ArtLayer, ArtLayers},
    clocks::InputClocks,
    compiled::Compiled,
    loops::LoopCheck,
    outputs::Output,
    seams::Seam,
    survey::Survey,
};
use self::{
    key::KeyMaker,
    node::{Built, Plan},
    scripts::Scripts,
};
use crate::{
    Bitmap, Cancel, Console, Control, Diagnostic, Document, Files, Node, NodeSpec, Registry,
    anim::Lineage,
    picture::Slot,
    spec::{ControlTable, Resources},
    suggest,
};

/// Compiles documents. Keep one for as long as a project is open.
///
/// It caches each node's result by the node's content and inputs, so that an edit rebuilds only what lies
/// downstream of it, and a rename or a move rebuilds nothing.
pub struct Compiler {
    resources: Resources,
    params: FxHashMap<String, Json>,
    cache: FxHashMap<u128, Arc<Built>>,
    scripts: Scripts,
}

/// One compile in progress.
struct Pass<'a> {
    compiled: Compiled,
    used_keys: FxHashSet<u128>,
    twins: FxHashMap<u128, u128>,
    keys: KeyMaker,
    rebuilt: usize,
    cancel: &'a Cancel,
}

impl Compiler {
    /// A compiler that reads the project's images from `files`.
    pub fn new(files: impl Files + 'static) -> Self {
        Self {
            resources: Resources::new(files, Registry::built_in().clone()),
            params: FxHashMap::default(),
            cache: FxHashMap::default(),
            scripts: Scripts::default(),
        }
    }

    /// A compiler for an editor. Its [registry](Compiled::registry) also offers the scripts in the project's
    /// folder and in `scripts/`, and a node whose script breaks reports the error but keeps the result of
    /// the last version that worked.
    pub fn live(files: impl Files + 'static) -> Self {
        let mut compiler = Self::new(files);
        compiler.scripts.is_live = true;
        compiler
    }

    /// Compiles with these types of node in place of the [built-in](Registry::built_in) ones. A script reaches
    /// one of yours by `node("id", #{ … })`.
    pub fn set_registry(&mut self, registry: Registry) {
        self.resources.registry = registry;
        self.cache.clear();
    }

    /// What the project's scripts print.
    pub fn console(&self) -> Console {
        self.resources.console.clone()
    }

    /// Replaces the value of the `param` node `id` in later compiles, or the starting value of the control with that
    /// name. The document stays as it is.
    pub fn set_param(&mut self, id: &str, value: impl Into<Json>) {
        self.params.insert(id.to_owned(), value.into());
    }

    /// Shows `image` in place of each picture whose node, or part of a puppet, has this `slot`, in later compiles.
    pub fn set_slot(&mut self, slot: &str, image: Bitmap) {
        Arc::make_mut(&mut self.resources.slots).insert(slot.to_owned(), image);
    }

    /// Undoes every [`set_param`](Self::set_param) and [`set_slot`](Self::set_slot).
    pub fn reset(&mut self) {
        self.params.clear();
        self.resources.slots = Arc::default();
    }

    /// Compiles every node. A broken one fails only itself and the nodes that read from it.
    pub fn compile(&mut self, document: &Document) -> Compiled {
        self.compile_until(document, &Cancel::default())
    }

    /// As [`compile`](Self::compile), but `None` once `cancel` is raised. Finished nodes stay cached.
    pub fn try_compile(&mut self, document: &Document, cancel: &Cancel) -> Option<Compiled> {
        Some(self.compile_until(document, cancel)).filter(|_| !cancel.is_cancelled())
    }

    /// Whether a file that the last compile read, or missed, has changed since.
    pub fn files_changed(&self) -> bool {
        self.cache
            .values()
            .flat_map(|built| &built.stamps)
            .chain(self.scripts.stamps())
            .any(|stamp| !self.resources.assets.is_current(stamp))
    }

    fn compile_until(&mut self, document: &Document, cancel: &Cancel) -> Compiled {
        self.resources.controls =
            ControlTable { starts: self.params.clone(), ..ControlTable::default() }.into();
        let flat = groups::flatten(document);
        let whole = flat.as_ref().map_or(document, |flat| &flat.document);
        let uses = flat.as_ref().map(|flat| &flat.uses);
        let nodes: Vec<Node<'_>> = whole.nodes().collect();
        let registry = self.scripts.refresh(whole, &self.resources, cancel).with_groups(document);
        let compiled = Compiled::new(whole, registry, self.scripts.used.clone());
        let mut pass = Pass {
            compiled,
            used_keys: FxHashSet::with_capacity_and_hasher(nodes.len(), FxBuildHasher),
            twins: FxHashMap::with_capacity_and_hasher(nodes.len(), FxBuildHasher),
            keys: KeyMaker::default(),
            rebuilt: 0,
            cancel,
        };
        for (index, cycle) in order::inputs_first(&nodes) {
            if cancel.is_cancelled() {
                return pass.compiled;
            }
            let node = nodes[index];
            let bad_id = Document::check_id(node.id()).err().filter(|_| document.node(node.id()).is_some());
            let spec = match uses.and_then(|uses| uses.get(node.id())) {
                Some(relay) => relay.clone(),
                None if node.group().is_some() => pass.compiled.registry().find(node.kind()),
                None => self.scripts.current(node.kind(), &self.resources.registry),
            };
            match bad_id
                .map(Diagnostic::error)
                .or(cycle.map(|error| *error))
                .map_or_else(|| node::check_shape(node), Err)
            {
                Ok(()) => self.compile_node(node, spec, &mut pass),
                Err(error) => pass.compiled.record(node, Err(error.in_node(node.id()))),
            }
        }
        self.cache.retain(|key, _| pass.used_keys.contains(key));
        self.resources.assets.keep_only(&self.cache.values().flat_map(|built| &built.stamps).collect());
        pass.compiled.gather_controls(self.resources.controls.declared.values(), document);
        let unknown = self.unknown_params(document, pass.compiled.controls());
        pass.compiled.finish(pass.rebuilt, unknown);
        pass.compiled
    }

    fn compile_node(&mut self, node: Node<'_>, spec: Result<Arc<NodeSpec>, Diagnostic>, pass: &mut Pass<'_>) {
        let spec = spec.map_err(|error| error.in_node(node.id()));
        let result = spec.and_then(|spec| self.build(node, &spec, pass));
        let works = |built: &Arc<Built>| built.outputs.is_ok();
        if node.is_control() {
            let values = result.iter().flat_map(|built| built.outputs.iter().flatten());
            for control in values.flat_map(|value| value.sources().controls()) {
                let declared = &mut Arc::make_mut(&mut self.resources.controls).declared;
                let known = declared.entry(control.name.clone()).or_insert_with(|| control.clone());
                if known.preview.is_empty() {
                    *known = control;
                }
            }
        }
        let stand_in = match &result {
            Ok(built) if works(built) => {
                self.scripts.note_good(&built.spec);
                None
            }
            _ => self
                .scripts
                .last_good(node.kind())
                .and_then(|spec| self.build(node, &spec, pass).ok())
                .filter(works),
        };
        pass.compiled.record(node, result);
        if let Some(built) = stand_in {
            pass.compiled.record(node, Ok(built));
        }
    }

    fn build(
        &mut self,
        node: Node<'_>,
        spec: &Arc<NodeSpec>,
        pass: &mut Pass<'_>,
    ) -> Result<Arc<Built>, Diagnostic> {
        let param = self.params.get(node.id()).filter(|_| node.is_param());
        let slot = node
            .slot()
            .map(|name| Slot { name: name.into(), replacement: self.resources.slots.get(name).cloned() });
        let key = pass.keys.key(node, param, slot.as_ref(), spec, &pass.compiled);
        // Twin nodes get a result each, so that an error or a click leads to the right one.
        let key = key.wrapping_add(*pass.twins.entry(key).and_modify(|twins| *twins += 1).or_default());
        pass.used_keys.insert(key);
        if let Some(cached) = self.cache.get(&key).filter(|built| built.is_current(&self.resources)) {
            return Ok(cached.clone());
        }
        let plan = Plan::new(node, param, slot, spec, &pass.compiled)?;
        let built = Arc::new(plan.build(key, &self.resources, pass.cancel));
        if self.scripts.is_live && built.lineages.iter().any(Lineage::has_closures) {
            plan.find_clocks(&built, pass.cancel);
            // Clocks that were cut short must not be cached.
            if pass.cancel.is_cancelled() {
                return Err(Diagnostic::cancelled().in_node(node.id()));
            }
        }
        pass.rebuilt += 1;
        self.cache.insert(key, built.clone());
        Ok(built)
    }

    fn unknown_params<'a>(
        &self,
        document: &Document,
        controls: impl Iterator<Item = &'a Control>,
    ) -> Vec<Diagnostic> {
        if self.params.is_empty() {
            return Vec::new();
        }
        let controls: Vec<&str> = controls.map(|control| &*control.name).collect();
        let params = document.nodes().filter(|node| node.is_param()).map(Node::id);
        let known: Vec<&str> = params.chain(controls.iter().copied()).collect();
        let what = if controls.is_empty() { "`param` node" } else { "`param` node or control" };
        let refuse = |id: &String| format!("there is no {what} `{id}`{}", suggest(id, known.iter().copied()));
        self.params
            .keys()
            .filter(|id| !known.contains(&id.as_str()))
            .map(refuse)
            .map(Diagnostic::error)
            .collect()
    }
}
