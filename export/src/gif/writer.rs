//! Writes a GIF's frames as they come.

use std::io::{self, Write};

use flipwire_graph::Time;
use gif::DisposalMethod;
use rayon::prelude::*;

use super::{
    CLEAR, Pixel, Settings,
    palette::{self, Quantizer},
    survey::Findings,
};
use crate::{
    ExportError,
    delays::{Clock, Unit},
    pipeline, pixels,
};

/// How a frame is stored depends on the next, so one is always held back.
pub(super) struct Writer<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    settings: Settings,
    quantizer: Quantizer,
    is_surveyed: bool,
    first: Option<Vec<Pixel>>,
    /// The frame before the held one.
    previous: Option<Vec<Pixel>>,
    /// Whether a viewer still shows that.
    is_previous_kept: bool,
    has_cleared: bool,
    held: Option<(Vec<Pixel>, Time)>,
    /// Frames that wait to be compressed together, each with its delays.
    batch: Vec<(gif::Frame<'static>, Vec<u16>)>,
    clock: Clock,
    frames: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        out: &'a mut dyn Write,
        settings: Settings,
        findings: Option<Findings>,
    ) -> io::Result<Self> {
        let [width, height] = settings.size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io_error)?;
        if settings.loops {
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        }
        let is_surveyed = findings.is_some();
        let Findings { lasting_colors, last_frame } = findings.unwrap_or_default();
        Ok(Self {
            encoder,
            settings,
            quantizer: Quantizer::new(lasting_colors),
            is_surveyed,
            first: None,
            previous: last_frame,
            is_previous_kept: false,
            has_cleared: false,
            held: None,
            batch: Vec::new(),
            clock: Clock::new(Unit::CENTISECONDS),
            frames: 0,
        })
    }

    pub(super) fn push(&mut self, pixels: Vec<Pixel>, mut duration: Time) -> Result<(), ExportError> {
        match self.held.take() {
            None => self.first = Some(pixels.clone()),
            Some((held, so_far)) if self.settings.merges_equal_frames && held == pixels => {
                duration = duration.plus(so_far)?;
            }
            Some((held, own)) => self.write(held, own, Some(&pixels))?,
        }
        self.held = Some((pixels, duration));
        Ok(())
    }

    /// Whether a pixel that did not change may have been drawn again, and in another colour.
    pub(super) fn could_flicker(&self) -> bool {
        self.has_cleared && self.quantizer.has_approximated()
    }

    /// Writes the frame that is held back.
    pub(super) fn write_last(&mut self) -> Result<(), ExportError> {
        let next = self.first.take().filter(|_| self.settings.loops);
        self.held.take().map_or(Ok(()), |(held, duration)| self.write(held, duration, next.as_deref()))
    }

    /// Returns how many frames the file has.
    pub(super) fn finish(mut self) -> Result<usize, ExportError> {
        self.flush()?;
        self.encoder.into_inner().map_err(io_error)?;
        Ok(self.frames)
    }

    fn write(
        &mut self,
        pixels: Vec<Pixel>,
        duration: Time,
        next: Option<&[Pixel]>,
    ) -> Result<(), ExportError> {
        let size = self.settings.size;
        // A frame can only cover what is on screen, so the screen is kept just between opaque frames.
        let is_kept = is_opaque(&pixels) && next.is_none_or(is_opaque);
        let changes = self.changes(&pixels, next, is_kept);
        let drawn =
            pixels::bounds(size, |at| self.frames == 0 || changes[at] != CLEAR).unwrap_or(pixels::ONE_PIXEL);
        let indexed = self.quantizer.index(&pixels::part(&changes, size[0], drawn));
        let frame = gif::Frame {
            left: drawn.origin[0] as u16,
            top: drawn.origin[1] as u16,
            width: drawn.size[0] as u16,
            height: drawn.size[1] as u16,
            dispose: if is_kept { DisposalMethod::Keep } else { DisposalMethod::Background },
            transparent: Some(palette::CLEAR_INDEX),
            palette: Some(indexed.palette),
            buffer: indexed.indices.into(),
            ..gif::Frame::default()
        };
        let delays = in_parts(self.clock.next(duration)?);
        self.frames += delays.len();
        self.batch.push((frame, delays));
        self.previous = Some(pixels);
        self.is_previous_kept = is_kept;
        self.has_cleared |= !is_kept;
        if self.batch.len() >= pipeline::batch_size(size) { self.flush() } else { Ok(()) }
    }

    /// The pixels to draw. After a survey, those that a neighbouring frame has too are marked as lasting.
    fn changes(&self, pixels: &[Pixel], next: Option<&[Pixel]>, is_kept: bool) -> Vec<Pixel> {
        let mut changes = pixels.to_vec();
        let mut where_equal = |other: &[Pixel], change: fn(Pixel) -> Pixel| {
            for ((drawn, &own), &other) in changes.iter_mut().zip(pixels).zip(other) {
                *drawn = if own == other { change(own) } else { *drawn };
            }
        };
        if self.is_surveyed {
            next.into_iter()
                .chain(self.previous.as_deref())
                .for_each(|other| where_equal(other, palette::lasting));
        }
        if let Some(on_screen) = self.previous.as_deref().filter(|_| self.is_previous_kept && is_kept) {
            where_equal(on_screen, |_| CLEAR);
        }
        changes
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

/// Several, if one field cannot hold the delay.
fn in_parts(delay: u64) -> Vec<u16> {
    let parts = delay.div_ceil(u16::MAX.into());
    (0..parts).map(|part| ((delay + part) / parts) as u16).collect()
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
