//! What travels on wires.

mod key;
pub(crate) mod literal;

use std::fmt;

use kurbo::Vec2;

pub use self::key::Key;
use crate::{
    Anim, Color, Length, Marker, MarkerError, Path, Picture, SampleError, Time, label::Label, picture::Slot,
};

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
}

/// What a node's output holds: a whole clip, or a setting that is always still.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// A clip of numbers.
    Number(Anim<f64>),
    /// A clip of points, sizes or directions.
    Vec2(Anim<Vec2>),
    /// A clip of colours.
    Color(Anim<Color>),
    /// A clip of paths.
    Path(Anim<Path>),
    /// A clip of pictures.
    Picture(Anim<Picture>),
    /// Some text.
    Text(String),
    /// On or off.
    Toggle(bool),
    /// An exact time.
    Time(Time),
    /// The path of a file, as the project wrote it.
    File(String),
    /// One key of a `keyframes` node.
    Key(Key),
}

/// Applies one expression, generic in the clip's type, to whichever clip a value holds. A setting stays
/// as it is.
macro_rules! map_clip {
    ($value:expr, |$clip:ident| $result:expr) => {
        match $value {
            $crate::Value::Number($clip) => $crate::Value::Number($result),
            $crate::Value::Vec2($clip) => $crate::Value::Vec2($result),
            $crate::Value::Color($clip) => $crate::Value::Color($result),
            $crate::Value::Path($clip) => $crate::Value::Path($result),
            $crate::Value::Picture($clip) => $crate::Value::Picture($result),
            setting => setting,
        }
    };
}
pub(crate) use map_clip;

impl Type {
    pub(crate) const CLIPS: &[Self] = &[Self::Number, Self::Vec2, Self::Color, Self::Path, Self::Picture];

    pub(crate) const MIXABLE: &[Self] = &[Self::Number, Self::Vec2, Self::Color];

    /// In the order to try a literal in, when nothing says which it is.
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
    ];

    /// The name that files and the manual use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Vec2 => "vec2",
            Self::Color => "color",
            Self::Path => "path",
            Self::Picture => "picture",
            Self::Text => "text",
            Self::Toggle => "toggle",
            Self::Time => "time",
            Self::File => "file",
            Self::Key => "key",
        }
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

impl Value {
    /// The value's type.
    pub fn ty(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Vec2(_) => Type::Vec2,
            Self::Color(_) => Type::Color,
            Self::Path(_) => Type::Path,
            Self::Picture(_) => Type::Picture,
            Self::Text(_) => Type::Text,
            Self::Toggle(_) => Type::Toggle,
            Self::Time(_) => Type::Time,
            Self::File(_) => Type::File,
            Self::Key(_) => Type::Key,
        }
    }

    /// How long it lasts. A setting is a still.
    pub fn length(&self) -> Length {
        match self {
            Self::Number(clip) => clip.length(),
            Self::Vec2(clip) => clip.length(),
            Self::Color(clip) => clip.length(),
            Self::Path(clip) => clip.length(),
            Self::Picture(clip) => clip.length(),
            Self::Text(_) | Self::Toggle(_) | Self::Time(_) | Self::File(_) | Self::Key(_) => Length::STILL,
        }
    }

    /// [All its markers](Anim::all_markers). A setting has none.
    pub fn markers(&self) -> Result<Vec<Marker>, MarkerError> {
        match self {
            Self::Number(clip) => clip.all_markers(),
            Self::Vec2(clip) => clip.all_markers(),
            Self::Color(clip) => clip.all_markers(),
            Self::Path(clip) => clip.all_markers(),
            Self::Picture(clip) => clip.all_markers(),
            Self::Text(_) | Self::Toggle(_) | Self::Time(_) | Self::File(_) | Self::Key(_) => Ok(Vec::new()),
        }
    }

    pub(crate) fn slotted(self, slot: Option<&Slot>) -> Self {
        match (self, slot.cloned()) {
            (Self::Picture(clip), Some(slot)) => Self::Picture(clip.map(move |picture| slot.fill(picture))),
            (other, _) => other,
        }
    }

    /// The value as a node's output: nothing infinite or oversized gets past the node that made it.
    pub(crate) fn labelled(self, label: &Label) -> Self {
        fn finite<T>(value: T, is_finite: bool) -> Result<T, SampleError> {
            if is_finite {
                Ok(value)
            } else {
                Err(SampleError::new("the result is infinite or NaN: too large, or divided by 0"))
            }
        }
        let label = label.clone();
        match self {
            Self::Number(clip) => {
                Self::Number(clip.labelled(label, |number, _| finite(number, number.is_finite())))
            }
            Self::Vec2(clip) => Self::Vec2(clip.labelled(label, |vec2, _| finite(vec2, vec2.is_finite()))),
            Self::Path(clip) => Self::Path(clip.labelled(label, |path, _| {
                let is_finite = path.is_finite();
                finite(path, is_finite)
            })),
            Self::Picture(clip) => Self::Picture(clip.labelled(label, |picture, label| {
                picture.check_limits()?;
                let is_finite = picture.is_finite();
                finite(picture.made_by(label), is_finite)
            })),
            other => map_clip!(other, |clip| clip.labelled(label, |value, _| Ok(value))),
        }
    }
}

/// A Rust type that a [`Value`] can be read as.
pub(crate) trait FromValue: Sized {
    /// The types that have a chance.
    const TYPES: &'static [Type];

    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! clip_conversions {
    ($($variant:ident($rust:ty)),*) => {$(
        impl From<Anim<$rust>> for Value {
            fn from(clip: Anim<$rust>) -> Self {
                Self::$variant(clip)
            }
        }

        impl FromValue for Anim<$rust> {
            const TYPES: &'static [Type] = &[Type::$variant];

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(clip) = value { Some(clip.clone()) } else { None }
            }
        }

        impl FromValue for $rust {
            const TYPES: &'static [Type] = &[Type::$variant];

            fn from_value(value: &Value) -> Option<Self> {
                Anim::<Self>::from_value(value)?.at(0.0).ok()
            }
        }
    )*};
}
clip_conversions!(Number(f64), Vec2(Vec2), Color(Color), Path(Path), Picture(Picture));

macro_rules! setting_conversions {
    ($($rust:ty: $types:expr, $pattern:pat => $result:expr;)*) => {$(
        impl FromValue for $rust {
            const TYPES: &'static [Type] = $types;

            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { $result } else { None }
            }
        }
    )*};
}
setting_conversions! {
    String: &[Type::Text, Type::File], Value::Text(text) | Value::File(text) => Some(text.clone());
    crate::Curve: &[Type::Text], Value::Text(text) => text.parse().ok();
    Key: &[Type::Key], Value::Key(key) => Some(key.clone());
    bool: &[Type::Toggle], Value::Toggle(on) => Some(*on);
    Time: &[Type::Time], Value::Time(time) => Some(*time);
    u32: &[Type::Number], Value::Number(clip) => clip.at(0.0).ok().map(|number| number as u32);
}

impl FromValue for Value {
    const TYPES: &'static [Type] = Type::CLIPS;

    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}
