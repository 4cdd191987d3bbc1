//! How a sprite's bytes become colours: as RGBA, as greys, or through a palette.

use super::{
    AsepriteError,
    chunks::{Fields, Frame, OLD_PALETTE, PALETTE, SIX_BIT_PALETTE},
};
use crate::assets::ReadError;

/// A pixel can name only these. Those that the file leaves out are clear, as Aseprite draws them.
type Palette = [[u8; 4]; 256];

pub(super) enum Colors {
    Rgba,
    Grey,
    Indexed {
        clear_index: u8,
        /// Each with the frame from which it holds, in order.
        palettes: Vec<(usize, Palette)>,
    },
}

impl Colors {
    pub(super) fn read(header: Fields<'_>, frames: &[Frame<'_>]) -> Result<Self, ReadError> {
        match header.word(12)? {
            32 => Ok(Self::Rgba),
            16 => Ok(Self::Grey),
            8 => Ok(Self::Indexed { clear_index: header.byte(28)?, palettes: palettes(frames)? }),
            depth => Err(AsepriteError::ColorDepth(depth).into()),
        }
    }

    pub(super) fn held_bytes(&self) -> usize {
        match self {
            Self::Rgba | Self::Grey => 0,
            Self::Indexed { palettes, .. } => size_of_val(palettes.as_slice()),
        }
    }

    /// The bytes of one clear pixel.
    pub(super) fn clear_pixel(&self) -> &[u8] {
        match self {
            Self::Rgba => &[0; 4],
            Self::Grey => &[0; 2],
            Self::Indexed { clear_index, .. } => std::slice::from_ref(clear_index),
        }
    }

    /// Gives the colour of one pixel's bytes in `frame`. A background has no clear index.
    pub(super) fn reader(&self, frame: usize, is_background: bool) -> impl Fn(&[u8]) -> [u8; 4] + use<> {
        let mut palette = [[0; 4]; 256];
        if let Self::Indexed { clear_index, palettes } = self {
            let begun = palettes.partition_point(|(first, _)| *first <= frame);
            palette = palettes.get(begun.saturating_sub(1)).map_or(palette, |(_, palette)| *palette);
            if !is_background {
                palette[usize::from(*clear_index)] = [0; 4];
            }
        }
        move |pixel| match *pixel {
            [index] => palette[usize::from(index)],
            [grey, alpha] => [grey, grey, grey, alpha],
            [r, g, b, a] => [r, g, b, a],
            _ => [0; 4],
        }
    }
}

fn palettes(frames: &[Frame<'_>]) -> Result<Vec<(usize, Palette)>, ReadError> {
    let mut palettes = Vec::new();
    let mut palette = [[0; 4]; 256];
    for (index, frame) in frames.iter().enumerate() {
        // The old kinds are written beside the new one, for old readers, and have no alpha.
        let has_new = frame.chunks.iter().any(|(kind, _)| *kind == PALETTE);
        for &(kind, chunk) in &frame.chunks {
            match kind {
                PALETTE => change(&mut palette, chunk)?,
                OLD_PALETTE if !has_new => change_old(&mut palette, chunk, |level| level)?,
                SIX_BIT_PALETTE if !has_new => {
                    change_old(&mut palette, chunk, |level| level << 2 | level >> 4)?
                }
                _ => continue,
            }
            palettes.pop_if(|(first, _)| *first == index);
            palettes.push((index, palette));
        }
    }
    if palettes.is_empty() { Err(AsepriteError::NoPalette.into()) } else { Ok(palettes) }
}

fn change(palette: &mut Palette, chunk: Fields<'_>) -> Result<(), ReadError> {
    const HAS_NAME: u16 = 1;
    let mut entry = chunk.from(20)?;
    let past_last = (chunk.long(8)? as usize).saturating_add(1);
    for color in palette.iter_mut().take(past_last).skip(chunk.long(4)? as usize) {
        color.copy_from_slice(entry.bytes(2, 4)?);
        entry = if entry.word(0)? & HAS_NAME == 0 { entry.from(6)? } else { entry.text(6)?.1 };
    }
    Ok(())
}

fn change_old(palette: &mut Palette, chunk: Fields<'_>, widen: fn(u8) -> u8) -> Result<(), ReadError> {
    let mut packet = chunk.from(2)?;
    let mut first = 0;
    for _ in 0..chunk.word(0)? {
        first += usize::from(packet.byte(0)?);
        let count = Some(usize::from(packet.byte(1)?)).filter(|count| *count > 0).unwrap_or(256);
        for (color, &[r, g, b]) in
            palette.iter_mut().skip(first).zip(packet.bytes(2, 3 * count)?.as_chunks().0)
        {
            *color = [widen(r), widen(g), widen(b), u8::MAX];
        }
        first += count;
        packet = packet.from(2 + 3 * count)?;
    }
    Ok(())
}
