//! A finished image.

/// sRGB pixels with straight alpha, as files hold them, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Frame {
    pub(crate) fn from_premultiplied(size: [u32; 2], mut pixels: Vec<[u8; 4]>) -> Self {
        // Most runs are opaque, which the compiler finds out with SIMD.
        let is_opaque = |run: &[[u8; 4]]| {
            run.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255
        };
        let others = pixels.chunks_mut(64).filter(|run| !is_opaque(run)).flatten();
        for [r, g, b, a] in others.filter(|pixel| pixel[3] < u8::MAX && **pixel != [0; 4]) {
            let alpha = u32::from(*a);
            for channel in [r, g, b] {
                *channel =
                    (u32::from(*channel) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8;
            }
        }
        Self { size, pixels }
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixels.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The frame at another size, each pixel copied from the nearest, so that pixel art stays crisp.
    pub fn resized(self, size: [u32; 2]) -> Self {
        if size == self.size {
            return self;
        }
        let nearest = |axis: usize| {
            let from = self.size[axis] as usize;
            let to = size[axis] as usize;
            (0..to).map(move |index| (2 * index + 1) * from / (2 * to))
        };
        let offsets = nearest(1).flat_map(|y| nearest(0).map(move |x| y * self.size[0] as usize + x));
        Self { size, pixels: offsets.map(|offset| self.pixels[offset]).collect() }
    }
}
