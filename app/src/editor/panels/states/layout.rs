//! Lays boxes out on a grid, so that arrows are short and seldom cross.

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};

/// From one box to the next. It leaves room for labels between them.
const PITCH: Vec2 = vec2(204.0, 132.0);
/// With more boxes or pairs than these, the search for a better order would stall a frame.
const MAX_SEARCHED_BOXES: usize = 20;
const MAX_SEARCHED_PAIRS: usize = 40;
const MAX_ROUNDS: usize = 8;
/// What these cost, against an arrow from one box to its neighbour.
const CROSSING_COST: f32 = 2.0;
const THROUGH_BOX_COST: f32 = 3.0;

/// The middle of each box. Those that have a `kept` place stay there. `links` are the arrows.
pub(super) fn places(kept: &[Option<Pos2>], links: &[[usize; 2]], start: usize) -> Vec<Pos2> {
    // The panel is taller than it is wide.
    let columns = kept.len().isqrt().max(2);
    if kept.iter().any(Option::is_some) {
        return among_kept(kept, columns);
    }
    let mut pairs: Vec<[usize; 2]> = links
        .iter()
        .filter(|[from, to]| from != to)
        .map(|[from, to]| [*from.min(to), *from.max(to)])
        .collect();
    pairs.sort_unstable();
    pairs.dedup();

    // Past the boxes come the empty cells, so that a swap can move a box into one.
    let mut cells = vec![Pos2::ZERO; kept.len().next_multiple_of(columns)];
    let order = walk(kept.len(), links, start).into_iter().chain(kept.len()..cells.len());
    order.enumerate().for_each(|(number, index)| cells[index] = cell(number, columns));
    if !pairs.is_empty() && kept.len() <= MAX_SEARCHED_BOXES && pairs.len() <= MAX_SEARCHED_PAIRS {
        improve(&mut cells, |cells| cost(&cells[..kept.len()], &pairs, start));
    }
    cells.iter().take(kept.len()).map(|cell| (cell.to_vec2() * PITCH).to_pos2()).collect()
}

/// Rows run back and forth, so that each cell lies beside the one before.
fn cell(number: usize, columns: usize) -> Pos2 {
    let row = number / columns;
    let along = number % columns;
    let column = if row.is_multiple_of(2) { along } else { columns - 1 - along };
    pos2(column as f32, row as f32)
}

/// A box with no place takes the first cell that is free.
fn among_kept(kept: &[Option<Pos2>], columns: usize) -> Vec<Pos2> {
    let mut taken: Vec<Pos2> = kept.iter().flatten().copied().collect();
    let origin = Rect::from_points(&taken).min;
    let mut cells = (0..).map(|number| origin + cell(number, columns).to_vec2() * PITCH);
    let mut free_cell = || {
        let is_free = |at: &Pos2| taken.iter().all(|other| ((*other - *at).abs() / PITCH).max_elem() > 0.7);
        let at = cells.find(is_free).unwrap_or(origin);
        taken.push(at);
        at
    };
    kept.iter().map(|place| place.unwrap_or_else(&mut free_cell)).collect()
}

/// The boxes in the order that the arrows first lead to them, and then the rest.
fn walk(count: usize, links: &[[usize; 2]], start: usize) -> Vec<usize> {
    let mut is_listed = vec![false; count];
    let mut order = Vec::new();
    let mut pending: Vec<usize> = (0..count).rev().chain([start]).collect();
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_listed[index], true) {
            order.push(index);
            pending.extend(links.iter().rev().filter(|[from, _]| *from == index).map(|[_, to]| *to));
        }
    }
    order
}

/// Swaps cells for as long as that helps.
fn improve(cells: &mut [Pos2], cost: impl Fn(&[Pos2]) -> f32) {
    let mut least = cost(cells);
    for _ in 0..MAX_ROUNDS {
        let before = least;
        for first in 0..cells.len() {
            for second in 0..first {
                cells.swap(first, second);
                match cost(cells) {
                    lower if lower < least - 1e-3 => least = lower,
                    _ => cells.swap(first, second),
                }
            }
        }
        if least == before {
            break;
        }
    }
}

fn cost(cells: &[Pos2], pairs: &[[usize; 2]], start: usize) -> f32 {
    let side = |[from, to]: [usize; 2], index: usize| {
        (cells[to] - cells[from]).rot90().dot(cells[index] - cells[from])
    };
    let parts = |pair, [from, to]: [usize; 2]| side(pair, from) * side(pair, to) < 0.0;
    // The eye starts at the top left.
    let mut total = 0.2 * (cells[start].x + 2.0 * cells[start].y);
    for (number, pair) in pairs.iter().copied().enumerate() {
        let [from, to] = pair.map(|index| cells[index]);
        let is_in_the_way = |index: &usize| {
            (cells[*index] - from).dot(cells[*index] - to) < 0.0
                && side(pair, *index).abs() < 0.3 * from.distance(to)
        };
        let crossings = pairs[..number].iter().filter(|other| parts(pair, **other) && parts(**other, pair));
        total += from.distance(to)
            + THROUGH_BOX_COST * (0..cells.len()).filter(is_in_the_way).count() as f32
            + CROSSING_COST * crossings.count() as f32;
    }
    total
}
