//! Ties sampled values and errors back to the node that made them.

use std::sync::{Arc, PoisonError, RwLock};

/// Names the node behind a clip.
///
/// Compiled clips are cached by content and so outlive a rename; the name is therefore shared, and the
/// compiler updates it in place.
#[derive(Clone, Debug)]
pub(crate) struct Label(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    content_hash: u64,
    is_still: bool,
    name: RwLock<String>,
}

impl Label {
    pub(crate) fn new(content_hash: u64, is_still: bool) -> Self {
        Self(Arc::new(Inner { content_hash, is_still, name: RwLock::default() }))
    }

    pub(crate) fn name(&self) -> String {
        self.0.name.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        *self.0.name.read().unwrap_or_else(PoisonError::into_inner) == name
    }

    pub(crate) fn rename(&self, name: &str) {
        name.clone_into(&mut self.0.name.write().unwrap_or_else(PoisonError::into_inner));
    }

    /// Whether the node's picture never changes.
    pub(crate) fn is_still(&self) -> bool {
        self.0.is_still
    }

    pub(crate) fn content_hash(&self) -> u64 {
        self.0.content_hash
    }
}
