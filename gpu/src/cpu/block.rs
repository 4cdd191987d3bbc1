//! The unit of drawing: a square of pixels that fills one SIMD vector and one cache line.
//!
//! A square wastes fewer lanes on a turned edge than a run of pixels does.

use fearless_simd::{i32x16, prelude::*, u8x16, u32x4, u32x16};

pub(super) const SIDE: usize = 4;
pub(super) const LANES: usize = SIDE * SIDE;

/// Packed pixels, row by row.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub(super) [u32; LANES]);

impl Block {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::load_array(simd, self.0)
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(pixels: u32x16<S>) -> Self {
        Self(pixels.to_array())
    }

    #[inline(always)]
    pub(super) fn row<S: Simd>(&self, simd: S, y: usize) -> u8x16<S> {
        u32x4::from_slice(simd, &self.0[y * SIDE..][..SIDE]).bitcast()
    }
}

/// The column of each lane.
#[inline(always)]
pub(super) fn columns<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3])
}

/// Gives each lane the value of its row.
#[inline(always)]
pub(super) fn by_row<S: Simd>(simd: S, [a, b, c, d]: [i32; SIDE]) -> i32x16<S> {
    i32x16::load_array(simd, [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d])
}
