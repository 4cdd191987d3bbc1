//! The arithmetic of `quad.wgsl` and the blend unit, for sixteen pixels at once.
//!
//! Colours are whole numbers throughout, so every instruction set gives the same bytes. All of it must be
//! inlined, to be compiled for the instruction set that was chosen.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x64, u16x32, u32x16};

use super::block::LANES;
use crate::scene::Operator;

/// Each channel has 16 bits, so that a product fits.
#[derive(Clone, Copy)]
pub(super) struct Pixels<S: Simd> {
    red_blue: u16x32<S>,
    green_alpha: u16x32<S>,
}

/// [`Pixels`] in memory.
pub(super) type Channels = [[u16; 2 * LANES]; 2];

impl<S: Simd> Pixels<S> {
    #[inline(always)]
    pub(super) fn unpack(packed: u32x16<S>) -> Self {
        let halves: u16x32<S> = packed.bitcast();
        Self { red_blue: halves & 255, green_alpha: halves >> 8 }
    }

    #[inline(always)]
    pub(super) fn pack(self) -> u32x16<S> {
        (self.red_blue | (self.green_alpha << 8)).bitcast()
    }

    #[inline(always)]
    pub(super) fn load(simd: S, [red_blue, green_alpha]: &Channels) -> Self {
        Self {
            red_blue: u16x32::load_array(simd, *red_blue),
            green_alpha: u16x32::load_array(simd, *green_alpha),
        }
    }

    #[inline(always)]
    pub(super) fn channels(self) -> Channels {
        [self.red_blue.to_array(), self.green_alpha.to_array()]
    }

    #[inline(always)]
    pub(super) fn simd(self) -> S {
        self.red_blue.simd
    }

    /// From levels of 0 to 255.
    #[inline(always)]
    pub(super) fn of_levels([r, g, b, a]: [f32x16<S>; 4]) -> Self {
        Self {
            red_blue: (whole(r + 0.5, 255) | (whole(b + 0.5, 255) << 16)).bitcast(),
            green_alpha: (whole(g + 0.5, 255) | (whole(a + 0.5, 255) << 16)).bitcast(),
        }
    }

    /// Each channel times the other's, as shares of 255, rounded to nearest.
    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self {
            red_blue: product(self.red_blue, other.red_blue),
            green_alpha: product(self.green_alpha, other.green_alpha),
        }
    }

    /// Takes and gives packed pixels.
    #[inline(always)]
    pub(super) fn blended(self, operator: Operator, packed: u32x16<S>) -> u32x16<S> {
        let behind = Self::unpack(packed);
        let clearness = self.alpha().inverse();
        match operator {
            Operator::Over => sum(self.pack(), behind.times(clearness).pack()),
            Operator::Add => sum(self.pack(), packed),
            Operator::Screen => sum(self.pack(), behind.times(self.inverse()).pack()),
            Operator::Multiply => {
                let darkened = behind.times(Self::unpack(sum(self.pack(), clearness.pack())));
                sum(self.times(behind.alpha().inverse()).pack(), darkened.pack())
            }
            Operator::Keep => behind.times(self.alpha()).pack(),
            Operator::Erase => behind.times(clearness).pack(),
        }
    }

    #[inline(always)]
    pub(super) fn average([a, b, c, d]: [Self; 4]) -> Self {
        Self {
            red_blue: (a.red_blue + b.red_blue + c.red_blue + d.red_blue + 2) >> 2,
            green_alpha: (a.green_alpha + b.green_alpha + c.green_alpha + d.green_alpha + 2) >> 2,
        }
    }

    #[inline(always)]
    pub(super) fn lerp(self, other: Self, share_of_256: i32x16<S>) -> Self {
        let share = both_halves(share_of_256.bitcast());
        Self {
            red_blue: between(self.red_blue, other.red_blue, share),
            green_alpha: between(self.green_alpha, other.green_alpha, share),
        }
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { red_blue: self.red_blue ^ 255, green_alpha: self.green_alpha ^ 255 }
    }

    #[inline(always)]
    fn alpha(self) -> Self {
        let alpha = both_halves(self.green_alpha.bitcast::<u32x16<S>>() >> 16);
        Self { red_blue: alpha, green_alpha: alpha }
    }
}

/// Rounded down, and held between 0 and `most`.
#[inline(always)]
pub(super) fn whole<S: Simd>(number: f32x16<S>, most: i32) -> i32x16<S> {
    number.max(0.0).min(most as f32).to_int()
}

#[inline(always)]
fn product<S: Simd>(a: u16x32<S>, b: u16x32<S>) -> u16x32<S> {
    let raised = a * b + 128;
    (raised + (raised >> 8)) >> 8
}

#[inline(always)]
fn between<S: Simd>(from: u16x32<S>, to: u16x32<S>, share_of_256: u16x32<S>) -> u16x32<S> {
    // The difference may wrap, but the sum does not.
    ((from << 8) + 128 + (to - from) * share_of_256) >> 8
}

/// Of packed pixels, and at most 255.
#[inline(always)]
fn sum<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
    a.bitcast::<u8x64<S>>().saturating_add(b.bitcast::<u8x64<S>>()).bitcast()
}

#[inline(always)]
fn both_halves<S: Simd>(low: u32x16<S>) -> u16x32<S> {
    (low | (low << 16)).bitcast()
}
