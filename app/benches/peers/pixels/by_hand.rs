//! Clouds through a ramp, as a plain loop on all cores.

use std::{f32::consts::TAU, thread};

use super::{RAMP, SIZE};

pub(super) const CELL: f32 = 128.0;
const OCTAVES: usize = 3;

struct Octave {
    seed: u32,
    cells_a_pixel: f32,
    shift: [f32; 2],
    phase: [f32; 2],
    strength: f32,
}

pub(super) fn clouds(turns: f32) -> Vec<[u8; 4]> {
    let seed = hash(hash(0x2545_f491, 0), 0);
    let octaves: [Octave; OCTAVES] = std::array::from_fn(|index| {
        let count = (index + 1) as f32;
        let fineness = (1 << index) as f32;
        Octave {
            seed: hash(seed, count as i32),
            cells_a_pixel: fineness / CELL,
            shift: [0.37 * count, 0.61 * count],
            phase: [(TAU * turns * count).cos(), (TAU * turns * count).sin()],
            strength: 0.95 / fineness / 1.3125_f32.sqrt(),
        }
    });
    let [width, height] = SIZE.map(|side| side as usize);
    let band_rows = height.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let mut pixels = vec![[0; 4]; width * height];
    thread::scope(|scope| {
        for (band, pixels) in pixels.chunks_mut(band_rows * width).enumerate() {
            let octaves = &octaves;
            scope.spawn(move || {
                (band * band_rows..)
                    .zip(pixels.chunks_mut(width))
                    .for_each(|(y, row)| draw_row(octaves, y, row));
            });
        }
    });
    pixels
}

fn draw_row(octaves: &[Octave], y: usize, row: &mut [[u8; 4]]) {
    let mut levels = vec![0.5; row.len()];
    for octave in octaves {
        let place = |pixel: usize, axis: usize| {
            (pixel as f32 + 0.5 - SIZE[axis] as f32 / 2.0) * octave.cells_a_pixel + octave.shift[axis]
        };
        let top = place(y, 1).floor();
        let v = place(y, 1) - top;
        // The arrows change only from one cell to the next.
        let mut left = f32::MIN;
        let mut arrows = [[0.0; 2]; 4];
        for (x, level) in levels.iter_mut().enumerate() {
            if place(x, 0) >= left + 1.0 {
                left = place(x, 0).floor();
                arrows = [0, 1, 2, 3]
                    .map(|corner| arrow(octave, left as i32 + corner % 2, top as i32 + corner / 2));
            }
            let u = place(x, 0) - left;
            let [a, b, c, d] = arrows;
            let upper = mix(a[0] * u + a[1] * v, b[0] * (u - 1.0) + b[1] * v, ease(u));
            let lower = mix(c[0] * u + c[1] * (v - 1.0), d[0] * (u - 1.0) + d[1] * (v - 1.0), ease(u));
            *level += mix(upper, lower, ease(v)) * octave.strength;
        }
    }
    for (pixel, level) in row.iter_mut().zip(levels) {
        let along = level.clamp(0.0, 0.999_999) * (RAMP.len() - 1) as f32;
        let index = along as usize;
        let channel = |channel: usize| {
            mix(RAMP[index][channel].into(), RAMP[index + 1][channel].into(), along - index as f32)
        };
        *pixel = [channel(0), channel(1), channel(2), 255.0].map(|level| (level + 0.5) as u8);
    }
}

fn arrow(octave: &Octave, x: i32, y: i32) -> [f32; 2] {
    let parts = hash(hash(octave.seed, y), x).to_le_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0);
    [0, 1].map(|axis| parts[axis + 2] * octave.phase[0] + parts[axis] * octave.phase[1])
}

fn hash(word: u32, number: i32) -> u32 {
    flipwire_graph::kernel::HASH_FACTORS.iter().fold(word ^ number.cast_unsigned(), |hash, factor| {
        let product = hash.wrapping_mul(*factor);
        product ^ (product >> 16)
    })
}

fn ease(t: f32) -> f32 {
    t * t * t * ((t * 6.0 - 15.0) * t + 10.0)
}

fn mix(a: f32, b: f32, amount: f32) -> f32 {
    a + (b - a) * amount
}
