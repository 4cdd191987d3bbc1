//! Plays a GIF. The image crate's frames cannot move between threads, nor be listed without being decoded.

use std::io::Cursor;

use gif::{ColorOutput, DecodeOptions, DisposalMethod, MemoryLimit};

use super::{
    Frames,
    error::{RasterError, undecodable},
    screen::{Disposal, Screen},
};
use crate::{
    Cell, Time,
    assets::{
        ReadError,
        art::check_size,
        pixels::{Animation, Decoder, Rgba},
    },
};

/// A frame may claim to be far larger than the picture. This many pixels more are believed.
const OVERHANG_PIXELS: u64 = 1 << 24;

struct Gif {
    decoder: gif::Decoder<Cursor<Vec<u8>>>,
    screen: Screen,
}

pub(super) fn frames(bytes: &[u8], size: [u32; 2]) -> Result<Frames, ReadError> {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = decoder(options, bytes.to_vec())?;
    let mut delays = Vec::new();
    while let Some(frame) = decoder.next_frame_info().map_err(undecodable)? {
        check_size(size, delays.len() + 1)?;
        let area = u64::from(frame.width) * u64::from(frame.height);
        if area > u64::from(size[0]) * u64::from(size[1]) + OVERHANG_PIXELS {
            return Err(RasterError::TooLarge.into());
        }
        delays.push(Time::new(frame.delay.into(), 100).map_err(undecodable)?);
    }
    Ok(Frames { delays, open })
}

fn open(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    let decoder = decoder(DecodeOptions::new(), bytes)?;
    let screen = Screen::new([decoder.width().into(), decoder.height().into()]);
    Ok(Decoder::InOrder(Box::new(Gif { decoder, screen })))
}

fn decoder(
    mut options: DecodeOptions,
    mut bytes: Vec<u8>,
) -> Result<gif::Decoder<Cursor<Vec<u8>>>, ReadError> {
    // Some programs leave the closing byte out.
    bytes.push(b';');
    options.set_color_output(ColorOutput::RGBA);
    options.set_memory_limit(MemoryLimit::Unlimited);
    options.read_info(Cursor::new(bytes)).map_err(undecodable)
}

impl Animation for Gif {
    fn advance(&mut self) -> Result<(), ReadError> {
        let frame = self.decoder.read_next_frame().map_err(undecodable)?.ok_or(ReadError::CutShort)?;
        let area = Cell {
            origin: [frame.left.into(), frame.top.into()],
            size: [frame.width.into(), frame.height.into()],
        };
        let disposal = match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        };
        let pixels: &[[u8; 4]] = frame.buffer.as_chunks().0;
        self.screen.draw(area, disposal, |[x, y], under| {
            pixels
                .get(y * usize::from(frame.width) + x)
                .copied()
                .filter(|pixel| pixel[3] > 0)
                .unwrap_or(under)
        });
        Ok(())
    }

    fn shown(&self) -> Rgba {
        self.screen.pixels()
    }
}
