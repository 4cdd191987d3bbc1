//! Places the nodes that the file gives no position, and keeps cards from covering each other.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use flipwire_graph::Wire;

use super::{
    Positions,
    card::{Card, WIDTH},
};
use crate::editor::project::edits::nodes::COLUMN_STEP;

pub(super) const COLUMN_GAP: f32 = COLUMN_STEP as f32 - WIDTH;
const ROW_GAP: f32 = 8.0;
/// The least room that is kept between two cards.
const CLEARANCE: f32 = 6.0;

/// What is placed as one piece: a card, or a comment frame with all that it holds.
pub(super) struct Block<'a> {
    pub(super) id: &'a str,
    pub(super) size: Vec2,
    /// The blocks that it reads from.
    pub(super) sources: Vec<&'a str>,
}

impl<'a> From<&'a Card> for Block<'a> {
    fn from(card: &'a Card) -> Self {
        let sources = card.inputs.iter().filter_map(|row| Some(Wire::new(row.source.as_ref()?).node));
        Self { id: &card.id, size: vec2(WIDTH, card.height()), sources: sources.collect() }
    }
}

/// Gives each block that has no position one, level with and left of the first block that reads from it.
pub(super) fn complete(blocks: &[Block<'_>], positions: &mut Positions) {
    if blocks.iter().all(|block| positions.contains_key(block.id)) {
        return;
    }
    let area = |block: &Block<'_>, at: Pos2| Rect::from_min_size(at, block.size + vec2(0.0, ROW_GAP));
    let mut taken: Vec<Rect> =
        blocks.iter().filter_map(|block| Some(area(block, *positions.get(block.id)?))).collect();
    let rightmost = taken.iter().map(Rect::right_top).max_by(|a, b| a.x.total_cmp(&b.x));
    let beyond = rightmost.map_or(Pos2::ZERO, |corner| corner + vec2(COLUMN_GAP, 0.0));
    let mut right_tops: HashMap<&str, Pos2> = HashMap::new();
    for block in readers_first(blocks) {
        let at = *positions.entry(block.id.to_owned()).or_insert_with(|| {
            let wanted = right_tops.get(block.id).map(|corner| *corner - vec2(block.size.x, 0.0));
            let mut at = wanted.unwrap_or(beyond);
            let is_in_line = |other: &&Rect| other.x_range().intersects(area(block, at).x_range());
            let mut column: Vec<Rect> = taken.iter().filter(is_in_line).copied().collect();
            column.sort_by(|a, b| a.top().total_cmp(&b.top()));
            for other in column {
                if other.shrink(1.0).intersects(area(block, at)) {
                    at.y = other.bottom();
                }
            }
            taken.push(area(block, at));
            at
        });
        for source in &block.sources {
            let beside = at - vec2(COLUMN_GAP, 0.0);
            right_tops.entry(source).and_modify(|at| at.x = at.x.min(beside.x)).or_insert(beside);
        }
    }
}

/// Moves each card down until it clears those above it, which may have grown since it was placed.
pub(super) fn separate<'a>(cards: impl Iterator<Item = &'a Card>, positions: &mut Positions) {
    let mut cards: Vec<_> = cards.filter_map(|card| Some((card, *positions.get(&card.id)?))).collect();
    cards.sort_by(|(_, a), (_, b)| a.y.total_cmp(&b.y));
    // By column, as only a card in the same one or the next can be in the way.
    let mut bottom_lefts: HashMap<i32, Vec<Pos2>> = HashMap::new();
    for (card, at) in cards {
        let column = (at.x / WIDTH).floor() as i32;
        let near = (column - 1..=column + 1).filter_map(|column| bottom_lefts.get(&column)).flatten();
        let above = near.filter(|other| (other.x - at.x).abs() < WIDTH);
        let top = above.map(|other| other.y + CLEARANCE).fold(at.y, f32::max);
        // It hides any card straight above it from all that come later.
        let own = bottom_lefts.entry(column).or_default();
        own.retain(|other| other.x != at.x);
        own.push(pos2(at.x, top + card.height()));
        positions.entry(card.id.clone()).and_modify(|at| at.y = top);
    }
}

/// Each block after all that read from it, depth first from the last block. Blocks on a cycle come last.
pub(super) fn readers_first<'a, 'b>(blocks: &'a [Block<'b>]) -> Vec<&'a Block<'b>> {
    let mut waiting: HashMap<&str, (&Block<'_>, usize)> =
        blocks.iter().map(|block| (block.id, (block, 0))).collect();
    for source in blocks.iter().flat_map(|block| &block.sources) {
        waiting.entry(source).and_modify(|(_, readers)| *readers += 1);
    }
    let mut ready: Vec<_> = blocks.iter().filter(|block| waiting[block.id].1 == 0).collect();
    let mut order = Vec::new();
    while let Some(block) = ready.pop() {
        waiting.remove(block.id);
        order.push(block);
        for source in block.sources.iter().rev() {
            if let Some((source, readers)) = waiting.get_mut(source) {
                *readers -= 1;
                ready.extend((*readers == 0).then_some(*source));
            }
        }
    }
    order.extend(blocks.iter().filter(|block| waiting.contains_key(block.id)));
    order
}
