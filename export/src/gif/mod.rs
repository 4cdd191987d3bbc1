//! Animated GIF.

mod palette;
mod timing;

use std::io::{self, Write};

use flipwire_gpu::Frame;
use flipwire_graph::Time;
use gif::DisposalMethod;

use self::palette::Quantizer;
pub(crate) use self::timing::schedule;
use crate::{ExportError, export::Encoder};

/// A colour, or `None` where what lies behind shows: GIF has no partial transparency.
type Pixel = Option<[u8; 3]>;

/// Writes frames as they come. How one is stored depends on the next, so one is always held back.
pub(crate) struct Writer<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: [usize; 2],
    merges_equal_frames: bool,
    quantizer: Quantizer,
    /// What a viewer still shows from earlier frames, if it has not been cleared.
    on_screen: Option<Vec<Pixel>>,
    held: Option<Vec<Pixel>>,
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
            size: size.map(|side| side as usize),
            merges_equal_frames,
            quantizer: Quantizer::default(),
            on_screen: None,
            held: None,
            first_is_opaque: false,
            elapsed: Time::ZERO,
            written_centiseconds: 0,
            frames: 0,
        })
    }

    fn write(&mut self, pixels: Vec<Pixel>, next_is_opaque: bool) -> Result<(), ExportError> {
        // A frame can only cover what is on screen, so the screen is kept just between opaque frames.
        let is_kept = next_is_opaque && is_opaque(&pixels);
        let mut changes = pixels.clone();
        if let Some(on_screen) = self.on_screen.take().filter(|_| is_kept) {
            changes
                .iter_mut()
                .zip(on_screen)
                .filter(|(new, old)| **new == *old)
                .for_each(|(new, _)| *new = None);
        }
        let [columns, rows] =
            if self.frames == 0 { self.size.map(|side| 0..side) } else { self.bounds(&changes) };
        let cropped = rows.clone().flat_map(|y| &changes[y * self.size[0]..][columns.clone()]);
        let indexed = self.quantizer.index(&cropped.copied().collect::<Vec<_>>());
        let mut frame = gif::Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: if is_kept { DisposalMethod::Keep } else { DisposalMethod::Background },
            transparent: Some(palette::CLEAR_INDEX),
            palette: Some(indexed.palette),
            buffer: indexed.indices.into(),
            ..gif::Frame::default()
        };
        for delay in timing::delays(&mut self.written_centiseconds, self.elapsed)? {
            frame.delay = delay;
            self.encoder.write_frame(&frame).map_err(io_error)?;
            self.frames += 1;
        }
        self.on_screen = is_kept.then_some(pixels);
        Ok(())
    }

    /// The columns and rows that hold every colour; at least one of each.
    fn bounds(&self, pixels: &[Pixel]) -> [std::ops::Range<usize>; 2] {
        let width = self.size[0];
        let places = pixels
            .iter()
            .enumerate()
            .filter(|(_, pixel)| pixel.is_some())
            .map(|(at, _)| [at % width, at / width]);
        let join =
            |a: std::ops::Range<usize>, b: std::ops::Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let bounds =
            places.map(|place| place.map(|at| at..at + 1)).reduce(|[x, y], [u, v]| [join(x, u), join(y, v)]);
        bounds.unwrap_or([0..1, 0..1])
    }
}

impl Encoder for Writer<'_> {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError> {
        let pixels: Vec<Pixel> =
            frame.pixels().iter().map(|&[r, g, b, a]| (a >= 128).then_some([r, g, b])).collect();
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
        self.encoder.into_inner().map_err(io_error)?;
        Ok(self.frames)
    }
}

fn is_opaque(pixels: &[Pixel]) -> bool {
    pixels.iter().all(Option::is_some)
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
