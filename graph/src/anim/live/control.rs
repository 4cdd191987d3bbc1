//! A value that a game sets.

use std::{fmt, sync::Arc};

use kurbo::Vec2;
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Sources, sources::Source};
use crate::{
    Anim, Animatable, Color, Length, Type, Value,
    anim::{Kind, Parts},
    value::literal,
};

/// A named value that a game sets, or a trigger that it fires.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Control {
    /// What the game, conditions and takes know it by.
    pub name: Arc<str>,
    /// What it holds.
    pub kind: ControlKind,
    /// What it holds at first. For a trigger, that is the number 0.
    pub start: ControlValue,
    /// The least and the greatest that a number can be.
    pub range: [f64; 2],
    /// How long a trigger holds after it is fired.
    pub buffer_seconds: f64,
    /// What drives it in a preview, or empty.
    pub preview: String,
}

/// The type of a [`Control`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlKind {
    /// A number.
    Number,
    /// On or off. It gives 1 or 0.
    Toggle,
    /// Something that happens. It gives how often it has.
    Trigger,
    /// A point, a size or a direction.
    Vec2,
    /// A colour.
    Color,
}

/// What a [`Control`] holds. A number, a `bool`, a [`Vec2`] and a [`Color`] each convert to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the value of the `ControlKind` of the same name")]
pub enum ControlValue {
    Number(f64),
    Toggle(bool),
    Vec2(Vec2),
    Color(Color),
}

/// Why a control cannot be set or fired.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ControlError {
    #[error("there is no control `{name}`{advice}")]
    Unknown { name: String, advice: String },
    #[error("the control `{name}` is a {kind}, and cannot be set to {value}")]
    WrongValue { name: Arc<str>, kind: ControlKind, value: String },
    #[error("the control `{0}` is a trigger, so fire it")]
    IsTrigger(Arc<str>),
    #[error("the control `{0}` is no trigger, so set it")]
    IsNoTrigger(Arc<str>),
}

impl ControlKind {
    /// Each with its word in a project file.
    pub(crate) const WORDS: [(&str, Self); 5] = [
        ("number", Self::Number),
        ("toggle", Self::Toggle),
        ("trigger", Self::Trigger),
        ("vec2", Self::Vec2),
        ("color", Self::Color),
    ];

    pub(crate) fn usual_start(self) -> ControlValue {
        match self {
            Self::Number | Self::Trigger => 0.0.into(),
            Self::Toggle => false.into(),
            Self::Vec2 => Vec2::ZERO.into(),
            Self::Color => Color::WHITE.into(),
        }
    }
}

impl fmt::Display for ControlKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::WORDS.iter().find(|(_, kind)| kind == self).map_or("", |(word, _)| word))
    }
}

impl Control {
    /// The value that it would hold if it were set to `value`.
    #[inline]
    pub fn admit(&self, value: ControlValue) -> Result<ControlValue, ControlError> {
        match (self.kind, value) {
            (ControlKind::Trigger, _) => Err(ControlError::IsTrigger(self.name.clone())),
            (ControlKind::Number, ControlValue::Number(number)) if number.is_finite() => {
                Ok(number.clamp(self.range[0], self.range[1]).into())
            }
            (ControlKind::Toggle, ControlValue::Number(number @ (0.0 | 1.0))) => Ok((number == 1.0).into()),
            (ControlKind::Toggle, ControlValue::Toggle(_)) => Ok(value),
            (ControlKind::Vec2, ControlValue::Vec2(point)) if point.is_finite() => Ok(value),
            (ControlKind::Color, ControlValue::Color(color))
                if color.0.iter().all(|part| part.is_finite()) =>
            {
                Ok(value)
            }
            _ => Err(self.refusal_of(value)),
        }
    }

    /// As [`admit`](Self::admit), for a value as a port would hold it.
    pub fn read(&self, json: &Json) -> Result<ControlValue, ControlError> {
        let value = literal::parse(json, &[Type::Number, Type::Toggle, Type::Vec2, Type::Color]).ok();
        self.admit(value.as_ref().and_then(ControlValue::of).ok_or_else(|| self.refusal(json))?)
    }

    #[cold]
    fn refusal_of(&self, value: ControlValue) -> ControlError {
        self.refusal(&value.to_json())
    }

    fn refusal(&self, value: &Json) -> ControlError {
        ControlError::WrongValue { name: self.name.clone(), kind: self.kind, value: value.to_string() }
    }

    /// Controls of one name are one control, so they must say the same. Only one need say how it is previewed.
    pub(crate) fn differs_from(&self, other: &Self) -> Option<&'static str> {
        let previews_differ =
            self.preview != other.preview && !self.preview.is_empty() && !other.preview.is_empty();
        let differences = [
            ("type", self.kind != other.kind),
            ("min", self.range[0] != other.range[0]),
            ("max", self.range[1] != other.range[1]),
            ("value", self.start != other.start),
            ("buffer", self.buffer_seconds != other.buffer_seconds),
            ("preview", previews_differ),
        ];
        differences.into_iter().find(|(_, differs)| *differs).map(|(port, _)| port)
    }

    #[inline]
    pub(super) fn key(name: &str) -> u64 {
        xxh3_64(name.as_bytes())
    }

    /// Its value now, as a clip of no length.
    pub(crate) fn clip(self: &Arc<Self>) -> Value {
        match self.start {
            ControlValue::Number(_) | ControlValue::Toggle(_) => self.reading(ControlValue::number).into(),
            ControlValue::Vec2(start) => self
                .reading(move |now| if let ControlValue::Vec2(point) = now { point } else { start })
                .into(),
            ControlValue::Color(start) => self
                .reading(move |now| if let ControlValue::Color(color) = now { color } else { start })
                .into(),
        }
    }

    fn reading<T: Animatable>(
        self: &Arc<Self>,
        convert: impl Fn(ControlValue) -> T + Send + Sync + 'static,
    ) -> Anim<T> {
        let key = Self::key(&self.name);
        let start = self.start;
        let mut parts = Parts::default();
        parts.draw_on(&Sources::new(Source::Control(self.clone()), []));
        Anim::sampling(Length::STILL, parts, move |_, sampler| {
            Ok(convert(sampler.moment()?.held(key).map_or(start, |held| held.value)))
        })
        .played_as(|| Kind::Control(self.clone()).into())
    }
}

impl ControlValue {
    /// As a port or a take would hold it.
    pub fn to_json(self) -> Json {
        match self {
            Self::Number(number) => json!(number),
            Self::Toggle(is_on) => json!(is_on),
            Self::Vec2(point) => json!([point.x, point.y]),
            Self::Color(color) => json!(color.to_string()),
        }
    }

    /// What a condition compares. A vec2 and a colour have none, and count as 0.
    pub(super) fn number(self) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Toggle(is_on) => is_on.into(),
            Self::Vec2(_) | Self::Color(_) => 0.0,
        }
    }

    fn of(literal: &Value) -> Option<Self> {
        match literal {
            Value::Number(clip) => clip.constant().copied().map(Self::from),
            Value::Vec2(clip) => clip.constant().copied().map(Self::from),
            Value::Color(clip) => clip.constant().copied().map(Self::from),
            Value::Toggle(is_on) => Some((*is_on).into()),
            _ => None,
        }
    }
}

macro_rules! control_values {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for ControlValue {
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
control_values!(f64 => Number, f32 => Number, i32 => Number, bool => Toggle, Vec2 => Vec2, Color => Color);
