//! Draws a sprite's frames.

use std::{borrow::Cow, collections::BTreeMap};

use super::{
    AsepriteError,
    blend::blend,
    chunks::{CEL, Fields, Frame, TILESET},
    colors::Colors,
    layers::{self, Layer},
    tilemap::Tileset,
};
use crate::{
    Cancel,
    assets::{
        ReadError,
        layers::PixelLayers,
        patch::{Area, Patch},
        pixels::Rgba,
    },
    limits,
};

const RAW: u16 = 0;
const LINKED: u16 = 1;
const COMPRESSED: u16 = 2;
const TILEMAP: u16 = 3;

pub(super) struct Sprite {
    size: [usize; 2],
    colors: Colors,
    layers: Vec<Layer>,
    tilesets: Vec<Tileset>,
    /// The chunks of the cels, by frame and layer.
    cels: BTreeMap<(usize, usize), Vec<u8>>,
    warnings: Vec<String>,
}

/// What one frame has in each composed group, and under `None` outside them. Aseprite sorts these by rank plus
/// z-index, and then by z-index; the last number is the layer.
type Contents = BTreeMap<Option<usize>, Vec<(i32, i16, usize)>>;

impl PixelLayers for Sprite {
    fn draw(&self, layer: Option<usize>, frame: usize, cancel: &Cancel) -> Result<Patch, ReadError> {
        if cancel.is_cancelled() {
            return Err(ReadError::Cancelled);
        }
        let contents = self.contents(frame, &layers::shown(&self.layers, layer)?)?;
        let area = Area::of_canvas(self.size.map(|side| side as u32));
        Ok(Patch { area, pixels: self.draw_group(None, &contents, frame, &mut 0)? })
    }

    fn warnings(&self, _: Option<usize>) -> Vec<String> {
        self.warnings.clone()
    }

    fn held_bytes(&self) -> usize {
        let cels: usize = self.cels.values().map(|cel| size_of_val(cel) + cel.len()).sum();
        let tiles: usize = self.tilesets.iter().map(|tileset| tileset.pixels.len()).sum();
        cels + tiles + size_of_val(self.layers.as_slice()) + self.colors.held_bytes()
    }
}

