//! A named value that can be replaced from outside.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::{Category, Meaning, NodeSpec, Port};
use crate::{Anim, Color, Node, Time, Type, Value, diagnostic::OnPort, value::literal};

/// A literal is read as the first of these that fits, so text stays text until `type` is applied.
const WRITTEN_AS: &[Type] = &[Type::Number, Type::Vec2, Type::Toggle, Type::Text, Type::Color];
const TYPES: &[Type] =
    &[Type::Number, Type::Vec2, Type::Color, Type::Path, Type::Text, Type::Toggle, Type::Time, Type::File];

pub(super) fn param() -> NodeSpec {
    let names: Vec<&str> = std::iter::once("auto").chain(TYPES.iter().map(|ty| ty.name())).collect();
    let ports = [
        Port::setting("value", WRITTEN_AS, "The value, unless it is replaced.")
            .default(0)
            .means(Meaning::Value),
        Port::choice("type", &names, "The value's type. `auto` takes it from how the value is written."),
        means_port(),
    ];
    let doc = "A still value with a name. `--set ID=VALUE` can replace it, as can a game that runs the project \
               in Rust. An export keeps the value that it had.";
    NodeSpec::new("param", Category::Values, doc, ports, ("value", TYPES), |node| {
        let wanted: String = node.get("type")?;
        match (node.get::<Value>("value")?, TYPES.iter().find(|ty| ty.name() == wanted)) {
            (Value::Text(text), None) => Ok(inferred(text)),
            (value, None) => Ok(value),
            (value, Some(ty)) if value.ty() == *ty => Ok(value),
            (Value::Text(text), Some(ty)) => literal::parse(&text.into(), &[*ty]).on("value"),
            (Value::Number(_), Some(ty)) => {
                literal::parse(&node.get::<f64>("value")?.into(), &[*ty]).on("value")
            }
            (value, Some(ty)) => Err(format!("is a {}, but `type` says {ty}", value.ty())).on("value"),
        }
    })
    .with_keywords(&["parameter", "variable", "constant", "shared"])
}

pub(super) fn input() -> NodeSpec {
    let value = Port::animated("value", Type::ALL, "What it gives unless the group's user sets or wires it.")
        .means(Meaning::Value);
    let doc = "A port of the group that it is in, named as the node is. It takes whole clips, which a `param` does not.";
    NodeSpec::new("input", Category::Values, doc, [value, means_port()], ("value", Type::ALL), |node| {
        Ok(node.optional("value")?.unwrap_or(Value::Picture(Anim::empty())))
    })
    .with_keywords(&["port", "argument"])
}

fn means_port() -> Port {
    let doc = "In a group, what this port means, which can give it a handle or let the timeline drag it.";
    Port::choice("means", &Meaning::words().collect::<Vec<_>>(), doc).without_default()
}

/// What a port holds in place of its own once the param is given `value`. A text stays one, even if that is `Red`.
pub(crate) fn replaced<'a>(param: Node<'_>, port: &str, value: &'a Json) -> Option<&'a Json> {
    static TEXT: LazyLock<Json> = LazyLock::new(|| Type::Text.name().into());
    let own = param.input("value").and_then(Json::as_str).map(|text| inferred(text.to_owned()));
    let is_text = matches!(own, Some(Value::Text(_))) && param.input("type").is_none_or(|ty| ty == "auto");
    match port {
        "value" => Some(value),
        "type" => (is_text && value.is_string()).then(|| &*TEXT),
        _ => None,
    }
}

fn inferred(text: String) -> Value {
    match (text.parse::<Color>(), text.parse::<Time>()) {
        (Ok(color), _) => Anim::still(color).into(),
        (_, Ok(time)) if text.contains('/') => Value::Time(time),
        _ => Value::Text(text),
    }
}
