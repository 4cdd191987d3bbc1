//! Animated GIF.
//!
//! A pixel that does not change must keep its colour. Between opaque frames it is simply left on screen. A frame
//! with clear pixels needs an empty screen, so such a pixel is drawn again, and from the same colours: those that
//! a survey of the whole clip sets aside.

mod nearest;
mod palette;
mod survey;
mod writer;

use std::{
    io::{self, Seek, Write},
    ops::ControlFlow,
};

use flipwire_gpu::Frame;

use self::{survey::Survey, writer::Writer};
use crate::{ExportError, ScheduledFrame};

/// The bytes of an opaque colour, or [`CLEAR`]: GIF has no partial transparency.
type Pixel = u32;
const CLEAR: Pixel = 0;

/// Surveyed frames are kept up to this many pixels, and those past it are drawn again.
const KEPT_PIXELS: usize = 1 << 24;

/// Takes a frame, and says whether it wants more.
pub(crate) type FrameSink<'a> = &'a mut dyn FnMut(Frame) -> Result<ControlFlow<()>, ExportError>;
/// Draws shots in order.
pub(crate) type FrameSource<'a> =
    &'a mut dyn FnMut(&[ScheduledFrame], FrameSink<'_>) -> Result<(), ExportError>;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) size: [u32; 2],
    pub(crate) loops: bool,
    pub(crate) merges_equal_frames: bool,
}

/// Returns how many frames the file has.
pub(crate) fn write(
    out: &mut dyn Write,
    settings: Settings,
    shots: &[ScheduledFrame],
    draw: FrameSource<'_>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<usize, ExportError> {
    let mut spool = tempfile::tempfile()?;
    let Some(frames) = write_unsurveyed(&mut spool, settings, shots, draw, progress)? else {
        return write_surveyed(out, settings, shots, draw, progress);
    };
    spool.rewind()?;
    io::copy(&mut spool, out)?;
    Ok(frames)
}

/// Gives up at the first sign that colours could flicker. They cannot if all frames are opaque, or all exact.
fn write_unsurveyed(
    out: &mut dyn Write,
    settings: Settings,
    shots: &[ScheduledFrame],
    draw: FrameSource<'_>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Option<usize>, ExportError> {
    let mut writer = Writer::new(out, settings, None)?;
    let mut done = 0;
    draw(shots, &mut |frame| {
        writer.push(pixels_of(&frame), shots[done].duration)?;
        done += 1;
        progress(done, shots.len());
        Ok(if writer.could_flicker() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    writer.write_last()?;
    if shots.len() > 1 && writer.could_flicker() { Ok(None) } else { writer.finish().map(Some) }
}

fn write_surveyed(
    out: &mut dyn Write,
    settings: Settings,
    shots: &[ScheduledFrame],
    draw: FrameSource<'_>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<usize, ExportError> {
    let mut steps = 0;
    let mut advance = || {
        steps += 1;
        progress(steps, 2 * shots.len());
        ControlFlow::Continue(())
    };
    let mut survey = Survey::new(settings);
    let mut kept = Vec::new();
    draw(shots, &mut |frame| {
        let pixels = pixels_of(&frame);
        if (kept.len() + 1) * pixels.len() <= KEPT_PIXELS {
            kept.push(pixels.clone());
        }
        survey.add(pixels);
        Ok(advance())
    })?;

    let mut writer = Writer::new(out, settings, Some(survey.finish()))?;
    let rest = &shots[kept.len()..];
    let mut done = 0;
    let mut push = |pixels: Vec<Pixel>| {
        writer.push(pixels, shots[done].duration)?;
        done += 1;
        Ok(advance())
    };
    kept.into_iter().try_for_each(|pixels| push(pixels).map(drop))?;
    draw(rest, &mut |frame| push(pixels_of(&frame)))?;
    writer.write_last()?;
    writer.finish()
}

fn pixels_of(frame: &Frame) -> Vec<Pixel> {
    let all_bits = frame.pixels().iter().map(|pixel| u32::from_le_bytes(*pixel));
    all_bits.map(|bits| if bits >> 31 == 1 { bits | 0xff00_0000 } else { CLEAR }).collect()
}
