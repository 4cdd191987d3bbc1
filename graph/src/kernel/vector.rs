//! A pixel's points and colours.

use super::{Real, TINY, Word};
use crate::Color;

/// A point or a direction.
#[derive(Clone)]
pub(crate) struct Xy(pub(crate) [Real; 2]);

/// A colour, with straight alpha unless a method says otherwise.
#[derive(Clone)]
pub(crate) struct Rgba(pub(crate) [Real; 4]);

impl Xy {
    pub(crate) fn new(x: impl Into<Real>, y: impl Into<Real>) -> Self {
        Self([x.into(), y.into()])
    }

    pub(crate) fn x(&self) -> &Real {
        &self.0[0]
    }

    pub(crate) fn y(&self) -> &Real {
        &self.0[1]
    }

    pub(crate) fn map(&self, change: impl Fn(&Real) -> Real) -> Self {
        Self(self.0.each_ref().map(change))
    }

    pub(crate) fn zip(&self, other: &Self, combine: impl Fn(&Real, &Real) -> Real) -> Self {
        Self([0, 1].map(|axis| combine(&self.0[axis], &other.0[axis])))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a - b)
    }

    /// Axis by axis.
    pub(crate) fn times(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    pub(crate) fn dot(&self, other: &Self) -> Real {
        self.x() * other.x() + self.y() * other.y()
    }

    pub(crate) fn length(&self) -> Real {
        // The `abs` tells the guards that this root always has a value.
        self.dot(self).abs().sqrt()
    }

    /// Turned clockwise by the angle of a unit vector.
    pub(crate) fn rotated(&self, by: &Self) -> Self {
        Self::new(self.x() * by.x() + self.y() * -by.y(), self.x() * by.y() + self.y() * by.x())
    }

    /// Its angle clockwise from the x axis, in turns from 0 to 1.
    pub(crate) fn turns(&self) -> Real {
        (self.y().atan2(self.x()) * std::f64::consts::TAU.recip()).fract()
    }

    pub(crate) fn at_turns(turns: &Real) -> Self {
        Self([turns.cos_of_turns(), turns.sin_of_turns()])
    }
}

impl Rgba {
    pub(crate) fn grey(level: Real) -> Self {
        Self([level.clone(), level.clone(), level, 1.0.into()])
    }

    /// A clear pixel is black.
    pub(crate) fn of_pixel(pixel: &Word) -> Self {
        let alpha = pixel.byte(3);
        let scale = alpha.max(1.0).reciprocal();
        let [r, g, b] = [0, 1, 2].map(|channel| (pixel.byte(channel) * &scale).saturated());
        Self([r, g, b, (alpha / 255.0).saturated()])
    }

    pub(crate) fn alpha(&self) -> &Real {
        &self.0[3]
    }

    pub(crate) fn rgb(&self) -> [&Real; 3] {
        [&self.0[0], &self.0[1], &self.0[2]]
    }

    pub(crate) fn brightness(&self) -> Real {
        self.weighted(Color::BRIGHTNESS)
    }

    /// The sum of red, green and blue, each times its weight.
    pub(crate) fn weighted(&self, weights: [impl Into<Real>; 3]) -> Real {
        self.rgb().into_iter().zip(weights).fold(0.0.into(), |sum, (channel, weight)| channel * weight + sum)
    }

    pub(crate) fn with_alpha(&self, alpha: impl Into<Real>) -> Self {
        let [r, g, b] = self.rgb().map(Real::clone);
        Self([r, g, b, alpha.into()])
    }

    /// Alpha stays.
    pub(crate) fn map_rgb(&self, change: impl Fn(&Real) -> Real) -> Self {
        let [r, g, b] = self.rgb().map(change);
        Self([r, g, b, self.alpha().clone()])
    }

    /// All four channels.
    pub(crate) fn zip(&self, other: &Self, combine: impl Fn(&Real, &Real) -> Real) -> Self {
        Self([0, 1, 2, 3].map(|channel| combine(&self.0[channel], &other.0[channel])))
    }

    pub(crate) fn saturated(&self) -> Self {
        Self(self.0.each_ref().map(Real::saturated))
    }

    pub(crate) fn select(test: &Real, yes: &Self, no: &Self) -> Self {
        yes.zip(no, |yes, no| test.select(yes, no))
    }

    pub(crate) fn premultiplied(&self) -> Self {
        self.map_rgb(|channel| channel * self.alpha())
    }

    /// Of a premultiplied colour.
    pub(crate) fn straightened(&self) -> Self {
        let scale = self.alpha().max(TINY).reciprocal();
        self.map_rgb(|channel| channel * &scale)
    }

    /// Its red, green and blue go so far towards the other's. Alpha stays.
    pub(crate) fn tinged(&self, other: &Self, amount: &Real) -> Self {
        self.zip(other, |own, other| own.mix(other, amount)).with_alpha(self.alpha())
    }

    /// The square of how far apart two colours look, alpha aside.
    pub(crate) fn distance_squared(&self, other: &Self) -> Real {
        let miss = self.zip(other, |a, b| a - b);
        miss.dot(&miss)
    }

    /// Of two differences between colours. It weighs each channel roughly as the eye does.
    pub(crate) fn dot(&self, other: &Self) -> Real {
        self.zip(other, |a, b| a * b).weighted([2.0, 4.0, 3.0])
    }

    /// Of equals, the first. With an empty palette, it is itself.
    pub(crate) fn nearest_of(&self, palette: &[Self]) -> Self {
        let candidates = palette.iter().map(|color| (color.clone(), self.distance_squared(color)));
        let nearer = |(best, least): (Self, Real), (color, distance): (Self, Real)| {
            (Self::select(&distance.is_below(&least), &color, &best), least.min(distance))
        };
        candidates.reduce(nearer).map_or_else(|| self.clone(), |(best, _)| best)
    }
}

impl From<Color> for Rgba {
    fn from(color: Color) -> Self {
        Self(color.0.map(|channel| f64::from(channel).into()))
    }
}
