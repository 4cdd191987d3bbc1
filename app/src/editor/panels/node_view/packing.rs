//! Folds a graph to suit the shape of the view, so that it shows as large as it can.
//!
//! Each branch stays in one piece, left of the block that reads it. Branches that would make too tall a column stand
//! side by side, and a chain that would be too long goes on in a new line.

use std::collections::HashMap;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::{
    Positions,
    layout::{self, Block, COLUMN_GAP},
};

/// A graph that shows this large as it is stays unfolded, as its wires are then easiest to follow.
const PLAIN_ZOOM: f32 = 0.42;
/// Folding aims no higher than this, at which a card's rows can be read.
const AMPLE_ZOOM: f32 = 0.65;
/// How many times as large a graph must show for a fold to be worth it.
const LEAST_GAIN: f32 = 1.15;
/// A wire that leads back to a new line is hard to follow, so each takes this share off a fold's worth.
const RETURN_COST: f32 = 0.03;
const BRANCH_GAP: f32 = 14.0;
const LINE_GAP: f32 = 36.0;
/// What the view keeps clear on both sides together.
const MARGINS: f32 = 24.0;

/// The blocks, each hung from the furthest left of those that read it.
struct Tree<'a> {
    /// Each before its sources.
    blocks: Vec<&'a Block<'a>>,
    sources: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

/// A block with all that hangs from it.
#[derive(Clone, Copy)]
struct Branch {
    size: Vec2,
    /// Where the block itself lies in that.
    head: Rect,
    /// Where that lies in its reader's branch.
    offset: Vec2,
}

/// One way to fold a tree.
struct Fold {
    size: Vec2,
    /// One for each block.
    branches: Vec<Branch>,
    /// How many wires lead back to a new line.
    returns: usize,
}

/// An arrangement that shows clearly larger in `room` than the `plain` one, and at a zoom of `least` or more.
pub(super) fn folded(blocks: &[Block<'_>], plain: &Positions, room: Vec2, least: f32) -> Option<Positions> {
    let room = (room - Vec2::splat(MARGINS)).max(Vec2::splat(1.0));
    let zoom_for = |size: Vec2| (room / size).min_elem().min(AMPLE_ZOOM);
    let areas =
        blocks.iter().filter_map(|block| Some(Rect::from_min_size(*plain.get(block.id)?, block.size)));
    let plain_zoom = zoom_for(areas.reduce(Rect::union)?.size());
    // The zoom at which the blocks would fill the room with no gaps.
    let densest =
        (room.x * room.y / blocks.iter().map(|block| block.size.x * block.size.y).sum::<f32>()).sqrt();
    if plain_zoom >= PLAIN_ZOOM || densest < least {
        return None;
    }

    let tree = Tree::of(blocks);
    let smallest = room / densest;
    // From loose to tight, so that of equals the least folded is kept.
    let shares = || (0..16).map(|step| 3.0 * 0.88_f32.powi(step));
    let limits = shares().flat_map(|across| shares().map(move |down| smallest * vec2(across, down)));
    let scored = limits
        .map(|limit| tree.fold(limit))
        .map(|fold| (zoom_for(fold.size) / (1.0 + RETURN_COST * fold.returns as f32), fold));
    let (_, fold) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (zoom_for(fold.size) >= least.max(plain_zoom * LEAST_GAIN)).then(|| tree.positions(&fold.branches))
}

impl<'a> Tree<'a> {
    fn of(blocks: &'a [Block<'a>]) -> Self {
        let blocks = layout::readers_first(blocks);
        let indices: HashMap<&str, usize> =
            blocks.iter().enumerate().map(|(index, block)| (block.id, index)).collect();
        // On a cycle, a wire that leads back is left out.
        let sources_of = |reader: usize| {
            let sources = blocks[reader].sources.iter().filter_map(|id| indices.get(id).copied());
            sources.filter(move |source| *source > reader)
        };
        let mut depths = vec![0; blocks.len()];
        let mut readers = vec![None; blocks.len()];
        for reader in 0..blocks.len() {
            for source in sources_of(reader) {
                if depths[source] <= depths[reader] {
                    depths[source] = depths[reader] + 1;
                    readers[source] = Some(reader);
                }
            }
        }
        let roots = (0..blocks.len()).filter(|index| readers[*index].is_none()).collect();
        let mut own = |reader: usize| {
            sources_of(reader)
                .filter(|source| readers[*source].take_if(|own| *own == reader).is_some())
                .collect()
        };
        let sources = (0..blocks.len()).map(&mut own).collect();
        Self { blocks, sources, roots }
    }

    /// Stays within the size `limit` where it can.
    fn fold(&self, limit: Vec2) -> Fold {
        let mut returns = 0;
        let empty = Branch { size: Vec2::ZERO, head: Rect::ZERO, offset: Vec2::ZERO };
        let mut branches = vec![empty; self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let sources = &self.sources[index];
            let behind = in_columns(&mut branches, sources, limit.y);
            let next = match sources.as_slice() {
                [] => Pos2::ZERO,
                [only] => branches[*only].head.right_top() + vec2(COLUMN_GAP, 0.0),
                _ => pos2(behind.x + COLUMN_GAP, 0.0),
            };
            let fits = sources.is_empty() || next.x + block.size.x <= limit.x;
            returns += if fits { 0 } else { sources.len() };
            let head =
                Rect::from_min_size(if fits { next } else { pos2(0.0, behind.y + LINE_GAP) }, block.size);
            branches[index] = Branch { size: behind.max(head.max.to_vec2()), head, offset: Vec2::ZERO };
        }
        Fold { size: in_columns(&mut branches, &self.roots, limit.y), branches, returns }
    }

    fn positions(&self, branches: &[Branch]) -> Positions {
        let mut corners: Vec<Vec2> = branches.iter().map(|branch| branch.offset).collect();
        for (reader, sources) in self.sources.iter().enumerate() {
            let corner = corners[reader];
            sources.iter().for_each(|source| corners[*source] += corner);
        }
        let position = |(index, block): (usize, &&Block<'_>)| {
            (block.id.to_owned(), branches[index].head.min + corners[index])
        };
        self.blocks.iter().enumerate().map(position).collect()
    }
}

/// Sets the offsets of some branches, top to bottom and then in a new column to the left. Returns the size of it all.
fn in_columns(branches: &mut [Branch], members: &[usize], height: f32) -> Vec2 {
    let mut size = Vec2::ZERO;
    // Measured leftwards from the right edge, until the width is known.
    let mut next = Vec2::ZERO;
    for &member in members {
        let branch = &mut branches[member];
        if next.y > 0.0 && next.y + branch.size.y > height {
            next = vec2(size.x + COLUMN_GAP, 0.0);
        }
        branch.offset = vec2(-next.x - branch.size.x, next.y);
        size = size.max(next + branch.size);
        next.y += branch.size.y + BRANCH_GAP;
    }
    members.iter().for_each(|member| branches[*member].offset.x += size.x);
    size
}
