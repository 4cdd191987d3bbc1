//! What all the nodes of one project share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Console, NodeSpec};
use crate::{
    Diagnostic, Files,
    assets::{Assets, Stamp},
};

/// The files that a script was read from, and the node that it declares.
pub(crate) type LoadedScript = (Vec<Stamp>, Result<Arc<NodeSpec>, Diagnostic>);

/// A cheap handle to a project's files, its parsed scripts and what they print. The default has no files.
#[derive(Clone, Default)]
pub(crate) struct Resources {
    pub(crate) assets: Assets,
    pub(crate) console: Console,
    scripts: Arc<Mutex<FxHashMap<String, LoadedScript>>>,
}

impl Resources {
    pub(crate) fn new(files: impl Files + 'static) -> Self {
        Self { assets: Assets::new(Box::new(files)), ..Self::default() }
    }

    pub(crate) fn without_files(&self) -> Self {
        Self { assets: Assets::default(), console: self.console.clone(), scripts: self.scripts.clone() }
    }

    /// The scripts that have been parsed, by their paths as written.
    pub(crate) fn scripts(&self) -> MutexGuard<'_, FxHashMap<String, LoadedScript>> {
        self.scripts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
