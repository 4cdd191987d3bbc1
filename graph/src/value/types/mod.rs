//! The one home of each type of value.
//!
//! A type is a variant of [`Type`] and of [`Value`], and a [`Declaration`]. One that moves also implements
//! [`ClipValue`]. No match here has a wildcard, so the compiler finds each place that a new type must join.

mod color;
mod number;
mod path;
mod picture;
mod pose;
mod settings;
mod vec2;
mod words;

use std::fmt;

use serde_json::Value as Json;

use super::{LiteralError, Value};
use crate::{Anim, Animatable, Diagnostic, SampleError, anim::Context, label::Label};

/// The type of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the type of the `Value` of the same name")]
pub enum Type {
    Number,
    Vec2,
    Color,
    Path,
    Picture,
    Text,
    Toggle,
    Time,
    File,
    Key,
    Record,
    Pose,
}

/// All that files, errors and editors need to know of a type.
pub(crate) struct Declaration {
    name: &'static str,
    /// What an animator calls it. It reads on from "a".
    label: &'static str,
    /// Of its wires and pins, as sRGB.
    color: [u8; 3],
    /// A literal, as errors show it.
    pub(super) example: &'static str,
    /// `None` if the JSON has the wrong shape altogether.
    pub(super) parse: fn(&Json) -> Option<Result<Value, LiteralError>>,
    /// `None` if only a wire can bring it.
    schema: fn() -> Option<Json>,
    /// The types of port that its wires also fit.
    pub(crate) stands_in_for: &'static [Type],
}

/// What a clip on a wire can hold. A script sees the Rust type itself.
pub(crate) trait ClipValue: Animatable + Default {
    const TYPE: Type;
    const DECLARATION: Declaration;
    /// How two values blend, if they can.
    const FADE: Option<fn(Self, Self, f64) -> Self>;

    /// How one state gives way to the next. Unlike a fade, it needs no layer, so that every player can do it.
    const HAND_OVER: Option<fn(Self, Self, f64) -> Self> = Self::FADE;

    fn wrap(clip: Anim<Self>) -> Value;

    fn clip_in(value: &Value) -> Option<&Anim<Self>>;

    fn is_finite(&self) -> bool;

    /// The value as `flipwire sample` prints it.
    fn printed(&self) -> Result<Json, SampleError>;

    /// What a bypassed node gives where nothing passes through it.
    fn nothing() -> Anim<Self>;

    /// Fails if these clips cannot be mixed, or follow one another.
    fn check_alike(_clips: &[Anim<Self>], _context: &Context) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Vets and stamps a value as it leaves a node.
    fn leaving(self, _node: &Label) -> Result<Self, SampleError> {
        Ok(self)
    }
}

/// Gives `$result` with `$rust` as the Rust type that clips of the type `$ty` hold, or else `$setting`.
macro_rules! with_clip_type {
    ($ty:expr, |$rust:ident| $result:expr, $setting:expr) => {
        with_clip_type!($ty, $rust, $result, $setting;
            Number f64, Vec2 kurbo::Vec2, Color $crate::Color, Path $crate::Path, Picture $crate::Picture,
            Pose $crate::Pose)
    };
    ($ty:expr, $rust:ident, $result:expr, $setting:expr; $($variant:ident $held:ty),*) => {
        match $ty {
            $($crate::Type::$variant => {
                type $rust = $held;
                $result
            })*
            $crate::Type::Text | $crate::Type::Toggle | $crate::Type::Time | $crate::Type::File | $crate::Type::Key
            | $crate::Type::Record => {
                $setting
            }
        }
    };
}
pub(crate) use with_clip_type;

impl Type {
    /// The types whose values can change with time.
    pub const CLIPS: &[Self] =
        &[Self::Number, Self::Vec2, Self::Color, Self::Path, Self::Picture, Self::Pose];

    /// The types of which one clip can give way to another.
    pub(crate) const FADEABLE: &[Self] = &[Self::Picture, Self::Number, Self::Vec2, Self::Color, Self::Pose];

    /// The types that a tween can blend.
    pub(crate) const BLENDABLE: &[Self] = &[Self::Number, Self::Vec2, Self::Color, Self::Pose];

    /// Those of them that can be written down, as a key's value is.
    pub(crate) const MIXABLE: &[Self] = &[Self::Number, Self::Vec2, Self::Color];

