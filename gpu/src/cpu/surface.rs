//! Reads a texture as a sampler does, for a block of pixels at once.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u32x16, u64x8};

use super::{
    block::{LANES, SIDE},
    shade::{Pixels, whole},
};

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

/// The four texels round each point of a block. They are [found](Surface::aim), [fetched](Surface::fetch) and
/// [mixed](Self::mixed) in separate steps.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Taps {
    /// The index of the top left texel.
    firsts: [u32; LANES],
    /// How far the point lies from that one, in 256ths.
    across: [i32; LANES],
    down: [i32; LANES],
    /// The two texels above the point, and the two below.
    upper: [u64; LANES],
    lower: [u64; LANES],
}

impl<'a> Surface<'a> {
    pub(super) fn new(pixels: &'a [[u8; 4]], size: [u32; 2]) -> Self {
        Self { pixels, size: [size[0] as i32, size[1] as i32], drawn: None }
    }

    /// Its colour, if it is a single texel.
    #[inline(always)]
    pub(super) fn only(self) -> Option<u32> {
        (self.size == [1, 1]).then(|| u32::from_le_bytes(self.pixels[0]))
    }

    #[inline(always)]
    pub(super) fn nearest<S: Simd>(self, u: f32x16<S>, v: f32x16<S>) -> Pixels<S> {
        let x = whole(u + NEAREST_BIAS, self.size[0] - 1);
        let y = whole(v + NEAREST_BIAS, self.size[1] - 1);
        let mut texels = [0; LANES];
        for (texel, index) in texels.iter_mut().zip((y * self.size[0] + x).to_array()) {
            *texel = u32::from_le_bytes(self.pixels[index.cast_unsigned() as usize]);
        }
        Pixels::unpack(u32x16::load_array(u.simd, texels))
    }

    #[inline(always)]
    pub(super) fn aim<S: Simd>(self, u: f32x16<S>, v: f32x16<S>, taps: &mut Taps) {
        let x = whole(u * 256.0 - 127.5, 256 * (self.size[0] - 1));
        let y = whole(v * 256.0 - 127.5, 256 * (self.size[1] - 1));
        // The last row is read as the lower of two.
        let row = (y >> 8).min((self.size[1] - 2).max(0));
        taps.firsts = (row * self.size[0] + (x >> 8)).bitcast::<u32x16<S>>().to_array();
        taps.across = (x & 255).to_array();
        taps.down = (y - (row << 8)).to_array();
    }

    #[inline(always)]
    pub(super) fn fetch(self, taps: &mut Taps) {
        let stride = if self.size[1] > 1 { self.size[0] as usize } else { 0 };
        // Being equally long, the two share one check of their bounds.
        let lower = &self.pixels[stride..];
        let upper = &self.pixels[..lower.len()];
        for lane in 0..LANES {
            let first = taps.firsts[lane] as usize;
            taps.upper[lane] = pair(upper, first);
            taps.lower[lane] = pair(lower, first);
        }
    }

    /// What the other ways give for points that lie one texel apart, of which this is the first. `None` near an edge.
    #[inline(always)]
    pub(super) fn unscaled<S: Simd>(self, simd: S, [u, v]: [f32; 2], is_nearest: bool) -> Option<Pixels<S>> {
        let x = fine(u, self.size[0], is_nearest)?;
        let y = fine(v, self.size[1], is_nearest)?;
        let width = self.size[0] as usize;
        let first = (y >> 8) as usize * width + (x >> 8) as usize;
        if (x | y) & 255 == 0 {
            return Some(self.block(simd, first));
        }
        let below = first + if y & 255 == 0 { 0 } else { width };
        let across = i32x16::splat(simd, x & 255);
        let upper = self.block(simd, first).lerp(self.block(simd, first + 1), across);
        let lower = self.block(simd, below).lerp(self.block(simd, below + 1), across);
        Some(upper.lerp(lower, i32x16::splat(simd, y & 255)))
    }

    #[inline(always)]
    fn block<S: Simd>(self, simd: S, first: usize) -> Pixels<S> {
        let width = self.size[0] as usize;
        let upper = self.row(simd, first).combine(self.row(simd, first + width));
        let lower = self.row(simd, first + 2 * width).combine(self.row(simd, first + 3 * width));
        Pixels::unpack(upper.combine(lower).bitcast())
    }

    #[inline(always)]
    fn row<S: Simd>(self, simd: S, first: usize) -> u8x16<S> {
        u8x16::from_slice(simd, self.pixels[first..first + SIDE].as_flattened())
    }
}

impl Taps {
    #[inline(always)]
    pub(super) fn mixed<S: Simd>(&self, simd: S) -> Pixels<S> {
        let across = i32x16::load_array(simd, self.across);
        let upper = mixed_pairs(&self.upper, across);
        upper.lerp(mixed_pairs(&self.lower, across), i32x16::load_array(simd, self.down))
    }
}

/// Where a block's first point reads, in 256ths of a texel from the centre of the first. `None` if the block reaches
/// past `side` texels.
#[inline(always)]
fn fine(coordinate: f32, side: i32, is_nearest: bool) -> Option<i32> {
    let fine = if is_nearest { (coordinate + NEAREST_BIAS) * 256.0 } else { coordinate * 256.0 - 127.5 };
    let whole = fine as i32 & if is_nearest { !255 } else { !0 };
    (fine >= 0.0 && whole <= 256 * (side - SIDE as i32)).then_some(whole)
}

/// A texel, and the one after it.
#[inline(always)]
fn pair(pixels: &[[u8; 4]], first: usize) -> u64 {
    pixels[first..first + 2].as_flattened().first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

#[inline(always)]
fn mixed_pairs<S: Simd>(pairs: &[u64; LANES], across: i32x16<S>) -> Pixels<S> {
    let (first, second) = pairs.split_at(LANES / 2);
    let first: u32x16<S> = u64x8::from_slice(across.simd, first).bitcast();
    let second: u32x16<S> = u64x8::from_slice(across.simd, second).bitcast();
    let (left, right) = first.deinterleave(second);
    Pixels::unpack(left).lerp(Pixels::unpack(right), across)
}
