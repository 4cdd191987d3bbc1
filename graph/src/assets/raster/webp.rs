//! Plays an animated WebP.

use std::{io::Cursor, iter::successors};

use image_webp::WebPDecoder;

use super::{
    Frames,
    error::{RasterError, undecodable},
};
use crate::{
    Time,
    assets::{
        ReadError,
        pixels::{Animation, Decoder, Rgba},
    },
};

/// `RIFF`, a size and `WEBP`.
const FILE_HEADER_BYTES: usize = 12;

struct Webp {
    decoder: WebPDecoder<Cursor<Vec<u8>>>,
    screen: Vec<u8>,
}

/// `None` if the file is a still. The decoder tells a frame's delay only by decoding it.
pub(super) fn frames(bytes: &[u8]) -> Option<Frames> {
    let chunks = successors(bytes.get(FILE_HEADER_BYTES..), |chunk| {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk.get(8..)?.get(length.saturating_add(length % 2)..)
    });
    let delay = |chunk: &[u8]| {
        let [low, middle, high] = *chunk.get(20..)?.first_chunk()?;
        Time::new(u32::from_le_bytes([low, middle, high, 0]).into(), 1000).ok()
    };
    let count = WebPDecoder::new(Cursor::new(bytes)).ok().filter(WebPDecoder::is_animated)?.num_frames();
    let delays =
        chunks.filter(|chunk| chunk.starts_with(b"ANMF")).map_while(delay).take(count as usize).collect();
    Some(Frames { delays, open })
}

fn open(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(undecodable)?;
    if !decoder.is_animated() {
        return Err(RasterError::NoLongerAnimated.into());
    }
    let screen = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    Ok(Decoder::InOrder(Box::new(Webp { decoder, screen })))
}

impl Animation for Webp {
    fn advance(&mut self) -> Result<(), ReadError> {
        self.decoder.read_frame(&mut self.screen).map(drop).map_err(undecodable)
    }

    fn shown(&self) -> Rgba {
        if self.decoder.has_alpha() {
            self.screen.as_chunks().0.to_vec()
        } else {
            self.screen.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect()
        }
    }
}
