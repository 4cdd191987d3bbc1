//! The distinct images of a sheet.

use std::{ops::Index, sync::Arc};

use flipwire_gpu::Frame;
use flipwire_graph::{Cell, limits, limits::LimitError};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::pixels;

#[derive(Clone)]
pub(crate) struct Sprite {
    pub(crate) size: [u32; 2],
    pub(crate) pixels: Arc<[[u8; 4]]>,
    /// A hash of those.
    content: u128,
    /// Empty unless the sheet has a normal map.
    pub(super) normals: Vec<[u8; 4]>,
}

#[derive(Default)]
pub(crate) struct Sprites {
    pub(super) trims: bool,
    all: Vec<Sprite>,
    by_content: FxHashMap<u128, usize>,
    /// By the sprite that had their pixels first, and the hash of their normals.
    by_normals: FxHashMap<(usize, u128), usize>,
    area: usize,
}

impl Sprites {
    pub(crate) fn new(trims: bool) -> Self {
        Self { trims, ..Self::default() }
    }

    /// Returns the index of the frame's image, and where in the frame that starts.
    pub(crate) fn add(&mut self, frame: &Frame) -> Result<(usize, [u32; 2]), LimitError> {
        // An empty frame keeps one pixel, as Godot takes an empty region for the whole page.
        let drawn =
            || pixels::bounds(frame.size(), |at| frame.pixels()[at][3] > 0).unwrap_or(pixels::ONE_PIXEL);
        let cell = if self.trims { drawn() } else { pixels::whole(frame) };
        let pixels = pixels::cropped(frame, cell);
        let content = xxh3_128_with_seed(pixels.as_flattened(), cell.size[0].into());
        Ok((
            self.adopt(Sprite { size: cell.size, pixels: pixels.into(), content, normals: Vec::new() })?,
            cell.origin,
        ))
    }

    /// Returns the index of the image, which has no normals.
    pub(super) fn adopt(&mut self, sprite: Sprite) -> Result<usize, LimitError> {
        let index = *self.by_content.entry(sprite.content).or_insert(self.all.len());
        if index == self.all.len() {
            self.push(sprite)?;
        }
        Ok(index)
    }

    /// Gives what [`add`](Self::add) returned its part of a frame of normals. Returns the image that has both, which
    /// is a copy if this one has other normals already.
    pub(super) fn add_normals(
        &mut self,
        index: usize,
        origin: [u32; 2],
        frame: &Frame,
    ) -> Result<usize, LimitError> {
        let normals = pixels::cropped(frame, Cell { origin, size: self.all[index].size });
        let free = if self.all[index].normals.is_empty() { index } else { self.all.len() };
        let found = *self.by_normals.entry((index, xxh3_128(normals.as_flattened()))).or_insert(free);
        if found == self.all.len() {
            self.push(self.all[index].clone())?;
        }
        self.all[found].normals = normals;
        Ok(found)
    }

    fn push(&mut self, sprite: Sprite) -> Result<(), LimitError> {
        self.area += sprite.pixels.len();
        self.all.push(sprite);
        limits::SHEET_PIXELS.check(self.area)
    }

    /// The greatest width and the greatest height.
    pub(super) fn largest(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.all.iter().map(|sprite| sprite.size[axis]).max().unwrap_or(1))
    }
}

impl Index<usize> for Sprites {
    type Output = Sprite;

    fn index(&self, index: usize) -> &Sprite {
        &self.all[index]
    }
}