impl Sprite {
    pub(super) fn read(header: Fields<'_>, frames: &[Frame<'_>]) -> Result<Self, ReadError> {
        let mut sprite = Self {
            size: [header.word(8)?.into(), header.word(10)?.into()],
            colors: Colors::read(header, frames)?,
            layers: layers::read(header, frames)?,
            tilesets: Vec::new(),
            cels: BTreeMap::new(),
            warnings: super::pixel_ratio_warning(header)?.into_iter().collect(),
        };
        let mut tile_bytes = 0;
        for (index, frame) in frames.iter().enumerate() {
            for &(kind, chunk) in &frame.chunks {
                if kind == TILESET {
                    let tileset = Tileset::read(chunk, sprite.colors.clear_pixel().len())?;
                    tile_bytes += tileset.pixels.len();
                    limits::IMAGE_PIXELS.check(tile_bytes / 4)?;
                    sprite.tilesets.push(tileset);
                } else if kind == CEL {
                    let layer = chunk.word(0)?.into();
                    let own: &Layer = sprite.layers.get(layer).ok_or(AsepriteError::NoLayer)?;
                    if !own.is_composed {
                        sprite.cels.insert((index, layer), chunk.0.to_vec());
                    }
                }
            }
        }
        Ok(sprite)
    }

    fn contents(&self, frame: usize, shown: &[bool]) -> Result<Contents, ReadError> {
        let mut contents = Contents::new();
        let cels = self.cels.range((frame, 0)..=(frame, usize::MAX)).filter(|((_, layer), _)| shown[*layer]);
        for (count, (&(_, layer), cel)) in cels.enumerate() {
            limits::LAYERS.check(count + 1)?;
            let mut item = Some((layer, Fields(cel).word(9)?.cast_signed()));
            // A group joins its own parent when it gets its first item.
            while let Some((index, z_index)) = item {
                let Layer { parent, rank, .. } = self.layers[index];
                let siblings = contents.entry(parent).or_default();
                item = parent.filter(|_| siblings.is_empty()).map(|group| (group, 0));
                siblings.push((rank + i32::from(z_index), z_index, index));
            }
        }
        contents.values_mut().for_each(|items| items.sort_unstable());
        Ok(contents)
    }

    fn draw_group(
        &self,
        group: Option<usize>,
        contents: &Contents,
        frame: usize,
        drawn_pixels: &mut usize,
    ) -> Result<Rgba, ReadError> {
        let mut canvas = vec![[0; 4]; self.size[0] * self.size[1]];
        for &(.., index) in contents.get(&group).into_iter().flatten() {
            let layer = &self.layers[index];
            if layer.is_composed {
                let inner = self.draw_group(Some(index), contents, frame, drawn_pixels)?;
                *drawn_pixels += inner.len();
                for (under, top) in canvas.iter_mut().zip(inner) {
                    *under = blend(layer.mode, *under, top, layer.opacity);
                }
            } else {
                *drawn_pixels += self.draw_cel(&mut canvas, frame, index)?;
            }
            limits::FRAME_TEXELS.check(*drawn_pixels)?;
        }
        Ok(canvas)
    }

    /// Returns the cel's area.
    fn draw_cel(&self, canvas: &mut [[u8; 4]], frame: usize, index: usize) -> Result<usize, ReadError> {
        let layer = &self.layers[index];
        let cel = self.unlinked(frame, index)?;
        let ([width, height], bytes) = self.cel_bytes(cel, layer)?;
        let [left, top] = [cel.word(2)?, cel.word(4)?].map(|word| isize::from(word.cast_signed()));
        let opacity = ((u32::from(cel.byte(6)?) * u32::from(layer.opacity) + 127) / 255) as u8;
        let color_of = self.colors.reader(frame, layer.is_background);
        let pixel_bytes = self.colors.clear_pixel().len();
        let rows = bytes.chunks_exact(usize::from(width).max(1) * pixel_bytes).skip((-top).max(0) as usize);
        for (canvas_row, row) in canvas.chunks_exact_mut(self.size[0]).skip(top.max(0) as usize).zip(rows) {
            let pixels = row.chunks_exact(pixel_bytes).skip((-left).max(0) as usize);
            for (under, pixel) in canvas_row.iter_mut().skip(left.max(0) as usize).zip(pixels) {
                *under = blend(layer.mode, *under, color_of(pixel), opacity);
            }
        }
        Ok(usize::from(width) * usize::from(height))
    }

    /// The cel itself or, if it is a link, the one that it leads to.
    fn unlinked(&self, frame: usize, layer: usize) -> Result<Fields<'_>, ReadError> {
        let cel_in = |frame: usize| {
            self.cels.get(&(frame, layer)).map(|cel| Fields(cel)).ok_or(AsepriteError::BrokenLink)
        };
        let cel = cel_in(frame)?;
        Ok(if cel.word(7)? == LINKED { cel_in(cel.word(16)?.into())? } else { cel })
    }

    fn cel_bytes<'a>(&self, cel: Fields<'a>, layer: &Layer) -> Result<([u16; 2], Cow<'a, [u8]>), ReadError> {
        let clear = self.colors.clear_pixel();
        let size = [cel.word(16)?, cel.word(18)?];
        let count = usize::from(size[0]) * usize::from(size[1]);
        match cel.word(7)? {
            RAW => Ok((size, cel.bytes(20, count * clear.len())?.into())),
            COMPRESSED => Ok((size, cel.from(20)?.inflated(count, clear.len())?.into())),
            TILEMAP => {
                let tileset = self.tilesets.iter().find(|tileset| Some(tileset.id) == layer.tileset);
                let tileset = tileset.ok_or(AsepriteError::NoTileset)?;
                tileset.lay(cel.from(16)?, clear).map(|(size, bytes)| (size, bytes.into()))
            }
            LINKED => Err(AsepriteError::BrokenLink.into()),
            kind => Err(AsepriteError::CelType(kind).into()),
        }
    }
}
