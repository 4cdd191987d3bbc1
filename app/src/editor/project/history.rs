//! Undo and redo. A step is a whole state, whose document shares all that was not edited.

use std::sync::Arc;

use flipwire_graph::Document;

use super::key_selection::KeySelection;

const MAX_STEPS: usize = 500;

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) document: Arc<Document>,
    pub(crate) scope: Vec<String>,
    pub(crate) selection: Vec<String>,
    pub(crate) keys: KeySelection,
}

pub(crate) struct History {
    /// As the last gesture left it.
    pub(crate) settled: State,
    done: Vec<State>,
    undone: Vec<State>,
}

impl History {
    pub(crate) fn new(document: Arc<Document>) -> Self {
        let settled =
            State { document, scope: Vec::new(), selection: Vec::new(), keys: KeySelection::default() };
        Self { settled, done: Vec::new(), undone: Vec::new() }
    }

    /// Makes all edits since the last call one step.
    pub(crate) fn settle(&mut self, now: State) {
        let before = std::mem::replace(&mut self.settled, now);
        if before.document != self.settled.document {
            self.done.push(before);
            self.done.drain(..self.done.len().saturating_sub(MAX_STEPS));
            self.undone.clear();
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn undo(&mut self) -> Option<State> {
        self.undone.push(std::mem::replace(&mut self.settled, self.done.pop()?));
        Some(self.settled.clone())
    }

    pub(crate) fn redo(&mut self) -> Option<State> {
        self.done.push(std::mem::replace(&mut self.settled, self.undone.pop()?));
        Some(self.settled.clone())
    }

    /// The documents that undo and redo can reach.
    pub(crate) fn documents_mut(&mut self) -> impl Iterator<Item = &mut Arc<Document>> {
        self.done.iter_mut().chain(&mut self.undone).map(|state| &mut state.document)
    }
}
