//! A layer's filter steps, as `filter.wgsl` does them.

use rayon::prelude::*;

use crate::scene::{Kind, Step};

pub(super) fn apply(step: &Step, source: &[[u8; 4]], size: [u32; 2]) -> Vec<[u8; 4]> {
    let [width, height] = size.map(|side| side as i32);
    let load = |x: i32, y: i32| {
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        if is_inside { source[(y * width + x) as usize].map(i32::from) } else { [0; 4] }
    };
    let first = step.rows.first().copied().unwrap_or_default();
    let filtered = |x: i32, y: i32| match step.kind {
        Kind::Sum => {
            let sum = step.rows.iter().fold([32768; 4], |sum: [i32; 4], &[dx, dy, weight, _]| {
                let texel = load(x + dx, y + dy);
                std::array::from_fn(|channel| sum[channel] + texel[channel] * weight)
            });
            sum.map(|channel| channel >> 16)
        }
        Kind::Greatest => {
            let alphas = step.rows.iter().map(|&[dx, dy, weight, _]| load(x + dx, y + dy)[3] * weight);
            [(alphas.max().unwrap_or_default() + 127) / 255; 4]
        }
        Kind::Flash => {
            let (own, amount) = (load(x, y), first[3]);
            let target = premultiplied(first, own[3]);
            std::array::from_fn(|channel| {
                (own[channel] * (255 - amount) + target[channel] * amount + 127) / 255
            })
        }
        Kind::Nearest => nearest(load(x, y), &step.rows),
        Kind::Blocks => {
            let centre = |at: i32, side: i32, phase: i32| {
                ((at * 256 + 128 + phase) / side * side + side / 2 - phase) >> 8
            };
            load(centre(x, first[0], first[2]), centre(y, first[1], first[3]))
        }
    };
    let mut pixels = vec![[0; 4]; source.len()];
    pixels.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in (0..).zip(row) {
            *pixel = filtered(x, y as i32).map(|channel| channel as u8);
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
