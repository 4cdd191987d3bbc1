//! Krita's names for blend modes, which it writes in OpenRaster files too.

use super::Operator;
use crate::assets::blend::Mode;

pub(in crate::assets) fn krita_blending(name: &str) -> Option<(Mode, Operator)> {
    let mode = match name {
        "erase" => return Some((Mode::Normal, Operator::Erase)),
        "destination-in" => return Some((Mode::Normal, Operator::Stencil)),
        "destination-atop" => return Some((Mode::Normal, Operator::Underlay)),
        "normal" => Mode::Normal,
        "multiply" => Mode::Multiply,
        "screen" => Mode::Screen,
        "overlay" => Mode::Overlay,
        "darken" => Mode::Darken,
        "lighten" => Mode::Lighten,
        "dodge" => Mode::ColorDodge,
        "burn" => Mode::ColorBurn,
        "hard_light" => Mode::HardLight,
        "soft_light_svg" => Mode::SoftLight,
        "soft_light" => Mode::RootSoftLight,
        "diff" => Mode::Difference,
        "exclusion" => Mode::Exclusion,
        "hue" => Mode::Hue,
        "saturation" => Mode::Saturation,
        "color" => Mode::Color,
        "luminize" => Mode::Luminosity,
        "add" | "linear_dodge" => Mode::Add,
        "subtract" => Mode::Subtract,
        "divide" => Mode::Divide,
        "linear_burn" => Mode::LinearBurn,
        "linear light" => Mode::LinearLight,
        "vivid_light" => Mode::VividLight,
        "pin_light" => Mode::PinLight,
        "hard_mix_photoshop" => Mode::HardMix,
        "darker color" => Mode::DarkerColor,
        "lighter color" => Mode::LighterColor,
        _ => return None,
    };
    Some((mode, Operator::Over))
}
