//! A number that records how it was worked out, and leaves out work that could change nothing.

use std::{
    ops::{Add, Div, Mul, Neg, Sub},
    sync::Arc,
};

use super::{Op, range::Range};
use crate::stack;

/// A number of one pixel. Arithmetic on it builds a kernel.
#[derive(Clone)]
pub(crate) struct Real(pub(super) Arc<Node>);

/// A pixel's four premultiplied bytes, or a hash.
#[derive(Clone)]
pub(crate) struct Word(pub(super) Real);

pub(super) struct Node {
    pub(super) op: Op,
    pub(super) inputs: Vec<Real>,
    range: Range,
    /// Whether it differs from pixel to pixel.
    varies: bool,
    /// Whether some pixel may have no value for it. A script's guards must then find it, so it is never left out.
    is_doubtful: bool,
    /// The longest chain of operations that leads to it.
    depth: usize,
}

impl Real {
    /// The simplest value that equals `op` of `inputs`.
    pub(super) fn new(op: Op, inputs: &[Self]) -> Self {
        Self::folded(op, inputs).or_else(|| Self::shortened(op, inputs)).unwrap_or_else(|| {
            let range = Range::of(op, &inputs.iter().map(Self::range).collect::<Vec<_>>());
            let is_doubtful = Self::is_doubtful(op, inputs);
            match range.only() {
                Some(number) if !inputs.is_empty() && !is_doubtful => number.into(),
                _ => Self(Arc::new(Node {
                    op,
                    range,
                    is_doubtful,
                    varies: op.reads_the_pixel() || inputs.iter().any(|input| input.0.varies),
                    depth: 1 + inputs.iter().map(Self::depth).max().unwrap_or_default(),
                    inputs: inputs.to_vec(),
                })),
            }
        })
    }

    fn is_doubtful(op: Op, inputs: &[Self]) -> bool {
        let may_be_zero = |value: &Self| (value.range().least..=value.range().most).contains(&0.0);
        match (op, inputs) {
            _ if inputs.iter().any(|input| input.0.is_doubtful) => true,
            (Op::Sqrt | Op::Log2, [a]) => a.0.varies && a.range().least < 0.0,
            (Op::Divide, [a, b]) => b.0.varies && may_be_zero(a) && may_be_zero(b),
            _ => false,
        }
    }

    /// The result, if every input is known. What has no value is left for a script's guards to find.
    fn folded(op: Op, inputs: &[Self]) -> Option<Self> {
        let mut bits = [0; 3];
        for (bits, input) in bits.iter_mut().zip(inputs) {
            let (Op::Number(known) | Op::Word(known)) = input.0.op else { return None };
            *bits = known;
        }
        let [a, b, _] = bits.map(f32::from_bits);
        let has_no_value = (matches!(op, Op::Sqrt | Op::Log2) && a < 0.0) || (op == Op::Divide && b == 0.0);
        let result = op.evaluate(bits).filter(|_| !inputs.is_empty() && !has_no_value)?;
        Some(Self::new(if op.gives_word() { Op::Word(result) } else { Op::Number(result) }, &[]))
    }

    fn shortened(op: Op, inputs: &[Self]) -> Option<Self> {
        let is = |value: &Self, number: f64| value.constant() == Some(number);
        let is_product = |value: &Self| value.0.op == Op::Multiply && value.0.varies;
        Some(match (op, inputs) {
            (Op::Add, [zero, other] | [other, zero]) if is(zero, 0.0) => other.clone(),
            (Op::Multiply, [one, other] | [other, one]) if is(one, 1.0) => other.clone(),
            (Op::Subtract, [a, b]) if is(b, 0.0) => a.clone(),
            (Op::Add, [product, other] | [other, product]) if is_product(product) => {
                Self::new(Op::MultiplyAdd, &[&product.0.inputs[..], std::slice::from_ref(other)].concat())
            }
            (Op::Divide, [a, b]) if is(b, 1.0) => a.clone(),
            (Op::Min | Op::Max, _) if inputs.iter().any(|input| input.0.is_doubtful) => return None,
            (Op::Min, [low, high] | [high, low]) if low.range().most <= high.range().least => low.clone(),
            (Op::Max, [low, high] | [high, low]) if low.range().most <= high.range().least => high.clone(),
            (Op::Saturate, [a]) if a.range().least >= 0.0 && a.range().most <= 1.0 => a.clone(),
            (Op::Abs, [a]) if a.range().least >= 0.0 => a.clone(),
            (Op::Select | Op::SelectWord, [_, yes, no]) if Arc::ptr_eq(&yes.0, &no.0) => yes.clone(),
            (Op::Select | Op::SelectWord, [test, yes, no]) => {
                (if test.constant()? == 0.0 { no } else { yes }).clone()
            }
            _ => return None,
        })
    }

    /// Its value, if that is known already.
    pub(crate) fn constant(&self) -> Option<f64> {
        if let Op::Number(bits) = self.0.op { Some(f32::from_bits(bits).into()) } else { None }
    }

    /// A kernel that uses it has at least this many steps.
    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    fn range(&self) -> Range {
        self.0.range
    }

    pub(super) fn unary(&self, op: Op) -> Self {
        Self::new(op, std::slice::from_ref(self))
    }

    pub(super) fn binary(&self, op: Op, other: impl Into<Self>) -> Self {
        Self::new(op, &[self.clone(), other.into()])
    }
}

impl Word {
    /// What a hash starts from.
    pub(crate) fn seed(whole: impl Into<Real>) -> Self {
        Self(Real::new(Op::Word(0x2545_f491), &[])).hashed(whole)
    }

    pub(crate) fn hashed(&self, whole: impl Into<Real>) -> Self {
        Self(self.0.binary(Op::Hash, whole))
    }

    /// From 0 to 255.
    pub(crate) fn byte(&self, index: u8) -> Real {
        self.0.unary(Op::Byte(index))
    }

    pub(crate) fn is_same(&self, other: &Self) -> Real {
        self.0.binary(Op::Same, &other.0)
    }

    pub(crate) fn select(test: &Real, yes: &Self, no: &Self) -> Self {
        Self(Real::new(Op::SelectWord, &[test.clone(), yes.0.clone(), no.0.clone()]))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        stack::with_room(|| self.inputs.clear());
    }
}

impl From<f64> for Real {
    fn from(number: f64) -> Self {
        let most = f64::from(f32::MAX);
        Self::new(Op::Number((number.clamp(-most, most) as f32).to_bits()), &[])
    }
}

impl From<&Self> for Real {
    fn from(value: &Self) -> Self {
        value.clone()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $op:ident) => {
        impl<T: Into<Real>> $name<T> for &Real {
            type Output = Real;

            fn $method(self, other: T) -> Real {
                self.binary(Op::$op, other)
            }
        }

        impl<T: Into<Real>> $name<T> for Real {
            type Output = Real;

            fn $method(self, other: T) -> Real {
                self.binary(Op::$op, other)
            }
        }
    };
}

operator!(Add, add, Add);
operator!(Sub, sub, Subtract);
operator!(Mul, mul, Multiply);
operator!(Div, div, Divide);

impl Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        Real::from(0.0) - self
    }
}
