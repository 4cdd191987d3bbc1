//! Aseprite's blend modes, on pixels with straight alpha.
//!
//! The colours are those of the W3C's compositing rules, with three more. Aseprite differs from those rules in how it
//! fades a mode out where the pixel underneath is not opaque.

type Rgb = [f32; 3];

/// How a layer's colour is combined with the one under it. Each function takes that one first.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    Normal,
    ByChannel(fn(f32, f32) -> f32),
    ByColor(fn(Rgb, Rgb) -> Rgb),
}

impl Mode {
    /// By its number in the file.
    pub(super) fn numbered(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::ByChannel(|under, top| under * top),
            2 => Self::ByChannel(screen),
            3 => Self::ByChannel(|under, top| hard_light(top, under)),
            4 => Self::ByChannel(f32::min),
            5 => Self::ByChannel(f32::max),
            6 => Self::ByChannel(|under, top| divide(under, 1.0 - top)),
            7 => Self::ByChannel(|under, top| 1.0 - divide(1.0 - under, top)),
            8 => Self::ByChannel(hard_light),
            9 => Self::ByChannel(soft_light),
            10 => Self::ByChannel(|under, top| (under - top).abs()),
            11 => Self::ByChannel(|under, top| under + top - 2.0 * under * top),
            12 => Self::ByColor(|under, top| as_bright_as(as_vivid_as(top, under), under)),
            13 => Self::ByColor(|under, top| as_bright_as(as_vivid_as(under, top), under)),
            14 => Self::ByColor(|under, top| as_bright_as(top, under)),
            15 => Self::ByColor(as_bright_as),
            16 => Self::ByChannel(|under, top| under + top),
            17 => Self::ByChannel(|under, top| under - top),
            18 => Self::ByChannel(divide),
            _ => return None,
        })
    }

    pub(super) fn blend(self, under: [u8; 4], top: [u8; 4], opacity: u8) -> [u8; 4] {
        let alpha = scaled(top[3].into(), opacity.into());
        if alpha == 0 {
            return under;
        }
        let plain = over(under, top, alpha);
        let rgb = |[r, g, b, _]: [u8; 4]| [r, g, b].map(|level| f32::from(level) / 255.0);
        let mixed = match self {
            Self::Normal => return plain,
            Self::ByChannel(mix) => [0, 1, 2].map(|channel| mix(rgb(under)[channel], rgb(top)[channel])),
            Self::ByColor(mix) => mix(rgb(under), rgb(top)),
        };
        let [r, g, b] = mixed.map(|level| (level * 255.0 + 0.5) as u8);
        let blended = over(under, [r, g, b, top[3]], alpha);
        let cover = i32::from(under[3]);
        towards(towards(plain, blended, cover), blended, scaled(cover, alpha))
    }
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

fn screen(under: f32, top: f32) -> f32 {
    under + top - under * top
}

fn hard_light(under: f32, top: f32) -> f32 {
    if top <= 0.5 { under * 2.0 * top } else { screen(under, 2.0 * top - 1.0) }
}

fn soft_light(under: f32, top: f32) -> f32 {
    let lit = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    let reach = if top <= 0.5 { under * (1.0 - under) } else { lit - under };
    under + (2.0 * top - 1.0) * reach
}

fn divide(level: f32, by: f32) -> f32 {
    if level == 0.0 { 0.0 } else { (level / by).min(1.0) }
}

fn brightness([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

/// The least and the greatest channel.
fn range([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

/// `color` with the brightness of `model`, and made paler if that would take it out of range.
fn as_bright_as(color: Rgb, model: Rgb) -> Rgb {
    let goal = brightness(model);
    let moved = color.map(|level| level + goal - brightness(color));
    let share = match range(moved) {
        (least, _) if least < 0.0 => goal / (goal - least),
        (_, most) if most > 1.0 && most > goal => (1.0 - goal) / (most - goal),
        _ => 1.0,
    };
    moved.map(|level| goal + (level - goal) * share)
}

/// The hue of `color`, with the saturation of `model`.
fn as_vivid_as(color: Rgb, model: Rgb) -> Rgb {
    let (least, most) = range(color);
    let (model_least, model_most) = range(model);
    color.map(
        |level| {
            if most > least { (level - least) / (most - least) * (model_most - model_least) } else { 0.0 }
        },
    )
}
