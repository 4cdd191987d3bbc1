//! Turns a document's nodes into clips, rebuilding only what has changed.

mod bind;
mod build;
mod compiled;
mod diagnostic;
mod ink;
pub(crate) mod literal;
mod node;
mod order;
mod outputs;
mod periods;
mod value;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use self::node::{Built, Plan};
pub(crate) use self::{
    build::Build,
    diagnostic::OnPort,
    value::{FromValue, map_clip},
};
pub use self::{
    compiled::Compiled,
    diagnostic::{Diagnostic, Fix, Severity},
    outputs::Output,
    value::{Path, Type, Value},
};
use crate::{Cancel, Document, Files, Node, Registry, assets::Assets, suggest};

/// Compiles documents. Keep one for as long as a project is open.
///
/// It caches each node's result by the node's content and inputs, so that an edit rebuilds only what lies
/// downstream of it, and a rename or a move rebuilds nothing.
pub struct Compiler {
    assets: Assets,
    params: FxHashMap<String, Json>,
    cache: FxHashMap<u128, Arc<Built>>,
}

impl Compiler {
    /// A compiler that reads the project's images from `files`.
    pub fn new(files: impl Files + 'static) -> Self {
        Self {
            assets: Assets::new(Box::new(files)),
            params: FxHashMap::default(),
            cache: FxHashMap::default(),
        }
    }

    /// Replaces the value of the `param` node `id` in later compiles. The document stays as it is.
    pub fn set_param(&mut self, id: &str, value: Json) {
        self.params.insert(id.to_owned(), value);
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
        self.cache.values().flat_map(|built| &built.stamps).any(|stamp| !self.assets.is_current(stamp))
    }

    fn compile_until(&mut self, document: &Document, cancel: &Cancel) -> Compiled {
        let nodes: Vec<Node<'_>> = document.nodes().collect();
        let mut compiled = Compiled::new(document);
        let (mut used, mut rebuilt) = (FxHashSet::default(), 0);
        for (index, cycle) in order::inputs_first(&nodes) {
            if cancel.is_cancelled() {
                return compiled;
            }
            let node = nodes[index];
            let param = self.params.get(node.id()).filter(|_| node.kind() == "param");
            let plan = match cycle {
                Some(error) => Err(error.in_node(node.id())),
                None => Plan::new(node, param, Registry::built_in(), &compiled),
            };
            let result = plan.map(|plan| {
                // Twin nodes get a result each, so that an error or a click leads to the right one.
                let key = (0..).map(|twin| plan.key.wrapping_add(twin)).find(|key| used.insert(*key));
                let key = key.unwrap_or(plan.key);
                let cached = self.cache.get(&key).filter(|built| built.is_current(&self.assets)).cloned();
                cached.unwrap_or_else(|| {
                    rebuilt += 1;
                    let built = Arc::new(plan.build(key, &mut self.assets, cancel));
                    self.cache.insert(key, built.clone());
                    built
                })
            });
            compiled.record(node, result);
        }
        self.cache.retain(|key, _| used.contains(key));
        self.assets.keep_only(&self.cache.values().flat_map(|built| &built.stamps).collect());
        compiled.finish(rebuilt, self.unknown_params(document));
        compiled
    }

    fn unknown_params(&self, document: &Document) -> Vec<Diagnostic> {
        let known: Vec<&str> = document.nodes().filter(|node| node.kind() == "param").map(Node::id).collect();
        let unknown = self.params.keys().filter(|id| !known.contains(&id.as_str()));
        let refuse =
            |id: &String| format!("there is no `param` node `{id}`{}", suggest(id, known.iter().copied()));
        unknown.map(refuse).map(Diagnostic::error).collect()
    }
}
