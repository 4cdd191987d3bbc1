//! How a value passes through a key.

use kurbo::Vec2;
use serde_json::Value as Json;

use super::Key;
use crate::{
    Type, Value,
    anim::Context,
    value::{FromValue, LiteralError, literal},
};

/// A cubic overshoots only if a slope is more than this many times that of the line between its ends.
const MAX_STEEPNESS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tangent {
    /// Its slope follows from the keys beside it.
    Smooth,
    /// Its value lasts until the next key.
    Held,
    /// How fast the value arrives and leaves, in units a second.
    Slopes([Vec2; 2]),
}

impl Tangent {
    pub(super) fn parse(json: &Json) -> Result<Option<Self>, LiteralError> {
        let slope = |json: &Json| point(&literal::parse(json, &[Type::Number, Type::Vec2]).ok()?);
        let tangent = match json {
            Json::Null => return Ok(None),
            Json::String(word) if word == "smooth" => Some(Self::Smooth),
            Json::String(word) if word == "held" => Some(Self::Held),
            Json::Object(sides) if sides.len() == 2 => {
                slope(&json["in"]).zip(slope(&json["out"])).map(|slopes| Self::Slopes(slopes.into()))
            }
            Json::Number(_) | Json::Array(_) => slope(json).map(|slope| Self::Slopes([slope; 2])),
            Json::Bool(_) | Json::String(_) | Json::Object(_) => None,
        };
        tangent.map(Some).ok_or_else(|| LiteralError::Shape {
            types: vec![Type::Text, Type::Number, Type::Vec2],
            example: r#""smooth", "held", a slope such as 40, or {"in": 40, "out": 0}"#,
            written: literal::excerpt(json),
        })
    }
}

impl Key {
    /// How fast the value arrives at `keys[index]` and leaves it, in units a second. `keys` are in order of time.
    ///
    /// A side has no slope if the key has no tangent, or no key lies there, or a curve or a hold shapes the way to
    /// it. A number's slope is the `x`.
    pub fn slopes(keys: &[Self], index: usize) -> [Option<Vec2>; 2] {
        let [arriving, leaving] = match keys.get(index).and_then(|key| key.tangent) {
            Some(Tangent::Smooth) => [smooth_slope(keys, index).unwrap_or_default(); 2],
            Some(Tangent::Slopes(slopes)) => slopes,
            Some(Tangent::Held) | None => return [None; 2],
        };
        let can_bend = |from: &Self| from.curve.is_none() && from.tangent != Some(Tangent::Held);
        [
            keys[..index].last().is_some_and(can_bend).then_some(arriving),
            (index + 1 < keys.len() && can_bend(&keys[index])).then_some(leaving),
        ]
    }
}

/// A number stands for both components.
pub(super) fn point(value: &Value) -> Option<Vec2> {
    let context = Context::default();
    Vec2::from_value(value, &context).or_else(|| f64::from_value(value, &context).map(Vec2::splat))
}

/// `None` where the value comes to rest: at an end, beside a jump, and for a colour.
fn smooth_slope(keys: &[Key], index: usize) -> Option<Vec2> {
    let last = keys.len() - 1;
    // Keys that end as they begin are taken for a cycle, so that a loop of them has no hitch.
    let is_cycle = || {
        keys[0].tangent == keys[last].tangent
            && keys[0].at.is_zero()
            && point(&keys[0].value) == point(&keys[last].value)
    };
    let before = index.checked_sub(1).or_else(|| last.checked_sub(1).filter(|_| is_cycle()))?;
    let after = if index < last { index } else { is_cycle().then_some(0)? };
    let step = |first: usize| {
        let [from, to] = keys.get(first..)?.first_chunk()?;
        let seconds = to.at.seconds() - from.at.seconds();
        (seconds > 0.0).then_some((point(&to.value)? - point(&from.value)?, seconds))
    };
    let (rise_before, seconds_before) = step(before)?;
    let (rise_after, seconds_after) = step(after)?;
    let overall = (rise_before + rise_after) / (seconds_before + seconds_after);
    let arriving = rise_before / seconds_before;
    let leaving = rise_after / seconds_after;
    Some(Vec2::new(
        without_overshoot(overall.x, arriving.x, leaving.x),
        without_overshoot(overall.y, arriving.y, leaving.y),
    ))
}

/// `slope`, but level at a peak or a trough, and never so steep that it passes a neighbour's value.
fn without_overshoot(slope: f64, arriving: f64, leaving: f64) -> f64 {
    if arriving * leaving <= 0.0 {
        return 0.0;
    }
    slope.abs().min(MAX_STEEPNESS * arriving.abs().min(leaving.abs())).copysign(leaving)
}
