//! The least and the greatest that a number can be, which tells the clamps and guards that are not needed.

use super::{MAX_EXPONENT, Op};

const FAR: f64 = f32::MAX as f64;

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Range {
    const ANY: Self = Self { least: -FAR, most: FAR };
    const SHARE: Self = Self { least: 0.0, most: 1.0 };

    pub(super) fn of(op: Op, inputs: &[Self]) -> Self {
        match (op, inputs) {
            (Op::Number(bits), _) if f32::from_bits(bits).is_finite() => {
                Self::holding([f32::from_bits(bits).into()])
            }
            (Op::InputShare(_) | Op::Own(_) | Op::Same, _) => Self::SHARE,
            (Op::Byte(_), _) => Self::holding([0.0, 255.0]),
            (Op::Select, [_, a, b]) => Self::holding([a.least, a.most, b.least, b.most]),
            (Op::Add, [a, b]) => a.with(*b, |a, b| a + b),
            (Op::Subtract, [a, b]) => a.with(*b, |a, b| a - b),
            (Op::Multiply, [a, b]) => a.with(*b, |a, b| a * b),
            (Op::MultiplyAdd, [a, b, c]) => a.with(*b, |a, b| a * b).with(*c, |a, b| a + b),
            (Op::Divide, [a, b]) if b.least > 0.0 || b.most < 0.0 => a.with(*b, |a, b| a / b),
            (Op::Min, [a, b]) => a.with(*b, f64::min),
            (Op::Max, [a, b]) => a.with(*b, f64::max),
            (Op::Saturate, [a]) => a.mapped(|end| end.clamp(0.0, 1.0)),
            (Op::Abs, [a]) => Self::holding([0.0, a.least.abs(), a.most.abs()]),
            // The ends are not rounded as the kernel's numbers are, so one that is nearly whole could go either way.
            (Op::Floor, [a]) => Self::holding([a.least.floor(), a.most.ceil()]),
            (Op::Sqrt, [a]) => Self::holding([0.0, a.most.max(1.0).sqrt()]),
            (Op::Exp2, _) => Self::holding([0.0, libm::exp2(MAX_EXPONENT.into())]),
            (Op::Less, [a, b]) => Self::test(a.most < b.least, a.least >= b.most),
            (Op::AtMost, [a, b]) => Self::test(a.most <= b.least, a.least > b.most),
            (Op::Equal, [a, b]) => Self::test(false, a.most < b.least || a.least > b.most),
            _ => Self::ANY,
        }
    }

    /// The one number that it holds.
    pub(super) fn only(self) -> Option<f64> {
        (self.least == self.most).then_some(self.least)
    }

    fn holding<const N: usize>(numbers: [f64; N]) -> Self {
        let numbers = numbers.map(|number| number.clamp(-FAR, FAR));
        Self {
            least: numbers.into_iter().fold(FAR, f64::min),
            most: numbers.into_iter().fold(-FAR, f64::max),
        }
    }

    fn test(always: bool, never: bool) -> Self {
        if always || never { Self::holding([always.into()]) } else { Self::SHARE }
    }

    fn mapped(self, change: fn(f64) -> f64) -> Self {
        Self::holding([change(self.least), change(self.most)])
    }

    /// For an operation whose extremes lie at the corners.
    fn with(self, other: Self, combine: fn(f64, f64) -> f64) -> Self {
        let [low, high] =
            [self.least, self.most].map(|own| [combine(own, other.least), combine(own, other.most)]);
        Self::holding([low[0], low[1], high[0], high[1]])
    }
}
