//! Nodes that blend between two values.

use kurbo::Vec2;

use super::{Category, Meaning, NUMBER, NodeSpec, Port, TOGGLE, VEC2};
use crate::{
    Anim, Color, Curve, Diagnostic, Pose, Type, Value,
    anim::{Operation, Sum},
    diagnostic::OnPort,
    spec::Build,
    value::ClipValue,
};

pub(super) fn tween() -> NodeSpec {
    let ports = [
        Port::animated("from", Type::BLENDABLE, "The value at the start.").default(0).means(Meaning::First),
        Port::animated("to", Type::BLENDABLE, "The value at the end.").default(1).means(Meaning::Last),
        Port::seconds("duration", "How long it takes.").default(1).at_least(0.0),
        Port::curve("linear"),
    ];
    NodeSpec::new(
        "tween",
        Category::Values,
        "Goes from one value to another.",
        ports,
        ("value", Type::BLENDABLE),
        |node| {
            let progress = Anim::progress(node.get("duration")?, node.get("curve")?).on("duration")?;
            blend(node, ["from", "to"], &progress)
        },
    )
    .with_keywords(&["slide", "interpolate", "transition", "fade"])
}

pub(super) fn mix() -> NodeSpec {
    let ports = [
        Port::animated("a", Type::BLENDABLE, "The value when `amount` is 0.").default(0),
        Port::animated("b", Type::BLENDABLE, "The value when `amount` is 1.").default(1),
        Port::animated("amount", NUMBER, "How far from `a` to `b`; it may go past either.").default(0.5),
    ];
    NodeSpec::new("mix", Category::Values, "Blends two values.", ports, ("value", Type::BLENDABLE), |node| {
        blend(node, ["a", "b"], &node.get("amount")?)
    })
    .with_keywords(&["lerp", "interpolate"])
}

pub(super) fn map_range() -> NodeSpec {
    let from = "The two numbers between which `value` runs. If they are equal, it switches there.";
    let ports = [
        Port::animated("value", NUMBER, "The number that drives it.").default(0),
        Port::setting("from", VEC2, from).default([0, 1]),
        Port::animated("low", Type::BLENDABLE, "The result at the first number of `from`.").default(0),
        Port::animated("high", Type::BLENDABLE, "The result at the second.").default(1),
        Port::curve("linear"),
        Port::setting(
            "clamp",
            TOGGLE,
            "Stops at `low` and `high`. Off, it carries on past them in a straight line.",
        )
        .default(true),
    ];
    let doc = "Turns a number in one range into a number, a vec2, a colour or a pose in another.";
    NodeSpec::new("map_range", Category::Values, doc, ports, ("value", Type::BLENDABLE), |node| {
        let Vec2 { x: first, y: last } = node.get("from")?;
        let curve: Curve = node.get("curve")?;
        let clamps: bool = node.get("clamp")?;
        let value: Anim<f64> = node.get("value")?;
        let amount = value.map(move |value| {
            let share =
                if first == last { f64::from(value >= last) } else { (value - first) / (last - first) };
            curve.at(if clamps { share.clamp(0.0, 1.0) } else { share })
        });
        let amount = amount.played_as(|| {
            let past = Operation::from(&value).with(Sum::Subtract, first);
            if first == last {
                return past.with(Sum::Add, 1.0).choosing([0.0.into(), 1.0.into()]);
            }
            let share = past.with(Sum::Multiply, (last - first).recip());
            if clamps { share.clamped(0.0, 1.0) } else { share }.eased(curve)
        });
        blend(node, ["low", "high"], &amount)
    })
    .with_keywords(&["range", "convert", "normalise", "clamp", "health bar", "gauge", "threshold"])
}

fn blend(node: &Build, [from, to]: [&str; 2], amount: &Anim<f64>) -> Result<Value, Diagnostic> {
    Ok(match (node.get(from)?, node.get(to)?) {
        (Value::Number(a), Value::Number(b)) => a.mix(&b, amount).into(),
        (Value::Pose(_), _) | (_, Value::Pose(_)) => {
            let ends: [Anim<Pose>; 2] = [node.get(from)?, node.get(to)?];
            Pose::check_alike(&ends, &node.context).on(to)?;
            ends[0].mix(&ends[1], amount).into()
        }
        (Value::Color(_), _) | (_, Value::Color(_)) => {
            node.get::<Anim<Color>>(from)?.mix(&node.get(to)?, amount).into()
        }
        _ => node.vec2_or_number(from)?.mix(&node.vec2_or_number(to)?, amount).into(),
    })
}
