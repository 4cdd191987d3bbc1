//! The functions of plain numbers, vec2s and colours, for a pixel's values.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, TAU};

use rhai::{Dynamic, Engine};

use super::traced::{Traced, overload};
use crate::{
    kernel::{
        Real, Rgba, TINY, Word, Xy,
        noise::{self, Lattice},
    },
    script::{convert, error::RhaiResult},
};

type Unary = fn(&Real) -> Real;
type Binary = fn(&Real, &Real) -> Real;

const UNARY: [(&str, Unary); 18] = [
    ("sin", sin),
    ("cos", cos),
    ("tan", |x| sin(x) / cos(x)),
    ("asin", |x| x.atan2(&(x * x).complement().sqrt())),
    ("acos", |x| (x * x).complement().sqrt().atan2(x)),
    ("atan", |x| x.atan2(&1.0.into())),
    ("sinh", |x| (exp(x) - exp(&-x)) * 0.5),
    ("cosh", |x| (exp(x) + exp(&-x)) * 0.5),
    ("tanh", |x| ((exp(&(x * 2.0)) + 1.0).reciprocal() * 2.0).complement()),
    ("sqrt", Real::sqrt),
    ("exp", exp),
    ("ln", |x| x.log2() * LN_2),
    ("log", |x| x.log2() * LOG10_2),
    ("fract", Real::fract),
    ("abs", Real::abs),
    ("sign", |x| x.is_above(0.0) - x.is_below(0.0)),
    ("to_radians", |x| x * (TAU / 360.0)),
    ("to_degrees", |x| x * (360.0 / TAU)),
];
/// These are properties too.
const ROUNDING: [(&str, Unary); 6] = [
    ("floor", Real::floor),
    ("ceil", ceil),
    ("ceiling", ceil),
    ("round", |x| x.is_below(0.0).select(-&(-x).rounded(), x.rounded())),
    ("int", Real::truncated),
    ("fraction", |x| x - x.truncated()),
];
const BINARY: [(&str, Binary); 9] = [
    ("atan", Real::atan2),
    ("atan2", Real::atan2),
    ("hypot", |a, b| Xy::new(a, b).length()),
    ("log", |x, base| x.log2() / base.log2()),
    ("pow", Real::pow),
    ("div", |a, b| (a / b).floor()),
    ("min", |a, b| a.min(b)),
    ("max", |a, b| a.max(b)),
    ("step", |edge, x| x.is_at_least(edge)),
];

pub(super) fn register(engine: &mut Engine) {
    let properties = ROUNDING.map(|(name, function)| (format!("get${name}"), function));
    for (name, function) in
        UNARY.into_iter().chain(ROUNDING).chain(properties.iter().map(|(name, own)| (&**name, *own)))
    {
        overload(engine, name, move |values| Traced::each(values, |[x]| function(&x)));
    }
    for (name, function) in BINARY {
        overload(engine, name, move |values| Traced::each(values, |[a, b]| function(&a, &b)));
    }
    overload(engine, "to_float", |[x]| Ok(x));
    overload(engine, "clamp", |values| Traced::each(values, |[x, low, high]| x.max(low).min(high)));
    overload(engine, "smoothstep", |values| {
        Traced::each(values, |[from, to, x]| ((x - &from) / (to - &from)).saturated().smoothed())
    });
    for name in ["mix", "lerp"] {
        overload(engine, name, mix);
    }
    register_choices(engine);
    register_vec2(engine);
    register_color(engine);
    register_chance(engine);
}

fn register_choices(engine: &mut Engine) {
    engine
        .register_fn("step", |edge: Dynamic, x: Dynamic| -> RhaiResult<_> {
            Ok(i64::from(convert::number(&x)? >= convert::number(&edge)?))
        })
        .register_fn("select", |holds: bool, yes: Dynamic, no: Dynamic| if holds { yes } else { no })
        .register_fn("select", |test: Traced, yes: Dynamic, no: Dynamic| {
            let test = test.test()?;
            let chosen = match (Traced::of(&yes)?, Traced::of(&no)?) {
                (Traced::Color(yes), no) => Traced::Color(Rgba::select(&test, &yes, &no.color()?)),
                (Traced::Test(yes), no) => Traced::Test(test.select(yes, no.test()?)),
                (yes, no) => Traced::each([yes, no], |[yes, no]| test.select(yes, no))?,
            };
            chosen.checked()
        });
}

