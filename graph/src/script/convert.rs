//! Values between scripts and wires.

use std::sync::Arc;

use kurbo::Vec2;
use rhai::{Array, Dynamic};

use super::{
    engine,
    error::{RhaiResult, raise},
};
use crate::{Anim, Animatable, Color, Length, Path, Picture, Quad, Type, Value, value::FromValue};

/// What scripts call an anim.
#[derive(Clone)]
pub(super) struct Clip {
    pub(super) value: Value,
    /// Every output of the node that it came from.
    pub(super) outputs: Arc<[(String, Value)]>,
}

impl From<Value> for Clip {
    fn from(value: Value) -> Self {
        Self { value, outputs: Arc::default() }
    }
}

pub(super) fn describe(value: &Dynamic) -> String {
    match engine::get().map_type_name(value.type_name()) {
        "()" => "nothing".to_owned(),
        "i64" | "f64" => "a number".to_owned(),
        "string" => "text".to_owned(),
        name @ ("anim" | "array") => format!("an {name}"),
        name => format!("a {name}"),
    }
}

/// Whole or not.
pub(super) fn as_number(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or(value.as_int().ok().map(|whole| whole as f64))
}

pub(super) fn number(value: &Dynamic) -> RhaiResult<f64> {
    as_number(value).ok_or_else(|| format!("expected a number, not {}", describe(value)).into())
}

/// A plain value, or the value of a still.
pub(super) fn plain<T: FromValue>(value: &Dynamic) -> RhaiResult<T> {
    let still = to_value(value).ok().filter(|value| value.length() == Length::STILL);
    still.as_ref().and_then(T::from_value).ok_or_else(|| {
        let advice = if value.is::<Clip>() { "; use `.at(t)` or `.map` to get at its values" } else { "" };
        raise(format!("expected {}, not {}{advice}", Type::list(T::TYPES), describe(value)))
    })
}

/// An anim as it is, and a plain value as a still. The error says what the value is instead.
pub(super) fn to_value(value: &Dynamic) -> Result<Value, String> {
    fn still<T: Animatable>(value: &Dynamic) -> Option<Anim<T>> {
        value.read_lock::<T>().map(|value| Anim::still(value.clone()))
    }
    let quads = || match value.read_lock::<Array>() {
        Some(list) => list.iter().map(|item| item.clone().try_cast::<Quad>()).collect(),
        None => Some(vec![value.clone().try_cast::<Quad>()?]),
    };
    let converted: Option<Value> = (value.read_lock::<Clip>().map(|clip| clip.value.clone()))
        .or_else(|| as_number(value).map(|number| Anim::still(number).into()))
        .or_else(|| still::<Vec2>(value).map(Into::into))
        .or_else(|| still::<Color>(value).map(Into::into))
        .or_else(|| still::<Path>(value).map(Into::into))
        .or_else(|| still::<Picture>(value).map(Into::into))
        .or_else(|| quads().map(|quads: Vec<Quad>| Anim::still(mesh(quads)).into()));
    let converted =
        converted.ok_or_else(|| format!("{}, not {}", describe(value), Type::list(Type::CLIPS)))?;
    let is_finite = match &converted {
        Value::Number(clip) => clip.constant().is_none_or(|number| number.is_finite()),
        Value::Vec2(clip) => clip.constant().is_none_or(|vec2| vec2.is_finite()),
        _ => true,
    };
    if is_finite { Ok(converted) } else { Err("NaN or infinity; look for a division by 0".to_owned()) }
}

pub(super) fn mesh(quads: Vec<Quad>) -> Picture {
    let bounds = quads.iter().map(Quad::bounds).reduce(|a, b| a.union(b));
    bounds.map_or_else(Picture::default, |bounds| Picture::mesh(quads, bounds))
}

pub(super) fn to_dynamics(value: &Value) -> Anim<Dynamic> {
    match value {
        Value::Number(clip) => clip.map(Dynamic::from),
        Value::Vec2(clip) => clip.map(Dynamic::from),
        Value::Color(clip) => clip.map(Dynamic::from),
        Value::Path(clip) => clip.map(Dynamic::from),
        Value::Picture(clip) => clip.map(Dynamic::from),
        Value::Text(text) | Value::File(text) => Anim::still(text.into()),
        Value::Key(_) => Anim::still(Dynamic::UNIT),
        Value::Toggle(on) => Anim::still((*on).into()),
        Value::Time(time) => Anim::still(time.seconds().into()),
    }
}
