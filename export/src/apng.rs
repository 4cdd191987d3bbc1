//! Animated PNG.

use std::io::{self, Write};

use flipwire_gpu::Frame;
use flipwire_graph::Time;

use crate::{
    ExportError,
    animation::Encoder,
    delays::{Clock, Unit},
    pixels,
};

pub(crate) struct Writer<'a> {
    png: png::Writer<&'a mut dyn Write>,
    on_screen: Option<Frame>,
    clock: Clock,
    frames: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        out: &'a mut dyn Write,
        size: [u32; 2],
        loops: bool,
        frames: usize,
    ) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(out, size[0], size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_animated(frames as u32, (!loops).into())?;
        Ok(Self {
            png: encoder.write_header()?,
            on_screen: None,
            clock: Clock::new(Unit::MILLISECONDS),
            frames,
        })
    }

    fn write(&mut self, frame: &Frame, [delay, per_second]: [u16; 2]) -> io::Result<()> {
        let cell = pixels::changed(frame, self.on_screen.as_ref());
        self.png.reset_frame_position()?;
        self.png.set_frame_dimension(cell.size[0], cell.size[1])?;
        self.png.set_frame_position(cell.origin[0], cell.origin[1])?;
        self.png.set_frame_delay(delay, per_second)?;
        Ok(self.png.write_image_data(pixels::cropped(frame, cell).as_flattened())?)
    }
}

impl Encoder for Writer<'_> {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError> {
        // A delay is a fraction of two 16-bit numbers, so a long one needs coarser units.
        let milliseconds = self.clock.next(duration)?;
        let in_units =
            |unit: u64| Some([u16::try_from((milliseconds + unit / 2) / unit).ok()?, (1000 / unit) as u16]);
        let delay =
            [1, 10, 100, 1000].into_iter().find_map(in_units).ok_or(ExportError::LongFrame(duration))?;
        self.write(&frame, delay)?;
        self.on_screen = Some(frame);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<usize, ExportError> {
        self.png.finish().map_err(io::Error::from)?;
        Ok(self.frames)
    }
}
