//! Reads Aseprite files.

mod blend;
mod chunks;
mod colors;
mod error;
mod layers;
mod sprite;
mod tilemap;

use std::sync::Arc;

use kurbo::{Point, Rect};

pub(super) use self::error::AsepriteError;
use self::{
    chunks::{CEL, CEL_EXTRA, Fields, Frame, SLICE, TAGS, USER_DATA},
    sprite::Sprite,
};
use super::{
    Direction, ReadError, Tag,
    art::{Cel, Flipbook, check_size},
    layers::{Layered, isolate_pixels},
    pixels::{ArtFile, Decoder},
    slice::{PatchKey, SliceKey, Slices},
};
use crate::{Time, limits};

pub(super) fn read(bytes: &[u8], file: &ArtFile) -> Result<Layered, ReadError> {
    let header = Fields(bytes);
    let size = [header.word(8)?.into(), header.word(10)?.into()];
    check_size(size, header.word(6)?.into())?;
    let frames = chunks::frames(header)?;
    let (tags, slices) = tags_and_slices(&frames)?;
    let cel = |(index, (frame, pixels)): (usize, (&Frame<'_>, _))| Cel {
        delay: Time::new(frame.milliseconds.into(), 1000).ok().filter(|delay| !delay.is_zero()),
        events: events(frame),
        ..slices.mark(Cel::whole(pixels), index)
    };
    let cels = frames.iter().zip(file.frames(size, reopen)).enumerate().map(cel).collect();
    let warnings = pixel_ratio_warning(header)?.into_iter().collect();
    // Damage to the palettes and tiles is reported when a frame is drawn, as damage to the pixels is.
    if let Ok(sprite) = Sprite::read(header, &frames) {
        file.keep_open(Arc::new(sprite));
    }
    let entries = layers::entries(&layers::read(header, &frames)?);
    Ok(Layered::new(Flipbook { cels, tags, warnings }, entries, Box::new(isolate_pixels)))
}

/// For when the cache has dropped what [`read`] left there.
fn reopen(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    let header = Fields(&bytes);
    Ok(Decoder::Layered(Arc::new(Sprite::read(header, &chunks::frames(header)?)?)))
}

fn pixel_ratio_warning(header: Fields<'_>) -> Result<Option<String>, ReadError> {
    let wide = header.byte(34)?;
    let high = header.byte(35)?;
    let warning = || format!("has {wide}:{high} pixels, which show square; stretch it with `transform`");
    Ok((wide != high && wide.min(high) > 0).then(warning))
}

/// A cel whose user data is `event:NAME` stands for an event, as it does in Unity. User data that is damaged is
/// passed over, since the picture does not need it.
fn events(frame: &Frame<'_>) -> Vec<String> {
    const HAS_TEXT: u32 = 1;
    let event = |data: Fields<'_>| {
        let (text, _) =
            data.text(4).ok().filter(|_| data.long(0).is_ok_and(|flags| flags & HAS_TEXT != 0))?;
        Some(text.strip_prefix("event:")?.trim().to_owned()).filter(|name| !name.is_empty())
    };
    let chunks = || frame.chunks.iter().filter(|(kind, _)| *kind != CEL_EXTRA);
    let of_cels =
        chunks().zip(chunks().skip(1)).filter(|(owner, data)| (owner.0, data.0) == (CEL, USER_DATA));
    of_cels.filter_map(|(_, (_, data))| event(*data)).collect()
}

fn tags_and_slices(frames: &[Frame<'_>]) -> Result<(Vec<Tag>, Slices), ReadError> {
    let mut all_tags = Vec::new();
    let mut slices = Slices::default();
    let mut named_frames = 0;
    for &(kind, chunk) in frames.iter().flat_map(|frame| &frame.chunks) {
        match kind {
            TAGS => {
                for tag in tags(chunk, frames.len()) {
                    let tag = tag?;
                    named_frames += tag.frames.len();
                    limits::NAMED_FRAMES.check(named_frames)?;
                    all_tags.extend(Some(tag).filter(|tag| !tag.frames.is_empty()));
                }
            }
            SLICE => read_slice(chunk, &mut slices)?,
            _ => {}
        }
    }
    limits::NAMED_FRAMES.check(slices.len() * frames.len())?;
    Ok((all_tags, slices))
}

fn tags(chunk: Fields<'_>, frame_count: usize) -> impl Iterator<Item = Result<Tag, ReadError>> {
    let mut rest = chunk.from(10);
    (0..chunk.word(0).unwrap_or_default()).map(move |_| {
        let fields = rest.clone()?;
        let (name, after) = fields.text(17)?;
        rest = Ok(after);
        let direction = fields.byte(4)?;
        Ok(Tag {
            name,
            frames: (fields.word(0)?.into()..frame_count.min(usize::from(fields.word(2)?) + 1)).collect(),
            direction: Direction { is_reversed: direction & 1 != 0, is_ping_pong: direction & 2 != 0 },
            repeats: Some(fields.word(5)?).filter(|repeats| *repeats > 0),
            ..Tag::default()
        })
    })
}

fn read_slice(chunk: Fields<'_>, slices: &mut Slices) -> Result<(), ReadError> {
    let flags = chunk.long(4)?;
    let has_center = flags & 1 != 0;
    let has_pivot = flags & 2 != 0;
    if !has_center && !has_pivot {
        return Ok(());
    }
    let pivot_offset = if has_center { 36 } else { 20 };
    let (name, mut key) = chunk.text(12)?;
    let mut pivots = Vec::new();
    let mut patches = Vec::new();
    for _ in 0..chunk.long(0)? {
        let number = |at: usize| key.long(at).map(|long| f64::from(long.cast_signed()));
        let point = |at: usize| Ok::<_, ReadError>(Point::new(number(at)?, number(at + 4)?));
        let area = |at: usize| {
            Ok::<_, ReadError>(Rect::from_origin_size(point(at)?, point(at + 8)?.to_vec2().to_size()))
        };
        let frame = key.long(0)? as usize;
        if has_center {
            patches.push(PatchKey { frame, bounds: area(4)?, center: area(20)? });
        }
        if has_pivot {
            let is_shown = key.long(12)? > 0 && key.long(16)? > 0;
            pivots.push(SliceKey { frame, pivot: point(4)? + point(pivot_offset)?.to_vec2(), is_shown });
        }
        key = key.from(pivot_offset + if has_pivot { 8 } else { 0 })?;
    }
    slices.add(&name, pivots, patches);
    Ok(())
}
