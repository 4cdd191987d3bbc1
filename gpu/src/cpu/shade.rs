//! The arithmetic of `quad.wgsl` and the blend unit, for eight pixels at once.
//!
//! Colours are whole numbers throughout, so every instruction set gives the same bytes. All of it must be
//! inlined, to be compiled for the instruction set that was chosen.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x32, u16x16, u16x32, u32x8};

use crate::scene::Operator;

pub(super) const LANES: usize = 8;
/// Lets a sample that falls exactly between two texels pick the same one on every renderer.
pub(super) const NEAREST_BIAS: f32 = 1.0 / 256.0;

/// Premultiplied pixels to read from, and one spare after them.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pixels: &'a [[u8; 4]],
    size: [i32; 2],
    /// See [`Texels::drawn`](crate::scene::Texels::drawn).
    pub(super) drawn: Option<[[f32; 2]; 2]>,
}

/// Red and blue, and then green and alpha, in 16 bits each so that a product fits.
#[derive(Clone, Copy)]
pub(super) struct Pixels<S: Simd>(u16x32<S>);

/// [`Pixels`] in memory.
pub(super) type Channels = [u16; 4 * LANES];

/// Where eight pixels read, in 256ths of a texel from the centre of the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Taps {
    x: [i32; LANES],
    y: [i32; LANES],
    /// The index of the left one of the two texels above each point, and of the two below.
    rows: [[i32; LANES]; 2],
}

impl<'a> Surface<'a> {
    pub(super) fn new(pixels: &'a [[u8; 4]], size: [u32; 2]) -> Self {
        Self { pixels, size: size.map(|side| side as i32), drawn: None }
    }

    /// Its colour, if it is a single texel.
    #[inline(always)]
    pub(super) fn only(self) -> Option<u32> {
        (self.size == [1, 1]).then(|| self.pair_at(0) as u32)
    }

    #[inline(always)]
    pub(super) fn nearest<S: Simd>(self, u: f32x8<S>, v: f32x8<S>) -> u32x8<S> {
        let x = whole(u + NEAREST_BIAS, self.size[0] - 1);
        let y = whole(v + NEAREST_BIAS, self.size[1] - 1);
        self.pairs(u.simd, &(y * self.size[0] + x).to_array()).0
    }

    #[inline(always)]
    pub(super) fn taps<S: Simd>(self, u: f32x8<S>, v: f32x8<S>) -> Taps {
        let x = whole(u * 256.0 - 127.5, 256 * (self.size[0] - 1));
        let y = whole(v * 256.0 - 127.5, 256 * (self.size[1] - 1));
        let top = (y >> 8) * self.size[0] + (x >> 8);
        let low = ((y + 255) >> 8) * self.size[0] + (x >> 8);
        Taps { x: x.to_array(), y: y.to_array(), rows: [top.to_array(), low.to_array()] }
    }

    #[inline(always)]
    pub(super) fn bilinear<S: Simd>(self, simd: S, taps: &Taps) -> Pixels<S> {
        let across = both_halves((i32x8::load_array(simd, taps.x) & 255).bitcast());
        let down = both_halves((i32x8::load_array(simd, taps.y) & 255).bitcast());
        let (top_left, top_right) = self.pairs(simd, &taps.rows[0]);
        let (low_left, low_right) = self.pairs(simd, &taps.rows[1]);
        let top = Pixels::unpack(top_left).lerp(Pixels::unpack(top_right), across);
        top.lerp(Pixels::unpack(low_left).lerp(Pixels::unpack(low_right), across), down)
    }

    /// What [`nearest`](Self::nearest) or [`bilinear`](Self::bilinear) gives for points that lie one texel apart in a
    /// row. `None` near an edge, or if rounding could differ along the row.
    #[inline(always)]
    pub(super) fn run<S: Simd>(self, simd: S, [u, v]: [f32; 2], is_nearest: bool) -> Option<Pixels<S>> {
        let fine_u = (u.clamp(-1.0, 32_768.0) * 256.0) as i32;
        let [x, y] = match is_nearest {
            true => [(fine_u + 1) & !255, ((v + NEAREST_BIAS) as i32).saturating_mul(256)],
            false => [fine_u - 128, (v * 256.0 - 127.5) as i32],
        };
        let is_inside = (0..=256 * (self.size[0] - LANES as i32)).contains(&x)
            && (0..=256 * (self.size[1] - 1)).contains(&y);
        if !is_inside || fine_u as f32 != u * 256.0 {
            return None;
        }
        let top = ((y >> 8) * self.size[0] + (x >> 8)) as usize;
        if (x | y) & 255 == 0 {
            return Some(self.eight(simd, top));
        }
        let low = (((y + 255) >> 8) * self.size[0] + (x >> 8)) as usize;
        let across = u16x16::splat(simd, (x & 255) as u16);
        let upper = self.eight(simd, top).lerp(self.eight(simd, top + 1), across);
        let lower = self.eight(simd, low).lerp(self.eight(simd, low + 1), across);
        Some(upper.lerp(lower, u16x16::splat(simd, (y & 255) as u16)))
    }

