//! Checks what a port holds against what it takes.

use kurbo::Vec2;
use serde_json::Value as Json;

use super::{Port, Widget};
use crate::{
    Anim, Curve, CurveError, Diagnostic, Length, SampleError, Time, TimeError, Type, Value,
    anim::{Context, Operation},
    suggest,
    value::{FromValue, LiteralError, NumberFormat, literal},
};

/// The ways out where a live value is refused.
pub(super) const LIVE_ADVICE: &str = "use a `param` for a value that is set once, or animate the node from 0 to 1 and drive \
                                      that with `remap`";

/// One literal or wire in a port.
pub(crate) enum Source<'a> {
    Literal(&'a Json),
    /// `from` is the node, unless a script or a copy made the value.
    Wired {
        from: Option<&'a str>,
        value: &'a Value,
    },
}

/// Why a port refuses what it holds. The message reads on from the port's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BindError {
    #[error("takes {}, but the wire carries a {given}", Type::list(takes))]
    WrongType { takes: Vec<Type>, given: Type },
    #[error("is fixed for the whole clip and takes only a still, but the wire's value moves")]
    Moves,
    #[error("is fixed for the whole clip, but the wire's value is live; {LIVE_ADVICE}")]
    Live,
    #[error("{cause} (from `{node}`)")]
    WireFrom { node: String, cause: Box<BindError> },
    #[error("`{word}` is not a choice here{advice}")]
    NoChoice { word: String, advice: String },
    #[error("expects a whole number, not {0}")]
    Fraction(f64),
    #[error("{0} is past the limit of {max}", max = u32::MAX)]
    TooLarge(f64),
    #[error("must be from {min} to {max}, but is {number}")]
    Outside { min: f64, max: f64, number: f64 },
    #[error("must be {min} or more, but is {number}")]
    Below { min: f64, number: f64 },
    #[error(transparent)]
    Literal(#[from] LiteralError),
    #[error(transparent)]
    Curve(#[from] CurveError),
    #[error(transparent)]
    Time(#[from] TimeError),
    #[error(transparent)]
    Sample(#[from] SampleError),
}

impl From<BindError> for Diagnostic {
    fn from(error: BindError) -> Self {
        Self::error(error)
    }
}

/// The value that the node's build function gets.
pub(crate) fn bind(port: &Port, source: &Source<'_>, context: &Context) -> Result<Value, BindError> {
    let value = match *source {
        Source::Literal(json) => literal::parse(json, &port.types)?,
        Source::Wired { from, value } => {
            port.fit_value(value).map_err(|cause| match from {
                Some(node) => BindError::WireFrom { node: node.to_owned(), cause: cause.into() },
                None => cause,
            })?;
            convert(value, &port.types, context)?
        }
    };
    check_widget(&port.widget, &value, context)?;
    match port.range {
        Some(range) if port.is_animated => Ok(clamped(value, range)),
        Some(range) => check_range(&value, range, context).map(|()| value),
        None => Ok(value),
    }
}

impl Port {
    /// Whether a wire of this type and length may be plugged in, and if not, why, in words for the user.
    pub fn check_wire(&self, ty: Type, length: Length) -> Result<(), String> {
        self.fit(ty, length).map_err(|error| Type::relabel(&error.to_string()))
    }

    /// As [`check_wire`](Self::check_wire), for a value that is known, and so may be known to be live.
    pub fn check_value(&self, value: &Value) -> Result<(), String> {
        self.fit_value(value).map_err(|error| Type::relabel(&error.to_string()))
    }

    /// Whether a wire of this type fits.
    pub fn accepts(&self, ty: Type) -> bool {
        // No number spells a curve or a choice.
        let takes_only_words = matches!(self.widget, Widget::Curve | Widget::Choice(_));
        let stands_in_for = |own: &Type| {
            ty.declaration().stands_in_for.contains(own) && !(takes_only_words && ty == Type::Number)
        };
        self.types.iter().any(|own| *own == ty || stands_in_for(own))
    }

    /// Whether this text, in this port, is the path of a file.
    pub fn names_file(&self, text: &str) -> bool {
        literal::names_file(text, &self.types)
    }

    fn fit_value(&self, value: &Value) -> Result<(), BindError> {
        let is_fixed = !self.is_animated || !self.types.contains(&value.ty());
        if is_fixed && self.accepts(value.ty()) && value.is_live() {
            return Err(BindError::Live);
        }
        self.fit(value.ty(), value.length())
    }

    fn fit(&self, ty: Type, length: Length) -> Result<(), BindError> {
        if !self.accepts(ty) {
            return Err(BindError::WrongType { takes: self.types.clone(), given: ty });
        }
        if !self.is_animated && length != Length::STILL {
            return Err(BindError::Moves);
        }
        Ok(())
    }
}

/// Turns a value into the type that it stands in for.
fn convert(value: &Value, types: &[Type], context: &Context) -> Result<Value, BindError> {
    Ok(match value {
        _ if types.contains(&value.ty()) => value.clone(),
        Value::Number(clip) if types.contains(&Type::Time) => {
            Value::Time(Time::from_seconds(context.read(clip, 0.0)?)?)
        }
        Value::Number(clip) => Value::Text(NumberFormat::default().write(context.read(clip, 0.0)?)),
        Value::Time(time) => Anim::still(time.seconds()).into(),
        Value::Text(text) => literal::parse(&text.as_str().into(), types)?,
        Value::File(text) => Value::Text(text.clone()),
        _ => value.clone(),
    })
}

fn check_widget(widget: &Widget, value: &Value, context: &Context) -> Result<(), BindError> {
    match (widget, value) {
        (Widget::Curve, Value::Text(text)) => Ok(text.parse::<Curve>().map(drop)?),
        (Widget::Choice(choices), Value::Text(word)) if !choices.contains(word) => {
            let advice = suggest(word, choices.iter().map(String::as_str));
            Err(BindError::NoChoice { word: word.clone(), advice })
        }
        (Widget::Integer | Widget::Seed, _) => match f64::from_value(value, context) {
            Some(number) if number.fract() != 0.0 => Err(BindError::Fraction(number)),
            Some(number) if number > u32::MAX.into() => Err(BindError::TooLarge(number)),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn check_range(value: &Value, [min, max]: [f64; 2], context: &Context) -> Result<(), BindError> {
    let numbers = match value {
        Value::Time(time) => vec![time.seconds()],
        Value::Vec2(_) => Vec2::from_value(value, context).map_or(Vec::new(), |vec2| vec![vec2.x, vec2.y]),
        _ => f64::from_value(value, context).into_iter().collect(),
    };
    match numbers.into_iter().find(|number| !(min..=max).contains(number)) {
        Some(number) if max.is_finite() => Err(BindError::Outside { min, max, number }),
        Some(number) => Err(BindError::Below { min, number }),
        None => Ok(()),
    }
}

fn clamped(value: Value, [min, max]: [f64; 2]) -> Value {
    match value {
        Value::Number(clip) => clip
            .map(move |number| number.clamp(min, max))
            .played_as(|| Operation::from(&clip).clamped(min, max))
            .into(),
        Value::Vec2(clip) => clip
            .map(move |v| Vec2::new(v.x.clamp(min, max), v.y.clamp(min, max)))
            .played_as(|| Operation::from(&clip).clamped(min, max))
            .into(),
        other => other,
    }
}
