//! What travels on wires.

#![warn(clippy::wildcard_enum_match_arm)]

mod fields;
mod key;
pub(crate) mod literal;
mod numeral;
mod read;
mod types;

use kurbo::Vec2;
use serde_json::{Value as Json, json};

pub(crate) use self::{
    fields::{FieldError, Fields},
    literal::LiteralError,
    numeral::NumberFormat,
    read::FromValue,
    types::{ClipValue, with_clip_type},
};
pub use self::{key::Key, read::PortValue, types::Type};
use crate::{
    Anim, Color, Instant, Length, Marker, MarkerError, Path, Picture, Pose, SampleError, Sampler, Take, Time,
    anim::{Lineage, Sources},
    label::Label,
    picture::Slot,
};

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
    /// Named fields, such as those of a transition.
    Record(serde_json::Map<String, Json>),
    /// A clip of a skeleton's poses.
    Pose(Anim<Pose>),
}

/// Gives `$result`, which is generic in the clip's type, for whichever clip a value holds, or else `$setting`.
macro_rules! with_clip {
    ($value:expr, |$clip:ident| $result:expr, |$other:pat_param| $setting:expr) => {
        match $value {
            $crate::Value::Number($clip) => $result,
            $crate::Value::Vec2($clip) => $result,
            $crate::Value::Color($clip) => $result,
            $crate::Value::Path($clip) => $result,
            $crate::Value::Picture($clip) => $result,
            $crate::Value::Pose($clip) => $result,
            setting @ ($crate::Value::Text(_)
            | $crate::Value::Toggle(_)
            | $crate::Value::Time(_)
            | $crate::Value::File(_)
            | $crate::Value::Key(_)
            | $crate::Value::Record(_)) => {
                let $other = setting;
                $setting
            }
        }
    };
}
pub(crate) use with_clip;

/// Makes a new clip of whichever clip a value holds. A setting stays as it is.
macro_rules! map_clip {
    ($value:expr, |$clip:ident| $result:expr) => {
        $crate::value::with_clip!($value, |$clip| $crate::value::ClipValue::wrap($result), |setting| setting)
    };
}
pub(crate) use map_clip;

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
            Self::Record(_) => Type::Record,
            Self::Pose(_) => Type::Pose,
        }
    }

    /// How long it lasts. A setting is a still.
    pub fn length(&self) -> Length {
        with_clip!(self, |clip| clip.length(), |_| Length::STILL)
    }

    /// Whether it is a clip that [is live](Anim::is_live).
    pub fn is_live(&self) -> bool {
        self.sources().exist()
    }

    /// The clip [as a take drives it](Anim::under). A setting stays as it is.
    pub fn under(&self, take: &Take) -> Result<Self, MarkerError> {
        Ok(map_clip!(self.clone(), |clip| clip.under(take)?))
    }

    pub(crate) fn sources(&self) -> Sources {
        with_clip!(self, |clip| clip.sources().clone(), |_| Sources::default())
    }

    /// [All its markers](Anim::all_markers). A setting has none.
    pub fn markers(&self) -> Result<Vec<Marker>, MarkerError> {
        with_clip!(self, |clip| clip.all_markers(), |_| Ok(Vec::new()))
    }

    /// Its length and markers, as a clip of nothing.
    pub fn without_values(&self) -> Anim<()> {
        with_clip!(self, |clip| clip.map(drop), |_| Anim::empty())
    }

    /// What it is at an instant, as `flipwire sample` prints it.
    pub fn printed(&self, sampler: &mut Sampler, at: impl Into<Instant>) -> Result<Json, SampleError> {
        match self {
            Self::Text(text) | Self::File(text) => Ok(json!(text)),
            Self::Toggle(on) => Ok(json!(on)),
            Self::Record(fields) => Ok(json!(fields)),
            Self::Time(time) => Ok(json!(time.seconds())),
            Self::Number(_)
            | Self::Vec2(_)
            | Self::Color(_)
            | Self::Path(_)
            | Self::Picture(_)
            | Self::Pose(_)
            | Self::Key(_) => {
                with_clip!(self, |clip| sampler.sample(clip, at)?.printed(), |other| {
                    Err(SampleError::new(format!("a {} cannot be printed", other.ty())))
                })
            }
        }
    }

    pub(crate) fn lineage(&self) -> Lineage {
        with_clip!(self, |clip| clip.lineage().clone(), |_| Lineage::default())
    }

    pub(crate) fn with_lineage(self, lineage: Lineage) -> Self {
        map_clip!(self, |clip| clip.with_lineage(lineage))
    }

    pub(crate) fn slotted(self, slot: Option<&Slot>) -> Self {
        match (self, slot.cloned()) {
            (Self::Picture(clip), Some(slot)) => Self::Picture(slot.fill_each(&clip)),
            (other, _) => other,
        }
    }

    /// The value as a node's output: nothing infinite or oversized gets past the node that made it.
    pub(crate) fn labelled(self, label: &Label) -> Self {
        fn admit<T: ClipValue>(value: T, label: &Label) -> Result<T, SampleError> {
            let value = value.leaving(label)?;
            match value.is_finite() {
                true => Ok(value),
                false => Err(SampleError::new("the result is infinite or NaN: too large, or divided by 0")),
            }
        }
        map_clip!(self, |clip| clip.labelled(label.clone(), admit))
    }
}
