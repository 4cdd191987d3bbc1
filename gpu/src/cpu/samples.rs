//! The samples of the rows that one thread has.
//!
//! A block has one sample in each pixel until an edge passes through it, so a large quad costs no more for being
//! smoothed.

use fearless_simd::{mask32x16, prelude::*};

use super::{
    block::{Block, LANES, SIDE},
    shade::Pixels,
};
use crate::scene::Operator;

/// Each list has an item for each block, row by row.
pub(super) struct Samples<const N: usize> {
    firsts: Vec<Block>,
    /// The other three of four samples, in the blocks that are split.
    others: Vec<[Block; 3]>,
    is_split: Vec<bool>,
    width: usize,
}

impl<const N: usize> Samples<N> {
    pub(super) fn new(width: usize, rows: usize) -> Self {
        let count = width.div_ceil(SIDE) * rows.div_ceil(SIDE);
        Self {
            firsts: vec![Block::default(); count],
            others: vec![Default::default(); if N > 1 { count } else { 0 }],
            is_split: vec![false; count],
            width,
        }
    }

    /// How many blocks a row of them has.
    pub(super) fn stride(&self) -> usize {
        self.width.div_ceil(SIDE)
    }

    pub(super) fn clear(&mut self, color: [u8; 4]) {
        self.is_split.fill(false);
        self.firsts.fill(Block([u32::from_le_bytes(color); LANES]));
    }

    /// Whether a source that covers all of a block can be blended into it as [one](Self::blend_as_one).
    #[inline(always)]
    pub(super) fn is_one(&self, block: usize) -> bool {
        N == 1 || !self.is_split[block]
    }

    #[inline(always)]
    pub(super) fn blend_as_one<S: Simd>(&mut self, block: usize, source: Pixels<S>, operator: Operator) {
        let first = &mut self.firsts[block];
        *first = Block::of(source.blended(operator, first.load(source.simd())));
    }

    /// Blends wherever each sample `is_covered`.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(
        &mut self,
        block: usize,
        source: Pixels<S>,
        operator: Operator,
        is_covered: [mask32x16<S>; N],
    ) {
        let simd = source.simd();
        let first = self.firsts[block].load(simd);
        self.firsts[block] = Block::of(is_covered[0].select(source.blended(operator, first), first));
        if N > 1 {
            // A branch on this would often be mispredicted.
            let was_split = mask32x16::splat(simd, std::mem::replace(&mut self.is_split[block], true));
            for (other, is_covered) in self.others[block].iter_mut().zip(&is_covered[1..]) {
                let behind = was_split.select(other.load(simd), first);
                *other = Block::of(is_covered.select(source.blended(operator, behind), behind));
            }
        }
    }

    /// Writes the mean of each pixel's samples.
    #[inline(always)]
    pub(super) fn resolve<S: Simd>(&mut self, simd: S, pixels: &mut [[u8; 4]]) {
        for ((first, [b, c, d]), is_split) in self.firsts.iter_mut().zip(&self.others).zip(&self.is_split) {
            if *is_split {
                let samples = [unpack(simd, first), unpack(simd, b), unpack(simd, c), unpack(simd, d)];
                *first = Block::of(Pixels::average(samples).pack());
            }
        }
        for (rows, blocks) in pixels.chunks_mut(SIDE * self.width).zip(self.firsts.chunks(self.stride())) {
            for (y, row) in rows.chunks_mut(self.width).enumerate() {
                let (runs, rest) = row.as_chunks_mut::<SIDE>();
                for (run, block) in runs.iter_mut().zip(blocks) {
                    block.row(simd, y).store_slice(run.as_flattened_mut());
                }
                if !rest.is_empty() {
                    let rest = rest.as_flattened_mut();
                    rest.copy_from_slice(&blocks[runs.len()].row(simd, y).to_array()[..rest.len()]);
                }
            }
        }
    }
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, block: &Block) -> Pixels<S> {
    Pixels::unpack(block.load(simd))
}
