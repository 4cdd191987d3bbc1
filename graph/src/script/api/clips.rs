//! Anims: making them from functions, reading them, and arithmetic.

use kurbo::Vec2;
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::{geometry::OPERATORS, nodes};
use crate::{
    Anim, Time, Type, Value,
    script::{
        closure::Closure,
        convert::{self, Clip, number, to_dynamics},
        error::{RhaiResult, raise},
        host::Host,
    },
    suggest,
    value::literal,
};

pub(super) fn register(engine: &mut Engine) {
    let seconds = |time: Option<Time>| time.map_or(Dynamic::UNIT, |time| time.seconds().into());
    engine
        .register_type_with_name::<Clip>("anim")
        .register_fn("anim", anim)
        .register_fn("still", |value: Dynamic| operand(&value).map(Clip::from))
        .register_get("duration", |clip: &mut Clip| {
            clip.value.length().finite().map_or(f64::INFINITY, Time::seconds)
        })
        .register_get("intro", move |clip: &mut Clip| {
            seconds(clip.value.length().cycle().map(|cycle| cycle.intro))
        })
        .register_get("period", move |clip: &mut Clip| {
            seconds(clip.value.length().cycle().map(|cycle| cycle.period))
        })
        .register_get("live", |clip: &mut Clip| clip.value.is_live())
        .register_indexer_get(part)
        .register_fn("at", |clip: Clip, seconds: Dynamic| {
            Host::read(&to_dynamics(&clip.value), number(&seconds)?)
        })
        .register_fn("map", |context: NativeCallContext<'_>, clip: Clip, function: FnPtr| {
            Closure::of(&context, function)?.over(&to_dynamics(&clip.value).map(|value| vec![value]))
        })
        .register_fn("zip", |context: NativeCallContext<'_>, clip: Clip, other: Dynamic, function: FnPtr| {
            Closure::of(&context, function)?
                .over(&to_dynamics(&clip.value).zip(&to_dynamics(&operand(&other)?), |a, b| vec![a, b]))
        })
        .register_fn("-", |clip: Clip| {
            nodes::call("multiply", vec![Dynamic::from(clip), Dynamic::from_int(-1)])
        });
    for ((symbol, _), node) in OPERATORS.into_iter().zip(["add", "subtract", "multiply", "multiply"]) {
        let apply = move |a: Dynamic, b: Dynamic| {
            nodes::call(node, vec![a, if symbol == "/" { reciprocal(&b)? } else { b }])
        };
        engine
            .register_fn(symbol, move |a: Clip, b: Dynamic| apply(Dynamic::from(a), b))
            .register_fn(symbol, move |a: Dynamic, b: Clip| apply(a, Dynamic::from(b)));
    }
}

fn operand(value: &Dynamic) -> RhaiResult<Value> {
    convert::to_value(value).map_err(|what| raise(format!("this is {what}")))
}

fn anim(context: NativeCallContext<'_>, duration: Dynamic, function: FnPtr) -> RhaiResult<Clip> {
    let arguments = |seconds: f64| vec![seconds.into()];
    let clock = if convert::as_number(&duration) == Some(f64::INFINITY) {
        Anim::endless(arguments)
    } else {
        let json = nodes::to_json(&duration).ok_or_else(|| {
            format!("the duration is {}; use a number, or a `seconds` port", convert::describe(&duration))
        })?;
        let clock = literal::read(&json).and_then(|duration| Ok(Anim::from_fn(duration, arguments)?));
        clock.map_err(|reason| raise(format!("the duration {reason}")))?
    };
    Closure::of(&context, function)?.over(&clock)
}

/// `.x` and `.y` of a vec2 anim, or another output of the node that made it.
fn part(clip: &mut Clip, name: &str) -> RhaiResult<Clip> {
    let output = clip.outputs.iter().find(|(output, _)| output == name).map(|(_, value)| value.clone());
    match (output, &clip.value, name) {
        (Some(output), ..) => Ok(Clip { value: output, ..clip.clone() }),
        (_, Value::Vec2(point), "x") => Ok(Value::from(point.map(|point| point.x)).into()),
        (_, Value::Vec2(point), "y") => Ok(Value::from(point.map(|point| point.y)).into()),
        _ => {
            let known = clip
                .outputs
                .iter()
                .map(|(output, _)| output.as_str())
                .chain(["duration", "intro", "period", "live"]);
            Err(raise(format!(
                "an anim has no `{name}`{}, or use `.at(t)` to get a value",
                suggest(name, known)
            )))
        }
    }
}

fn reciprocal(divisor: &Dynamic) -> RhaiResult<Dynamic> {
    let inverted: Value = match operand(divisor)? {
        Value::Number(clip) => clip.map(f64::recip).into(),
        Value::Vec2(clip) => clip.map(|v| Vec2::new(v.x.recip(), v.y.recip())).into(),
        other => {
            return Err(raise(format!(
                "can divide only by {}, not a {}",
                Type::list(&[Type::Number, Type::Vec2]),
                other.ty()
            )));
        }
    };
    Ok(Dynamic::from(Clip::from(inverted)))
}
