//! Gathers the nodes that come with Flipwire.

use std::sync::LazyLock;

use crate::{Category, Registry, nodes, script};

impl Registry {
    /// The nodes that come with Flipwire, bundled scripts included.
    pub fn built_in() -> &'static Self {
        static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
            let mut specs: Vec<_> = nodes::all().chain(script::nodes()).collect();
            // `expr` comes with the scripts, but is listed with the other values.
            specs.sort_by_key(|spec| (spec.category == Category::Scripts, spec.category == Category::Live));
            Registry::of(specs)
        });
        &REGISTRY
    }
}
