//! A list of the types of node.

use std::sync::Arc;

use super::NodeSpec;
use crate::{Diagnostic, suggest::near_miss};

/// Every type of node. Cloning is cheap.
///
/// To add nodes of your own, [add](Self::with) them to the [built-in](Self::built_in) ones and give the result to
/// [`Compiler::set_registry`](crate::Compiler::set_registry).
#[derive(Clone)]
pub struct Registry {
    specs: Arc<Vec<Arc<NodeSpec>>>,
}

impl Registry {
    pub(crate) fn of(specs: impl IntoIterator<Item = NodeSpec>) -> Self {
        Self { specs: Arc::new(specs.into_iter().map(Arc::new).collect()) }
    }

    /// These types and one more. It takes the place of any with the same id, so that a later release's new node
    /// never changes what your projects mean.
    #[must_use]
    pub fn with(&self, spec: NodeSpec) -> Self {
        let mut specs: Vec<_> = self.specs.iter().filter(|own| own.id != spec.id).cloned().collect();
        let last_alike = specs.iter().rposition(|own| own.category == spec.category);
        specs.insert(last_alike.map_or(specs.len(), |last| last + 1), Arc::new(spec));
        Self { specs: Arc::new(specs) }
    }

    /// The type with this id.
    pub fn get(&self, id: &str) -> Option<&NodeSpec> {
        self.iter().find(|spec| spec.id == id)
    }

    /// Every type, grouped by category.
    pub fn iter(&self) -> impl Iterator<Item = &NodeSpec> {
        self.specs.iter().map(Arc::as_ref)
    }

    pub(crate) fn find(&self, id: &str) -> Result<Arc<NodeSpec>, Diagnostic> {
        self.specs.iter().find(|spec| spec.id == id).cloned().ok_or_else(|| {
            let advice = near_miss(id, self.iter().map(|spec| spec.id.as_str()));
            let advice = advice.as_deref().unwrap_or("; `flipwire nodes` lists them");
            Diagnostic::error(format!("there is no node type `{id}`{advice}"))
        })
    }

    pub(crate) fn extend(&mut self, specs: impl IntoIterator<Item = Arc<NodeSpec>>) {
        for spec in specs {
            Arc::make_mut(&mut self.specs).push(spec);
        }
    }
}
