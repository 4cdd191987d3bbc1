//! The arithmetic of one pixel, as `quad.wgsl` and the blend unit do it.

use crate::scene::Operator;

/// Lets a sample that falls exactly between two texels pick the same one on every renderer.
const NEAREST_BIAS: f32 = 1.0 / 256.0;

/// Premultiplied pixels to read from.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pixels: &'a [[u8; 4]],
    width: usize,
    /// The last column and row.
    last: [f32; 2],
}

impl<'a> Surface<'a> {
    pub(super) fn new(pixels: &'a [[u8; 4]], size: [u32; 2]) -> Self {
        Self { pixels, width: size[0] as usize, last: size.map(|side| (side - 1) as f32) }
    }

    pub(super) fn nearest(&self, uv: [f32; 2]) -> [u8; 4] {
        let [x, y] = [0, 1].map(|axis| (uv[axis] + NEAREST_BIAS).min(self.last[axis]) as u32 as usize);
        self.pixels[y * self.width + x]
    }

    pub(super) fn bilinear(&self, uv: [f32; 2]) -> [u8; 4] {
        let [x, y] = [0, 1].map(|axis| ((uv[axis] - 0.5).min(self.last[axis]) * 256.0 + 0.5) as u32);
        let (across, down) = (x & 255, y & 255);
        let at = (y >> 8) as usize * self.width + (x >> 8) as usize;
        let row = |at: usize| {
            lerp(spread(self.pixels[at]), spread(self.pixels[at + usize::from(across > 0)]), across)
        };
        pack(if down == 0 { row(at) } else { lerp(row(at), row(at + self.width), down) })
    }
}

/// Four channels in the low bytes of four 16-bit lanes, so that one multiply scales them all.
const LANES: u64 = 0x00ff_00ff_00ff_00ff;
const HALVES: u64 = 0x0080_0080_0080_0080;

fn spread(pixel: [u8; 4]) -> u64 {
    let bits = u64::from(u32::from_le_bytes(pixel));
    (bits | bits << 24) & LANES
}

fn pack(lanes: u64) -> [u8; 4] {
    ((lanes | lanes >> 24) as u32).to_le_bytes()
}

fn lerp(a: u64, b: u64, weight_of_256: u32) -> u64 {
    ((a * u64::from(256 - weight_of_256) + b * u64::from(weight_of_256) + HALVES) >> 8) & LANES
}

pub(super) fn tinted(texel: [u8; 4], color: [f32; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| (f32::from(texel[channel]) * color[channel].clamp(0.0, 1.0) + 0.5) as u8)
}

#[inline]
pub(super) fn blended(operator: Operator, source: [u8; 4], behind: [u8; 4]) -> [u8; 4] {
    let weighted = |weights: &dyn Fn(u32, u32) -> [u32; 2]| {
        std::array::from_fn(|channel| {
            let (s, d) = (u32::from(source[channel]), u32::from(behind[channel]));
            let [of_source, of_behind] = weights(s, d);
            ((s * of_source + d * of_behind + 127) / 255).min(255) as u8
        })
    };
    let [source_alpha, behind_alpha] = [source[3], behind[3]].map(u32::from);
    match operator {
        Operator::Over if source[3] == u8::MAX => source,
        Operator::Over => over(source, behind),
        Operator::Add => std::array::from_fn(|channel| source[channel].saturating_add(behind[channel])),
        Operator::Screen => weighted(&|s, _| [255, 255 - s]),
        Operator::Darken => weighted(&|_, d| [d, 255 - source_alpha]),
        Operator::Under => weighted(&|_, _| [255 - behind_alpha, 255]),
        Operator::Keep => weighted(&|_, _| [0, source_alpha]),
        Operator::Erase => weighted(&|_, _| [0, 255 - source_alpha]),
    }
}

fn over(source: [u8; 4], behind: [u8; 4]) -> [u8; 4] {
    // Divides by 255, rounding to nearest.
    let scaled = spread(behind) * u64::from(u8::MAX - source[3]) + HALVES;
    let left = pack(((scaled + ((scaled >> 8) & LANES)) >> 8) & LANES);
    std::array::from_fn(|channel| source[channel].saturating_add(left[channel]))
}

pub(super) fn average<const N: usize>(samples: [[u8; 4]; N]) -> [u8; 4] {
    let rounding = (N as u64 / 2) * (LANES / 255);
    pack((samples.into_iter().map(spread).fold(rounding, |sum, lanes| sum + lanes) >> N.ilog2()) & LANES)
}
