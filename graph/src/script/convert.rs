//! Values between scripts and wires.

use std::sync::Arc;

use rhai::{Array, Dynamic};

use super::{
    engine,
    error::{RhaiResult, raise},
    host::Host,
};
use crate::{
    Anim, Length, Picture, Quad, Type, Value,
    anim::Context,
    value::{ClipValue, FromValue, with_clip, with_clip_type},
};

/// What scripts call an anim.
#[derive(Clone)]
pub(super) struct Clip {
    pub(super) value: Value,
    /// Every output of the node that it came from.
    pub(super) outputs: Arc<[(String, Value)]>,
}

/// What a script gave in place of a value for a wire. The message reads on from "gives".
#[derive(Debug, thiserror::Error)]
pub(super) enum NoValue {
    #[error("{0}, not {clips}", clips = Type::list(Type::CLIPS))]
    OtherType(String),
    #[error("NaN or infinity; look for a division by 0")]
    NotFinite,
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
    let context =
        if value.is::<Clip>() { Host::with(|host| host.context.clone())? } else { Context::default() };
    still.and_then(|still| T::from_value(&still, &context)).ok_or_else(|| {
        let advice = if value.is::<Clip>() { "; use `.at(t)` or `.map` to get at its values" } else { "" };
        raise(format!("expected {}, not {}{advice}", Type::list(T::TYPES), describe(value)))
    })
}

/// An anim as it is, and a plain value as a still.
pub(super) fn to_value(value: &Dynamic) -> Result<Value, NoValue> {
    let still = |ty: &Type| {
        with_clip_type!(
            ty,
            |T| value.read_lock::<T>().map(|held| T::wrap(Anim::still(T::clone(&held)))),
            None
        )
    };
    let quads = || match value.read_lock::<Array>() {
        Some(list) => list.iter().map(|item| item.clone().try_cast::<Quad>()).collect(),
        None => Some(vec![value.clone().try_cast::<Quad>()?]),
    };
    let converted = (value.read_lock::<Clip>().map(|clip| clip.value.clone()))
        .or_else(|| as_number(value).map(|number| Anim::still(number).into()))
        .or_else(|| Type::CLIPS.iter().find_map(still))
        .or_else(|| quads().map(|quads: Vec<Quad>| Anim::still(mesh(quads)).into()));
    let converted: Value = converted.ok_or_else(|| NoValue::OtherType(describe(value)))?;
    // Larger values are checked once, as they leave the node.
    let is_finite = match &converted {
        Value::Number(clip) => clip.constant().is_none_or(ClipValue::is_finite),
        Value::Vec2(clip) => clip.constant().is_none_or(ClipValue::is_finite),
        _ => true,
    };
    if is_finite { Ok(converted) } else { Err(NoValue::NotFinite) }
}

pub(super) fn mesh(quads: Vec<Quad>) -> Picture {
    let bounds = quads.iter().map(Quad::bounds).reduce(|a, b| a.union(b));
    bounds.map_or_else(Picture::default, |bounds| Picture::mesh(quads, bounds))
}

pub(super) fn to_dynamics(value: &Value) -> Anim<Dynamic> {
    match value {
        Value::Text(text) | Value::File(text) => Anim::still(text.into()),
        Value::Toggle(on) => Anim::still((*on).into()),
        Value::Time(time) => Anim::still(time.seconds().into()),
        other => with_clip!(other, |clip| clip.map(Dynamic::from), |_| Anim::still(Dynamic::UNIT)),
    }
}

#[test]
fn every_type_of_clip_goes_into_a_script_and_comes_back() {
    for ty in Type::CLIPS {
        let seen = to_dynamics(&ty.nothing()).at(0.0).unwrap();
        assert_eq!(to_value(&seen).unwrap().ty(), *ty);
        assert_eq!(describe(&seen), format!("a {ty}"));
    }
}
