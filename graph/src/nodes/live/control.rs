//! A value that a game sets.

use std::sync::Arc;

use crate::{
    Category, Control, ControlKind, ControlValue, Diagnostic, Meaning, NodeSpec, Port, Time, Type, Value,
    diagnostic::OnPort, nodes::NUMBER, spec::Build,
};

pub(in crate::nodes) fn control() -> NodeSpec {
    let preview = "What drives it in the editor: `pointer`, `hover`, `press`, or keys such as `space`. A number takes two, \
                   as in `left right`, and a vec2 four, as in `a d w s`.";
    let ports = [
        Port::setting("name", &[Type::Text], "What the game, conditions and takes know it by.")
            .default("control"),
        Port::choice_of(
            "type",
            &ControlKind::WORDS,
            "What it holds. A toggle gives 0 or 1, and a trigger how often it has fired.",
        ),
        Port::setting(
            "value",
            &[Type::Number, Type::Toggle, Type::Vec2, Type::Color],
            "Where it starts. Unset, 0, off or white.",
        )
        .means(Meaning::Value),
        Port::setting("min", NUMBER, "The least that a number can be."),
        Port::setting("max", NUMBER, "The greatest that a number can be."),
        Port::seconds("buffer", "How long a trigger waits for a machine to use it.").default(0).at_least(0.0),
        Port::setting("preview", &[Type::Text], preview),
    ];
    let doc = "A value that the game sets while the clip plays. No time node warps it, and it adds nothing to a clip's \
               length. Controls of one name are one control.";
    NodeSpec::new("control", Category::Live, doc, ports, ("value", Type::MIXABLE), build).with_keywords(&[
        "input",
        "variable",
        "trigger",
        "slider",
        "interactive",
        "mouse",
    ])
}

fn build(node: &mut Build) -> Result<Value, Diagnostic> {
    let name: String = node.get("name")?;
    if name.is_empty() || name.trim() != name {
        return Err(Diagnostic::error("cannot be empty, nor begin or end with a space").on("name"));
    }
    let kind = node.chosen("type", &ControlKind::WORDS)?;
    let min = node.optional("min")?.unwrap_or(f64::NEG_INFINITY);
    let max = node.optional("max")?.unwrap_or(f64::INFINITY);
    if min > max {
        return Err(format!("must be at least `min`, which is {min}, but is {max}")).on("max");
    }
    let mut control = Control {
        name: name.as_str().into(),
        kind,
        start: kind.usual_start(),
        range: [min, max],
        buffer_seconds: node.get::<Time>("buffer")?.seconds(),
        preview: node.optional::<String>("preview")?.unwrap_or_default(),
    };
    let twin = node.control(&name);
    control.start = start(node, &control)?;
    if let Some(port) = twin.and_then(|twin| twin.differs_from(&control)) {
        return Err(format!(
            "differs from that of another control called `{name}`; make them agree, or rename one"
        ))
        .on(port);
    }
    Ok(Arc::new(control).clip())
}

fn start(node: &Build, control: &Control) -> Result<ControlValue, Diagnostic> {
    if let Some(replaced) = node.resources.controls.starts.get(&*control.name) {
        return control.read(replaced).map_err(Diagnostic::error);
    }
    let written = match node.optional("value")? {
        _ if control.kind == ControlKind::Trigger => return Ok(control.start),
        Some(Value::Toggle(is_on)) => is_on.into(),
        Some(Value::Vec2(_)) => node.get::<kurbo::Vec2>("value")?.into(),
        Some(Value::Color(_)) => node.get::<crate::Color>("value")?.into(),
        Some(_) => node.get::<f64>("value")?.into(),
        None => control.start,
    };
    control.admit(written).map_err(Diagnostic::error).on("value")
}
