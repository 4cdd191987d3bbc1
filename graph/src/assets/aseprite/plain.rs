//! Rewrites an Aseprite file with only flat layers and raw cels, all checked.
//!
//! asefile refuses colour profiles, reverse ping-pong tags and chunks that it does not know. It ignores
//! z-indices, group opacity and tile flips, draws reference layers, and panics on a cel of the wrong size.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    chunks::{self, CEL, Fields, Frame, LAYER, OLD_PALETTES, PALETTE, SLICE, TAGS, TILESET, damaged},
    tilemap::Tileset,
};
use crate::{
    assets::art::{Direction, Tag, check_size},
    limits,
};

const VISIBLE: u16 = 1;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
const RAW: u16 = 0;
const LINKED: u16 = 1;
const COMPRESSED: u16 = 2;
const TILEMAP: u16 = 3;

pub(super) struct Plain {
    pub(super) file: Vec<u8>,
    pub(super) tags: Vec<Tag>,
    pub(super) warnings: Vec<String>,
}

/// A layer, with what it inherits from its groups.
#[derive(Clone)]
struct Layer {
    flags: u16,
    is_shown: bool,
    blend_mode: u16,
    opacity: u8,
    tileset: Option<u32>,
}

/// Where a cel lies among the others. Aseprite sorts by layer plus z-index, and then by z-index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Depth {
    order: i32,
    z_index: i16,
    layer: u16,
}

struct Sprite<'a> {
    layers: Vec<Layer>,
    tilesets: Vec<Tileset>,
    /// By frame and layer.
    cels: BTreeMap<(u16, u16), Fields<'a>>,
    clear_pixel: Vec<u8>,
}

impl Plain {
    pub(super) fn of(bytes: &[u8]) -> Result<Self, String> {
        let header = Fields(Fields(bytes).bytes(0, chunks::HEADER_BYTES)?);
        check_size([header.word(8)?.into(), header.word(10)?.into()], header.word(6)?.into())?;
        let frames = chunks::frames(Fields(bytes))?;
        let mut plain = Self { file: header.0.to_vec(), tags: Vec::new(), warnings: Vec::new() };
        let (wide, high) = (header.byte(34)?, header.byte(35)?);
        if wide != high && wide.min(high) > 0 {
            plain
                .warnings
                .push(format!("has {wide}:{high} pixels, which show square; stretch it with `transform`"));
        }
        plain.file[34..36].fill(1);
        let sprite = Sprite::read(header, &frames, &mut plain.warnings)?;

        let shown = sprite.cels.values().map(|cel| Depth::of(*cel)).collect::<Result<BTreeSet<_>, _>>()?;
        let depths: Vec<Depth> = shown.into_iter().collect();
        limits::LAYERS.check(depths.len()).map_err(|error| format!("is {error}"))?;
        for (index, frame) in (0..).zip(&frames) {
            let mut kept = Vec::new();
            if index == 0 {
                kept.extend(
                    depths.iter().map(|depth| (LAYER, sprite.layers[usize::from(depth.layer)].chunk())),
                );
            }
            for &(kind, chunk) in &frame.chunks {
                match kind {
                    TAGS => plain.tags.extend(tags(chunk, frames.len())?),
                    SLICE if chunk.long(0)? as usize > chunk.0.len() => {
                        return Err(damaged("a slice is cut short"));
                    }
                    PALETTE if chunk.long(8)? > u16::MAX.into() => {
                        return Err(damaged("its palette is too long"));
                    }
                    SLICE => kept.push((kind, chunk.0.to_vec())),
                    _ if kind != PALETTE && !OLD_PALETTES.contains(&kind) => {}
                    _ if index == 0 => kept.push((kind, chunk.0.to_vec())),
                    _ if sprite.clear_pixel.len() == 1 => {
                        plain
                            .warnings
                            .push("changes its palette between frames; the first one is used".to_owned());
                    }
                    _ => {}
                }
            }
            for (_, &cel) in sprite.cels.range((index, 0)..=(index, u16::MAX)) {
                let depth = Depth::of(cel)?;
                kept.push((
                    CEL,
                    sprite.plain_cel(cel, depths.partition_point(|other| *other < depth) as u16)?,
                ));
                let bytes = plain.file.len() + kept.iter().map(|(_, body)| body.len()).sum::<usize>();
                limits::IMAGE_PIXELS.check(bytes / 4).map_err(|error| format!("is {error}"))?;
            }
            chunks::write_frame(&mut plain.file, frame.milliseconds, &kept);
        }
        plain.warnings.dedup();
        Ok(plain)
    }
}

