//! Values that blend, and the clips that blend them.

use kurbo::Vec2;

use super::{Anim, Animatable, Curve, Operation, Time, TimeError};

/// A value that can be blended with another.
pub trait Mix: Animatable {
    /// Exactly `self` at 0 and exactly `other` at 1. Amounts outside 0..1 carry on past them.
    fn mix(self, other: Self, amount: f64) -> Self;
}

impl Mix for f64 {
    fn mix(self, other: Self, amount: f64) -> Self {
        if amount == 1.0 { other } else { self + (other - self) * amount }
    }
}

impl Mix for Vec2 {
    fn mix(self, other: Self, amount: f64) -> Self {
        Self::new(self.x.mix(other.x, amount), self.y.mix(other.y, amount))
    }
}

impl<T: Mix> Anim<T> {
    /// Goes from `from` to `to` in `duration`, along `curve`.
    pub fn tween(from: T, to: T, duration: Time, curve: Curve) -> Result<Self, TimeError> {
        Ok(Self::still(from).mix(&Self::still(to), &Anim::progress(duration, curve)?))
    }

    /// Blends towards `other` by `amount`. As long as the longest of the three.
    pub fn mix(&self, other: &Self, amount: &Anim<f64>) -> Self {
        self.zip3(other, amount, T::mix).played_live_as(|| Operation::from(self).mixed::<T>(other, amount))
    }
}
