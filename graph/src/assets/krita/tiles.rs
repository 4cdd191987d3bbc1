//! Decodes Krita's pixels, which lie in tiles after a few lines of text.

use super::damaged;
use crate::{
    assets::{
        ReadError,
        painting::Damage,
        patch::{Area, Patch},
    },
    limits,
};

const TILE_SIDE: u32 = 64;
const TILE_PIXELS: usize = (TILE_SIDE * TILE_SIDE) as usize;
const IS_COMPRESSED: u8 = 1;

/// The tiles of a layer or a mask that meet the canvas.
pub(super) struct Tiles<'a> {
    pixel_bytes: usize,
    tiles: Vec<(Area, &'a [u8])>,
    canvas: Area,
}

impl<'a> Tiles<'a> {
    /// `origin` is where the layer has been moved to.
    pub(super) fn read(
        mut bytes: &'a [u8],
        pixel_bytes: usize,
        origin: [i64; 2],
        canvas: Area,
    ) -> Result<Self, ReadError> {
        let mut setting = |name: &str| line(&mut bytes)?.strip_prefix(name)?.trim().parse::<usize>().ok();
        let header = ["VERSION", "TILEWIDTH", "TILEHEIGHT", "PIXELSIZE"].map(&mut setting);
        let is_known = header == [2, TILE_SIDE as usize, TILE_SIDE as usize, pixel_bytes].map(Some);
        let count = setting("DATA")
            .filter(|_| is_known)
            .ok_or_else(|| damaged(Damage::Senseless("a layer's header")))?;
        let mut tiles = Vec::new();
        for _ in 0..count {
            let ([left, top], data) = tile(&mut bytes).ok_or_else(|| damaged(Damage::CutShort))?;
            let area = Area::new([origin[0] + left, origin[1] + top], [TILE_SIDE; 2]);
            tiles.extend((!area.intersect(canvas).is_empty()).then_some((area, data)));
        }
        // Tiles that hang over the canvas's edges count too.
        limits::IMAGE_PIXELS.check(tiles.len() * TILE_PIXELS / 2)?;
        Ok(Self { pixel_bytes, tiles, canvas })
    }

    /// The part of the canvas that the tiles cover.
    pub(super) fn area(&self) -> Area {
        self.tiles.iter().map(|(area, _)| *area).fold(Area::default(), Area::union).intersect(self.canvas)
    }

    pub(super) fn paint<T: Copy>(
        &self,
        patch: &mut Patch<T>,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<(), ReadError> {
        for &(area, data) in &self.tiles {
            let bytes = self.unpacked(data).ok_or_else(|| damaged(Damage::Senseless("a tile")))?;
            let tile = Patch { area, pixels: bytes.chunks_exact(self.pixel_bytes).map(&convert).collect() };
            patch.combine(&tile, |own, pixel| *own = pixel);
        }
        Ok(())
    }

    /// A compressed tile holds every pixel's first byte, then every second byte, and so on.
    fn unpacked(&self, data: &[u8]) -> Option<Vec<u8>> {
        let size = TILE_PIXELS * self.pixel_bytes;
        let (&flag, data) = data.split_first()?;
        if flag != IS_COMPRESSED {
            return data.get(..size).map(<[u8]>::to_vec);
        }
        let planes = lzf::decompress(data, size).ok().filter(|planes| planes.len() == size)?;
        let mut bytes = vec![0; size];
        for (offset, plane) in planes.chunks_exact(TILE_PIXELS).enumerate() {
            bytes
                .chunks_exact_mut(self.pixel_bytes)
                .zip(plane)
                .for_each(|(pixel, byte)| pixel[offset] = *byte);
        }
        Some(bytes)
    }
}

/// Takes a line such as `64,-128,LZF,301`, and the bytes that it counts.
fn tile<'a>(bytes: &mut &'a [u8]) -> Option<([i64; 2], &'a [u8])> {
    let mut fields = line(bytes)?.split(',');
    let mut coordinate = || fields.next()?.parse::<i32>().ok().map(i64::from);
    let place = [coordinate()?, coordinate()?];
    Some((place, bytes.split_off(..fields.nth(1)?.parse().ok()?)?))
}

fn line<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let end = bytes.iter().position(|byte| *byte == b'\n')?;
    str::from_utf8(bytes.split_off(..=end)?).ok().map(str::trim_end)
}
