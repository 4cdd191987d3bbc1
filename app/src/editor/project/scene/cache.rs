//! Keeps a tree from one frame to the next.

use std::{rc::Rc, sync::Arc};

use flipwire_graph::{Compiled, Document};

use super::Tree;
use crate::editor::project::{edits::wiring, session::Session};

/// Works a tree out again only when what it comes from has changed.
#[derive(Default)]
pub(crate) struct TreeCache {
    tree: Rc<Tree>,
    content: Option<Arc<Document>>,
    compiled: Option<Arc<Compiled>>,
    scope: Vec<String>,
    output: Option<String>,
}

impl TreeCache {
    pub(crate) fn get(
        &mut self,
        session: &Session,
        compiled: Option<&Arc<Compiled>>,
        output: Option<&str>,
    ) -> Rc<Tree> {
        let is_current = self.content.as_ref().is_some_and(|content| Arc::ptr_eq(content, session.content()))
            && self.compiled.as_ref().map(Arc::as_ptr) == compiled.map(Arc::as_ptr)
            && self.scope == session.scope()
            && self.output.as_deref() == output;
        if !is_current {
            let registry = wiring::registry(compiled.map(Arc::as_ref));
            *self = Self {
                tree: Tree::of(&session.document(), registry, output).into(),
                content: Some(session.content().clone()),
                compiled: compiled.cloned(),
                scope: session.scope().to_vec(),
                output: output.map(str::to_owned),
            };
        }
        self.tree.clone()
    }
}
