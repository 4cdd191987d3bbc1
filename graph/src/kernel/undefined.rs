//! Clears the pixels for which a script's arithmetic has no value.
//!
//! A graphics driver need not keep a NaN, so a test is carried beside each number instead. It costs nothing where the
//! ranges show that it cannot hold.

use super::{Op, Real, Rgba, Steps, steps::rebuilt};

/// What a division by 0 divides by, so that its quotient is huge and not infinite.
const NEARLY_ZERO: f64 = 1e-20;

#[derive(Clone)]
struct Guarded {
    value: Real,
    is_undefined: Real,
}

impl Rgba {
    pub(crate) fn cleared_where_undefined(&self) -> Self {
        let channels = Steps::of(self).replay(guarded);
        let is_undefined = any_undefined(&channels);
        let color = Self(channels.map(|channel| channel.value));
        color.with_alpha(is_undefined.select(0.0, color.alpha()))
    }
}

fn guarded(op: Op, inputs: &[Guarded]) -> Guarded {
    let values: Vec<Real> = inputs.iter().map(|input| input.value.clone()).collect();
    let inherited = any_undefined(inputs);
    let plain = || rebuilt(op, &values);
    let (value, is_undefined) = match (op, &values[..]) {
        (Op::Number(bits), _) if f32::from_bits(bits).is_nan() => (0.0.into(), 1.0.into()),
        (Op::Sqrt | Op::Log2, [a]) => (plain(), inherited.max(a.is_below(0.0))),
        (Op::Divide, [a, b]) => {
            let is_by_zero = b.equals(0.0);
            (a / is_by_zero.select(NEARLY_ZERO, b), inherited.max(is_by_zero.min(a.equals(0.0))))
        }
        // As with a NaN, no comparison holds.
        (Op::Less | Op::AtMost | Op::Equal, _) => (plain().min(inherited.complement()), 0.0.into()),
        (Op::Select, [test, ..]) => (plain(), test.select(&inputs[1].is_undefined, &inputs[2].is_undefined)),
        _ => (plain(), inherited),
    };
    Guarded { value, is_undefined }
}

fn any_undefined(values: &[Guarded]) -> Real {
    values.iter().fold(0.0.into(), |any, own| any.max(&own.is_undefined))
}
