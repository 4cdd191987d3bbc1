//! The samples of the rows that one thread has.
//!
//! Pixels have one sample until an edge passes near them, so a large quad costs no more for being smoothed.

use fearless_simd::{mask32x8, prelude::*, u32x8};

use super::shade::{LANES, Pixels};
use crate::scene::Operator;

pub(super) struct Samples<const N: usize> {
    /// Row by row, the first sample of every pixel, then the second, and so on. Each run has spare lanes.
    values: Vec<u32>,
    /// For each block of `LANES` pixels, whether its samples after the first are in use.
    is_split: Vec<bool>,
    /// The length of a run.
    stride: usize,
}

pub(super) struct Row<'a, const N: usize> {
    values: &'a mut [u32],
    is_split: &'a mut [bool],
    stride: usize,
}

impl<const N: usize> Samples<N> {
    pub(super) fn new(width: usize, rows: usize) -> Self {
        let stride = width.next_multiple_of(LANES) + LANES;
        Self { values: vec![0; rows * N * stride], is_split: vec![false; rows * stride / LANES], stride }
    }

    pub(super) fn clear(&mut self, color: [u8; 4]) {
        self.is_split.fill(false);
        for row in self.values.chunks_mut(N * self.stride) {
            row[..self.stride].fill(u32::from_le_bytes(color));
        }
    }

    #[inline(always)]
    pub(super) fn row(&mut self, index: usize) -> Row<'_, N> {
        let blocks = self.stride / LANES;
        Row {
            values: &mut self.values[index * N * self.stride..][..N * self.stride],
            is_split: &mut self.is_split[index * blocks..][..blocks],
            stride: self.stride,
        }
    }
}

impl<const N: usize> Row<'_, N> {
    /// Blends into the `LANES` pixels from `x`, wherever each sample `is_covered`. `is_whole` says that all are.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(
        &mut self,
        x: usize,
        (source, operator): (Pixels<S>, Operator),
        is_covered: [mask32x8<S>; N],
        is_whole: bool,
    ) {
        if N > 1 {
            let blocks = [x / LANES, x.div_ceil(LANES)];
            let [first, last] = blocks.map(|block| self.is_split[block]);
            if is_whole & !first & !last {
                return blend(&mut self.values[x..][..LANES], source, operator, is_covered[0]);
            }
            if !(first & last) {
                blocks.into_iter().for_each(|block| self.split(block));
            }
        }
        for (sample, is_covered) in is_covered.into_iter().enumerate() {
            blend(&mut self.values[sample * self.stride + x..][..LANES], source, operator, is_covered);
        }
    }

    #[inline(always)]
    fn split(&mut self, block: usize) {
        if !std::mem::replace(&mut self.is_split[block], true) {
            let x = block * LANES;
            (1..N).for_each(|sample| self.values.copy_within(x..x + LANES, sample * self.stride + x));
        }
    }

    /// Writes the mean of each pixel's samples.
    #[inline(always)]
    pub(super) fn resolve<S: Simd>(self, simd: S, pixels: &mut [[u8; 4]]) {
        let Self { values, is_split, stride } = self;
        for block in (0..is_split.len()).filter(|block| N == 4 && is_split[*block]) {
            let x = block * LANES;
            let a = load(simd, &values[x..]);
            let b = load(simd, &values[stride + x..]);
            let c = load(simd, &values[2 * stride + x..]);
            let d = load(simd, &values[3 * stride + x..]);
            Pixels::average([a, b, c, d]).pack().store_slice(&mut values[x..x + LANES]);
        }
        pixels.iter_mut().zip(values).for_each(|(pixel, sample)| *pixel = sample.to_le_bytes());
    }
}

#[inline(always)]
fn blend<S: Simd>(lanes: &mut [u32], source: Pixels<S>, operator: Operator, is_covered: mask32x8<S>) {
    let behind = u32x8::from_slice(source.simd(), lanes);
    is_covered.select(source.blended(operator, Pixels::unpack(behind)).pack(), behind).store_slice(lanes);
}

#[inline(always)]
fn load<S: Simd>(simd: S, samples: &[u32]) -> Pixels<S> {
    Pixels::unpack(u32x8::from_slice(simd, &samples[..LANES]))
}
