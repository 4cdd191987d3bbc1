//! A list of the types of node.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::NodeSpec;
use crate::{Diagnostic, suggest::near_miss};

/// Every type of node. Cloning is cheap.
///
/// To add nodes of your own, [add](Self::with) them to the [built-in](Self::built_in) ones and give the result to
/// [`Compiler::set_registry`](crate::Compiler::set_registry).
#[derive(Clone)]
pub struct Registry {
    specs: Arc<IndexMap<String, Arc<NodeSpec>, FxBuildHasher>>,
}

impl Registry {
    pub(crate) fn of(specs: impl IntoIterator<Item = NodeSpec>) -> Self {
        Self { specs: Arc::new(specs.into_iter().map(|spec| (spec.id.clone(), Arc::new(spec))).collect()) }
    }

    /// These types and one more. It takes the place of any with the same id, so that a later release's new node
    /// never changes what your projects mean.
    #[must_use]
    pub fn with(&self, spec: NodeSpec) -> Self {
        let mut specs = IndexMap::clone(&self.specs);
        specs.shift_remove(&spec.id);
        let last_alike = specs.values().rposition(|own| own.category == spec.category);
        specs.shift_insert(last_alike.map_or(specs.len(), |last| last + 1), spec.id.clone(), Arc::new(spec));
        Self { specs: Arc::new(specs) }
    }

    /// The type with this id.
    pub fn get(&self, id: &str) -> Option<&NodeSpec> {
        self.specs.get(id).map(Arc::as_ref)
    }

    /// Every type, grouped by category.
    pub fn iter(&self) -> impl Iterator<Item = &NodeSpec> {
        self.specs.values().map(Arc::as_ref)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Arc<NodeSpec>, Diagnostic> {
        self.specs.get(id).cloned().ok_or_else(|| {
            let advice = near_miss(id, self.iter().map(|spec| spec.id.as_str()));
            let advice = advice.as_deref().unwrap_or("; `flipwire nodes` lists them");
            Diagnostic::error(format!("there is no node type `{id}`{advice}"))
        })
    }

    pub(crate) fn extend(&mut self, specs: impl IntoIterator<Item = Arc<NodeSpec>>) {
        for spec in specs {
            Arc::make_mut(&mut self.specs).entry(spec.id.clone()).or_insert(spec);
        }
    }
}
