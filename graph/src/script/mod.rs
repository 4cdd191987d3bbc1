//! Nodes written in rhai. `docs/scripts.md` describes them for their authors.

mod api;
mod closure;
mod convert;
mod engine;
mod error;
mod expression;
mod guard;
mod host;
mod imports;
mod library;
mod shader;
mod switch;
mod tokens;
mod weight;

use std::sync::Arc;

use rhai::{AST, Array, CallFnOptions, Dynamic, FuncArgs, Map, Scope};
use rustc_hash::FxHashSet;

pub(crate) use self::library::load;
use self::{convert::Clip, error::RhaiResult, host::Host};
use crate::{Category, Diagnostic, Location, NodeSpec, Port, Type, Value, Widget, spec::Build, suggest};

/// `expr` and the bundled scripts.
pub(crate) fn nodes() -> impl Iterator<Item = NodeSpec> {
    std::iter::once(expression::node()).chain(library::bundled())
}

/// A parsed script.
struct Script {
    /// What errors call it, and where its imports start from.
    file: String,
    text: Arc<str>,
    ast: AST,
}

impl Script {
    /// Parses a script and asks it for its ports. Whatever it imports is stamped in `host`.
    fn declare(id: &str, file: &str, text: Arc<str>, host: &mut Host) -> Result<NodeSpec, Diagnostic> {
        host.is_declaring = true;
        host.sources.add(file, text.clone());
        let ast = host.run(|| engine::parse(file, &text))?;
        let script = Self { file: file.to_owned(), text: text.clone(), ast };
        if !script.has("build", 1) {
            return Err(script.blame("build", "a script node needs `fn build(p) { … }`"));
        }
        let ports = script.ports(host)?;
        let output = script.output(host)?;
        let output_name = if output == Type::Picture { "picture" } else { "value" };
        let (doc, keywords) = description(&text);
        let warnings = host.warnings.clone();
        let mut spec = NodeSpec::new(
            id,
            Category::Scripts,
            &doc,
            ports.clone(),
            (output_name, &[output]),
            move |node| {
                node.warnings.extend(warnings.iter().cloned());
                script.build(&ports, output, node)
            },
        )
        .with_keywords(&keywords);
        spec.script = Some(text);
        spec.stamps.clone_from(&host.stamps);
        Ok(spec)
    }

    fn build(&self, ports: &[Port], output: Type, node: &mut Build) -> Result<Value, Diagnostic> {
        let inputs = ports.iter().map(|port| Ok((port.name.as_str().into(), argument(port, node)?)));
        let inputs: Map = inputs.collect::<Result<_, Diagnostic>>()?;
        let result = Host::serve(node, |host| {
            host.sources.add(&self.file, self.text.clone());
            host.run(|| Ok(convert::to_value(&self.call("build", (inputs,))?)))
        })?;
        match result {
            Ok(value) if value.ty() == output => Ok(value),
            Ok(value) => {
                let ty = value.ty();
                Err(self.blame("build", format!("`build` gives a {ty}, not a {output}; if that is meant, write `fn output() {{ \"{ty}\" }}`")))
            }
            Err(reason) => Err(self.blame("build", format!("`build` gives {reason}"))),
        }
    }

    fn ports(&self, host: &mut Host) -> Result<Vec<Port>, Diagnostic> {
        if !self.has("inputs", 0) {
            return Ok(Vec::new());
        }
        let listed = host.run(|| {
            Ok(self
                .call("inputs", ())?
                .try_cast::<Array>()
                .and_then(|list| list.into_iter().map(Dynamic::try_cast).collect()))
        })?;
        let ports: Vec<Port> = listed.ok_or_else(|| {
            self.blame("inputs", "`inputs` should give a list of ports, like `[number(\"size\", 4)]`")
        })?;
        let mut names = FxHashSet::default();
        if let Some(port) = ports.iter().find(|port| !names.insert(port.name.clone())) {
            return Err(self.blame("inputs", format!("there are two ports called `{}`", port.name)));
        }
        Ok(ports)
    }

    fn output(&self, host: &mut Host) -> Result<Type, Diagnostic> {
        let name = if self.has("output", 0) {
            host.run(|| Ok(self.call("output", ())?.to_string()))?
        } else {
            "picture".to_owned()
        };
        let known =
            Type::CLIPS.iter().find(|ty| ty.name() == name || (name == "point" && **ty == Type::Vec2));
        let advice = || suggest(&name, Type::CLIPS.iter().map(|ty| ty.name()));
        known
            .copied()
            .ok_or_else(|| self.blame("output", format!("`{name}` is not a type of output{}", advice())))
    }

    fn has(&self, function: &str, parameters: usize) -> bool {
        self.ast.iter_functions().any(|found| found.name == function && found.params.len() == parameters)
    }

    fn call(&self, function: &str, arguments: impl FuncArgs) -> RhaiResult<Dynamic> {
        engine::get().call_fn_with_options(
            CallFnOptions::new(),
            &mut Scope::new(),
            &self.ast,
            function,
            arguments,
        )
    }

    /// An error at a function's first line, for a fault that has no place of its own.
    fn blame(&self, function: &str, message: impl std::fmt::Display) -> Diagnostic {
        let (line, column) = error::find_function(&self.text, function);
        error::at(Location { file: self.file.clone(), line, column }, Some(&self.text), message)
    }
}

/// What the `//!` comments say: the doc, and the words of any line that begins with `Keywords:`.
fn description(text: &str) -> (String, Vec<&str>) {
    let mut doc = Vec::new();
    let mut keywords = Vec::new();
    for line in text.lines().filter_map(|line| line.trim().strip_prefix("//!")).map(str::trim) {
        match line.split_once(':').filter(|(label, _)| label.eq_ignore_ascii_case("keywords")) {
            Some((_, words)) => keywords.extend(words.split(',')),
            None => doc.push(line),
        }
    }
    let doc =
        if doc.is_empty() { "A script. Describe it in a `//!` comment.".to_owned() } else { doc.join(" ") };
    (doc, keywords)
}

/// An animated port arrives as an anim, and a setting as a plain value.
fn argument(port: &Port, node: &Build) -> Result<Dynamic, Diagnostic> {
    let unwired = port.types.first().unwrap_or(&Type::Picture).nothing();
    Ok(match node.optional(&port.name)?.unwrap_or(unwired) {
        value if port.is_animated => Dynamic::from(Clip::from(value)),
        _ if port.widget == Widget::Integer => Dynamic::from_int(node.get::<f64>(&port.name)? as i64),
        Value::Time(time) => api::whole_if_possible(time.seconds()),
        setting => node.read(&convert::to_dynamics(&setting), 0.0)?,
    })
}
