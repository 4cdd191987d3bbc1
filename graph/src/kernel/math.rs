//! The functions of a pixel's numbers.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::{Op, Real};

/// Stands in for 0 in a divisor, where the quotient is then held to a range.
pub(crate) const TINY: f64 = 1e-6;
/// A power up to this is worked out by multiplying.
const MAX_MULTIPLIED_POWER: f64 = 8.0;

impl Real {
    pub(crate) fn min(&self, other: impl Into<Self>) -> Self {
        self.binary(Op::Min, other)
    }

    pub(crate) fn max(&self, other: impl Into<Self>) -> Self {
        self.binary(Op::Max, other)
    }

    /// Held from 0 to 1.
    pub(crate) fn saturated(&self) -> Self {
        self.unary(Op::Saturate)
    }

    pub(crate) fn abs(&self) -> Self {
        self.unary(Op::Abs)
    }

    pub(crate) fn floor(&self) -> Self {
        self.unary(Op::Floor)
    }

    pub(crate) fn fract(&self) -> Self {
        self - self.floor()
    }

    /// Halves go up.
    pub(crate) fn rounded(&self) -> Self {
        (self + 0.5).floor()
    }

    /// Rounded towards 0.
    pub(crate) fn truncated(&self) -> Self {
        self.is_below(0.0).select(-&(-self).floor(), self.floor())
    }

    pub(crate) fn sqrt(&self) -> Self {
        self.unary(Op::Sqrt)
    }

    pub(crate) fn exp2(&self) -> Self {
        self.unary(Op::Exp2)
    }

    pub(crate) fn log2(&self) -> Self {
        self.unary(Op::Log2)
    }

    pub(crate) fn reciprocal(&self) -> Self {
        Self::from(1.0) / self
    }

    pub(crate) fn is_below(&self, other: impl Into<Self>) -> Self {
        self.binary(Op::Less, other)
    }

    pub(crate) fn is_above(&self, other: impl Into<Self>) -> Self {
        other.into().is_below(self)
    }

    pub(crate) fn is_at_most(&self, other: impl Into<Self>) -> Self {
        self.binary(Op::AtMost, other)
    }

    pub(crate) fn is_at_least(&self, other: impl Into<Self>) -> Self {
        other.into().is_at_most(self)
    }

    pub(crate) fn equals(&self, other: impl Into<Self>) -> Self {
        self.binary(Op::Equal, other)
    }

    /// 1 − it: the opposite of a test, or what a share leaves.
    pub(crate) fn complement(&self) -> Self {
        Self::from(1.0) - self
    }

    /// `yes` where it is not 0.
    pub(crate) fn select(&self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        Self::new(Op::Select, &[self.clone(), yes.into(), no.into()])
    }

    pub(crate) fn mix(&self, other: impl Into<Self>, amount: &Self) -> Self {
        (other.into() - self) * amount + self
    }

    /// Eases a share in and out.
    pub(crate) fn smoothed(&self) -> Self {
        self * self * (self * -2.0 + 3.0)
    }

    /// Runs from 0 to 1 across a `width` that is centred on 0.
    pub(crate) fn softly_positive(&self, width: &Self) -> Self {
        (self * width.max(TINY).reciprocal() + 0.5).saturated()
    }

    /// From 0 up to `period`. A whole number is safe from the rounding of the quotient.
    pub(crate) fn wrapped_whole(&self, period: &Self) -> Self {
        self - ((self + 0.5) * period.reciprocal()).floor() * period
    }

    pub(crate) fn pow(&self, power: &Self) -> Self {
        let is_small = |power: &f64| power.fract() == 0.0 && (1.0..=MAX_MULTIPLIED_POWER).contains(power);
        if let Some(count) = power.constant().filter(is_small) {
            return (1..count as u32).fold(self.clone(), |product, _| product * self);
        }
        // Only a whole power of a negative number has a value.
        let base = power.fract().equals(0.0).select(self.abs(), self);
        let size = (base.log2() * power).exp2();
        let is_negative = self.is_below(0.0).min((power * 0.5).fract().equals(0.5));
        let is_zero = self.equals(0.0).min(power.is_above(0.0));
        is_zero.select(0.0, is_negative.select(-&size, &size))
    }

    /// As [`pow`](Self::pow), from 0 to 1 and to a power above 0.
    pub(crate) fn pow_of_share(&self, power: &Self) -> Self {
        if power.constant() == Some(1.0) {
            return self.clone();
        }
        self.select((self.log2() * power).exp2(), 0.0)
    }

    /// The sine of so many whole turns.
    pub(crate) fn sin_of_turns(&self) -> Self {
        // A triangle wave brings it within a quarter turn of 0, where the series is quick.
        let angle = (((self - 0.25).fract() - 0.5).abs() - 0.25) * TAU;
        let terms = [1.0, -6.0, 120.0, -5_040.0, 362_880.0, -39_916_800.0].map(f64::recip);
        (&angle * &angle).polynomial(&terms) * angle
    }

    pub(crate) fn cos_of_turns(&self) -> Self {
        (self + 0.25).sin_of_turns()
    }

    /// The angle of (x, self), in radians from −π to π.
    pub(crate) fn atan2(&self, x: &Self) -> Self {
        let [across, down] = [x, self].map(Self::abs);
        let slope = across.min(&down) / across.max(&down).max(f32::MIN_POSITIVE as f64);
        // Halving the angle brings the slope under 0.42, where the series is quick.
        let half = &slope / ((&slope * &slope + 1.0).sqrt() + 1.0);
        let terms = [1.0, -3.0, 5.0, -7.0, 9.0, -11.0, 13.0].map(|divisor| 2.0 / divisor);
        let angle = (&half * &half).polynomial(&terms) * half;
        let angle = down.is_above(across).select(Self::from(FRAC_PI_2) - &angle, &angle);
        let angle = x.is_below(0.0).select(Self::from(PI) - &angle, &angle);
        self.is_below(0.0).select(-&angle, &angle)
    }

    /// The lowest power comes first.
    fn polynomial(&self, terms: &[f64]) -> Self {
        terms.iter().rev().fold(0.0.into(), |sum, term| sum * self + *term)
    }
}
