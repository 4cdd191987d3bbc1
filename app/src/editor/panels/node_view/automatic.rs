//! The positions that the view has chosen for cards which the file gives none.

use std::{collections::VecDeque, hash::BuildHasher};

use rustc_hash::FxBuildHasher;

use super::{Positions, card::Card};

/// For how many earlier sets of cards the positions are remembered.
const REMEMBERED: usize = 32;

/// They are kept apart from what shows, and outlive a position in the file. So cards do not jump about as wires
/// change, and an undo finds each where it was.
#[derive(Default)]
pub(super) struct Automatic {
    pub(super) positions: Positions,
    /// A hash of the ids of the cards that they are for.
    cards: u64,
    /// Oldest first.
    earlier: VecDeque<(u64, Positions)>,
}

impl Automatic {
    /// If the graph has had just these cards before, goes back to their positions then.
    pub(super) fn follow(&mut self, cards: &[Card]) {
        let cards = cards.iter().map(|card| FxBuildHasher.hash_one(&card.id)).fold(0, u64::wrapping_add);
        if cards == self.cards {
            return;
        }
        let known = self.earlier.iter().position(|(own, _)| *own == cards);
        let known = known.and_then(|index| self.earlier.remove(index));
        self.earlier.push_back((std::mem::replace(&mut self.cards, cards), self.positions.clone()));
        if self.earlier.len() > REMEMBERED {
            self.earlier.pop_front();
        }
        if let Some((_, positions)) = known {
            self.positions = positions;
        }
    }
}
