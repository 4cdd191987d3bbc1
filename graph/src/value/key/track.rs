//! The clip that passes through a list of keys.

use kurbo::Vec2;

use super::{Key, tangent::point};
use crate::{Anim, Color, Curve, Diagnostic, Mix, TimeError, Type, Value, anim::Context, value::FromValue};

/// At each end of a span that has a slope, how far the value would go in the whole span at that slope.
type Rises<T> = [Option<T>; 2];

/// A value that keys can hold.
pub(super) trait Keyed: Mix + Default {
    fn read(value: &Value) -> Option<Self>;

    /// The value at a share of the way to `end`.
    fn bent(self, end: Self, rises: Rises<Vec2>, share: f64) -> Self;
}

impl Key {
    /// The clip that a `keyframes` node makes of these keys, which may be in any order. It ends at the last.
    ///
    /// ```
    /// # use flipwire_graph::{Key, Value, serde_json::json};
    /// let rest = Key::from_json(&json!({ "at": 0, "value": 0, "tangent": "smooth" }))?;
    /// let top = Key::from_json(&json!({ "at": 1, "value": 32, "tangent": "smooth" }))?;
    /// let Value::Number(rise) = Key::through(vec![rest, top])? else { unreachable!() };
    /// assert_eq!(rise.at(0.25)?, 5.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn through(mut keys: Vec<Self>) -> Result<Value, Diagnostic> {
        keys.sort_by_key(|key| key.at);
        let has = |ty: Type| keys.iter().any(|key| key.value.ty() == ty);
        match (has(Type::Color), has(Type::Vec2)) {
            (true, _) => clip::<Color>(&keys).map(Value::from),
            (_, true) => clip::<Vec2>(&keys).map(Value::from),
            _ => clip::<f64>(&keys).map(Value::from),
        }
    }
}

pub(super) fn clip<T: Keyed>(keys: &[Key]) -> Result<Anim<T>, Diagnostic> {
    let values: Option<Vec<T>> = keys.iter().map(|key| T::read(&key.value)).collect();
    let values = values.ok_or("cannot mix colours with numbers".to_owned())?;
    let last = keys.len().checked_sub(1).ok_or("needs at least one key".to_owned())?;
    let spans = values.array_windows().enumerate().map(|(index, ends)| span(keys, index, ends.clone()));
    let parts = [Anim::still(values[0].clone()).hold(keys[0].at)].into_iter().chain(spans);
    let clip = Anim::concat(parts.collect::<Result<Vec<_>, TimeError>>()?)?;
    let end = keys[last].at;
    if keys[..last].last().is_none_or(|before| before.at < end) {
        return Ok(clip);
    }
    // A jump at the very end takes no time, and so is not among the parts.
    let end_value = values[last].clone();
    Ok(clip.zip(
        &Anim::counter(&[end], end),
        move |value, passed| if passed > 0 { end_value.clone() } else { value },
    ))
}

/// The way from `keys[index]` to the next.
fn span<T: Keyed>(keys: &[Key], index: usize, [start, end]: [T; 2]) -> Result<Anim<T>, TimeError> {
    let duration = keys[index + 1].at.minus(keys[index].at)?;
    let [_, leaving] = Key::slopes(keys, index);
    let [arriving, _] = Key::slopes(keys, index + 1);
    if leaving.or(arriving).is_none() {
        return Anim::tween(start, end, duration, keys[index].curve());
    }
    let rises = [leaving, arriving].map(|slope| Some(slope? * duration.seconds()));
    let progress = Anim::progress(duration, Curve::LINEAR)?;
    Ok(progress.map(move |share| start.clone().bent(end.clone(), rises, share)))
}

/// A Hermite cubic, written as a straight line and a bulge. An end with no slope keeps the line's, and so does all
/// that an `ease` reads beyond the ends.
fn cubic(start: f64, end: f64, rises: Rises<f64>, share: f64) -> f64 {
    let [leaving, arriving] = rises.map(|rise| rise.map_or(0.0, |rise| rise - (end - start)));
    let done = share.clamp(0.0, 1.0);
    let left = 1.0 - done;
    start.mix(end, share) + done * left * (left * leaving - done * arriving)
}

impl Keyed for f64 {
    fn read(value: &Value) -> Option<Self> {
        Self::from_value(value, &Context::default())
    }

    fn bent(self, end: Self, rises: Rises<Vec2>, share: f64) -> Self {
        cubic(self, end, rises.map(|rise| Some(rise?.x)), share)
    }
}

impl Keyed for Vec2 {
    fn read(value: &Value) -> Option<Self> {
        point(value)
    }

    fn bent(self, end: Self, rises: Rises<Vec2>, share: f64) -> Self {
        Self::new(
            self.x.bent(end.x, rises, share),
            cubic(self.y, end.y, rises.map(|rise| Some(rise?.y)), share),
        )
    }
}

impl Keyed for Color {
    fn read(value: &Value) -> Option<Self> {
        Self::from_value(value, &Context::default())
    }

    /// A colour has no slope, so it comes to rest at any key that has one.
    fn bent(self, end: Self, rises: Rises<Vec2>, share: f64) -> Self {
        self.mix(end, cubic(0.0, 1.0, rises.map(|rise| rise.and(Some(0.0))), share))
    }
}
