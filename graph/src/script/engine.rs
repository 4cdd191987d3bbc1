//! The one rhai engine, set up as a sandbox.

use std::{
    f64::consts::{PI, TAU},
    sync::LazyLock,
};

use rhai::{AST, Dynamic, Engine, EvalContext, OptimizationLevel};

use super::{api, error::RhaiResult, guard, host::Host, imports::Importer, shader, switch};
use crate::limits;

pub(super) fn get() -> &'static Engine {
    static ENGINE: LazyLock<Engine> = LazyLock::new(build);
    &ENGINE
}

pub(super) fn parse(file: &str, text: &str) -> RhaiResult<AST> {
    let mut ast = get().compile(text)?;
    if let Some(rewritten) = switch::rewritten(text) {
        ast = get().compile(rewritten)?;
    }
    ast.set_source(file);
    Ok(ast)
}

fn build() -> Engine {
    let mut engine = Engine::new();
    let items = limits::SCRIPT_ITEMS.max() as usize;
    engine
        .set_max_call_levels(limits::SCRIPT_DEPTH.max() as usize)
        .set_max_expr_depths(128, 128)
        .set_max_array_size(items)
        .set_max_map_size(items)
        .set_max_string_size(limits::SCRIPT_TEXT_BYTES.max() as usize)
        .set_fail_on_invalid_map_property(true)
        // Both would work out `1 / 2` before our own `/` is asked.
        .set_fast_operators(false)
        .set_optimization_level(OptimizationLevel::None)
        .set_module_resolver(Importer)
        .disable_symbol("eval")
        // This and `take` would nest values deeply without paying for a copy.
        .disable_symbol("curry")
        .on_progress(|_| guard::tick())
        .on_print(print)
        .on_debug(|text, _, _| print(text));
    #[expect(deprecated, reason = "rhai marks it so to say that it may change")]
    engine.on_var(resolve);
    for name in ["sleep", "take"] {
        let refuse =
            move || -> RhaiResult<()> { Err(format!("`{name}` is not available to scripts").into()) };
        engine
            .register_fn(name, move |_: Dynamic| refuse())
            .register_fn(name, move |_: i64| refuse())
            .register_fn(name, move |_: f64| refuse());
    }
    api::register(&mut engine);
    shader::register(&mut engine);
    switch::register(&mut engine);
    engine
}

fn print(text: &str) {
    Host::with(|host| host.resources.console.print(text)).ok();
}

/// Makes closures capture by value, and lets every function see the constants.
///
/// rhai turns a variable into a shared cell just before a closure reads it to capture it. Undoing that on
/// every read means that no state can carry over between samples, and no two closures share a loop variable.
fn resolve(
    name: &str,
    _: usize,
    mut context: EvalContext<'_, '_, '_, '_, '_, '_>,
) -> RhaiResult<Option<Dynamic>> {
    guard::watch(context.scope())?;
    if let Some(variable) = context.scope_mut().get_mut(name) {
        if variable.is_shared() {
            *variable = variable.flatten_clone();
        }
        return Ok(None);
    }
    let top_level = || context.global_runtime_state().constants.as_ref()?.read().ok()?.get(name).cloned();
    Ok(context.scope().get(name).cloned().or_else(top_level).or(match name {
        "PI" => Some(PI.into()),
        "TAU" => Some(TAU.into()),
        _ => None,
    }))
}
