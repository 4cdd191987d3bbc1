//! The `expr` node: a value from a line of rhai.

use rhai::{Dynamic, Position, Scope};

use super::{closure::Closure, convert::to_dynamics, engine, host::Host};
use crate::{Anim, Build, Category, Diagnostic, NodeSpec, Port, Type, Value};

pub(super) const ID: &str = "expr";
/// What errors call the code, in place of a file.
const NAME: &str = "code";

pub(super) fn node() -> NodeSpec {
    let code = "A rhai expression of `t`, `a` and `b`, like `a + 10 * sin(t * TAU)`.";
    let ports = [
        Port::setting("code", &[Type::Text], code).default("t"),
        Port::animated("a", Type::CLIPS, "Any value.").default(0),
        Port::animated("b", Type::CLIPS, "Another.").default(0),
        Port::seconds("duration", "How far `t` runs, in seconds.").default(1).at_least(0.0),
    ];
    NodeSpec::new(
        ID,
        Category::Values,
        "Computes a value with a formula.",
        ports,
        ("value", Type::CLIPS),
        build,
    )
    .with_keywords(&["expression", "formula", "math", "code"])
}

fn build(node: &mut Build) -> Result<Value, Diagnostic> {
    let code: &str = &node.get::<String>("code")?;
    let duration = node.get("duration")?;
    let values = to_dynamics(&node.get("a")?).zip(&to_dynamics(&node.get("b")?), |a, b| [a, b]);
    let arguments = Anim::from_fn(duration, Dynamic::from)?.zip(&values, |t, [a, b]| vec![t, a, b]);
    Host::serve(node, |host| {
        host.sources.add(NAME, code.into());
        host.run(|| {
            let ast = engine::parse(NAME, code)?;
            let closure = Closure::new(NAME, Position::START, move |arguments| {
                let mut scope: Scope<'_> = ["t", "a", "b"].into_iter().zip(arguments).collect();
                engine::get().eval_ast_with_scope(&mut scope, &ast)
            })?;
            Ok(closure.over(&arguments)?.value)
        })
    })
}
