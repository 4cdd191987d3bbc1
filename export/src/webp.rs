//! Animated, lossless WebP. libwebp packs each frame, but its own muxer would keep them all in memory.

use std::{
    fs::File,
    io::{self, Seek, Write},
};

use flipwire_gpu::Frame;
use flipwire_graph::Time;

use crate::{
    ExportError,
    animation::Encoder,
    delays::{Clock, Unit},
    pixels,
};

const HAS_ALPHA_AND_ANIMATION: u8 = 0b1_0010;
const REPLACES_WHAT_IS_UNDER: u8 = 0b10;
/// `RIFF`, a size and `WEBP`.
const FILE_HEADER_BYTES: usize = 12;

pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The chunks wait here, as the file starts with their total size.
    spool: File,
    on_screen: Option<Frame>,
    clock: Clock,
    frames: usize,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, size: [u32; 2], loops: bool) -> io::Result<Self> {
        let mut spool = tempfile::tempfile()?;
        chunk(
            &mut spool,
            b"VP8X",
            &[&[HAS_ALPHA_AND_ANIMATION, 0, 0, 0], size.map(|side| three_bytes(side - 1)).as_flattened()],
        )?;
        let clear_background = [0; 4];
        let plays = u16::from(!loops);
        chunk(&mut spool, b"ANIM", &[&clear_background, &plays.to_le_bytes()])?;
        Ok(Self { out, spool, on_screen: None, clock: Clock::new(Unit::MILLISECONDS), frames: 0 })
    }
}

impl Encoder for Writer<'_> {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError> {
        let delay = Some(self.clock.next(duration)?).filter(|delay| *delay < 1 << 24);
        let delay = delay.ok_or(ExportError::LongFrame(duration))? as u32;
        let mut cell = pixels::changed(&frame, self.on_screen.as_ref());
        for axis in [0, 1] {
            // A frame's place is stored halved.
            cell.size[axis] += cell.origin[axis] % 2;
            cell.origin[axis] -= cell.origin[axis] % 2;
        }
        let [x, y] = cell.origin;
        let [width, height] = cell.size;
        let pixels = pixels::cropped(&frame, cell);
        let still = webp::Encoder::from_rgba(pixels.as_flattened(), width, height).encode_simple(true, 60.0);
        let still = still.map_err(|error| io::Error::other(format!("libwebp failed: {error:?}")))?;
        let header = [x / 2, y / 2, width - 1, height - 1, delay].map(three_bytes);
        let image = still.get(FILE_HEADER_BYTES..).unwrap_or_default();
        chunk(&mut self.spool, b"ANMF", &[header.as_flattened(), &[REPLACES_WHAT_IS_UNDER], image])?;
        self.on_screen = Some(frame);
        self.frames += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<usize, ExportError> {
        let size = u32::try_from(self.spool.stream_position()? + 4);
        let size = size.map_err(|_| io::Error::other("it is past WebP's limit of 4 GiB"))?;
        self.out.write_all([*b"RIFF", size.to_le_bytes(), *b"WEBP"].as_flattened())?;
        self.spool.rewind()?;
        io::copy(&mut self.spool, self.out)?;
        Ok(self.frames)
    }
}

/// Every chunk here has an even size, and so needs no padding.
fn chunk(out: &mut File, kind: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let body = parts.concat();
    out.write_all(&[kind, &(body.len() as u32).to_le_bytes(), body.as_slice()].concat())
}

fn three_bytes(number: u32) -> [u8; 3] {
    let [low, middle, high, _] = number.to_le_bytes();
    [low, middle, high]
}
