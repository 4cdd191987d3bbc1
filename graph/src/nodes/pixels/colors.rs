//! Filters that change each pixel's colour by itself.

use super::{NodeSpec, Port, color_filter, number, number_port, palettes, ramp::Ramp};
use crate::{
    Anim, Type,
    kernel::{Real, Rgba, TINY},
    picture::direction,
};

/// Whether a filter goes by alpha.
const BY: [(&str, bool); 2] = [("brightness", false), ("alpha", true)];
const OF: [(&str, bool); 2] = [("color", false), ("alpha", true)];
/// A value this little under a level is on it, however it was rounded.
pub(super) const ON_A_LEVEL: f64 = 1e-4;

pub(in crate::nodes) fn gradient_map() -> NodeSpec {
    let [colors, stops] = Ramp::ports();
    let ports = [
        colors,
        stops,
        Port::choice_of(
            "by",
            &BY,
            "What picks the place on the ramp. By alpha, the ramp's alpha replaces the pixel's.",
        ),
        Port::setting("hard", &[Type::Toggle], "Gives each colour a flat band, from its stop on.")
            .default(false),
        palettes::file_port("source", "colors"),
    ];
    color_filter(
        "gradient_map",
        "Colours a picture from a ramp, by its brightness or its alpha.",
        ports,
        |node, shader, own| {
            let is_by_alpha = node.chosen("by", &BY)?;
            let place = if is_by_alpha { own.alpha().clone() } else { own.brightness() };
            let ramp = Ramp::of(node, shader)?;
            let color = if node.get("hard")? { ramp.band_at(&place) } else { ramp.at(&place) };
            let kept = if is_by_alpha { shows(&own) } else { own.alpha().clone() };
            Ok(color.with_alpha(color.alpha() * kept))
        },
    )
    .with_keywords(&["colour ramp", "color ramp", "colorize", "lut", "fire", "duotone"])
}

pub(in crate::nodes) fn levels() -> NodeSpec {
    let ports = [
        number_port("low", 0.0, "What becomes 0."),
        number_port("high", 1.0, "What becomes 1. Below `low`, it inverts."),
        number_port("gamma", 1.0, "Above 1 it lightens what lies between, and below 1 darkens.")
            .range(0.01, 100.0),
        Port::choice_of("of", &OF, "What it changes."),
    ];
    color_filter(
        "levels",
        "Stretches a range of colour or alpha to run from 0 to 1.",
        ports,
        |node, shader, own| {
            let low = number(node, shader, "low")?;
            let span = number(node, shader, "high")? - &low;
            let rate = span.abs().is_below(TINY).select(TINY, &span).reciprocal();
            let power = number(node, shader, "gamma")?.reciprocal();
            let level = |value: &Real| (value * &rate + -&(&low * &rate)).saturated().pow_of_share(&power);
            Ok(if node.chosen("of", &OF)? { own.with_alpha(level(own.alpha())) } else { own.map_rgb(level) })
        },
    )
    .with_keywords(&["gamma", "invert", "curves", "contrast", "remap"])
}

pub(in crate::nodes) fn threshold() -> NodeSpec {
    let ports = [
        number_port("level", 0.5, "What is under this is cleared."),
        number_port("softness", 0.0, "How wide a range round the level fades.").at_least(0.0),
        Port::choice_of("by", &BY, "What is measured. By alpha, what stays becomes opaque."),
    ];
    color_filter(
        "threshold",
        "Clears whatever is darker or fainter than a level.",
        ports,
        |node, shader, own| {
            let level = number(node, shader, "level")? - ON_A_LEVEL;
            let softness = number(node, shader, "softness")?;
            let (value, kept) = match node.chosen("by", &BY)? {
                true => (own.alpha().clone(), shows(&own)),
                false => (own.brightness(), own.alpha().clone()),
            };
            Ok(own.with_alpha((value - level).softly_positive(&softness) * kept))
        },
    )
    .with_keywords(&["cutoff", "alpha test", "luma key", "metaball", "erode"])
}

pub(in crate::nodes) fn posterize() -> NodeSpec {
    let steps = Port::integer("steps", "How many levels each channel has.").default(4).range(2.0, 256.0);
    color_filter("posterize", "Rounds each channel to a few levels.", [steps], |node, shader, own| {
        let gaps = shader.setting(node.get("steps")?) - 1.0;
        Ok(own.map_rgb(|channel| (channel * &gaps + (0.5 + ON_A_LEVEL)).floor() * gaps.reciprocal()))
    })
    .with_keywords(&["quantize", "bands", "toon", "cel"])
}

pub(in crate::nodes) fn adjust() -> NodeSpec {
    /// What CSS takes for grey, and the sine's part in its turn of hue.
    const GREY: [f64; 3] = [0.213, 0.715, 0.072];
    const ACROSS: [[f64; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
    /// It takes the least tint to its purest. More would only enlarge rounding errors, until grey was not grey.
    const MAX_SATURATION: f64 = 1_000.0;
    let factor = |name: &str, doc: &str| number_port(name, 1.0, doc).at_least(0.0);
    let ports = [
        number_port("hue", 0.0, "Turns the colours round the wheel.").unit("°"),
        factor("saturation", "0 is grey."),
        factor("brightness", "0 is black."),
        factor("contrast", "0 is a flat grey."),
    ];
    let doc = "Changes hue, saturation, brightness and contrast, in that order, as the filters of CSS do.";
    color_filter("adjust", doc, ports, |node, shader, own| {
        let hue = shader.point(&node.get::<Anim<f64>>("hue")?.map(direction));
        let [red, green, blue] = [0, 1, 2].map(|row| {
            let weight = |column: usize| {
                hue.x() * f64::from(row == column)
                    + hue.x().complement() * GREY[column]
                    + hue.y() * ACROSS[row][column]
            };
            own.weighted([0, 1, 2].map(weight)).saturated()
        });
        let turned = Rgba([red, green, blue, own.alpha().clone()]);

        let saturation = number(node, shader, "saturation")?.min(MAX_SATURATION);
        let grey = turned.weighted(GREY.map(|weight| saturation.complement() * weight));
        let brightness = number(node, shader, "brightness")?;
        let contrast = number(node, shader, "contrast")?;
        Ok(turned.map_rgb(|channel| {
            let saturated = (channel * &saturation + &grey).saturated();
            (saturated * &brightness).saturated() * &contrast + contrast.complement() * 0.5
        }))
    })
    .with_keywords(&[
        "hue",
        "saturation",
        "hsv",
        "grayscale",
        "desaturate",
        "brightness",
        "colour grade",
    ])
}

/// Whether a pixel is not clear.
fn shows(color: &Rgba) -> Real {
    color.alpha().is_at_least(0.5 / 255.0)
}
