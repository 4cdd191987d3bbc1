//! What a compile leaves for the next, so that an edit of some values visits only the nodes that it can change.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{compiled::Results, order};
use crate::{Diagnostic, Document, Node};

/// Nodes go by their index in the flat document, and by their *turn* in the order of compiling.
pub(super) struct Ledger {
    document: Document,
    /// The index of the node whose turn it is, and its error if it closes a cycle.
    turns: Vec<(usize, Option<Box<Diagnostic>>)>,
    /// By index.
    entries: Vec<Entry>,
    pub(super) script_files: Vec<String>,
    pub(super) results: Results,
    /// The turns that are still to be taken in this compile.
    pending: BTreeSet<usize>,
    /// The turns of the nodes that may change while the document does not, as one that reads a file may.
    restless: BTreeSet<usize>,
    /// The indices of the live nodes.
    live: BTreeSet<usize>,
    /// By turn.
    diagnostics: BTreeMap<usize, Vec<Diagnostic>>,
    /// The cache's keys that belong to some node.
    claimed: FxHashSet<u128>,
    /// Those that a node has given up in this compile, or `None` if any may be unclaimed.
    released: Option<Vec<u128>>,
    /// For each content, the first twin's number that this compile has not tried.
    twins: FxHashMap<u128, u128>,
}

#[derive(Clone, Default)]
struct Entry {
    turn: usize,
    /// Their turns.
    readers: Vec<usize>,
    /// A second is for the last good version of a broken script.
    claims: [Option<Claim>; 2],
}

#[derive(Clone, Copy)]
struct Claim {
    content: u128,
    key: u128,
}

/// What came of a node's turn.
pub(super) struct Outcome {
    pub(super) has_changed: bool,
    pub(super) is_restless: bool,
    pub(super) is_live: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Ledger {
    /// Every node is pending.
    pub(super) fn new(document: &Document) -> Self {
        let nodes: Vec<Node<'_>> = document.nodes().collect();
        let turns = order::inputs_first(document, &nodes);
        let mut entries = vec![Entry::default(); nodes.len()];
        for (turn, (index, _)) in turns.iter().enumerate() {
            entries[*index].turn = turn;
            for source in nodes[*index].wires().filter_map(|(_, wire)| document.index_of(wire.node)) {
                entries[source].readers.push(turn);
            }
        }
        let mut seen = FxHashSet::default();
        let script_files =
            nodes.iter().filter_map(|node| node.script_file()).filter(|file| seen.insert(*file));
        Self {
            document: document.clone(),
            script_files: script_files.map(str::to_owned).collect(),
            results: document.blank_for_each_node(),
            pending: (0..turns.len()).collect(),
            turns,
            entries,
            restless: BTreeSet::new(),
            live: BTreeSet::new(),
            diagnostics: BTreeMap::new(),
            claimed: FxHashSet::default(),
            released: None,
            twins: FxHashMap::default(),
        }
    }

    /// With the edited nodes pending. `None` if a node, a type or a wire has come or gone.
    pub(super) fn following(mut self, document: &Document) -> Option<Self> {
        for index in document.edited_nodes(&self.document)? {
            let before = self.document.node_at(index)?;
            let after = document.node_at(index)?;
            if before.kind() != after.kind() || !before.wires().eq(after.wires()) {
                return None;
            }
            self.pending.insert(self.entries[index].turn);
        }
        self.pending.extend(&self.restless);
        self.document = document.clone();
        self.released = Some(Vec::new());
        self.twins = FxHashMap::default();
        Some(self)
    }

    /// The index of the next node to compile, and its error if it closes a cycle.
    pub(super) fn next(&mut self) -> Option<(usize, Option<Diagnostic>)> {
        let (index, cycle) = &self.turns[self.pending.pop_first()?];
        Some((*index, cycle.as_deref().cloned()))
    }

    /// The node's key in the cache. Twin nodes get a result each, so that an error or a click leads to the right one.
    pub(super) fn claim(&mut self, index: usize, is_stand_in: bool, content: u128) -> u128 {
        let own = self.entries[index].claims[usize::from(is_stand_in)];
        if let Some(own) = own.filter(|own| own.content == content) {
            return own.key;
        }
        self.release(index, is_stand_in);
        let twin = self.twins.entry(content).or_default();
        while !self.claimed.insert(content.wrapping_add(*twin)) {
            *twin += 1;
        }
        let key = content.wrapping_add(*twin);
        self.entries[index].claims[usize::from(is_stand_in)] = Some(Claim { content, key });
        key
    }

    pub(super) fn release(&mut self, index: usize, is_stand_in: bool) {
        if let Some(Claim { key, .. }) = self.entries[index].claims[usize::from(is_stand_in)].take() {
            self.claimed.remove(&key);
            self.released.iter_mut().for_each(|released| released.push(key));
        }
    }

    pub(super) fn note(&mut self, index: usize, outcome: Outcome) {
        let Entry { turn, readers, .. } = &self.entries[index];
        if outcome.has_changed {
            // On a cycle, a reader has had its turn.
            self.pending.extend(readers.iter().filter(|reader| *reader > turn));
        }
        set_membership(&mut self.restless, *turn, outcome.is_restless);
        set_membership(&mut self.live, index, outcome.is_live);
        match outcome.diagnostics.is_empty() {
            true => self.diagnostics.remove(turn),
            false => self.diagnostics.insert(*turn, outcome.diagnostics),
        };
    }

    /// Drops from `cache` what no node has claimed.
    pub(super) fn sweep<V>(&mut self, cache: &mut FxHashMap<u128, V>) {
        let Some(released) = self.released.take() else {
            return cache.retain(|key, _| self.claimed.contains(key));
        };
        for key in released.iter().filter(|key| !self.claimed.contains(key)) {
            cache.remove(key);
        }
    }

    /// The cache's keys of the restless nodes, among which are all that have read a file.
    pub(super) fn restless_keys(&self) -> impl Iterator<Item = u128> {
        let claims = self.restless.iter().flat_map(|turn| self.entries[self.turns[*turn].0].claims);
        claims.flatten().map(|claim| claim.key)
    }

    pub(super) fn live_nodes(&self) -> Vec<usize> {
        self.live.iter().copied().collect()
    }

    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.values().flatten().cloned().collect()
    }
}

fn set_membership(set: &mut BTreeSet<usize>, member: usize, is_in: bool) {
    if is_in {
        set.insert(member);
    } else {
        set.remove(&member);
    }
}
