//! Nodes that compute with numbers and vec2s.

use kurbo::Vec2;

use super::{Category, NUMBER, NUMBER_OR_VEC2, NodeSpec, Port, VEC2};
use crate::{
    Anim, Diagnostic, Value,
    anim::{Operation, Sum},
    spec::Build,
};

pub(super) fn add() -> NodeSpec {
    operator("add", "Adds two values.", 0, Sum::Add, |a, b| a + b).with_keywords(&["plus", "sum"])
}

pub(super) fn subtract() -> NodeSpec {
    operator("subtract", "Takes `b` from `a`.", 0, Sum::Subtract, |a, b| a - b)
        .with_keywords(&["minus", "difference"])
}

pub(super) fn multiply() -> NodeSpec {
    operator("multiply", "Multiplies two values.", 1, Sum::Multiply, |a, b| a * b)
        .with_keywords(&["times", "product"])
}

fn operator(id: &str, summary: &str, identity: i32, sum: Sum, apply: fn(f64, f64) -> f64) -> NodeSpec {
    let ports = [("a", "The first value."), ("b", "The second value.")]
        .map(|(name, doc)| Port::animated(name, NUMBER_OR_VEC2, doc).default(identity));
    let doc = format!("{summary} A number combines with each component of a vec2.");
    NodeSpec::new(id, Category::Values, &doc, ports, ("value", NUMBER_OR_VEC2), move |node| {
        Ok::<Value, _>(match (node.get("a")?, node.get("b")?) {
            (Value::Number(a), Value::Number(b)) => {
                a.zip(&b, apply).played_as(|| Operation::from(&a).with(sum, &b)).into()
            }
            _ => {
                let each = move |a: Vec2, b: Vec2| Vec2::new(apply(a.x, b.x), apply(a.y, b.y));
                let a = node.vec2_or_number("a")?;
                let b = node.vec2_or_number("b")?;
                a.zip(&b, each).played_as(|| Operation::from(&a).with(sum, &b)).into()
            }
        })
    })
}

pub(super) fn center_port() -> Port {
    Port::animated("center", NUMBER_OR_VEC2, "The value that it moves about. Unset, 0.")
}

/// `swing`, about the node's `center`.
pub(super) fn centered(node: &Build, swing: Value) -> Result<Value, Diagnostic> {
    let swing: Anim<Vec2> = match (swing, node.optional("center")?) {
        (Value::Number(swing), Some(Value::Number(center))) => {
            return Ok(swing.zip(&center, |a, b| a + b).into());
        }
        (Value::Number(swing), Some(_)) => swing.map(|number| Vec2::new(number, number)),
        (Value::Vec2(swing), Some(_)) => swing,
        (swing, _) => return Ok(swing),
    };
    Ok(swing.zip(&node.vec2_or_number("center")?, |a, b| a + b).into())
}

pub(super) fn vec2() -> NodeSpec {
    let ports = [("x", "Rightwards."), ("y", "Downwards.")]
        .map(|(name, doc)| Port::animated(name, NUMBER, doc).default(0));
    NodeSpec::new(
        "vec2",
        Category::Values,
        "Joins two numbers into a vec2.",
        ports,
        ("value", VEC2),
        |node| {
            let x: Anim<f64> = node.get("x")?;
            let y: Anim<f64> = node.get("y")?;
            Ok(x.zip(&y, Vec2::new).played_as(|| Operation::joined([((&x).into(), 1), ((&y).into(), 1)])))
        },
    )
    .with_keywords(&["point", "pair", "xy"])
}

pub(super) fn split() -> NodeSpec {
    let ports = [Port::animated("value", VEC2, "The vec2 to take apart.").default([0, 0])];
    let outputs = [("x", NUMBER), ("y", NUMBER)];
    NodeSpec::with_outputs(
        "split",
        Category::Values,
        "Takes a vec2 apart into two numbers.",
        ports,
        &outputs,
        |node| {
            let value: Anim<Vec2> = node.get("value")?;
            let part = |axis: usize| {
                value
                    .map(move |vec2| [vec2.x, vec2.y][axis])
                    .played_as(|| Operation::from(&value).picked([axis]))
                    .into()
            };
            Ok(vec![part(0), part(1)])
        },
    )
    .with_keywords(&["separate", "component"])
}
