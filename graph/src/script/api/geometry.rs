//! Points, colours and paths.

use std::sync::Arc;

use kurbo::{BezPath, Vec2};
use rhai::{Array, Dynamic, Engine};

use super::nodes;
use crate::{
    Color, Mix, Path, Pose,
    path::{self, Pacing, Track},
    picture::direction,
    script::{
        convert::{Clip, as_number, number, plain},
        error::{RhaiResult, raise},
    },
};

pub(super) type Operator = fn(f64, f64) -> f64;
pub(super) const OPERATORS: [(&str, Operator); 4] =
    [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("/", |a, b| a / b)];

pub(super) fn register(engine: &mut Engine) {
    register_vec2(engine);
    register_color(engine);
    register_path(engine);
    for name in ["mix", "lerp"] {
        engine.register_fn(name, mix);
    }
}

fn register_vec2(engine: &mut Engine) {
    engine
        .register_type_with_name::<Vec2>("vec2")
        .register_fn("vec2", |x: Dynamic, y: Dynamic| match (as_number(&x), as_number(&y)) {
            (Some(x), Some(y)) => Ok(Dynamic::from(Vec2::new(x, y))),
            _ => nodes::call("vec2", vec![x, y]),
        })
        .register_fn("direction", |degrees: Dynamic| -> RhaiResult<_> { Ok(direction(number(&degrees)?)) })
        .register_get("x", |v: &mut Vec2| v.x)
        .register_get("y", |v: &mut Vec2| v.y)
        .register_set("x", |v: &mut Vec2, x: Dynamic| number(&x).map(|x| v.x = x))
        .register_set("y", |v: &mut Vec2, y: Dynamic| number(&y).map(|y| v.y = y))
        .register_get("length", |v: &mut Vec2| v.length())
        .register_get("angle", |v: &mut Vec2| path::degrees(*v))
        .register_fn("normalized", |v: Vec2| path::unit(v).unwrap_or_default())
        .register_fn("dot", Vec2::dot)
        .register_fn("rotated", |v: Vec2, degrees: Dynamic| -> RhaiResult<_> {
            Ok(v.rotate_scale(direction(number(&degrees)?)))
        })
        .register_fn("-", |v: Vec2| -v)
        .register_fn("==", |a: Vec2, b: Vec2| a == b)
        .register_fn("!=", |a: Vec2, b: Vec2| a != b);
    for (name, apply) in OPERATORS {
        let each = move |a: Vec2, b: Vec2| Vec2::new(apply(a.x, b.x), apply(a.y, b.y));
        engine
            .register_fn(name, each)
            .register_fn(name, move |a: Vec2, b: f64| each(a, Vec2::splat(b)))
            .register_fn(name, move |a: Vec2, b: i64| each(a, Vec2::splat(b as f64)))
            .register_fn(name, move |a: f64, b: Vec2| each(Vec2::splat(a), b))
            .register_fn(name, move |a: i64, b: Vec2| each(Vec2::splat(a as f64), b));
    }
    printable(engine, |v: &Vec2| format!("vec2({}, {})", v.x, v.y));
}

fn register_color(engine: &mut Engine) {
    let channel = |value: &Dynamic| -> RhaiResult<f32> {
        Some(number(value)?)
            .filter(|n| !n.is_nan())
            .map(|n| n.clamp(0.0, 1.0) as f32)
            .ok_or_else(|| "a colour cannot hold NaN".into())
    };
    let rgba = move |r: Dynamic, g: Dynamic, b: Dynamic, a: Dynamic| -> RhaiResult<_> {
        Ok(Color([channel(&r)?, channel(&g)?, channel(&b)?, channel(&a)?]))
    };
    engine
        .register_type_with_name::<Color>("color")
        .register_fn("rgba", rgba)
        .register_fn("rgb", move |r: Dynamic, g: Dynamic, b: Dynamic| rgba(r, g, b, Dynamic::from_int(1)))
        .register_fn("faded", move |color: Color, opacity: Dynamic| -> RhaiResult<_> {
            Ok(color.faded(channel(&opacity)?.into()))
        })
        .register_get("brightness", |color: &mut Color| {
            Color::BRIGHTNESS
                .iter()
                .zip(color.0)
                .map(|(weight, channel)| weight * f64::from(channel))
                .sum::<f64>()
        })
        .register_fn("*", Color::tinted)
        .register_fn("*", move |color: Color, by: Dynamic| -> RhaiResult<_> {
            let [r, g, b, a] = color.0.map(f64::from);
            let by = number(&by)?;
            rgba((r * by).into(), (g * by).into(), (b * by).into(), a.into())
        })
        .register_fn("==", |a: Color, b: Color| a == b)
        .register_fn("!=", |a: Color, b: Color| a != b);
    for (index, name) in ["r", "g", "b", "a"].into_iter().enumerate() {
        engine.register_get(name, move |color: &mut Color| f64::from(color.0[index]));
        engine.register_set(name, move |color: &mut Color, value: Dynamic| {
            channel(&value).map(|value| color.0[index] = value)
        });
    }
    printable(engine, Color::to_string);
}

fn register_path(engine: &mut Engine) {
    let travel = |path: &Path, progress: &Dynamic| -> RhaiResult<_> {
        Ok(Track::new(path, Pacing::Even).at(number(progress)?))
    };
    engine
        .register_type_with_name::<Path>("path")
        .register_fn("polyline", polyline)
        .register_get("length", |path: &mut Path| {
            path.segments().map(path::cubic).map(path::arc_length).sum::<f64>()
        })
        .register_fn("point_at", move |path: Path, progress: Dynamic| {
            travel(&path, &progress).map(|(point, _)| point.to_vec2())
        })
        .register_fn("angle_at", move |path: Path, progress: Dynamic| {
            travel(&path, &progress).map(|(_, heading)| path::degrees(heading))
        });
    printable(engine, |path: &Path| path.to_svg());
}

fn polyline(points: Array) -> RhaiResult<Path> {
    let mut line = BezPath::new();
    for point in &points {
        let point = plain::<Vec2>(point)?.to_point();
        if line.elements().is_empty() { line.move_to(point) } else { line.line_to(point) }
    }
    path::checked(line).map(Arc::new).map_err(|reason| raise(format!("the path {reason}")))
}

fn mix(a: Dynamic, b: Dynamic, amount: Dynamic) -> RhaiResult<Dynamic> {
    if [&a, &b, &amount].iter().any(|value| value.is::<Clip>()) {
        return nodes::call("mix", vec![a, b, amount]);
    }
    let amount = number(&amount)?;
    Ok(match () {
        () if a.is::<Vec2>() => Dynamic::from(plain::<Vec2>(&a)?.mix(plain(&b)?, amount)),
        () if a.is::<Color>() => Dynamic::from(plain::<Color>(&a)?.mix(plain(&b)?, amount)),
        () if a.is::<Pose>() => {
            let [a, b] = [plain::<Pose>(&a)?, plain(&b)?];
            a.skeleton().check_same(b.skeleton()).map_err(|error| raise(error.to_string()))?;
            Dynamic::from(a.mix(b, amount))
        }
        () => number(&a)?.mix(number(&b)?, amount).into(),
    })
}

/// Lets `print` and interpolated strings show a type.
pub(in crate::script) fn printable<T: Clone + Send + Sync + 'static>(
    engine: &mut Engine,
    show: fn(&T) -> String,
) {
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, move |value: &mut T| show(value));
    }
}
