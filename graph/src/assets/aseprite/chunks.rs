//! The frames and chunks that an Aseprite file is made of. All numbers are little-endian.

use std::io::Read;

use super::AsepriteError;
use crate::{assets::ReadError, limits};

const HEADER_BYTES: usize = 128;
const FRAME_MAGIC: u16 = 0xF1FA;

pub(super) const OLD_PALETTE: u16 = 0x0004;
pub(super) const SIX_BIT_PALETTE: u16 = 0x0011;
pub(super) const LAYER: u16 = 0x2004;
pub(super) const CEL: u16 = 0x2005;
pub(super) const CEL_EXTRA: u16 = 0x2006;
pub(super) const TAGS: u16 = 0x2018;
pub(super) const PALETTE: u16 = 0x2019;
pub(super) const USER_DATA: u16 = 0x2020;
pub(super) const SLICE: u16 = 0x2022;
pub(super) const TILESET: u16 = 0x2023;

/// Fields by their offset, any of which a damaged file may lack.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    pub(super) chunks: Vec<(u16, Fields<'a>)>,
}

impl<'a> Fields<'a> {
    pub(super) fn bytes(self, at: usize, count: usize) -> Result<&'a [u8], ReadError> {
        self.0.get(at..).and_then(|rest| rest.get(..count)).ok_or_else(|| AsepriteError::CutShort.into())
    }

    pub(super) fn from(self, at: usize) -> Result<Self, ReadError> {
        self.bytes(at, self.0.len().saturating_sub(at)).map(Self)
    }

    pub(super) fn byte(self, at: usize) -> Result<u8, ReadError> {
        Ok(self.bytes(at, 1)?[0])
    }

    pub(super) fn word(self, at: usize) -> Result<u16, ReadError> {
        Ok(u16::from_le_bytes([self.byte(at)?, self.byte(at + 1)?]))
    }

    pub(super) fn long(self, at: usize) -> Result<u32, ReadError> {
        Ok(u32::from(self.word(at)?) | u32::from(self.word(at + 2)?) << 16)
    }

    /// The text at an offset, and the fields after it.
    pub(super) fn text(self, at: usize) -> Result<(String, Self), ReadError> {
        let text = self.bytes(at + 2, self.word(at)?.into())?;
        Ok((String::from_utf8_lossy(text).into_owned(), self.from(at + 2 + text.len())?))
    }

    /// Unpacks exactly `count` items of `size` bytes.
    pub(super) fn inflated(self, count: usize, size: usize) -> Result<Vec<u8>, ReadError> {
        limits::IMAGE_PIXELS.check(count)?;
        let mut bytes = vec![0; count * size];
        flate2::read::ZlibDecoder::new(self.0)
            .read_exact(&mut bytes)
            .map_err(|error| AsepriteError::Compression(error.to_string()))?;
        Ok(bytes)
    }
}

pub(super) fn frames(file: Fields<'_>) -> Result<Vec<Frame<'_>>, ReadError> {
    let mut frames = Vec::new();
    let mut rest = file.from(HEADER_BYTES)?;
    for index in 0..file.word(6)? {
        let frame = Fields(rest.bytes(0, rest.long(0)? as usize)?);
        if frame.word(4)? != FRAME_MAGIC {
            return Err(AsepriteError::NoFrameHeader(index).into());
        }
        let count = Some(frame.long(12)?).filter(|count| *count > 0).unwrap_or(frame.word(6)?.into());
        let mut chunks = Vec::new();
        let mut body = frame.from(16)?;
        for _ in 0..count {
            let chunk = Fields(body.bytes(0, body.long(0)? as usize)?);
            chunks.push((chunk.word(4)?, chunk.from(6)?));
            body = body.from(chunk.0.len())?;
        }
        frames.push(Frame { milliseconds: frame.word(8)?, chunks });
        rest = rest.from(frame.0.len())?;
    }
    Ok(frames)
}
