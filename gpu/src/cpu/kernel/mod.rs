//! Runs a kernel on the CPU.
//!
//! Each step is done for a strip of pixels before the next step starts, so choosing what to do costs little beside doing
//! it. No step uses an instruction whose result differs between processors.

mod functions;
mod read;
mod registers;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*, u32x16};
use flipwire_graph::{Cancel, kernel::Op};
use rayon::prelude::*;

use self::{
    functions::{exp2, greatest, hash, held, least, log2, one_if},
    read::Source,
    registers::{Allocation, Instruction},
};
use super::blank;
use crate::scene::Shading;

const LANES: usize = 16;
/// Enough that a step outweighs its choosing, and few enough that the registers in use stay in the first cache.
const STRIP_VECTORS: usize = 16;
const STRIP_PIXELS: usize = STRIP_VECTORS * LANES;
/// A thread takes whole rows, of about this many pixels in all.
const BAND_PIXELS: usize = 1 << 14;

type Register<S> = [f32x16<S>; STRIP_VECTORS];

/// One pass of a kernel.
struct Job<'a> {
    shading: &'a Shading,
    allocation: Allocation,
    sources: Vec<Source<'a>>,
    width: usize,
}

/// Where the pixels in hand lie.
#[derive(Clone, Copy)]
struct Strip {
    /// The first of its band.
    row: usize,
    /// Its first pixel, counted from the start of that row.
    offset: usize,
}

/// `layer` gives the pixels and the size of one of the scene's layers.
pub(super) fn draw<'a>(
    level: Level,
    shading: &'a Shading,
    size: [u32; 2],
    layer: impl Fn(usize) -> (&'a [[u8; 4]], [u32; 2]),
    cancel: &Cancel,
) -> Vec<[u8; 4]> {
    let [width, height] = size.map(|side| side as usize);
    let sources = shading.bindings.iter().map(|binding| Source::new(binding, layer(binding.layer))).collect();
    let job = Job { shading, allocation: Allocation::new(&shading.program.steps), sources, width };
    let rows = BAND_PIXELS.div_ceil(width);
    let mut pixels = blank(width * height);
    pixels.par_chunks_mut(rows * width).enumerate().for_each(|(band, pixels)| {
        if !cancel.is_cancelled() {
            dispatch!(level, simd => job.draw_band(simd, band * rows, pixels));
        }
    });
    pixels
}

