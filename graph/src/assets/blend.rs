//! The blend modes of painting programs. Their colours are those of the W3C's compositing rules, with some more.

pub(super) type Rgb = [f32; 3];

/// How a layer's colour is combined with the one under it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    /// Soft light that lifts the darkest colours further.
    RootSoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Add,
    Subtract,
    Divide,
    LinearBurn,
    LinearLight,
    VividLight,
    PinLight,
    HardMix,
    DarkerColor,
    LighterColor,
}

impl Mode {
    /// The colour where both are opaque. Levels run from 0 to 1.
    pub(super) fn mix(self, under: Rgb, top: Rgb) -> Rgb {
        let each = |mix: fn(f32, f32) -> f32| [0, 1, 2].map(|channel| mix(under[channel], top[channel]));
        let mixed = match self {
            Self::Normal => top,
            Self::Multiply => each(|under, top| under * top),
            Self::Screen => each(screen),
            Self::Overlay => each(|under, top| hard_light(top, under)),
            Self::Darken => each(f32::min),
            Self::Lighten => each(f32::max),
            Self::ColorDodge => each(dodge),
            Self::ColorBurn => each(burn),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::RootSoftLight => each(|under, top| soften(under, top, under.sqrt())),
            Self::Difference => each(|under, top| (under - top).abs()),
            Self::Exclusion => each(|under, top| under + top - 2.0 * under * top),
            Self::Hue => as_bright_as(as_vivid_as(top, under), under),
            Self::Saturation => as_bright_as(as_vivid_as(under, top), under),
            Self::Color => as_bright_as(top, under),
            Self::Luminosity => as_bright_as(under, top),
            Self::Add => each(|under, top| under + top),
            Self::Subtract => each(|under, top| under - top),
            Self::Divide => each(divide),
            Self::LinearBurn => each(|under, top| under + top - 1.0),
            Self::LinearLight => each(|under, top| under + 2.0 * top - 1.0),
            Self::VividLight => each(vivid_light),
            Self::PinLight => each(|under, top| under.min(2.0 * top).max(2.0 * top - 1.0)),
            // Two bytes that sum to 255 give white, however their levels were rounded.
            Self::HardMix => each(|under, top| f32::from(under + top > 0.999)),
            Self::DarkerColor if brightness(top) < brightness(under) => top,
            Self::LighterColor if brightness(top) > brightness(under) => top,
            Self::DarkerColor | Self::LighterColor => under,
        };
        mixed.map(|level| level.clamp(0.0, 1.0))
    }
}

fn dodge(under: f32, top: f32) -> f32 {
    divide(under, 1.0 - top)
}

fn burn(under: f32, top: f32) -> f32 {
    1.0 - divide(1.0 - under, top)
}

fn vivid_light(under: f32, top: f32) -> f32 {
    if top <= 0.5 { burn(under, 2.0 * top) } else { dodge(under, 2.0 * top - 1.0) }
}

fn screen(under: f32, top: f32) -> f32 {
    under + top - under * top
}

fn hard_light(under: f32, top: f32) -> f32 {
    if top <= 0.5 { under * 2.0 * top } else { screen(under, 2.0 * top - 1.0) }
}

fn soft_light(under: f32, top: f32) -> f32 {
    let lit = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    soften(under, top, lit)
}

/// `lit` is what white makes of `under`.
fn soften(under: f32, top: f32, lit: f32) -> f32 {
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
