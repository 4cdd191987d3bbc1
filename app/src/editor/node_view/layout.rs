//! Places the nodes that the file gives no position.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, pos2, vec2};
use flipwire_graph::Wire;

use super::card::{Card, WIDTH};

pub(super) const COLUMN_GAP: f32 = 46.0;
const ROW_GAP: f32 = 16.0;

/// Gives each card that has no position one, level with and left of the first card that reads from it.
pub(super) fn complete(cards: &[Card], positions: &mut HashMap<String, Pos2>) {
    if cards.iter().all(|card| positions.contains_key(&card.id)) {
        return;
    }
    let area = |card: &Card, at: Pos2| Rect::from_min_size(at, vec2(WIDTH, card.height() + ROW_GAP));
    let mut taken: Vec<Rect> =
        cards.iter().filter_map(|card| Some(area(card, *positions.get(&card.id)?))).collect();
    let right_edge = taken.iter().map(|area| area.right() + COLUMN_GAP).fold(0.0, f32::max);
    let mut wanted: HashMap<&str, Pos2> = HashMap::new();
    for card in readers_first(cards) {
        let at = *positions.entry(card.id.clone()).or_insert_with(|| {
            let mut at = wanted.get(card.id.as_str()).copied().unwrap_or(pos2(right_edge, 0.0));
            while let Some(blocker) = taken.iter().find(|other| other.shrink(1.0).intersects(area(card, at)))
            {
                at.y = blocker.bottom();
            }
            taken.push(area(card, at));
            at
        });
        for source in sources(card) {
            let beside = at - vec2(WIDTH + COLUMN_GAP, 0.0);
            wanted.entry(source).and_modify(|at| at.x = at.x.min(beside.x)).or_insert(beside);
        }
    }
}

fn sources(card: &Card) -> impl DoubleEndedIterator<Item = &str> {
    card.inputs.iter().filter_map(|row| Some(Wire::new(row.source.as_ref()?).node))
}

/// Each card after all that read from it, depth first from the last card. Cards on a cycle come last.
fn readers_first(cards: &[Card]) -> Vec<&Card> {
    let mut waiting: HashMap<&str, (&Card, usize)> =
        cards.iter().map(|card| (card.id.as_str(), (card, 0))).collect();
    for source in cards.iter().flat_map(sources) {
        waiting.entry(source).and_modify(|(_, readers)| *readers += 1);
    }
    let mut ready: Vec<&Card> = cards.iter().filter(|card| waiting[card.id.as_str()].1 == 0).collect();
    let mut order = Vec::new();
    while let Some(card) = ready.pop() {
        waiting.remove(card.id.as_str());
        order.push(card);
        for source in sources(card).rev() {
            if let Some((source, readers)) = waiting.get_mut(source) {
                *readers -= 1;
                ready.extend((*readers == 0).then_some(*source));
            }
        }
    }
    order.extend(cards.iter().filter(|card| waiting.contains_key(card.id.as_str())));
    order
}
