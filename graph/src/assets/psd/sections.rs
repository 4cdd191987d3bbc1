//! The sections of a Photoshop file, and the records of its layers.

use std::ops::Range;

use super::{cursor::Cursor, damaged};
use crate::{
    assets::{
        ReadError,
        art::check_size,
        painting::{Damage, Light, PaintingError},
        patch::Area,
    },
    limits,
};

const TRANSPARENT_INDEX: u16 = 1047;
/// In a large document, these blocks have a length of eight bytes.
const WIDE_BLOCKS: [&[u8; 4]; 21] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"lnk3",
    b"lnkE", b"FEid", b"FXid", b"FELS", b"PxSD", b"pths", b"extd", b"extn", b"cinf", b"artd",
];
/// The most that Photoshop allows, with a layer's alpha and masks.
const MAX_CHANNELS: u16 = 59;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) size: [u32; 2],
    pub(super) channels: usize,
    /// Of one sample.
    pub(super) bits: usize,
    pub(super) colors: Colors,
    /// Whether it is a PSB file.
    pub(super) is_large: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Colors {
    Grey,
    Indexed,
    Rgb,
}

pub(super) struct Sections<'a> {
    pub(super) header: Header,
    /// Of indexed colours.
    pub(super) palette: Vec<[u8; 4]>,
    /// Bottom first.
    pub(super) records: Vec<Record<'a>>,
    /// Whether the channel after the merged picture's colours is its alpha, and not a stored selection.
    pub(super) merged_has_alpha: bool,
    pub(super) merged: Range<usize>,
}

/// A layer, or one end of a group.
pub(super) struct Record<'a> {
    pub(super) area: Area,
    /// Each one's id, and where it lies in the file.
    pub(super) channels: Vec<(i16, Range<usize>)>,
    pub(super) mode: [u8; 4],
    pub(super) opacity: u8,
    pub(super) is_clipped: bool,
    pub(super) is_hidden: bool,
    pub(super) mask: Cursor<'a>,
    pub(super) blending_ranges: &'a [u8],
    pub(super) short_name: &'a [u8],
    pub(super) blocks: Blocks<'a>,
}

/// Further data, by keys of four letters.
pub(super) struct Blocks<'a>(Vec<([u8; 4], Cursor<'a>)>);

impl Header {
    fn read(cursor: &mut Cursor<'_>) -> Result<Self, ReadError> {
        cursor.take(4)?;
        let is_large = match cursor.word()? {
            1 => false,
            2 => true,
            _ => return Err(damaged(Damage::Senseless("its version"))),
        };
        cursor.take(6)?;
        let channels = cursor.word()?.into();
        let height = cursor.long()?;
        let size = [cursor.long()?, height];
        let bits = cursor.word()?.into();
        let unsupported = |name: &str| Err(PaintingError::ColorSpace(name.to_owned()).into());
        let colors = match (cursor.word()?, bits) {
            (1, 8 | 16 | 32) => Colors::Grey,
            (2, 8) => Colors::Indexed,
            (3, 8 | 16 | 32) => Colors::Rgb,
            (0, _) => return unsupported("1-bit"),
            (4, _) => return unsupported("CMYK"),
            (7, _) => return unsupported("multichannel"),
            (8, _) => return unsupported("duotone"),
            (9, _) => return unsupported("Lab"),
            _ => return Err(damaged(Damage::Senseless("its colour mode"))),
        };
        check_size(size, 1)?;
        Ok(Self { size, channels, bits, colors, is_large })
    }

    pub(super) fn color_channels(self) -> usize {
        if self.colors == Colors::Rgb { 3 } else { 1 }
    }

    pub(super) fn light(self) -> Light {
        if self.bits == 32 { Light::Linear } else { Light::Encoded }
    }
}

impl<'a> Sections<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let mut file = Cursor::new(bytes);
        let header = Header::read(&mut file)?;
        let color_table = file.section(false)?.rest();
        let resources = file.section(false)?;
        let palette =
            if header.colors == Colors::Indexed { palette(color_table, resources)? } else { Vec::new() };
        let mut layers_and_masks = file.section(header.is_large)?;
        let mut layers = layers_and_masks.clone();
        if !layers.rest().is_empty() {
            layers = layers_and_masks.section(header.is_large)?;
        }
        let mut merged_has_alpha = false;
        if layers.rest().len() < 2 {
            // Deeper colours have their layers in a block.
            let blocks = Blocks::read(layers_and_masks, header)?;
            merged_has_alpha = blocks.find(&[b"Mtrn", b"Mt16", b"Mt32"]).is_some();
            layers = blocks.find(&[b"Lr16", b"Lr32", b"Layr"]).unwrap_or(layers);
        }
        let records = if layers.rest().len() < 2 { Vec::new() } else { records(layers, header)? };
        Ok(Self { header, palette, records, merged_has_alpha, merged: file.range() })
    }
}

