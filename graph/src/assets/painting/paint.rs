//! Lays one pixel on another. Both have straight alpha.

use std::sync::LazyLock;

use super::Operator;
use crate::assets::blend::{Mode, Rgb};

/// The levels in which a file's colours are mixed. They are always kept as sRGB.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::assets) enum Light {
    #[default]
    Encoded,
    Linear,
}

/// How a layer is laid on what is below it.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub(super) mode: Mode,
    pub(super) operator: Operator,
    pub(super) opacity: f32,
    pub(super) fill: f32,
    pub(super) light: Light,
}

impl Paint {
    /// Whether it changes what lies outside the layer too.
    pub(super) fn clears_the_rest(self) -> bool {
        matches!(self.operator, Operator::Stencil | Operator::Underlay)
    }

    /// Whether it can show where nothing lies below.
    pub(super) fn shows_alone(self) -> bool {
        matches!(self.operator, Operator::Over | Operator::Underlay | Operator::Plus)
    }

    #[inline]
    pub(super) fn lay(self, under: [u8; 4], top: [u8; 4]) -> [u8; 4] {
        if top[3] == 0 && !self.clears_the_rest() {
            return under;
        }
        let hides_under = under[3] == 0 || (top[3] == u8::MAX && self.mode == Mode::Normal);
        if hides_under && self.operator == Operator::Over && self.opacity * self.fill == 1.0 {
            return top;
        }
        self.compose(under, top)
    }

    fn compose(self, under: [u8; 4], top: [u8; 4]) -> [u8; 4] {
        let cover = share(under[3]);
        let alpha = share(top[3]) * self.opacity * self.fill;
        let with_alpha = |alpha: f32| [under[0], under[1], under[2], byte(alpha)];
        let below = self.light.levels(under);
        let above = self.light.levels(top);
        let shared = || self.mixed(below, above, share(top[3]) * self.opacity);
        match self.operator {
            Operator::Over => self.light.sum([(shared(), cover), (above, alpha * (1.0 - cover))]),
            Operator::Atop => self.light.pixel(shared(), cover),
            Operator::Erase => with_alpha(cover * (1.0 - alpha)),
            Operator::SubtractAlpha => with_alpha(cover - alpha),
            Operator::Stencil => with_alpha(cover * alpha),
            Operator::Underlay => self.light.sum([(below, alpha * cover), (above, alpha * (1.0 - cover))]),
            Operator::Plus => self.light.sum([(below, cover), (above, alpha)]),
        }
    }

    /// The colour where what lies below is opaque. `alpha` leaves the fill out.
    fn mixed(self, below: Rgb, above: Rgb, alpha: f32) -> Rgb {
        let neutral = match self.mode {
            Mode::ColorDodge | Mode::Add | Mode::Difference => 0.0,
            Mode::LinearLight | Mode::VividLight => 0.5,
            Mode::ColorBurn | Mode::LinearBurn => 1.0,
            mode => return between(below, mode.mix(below, above), alpha * self.fill),
        };
        // In these modes the fill moves the colour towards the one that does nothing.
        between(below, self.mode.mix(below, between([neutral; 3], above, self.fill)), alpha)
    }
}

impl Light {
    /// The pixel that lies a share of the way from one to another.
    pub(super) fn fade(self, from: [u8; 4], to: [u8; 4], amount: f32) -> [u8; 4] {
        if from == to {
            return from;
        }
        self.sum([
            (self.levels(from), share(from[3]) * (1.0 - amount)),
            (self.levels(to), share(to[3]) * amount),
        ])
    }

    fn levels(self, [r, g, b, _]: [u8; 4]) -> Rgb {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| match share(byte as u8) {
                level @ ..=0.04045 => level / 12.92,
                level => libm::powf((level + 0.055) / 1.055, 2.4),
            })
        });
        match self {
            Self::Encoded => [share(r), share(g), share(b)],
            Self::Linear => [r, g, b].map(|level| LINEAR[usize::from(level)]),
        }
    }

    fn pixel(self, [r, g, b]: Rgb, alpha: f32) -> [u8; 4] {
        [self.byte(r), self.byte(g), self.byte(b), byte(alpha)]
    }

    /// A level from 0 to 1, as sRGB.
    pub(in crate::assets) fn byte(self, level: f32) -> u8 {
        match self {
            Self::Encoded => byte(level),
            Self::Linear if level <= 0.003_130_8 => byte(level * 12.92),
            Self::Linear => byte(1.055 * libm::powf(level, 1.0 / 2.4) - 0.055),
        }
    }

    /// The sum of two colours, each with its alpha.
    fn sum(self, [(first, first_alpha), (second, second_alpha)]: [(Rgb, f32); 2]) -> [u8; 4] {
        let alpha = (first_alpha + second_alpha).min(1.0);
        let level = |channel: usize| (first[channel] * first_alpha + second[channel] * second_alpha) / alpha;
        if alpha > 0.0 { self.pixel([level(0), level(1), level(2)], alpha) } else { [0; 4] }
    }
}

fn between(from: Rgb, to: Rgb, amount: f32) -> Rgb {
    let level = |channel: usize| from[channel] + (to[channel] - from[channel]) * amount;
    [level(0), level(1), level(2)]
}

pub(super) fn share(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// The product of two shares, as bytes.
pub(super) fn scaled(level: u8, by: u8) -> u8 {
    ((u32::from(level) * u32::from(by) + 127) / 255) as u8
}
