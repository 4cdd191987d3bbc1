//! `import`, for modules inside the project's folder.

use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position, Scope, Shared};

use super::{
    engine,
    error::{RhaiResult, raise},
    host::Host,
};
use crate::{
    Diagnostic,
    document::{SCRIPT_EXTENSION, names_script},
};

pub(super) struct Importer;

impl ModuleResolver for Importer {
    /// A path is relative to the file that imports it.
    fn resolve(
        &self,
        engine: &Engine,
        source: Option<&str>,
        path: &str,
        position: Position,
    ) -> RhaiResult<Shared<Module>> {
        let name = if names_script(path) { path.to_owned() } else { format!("{path}{SCRIPT_EXTENSION}") };
        let folder = source.and_then(|source| source.rfind(['/', '\\']).map(|end| &source[..=end]));
        let file = format!("{}{name}", folder.filter(|_| !name.starts_with(['/', '\\'])).unwrap_or_default());
        let mut host = Host::with(|host| host.clone())?;
        let module =
            super::library::read(&file, true, &mut host).map_err(Diagnostic::error).and_then(|text| {
                host.sources.add(&file, text.clone());
                host.run(|| {
                    let module = engine::parse(&file, &text)
                        .and_then(|ast| Module::eval_ast_as_new(Scope::new(), &ast, engine));
                    module.map_err(|error| {
                        EvalAltResult::ErrorInModule(file.clone(), error, Position::NONE).into()
                    })
                })
            });
        Host::with(|current| {
            current.stamps = host.stamps;
            current.slots = host.slots;
            current.warnings = host.warnings;
        })?;
        module.map(Into::into).map_err(|error| {
            let mut error = raise(error);
            error.set_position(position);
            error
        })
    }
}
