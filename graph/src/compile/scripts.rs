//! Gathers a project's script nodes for one compile.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    Cancel, Diagnostic, NodeSpec, Registry, assets::Stamp, document::names_script, script, spec::Resources,
};

/// A folder with more scripts than this has only some of them offered.
const MAX_OFFERED: usize = 256;

#[derive(Default)]
pub(super) struct Scripts {
    /// Whether an editor is asking: see [`Compiler::live`](super::Compiler::live).
    pub(super) is_live: bool,
    current: FxHashMap<String, Result<Arc<NodeSpec>, Diagnostic>>,
    /// The last version of each that built a node.
    good: FxHashMap<String, Arc<NodeSpec>>,
    /// The files behind the scripts that the document uses.
    pub(super) used: Vec<Stamp>,
    /// Those behind the rest, and the folders that they were found in.
    offered: Vec<Stamp>,
}

impl Scripts {
    /// Loads what has changed, and returns every type of node that the project can use.
    pub(super) fn refresh(&mut self, named: &[String], resources: &Resources, cancel: &Cancel) -> Registry {
        self.current.clear();
        self.used.clear();
        self.offered.clear();
        let mut found = Vec::new();
        for folder in ["", "scripts/"].into_iter().filter(|_| self.is_live) {
            let names = resources
                .assets
                .list(folder, &mut self.offered)
                .into_iter()
                .filter(|name| names_script(name) && !name.starts_with('.'));
            found.extend(names.take(MAX_OFFERED).map(|name| format!("{folder}{name}")));
        }
        let mut registry = resources.registry.clone();
        for (file, is_used) in named
            .iter()
            .map(|file| (file.as_str(), true))
            .chain(found.iter().map(|file| (file.as_str(), false)))
        {
            if self.current.contains_key(file) {
                continue;
            }
            let (stamps, spec) = script::load(file, resources, cancel);
            (if is_used { &mut self.used } else { &mut self.offered }).extend(stamps);
            registry.extend(spec.as_ref().ok().or(self.good.get(file)).cloned());
            self.current.insert(file.to_owned(), spec);
        }
        registry
    }

    pub(super) fn current(&self, kind: &str, others: &Registry) -> Result<Arc<NodeSpec>, Diagnostic> {
        self.current.get(kind).cloned().unwrap_or_else(|| others.find(kind))
    }

    pub(super) fn last_good(&self, kind: &str) -> Option<Arc<NodeSpec>> {
        self.good.get(kind).cloned()
    }

    pub(super) fn note_good(&mut self, spec: &Arc<NodeSpec>) {
        if self.is_live && self.current.contains_key(&spec.id) {
            self.good.insert(spec.id.clone(), spec.clone());
        }
    }

    pub(super) fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.used.iter().chain(&self.offered)
    }
}
