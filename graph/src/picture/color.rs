//! Colours.

use std::{fmt, str::FromStr};

use crate::Mix;

/// An sRGB colour with straight alpha; each channel runs from 0 to 1.
///
/// ```
/// let sky: flipwire_graph::Color = "skyblue".parse()?;
/// assert_eq!(sky.to_string(), "#87ceeb");
/// # Ok::<(), flipwire_graph::ColorError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub [f32; 4]);

/// Why a text is not a [`Color`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a colour; write a CSS colour, like \"#ff8800\" or \"tomato\"")]
pub struct ColorError(String);

impl Color {
    /// Fully transparent.
    pub const CLEAR: Self = Self([0.0; 4]);
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self([1.0; 4]);

    /// What red, green and blue each add to a colour's brightness.
    pub(crate) const BRIGHTNESS: [f64; 3] = [0.2126, 0.7152, 0.0722];

    /// The colour of four bytes: red, green, blue and straight alpha.
    pub fn from_bytes(rgba: [u8; 4]) -> Self {
        Self(rgba.map(|byte| f32::from(byte) / 255.0))
    }

    /// The nearest four bytes.
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    /// The channels with red, green and blue multiplied by alpha.
    pub fn premultiplied(self) -> [f32; 4] {
        let [r, g, b, a] = self.0;
        [r * a, g * a, b * a, a]
    }

    pub(crate) fn tinted(self, tint: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] * tint.0[channel]))
    }

    pub(crate) fn faded(self, opacity: f64) -> Self {
        self.tinted(Self([1.0, 1.0, 1.0, opacity as f32]))
    }
}

impl Mix for Color {
    /// Weights by alpha, as CSS does, so that a fade to `transparent` does not pass through grey.
    fn mix(self, other: Self, amount: f64) -> Self {
        if amount == 0.0 || amount == 1.0 {
            return if amount == 0.0 { self } else { other };
        }
        let blend =
            |a: [f32; 4], b: [f32; 4], channel: usize| f64::from(a[channel]).mix(b[channel].into(), amount);
        let alpha = blend(self.0, other.0, 3);
        Self(std::array::from_fn(|channel| {
            let value = if channel < 3 && alpha > 0.0 {
                blend(self.premultiplied(), other.premultiplied(), channel) / alpha
            } else {
                blend(self.0, other.0, channel)
            };
            value.clamp(0.0, 1.0) as f32
        }))
    }
}

impl FromStr for Color {
    type Err = ColorError;

    fn from_str(text: &str) -> Result<Self, ColorError> {
        // The parser takes hex digits with no `#`, which would make colours of words like "fade".
        let is_bare_hex = text.trim().chars().all(|c| c.is_ascii_hexdigit());
        let channels = csscolorparser::parse(&names_to_hex(text)).ok().map(|color| color.to_array());
        let channels = channels.filter(|channels| !is_bare_hex && channels.iter().all(|c| c.is_finite()));
        channels
            .map(|channels| Self(channels.map(|c| c.clamp(0.0, 1.0))))
            .ok_or_else(|| ColorError(text.to_owned()))
    }
}

/// Spells each colour's name in hex. The parser's own table of names would take eight more crates to build.
fn names_to_hex(css: &str) -> String {
    let is_separator = |letter: char| letter.is_whitespace() || "),/".contains(letter);
    let respelt = |piece: &str| {
        let word = piece.trim_end_matches(is_separator);
        let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
        // CSS has both spellings, and this table one.
        let name = is_word.then(|| word.to_ascii_lowercase().replace("grey", "gray"))?;
        let named = color::parse_color(&name).ok()?;
        let bytes = named.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array();
        Some(format!("#{:08x}{}", u32::from_be_bytes(bytes), &piece[word.len()..]))
    };
    css.split_inclusive(is_separator)
        .map(|piece| respelt(piece).unwrap_or_else(|| piece.to_owned()))
        .collect()
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.to_bytes();
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a < u8::MAX { write!(f, "{a:02x}") } else { Ok(()) }
    }
}
