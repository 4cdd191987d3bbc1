//! Puts an animated PNG's frames together. The image crate gets disposal and interlacing wrong, and refuses 16 bits.

use std::io::Cursor;

use png::{BlendOp, DecodingError, DisposeOp, FrameControl, Transformations};

use super::art::{Cel, check_size};
use crate::Time;

/// `None` if the file is a still.
pub(super) fn decode(bytes: &[u8]) -> Result<Option<Vec<Cel>>, String> {
    let damaged = |error: DecodingError| super::image::damaged(&error);
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let Some(count) = reader.info().animation_control.map(|animation| animation.num_frames) else {
        return Ok(None);
    };
    let size: [u32; 2] = reader.info().size().into();
    check_size(size, count as usize)?;
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or_default()];
    if reader.info().frame_control.is_none() {
        // The image for viewers that cannot animate is no part of the animation.
        reader.next_frame(&mut buffer).map_err(damaged)?;
    }
    let (mut screen, mut cels) = (vec![[0; 4]; size[0] as usize * size[1] as usize], Vec::new());
    for _ in 0..count {
        let layout = reader.next_frame(&mut buffer).map_err(damaged)?;
        let frame: FrameControl = reader.info().frame_control.unwrap_or_default();
        let channels = layout.color_type.samples();
        // An interlaced frame is laid out in rows as wide as the whole image.
        let stride = if reader.info().interlaced { size[0] as usize * channels } else { layout.line_size };
        let before = screen.clone();
        let region = (0..frame.height).flat_map(|y| (0..frame.width).map(move |x| [x as usize, y as usize]));
        let place = |[x, y]: [usize; 2]| {
            (frame.y_offset as usize + y) * size[0] as usize + frame.x_offset as usize + x
        };
        for point @ [x, y] in region.clone() {
            let pixel = match buffer.get(y * stride + x * channels..).and_then(|rest| rest.get(..channels)) {
                Some(&[grey, alpha]) => [grey, grey, grey, alpha],
                Some(&[r, g, b, a]) => [r, g, b, a],
                _ => [0; 4],
            };
            if let Some(under) = screen.get_mut(place(point)) {
                *under = if frame.blend_op == BlendOp::Over { over(pixel, *under) } else { pixel };
            }
        }
        let per_second = if frame.delay_den == 0 { 100 } else { frame.delay_den };
        let delay = Time::new(frame.delay_num.into(), per_second.into()).ok();
        cels.push(Cel { delay, ..Cel::from_rgba(size, screen.as_flattened()) });
        match frame.dispose_op {
            DisposeOp::None => {}
            DisposeOp::Previous => screen = before,
            DisposeOp::Background => region
                .for_each(|point| screen.get_mut(place(point)).into_iter().for_each(|pixel| *pixel = [0; 4])),
        }
    }
    Ok(Some(cels))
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
