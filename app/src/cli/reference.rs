//! The node reference, made from the registry.

use flipwire_graph::{NodeSpec, Port, Registry, Type, Widget, suggest};
use serde_json::{Value as Json, json};

use super::error::CliError;

const PREFACE: &str = "# Nodes

`make docs` writes this page. Each picture comes from the group of that name in
[`nodes/nodes.flipwire`](nodes/nodes.flipwire): open it and double-click a node to see how it is wired.

A port marked ~ is animated: it takes any clip of its type, and clamps it to the port's range. The others are
settings, fixed for the whole clip, and take only stills. A node lasts as long as the longest of its animated
inputs, unless it says otherwise. [Time](time.md) has the rules, and the easing curves.";

pub(super) fn describe(id: Option<&str>, as_json: bool) -> Result<String, CliError> {
    let registry = Registry::built_in();
    let unknown = |id: &str| CliError::NoSuchNodeType {
        id: id.to_owned(),
        suggestion: suggest(id, registry.iter().map(|spec| spec.id.as_str())),
    };
    Ok(match (id.map(|id| registry.get(id).ok_or_else(|| unknown(id))).transpose()?, as_json) {
        (Some(spec), true) => format!("{:#}", to_json(spec)),
        (None, true) => format!("{:#}", registry.iter().map(to_json).collect::<Json>()),
        (Some(spec), false) => details(spec),
        (None, false) => by_category("", "\n", |spec| format!("  {:<14} {}", spec.id, spec.summary())),
    })
}

pub(super) fn markdown() -> String {
    let section = |spec: &NodeSpec| {
        let row = |port: &Port| {
            let default = port.default.as_ref().map_or(String::new(), |default| format!("`{default}`"));
            format!("| {}`{}` | {} | {default} | {} |\n", tilde(port), port.name, takes(port), port.doc)
        };
        let rows: String = spec.ports.iter().map(row).collect();
        let head = "| Port | Takes | Default | Meaning |\n| --- | --- | --- | --- |";
        let table = if rows.is_empty() { rows } else { format!("{head}\n{rows}\n") };
        format!(
            "### `{id}`\n\n![An example of {id}](nodes/{id}.gif)\n\n{}\n\n{table}{}",
            spec.doc,
            gives(spec),
            id = spec.id
        )
    };
    format!("{PREFACE}\n\n{}", by_category("## ", "\n\n", section))
}

fn by_category(heading: &str, separator: &str, entry: impl Fn(&NodeSpec) -> String) -> String {
    let specs: Vec<&NodeSpec> = Registry::built_in().iter().collect();
    let group = |specs: &[&NodeSpec]| {
        let entries: Vec<String> = specs.iter().map(|spec| entry(spec)).collect();
        format!("{heading}{}{separator}{}", specs[0].category.name(), entries.join(separator))
    };
    specs.chunk_by(|a, b| a.category == b.category).map(group).collect::<Vec<_>>().join("\n\n")
}

fn details(spec: &NodeSpec) -> String {
    let entry = |port: &Port| {
        let default = port.default.as_ref().map_or(String::new(), |default| format!(" = {default}"));
        format!("  {}{}{default} ({})\n      {}\n", tilde(port), port.name, takes(port), port.doc)
    };
    let ports: String = spec.ports.iter().map(entry).collect();
    format!("{}: {}\n\nPorts (~ takes whole clips):\n{ports}\n{}", spec.id, spec.doc, gives(spec))
}

fn tilde(port: &Port) -> &'static str {
    if port.is_animated { "~" } else { "" }
}

fn takes(port: &Port) -> String {
    let kind = match &port.widget {
        Widget::Integer | Widget::Seed => "whole number".to_owned(),
        Widget::Curve => "curve".to_owned(),
        Widget::Choice(choices) => format!("`{}`", choices.join("`, `")),
        _ => names(&port.types).join(", "),
    };
    let range = match port.range {
        Some([min, max]) if max.is_finite() => format!(", {min} to {max}"),
        Some([min, _]) => format!(", from {min}"),
        None => String::new(),
    };
    let unit = if port.unit.is_empty() { String::new() } else { format!(" ({})", port.unit) };
    format!("{}{kind}{unit}{range}", if port.is_list { "list of " } else { "" })
}

fn gives(spec: &NodeSpec) -> String {
    let outputs =
        spec.outputs.iter().map(|output| format!("`{}` ({})", output.name, names(&output.types).join(", ")));
    format!("Gives {}.", outputs.collect::<Vec<_>>().join(", "))
}

fn names(types: &[Type]) -> Vec<&'static str> {
    types.iter().map(|ty| ty.name()).collect()
}

fn to_json(spec: &NodeSpec) -> Json {
    let port = |port: &Port| {
        json!({
            "name": port.name,
            "doc": port.doc,
            "types": names(&port.types),
            "animated": port.is_animated,
            "list": port.is_list,
            "default": port.default,
            "range": port.range,
            "unit": port.unit,
            "means": port.meaning.word(),
            "choices": if let Widget::Choice(choices) = &port.widget { Some(choices) } else { None },
        })
    };
    json!({
        "id": spec.id,
        "category": spec.category.name(),
        "doc": spec.doc,
        "ports": spec.ports.iter().map(port).collect::<Json>(),
        "outputs": spec.outputs.iter().map(|output| json!({ "name": output.name, "types": names(&output.types) })).collect::<Json>(),
    })
}
