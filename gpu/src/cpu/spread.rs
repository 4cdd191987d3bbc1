//! The steps that grow a silhouette, done on alpha alone, and only in the tiles where it can change.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x32, u16x16};
use rayon::prelude::*;

use crate::scene::Step;

/// A tile's side, which is as many alphas as are worked on at once. No step reaches further.
const TILE: usize = 32;

/// Where an image lies among whole tiles, with a rim of clear ones.
#[derive(Clone, Copy)]
struct Grid {
    /// Without the rim.
    tiles: [usize; 2],
    stride: usize,
}

/// The offsets of the neighbours that have one weight, out of 255.
struct Ring {
    weight: u16,
    offsets: Vec<isize>,
}

/// Does a run of [`Kind::Greatest`](crate::scene::Kind::Greatest).
pub(super) fn apply(level: Level, steps: &[Step], mut pixels: Vec<[u8; 4]>, size: [u32; 2]) -> Vec<[u8; 4]> {
    let width = size[0] as usize;
    let grid = Grid::new(size);
    let mut alphas = vec![0; grid.stride * (grid.tiles[1] + 2) * TILE];
    let rows = alphas[grid.index(0, 0)..].par_chunks_mut(grid.stride);
    rows.zip(pixels.par_chunks(width)).for_each(|(alphas, pixels)| {
        alphas.iter_mut().zip(pixels).for_each(|(alpha, pixel)| *alpha = pixel[3]);
    });

    let busy = grid.busy_tiles(level, &alphas, steps.iter().map(Step::reach).sum());
    let mut grown = alphas.clone();
    for step in steps {
        let rings = rings(step, grid.stride);
        let bands = grown.par_chunks_mut(grid.stride * TILE).skip(1).zip(&busy);
        bands.enumerate().for_each(|(down, (band, busy))| {
            let start = (down + 1) * TILE * grid.stride;
            for across in busy {
                let places = (0..TILE).map(|y| grid.index(across * TILE, down * TILE + y));
                dispatch!(level, simd => grow(simd, &rings, &alphas, places, band, start));
            }
        });
        std::mem::swap(&mut alphas, &mut grown);
    }

    let rows = alphas[grid.index(0, 0)..].par_chunks(grid.stride);
    rows.zip(pixels.par_chunks_mut(width)).for_each(|(alphas, pixels)| {
        pixels.iter_mut().zip(alphas).for_each(|(pixel, alpha)| *pixel = [*alpha; 4]);
    });
    pixels
}

impl Grid {
    fn new(size: [u32; 2]) -> Self {
        let tiles = size.map(|side| (side as usize).div_ceil(TILE));
        Self { tiles, stride: (tiles[0] + 2) * TILE }
    }

    fn index(self, x: usize, y: usize) -> usize {
        (y + TILE) * self.stride + x + TILE
    }

    /// For each row of tiles, those that have a greater alpha than their least within `reach`.
    fn busy_tiles(self, level: Level, alphas: &[u8], reach: u32) -> Vec<Vec<usize>> {
        let [columns, rows] = self.tiles;
        let range_of = |tile: usize| {
            let first = self.index(tile % columns * TILE, tile / columns * TILE);
            dispatch!(level, simd => range(simd, &alphas[first..], self.stride))
        };
        let ranges: Vec<[u8; 2]> = (0..columns * rows).into_par_iter().map(range_of).collect();
        let tiles_away = (reach as usize).div_ceil(TILE);
        let near = |at: usize, count: usize| at.saturating_sub(tiles_away)..count.min(at + tiles_away + 1);
        let is_busy = |across: usize, down: usize| {
            let [least, _] = ranges[down * columns + across];
            near(down, rows).any(|y| near(across, columns).any(|x| ranges[y * columns + x][1] > least))
        };
        (0..rows).map(|down| (0..columns).filter(|across| is_busy(*across, down)).collect()).collect()
    }
}

fn rings(step: &Step, stride: usize) -> Vec<Ring> {
    let mut rows = step.rows.clone();
    rows.sort_by_key(|row| row[2]);
    let ring = |rows: &[[i32; 4]]| Ring {
        weight: rows[0][2] as u16,
        offsets: rows.iter().map(|&[dx, dy, ..]| dy as isize * stride as isize + dx as isize).collect(),
    };
    rows.chunk_by(|a, b| a[2] == b[2]).map(ring).collect()
}

/// The least and the greatest alpha of the tile that `alphas` starts with.
#[inline(always)]
fn range<S: Simd>(simd: S, alphas: &[u8], stride: usize) -> [u8; 2] {
    let mut least = u8x32::splat(simd, u8::MAX);
    let mut greatest = u8x32::splat(simd, 0);
    for y in 0..TILE {
        let row = u8x32::from_slice(simd, &alphas[y * stride..][..TILE]);
        least = least.min(row);
        greatest = greatest.max(row);
    }
    [least.reduce_min(), greatest.reduce_max()]
}

/// Grows the rows of a tile into a `band`, which begins at the index `start`.
#[inline(always)]
fn grow<S: Simd>(
    simd: S,
    rings: &[Ring],
    alphas: &[u8],
    places: impl Iterator<Item = usize>,
    band: &mut [u8],
    start: usize,
) {
    for place in places {
        let mut even = u16x16::splat(simd, 0);
        let mut odd = even;
        for Ring { weight, offsets } in rings {
            let mut greatest = u8x32::splat(simd, 0);
            for offset in offsets {
                let first = place.wrapping_add_signed(*offset);
                greatest = greatest.max(u8x32::from_slice(simd, &alphas[first..first + TILE]));
            }
            let pairs: u16x16<S> = greatest.bitcast();
            even = even.max((pairs & 255) * *weight);
            odd = odd.max((pairs >> 8) * *weight);
        }
        let grown: u8x32<S> = (over_255(even) | (over_255(odd) << 8)).bitcast();
        grown.store_slice(&mut band[place - start..][..TILE]);
    }
}

/// Rounds to nearest.
#[inline(always)]
fn over_255<S: Simd>(product: u16x16<S>) -> u16x16<S> {
    let raised = product + 128;
    (raised + (raised >> 8)) >> 8
}
