//! The node reference, made from the registry.

use flipwire_graph::{NodeSpec, Port, Registry, Type, Widget, suggest};
use serde_json::{Value as Json, json};

use super::error::CliError;
use crate::{
    project::ready_made,
    search::{self, Terms},
};

const PREFACE: &str = "# Nodes

`make docs` writes this page. Each picture comes from the group of that name in
[`nodes/nodes.flipwire`](nodes/nodes.flipwire): open it and double-click a node to see how it is wired.

A port marked ~ is animated: it takes any clip of its type, and clamps it to the port's range. The others are
settings, fixed for the whole clip, and take only stills. A node lasts as long as the longest of its animated
inputs, unless it says otherwise. [Time](time.md) has the rules, and the easing curves.";

const READY_MADE_PREFACE: &str =
    "These are groups, which a project takes a copy of. The editor's add menu does that, and so does
`flipwire ready-made NAME PROJECT`. The defaults suit a picture 100 px square, with its middle at (0, 0).";

pub(super) fn describe(id: Option<&str>, as_json: bool) -> Result<String, CliError> {
    Ok(match (id.map(find).transpose()?, as_json) {
        (Some(spec), true) => format!("{:#}", to_json(spec)),
        (None, true) => format!("{:#}", Registry::built_in().iter().map(to_json).collect::<Json>()),
        (Some(spec), false) => details(spec),
        (None, false) => {
            let groups: Vec<String> = ready_made_specs().map(line).collect();
            format!("{}\n\n{}\n{}", by_category("", "\n", line), ready_made::HEADING, groups.join("\n"))
        }
    })
}

/// The types that answer a query, best first.
pub(super) fn search(query: &str, as_json: bool) -> Result<String, CliError> {
    let specs: Vec<&NodeSpec> = ready_made_specs().chain(Registry::built_in().iter()).collect();
    let terms: Vec<Terms> = specs.iter().map(|spec| Terms::of(spec)).collect();
    let found: Vec<&NodeSpec> = search::ranked(query, &terms).into_iter().map(|index| specs[index]).collect();
    match as_json {
        true => Ok(format!("{:#}", found.into_iter().map(to_json).collect::<Json>())),
        false if found.is_empty() => Err(CliError::NothingFound(query.to_owned())),
        false => Ok(found.into_iter().map(line).collect::<Vec<_>>().join("\n")),
    }
}

pub(super) fn markdown() -> String {
    let node = |spec: &NodeSpec| {
        format!("### `{id}`\n\n![An example of {id}](nodes/{id}.gif)\n\n{}", section(spec), id = spec.id)
    };
    let group = |spec: &NodeSpec| format!("### `{}`\n\n{}", spec.id, section(spec));
    let groups: Vec<String> = ready_made_specs().map(group).collect();
    format!(
        "{PREFACE}\n\n{}\n\n## {}\n\n{READY_MADE_PREFACE}\n\n{}",
        by_category("## ", "\n\n", node),
        ready_made::HEADING,
        groups.join("\n\n")
    )
}

fn ready_made_specs() -> impl Iterator<Item = &'static NodeSpec> {
    ready_made::all().map(|(_, spec)| spec)
}

/// A ready-made group also goes by its bare name, unless a node has that.
fn find(id: &str) -> Result<&'static NodeSpec, CliError> {
    let registry = Registry::built_in();
    let group = || ready_made::all().find(|(group, spec)| group.name() == id || spec.id == id);
    registry.get(id).or_else(|| Some(group()?.1)).ok_or_else(|| CliError::NoSuchNodeType {
        id: id.to_owned(),
        suggestion: suggest(id, registry.iter().map(|spec| spec.id.as_str())),
    })
}

fn line(spec: &NodeSpec) -> String {
    format!("  {:<16} {}", spec.id, spec.summary())
}

fn section(spec: &NodeSpec) -> String {
    let row = |port: &Port| {
        let default = port.default.as_ref().map_or(String::new(), |default| format!("`{default}`"));
        format!("| {}`{}` | {} | {default} | {} |\n", tilde(port), port.name, takes(port), port.doc)
    };
    let rows: String = spec.ports.iter().map(row).collect();
    let head = "| Port | Takes | Default | Meaning |\n| --- | --- | --- | --- |";
    let table = if rows.is_empty() { rows } else { format!("{head}\n{rows}\n") };
    format!("{}\n\n{table}{}{}", spec.doc, gives(spec), keywords(spec))
}

fn keywords(spec: &NodeSpec) -> String {
    if spec.keywords.is_empty() { String::new() } else { format!(" Keywords: {}.", spec.keywords.join(", ")) }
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
    format!(
        "{}: {}\n\nPorts (~ takes whole clips):\n{ports}\n{}{}",
        spec.id,
        spec.doc,
        gives(spec),
        keywords(spec)
    )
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
        "keywords": spec.keywords,
        "ports": spec.ports.iter().map(port).collect::<Json>(),
        "outputs": spec.outputs.iter().map(|output| json!({ "name": output.name, "types": names(&output.types) })).collect::<Json>(),
    })
}
