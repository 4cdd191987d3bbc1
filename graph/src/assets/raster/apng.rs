//! Plays an animated PNG. The image crate gets disposal and interlacing wrong, and refuses 16 bits.

use std::{io::Cursor, iter::successors};

use png::{BlendOp, DisposeOp, Transformations};

use super::{
    Frames,
    error::undecodable,
    screen::{Disposal, Screen},
};
use crate::{
    Cell, Time,
    assets::{
        ReadError,
        pixels::{Animation, Decoder, Rgba},
    },
};

const SIGNATURE_BYTES: usize = 8;

struct Apng {
    reader: png::Reader<Cursor<Vec<u8>>>,
    buffer: Vec<u8>,
    screen: Screen,
}

/// Each whole chunk's name and body.
fn chunks(bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    fn first(rest: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (body, after) = rest.get(8..)?.split_at_checked(length)?;
        Some((&rest[4..8], body, after.get(4..)?))
    }
    successors(bytes.get(SIGNATURE_BYTES..).and_then(first), |(.., after)| first(after))
        .map(|(name, body, _)| (name, body))
}

pub(super) fn has_end(bytes: &[u8]) -> bool {
    chunks(bytes).any(|(name, _)| name == b"IEND")
}

/// `None` if the file is a still.
pub(super) fn frames(bytes: &[u8]) -> Result<Option<Frames>, ReadError> {
    let control = chunks(bytes).take_while(|(name, _)| *name != b"IDAT").find(|(name, _)| *name == b"acTL");
    let count =
        control.and_then(|(_, body)| body.first_chunk()).map(|count| u32::from_be_bytes(*count) as usize);
    let Some(count) = count.filter(|count| *count > 0) else { return Ok(None) };
    let delay = |(_, body): (&[u8], &[u8])| {
        let number = |at: usize| Some(u16::from_be_bytes(*body.get(at..)?.first_chunk()?));
        let per_second = Some(number(22)?).filter(|divisor| *divisor > 0).unwrap_or(100);
        Time::new(number(20)?.into(), per_second.into()).ok()
    };
    let delays: Vec<Time> =
        chunks(bytes).filter(|(name, _)| *name == b"fcTL").map_while(delay).take(count).collect();
    if delays.len() < count { Err(ReadError::CutShort) } else { Ok(Some(Frames { delays, open })) }
}

fn open(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(undecodable)?;
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or_default()];
    if reader.info().frame_control.is_none() {
        // The image for viewers that cannot animate is no part of the animation.
        reader.next_frame(&mut buffer).map_err(undecodable)?;
    }
    let screen = Screen::new(reader.info().size().into());
    Ok(Decoder::InOrder(Box::new(Apng { reader, buffer, screen })))
}

impl Animation for Apng {
    fn advance(&mut self) -> Result<(), ReadError> {
        let layout = self.reader.next_frame(&mut self.buffer).map_err(undecodable)?;
        let info = self.reader.info();
        let frame = info.frame_control.unwrap_or_default();
        let channels = layout.color_type.samples();
        // An interlaced frame is laid out in rows as wide as the whole image.
        let stride = if info.interlaced { info.width as usize * channels } else { layout.line_size };
        let area = Cell { origin: [frame.x_offset, frame.y_offset], size: [frame.width, frame.height] };
        let disposal = match frame.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        };
        self.screen.draw(area, disposal, |[x, y], under| {
            let pixel =
                match self.buffer.get(y * stride + x * channels..).and_then(|rest| rest.get(..channels)) {
                    Some(&[grey, alpha]) => [grey, grey, grey, alpha],
                    Some(&[r, g, b, a]) => [r, g, b, a],
                    _ => [0; 4],
                };
            if frame.blend_op == BlendOp::Over { over(pixel, under) } else { pixel }
        });
        Ok(())
    }

    fn shown(&self) -> Rgba {
        self.screen.pixels()
    }
}

fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    let weights = [u32::from(top[3]) * 255, u32::from(under[3]) * u32::from(255 - top[3])];
    let total = weights[0] + weights[1];
    let mix = |channel: usize| {
        let sum = u32::from(top[channel]) * weights[0] + u32::from(under[channel]) * weights[1];
        (sum + total / 2).checked_div(total).unwrap_or(0) as u8
    };
    [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
}
