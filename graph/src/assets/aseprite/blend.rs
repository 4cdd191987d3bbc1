//! Blends pixels with straight alpha as Aseprite does.
//!
//! It differs from the W3C's compositing rules in how it fades a mode out where the pixel underneath is not opaque.

use crate::assets::blend::Mode;

/// By their numbers in the file.
pub(super) const MODES: [Mode; 19] = [
    Mode::Normal,
    Mode::Multiply,
    Mode::Screen,
    Mode::Overlay,
    Mode::Darken,
    Mode::Lighten,
    Mode::ColorDodge,
    Mode::ColorBurn,
    Mode::HardLight,
    Mode::SoftLight,
    Mode::Difference,
    Mode::Exclusion,
    Mode::Hue,
    Mode::Saturation,
    Mode::Color,
    Mode::Luminosity,
    Mode::Add,
    Mode::Subtract,
    Mode::Divide,
];

pub(super) fn blend(mode: Mode, under: [u8; 4], top: [u8; 4], opacity: u8) -> [u8; 4] {
    let alpha = scaled(top[3].into(), opacity.into());
    if alpha == 0 {
        return under;
    }
    let plain = over(under, top, alpha);
    if mode == Mode::Normal {
        return plain;
    }
    let rgb = |[r, g, b, _]: [u8; 4]| [r, g, b].map(|level| f32::from(level) / 255.0);
    let [r, g, b] = mode.mix(rgb(under), rgb(top)).map(|level| (level * 255.0 + 0.5) as u8);
    let blended = over(under, [r, g, b, top[3]], alpha);
    let cover = i32::from(under[3]);
    towards(towards(plain, blended, cover), blended, scaled(cover, alpha))
}

/// `level` × `share` / 255, rounded.
fn scaled(level: i32, share: i32) -> i32 {
    (level * share + 127).div_euclid(255)
}

/// `top` with this alpha, which is above 0, laid over `under`.
fn over(under: [u8; 4], top: [u8; 4], alpha: i32) -> [u8; 4] {
    let total = alpha + i32::from(under[3]) - scaled(under[3].into(), alpha);
    let mix = |channel: usize| {
        let start = i32::from(under[channel]);
        (start + (i32::from(top[channel]) - start) * alpha / total) as u8
    };
    if alpha == 255 { top } else { [mix(0), mix(1), mix(2), total as u8] }
}

fn towards(from: [u8; 4], to: [u8; 4], share: i32) -> [u8; 4] {
    std::array::from_fn(|channel| {
        let start = i32::from(from[channel]);
        (start + scaled(i32::from(to[channel]) - start, share)) as u8
    })
}
