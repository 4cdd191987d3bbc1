//! Reads Aseprite files. asefile decodes and blends them, once [`plain`] has taken out what it cannot.

mod chunks;
mod plain;
mod tilemap;

use asefile::AsepriteFile;
use kurbo::Point;

use self::plain::Plain;
use super::art::{Cel, Flipbook};
use crate::Time;

pub(super) const MAGIC: [u8; 2] = [0xE0, 0xA5];

pub(super) fn decode(bytes: &[u8]) -> Result<Flipbook, String> {
    let Plain { file, tags, warnings } = Plain::of(bytes)?;
    let file = AsepriteFile::read(file.as_slice()).map_err(chunks::damaged)?;
    let cel = |index: u32| {
        let slice = |slice: &asefile::Slice| {
            let key = slice.keys.iter().rfind(|key| key.from_frame <= index)?;
            let ((left, top), (x, y)) = (key.origin, key.pivot?);
            Some((
                slice.name.clone(),
                Point::new(f64::from(left) + f64::from(x), f64::from(top) + f64::from(y)),
            ))
        };
        let (frame, size) = (file.frame(index), [file.width() as u32, file.height() as u32]);
        Cel {
            delay: Time::new(frame.duration().into(), 1000).ok().filter(|delay| !delay.is_zero()),
            slices: file.slices().iter().filter_map(slice).collect(),
            ..Cel::from_rgba(size, &frame.image())
        }
    };
    Ok(Flipbook { cels: (0..file.num_frames()).map(cel).collect(), tags, warnings })
}