fn register_vec2(engine: &mut Engine) {
    let direction =
        |degrees: Traced| degrees.number().map(|degrees| Xy::at_turns(&(degrees * (1.0 / 360.0))));
    overload(engine, "vec2", |[x, y]| Ok(Traced::Point(Xy::new(x.number()?, y.number()?))));
    overload(engine, "direction", move |[degrees]| direction(degrees).map(Traced::Point));
    overload(engine, "rotated", move |[point, degrees]| {
        Ok(Traced::Point(point.point()?.rotated(&direction(degrees)?)))
    });
    overload(engine, "dot", |[a, b]| Ok(Traced::Number(a.point()?.dot(&b.point()?))));
    overload(engine, "get$length", |[point]| Ok(Traced::Number(point.point()?.length())));
    overload(engine, "get$angle", |[point]| {
        point.point().map(|point| Traced::Number(point.y().atan2(point.x()) * (360.0 / TAU)))
    });
    overload(engine, "normalized", |[point]| {
        let point = point.point()?;
        let scale = point.length().max(TINY).reciprocal();
        Ok(Traced::Point(point.map(|along| along * &scale)))
    });
}

fn register_color(engine: &mut Engine) {
    let rgba = |[r, g, b, a]: [Traced; 4]| {
        Ok(Traced::Color(Rgba([r.number()?, g.number()?, b.number()?, a.number()?]).saturated()))
    };
    overload(engine, "rgba", rgba);
    overload(engine, "rgb", move |[r, g, b]| rgba([r, g, b, Traced::Number(1.0.into())]));
    overload(engine, "faded", |[color, opacity]| {
        let color = color.color()?;
        Ok(Traced::Color(color.with_alpha(color.alpha() * opacity.number()?.saturated())))
    });
    overload(engine, "get$brightness", |[color]| Ok(Traced::Number(color.color()?.brightness())));
}

fn register_chance(engine: &mut Engine) {
    let zero = || Traced::Number(0.0.into());
    overload(engine, "random", move |[seed]| random([seed, zero()]));
    overload(engine, "random", random);
    overload(engine, "noise", move |[at]| value_noise(at, &zero(), None));
    overload(engine, "noise", |[at, seed]| value_noise(at, &seed, None));
    overload(engine, "noise", |[at, seed, period]| value_noise(at, &seed, Some(period.point_or_number()?)));
}

fn random(values: [Traced; 2]) -> RhaiResult<Traced> {
    Ok(Traced::Number(noise::share(&hash_of(&values))))
}

fn value_noise(at: Traced, seed: &Traced, period: Option<Xy>) -> RhaiResult<Traced> {
    let at = if let Traced::Number(x) = at { Xy::new(x, 0.0) } else { at.point()? };
    let periods = [0, 1].map(|axis| period.as_ref().map(|period| period.0[axis].rounded().max(1.0)));
    Ok(Traced::Number(Lattice { seed: hash_of(std::slice::from_ref(seed)), periods }.value(&at)))
}

fn hash_of(values: &[Traced]) -> Word {
    values.iter().flat_map(Traced::parts).fold(Word::seed(0.0), |hash, part| noise::stirred(&hash, part))
}

/// Colours are weighted by alpha, as plain ones are.
fn mix(values: [Traced; 3]) -> RhaiResult<Traced> {
    let [Traced::Color(a), b, amount] = values else {
        return Traced::each(values, |[a, b, amount]| a.mix(b, &amount));
    };
    let amount = amount.number()?;
    let mixed = a.premultiplied().zip(&b.color()?.premultiplied(), |a, b| a.mix(b, &amount));
    Ok(Traced::Color(mixed.straightened().saturated()))
}

fn sin(radians: &Real) -> Real {
    (radians * TAU.recip()).sin_of_turns()
}

fn cos(radians: &Real) -> Real {
    (radians * TAU.recip()).cos_of_turns()
}

fn exp(power: &Real) -> Real {
    (power * LOG2_E).exp2()
}

fn ceil(x: &Real) -> Real {
    -&(-x).floor()
}
