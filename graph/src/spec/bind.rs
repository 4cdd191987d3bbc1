//! Checks what a port holds against what it takes.

use kurbo::Vec2;
use serde_json::Value as Json;

use super::{Port, Widget};
use crate::{
    Anim, Curve, Length, Time, Type, Value, suggest,
    value::{FromValue, literal},
};

/// One literal or wire in a port.
pub(crate) enum Source<'a> {
    Literal(&'a Json),
    /// `from` is the node, unless a script made the value.
    Wired {
        from: Option<&'a str>,
        value: &'a Value,
    },
}

/// The value that the node's build function gets.
pub(crate) fn bind(port: &Port, source: &Source<'_>) -> Result<Value, String> {
    let value = match *source {
        Source::Literal(json) => literal::parse(json, &port.types)?,
        Source::Wired { from, value } => {
            port.check_wire(value.ty(), value.length())
                .map_err(|reason| from.map_or(reason.clone(), |from| format!("{reason} (from `{from}`)")))?;
            convert(value, &port.types)?
        }
    };
    check_meaning(&port.widget, &value)?;
    match port.range {
        Some(range) if port.is_animated => Ok(clamped(value, range)),
        Some(range) => check_range(&value, range).map(|()| value),
        None => Ok(value),
    }
}

impl Port {
    /// Whether a wire of this type and length may be plugged in, and if not, why.
    pub fn check_wire(&self, ty: Type, length: Length) -> Result<(), String> {
        if !self.accepts(ty) {
            return Err(format!("takes {}, but the wire carries a {ty}", Type::list(&self.types)));
        }
        if !self.is_animated && length != Length::STILL {
            return Err(
                "is fixed for the whole clip and takes only a still, but the wire's value moves".to_owned()
            );
        }
        Ok(())
    }

    /// Whether a wire of this type fits.
    pub fn accepts(&self, ty: Type) -> bool {
        let stand_ins: &[Type] = match ty {
            Type::Number => &[Type::Time],
            Type::Time => &[Type::Number],
            Type::Text => &[Type::File, Type::Path],
            Type::File => &[Type::Text],
            _ => &[],
        };
        self.types.iter().any(|own| *own == ty || stand_ins.contains(own))
    }

    /// Whether this text, in this port, is the path of a file.
    pub fn names_file(&self, text: &str) -> bool {
        literal::names_file(text, &self.types)
    }
}

fn convert(value: &Value, types: &[Type]) -> Result<Value, String> {
    Ok(match value {
        _ if types.contains(&value.ty()) => value.clone(),
        Value::Number(clip) => {
            let seconds = clip.at(0.0).map_err(|error| error.to_string())?;
            Value::Time(Time::from_seconds(seconds).map_err(|error| error.to_string())?)
        }
        Value::Time(time) => Anim::still(time.seconds()).into(),
        Value::Text(text) => literal::parse(&text.as_str().into(), types)?,
        Value::File(text) => Value::Text(text.clone()),
        _ => value.clone(),
    })
}

fn check_meaning(widget: &Widget, value: &Value) -> Result<(), String> {
    match (widget, value) {
        (Widget::Curve, Value::Text(text)) => {
            text.parse::<Curve>().map(drop).map_err(|error| error.to_string())
        }
        (Widget::Choice(choices), Value::Text(text)) if !choices.contains(text) => {
            Err(format!("`{text}` is not a choice here{}", suggest(text, choices.iter().map(String::as_str))))
        }
        (Widget::Integer | Widget::Seed, _) => match f64::from_value(value) {
            Some(number) if number.fract() != 0.0 => Err(format!("expects a whole number, not {number}")),
            Some(number) if number > u32::MAX.into() => {
                Err(format!("{number} is past the limit of {}", u32::MAX))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn check_range(value: &Value, [min, max]: [f64; 2]) -> Result<(), String> {
    let numbers = match value {
        Value::Time(time) => vec![time.seconds()],
        Value::Vec2(_) => Vec2::from_value(value).map_or(Vec::new(), |vec2| vec![vec2.x, vec2.y]),
        _ => f64::from_value(value).into_iter().collect(),
    };
    match numbers.into_iter().find(|number| !(min..=max).contains(number)) {
        Some(number) if max.is_finite() => Err(format!("must be from {min} to {max}, but is {number}")),
        Some(number) => Err(format!("must be {min} or more, but is {number}")),
        None => Ok(()),
    }
}

fn clamped(value: Value, [min, max]: [f64; 2]) -> Value {
    match value {
        Value::Number(clip) => clip.map(move |number| number.clamp(min, max)).into(),
        Value::Vec2(clip) => clip.map(move |v| Vec2::new(v.x.clamp(min, max), v.y.clamp(min, max))).into(),
        other => other,
    }
}
