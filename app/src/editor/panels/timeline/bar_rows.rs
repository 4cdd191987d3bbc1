//! Shares the bars out among rows. A large graph has thousands, so the result is kept from frame to frame.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::bars::Bar;

#[derive(Default)]
pub(super) struct BarRows {
    folded_nodes: HashSet<String>,
    /// The bars that `rows` was made from.
    source: Option<Arc<[Bar]>>,
    rows: Arc<[BarRow]>,
}

/// It names bars by their indices.
#[derive(Default)]
pub(super) struct BarRow {
    /// Those that play in turn.
    pub(super) bars: Vec<usize>,
    pub(super) can_fold: bool,
    /// Those with keys that are folded into it, one for each node.
    pub(super) folded_keys: Vec<usize>,
}

impl BarRows {
    pub(super) fn of(&mut self, bars: &Arc<[Bar]>) -> Arc<[BarRow]> {
        if self.source.as_ref().is_none_or(|source| !Arc::ptr_eq(source, bars)) {
            self.rows = self.share_out(bars);
            self.source = Some(bars.clone());
        }
        self.rows.clone()
    }

    pub(super) fn is_folded(&self, bar: &Bar) -> bool {
        self.folded_nodes.contains(&bar.node)
    }

    pub(super) fn set_folded(&mut self, bar: &Bar, is_folded: bool) {
        self.source = None;
        if is_folded {
            self.folded_nodes.insert(bar.node.clone());
        } else {
            self.folded_nodes.remove(&bar.node);
        }
    }

    /// A bar under a folded one is left out, and its keys go to that one's row.
    fn share_out(&self, bars: &[Bar]) -> Arc<[BarRow]> {
        let mut rows = BTreeMap::<usize, BarRow>::new();
        let mut folded_into: Vec<Option<usize>> = Vec::new();
        for (index, bar) in bars.iter().enumerate() {
            let own_fold = |reader: usize| self.is_folded(&bars[reader]).then_some(reader);
            let fold = bar.reader.and_then(|reader| folded_into[reader].or_else(|| own_fold(reader)));
            folded_into.push(fold);
            let reader = bar.reader.filter(|_| !bar.has_keys);
            if let Some(row) = reader.and_then(|reader| rows.get_mut(&bars[reader].row)) {
                row.can_fold = true;
            }
            if let Some(row) = fold.and_then(|fold| rows.get_mut(&bars[fold].row)) {
                if bar.has_keys && row.folded_keys.iter().all(|other| bars[*other].node != bar.node) {
                    row.folded_keys.push(index);
                }
            } else if !bar.has_keys {
                rows.entry(bar.row).or_default().bars.push(index);
            }
        }
        rows.into_values().collect()
    }
}