    #[inline(always)]
    fn eight<S: Simd>(self, simd: S, first: usize) -> Pixels<S> {
        Pixels::unpack(u8x32::from_slice(simd, self.pixels[first..first + LANES].as_flattened()).bitcast())
    }

    /// Each texel, and the one after it.
    #[inline(always)]
    fn pairs<S: Simd>(self, simd: S, &[a, b, c, d, e, f, g, h]: &[i32; LANES]) -> (u32x8<S>, u32x8<S>) {
        let first = [self.pair_at(a), self.pair_at(b), self.pair_at(c), self.pair_at(d)];
        let second = [self.pair_at(e), self.pair_at(f), self.pair_at(g), self.pair_at(h)];
        let first: u32x8<S> = fearless_simd::u64x4::load_array(simd, first).bitcast();
        first.deinterleave(fearless_simd::u64x4::load_array(simd, second).bitcast::<u32x8<S>>())
    }

    #[inline(always)]
    fn pair_at(self, index: i32) -> u64 {
        let start = index as u32 as usize;
        self.pixels[start..start + 2]
            .as_flattened()
            .first_chunk()
            .map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }
}

impl<S: Simd> Pixels<S> {
    #[inline(always)]
    pub(super) fn unpack(packed: u32x8<S>) -> Self {
        let halves: u16x16<S> = packed.bitcast();
        Self((halves & 255).combine(halves >> 8))
    }

    #[inline(always)]
    pub(super) fn load(simd: S, channels: &Channels) -> Self {
        Self(u16x32::load_array(simd, *channels))
    }

    #[inline(always)]
    pub(super) fn channels(self) -> Channels {
        self.0.to_array()
    }

    #[inline(always)]
    pub(super) fn simd(self) -> S {
        self.0.simd
    }

    #[inline(always)]
    pub(super) fn pack(self) -> u32x8<S> {
        let (even, odd) = self.0.split();
        (even | (odd << 8)).bitcast()
    }

    /// From levels of 0 to 255.
    #[inline(always)]
    pub(super) fn of_levels([r, g, b, a]: [f32x8<S>; 4]) -> Self {
        let r = whole(r + 0.5, 255);
        let g = whole(g + 0.5, 255);
        let b = whole(b + 0.5, 255);
        let a = whole(a + 0.5, 255);
        Self((r | (b << 16)).combine(g | (a << 16)).bitcast())
    }

    /// Each channel times the other's, as shares of 255, rounded to nearest.
    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        let raised = self.0 * other.0 + 128;
        Self((raised + (raised >> 8)) >> 8)
    }

    #[inline(always)]
    pub(super) fn blended(self, operator: Operator, behind: Self) -> Self {
        match operator {
            Operator::Over => self.plus(behind.times(self.alpha().inverse())),
            Operator::Add => self.plus(behind),
            Operator::Screen => self.plus(behind.times(self.inverse())),
            Operator::Multiply => {
                let darkened = behind.times(self.plus(self.alpha().inverse()));
                self.times(behind.alpha().inverse()).plus(darkened)
            }
            Operator::Keep => behind.times(self.alpha()),
            Operator::Erase => behind.times(self.alpha().inverse()),
        }
    }

    #[inline(always)]
    pub(super) fn average([a, b, c, d]: [Self; 4]) -> Self {
        Self((a.0 + b.0 + c.0 + d.0 + 2) >> 2)
    }

    #[inline(always)]
    pub(super) fn lerp(self, other: Self, share_of_256: u16x16<S>) -> Self {
        // The difference may wrap, but the sum does not.
        Self(((self.0 << 8) + 128 + (other.0 - self.0) * share_of_256.combine(share_of_256)) >> 8)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self((self.0 + other.0).min(255))
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self(self.0 ^ 255)
    }

    #[inline(always)]
    fn alpha(self) -> Self {
        let alpha = both_halves(self.0.split().1.bitcast::<u32x8<S>>() >> 16);
        Self(alpha.combine(alpha))
    }
}

/// Rounded down, and held between 0 and `most`.
#[inline(always)]
fn whole<S: Simd>(number: f32x8<S>, most: i32) -> i32x8<S> {
    number.max(0.0).min(most as f32).to_int()
}

#[inline(always)]
pub(super) fn both_halves<S: Simd>(low: u32x8<S>) -> u16x16<S> {
    (low | (low << 16)).bitcast()
}
