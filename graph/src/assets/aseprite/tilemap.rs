//! Lays a tilemap's tiles out as pixels.

use super::{AsepriteError, chunks::Fields};
use crate::{assets::ReadError, limits};

/// Flags of a tileset.
const LINKS_TO_FILE: u32 = 1;
const HAS_TILES: u32 = 2;

pub(super) struct Tileset {
    pub(super) id: u32,
    tile_size: [usize; 2],
    /// The tiles, one below another.
    pub(super) pixels: Vec<u8>,
}

impl Tileset {
    pub(super) fn read(chunk: Fields<'_>, pixel_bytes: usize) -> Result<Self, ReadError> {
        let flags = chunk.long(4)?;
        let (name, rest) = chunk.text(32)?;
        if flags & HAS_TILES == 0 {
            return Err(AsepriteError::ExternalTileset(name).into());
        }
        let tile_size: [usize; 2] = [chunk.word(12)?.into(), chunk.word(14)?.into()];
        let count = (chunk.long(8)? as usize).saturating_mul(tile_size[0] * tile_size[1]);
        let pixels =
            rest.from(if flags & LINKS_TO_FILE != 0 { 12 } else { 4 })?.inflated(count, pixel_bytes)?;
        Ok(Self { id: chunk.long(0)?, tile_size, pixels })
    }

    /// The size and pixels of a tilemap cel. `clear` is one clear pixel.
    pub(super) fn lay(&self, map: Fields<'_>, clear: &[u8]) -> Result<([u16; 2], Vec<u8>), ReadError> {
        let columns: usize = map.word(0)?.into();
        let rows: usize = map.word(2)?.into();
        let [width, height] = self.tile_size;
        let [Ok(across), Ok(down)] = [columns * width, rows * height].map(u16::try_from) else {
            return Err(AsepriteError::TilemapTooLarge.into());
        };
        limits::IMAGE_PIXELS.check(u32::from(across) * u32::from(down))?;
        let id = map.long(6)?;
        let flips_x = map.long(10)?;
        let flips_y = map.long(14)?;
        let flips_diagonally = map.long(18)?;
        let tiles = map.from(32)?.inflated(columns * rows, 4)?;
        let mut pixels = Vec::new();
        for (row, column) in
            (0..rows * height).flat_map(|row| (0..columns * width).map(move |column| (row, column)))
        {
            let tile = Fields(&tiles).long(4 * (row / height * columns + column / width))?;
            let x = if tile & flips_x != 0 { width - 1 - column % width } else { column % width };
            let y = if tile & flips_y != 0 { height - 1 - row % height } else { row % height };
            let (x, y) = if tile & flips_diagonally != 0 { (y, x) } else { (x, y) };
            let at = (((tile & id) as usize * height + y) * width + x) * clear.len();
            let pixel = self.pixels.get(at..at + clear.len()).filter(|_| x < width && y < height);
            pixels.extend(pixel.unwrap_or(clear));
        }
        Ok(([across, down], pixels))
    }
}
