//! Turns the steps that grow a silhouette into quicker ones with the same result. Each texel holds the alphas of
//! 2 × 2 pixels, and tiles in which nothing can change are only copied.

use std::collections::BTreeMap;

use super::filter::{Shader, Table};
use crate::scene::Step;

/// A tile's side, in pixels. `filter.wgsl` has half of it, as it counts packed texels.
const TILE: u32 = 16;

pub(super) struct Spread {
    pub(super) pack: Table,
    /// From the packed image to a map of the tiles that can change.
    pub(super) survey: [Table; 2],
    pub(super) steps: Vec<Table>,
    pub(super) unpack: Table,
}

impl Spread {
    /// Takes a run of [`Kind::Greatest`](crate::scene::Kind::Greatest).
    pub(super) fn new(steps: &[Step], size: [u32; 2]) -> Self {
        let table = |shader: Shader, rows: Vec<[i32; 4]>, shrinkage: u32| Table {
            shader,
            rows,
            stride: [1, 1],
            size: size.map(|side| side.div_ceil(shrinkage)),
        };
        let tiles_away = steps.iter().map(Step::reach).sum::<u32>().div_ceil(TILE) as i32;
        Self {
            pack: table("pack", Vec::new(), 2),
            survey: [table("tile_range", Vec::new(), TILE), table("busy_tile", vec![[tiles_away; 4]], TILE)],
            steps: steps.iter().map(|step| table("greatest_packed", packed_rows(step), 2)).collect(),
            unpack: table("unpack", Vec::new(), 1),
        }
    }
}

/// For each neighbouring texel, its offset and then four rows: the weights of one of its pixels for our four.
fn packed_rows(step: &Step) -> Vec<[i32; 4]> {
    let mut weights = BTreeMap::<[i32; 2], [[i32; 4]; 4]>::new();
    for &[dx, dy, weight, _] in &step.rows {
        for own in 0..4 {
            let x = own % 2 + dx;
            let y = own / 2 + dy;
            let theirs = x.rem_euclid(2) + 2 * y.rem_euclid(2);
            weights.entry([y.div_euclid(2), x.div_euclid(2)]).or_default()[theirs as usize][own as usize] =
                weight;
        }
    }
    weights.into_iter().flat_map(|([dy, dx], weights)| [[dx, dy, 0, 0]].into_iter().chain(weights)).collect()
}
