//! Mathematics in which whole numbers and decimals mix freely, with the same results on every machine.

use rhai::{Dynamic, Engine};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    Curve, Mix,
    script::{
        convert::number,
        error::{RhaiResult, raise},
    },
};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 15] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("sqrt", libm::sqrt),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("fract", |x| x - x.floor()),
    ("to_radians", f64::to_radians),
    ("to_degrees", f64::to_degrees),
];
const BINARY: [(&str, Binary); 6] = [
    ("atan", libm::atan2),
    ("atan2", libm::atan2),
    ("hypot", libm::hypot),
    ("log", |x, base| libm::log(x) / libm::log(base)),
    ("noise", |x, seed| noise(x, seed, f64::INFINITY)),
    ("random", random),
];
/// These give a whole number where they can, so that the result may be an index.
const ROUNDING: [(&str, Unary); 5] = [
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("ceiling", f64::ceil),
    ("round", f64::round),
    ("int", f64::trunc),
];
const EXACT: [(&str, Binary); 3] = [("pow", libm::pow), ("**", libm::pow), ("div", |a, b| (a / b).floor())];

pub(super) fn register(engine: &mut Engine) {
    let more: [(&str, Unary); 3] = [
        ("log", libm::log10),
        ("noise", |x| noise(x, 0.0, f64::INFINITY)),
        ("random", |seed| random(seed, 0.0)),
    ];
    for (name, function) in UNARY.into_iter().chain(more) {
        unary(engine, name, move |x| function(x).into());
    }
    for (name, function) in ROUNDING {
        unary(engine, name, move |x| whole_if_possible(function(x)));
        unary(engine, &format!("get${name}"), move |x| whole_if_possible(function(x)));
    }
    for (name, function) in BINARY {
        binary(engine, name, move |a, b| function(a, b).into());
    }
    for (name, function) in EXACT {
        binary(engine, name, move |a, b| whole_if_possible(function(a, b)));
    }
    engine.register_fn("/", |a: i64, b: i64| whole_if_possible(a as f64 / b as f64));
    for (symbol, function) in [("/=", (|a, b| a / b) as Binary), ("**=", libm::pow)] {
        engine.register_raw_fn(symbol, [std::any::TypeId::of::<i64>(); 2], move |_, arguments| {
            *arguments[0] = whole_if_possible(function(number(arguments[0])?, number(arguments[1])?));
            Ok(())
        });
    }
    ternary(engine, "clamp", |x, low, high| x.max(low).min(high));
    ternary(engine, "noise", noise);
    ternary(engine, "smoothstep", |from, to, x| smooth(((x - from) / (to - from)).clamp(0.0, 1.0)));
    engine.register_fn("curve", |name: &str, progress: Dynamic| -> RhaiResult<f64> {
        Ok(name.parse::<Curve>().map_err(|error| raise(error.to_string()))?.at(number(&progress)?))
    });
}

/// rhai prefers its own function for an exact type to ours for any, so each type is spelt out.
fn unary(engine: &mut Engine, name: &str, function: impl Fn(f64) -> Dynamic + Copy + Send + Sync + 'static) {
    engine.register_fn(name, function).register_fn(name, move |x: i64| function(x as f64));
}

pub(super) fn binary(
    engine: &mut Engine,
    name: &str,
    function: impl Fn(f64, f64) -> Dynamic + Copy + Send + Sync + 'static,
) {
    engine
        .register_fn(name, function)
        .register_fn(name, move |a: i64, b: f64| function(a as f64, b))
        .register_fn(name, move |a: f64, b: i64| function(a, b as f64))
        .register_fn(name, move |a: i64, b: i64| function(a as f64, b as f64));
}

fn ternary(engine: &mut Engine, name: &str, function: fn(f64, f64, f64) -> f64) {
    engine.register_fn(name, move |a: Dynamic, b: Dynamic, c: Dynamic| -> RhaiResult<Dynamic> {
        let result = function(number(&a)?, number(&b)?, number(&c)?);
        Ok(if [a, b, c].iter().all(Dynamic::is_int) { whole_if_possible(result) } else { result.into() })
    });
}

pub(in crate::script) fn whole_if_possible(number: f64) -> Dynamic {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        Dynamic::from_int(number as i64)
    } else {
        number.into()
    }
}

/// From 0 up to 1, fixed by both numbers.
fn random(seed: f64, index: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (xxh3_64_with_seed(&(index + 0.0).to_le_bytes(), (seed + 0.0).to_bits()) >> 11) as f64
        / (1_u64 << 53) as f64
}

/// From -1 to 1, with a new random value at each whole `x`. It repeats every `period`, rounded.
fn noise(x: f64, seed: f64, period: f64) -> f64 {
    let knot = |index: f64| {
        2.0 * random(seed, if period.is_finite() { index.rem_euclid(period.round().max(1.0)) } else { index })
            - 1.0
    };
    knot(x.floor()).mix(knot(x.floor() + 1.0), smooth(x - x.floor()))
}

fn smooth(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
