//! The names of a mesh's clips, markers, anchors and slots.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::anchors::Numbering;

#[derive(Default)]
pub(super) struct Names {
    /// By name and, for an anchor, which repeat of it this is. Repeats are named once all anchors are known.
    indices: FxHashMap<(Arc<str>, usize), u32>,
    anchors: FxHashSet<Arc<str>>,
}

impl Names {
    pub(super) fn index_of(&mut self, name: &str) -> u32 {
        self.index(name.into(), 0)
    }

    /// For the anchor that comes after `repeat` others of its name.
    pub(super) fn index_of_anchor(&mut self, name: &Arc<str>, repeat: usize) -> u32 {
        self.anchors.insert(name.clone());
        self.index(name.clone(), repeat)
    }

    fn index(&mut self, name: Arc<str>, repeat: usize) -> u32 {
        let next = self.indices.len() as u32;
        *self.indices.entry((name, repeat)).or_insert(next)
    }
}

impl From<Names> for Vec<Arc<str>> {
    fn from(names: Names) -> Self {
        let mut numbering = Numbering::new(names.anchors);
        let mut all: Vec<_> = names.indices.into_iter().collect();
        all.sort_by_key(|(_, index)| *index);
        all.into_iter().map(|((name, repeat), _)| numbering.name(&name, repeat)).collect()
    }
}
