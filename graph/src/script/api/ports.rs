//! The functions with which `inputs` declares ports.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine};
use serde_json::{Value as Json, json};

use super::nodes::to_json;
use crate::{
    Color, Port, Type, Widget,
    anim::Context,
    path,
    script::{
        convert::{describe, number},
        error::{RhaiResult, raise},
        host::Host,
    },
    spec::{Source, bind},
};

const KINDS: [&str; 10] =
    ["number", "point", "color", "path", "picture", "pose", "integer", "seconds", "toggle", "text"];

pub(super) fn register(engine: &mut Engine) {
    for kind in KINDS {
        engine.register_fn(kind, move |name: &str, default: Dynamic| {
            with_default(declare(kind, name), &default)
        });
        engine.register_fn(kind, move |text: &str| -> RhaiResult<Dynamic> {
            // Outside `inputs` these two make a value, and so does a colour's name inside it.
            match (Host::with(|host| host.is_declaring)?, kind) {
                (is_declaring, "color") if !is_declaring || text.parse::<Color>().is_ok() => {
                    text.parse::<Color>().map(Dynamic::from).map_err(|error| raise(error.to_string()))
                }
                (false, "path") => path::from_text(text)
                    .map(|path| Dynamic::from(Arc::new(path)))
                    .map_err(|reason| raise(format!("the text {reason}"))),
                _ => Ok(Dynamic::from(declare(kind, text))),
            }
        });
    }
    engine
        .register_type_with_name::<Port>("port")
        .register_fn("point", |name: &str, x: Dynamic, y: Dynamic| {
            with_default(declare("point", name), &vec![x, y].into())
        })
        .register_fn("choice", choice)
        .register_fn("choice", |name: &str, choices: Array, default: Dynamic| {
            with_default(choice(name, choices)?, &default)
        })
        .register_fn("doc", |port: Port, doc: &str| Port { doc: doc.to_owned(), ..port })
        .register_fn("unit", |port: Port, unit: &str| Port { unit: unit.to_owned(), ..port })
        .register_fn("means", |port: Port, word: &str| {
            port.means_word(word).map_err(|error| raise(error.to_string()))
        })
        .register_fn("range", |port: Port, min: Dynamic, max: Dynamic| -> RhaiResult<Port> {
            let min = number(&min)?;
            let max = number(&max)?;
            if min <= max {
                checked(port.range(min, max))
            } else {
                Err("a range goes from its least to its greatest".into())
            }
        });
}

fn declare(kind: &str, name: &str) -> Port {
    let animated = |ty: Type, default: Option<Json>| Port { default, ..Port::animated(name, &[ty], "") };
    match kind {
        "number" => animated(Type::Number, Some(json!(0))),
        "point" => animated(Type::Vec2, Some(json!([0, 0]))),
        "color" => animated(Type::Color, Some(json!("white"))),
        "path" => animated(Type::Path, None),
        "picture" => animated(Type::Picture, None),
        "pose" => animated(Type::Pose, None),
        "integer" => Port { widget: Widget::Integer, ..Port::setting(name, &[Type::Number], "").default(0) },
        "seconds" => Port::seconds(name, "").default(1),
        "toggle" => Port::setting(name, &[Type::Toggle], "").default(false),
        _ => Port::setting(name, &[Type::Text], "").default(""),
    }
}

fn choice(name: &str, choices: Array) -> RhaiResult<Port> {
    let words: Option<Vec<String>> = choices.into_iter().map(|choice| choice.into_string().ok()).collect();
    let words = words
        .filter(|words| !words.is_empty())
        .ok_or("a choice needs a list of words, like [\"left\", \"right\"]")?;
    Ok(Port::choice(name, &words.iter().map(String::as_str).collect::<Vec<_>>(), ""))
}

fn with_default(port: Port, default: &Dynamic) -> RhaiResult<Port> {
    let literal = to_json(default).ok_or_else(|| format!("{} cannot be a default", describe(default)))?;
    checked(port.default(literal))
}

fn checked(port: Port) -> RhaiResult<Port> {
    let fault = port
        .default
        .as_ref()
        .and_then(|default| bind(&port, &Source::Literal(default), &Context::default()).err());
    match fault {
        Some(reason) => Err(raise(format!("the default of `{}` {reason}", port.name))),
        None => Ok(port),
    }
}
