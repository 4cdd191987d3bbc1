//! A value that passes through keys.

use serde_json::json;

use super::{Category, NodeSpec, Port};
use crate::{
    Anim, Color, Diagnostic, Key, Mix, TimeError, Type, Value, diagnostic::OnPort, kurbo::Vec2, limits,
    value::FromValue,
};

pub(super) fn keyframes() -> NodeSpec {
    let keys =
        "Each has a time `at`, a `value`, and a `curve` that leads to the next. Two at one time make a jump.";
    let keys = Port::setting("keys", &[Type::Key], keys)
        .list()
        .default(json!([{ "at": 0, "value": 0 }, { "at": 1, "value": 1 }]));
    let doc = "Passes through a value at each of several times. It ends at the last.";
    NodeSpec::new("keyframes", Category::Values, doc, [keys], ("value", Type::MIXABLE), |node| {
        let mut keys: Vec<Key> = node.list("keys")?;
        limits::FRAMES.check(keys.len()).on("keys")?;
        keys.sort_by_key(|key| key.at);
        let has = |ty: Type| keys.iter().any(|key| key.value.ty() == ty);
        let number = |value: &Value| f64::from_value(value, &node.context);
        let vec2 = |value: &Value| Vec2::from_value(value, &node.context).or(number(value).map(Vec2::splat));
        match (has(Type::Color), has(Type::Vec2)) {
            (true, _) => through(&keys, |value| Color::from_value(value, &node.context)).map(Value::from),
            (_, true) => through(&keys, vec2).map(Value::from),
            _ => through(&keys, number).map(Value::from),
        }
        .on("keys")
    })
    .with_keywords(&["keys", "animate", "track"])
}

fn through<T: Mix + Default>(
    keys: &[Key],
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Anim<T>, Diagnostic> {
    let values: Option<Vec<T>> = keys.iter().map(|key| read(&key.value)).collect();
    let keys: Vec<(&Key, T)> =
        keys.iter().zip(values.ok_or("cannot mix colours with numbers".to_owned())?).collect();
    let ((first, start), (last, end)) =
        keys.first().zip(keys.last()).ok_or("needs at least one key".to_owned())?;
    let span = |[(from, a), (to, b)]: &[(&Key, T); 2]| {
        Anim::tween(a.clone(), b.clone(), to.at.minus(from.at)?, from.curve)
    };
    let parts = [Anim::still(start.clone()).hold(first.at)].into_iter().chain(keys.array_windows().map(span));
    let clip = Anim::concat(parts.collect::<Result<Vec<_>, TimeError>>()?)?;
    if keys.iter().rev().nth(1).is_none_or(|(before, _)| before.at < last.at) {
        return Ok(clip);
    }
    // A jump at the very end takes no time, and so is not among the parts.
    let end = end.clone();
    Ok(clip.zip(
        &Anim::counter(&[last.at], last.at),
        move |value, passed| if passed > 0 { end.clone() } else { value },
    ))
}
