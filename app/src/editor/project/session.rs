//! The open project, its undo history, the group that is being edited, and what is selected.

use std::{cell::OnceCell, path::Path, sync::Arc};

use flipwire_graph::{Document, Registry, limits};
use rustc_hash::FxHashMap;

use super::{
    edits::{EditResult, Refusal},
    history::{History, State},
    import::PuppetOffer,
    key_selection::KeySelection,
    machine::{Machine, Part, in_step},
    rig::{Rig, RigSelection, copied_pose::CopiedPose},
};
use crate::project::{Project, ProjectError};

/// The sections of a document that say only where things lie in the node view.
const PLACES: &[&str] = &["layout", "comments"];

pub(crate) struct Session {
    project: Project,
    /// What the file held when it was last read or written.
    saved: Arc<Document>,
    /// The project as it was when more than its cards' places last changed.
    content: Arc<Document>,
    history: History,
    /// The nodes that were stepped into, outermost first.
    scope: Vec<String>,
    /// The project, or the group that was stepped into.
    graph: Arc<Document>,
    /// For each node of the graph, those that read from it.
    readers: OnceCell<FxHashMap<String, Vec<String>>>,
    /// Ids of nodes. The last is the one that the inspector shows.
    selection: Vec<String>,
    /// What is selected in a machine's diagram, in place of any node, and that machine's id.
    part: Option<(String, Part)>,
    /// The names of the controls that were made for new transitions, which go again once nothing uses them.
    pub(crate) guessed_controls: Vec<String>,
    /// Selecting other nodes releases them.
    pub(crate) keys: KeySelection,
    /// Selecting nodes clears it.
    pub(crate) rig: RigSelection,
    pub(crate) puppet_offer: Option<PuppetOffer>,
    pub(crate) copied_pose: Option<CopiedPose>,
    /// Whether the timeline or the curves was the last panel under the pointer.
    pub(crate) is_pointing_at_keys: bool,
    /// The node that is previewed alone.
    pub(crate) solo: Option<String>,
    /// What the status bar says about the last action.
    pub(crate) notice: Option<Notice>,
}

pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_failure: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("The project has no file yet.")]
    NoFile,
    #[error("Another program has changed this file. Replace it, or choose another name to keep both.")]
    ChangedOnDisk,
    #[error(transparent)]
    Project(#[from] ProjectError),
}

impl Session {
    pub(crate) fn new(project: Project) -> Self {
        let project = project.with_absolute_path();
        let document = project.document.clone();

        Self {
            project,
            saved: document.clone(),
            content: document.clone(),
            history: History::new(document.clone()),
            graph: document,
            readers: OnceCell::new(),
            scope: Vec::new(),
            selection: Vec::new(),
            part: None,
            guessed_controls: Vec::new(),
            keys: KeySelection::default(),
            rig: RigSelection::default(),
            puppet_offer: None,
            copied_pose: None,
            is_pointing_at_keys: false,
            solo: None,
            notice: None,
        }
    }

    pub(crate) fn project(&self) -> &Project {
        &self.project
    }

    /// The graph that is being edited. A new `Arc` after every change, so that comparing pointers finds one.
    pub(crate) fn document(&self) -> Arc<Document> {
        self.graph.clone()
    }

    /// What must be compiled. It stays the same `Arc` while cards are only moved.
    pub(crate) fn content(&self) -> &Arc<Document> {
        &self.content
    }

    /// The nodes that read from `id`, in the file's order.
    pub(crate) fn readers(&self, id: &str) -> &[String] {
        let find = || {
            let mut all = FxHashMap::<String, Vec<String>>::default();
            for node in self.graph.nodes() {
                for (_, wire) in node.wires() {
                    all.entry(wire.node.to_owned()).or_default().push(node.id().to_owned());
                }
            }
            all.values_mut().for_each(Vec::dedup);
            all
        };
        self.readers.get_or_init(find).get(id).map_or(&[], Vec::as_slice)
    }

