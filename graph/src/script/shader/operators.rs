//! Arithmetic, comparisons and properties of a pixel's values.

use std::any::TypeId;

use kurbo::Vec2;
use rhai::{Dynamic, Engine};

use super::traced::{Traced, overload};
use crate::{
    Color,
    kernel::{Real, Rgba},
    script::{api::printable, error::RhaiResult},
};

type Binary = fn(&Real, &Real) -> Real;

const ARITHMETIC: [(&str, Binary); 5] = [
    ("+", |a, b| a + b),
    ("-", |a, b| a - b),
    ("/", |a, b| a / b),
    ("%", |a, b| a - (a / b).truncated() * b),
    ("**", Real::pow),
];
const ORDERS: [(&str, Binary); 4] = [
    ("<", |a, b| a.is_below(b)),
    ("<=", |a, b| a.is_at_most(b)),
    (">", |a, b| a.is_above(b)),
    (">=", |a, b| a.is_at_least(b)),
];
const LOGIC: [(&str, Binary); 3] =
    [("&", |a, b| a.min(b)), ("|", |a, b| a.max(b)), ("^", |a, b| (a - b).abs())];
/// Numbers this close are equal, as a renderer's have only seven digits.
const SAME: f64 = 1e-5;

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Traced>("pixel's value");
    printable(engine, |value: &Traced| format!("{} of a pixel", value.kind()));
    for (symbol, apply) in ARITHMETIC {
        overload(engine, symbol, move |values| Traced::each(values, |[a, b]| apply(&a, &b)));
    }
    for (symbol, apply) in ORDERS {
        overload(engine, symbol, move |[a, b]| Ok(Traced::Test(apply(&a.number()?, &b.number()?))));
    }
    for (symbol, apply) in LOGIC {
        overload(engine, symbol, move |[a, b]| Ok(Traced::Test(apply(&a.test()?, &b.test()?))));
    }
    overload(engine, "*", multiply);
    overload(engine, "-", |values| Traced::each(values, |[a]| -&a));
    overload(engine, "+", |[a]| Ok(a));
    overload(engine, "!", |[a]| Ok(Traced::Test(a.test()?.complement())));
    overload(engine, "==", |[a, b]| Ok(Traced::Test(equals(&a, &b)?)));
    overload(engine, "!=", |[a, b]| Ok(Traced::Test(equals(&a, &b)?.complement())));
    register_parts(engine);
}

fn multiply(values: [Traced; 2]) -> RhaiResult<Traced> {
    match values {
        [Traced::Color(a), Traced::Color(b)] => Ok(Traced::Color(a.zip(&b, |a, b| a * b))),
        [Traced::Color(color), by] | [by, Traced::Color(color)] => {
            let by = by.number()?;
            Ok(Traced::Color(color.map_rgb(|channel| (channel * &by).saturated())))
        }
        values => Traced::each(values, |[a, b]| a * b),
    }
}

fn equals(a: &Traced, b: &Traced) -> RhaiResult<Real> {
    if a.kind() != b.kind() {
        return Err(format!("{} cannot be compared with {}", a.kind(), b.kind()).into());
    }
    Ok(a.parts()
        .iter()
        .zip(b.parts())
        .fold(1.0.into(), |all: Real, (a, b)| all.min((a - b).abs().is_at_most(SAME))))
}

fn register_parts(engine: &mut Engine) {
    for (index, name) in ["x", "y"].into_iter().enumerate() {
        overload(engine, &format!("get${name}"), move |[point]| {
            Ok(Traced::Number(point.point()?.0[index].clone()))
        });
        setter::<Vec2>(engine, name, move |whole, part| {
            let mut point = whole.point()?;
            point.0[index] = part;
            Ok(Traced::Point(point))
        });
    }
    for (index, name) in ["r", "g", "b", "a"].into_iter().enumerate() {
        overload(engine, &format!("get${name}"), move |[color]| {
            Ok(Traced::Number(color.color()?.0[index].clone()))
        });
        setter::<Color>(engine, name, move |whole, part| {
            let Rgba(mut channels) = whole.color()?;
            channels[index] = part.saturated();
            Ok(Traced::Color(Rgba(channels)))
        });
    }
}

/// A `Plain` value becomes a traced one when a part of it does.
fn setter<Plain: 'static>(
    engine: &mut Engine,
    name: &str,
    set: impl Fn(Traced, Real) -> RhaiResult<Traced> + Copy + Send + Sync + 'static,
) {
    let traced = TypeId::of::<Traced>();
    for signature in [[traced, TypeId::of::<Dynamic>()], [TypeId::of::<Plain>(), traced]] {
        engine.register_raw_fn(format!("set${name}"), signature, move |_, arguments| {
            *arguments[0] = Dynamic::from(
                set(Traced::of(arguments[0])?, Traced::of(arguments[1])?.number()?)?.checked()?,
            );
            Ok(())
        });
    }
}
