//! A value from a line of rhai.

use super::{Category, NodeSpec, Port};
use crate::{Type, script};

pub(super) fn expr() -> NodeSpec {
    let ports = [
        Port::setting(
            "code",
            &[Type::Text],
            "A rhai expression of `t`, `a` and `b`, like `a + 10 * sin(t * TAU)`.",
        )
        .default("t"),
        Port::animated("a", Type::CLIPS, "Any value.").default(0),
        Port::animated("b", Type::CLIPS, "Another.").default(0),
        Port::seconds("duration", "How far `t` runs, in seconds.").default(1).at_least(0.0),
    ];
    NodeSpec::new(
        "expr",
        Category::Values,
        "Computes a value with a formula.",
        ports,
        ("value", Type::CLIPS),
        |node| {
            let (code, duration, values) =
                (node.get::<String>("code")?, node.get("duration")?, [node.get("a")?, node.get("b")?]);
            script::expression(node, &code, duration, values)
        },
    )
}