    /// Applies a change to the graph whole, or shows why it was refused.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> EditResult<T>) -> Option<T> {
        let group = self.groups().pop();
        self.edit_project(|project| {
            let Some((name, mut graph)) =
                group.and_then(|name| project.group(&name).map(|graph| (name, graph)))
            else {
                return change(project);
            };
            let before = graph.clone();
            let result = change(&mut graph)?;
            in_step::follow_edit(&mut graph, &before);
            project.set_group(&name, graph);
            Ok(result)
        })
    }

    /// As [`edit`](Self::edit), for a change that cannot be refused.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Document)) {
        self.edit(|document| {
            change(document);
            Ok(())
        });
    }

    /// As [`edit`](Self::edit), in place of all that this gesture has done so far. A drag repeats it.
    pub(crate) fn edit_afresh<T>(
        &mut self,
        change: impl FnOnce(&mut Document) -> EditResult<T>,
    ) -> Option<T> {
        let latest = std::mem::replace(&mut self.project.document, self.history.settled.document.clone());
        let graph = self.graph.clone();
        let content = self.content.clone();
        let result = self.edit(change);
        if result.is_none() || self.project.document == latest {
            self.project.document = latest;
            self.graph = graph;
            self.content = content;
        } else {
            self.follow_document();
        }
        result
    }

    /// As [`edit`](Self::edit), for the whole project even while a group is being edited.
    pub(crate) fn edit_project<T>(
        &mut self,
        change: impl FnOnce(&mut Document) -> EditResult<T>,
    ) -> Option<T> {
        let mut document = Document::clone(&self.project.document);
        let result = change(&mut document).map_err(|error| self.fail(error)).ok()?;
        let count = document.nodes().count();
        if count > self.project.document.nodes().count() {
            limits::NODES.check(count).map_err(|error| self.fail(Refusal::from(error))).ok()?;
        }
        if document != *self.project.document {
            in_step::follow_edit(&mut document, &self.project.document);
            self.project.document = Arc::new(document);
            self.notice = None;
            self.follow_document();
        }
        Some(result)
    }

    /// The project as this gesture found it.
    pub(crate) fn before_gesture(&self) -> Arc<Document> {
        self.history.settled.document.clone()
    }

    /// Makes all edits since the last call one undo step.
    pub(crate) fn end_gesture(&mut self) {
        self.history.settle(self.state());
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(crate) fn undo(&mut self) {
        self.travel(History::undo);
    }

    pub(crate) fn redo(&mut self) {
        self.travel(History::redo);
    }

    pub(crate) fn selection(&self) -> &[String] {
        &self.selection
    }

    pub(crate) fn selected(&self) -> Option<&str> {
        self.selection.last().map(String::as_str)
    }

    pub(crate) fn select(&mut self, ids: impl IntoIterator<Item = String>) {
        let ids: Vec<String> = ids.into_iter().filter(|id| self.graph.node(id).is_some()).collect();
        if ids != self.selection {
            self.keys.release();
            self.rig.clear();
        }
        self.selection = ids;
        self.part = None;
    }

    pub(crate) fn part(&self) -> Option<(&str, Part)> {
        self.part.as_ref().map(|(machine, part)| (machine.as_str(), *part))
    }

    pub(crate) fn select_part(&mut self, machine: &str, part: Part) {
        self.select([]);
        self.keys.release();
        self.part = Some((machine.to_owned(), part));
    }

    /// Selects bones of a character, in place of any node but the one that takes its keys.
    pub(crate) fn select_bones(&mut self, rig: &Rig, bones: Vec<String>) {
        self.selection.retain(|id| Some(id) == rig.animate.as_ref());
        self.part = None;
        self.rig = RigSelection { shown: Some(rig.shown.node.clone()), bones, part: None, ..self.rig };
    }

    pub(crate) fn select_puppet_part(&mut self, rig: &Rig, part: usize) {
        self.select_bones(rig, Vec::new());
        self.rig.part = Some(part);
    }

    /// Renames a bone, which stays selected if it was.
    pub(crate) fn rename_bone(&mut self, rig: &Rig, registry: &Registry, old: &str, new: &str) {
        if self.edit(|document| rig.rename_bone(document, registry, old, new)).is_some() {
            self.rig.bones.iter_mut().filter(|own| *own == old).for_each(|own| new.clone_into(own));
        }
    }

    /// Renames a node, which stays selected if it was.
    pub(crate) fn rename(&mut self, id: &str, new_id: &str) {
        let follow = |own: &String| if own == id { new_id.to_owned() } else { own.clone() };
        let selection: Vec<String> = self.selection.iter().map(follow).collect();
        let solo = self.solo.as_ref().map(follow);
        if self.edit(|document| Ok(document.rename_node(id, new_id)?)).is_some() {
            self.selection = selection;
            self.solo = solo;
        }
    }

    pub(crate) fn scope(&self) -> &[String] {
        &self.scope
    }

    /// The name of each group that was stepped into.
    pub(crate) fn groups(&self) -> Vec<String> {
        let project = &self.project.document;
        let mut names = Vec::<String>::new();
        for id in &self.scope {
            let outer = names.last().and_then(|name| project.group(name));
            let name =
                outer.as_ref().unwrap_or(project).node(id).and_then(|node| node.group()).map(str::to_owned);
            let Some(name) = name
                .filter(|name| project.entries("groups").any(|(own, json)| own == name && json.is_object()))
            else {
                break;
            };
            names.push(name);
        }
        names
    }

    /// Steps into or out of groups.
    pub(crate) fn set_scope(&mut self, scope: Vec<String>) {
        let left = self.scope.get(scope.len()).cloned();
        self.scope = scope;
        self.puppet_offer = None;
        self.rig = RigSelection::default();
        self.selection = left.into_iter().collect();
        self.part = None;
        self.keys.release();
        self.solo = None;
        self.follow_document();
    }

    /// Goes to a node that a diagnostic names, such as `spark/fade`.
    pub(crate) fn go_to(&mut self, path: &str) {
        let mut ids: Vec<String> = path.split('/').map(str::to_owned).collect();
        let id = ids.pop();
        if ids != self.scope {
            self.set_scope(ids);
        }
        self.select(id);
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.saved != self.project.document
    }

    pub(crate) fn saved(&self) -> &Arc<Document> {
        &self.saved
    }

    pub(crate) fn was_saved_as(&self, document: &Document) -> bool {
        *self.saved == *document
    }

    /// Whether another program has changed the project's file since it was opened or saved.
    pub(crate) fn is_changed_on_disk(&self) -> bool {
        self.project.path().is_some_and(|path| {
            path.exists() && !Document::open(path).is_ok_and(|found| self.was_saved_as(&found))
        })
    }

    /// Notes what the file now holds and, if it `is_taken`, edits that instead, as a step that can be undone.
    pub(crate) fn follow_file(&mut self, on_disk: Arc<Document>, is_taken: bool) {
        self.saved = on_disk.clone();
        if is_taken {
            self.replace(on_disk);
        }
    }

    pub(crate) fn replace(&mut self, document: Arc<Document>) {
        self.end_gesture();
        self.project.document = document;
        self.follow_document();
        self.end_gesture();
    }

    /// Saves into the project's own file, unless another program has changed that.
    pub(crate) fn save(&mut self) -> Result<(), SaveError> {
        let path = self.project.path().ok_or(SaveError::NoFile)?.to_owned();
        // Held from the look to the write, so that two editors cannot both find the file unchanged. Where
        // folders cannot be locked, only that instant is at risk.
        let _lock = std::fs::File::open(self.project.folder()).inspect(|folder| drop(folder.lock()));
        if self.is_changed_on_disk() {
            return Err(SaveError::ChangedOnDisk);
        }
        Ok(self.save_as(&path)?)
    }

    pub(crate) fn save_as(&mut self, path: &Path) -> Result<(), ProjectError> {
        self.end_gesture();
        let moved = self.project.saved_as(path)?.with_absolute_path();
        for document in self.history.documents_mut() {
            // Earlier states need their paths rewritten too, or undoing would cut the art off.
            *document = self.project.moved_document(document, path);
        }
        self.saved = moved.document.clone();
        self.project = moved;
        self.follow_document();
        self.history.settled = self.state();
        self.announce(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(crate) fn announce(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_failure: false });
    }

    pub(crate) fn fail(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_failure: true });
    }

    fn state(&self) -> State {
        State {
            document: self.project.document.clone(),
            scope: self.scope.clone(),
            selection: self.selection.clone(),
            keys: self.keys.clone(),
        }
    }

    fn travel(&mut self, step: fn(&mut History) -> Option<State>) {
        self.end_gesture();
        let Some(state) = step(&mut self.history) else { return };
        self.project.document = state.document;
        self.scope = state.scope;
        self.selection = state.selection;
        self.keys = state.keys;
        self.notice = None;
        self.follow_document();
    }

    fn follow_document(&mut self) {
        if !self.content.shares_all_but(&self.project.document, PLACES) {
            self.content = self.project.document.clone();
        }
        let groups = self.groups();
        self.scope.truncate(groups.len());
        let group = groups.last().and_then(|name| self.project.document.group(name));
        let graph = group.map_or_else(|| self.project.document.clone(), Arc::new);
        if !std::mem::replace(&mut self.graph, graph).shares_all_but(&self.graph, PLACES) {
            self.readers.take();
        }
        self.selection.retain(|id| self.graph.node(id).is_some());
        self.part.take_if(|(id, part)| {
            !self.selection.is_empty()
                || Machine::named(&self.graph, id).is_none_or(|machine| !machine.has(*part))
        });
        self.keys.forget_missing(&self.graph);
        self.solo.take_if(|id| self.graph.node(id).is_none());
    }
}