impl<'a> Sprite<'a> {
    fn read(header: Fields<'_>, frames: &[Frame<'a>], warnings: &mut Vec<String>) -> Result<Self, String> {
        let clear_pixel = match header.word(12)? {
            8 => vec![header.byte(28)?],
            depth @ (16 | 32) => vec![0; usize::from(depth / 8)],
            depth => return Err(damaged(format!("it claims {depth} bits a pixel"))),
        };
        let [layers_fade, groups_fade] =
            [1, 2].map(|flag| header.long(14).is_ok_and(|flags| flags & flag != 0));
        let mut sprite =
            Self { layers: Vec::new(), tilesets: Vec::new(), cels: BTreeMap::new(), clear_pixel };
        let mut groups: Vec<Layer> = Vec::new();
        for (index, (kind, chunk)) in
            (0..).zip(frames).flat_map(|(index, frame)| frame.chunks.iter().map(move |chunk| (index, *chunk)))
        {
            match kind {
                LAYER => {
                    let is_group = chunk.word(2)? == GROUP;
                    let own = Layer::read(chunk, if is_group { groups_fade } else { layers_fade }, is_group)?;
                    if is_group && own.is_shown && (own.opacity, own.blend_mode) != (u8::MAX, 0) {
                        let name = chunk.text(16)?.0;
                        warnings.push(format!(
                            "fades or blends the group `{name}`, which is done to each of its layers in turn"
                        ));
                    }
                    groups.truncate(chunk.word(4)?.into());
                    let layer = groups.last().map_or(own.clone(), |group| own.inside(group));
                    groups.extend(is_group.then(|| layer.clone()));
                    sprite.layers.push(Layer { is_shown: layer.is_shown && !is_group, ..layer });
                }
                TILESET => {
                    sprite.tilesets.push(Tileset::read(chunk, sprite.clear_pixel.len())?);
                    let bytes: usize = sprite.tilesets.iter().map(|tileset| tileset.pixels.len()).sum();
                    limits::IMAGE_PIXELS.check(bytes / 4).map_err(|error| format!("is {error}"))?;
                }
                CEL => {
                    let layer = chunk.word(0)?;
                    if sprite
                        .layers
                        .get(usize::from(layer))
                        .ok_or_else(|| damaged("a cel has no layer"))?
                        .is_shown
                    {
                        sprite.cels.insert((index, layer), chunk);
                    }
                }
                _ => {}
            }
        }
        Ok(sprite)
    }

    /// The cel on the flat layer `flat`, as raw pixels or as a link to some.
    fn plain_cel(&self, cel: Fields<'_>, flat: u16) -> Result<Vec<u8>, String> {
        let (layer, mut source) = (cel.word(0)?, cel);
        let chunk = |source: Fields<'_>, kind: u16, body: &[&[u8]]| -> Result<Vec<u8>, String> {
            Ok([&flat.to_le_bytes(), source.bytes(2, 5)?, &kind.to_le_bytes(), &[0; 7], &body.concat()]
                .concat())
        };
        if cel.word(7)? == LINKED {
            let linked = self.cels.get(&(cel.word(16)?, layer)).filter(|cel| cel.word(7) != Ok(LINKED));
            source = *linked.ok_or_else(|| damaged("a cel is linked to nothing"))?;
            if Depth::of(source)? == Depth::of(cel)? {
                return chunk(cel, LINKED, &[cel.bytes(16, 2)?]);
            }
        }
        let (size, pixel_bytes) = ([source.word(16)?, source.word(18)?], self.clear_pixel.len());
        let count = usize::from(size[0]) * usize::from(size[1]);
        let (size, pixels) = match source.word(7)? {
            RAW => (size, source.bytes(20, count * pixel_bytes)?.to_vec()),
            COMPRESSED => (size, source.from(20)?.inflated(count, pixel_bytes)?),
            TILEMAP => {
                let wanted = self.layers[usize::from(layer)].tileset;
                let tileset = self.tilesets.iter().find(|tileset| Some(tileset.id) == wanted);
                tileset
                    .ok_or_else(|| damaged("a tilemap has no tileset"))?
                    .lay(source.from(16)?, &self.clear_pixel)?
            }
            kind => return Err(format!("has a cel of type {kind}, which is not supported")),
        };
        chunk(source, RAW, &[size.map(u16::to_le_bytes).as_flattened(), &pixels])
    }
}

impl Layer {
    fn read(chunk: Fields<'_>, fades: bool, is_group: bool) -> Result<Self, String> {
        let flags = chunk.word(0)?;
        Ok(Self {
            flags,
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE,
            blend_mode: if fades || !is_group { chunk.word(10)? } else { 0 },
            opacity: if fades { chunk.byte(12)? } else { u8::MAX },
            tileset: chunk.text(16)?.1.long(0).ok(),
        })
    }

    fn inside(&self, group: &Self) -> Self {
        Self {
            is_shown: self.is_shown && group.is_shown,
            blend_mode: if self.blend_mode == 0 { group.blend_mode } else { self.blend_mode },
            opacity: ((u32::from(self.opacity) * u32::from(group.opacity) + 127) / 255) as u8,
            ..*self
        }
    }

    /// A nameless image layer at the top level.
    fn chunk(&self) -> Vec<u8> {
        [self.flags, 0, 0, 0, 0, self.blend_mode, self.opacity.into(), 0, 0].map(u16::to_le_bytes).concat()
    }
}

impl Depth {
    fn of(cel: Fields<'_>) -> Result<Self, String> {
        let (layer, z_index) = (cel.word(0)?, cel.word(9)?.cast_signed());
        Ok(Self { order: i32::from(layer) + i32::from(z_index), z_index, layer })
    }
}

fn tags(chunk: Fields<'_>, frame_count: usize) -> Result<Vec<Tag>, String> {
    let (mut tags, mut rest) = (Vec::new(), chunk.from(10)?);
    for _ in 0..chunk.word(0)? {
        let frames: Vec<usize> =
            (rest.word(0)?.into()..frame_count.min(usize::from(rest.word(2)?) + 1)).collect();
        let direction =
            Direction { is_reversed: rest.byte(4)? & 1 != 0, is_ping_pong: rest.byte(4)? & 2 != 0 };
        let name;
        (name, rest) = rest.text(17)?;
        tags.extend((!frames.is_empty()).then_some(Tag { name, frames, direction }));
    }
    Ok(tags)
}
