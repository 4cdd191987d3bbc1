//! Comparisons and ranges that take any number, and refuse what they cannot judge.

use std::{
    cmp::Ordering,
    ops::{Range, RangeInclusive},
};

use kurbo::Vec2;
use rhai::{Dynamic, Engine, NativeCallContext};

use super::numbers::binary;
use crate::script::{
    convert::{Clip, number},
    error::RhaiResult,
};

pub(in crate::script) const ANIM_COMPARED: &str =
    "an anim cannot be compared; compare its values, with `.map` or `.at(t)`";

type Test = fn(Ordering) -> bool;
const TESTS: [(&str, Test); 6] = [
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    ("<=", Ordering::is_le),
    (">", Ordering::is_gt),
    (">=", Ordering::is_ge),
];

pub(super) fn register(engine: &mut Engine) {
    // rhai would answer `false` to each of these.
    let of_anim = || -> RhaiResult<bool> { Err(ANIM_COMPARED.into()) };
    let of_vec2 =
        || -> RhaiResult<bool> { Err("a vec2 has no order; compare its `.x`, `.y` or `.length`".into()) };
    for (symbol, test) in TESTS {
        binary(engine, symbol, move |a, b| compare(a, b).map_or(symbol == "!=", test).into());
        engine.register_fn(symbol, move |a: i64, b: i64| test(a.cmp(&b)));
        engine
            .register_fn(symbol, move |_: Clip, _: Dynamic| of_anim())
            .register_fn(symbol, move |_: Dynamic, _: Clip| of_anim());
        if symbol.starts_with(['<', '>']) {
            engine
                .register_fn(symbol, move |_: Vec2, _: Dynamic| of_vec2())
                .register_fn(symbol, move |_: Dynamic, _: Vec2| of_vec2());
        }
    }
    engine
        .register_fn("contains", |range: Range<i64>, x: f64| {
            is(x, Ordering::is_ge, range.start) && is(x, Ordering::is_lt, range.end)
        })
        .register_fn("contains", |range: RangeInclusive<i64>, x: f64| {
            is(x, Ordering::is_ge, *range.start()) && is(x, Ordering::is_le, *range.end())
        })
        .register_fn("..", |from: Dynamic, to: Dynamic| -> RhaiResult<_> { Ok(whole(&from)?..whole(&to)?) })
        .register_fn("..=", |from: Dynamic, to: Dynamic| -> RhaiResult<_> { Ok(whole(&from)?..=whole(&to)?) })
        .register_fn("range", |from: Dynamic, to: Dynamic| -> RhaiResult<_> {
            Ok(whole(&from)?..whole(&to)?)
        })
        .register_fn("range", |context: NativeCallContext<'_>, from: Dynamic, to: Dynamic, step: Dynamic| {
            context.call_native_fn::<Dynamic>("range", (number(&from)?, number(&to)?, number(&step)?))
        });
}

/// Numbers that differ only by rounding are equal. rhai's own test for that fails at infinity and near 0.
pub(in crate::script) fn compare(a: f64, b: f64) -> Option<Ordering> {
    let is_close = (a - b).is_finite() && (a - b).abs() <= f64::EPSILON * a.abs().max(b.abs());
    if is_close { Some(Ordering::Equal) } else { a.partial_cmp(&b) }
}

fn is(number: f64, test: Test, bound: i64) -> bool {
    compare(number, bound as f64).is_some_and(test)
}

fn whole(value: &Dynamic) -> RhaiResult<i64> {
    let number = number(value)?;
    let is_whole = compare(number, number.round()) == Some(Ordering::Equal) && number.is_finite();
    if is_whole {
        Ok(number.round() as i64)
    } else {
        Err(format!("a range needs whole numbers, not {number}; use `floor` or `round`").into())
    }
}
