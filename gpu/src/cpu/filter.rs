//! A layer's filter steps, as `filter.wgsl` does them.

use fearless_simd::Level;
use rayon::prelude::*;

use super::{spread, sum};
use crate::scene::{Kind, Step};

pub(super) fn apply(
    level: Level,
    steps: &[Step],
    mut pixels: Vec<[u8; 4]>,
    mut size: [u32; 2],
) -> Vec<[u8; 4]> {
    for run in steps.chunk_by(Step::joins) {
        let step = &run[0];
        let first = step.rows.first().copied().unwrap_or_default();
        pixels = match step.kind {
            Kind::Sum | Kind::Between => sum::apply(level, step, &pixels, size),
            Kind::Greatest => spread::apply(level, run, pixels, size),
            Kind::Flash => recolored(pixels, |own| flash(own, first)),
            Kind::Nearest => recolored(pixels, |own| nearest(own, &step.rows)),
            Kind::Blocks => blocks(&pixels, size, first),
        };
        size = step.size;
    }
    pixels
}

fn recolored(mut pixels: Vec<[u8; 4]>, change: impl Fn([i32; 4]) -> [i32; 4] + Sync) -> Vec<[u8; 4]> {
    pixels
        .par_iter_mut()
        .for_each(|pixel| *pixel = change(pixel.map(i32::from)).map(|channel| channel as u8));
    pixels
}

fn flash(own: [i32; 4], color @ [.., amount]: [i32; 4]) -> [i32; 4] {
    let target = premultiplied(color, own[3]);
    std::array::from_fn(|channel| (own[channel] * (255 - amount) + target[channel] * amount + 127) / 255)
}

fn blocks(source: &[[u8; 4]], size: [u32; 2], block: [i32; 4]) -> Vec<[u8; 4]> {
    let [width, height] = size.map(|side| side as i32);
    let centre =
        |at: i32, side: i32, phase: i32| ((at * 256 + 128 + phase) / side * side + side / 2 - phase) >> 8;
    let mut pixels = vec![[0; 4]; source.len()];
    pixels.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
        let y = centre(y as i32, block[1], block[3]);
        for (x, pixel) in (0..).map(|x| centre(x, block[0], block[2])).zip(row) {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                *pixel = source[(y * width + x) as usize];
            }
        }
    });
    pixels
}

fn premultiplied([r, g, b, _]: [i32; 4], alpha: i32) -> [i32; 4] {
    [r, g, b, 255].map(|channel| (channel * alpha + 127) / 255)
}

fn nearest(own: [i32; 4], palette: &[[i32; 4]]) -> [i32; 4] {
    /// Roughly how much the eye makes of red, green and blue.
    const WEIGHTS: [i32; 3] = [2, 4, 3];
    let alpha = own[3];
    if alpha == 0 {
        return [0; 4];
    }
    let straight = own.map(|channel| (channel * 255 + alpha / 2) / alpha);
    let distance =
        |color: &&[i32; 4]| (0..3).map(|c| WEIGHTS[c] * (color[c] - straight[c]).pow(2)).sum::<i32>();
    palette.iter().min_by_key(distance).map_or(own, |color| premultiplied(*color, alpha))
}
