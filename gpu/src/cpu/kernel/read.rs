//! Reads a kernel's pictures, as `read.wgsl` does. All of it must be inlined.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::{LANES, Register, STRIP_PIXELS, functions::whole};
use crate::{
    cpu::{shade::Pixels, surface::NEAREST_BIAS},
    scene::Binding,
};

pub(super) struct Source<'a> {
    binding: &'a Binding,
    /// The last is a spare one, which is clear.
    pixels: &'a [[u8; 4]],
    size: [i32; 2],
}

impl<'a> Source<'a> {
    pub(super) fn new(binding: &'a Binding, (pixels, size): (&'a [[u8; 4]], [u32; 2])) -> Self {
        Self { binding, pixels, size: size.map(u32::cast_signed) }
    }

    /// The pixels from `start` on, for as many as there are.
    #[inline(always)]
    pub(super) fn copy<S: Simd>(&self, simd: S, start: usize, register: &mut Register<S>) {
        let pixels = &self.pixels[start..self.pixels.len().min(start + STRIP_PIXELS)];
        let mut words = [[0_u32; LANES]; STRIP_PIXELS / LANES];
        bytemuck::cast_slice_mut(&mut words)[..pixels.len()].copy_from_slice(pixels);
        for (vector, words) in register.iter_mut().zip(words) {
            *vector = u32x16::load_array(simd, words).bitcast();
        }
    }

    #[inline(always)]
    pub(super) fn nearest<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let column = self.in_256ths(x, 0, NEAREST_BIAS) >> 8;
        let row = self.in_256ths(y, 1, NEAREST_BIAS) >> 8;
        self.gather(self.addressed(column, 0), self.addressed(row, 1))
    }

    #[inline(always)]
    pub(super) fn between<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        /// Back to the centre of the texel before, and then to the nearest 256th.
        const BIAS: f32 = -0.5 + 0.5 / 256.0;
        let x = self.in_256ths(x, 0, BIAS);
        let y = self.in_256ths(y, 1, BIAS);
        let left = self.addressed(x >> 8, 0);
        let right = self.addressed((x >> 8) + 1, 0);
        let upper = self.addressed(y >> 8, 1);
        let lower = self.addressed((y >> 8) + 1, 1);
        let top = lerp(self.gather(left, upper), self.gather(right, upper), x & 255);
        let bottom = lerp(self.gather(left, lower), self.gather(right, lower), x & 255);
        lerp(top, bottom, y & 255)
    }

    /// A place in the picture, as 256ths of a texel. It is held to just outside the texels.
    #[inline(always)]
    fn in_256ths<S: Simd>(&self, along: f32x16<S>, axis: usize, bias: f32) -> i32x16<S> {
        let mapping = self.binding.to_texels;
        let texels = along * mapping.scale[axis] + mapping.offset[axis] + bias;
        whole((texels * 256.0).floor(), -256.0, 256.0 * self.size[axis] as f32)
    }

    /// The texel that stands for a column or a row, which is below 0 if it is clear.
    #[inline(always)]
    fn addressed<S: Simd>(&self, index: i32x16<S>, axis: usize) -> i32x16<S> {
        let before = i32x16::splat(index.simd, self.binding.beyond[0][axis]);
        let after = i32x16::splat(index.simd, self.binding.beyond[1][axis]);
        index.simd_lt(0).select(before, index.simd_lt(self.size[axis]).select(index, after))
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, column: i32x16<S>, row: i32x16<S>) -> u32x16<S> {
        let spare = i32x16::splat(column.simd, self.size[0] * self.size[1]);
        let indices = (column | row).simd_lt(0).select(spare, row * self.size[0] + column).to_array();
        let mut words = [0; LANES];
        for (word, index) in words.iter_mut().zip(indices) {
            *word = u32::from_le_bytes(self.pixels[index.cast_unsigned() as usize]);
        }
        u32x16::load_array(column.simd, words)
    }
}

/// From each pixel of `from` to that of `to`, by 256ths.
#[inline(always)]
fn lerp<S: Simd>(from: u32x16<S>, to: u32x16<S>, shares: i32x16<S>) -> u32x16<S> {
    Pixels::unpack(from).lerp(Pixels::unpack(to), shares).pack()
}
