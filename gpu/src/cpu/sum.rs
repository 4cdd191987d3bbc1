//! The steps of a blur: weighted sums along one axis, eight pixels at a time.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x32, u32x8};
use rayon::prelude::*;

use crate::scene::{Kind, Step};

const LANES: usize = 8;

type Pixel = [u8; 4];

/// Pixels, and their weight out of 65536.
type Term<'a> = (&'a [Pixel], u32);

/// Does a [`Kind::Sum`] or a [`Kind::Between`].
pub(super) fn apply(level: Level, step: &Step, source: &[Pixel], size: [u32; 2]) -> Vec<Pixel> {
    let is_down = step.stride[1] > 1 || step.rows.iter().any(|row| row[1] != 0);
    let width = size[0] as usize;
    let mut pixels = vec![[0; 4]; step.size[0] as usize * step.size[1] as usize];
    pixels.par_chunks_mut(step.size[0] as usize).enumerate().for_each(|(y, out)| match step.kind {
        _ if is_down => down(level, step, source, y, out),
        Kind::Between => enlarge_across(level, step, &source[y * width..][..width], out),
        _ => across(level, step, &source[y * width..][..width], out),
    });
    pixels
}

fn down(level: Level, step: &Step, source: &[Pixel], y: usize, out: &mut [Pixel]) {
    let stride = step.stride[1] as usize;
    let (base, rows) = match step.kind {
        Kind::Between => (y / stride, &step.rows[2 * (y % stride)..][..2]),
        _ => (y * stride, &step.rows[..]),
    };
    let width = out.len();
    let term = |&[_, dy, weight, _]: &[i32; 4]| {
        let row = source.chunks_exact(width).nth(base.checked_add_signed(dy as isize)?)?;
        Some((row, weight as u32))
    };
    add_up(level, &rows.iter().filter_map(term).collect::<Vec<_>>(), out);
}

fn across(level: Level, step: &Step, row: &[Pixel], out: &mut [Pixel]) {
    let stride = step.stride[0] as usize;
    let reach = step.rows.iter().map(|row| row[0].unsigned_abs() as usize).max().unwrap_or_default();
    let padded = padded(row, reach + stride);
    // Every so many pixels, from each start, so that what a tap reads lies side by side.
    let phases: Vec<Vec<Pixel>> = match stride {
        1 => vec![padded],
        _ => (0..stride).map(|start| padded[start..].iter().step_by(stride).copied().collect()).collect(),
    };
    let term = |&[dx, _, weight, _]: &[i32; 4]| {
        let first = (reach + stride).saturating_add_signed(dx as isize);
        (&phases[first % stride][first / stride..], weight as u32)
    };
    add_up(level, &step.rows.iter().map(term).collect::<Vec<_>>(), out);
}

fn enlarge_across(level: Level, step: &Step, row: &[Pixel], out: &mut [Pixel]) {
    let padded = padded(row, 1);
    let mut sums = vec![[0; 4]; row.len()];
    for (phase, pair) in step.rows.as_chunks::<2>().0.iter().enumerate() {
        add_up(
            level,
            &pair.map(|[dx, _, weight, _]| (&padded[(1 + dx) as usize..], weight as u32)),
            &mut sums,
        );
        for (pixel, sum) in out.iter_mut().skip(phase).step_by(step.stride[0] as usize).zip(&sums) {
            *pixel = *sum;
        }
    }
}

/// With so many clear pixels at each end.
fn padded(row: &[Pixel], margin: usize) -> Vec<Pixel> {
    let clear = vec![[0; 4]; margin];
    [&clear, row, &clear].concat()
}

/// Each term has at least as many pixels as `out`.
fn add_up(level: Level, terms: &[Term<'_>], out: &mut [Pixel]) {
    let done = out.len() - out.len() % LANES;
    dispatch!(level, simd => add_up_lanes(simd, terms, &mut out[..done]));
    for (x, pixel) in out.iter_mut().enumerate().skip(done) {
        *pixel = std::array::from_fn(|channel| {
            let sum: u32 = terms.iter().map(|(row, weight)| u32::from(row[x][channel]) * weight).sum();
            ((sum + 32768) >> 16) as u8
        });
    }
}

#[inline(always)]
fn add_up_lanes<S: Simd>(simd: S, terms: &[Term<'_>], out: &mut [Pixel]) {
    for (index, out) in out.chunks_exact_mut(LANES).enumerate() {
        let [mut red, mut green, mut blue, mut alpha] = [u32x8::splat(simd, 32768); 4];
        for &(row, weight) in terms {
            let pixels: u32x8<S> =
                u8x32::from_slice(simd, row[index * LANES..][..LANES].as_flattened()).bitcast();
            red += (pixels & 255) * weight;
            green += ((pixels >> 8) & 255) * weight;
            blue += ((pixels >> 16) & 255) * weight;
            alpha += (pixels >> 24) * weight;
        }
        let packed = (red >> 16) | ((green >> 16) << 8) | ((blue >> 16) << 16) | ((alpha >> 16) << 24);
        packed.bitcast::<u8x32<S>>().store_slice(out.as_flattened_mut());
    }
}
