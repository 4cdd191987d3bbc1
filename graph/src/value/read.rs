//! Reads a [`Value`] as a Rust type.

use kurbo::Vec2;

use super::{ClipValue, Key, Type, Value};
use crate::{Anim, Color, Curve, Path, Picture, Pose, Time, anim::Context};

/// A Rust type that a node can ask [`Build`](crate::Build) for.
///
/// An animated port gives an [`Anim`] of `f64`, [`Vec2`], [`Color`], [`Path`], [`Picture`] or [`Pose`]. A setting gives one of
/// those alone, or a `u32`, `bool`, `String`, [`Time`], [`Curve`] or [`Key`]. Any port gives a [`Value`].
#[expect(private_bounds, reason = "only this crate may add to the list")]
pub trait PortValue: FromValue {}
impl<T: FromValue> PortValue for T {}

pub(crate) trait FromValue: Sized {
    /// The types that have a chance.
    const TYPES: &'static [Type];

    /// A still may differ from copy to copy, so it is read in a context.
    fn from_value(value: &Value, context: &Context) -> Option<Self>;
}

impl<T: ClipValue> FromValue for Anim<T> {
    const TYPES: &'static [Type] = &[T::TYPE];

    fn from_value(value: &Value, _: &Context) -> Option<Self> {
        T::clip_in(value).cloned()
    }
}

impl<T: ClipValue> FromValue for T {
    const TYPES: &'static [Type] = &[T::TYPE];

    fn from_value(value: &Value, context: &Context) -> Option<Self> {
        context.read(T::clip_in(value)?, 0.0).ok()
    }
}

impl FromValue for u32 {
    const TYPES: &'static [Type] = &[Type::Number];

    fn from_value(value: &Value, context: &Context) -> Option<Self> {
        f64::from_value(value, context).map(|number| number as u32)
    }
}

impl FromValue for Value {
    const TYPES: &'static [Type] = Type::CLIPS;

    fn from_value(value: &Value, _: &Context) -> Option<Self> {
        Some(value.clone())
    }
}

macro_rules! settings {
    ($($rust:ty: $types:expr, $pattern:pat => $result:expr;)*) => {$(
        impl FromValue for $rust {
            const TYPES: &'static [Type] = $types;

            fn from_value(value: &Value, _: &Context) -> Option<Self> {
                if let $pattern = value { $result } else { None }
            }
        }
    )*};
}
settings! {
    String: &[Type::Text, Type::File], Value::Text(text) | Value::File(text) => Some(text.clone());
    Curve: &[Type::Text], Value::Text(text) => text.parse().ok();
    Key: &[Type::Key], Value::Key(key) => Some(key.clone());
    bool: &[Type::Toggle], Value::Toggle(on) => Some(*on);
    Time: &[Type::Time], Value::Time(time) => Some(*time);
}

macro_rules! clips_into_values {
    ($($rust:ty),*) => {$(
        impl From<Anim<$rust>> for Value {
            fn from(clip: Anim<$rust>) -> Self {
                ClipValue::wrap(clip)
            }
        }
    )*};
}
clips_into_values!(f64, Vec2, Color, Path, Picture, Pose);