impl Job<'_> {
    #[inline(always)]
    fn draw_band<S: Simd>(&self, simd: S, row: usize, pixels: &mut [[u8; 4]]) {
        let mut registers = vec![[f32x16::splat(simd, 0.0); STRIP_VECTORS]; self.allocation.register_count];
        for &(register, op) in &self.allocation.fixed {
            let bits = match op {
                Op::Input(index) | Op::InputWord(index) => self.shading.uniforms[index as usize],
                Op::Number(bits) | Op::Word(bits) => bits,
                _ => continue,
            };
            registers[register] = [u32x16::splat(simd, bits).bitcast(); STRIP_VECTORS];
        }
        for (index, pixels) in pixels.chunks_mut(STRIP_PIXELS).enumerate() {
            let strip = Strip { row, offset: index * STRIP_PIXELS };
            for instruction in &self.allocation.instructions {
                self.run(simd, instruction, strip, &mut registers);
            }
            let [red, green, blue, alpha] = self.allocation.color;
            store([&registers[red], &registers[green], &registers[blue], &registers[alpha]], pixels);
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, instruction: &Instruction, strip: Strip, registers: &mut [Register<S>]) {
        let &Instruction { op, inputs: [first, second, third], output, saturates } = instruction;
        // A closure might not be inlined, and would then lose the instruction set.
        macro_rules! each {
            (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
                for vector in 0..STRIP_VECTORS {
                    let $a = registers[first][vector];
                    let $b = registers[second][vector];
                    let $c = registers[third][vector];
                    registers[output][vector] = $result;
                }
            };
        }
        let zero = f32x16::splat(simd, 0.0);
        match op {
            Op::Position(axis) => self.place(simd, strip, axis.into(), &mut registers[output]),
            Op::Here(picture) => {
                let start = strip.row * self.width + strip.offset;
                self.sources[usize::from(picture)].copy(simd, start, &mut registers[output]);
            }
            Op::Between(picture) => {
                each!(|x, y, _| self.sources[usize::from(picture)].between(x, y).bitcast())
            }
            Op::Nearest(picture) => {
                each!(|x, y, _| self.sources[usize::from(picture)].nearest(x, y).bitcast())
            }
            Op::Byte(index) => each!(|a, _, _| functions::byte(a.bitcast(), index)),
            Op::Hash => each!(|a, b, _| hash(a.bitcast(), b).bitcast()),
            Op::Same => {
                each!(|a, b, _| one_if(simd, a.bitcast::<u32x16<S>>().simd_eq(b.bitcast::<u32x16<S>>())))
            }
            Op::Select | Op::SelectWord => each!(|a, b, c| a.simd_eq(zero).select(c, b)),
            Op::Add => each!(|a, b, _| a + b),
            Op::Subtract => each!(|a, b, _| a - b),
            Op::Multiply if saturates => each!(|a, b, _| held(a * b, 0.0, 1.0)),
            Op::MultiplyAdd if saturates => each!(|a, b, c| held(a * b + c, 0.0, 1.0)),
            Op::Multiply => each!(|a, b, _| a * b),
            Op::MultiplyAdd => each!(|a, b, c| a * b + c),
            Op::Divide => each!(|a, b, _| a / b),
            Op::Min => each!(|a, b, _| least(a, b)),
            Op::Max => each!(|a, b, _| greatest(a, b)),
            Op::Saturate => each!(|a, _, _| held(a, 0.0, 1.0)),
            Op::Abs => each!(|a, _, _| a.abs()),
            Op::Floor => each!(|a, _, _| a.floor()),
            Op::Sqrt => each!(|a, _, _| greatest(a, zero).sqrt()),
            Op::Exp2 => each!(|a, _, _| exp2(a)),
            Op::Log2 => each!(|a, _, _| log2(a)),
            Op::Less => each!(|a, b, _| one_if(simd, a.simd_lt(b))),
            Op::AtMost => each!(|a, b, _| one_if(simd, a.simd_le(b))),
            Op::Equal => each!(|a, b, _| one_if(simd, a.simd_eq(b))),
            // These are fixed, or are in no program.
            Op::Number(_) | Op::Word(_) | Op::Input(_) | Op::InputWord(_) => {}
            Op::InputShare(_) | Op::Grain | Op::Own(_) => {}
        }
    }

    /// The centres of a strip's pixels along an axis of the picture. A strip runs on from one row into the next.
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, strip: Strip, axis: usize, register: &mut Register<S>) {
        let mapping = self.shading.to_picture;
        let width = self.width as f32;
        let centres = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32 + 0.5));
        for (index, vector) in register.iter_mut().enumerate() {
            let along = centres + (strip.offset + index * LANES) as f32;
            let rows = (along * width.recip()).floor();
            let texel = if axis == 0 { along - rows * width } else { rows + (strip.row as f32 + 0.5) };
            *vector = texel * mapping.scale[axis] + mapping.offset[axis];
        }
    }
}

#[inline(always)]
fn store<S: Simd>(channels: [&Register<S>; 4], pixels: &mut [[u8; 4]]) {
    let mut words = [0; STRIP_PIXELS];
    for (vector, words) in words.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let mut packed = u32x16::splat(channels[0][0].simd, 0);
        for (shift, channel) in [0, 8, 16, 24].into_iter().zip(channels) {
            packed |=
                functions::whole(channel[vector] * 255.0 + 0.5, 0.0, 255.0).bitcast::<u32x16<S>>() << shift;
        }
        packed.store_array(words);
    }
    pixels.copy_from_slice(&bytemuck::cast_slice(&words)[..pixels.len()]);
}