fn palette(table: &[u8], mut resources: Cursor<'_>) -> Result<Vec<[u8; 4]>, ReadError> {
    let [reds, greens, blues, ..] = table.as_chunks::<256>().0 else {
        return Err(damaged(Damage::Senseless("its palette")));
    };
    let mut palette: Vec<[u8; 4]> =
        (0..256).map(|index| [reds[index], greens[index], blues[index], u8::MAX]).collect();
    while resources.seek(&[b"8BIM"]) {
        resources.take(4)?;
        let id = resources.word()?;
        let name_length = usize::from(resources.byte()?);
        resources.take(name_length | 1)?;
        let mut data = resources.section(false)?;
        if id == TRANSPARENT_INDEX
            && let Some(color) = palette.get_mut(usize::from(data.word()?))
        {
            color[3] = 0;
        }
    }
    Ok(palette)
}

fn records(mut cursor: Cursor<'_>, header: Header) -> Result<Vec<Record<'_>>, ReadError> {
    let count = cursor.word()?.cast_signed().unsigned_abs();
    // A group takes two.
    limits::ART_LAYERS.check(count / 2)?;
    let mut records = (0..count).map(|_| Record::read(&mut cursor, header)).collect::<Result<Vec<_>, _>>()?;
    for (_, place) in records.iter_mut().flat_map(|record| &mut record.channels) {
        *place = cursor.take(place.len())?.range();
    }
    Ok(records)
}

impl<'a> Record<'a> {
    /// Its channels get their lengths, but not yet their places.
    fn read(cursor: &mut Cursor<'a>, header: Header) -> Result<Self, ReadError> {
        let area = cursor.area()?;
        let count = cursor.word()?;
        if count > MAX_CHANNELS {
            return Err(damaged(Damage::Senseless("a layer's list of channels")));
        }
        let mut channel =
            || Ok::<_, ReadError>((cursor.word()?.cast_signed(), 0..cursor.length(header.is_large)?));
        let channels = (0..count).map(|_| channel()).collect::<Result<_, _>>()?;
        if cursor.array()? != *b"8BIM" {
            return Err(damaged(Damage::Senseless("a layer's record")));
        }
        let mode = cursor.array()?;
        let [opacity, clipping, flags, _] = cursor.array()?;
        let mut extra = cursor.section(false)?;
        let mask = extra.section(false)?;
        let blending_ranges = extra.section(false)?.rest();
        let name_length = extra.byte()?.into();
        let short_name = extra.take(name_length)?.rest();
        let blocks = Blocks::read(extra, header)?;
        let is_clipped = clipping == 1;
        let is_hidden = flags & 2 != 0;
        Ok(Self {
            area,
            channels,
            mode,
            opacity,
            is_clipped,
            is_hidden,
            mask,
            blending_ranges,
            short_name,
            blocks,
        })
    }

    pub(super) fn channel(&self, id: i16) -> Option<Range<usize>> {
        self.channels.iter().find(|(own, _)| *own == id).map(|(_, place)| place.clone())
    }
}

impl<'a> Blocks<'a> {
    fn read(mut cursor: Cursor<'a>, header: Header) -> Result<Self, ReadError> {
        let mut blocks = Vec::new();
        while cursor.seek(&[b"8BIM", b"8B64"]) {
            let signature = cursor.array()?;
            let key = cursor.array()?;
            let is_wide = signature == *b"8B64" || (header.is_large && WIDE_BLOCKS.contains(&&key));
            blocks.push((key, cursor.section(is_wide)?));
        }
        Ok(Self(blocks))
    }

    /// The block with the earliest of these keys that there is.
    pub(super) fn find(&self, keys: &[&[u8; 4]]) -> Option<Cursor<'a>> {
        keys.iter().find_map(|key| self.0.iter().find(|(own, _)| own == *key)).map(|(_, data)| data.clone())
    }

    pub(super) fn first_byte(&self, key: &[u8; 4]) -> Option<u8> {
        self.find(&[key])?.byte().ok()
    }
}
