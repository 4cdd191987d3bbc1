//! Krita's colour spaces.

use crate::assets::{
    ReadError,
    painting::{Light, PaintingError},
};

#[derive(Clone, Copy)]
pub(super) struct ColorSpace {
    is_grey: bool,
    /// A wider channel is little-endian.
    channel_bytes: usize,
    light: Light,
}

impl ColorSpace {
    pub(super) fn named(name: &str, light: Light) -> Result<Self, ReadError> {
        let (is_grey, channel_bytes) = match name {
            "RGBA" => (false, 1),
            "RGBA16" => (false, 2),
            "GRAYA" => (true, 1),
            "GRAYA16" | "GRAYAU16" => (true, 2),
            _ => return Err(PaintingError::ColorSpace(name.to_owned()).into()),
        };
        Ok(Self { is_grey, channel_bytes, light })
    }

    pub(super) fn pixel_bytes(self) -> usize {
        self.channel_bytes * if self.is_grey { 2 } else { 4 }
    }

    /// Clear, if there are too few bytes. Blue comes first in them.
    pub(super) fn color(self, pixel: &[u8]) -> [u8; 4] {
        if pixel.len() < self.pixel_bytes() {
            return [0; 4];
        }
        let byte = |channel: usize, light: Light| match (self.channel_bytes, light) {
            (1, Light::Encoded) => pixel[channel],
            (1, _) => light.byte(f32::from(pixel[channel]) / 255.0),
            _ => light
                .byte(f32::from(u16::from_le_bytes([pixel[2 * channel], pixel[2 * channel + 1]])) / 65535.0),
        };
        let [red, green, blue, alpha] = if self.is_grey { [0, 0, 0, 1] } else { [2, 1, 0, 3] };
        [byte(red, self.light), byte(green, self.light), byte(blue, self.light), byte(alpha, Light::Encoded)]
    }
}

/// Krita's own profiles end in `g10` where their gamma is 1.
pub(super) fn light_of(profile: &str) -> Light {
    let profile = profile.to_lowercase();
    if profile.contains("-g10") || profile.contains("linear") { Light::Linear } else { Light::Encoded }
}
