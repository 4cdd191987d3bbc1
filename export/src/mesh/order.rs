//! The order in which runs are drawn, pieced together from samples that each show only some of them.
//!
//! A run's id comes from its place in the picture, so two runs are in the same order whenever both show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Run;

#[derive(Default)]
pub(super) struct Order {
    /// Ids, of which the second was seen straight behind the first.
    pairs: FxHashSet<(u64, u64)>,
}

impl Order {
    /// Takes runs from back to front.
    pub(super) fn note(&mut self, runs: &[Run]) {
        let mut behind = None;
        for run in runs {
            if let Some(block) = run.block.as_ref().filter(|block| !block.is_ordered.replace(true)) {
                self.note(&block.parts);
            }
            let [first, last] = run.end_ids();
            if let Some(behind) = behind.replace(last) {
                self.pairs.insert((first, behind));
            }
        }
    }

    /// A number for each of `ids`, which grows from back to front: a topological sort.
    pub(super) fn ranks(self, ids: impl Iterator<Item = u64>) -> FxHashMap<u64, usize> {
        let mut pairs: Vec<_> = self.pairs.into_iter().collect();
        pairs.sort_unstable();
        let behind = |id: u64| {
            let from = pairs.partition_point(|(front, _)| *front < id);
            pairs[from..].iter().take_while(move |(front, _)| *front == id).map(|(_, behind)| *behind)
        };
        let mut ranks = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for id in ids {
            let mut path = Vec::from_iter(seen.insert(id).then(|| (id, behind(id))));
            while let Some((id, rest)) = path.last_mut() {
                if let Some(next) = rest.find(|next| seen.insert(*next)) {
                    path.push((next, behind(next)));
                } else {
                    ranks.insert(*id, ranks.len());
                    path.pop();
                }
            }
        }
        ranks
    }
}
