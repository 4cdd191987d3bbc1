//! What all the nodes of one project share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Console, ControlTable, NodeSpec, Registry};
use crate::{
    Bitmap, Diagnostic, Files,
    assets::{Assets, Stamp},
    rig::Fits,
};

/// The files that a script was read from, and the node that it declares.
pub(crate) type LoadedScript = (Vec<Stamp>, Result<Arc<NodeSpec>, Diagnostic>);

/// A cheap handle to a project's files, its types of node, its parsed scripts and what they print. The default has
/// no files and no types.
#[derive(Clone)]
pub(crate) struct Resources {
    pub(crate) assets: Assets,
    pub(crate) console: Console,
    pub(crate) registry: Registry,
    pub(crate) controls: Arc<ControlTable>,
    /// The images that have been given for slots.
    pub(crate) slots: Arc<FxHashMap<String, Bitmap>>,
    pub(crate) fits: Fits,
    scripts: Arc<Mutex<FxHashMap<String, LoadedScript>>>,
}

impl Default for Resources {
    fn default() -> Self {
        let registry = Registry::of([]);
        Self {
            assets: Assets::default(),
            console: Console::default(),
            registry,
            controls: Arc::default(),
            slots: Arc::default(),
            fits: Fits::default(),
            scripts: Arc::default(),
        }
    }
}

impl Resources {
    pub(crate) fn new(files: impl Files + 'static, registry: Registry) -> Self {
        Self { assets: Assets::new(Box::new(files)), registry, ..Self::default() }
    }

    pub(crate) fn without_files(&self) -> Self {
        Self { assets: Assets::default(), ..self.clone() }
    }

    pub(crate) fn slot_hash(&self, name: &str) -> Option<u64> {
        self.slots.get(name).map(Bitmap::content_hash)
    }

    /// The scripts that have been parsed, by their paths as written.
    pub(crate) fn scripts(&self) -> MutexGuard<'_, FxHashMap<String, LoadedScript>> {
        self.scripts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
