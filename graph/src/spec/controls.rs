//! The controls that a node can name, though no wire leads from them.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::Build;
use crate::{Control, suggest};

/// Those that the project's `control` nodes have declared so far. They are compiled before all else.
#[derive(Clone, Default)]
pub(crate) struct ControlTable {
    pub(crate) declared: IndexMap<Arc<str>, Arc<Control>>,
    /// What replaces their `value`, by name.
    pub(crate) starts: FxHashMap<String, Json>,
}

impl ControlTable {
    /// Changes with all that a node can learn of this name.
    pub(crate) fn fingerprint(&self, name: &str) -> u64 {
        xxh3_64(format!("{:?}", (self.declared.get(name), self.starts.get(name))).as_bytes())
    }
}

impl Build {
    /// One of the project's, or else one that is upstream or that the running script has made.
    pub(crate) fn control(&self, name: &str) -> Option<Arc<Control>> {
        self.context.with_live_findings(|findings| findings.consulted.push(name.to_owned()));
        let of_project = self.resources.controls.declared.get(name).cloned();
        of_project.or_else(|| self.context.known_sources().controls().find(|control| *control.name == *name))
    }

    /// The end of an error about a control that does not exist.
    pub(crate) fn suggest_control(&self, name: &str) -> String {
        let mut known = self.resources.controls.declared.clone();
        known.extend(self.context.known_sources().controls().map(|control| (control.name.clone(), control)));
        if known.is_empty() {
            return "; add a `control` node with that name".to_owned();
        }
        suggest(name, known.keys().map(|name| &**name))
    }
}
