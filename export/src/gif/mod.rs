//! Animated GIF.

mod palette;
mod timing;

use std::{
    borrow::Cow,
    io::{self, Write},
};

use flipwire_gpu::Frame;
use flipwire_graph::Time;
use gif::DisposalMethod;
use rayon::prelude::*;

use self::palette::Quantizer;
pub(crate) use self::timing::schedule;
use crate::{ExportError, animation::Encoder, film, pixels};

/// The bytes of an opaque colour, or [`CLEAR`]: GIF has no partial transparency.
type Pixel = u32;
const CLEAR: Pixel = 0;

/// Writes frames as they come. How one is stored depends on the next, so one is always held back.
pub(crate) struct Writer<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: [u32; 2],
    merges_equal_frames: bool,
    quantizer: Quantizer,
    /// What a viewer still shows from earlier frames, if it has not been cleared.
    on_screen: Option<Vec<Pixel>>,
    held: Option<Vec<Pixel>>,
    /// Frames that wait to be compressed together, each with its delays.
    batch: Vec<(gif::Frame<'static>, Vec<u16>)>,
    first_is_opaque: bool,
    /// The end of the held frame.
    elapsed: Time,
    written_centiseconds: i64,
    frames: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        size: [u32; 2],
        loops: bool,
        merges_equal_frames: bool,
    ) -> io::Result<Self> {
        let mut encoder = gif::Encoder::new(out, size[0] as u16, size[1] as u16, &[]).map_err(io_error)?;
        if loops {
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        }
        Ok(Self {
            encoder,
            size,
            merges_equal_frames,
            quantizer: Quantizer::default(),
            on_screen: None,
            held: None,
            batch: Vec::new(),
            first_is_opaque: false,
            elapsed: Time::ZERO,
            written_centiseconds: 0,
            frames: 0,
        })
    }

    fn write(&mut self, pixels: Vec<Pixel>, next_is_opaque: bool) -> Result<(), ExportError> {
        // A frame can only cover what is on screen, so the screen is kept just between opaque frames.
        let is_kept = next_is_opaque && is_opaque(&pixels);
        let changes: Cow<'_, [Pixel]> = match self.on_screen.take().filter(|_| is_kept) {
            Some(old) => {
                old.into_iter().zip(&pixels).map(|(old, &new)| if new == old { CLEAR } else { new }).collect()
            }
            None => pixels.as_slice().into(),
        };
        let drawn = pixels::bounds(self.size, |at| self.frames == 0 || changes[at] != CLEAR)
            .unwrap_or(pixels::ONE_PIXEL);
        let indexed = self.quantizer.index(&pixels::part(&changes, self.size[0], drawn));
        let ([left, top], [width, height]) = (drawn.origin, drawn.size);
        let frame = gif::Frame {
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            dispose: if is_kept { DisposalMethod::Keep } else { DisposalMethod::Background },
            transparent: Some(palette::CLEAR_INDEX),
            palette: Some(indexed.palette),
            buffer: indexed.indices.into(),
            ..gif::Frame::default()
        };
        let delays: Vec<u16> = timing::delays(&mut self.written_centiseconds, self.elapsed)?.collect();
        self.frames += delays.len();
        self.batch.push((frame, delays));
        self.on_screen = is_kept.then_some(pixels);
        if self.batch.len() >= film::batch_size(self.size) { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), ExportError> {
        self.batch.par_iter_mut().for_each(|(frame, _)| frame.make_lzw_pre_encoded());
        for (mut frame, delays) in self.batch.drain(..) {
            for delay in delays {
                frame.delay = delay;
                self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io_error)?;
            }
        }
        Ok(())
    }
}

impl Encoder for Writer<'_> {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError> {
        let pixels: Vec<Pixel> = frame
            .pixels()
            .iter()
            .map(|pixel| u32::from_le_bytes(*pixel))
            .map(|bits| if bits >> 31 == 1 { bits | 0xff00_0000 } else { CLEAR })
            .collect();
        match self.held.take() {
            None => self.first_is_opaque = is_opaque(&pixels),
            Some(held) if self.merges_equal_frames && held == pixels => {}
            Some(held) => self.write(held, is_opaque(&pixels))?,
        }
        self.held = Some(pixels);
        self.elapsed = self.elapsed.plus(duration)?;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<usize, ExportError> {
        if let Some(held) = self.held.take() {
            self.write(held, self.first_is_opaque)?;
        }
        self.flush()?;
        self.encoder.into_inner().map_err(io_error)?;
        Ok(self.frames)
    }
}

fn is_opaque(pixels: &[Pixel]) -> bool {
    !pixels.contains(&CLEAR)
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
