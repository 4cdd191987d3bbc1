//! Tells apart the anchors of one name that an instant has.

use std::sync::Arc;

use flipwire_graph::Anchor;
use rustc_hash::{FxHashMap, FxHashSet};

/// Names the repeats of an anchor `NAME#2`, `NAME#3` and so on, and skips each name that an anchor has of its
/// own. One serves a whole export, so that a name means the same in every frame.
pub(crate) struct Numbering {
    own_names: FxHashSet<Arc<str>>,
    /// For each name, those of its repeats so far, and the number in the last of them.
    given: FxHashMap<Arc<str>, (Vec<Arc<str>>, usize)>,
}

impl Numbering {
    pub(crate) fn new(own_names: impl IntoIterator<Item = Arc<str>>) -> Self {
        Self { own_names: own_names.into_iter().collect(), given: FxHashMap::default() }
    }

    /// The name of the anchor that comes after `repeat` others called `own`.
    pub(crate) fn name(&mut self, own: &Arc<str>, repeat: usize) -> Arc<str> {
        let (names, number) = self.given.entry(own.clone()).or_insert_with(|| (vec![own.clone()], 1));
        while names.len() <= repeat {
            *number += 1;
            let name = format!("{own}#{number}");
            if !self.own_names.contains(name.as_str()) {
                names.push(name.into());
            }
        }
        names[repeat].clone()
    }
}

/// For each anchor, how many of those before it have its name.
pub(crate) fn repeats(anchors: &[Anchor]) -> Vec<usize> {
    let mut counts = FxHashMap::<&str, usize>::default();
    anchors
        .iter()
        .map(|anchor| *counts.entry(&anchor.name).and_modify(|count| *count += 1).or_default())
        .collect()
}
