//! Turns a document's nodes into clips, rebuilding only what has changed.

mod art_layers;
mod clocks;
mod compiled;
mod groups;
mod ink;
mod key;
mod ledger;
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

use rustc_hash::FxHashMap;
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
    compiled::{NodeResult, diagnostics_of},
    groups::{Bodies, Flat},
    key::KeyMaker,
    ledger::{Ledger, Outcome},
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
/// downstream of it, and a rename or a move rebuilds nothing. An edit that changes only values does not even look at
/// the other nodes.
pub struct Compiler {
    resources: Resources,
    params: FxHashMap<String, Json>,
    cache: FxHashMap<u128, Arc<Built>>,
    scripts: Scripts,
    bodies: Bodies,
    /// Of the last compile, unless that was cut short.
    last: Option<(Flat, Ledger)>,
}

/// One compile in progress.
struct Pass<'a> {
    compiled: Compiled,
    ledger: Ledger,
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
            bodies: Bodies::default(),
            last: None,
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
        self.last = None;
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
        let groups = self.bodies.of(document);
        let (flat, ledger) = self.last.take().unzip();
        let flat = flat.and_then(|flat| flat.following(document, &groups));
        let flat = flat.unwrap_or_else(|| Flat::new(document, &groups));
        let ledger = ledger.and_then(|ledger| ledger.following(&flat.document));
        let mut ledger = ledger.unwrap_or_else(|| Ledger::new(&flat.document));
        let registry = self
            .scripts
            .refresh(&ledger.script_files, &self.resources, cancel)
            .with_bodies(document, &groups);
        let results = std::mem::take(&mut ledger.results);
        let compiled = Compiled::new(&flat.document, registry, self.scripts.used.clone(), results);
        let mut pass = Pass { compiled, ledger, keys: KeyMaker::default(), rebuilt: 0, cancel };
        while let Some((index, cycle)) = pass.ledger.next() {
            let Some(node) = flat.document.node_at(index).filter(|_| !cancel.is_cancelled()) else {
                return pass.compiled;
            };
            let bad_id = Document::check_id(node.id()).err().filter(|_| document.node(node.id()).is_some());
            let shape = bad_id.map(Diagnostic::error).or(cycle).map_or_else(|| node::check_shape(node), Err);
            let (result, stand_in) = match shape {
                Ok(()) => self.compile_node(index, node, &flat, &mut pass),
                Err(error) => (Err(error.in_node(node.id())), None),
            };
            pass.record(index, node, result, stand_in);
        }
        let Pass { mut compiled, mut ledger, rebuilt, .. } = pass;
        ledger.sweep(&mut self.cache);
        let file_readers = ledger.restless_keys().filter_map(|key| self.cache.get(&key));
        self.resources.assets.keep_only(&file_readers.flat_map(|built| &built.stamps).collect());
        compiled.diagnostics = ledger.diagnostics();
        compiled.live_nodes = ledger.live_nodes();
        compiled.gather_controls(self.resources.controls.declared.values(), document);
        compiled.finish(rebuilt, self.unknown_params(document, compiled.controls()));
        ledger.results = compiled.results.clone();
        self.last = Some((flat, ledger));
        compiled
    }

    /// The node's result and, if its script is broken, that of the last version that worked.
    fn compile_node(
        &mut self,
        index: usize,
        node: Node<'_>,
        flat: &Flat,
        pass: &mut Pass<'_>,
    ) -> (NodeResult, Option<Arc<Built>>) {
        let spec = match flat.uses.get(node.id()) {
            Some(relay) => relay.clone(),
            None if node.group().is_some() => pass.compiled.registry().find(node.kind()),
            None => self.scripts.current(node.kind(), &self.resources.registry),
        };
        let spec = spec.map_err(|error| error.in_node(node.id()));
        let result = spec.and_then(|spec| self.build(index, node, &spec, false, pass));
        if let Some(built) = result.as_ref().ok().filter(|built| built.outputs.is_ok()) {
            self.scripts.note_good(&built.spec);
            if node.is_control() {
                self.declare_controls(built);
            }
            return (result, None);
        }
        let last_good = self.scripts.last_good(node.kind());
        let stand_in = last_good.and_then(|spec| self.build(index, node, &spec, true, pass).ok());
        (result, stand_in.filter(|built| built.outputs.is_ok()))
    }

    fn declare_controls(&mut self, built: &Built) {
        let declared = &mut Arc::make_mut(&mut self.resources.controls).declared;
        for control in built.outputs.iter().flatten().flat_map(|value| value.sources().controls()) {
            let known = declared.entry(control.name.clone()).or_insert_with(|| control.clone());
            if known.preview.is_empty() {
                *known = control;
            }
        }
    }

    fn build(
        &mut self,
        index: usize,
        node: Node<'_>,
        spec: &Arc<NodeSpec>,
        is_stand_in: bool,
        pass: &mut Pass<'_>,
    ) -> NodeResult {
        let param = self.params.get(node.id()).filter(|_| node.is_param());
        let slot = node
            .slot()
            .map(|name| Slot { name: name.into(), replacement: self.resources.slots.get(name).cloned() });
        let key = pass.keys.key(node, param, slot.as_ref(), spec, &pass.compiled);
        let key = pass.ledger.claim(index, is_stand_in, key);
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

impl Pass<'_> {
    fn record(&mut self, index: usize, node: Node<'_>, result: NodeResult, stand_in: Option<Arc<Built>>) {
        let mut diagnostics = diagnostics_of(node, &result);
        let is_settled = result.as_ref().is_ok_and(|built| built.is_settled());
        result.iter().chain(&stand_in).for_each(|built| built.label.rename(node.id()));
        if result.is_err() {
            self.ledger.release(index, false);
        }
        let result = match stand_in {
            Some(built) => {
                let result = Ok(built);
                diagnostics.extend(diagnostics_of(node, &result));
                result
            }
            None => {
                self.ledger.release(index, true);
                result
            }
        };
        let is_live = result.as_ref().is_ok_and(|built| built.is_live());
        let has_changed = !matches!(
            (self.compiled.results.entry_at(index), &result),
            (Some((_, Some(Ok(before)))), Ok(after)) if Arc::ptr_eq(before, after)
        );
        if has_changed {
            *self.compiled.results.value_at_mut(index) = Some(result);
        }
        let is_restless = !is_settled || is_set_from_outside(node);
        self.ledger.note(index, Outcome { has_changed, is_restless, is_live, diagnostics });
    }
}

/// Whether a param, a slot, a script's file or a group that is not opened out has a say in the node.
fn is_set_from_outside(node: Node<'_>) -> bool {
    node.is_param()
        || node.is_control()
        || node.slot().is_some()
        || node.script_file().is_some()
        || (node.is_bypassed() && node.group().is_some())
}
