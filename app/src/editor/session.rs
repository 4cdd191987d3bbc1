//! The open project, its undo history and what is selected in it.

use std::{path::Path, sync::Arc};

use flipwire_graph::{Document, EditError};

use crate::project::Project;

const MAX_UNDO_STEPS: usize = 500;

pub(super) struct Session {
    project: Project,
    saved: Arc<Document>,
    /// The document as it was when the last gesture ended.
    settled: Arc<Document>,
    undone: Vec<Arc<Document>>,
    done: Vec<Arc<Document>>,
    pub(super) selected: Option<String>,
    /// What the status bar says about the last action.
    pub(super) notice: Option<Notice>,
}

pub(super) struct Notice {
    pub(super) text: String,
    pub(super) is_failure: bool,
}

impl Session {
    pub(super) fn new(project: Project) -> Self {
        let (saved, settled) = (project.document.clone(), project.document.clone());
        Self { project, saved, settled, undone: Vec::new(), done: Vec::new(), selected: None, notice: None }
    }

    pub(super) fn project(&self) -> &Project {
        &self.project
    }

    /// A new `Arc` after every change, so that comparing pointers finds out whether there was one.
    pub(super) fn document(&self) -> Arc<Document> {
        self.project.document.clone()
    }

    /// Applies a change whole, or shows why it was refused.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Document) -> Result<(), EditError>) {
        let mut document = Document::clone(&self.project.document);
        if let Err(error) = change(&mut document) {
            return self.fail(error);
        }
        if document != *self.project.document {
            self.project.document = Arc::new(document);
            self.notice = None;
        }
    }

    /// Makes all edits since the last call one undo step.
    pub(super) fn end_gesture(&mut self) {
        let before = std::mem::replace(&mut self.settled, self.project.document.clone());
        if !Arc::ptr_eq(&before, &self.settled) && before != self.settled {
            self.done.push(before);
            self.done.drain(..self.done.len().saturating_sub(MAX_UNDO_STEPS));
            self.undone.clear();
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.done.pop() {
            let later = self.restore(earlier);
            self.undone.push(later);
        }
    }

    pub(super) fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.undone.pop() {
            let earlier = self.restore(later);
            self.done.push(earlier);
        }
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        !Arc::ptr_eq(&self.saved, &self.project.document) && self.saved != self.project.document
    }

    /// Whether another program has changed the project's file since it was opened or saved.
    pub(super) fn is_changed_on_disk(&self) -> bool {
        self.project.path().is_some_and(|path| {
            path.exists() && !Document::open(path).is_ok_and(|found| found == *self.saved)
        })
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Result<(), String> {
        self.end_gesture();
        let moved = self.project.saved_as(path)?;
        if moved.document != self.project.document {
            // Earlier states hold paths that are wrong from the new folder.
            (self.done, self.undone) = (Vec::new(), Vec::new());
        }
        (self.saved, self.settled) = (moved.document.clone(), moved.document.clone());
        self.project = moved;
        self.announce(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(super) fn announce(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_failure: false });
    }

    pub(super) fn fail(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_failure: true });
    }

    fn restore(&mut self, document: Arc<Document>) -> Arc<Document> {
        self.selected.take_if(|id| document.node(id).is_none());
        self.settled = document.clone();
        self.notice = None;
        std::mem::replace(&mut self.project.document, document)
    }
}