    /// All that a wire can carry, in the order to try a literal in when nothing says which it is.
    pub(crate) const ALL: &[Self] = &[
        Self::Number,
        Self::Vec2,
        Self::Toggle,
        Self::Color,
        Self::Path,
        Self::Text,
        Self::Time,
        Self::File,
        Self::Picture,
        Self::Pose,
    ];

    pub(crate) fn declaration(self) -> &'static Declaration {
        match self {
            Self::Number => &<f64 as ClipValue>::DECLARATION,
            Self::Vec2 => &kurbo::Vec2::DECLARATION,
            Self::Color => &crate::Color::DECLARATION,
            Self::Path => &crate::Path::DECLARATION,
            Self::Picture => &crate::Picture::DECLARATION,
            Self::Pose => &crate::Pose::DECLARATION,
            Self::Text => &settings::TEXT,
            Self::Toggle => &settings::TOGGLE,
            Self::Time => &settings::TIME,
            Self::File => &settings::FILE,
            Self::Key => &settings::KEY,
            Self::Record => &settings::RECORD,
        }
    }

    /// The name that files and the manual use.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    /// The colour of its wires in an editor, as sRGB.
    pub fn color(self) -> [u8; 3] {
        self.declaration().color
    }

    /// The JSON Schema of its literals, or `None` if only a wire can bring it. It may refer to
    /// `#/definitions/vec2`, `time` and `key`, which `flipwire schema` defines.
    pub fn schema(self) -> Option<Json> {
        (self.declaration().schema)()
    }

    /// What a bypassed node gives where nothing passes through it.
    pub(crate) fn nothing(self) -> Value {
        with_clip_type!(self, |T| T::wrap(T::nothing()), Value::Picture(Anim::empty()))
    }

    /// "a number, vec2 or color".
    pub(crate) fn list(types: &[Self]) -> String {
        let names: Vec<&str> = types.iter().map(|ty| ty.name()).collect();
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("a {} or {last}", rest.join(", ")),
            _ => format!("a {}", names.concat()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn still<T: ClipValue>(value: T) -> Value {
    T::wrap(Anim::still(value))
}

fn schema_named(name: &str) -> Option<Json> {
    Some(serde_json::json!({ "$ref": format!("#/definitions/{name}") }))
}

/// Widens without the noise digits: 0.1 stays 0.1.
fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::literal;

    /// A new type does not compile until it has a place in this walk.
    fn every_type() -> impl Iterator<Item = Type> {
        std::iter::successors(Some(Type::Number), |ty| match ty {
            Type::Number => Some(Type::Vec2),
            Type::Vec2 => Some(Type::Color),
            Type::Color => Some(Type::Path),
            Type::Path => Some(Type::Picture),
            Type::Picture => Some(Type::Text),
            Type::Text => Some(Type::Toggle),
            Type::Toggle => Some(Type::Time),
            Type::Time => Some(Type::File),
            Type::File => Some(Type::Key),
            Type::Key => Some(Type::Record),
            Type::Record => Some(Type::Pose),
            Type::Pose => None,
        })
    }

    #[test]
    fn every_type_is_in_the_lists_that_it_belongs_to() {
        for ty in every_type() {
            assert_eq!(Type::ALL.contains(&ty), ![Type::Key, Type::Record].contains(&ty), "{ty}");
            assert_eq!(Type::CLIPS.contains(&ty), with_clip_type!(ty, |T| T::TYPE == ty, false), "{ty}");
            assert_eq!(
                Type::FADEABLE.contains(&ty),
                with_clip_type!(ty, |T| T::FADE.is_some(), false),
                "{ty}"
            );
            assert!(!Type::BLENDABLE.contains(&ty) || Type::FADEABLE.contains(&ty), "{ty}");
            assert_eq!(every_type().filter(|other| other.name() == ty.name()).count(), 1, "{ty}");
        }
    }

    #[test]
    fn every_example_reads_as_its_type() {
        for ty in every_type().filter(|ty| ty.schema().is_some()) {
            for example in ty.declaration().example.split(" or ") {
                let value = literal::parse(&serde_json::from_str(example).unwrap(), &[ty]).unwrap();
                assert_eq!(value.ty(), ty);
            }
        }
    }
}
