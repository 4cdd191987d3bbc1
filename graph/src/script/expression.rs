//! The code of an `expr` node.

use rhai::{Dynamic, Position, Scope};

use super::{closure::Closure, convert::to_dynamics, engine, host::Host};
use crate::{Anim, Diagnostic, Time, Value, spec::Build};

/// What errors call the code, in place of a file.
const NAME: &str = "code";

/// A clip of what `code` gives for the time `t` and the values `a` and `b`.
pub(crate) fn expression(
    node: &mut Build,
    code: &str,
    duration: Time,
    [a, b]: [Value; 2],
) -> Result<Value, Diagnostic> {
    let values = to_dynamics(&a).zip(&to_dynamics(&b), |a, b| [a, b]);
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
