//! Reads a layer's mask and its vector mask.

use std::sync::Arc;

use super::{channels::Channels, outline::Outline, sections::Record};
use crate::{
    assets::{
        ReadError,
        painting::{Census, Layer, LeftOut, Light, Mask},
        patch::Area,
    },
    limits,
};

const MASK_CHANNEL: i16 = -2;
/// Holds the painted mask, where the other channel is worked out from it and the vector mask.
const PAINTED_MASK_CHANNEL: i16 = -3;
const DISABLED: u8 = 2;
const WORKED_OUT: u8 = 8;
const HAS_SETTINGS: u8 = 16;

struct Stored {
    channel: i16,
    area: Area,
    outside: u8,
    flags: u8,
}

struct Settings {
    density: u8,
    is_feathered: bool,
}

/// A shape layer that `is_cut_to_shape` needs its vector mask no more.
pub(super) fn read(
    record: &Record<'_>,
    is_cut_to_shape: bool,
    channels: &Arc<Channels>,
    census: &mut Census,
    layer: &mut Layer,
) -> Result<(), ReadError> {
    let vector_block = record.blocks.find(&[b"vsms", b"vmsk"]);
    let (stored, [painted, vector]) = stored(record)?;
    let is_painted = |stored: &Stored| {
        stored.channel == PAINTED_MASK_CHANNEL || stored.flags & WORKED_OUT == 0 || vector_block.is_none()
    };
    let mut is_feathered = false;
    if let Some(stored) = stored.filter(|stored| stored.flags & DISABLED == 0 && is_painted(stored))
        && let Some(place) = record.channel(stored.channel)
    {
        census.add_pixels(stored.area.pixel_count())?;
        is_feathered |= painted.is_feathered;
        let channels = channels.clone();
        layer.masks.push(Box::new(move || {
            let levels = channels.plane(&place, stored.area, Light::Encoded)?;
            Ok(painted.thinned(Mask { levels, outside: stored.outside }))
        }));
    }
    if let Some(block) = vector_block.filter(|_| !is_cut_to_shape)
        && let Some(outline) = Outline::read(block, channels.header.size)?
    {
        limits::ART_LAYER_PIXELS.check(outline.cost_in_pixels())?;
        is_feathered |= vector.is_feathered;
        layer.masks.push(Box::new(move || Ok(vector.thinned(outline.mask()))));
    }
    layer.left_out.extend(is_feathered.then_some(LeftOut::Setting("a mask's feather")));
    Ok(())
}

/// The stored mask, and the settings of the painted mask and of the vector mask.
fn stored(record: &Record<'_>) -> Result<(Option<Stored>, [Settings; 2]), ReadError> {
    let mut data = record.mask.clone();
    let mut settings = [0, 1].map(|_| Settings { density: u8::MAX, is_feathered: false });
    if data.rest().is_empty() {
        return Ok((None, settings));
    }
    let mut stored =
        Stored { channel: MASK_CHANNEL, area: data.area()?, outside: data.byte()?, flags: data.byte()? };
    let has_settings = stored.flags & HAS_SETTINGS != 0;
    if record.channel(PAINTED_MASK_CHANNEL).is_some() {
        stored = Stored {
            channel: PAINTED_MASK_CHANNEL,
            flags: data.byte()?,
            outside: data.byte()?,
            area: data.area()?,
        };
    }
    let given = if has_settings { data.byte()? } else { 0 };
    for (settings, given) in settings.iter_mut().zip([given, given >> 2]) {
        if given & 1 != 0 {
            settings.density = data.byte()?;
        }
        settings.is_feathered = given & 2 != 0 && f64::from_be_bytes(data.array()?) > 0.0;
    }
    Ok((Some(stored), settings))
}

impl Settings {
    /// A mask that is less dense hides less.
    fn thinned(&self, mut mask: Mask) -> Mask {
        for level in mask.levels.pixels.iter_mut().chain([&mut mask.outside]) {
            *level = !(((u32::from(!*level) * u32::from(self.density) + 127) / 255) as u8);
        }
        mask
    }
}
