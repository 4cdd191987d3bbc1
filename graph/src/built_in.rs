//! Gathers the nodes that come with Flipwire.

use std::sync::LazyLock;

use crate::{Registry, nodes, script};

impl Registry {
    /// The nodes that come with Flipwire, bundled scripts included.
    pub fn built_in() -> &'static Self {
        static REGISTRY: LazyLock<Registry> =
            LazyLock::new(|| Registry::of(nodes::all().chain(script::nodes())));
        &REGISTRY
    }
}
