//! Nodes that blend between two values.

use super::{Category, Meaning, NUMBER, NodeSpec, Port};
use crate::{Anim, Color, Diagnostic, Type, Value, diagnostic::OnPort, spec::Build};

pub(super) fn tween() -> NodeSpec {
    let ports = [
        Port::animated("from", Type::MIXABLE, "The value at the start.").default(0).means(Meaning::First),
        Port::animated("to", Type::MIXABLE, "The value at the end.").default(1).means(Meaning::Last),
        Port::seconds("duration", "How long it takes.").default(1).at_least(0.0),
        Port::curve("linear"),
    ];
    NodeSpec::new(
        "tween",
        Category::Values,
        "Goes from one value to another.",
        ports,
        ("value", Type::MIXABLE),
        |node| {
            let progress = Anim::progress(node.get("duration")?, node.get("curve")?).on("duration")?;
            blend(node, ["from", "to"], &progress)
        },
    )
    .with_keywords(&["slide", "interpolate", "transition", "fade"])
}

pub(super) fn mix() -> NodeSpec {
    let ports = [
        Port::animated("a", Type::MIXABLE, "The value when `amount` is 0.").default(0),
        Port::animated("b", Type::MIXABLE, "The value when `amount` is 1.").default(1),
        Port::animated("amount", NUMBER, "How far from `a` to `b`; it may go past either.").default(0.5),
    ];
    NodeSpec::new("mix", Category::Values, "Blends two values.", ports, ("value", Type::MIXABLE), |node| {
        blend(node, ["a", "b"], &node.get("amount")?)
    })
    .with_keywords(&["lerp", "interpolate"])
}

fn blend(node: &Build, [from, to]: [&str; 2], amount: &Anim<f64>) -> Result<Value, Diagnostic> {
    Ok(match (node.get(from)?, node.get(to)?) {
        (Value::Number(a), Value::Number(b)) => a.mix(&b, amount).into(),
        (Value::Color(_), _) | (_, Value::Color(_)) => {
            node.get::<Anim<Color>>(from)?.mix(&node.get(to)?, amount).into()
        }
        _ => node.vec2_or_number(from)?.mix(&node.vec2_or_number(to)?, amount).into(),
    })
}
