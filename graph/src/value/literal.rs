//! Values as a project file writes them.

use kurbo::Vec2;
use serde_json::{Value as Json, json};

use super::{FromValue, Key, Type, Value};
use crate::{Anim, Color, Path, Time, path};

/// Reads a literal as the first of `types` that it fits.
pub(crate) fn parse(json: &Json, types: &[Type]) -> Result<Value, String> {
    let mut first_error = None;
    let is_file = json.as_str().is_some_and(|text| names_file(text, types));
    for attempt in
        types.iter().filter(|ty| (**ty == Type::File) == is_file).filter_map(|ty| parse_as(json, *ty))
    {
        match attempt {
            Ok(value) => return Ok(value),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(match (json, first_error) {
        (Json::String(text), _) if types.contains(&Type::Picture) => {
            format!("expects a wire, not text; to wire in a node write {}", json!({ "wire": text }))
        }
        (_, Some(error)) => error,
        (_, None) => {
            let written: String = json.to_string().chars().take(40).collect();
            let example = types.first().map_or("", |ty| example(*ty));
            format!("expects {}, like {example}, not {written}", Type::list(types))
        }
    })
}

pub(crate) fn read<T: FromValue>(json: &Json) -> Result<T, String> {
    T::from_value(&parse(json, T::TYPES)?).ok_or_else(|| format!("expects {}", Type::list(T::TYPES)))
}

/// `None` if the JSON has the wrong shape altogether.
fn parse_as(json: &Json, ty: Type) -> Option<Result<Value, String>> {
    fn still<T: crate::Animatable>(value: T) -> Value
    where
        Anim<T>: Into<Value>,
    {
        Anim::still(value).into()
    }
    let text = |error: &dyn std::fmt::Display| error.to_string();
    Some(match (ty, json) {
        (Type::Number, _) => Ok(still(json.as_f64()?)),
        (Type::Vec2, Json::Array(pair)) if pair.len() == 2 => {
            Ok(still(Vec2::new(pair[0].as_f64()?, pair[1].as_f64()?)))
        }
        (Type::Color, Json::String(css)) => css.parse::<Color>().map(still).map_err(|error| text(&error)),
        (Type::Path, Json::String(data)) => {
            path::from_text(data).map(Path::new).map(still).map_err(|error| text(&error))
        }
        (Type::Path, Json::Array(numbers)) => {
            path::from_numbers(&numbers.iter().map(Json::as_f64).collect::<Option<Vec<_>>>()?)
                .map(Path::new)
                .map(still)
                .map_err(|error| text(&error))
        }
        (Type::Text, Json::String(text)) => Ok(Value::Text(text.clone())),
        (Type::File, Json::String(path)) => Ok(Value::File(path.clone())),
        (Type::Key, Json::Object(_)) => Key::parse(json).map(Value::Key),
        (Type::Toggle, Json::Bool(on)) => Ok(Value::Toggle(*on)),
        (Type::Time, Json::String(time)) => time.parse().map(Value::Time).map_err(|error| text(&error)),
        (Type::Time, _) => Time::from_seconds(json.as_f64()?).map(Value::Time).map_err(|error| text(&error)),
        _ => return None,
    })
}

/// Where a port takes either path data or a file, only a name that ends in `.svg` is a file.
pub(crate) fn names_file(text: &str, types: &[Type]) -> bool {
    types.contains(&Type::File)
        && (!types.contains(&Type::Path) || text.trim().to_lowercase().ends_with(".svg"))
}

fn example(ty: Type) -> &'static str {
    match ty {
        Type::Number => "2.5",
        Type::Vec2 => "[10, 20]",
        Type::Color => "\"#ff8800\"",
        Type::Path => "\"M0 0 L50 20\"",
        Type::Picture => "{\"wire\": \"node\"}",
        Type::Text => "\"text\"",
        Type::Toggle => "true",
        Type::Time => "0.5 or \"1/30\"",
        Type::Key => r#"{"at": 0.5, "value": 10}"#,
        Type::File => "\"art/hero.png\"",
    }
}
