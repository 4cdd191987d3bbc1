//! A compiled project, and how its problems are reported.

use std::fmt::Display;

use flipwire_graph::{Compiled, Compiler, Console, Severity};
use serde_json::Value as Json;

use super::{args::Input, print, tell};
use crate::project::Project;

pub(super) struct Loaded {
    pub(super) project: Project,
    pub(super) compiled: Compiled,
    console: Console,
}

/// What scripts printed goes out once the command is done with them, whether or not it worked.
impl Drop for Loaded {
    fn drop(&mut self) {
        self.console.take().into_iter().for_each(|line| tell("print", line));
    }
}

impl Loaded {
    pub(super) fn new(input: &Input) -> Result<Self, String> {
        let project = Project::open(&input.project)?;
        let mut compiler = Compiler::new(project.files());
        for (id, text) in &input.set {
            let was_text =
                project.document.node(id).and_then(|node| node.input("value")).is_some_and(Json::is_string);
            compiler.set_param(id, param_value(text, was_text));
        }
        Ok(Self { compiled: compiler.compile(&project.document), console: compiler.console(), project })
    }

    /// The problem, with the file's name before it.
    pub(super) fn in_file(&self, problem: impl Display) -> String {
        format!("{}: {problem}", self.project.path().unwrap_or("".as_ref()).display())
    }

    pub(super) fn warn_about(&self, node: &str) {
        for warning in self.compiled.warnings_for(node) {
            tell(warning.severity, self.in_file(warning));
        }
    }

    pub(super) fn check(&self, strict: bool) -> Result<(), String> {
        let diagnostics = self.compiled.diagnostics().iter().map(|found| (found.severity, found.to_string()));
        // Some faults, such as too many quads, show only when a clip is sampled.
        let outputs =
            self.project.document.outputs().filter_map(|(name, _)| self.compiled.output(Some(name)).ok());
        let sampled =
            outputs.filter_map(|output| output.clip.at(0.0).err()).map(|e| (Severity::Error, e.to_string()));
        let (mut errors, mut warnings) = (0, 0);
        for (severity, problem) in diagnostics.chain(sampled) {
            tell(severity, self.in_file(problem));
            *(if severity == Severity::Error { &mut errors } else { &mut warnings }) += 1;
        }
        let tally = [(errors, "error"), (warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let tally: Vec<String> = tally.map(|(count, noun)| counted(count, noun)).collect();
        let summary =
            self.in_file(if tally.is_empty() { "no problems".to_owned() } else { tally.join(" and ") });
        if errors > 0 || (strict && warnings > 0) { Err(summary) } else { print(summary) }
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Reads a value as a shell user writes it: `40`, `3,4`, `[3, 4]`, `true` or `tomato`.
fn param_value(text: &str, was_text: bool) -> Json {
    let pair = || serde_json::from_str::<[f64; 2]>(&format!("[{text}]")).ok().map(Json::from);
    let number = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Json::from);
    let typed = || {
        serde_json::from_str(text).ok().filter(|json: &Json| !json.is_object()).or_else(number).or_else(pair)
    };
    if was_text { None } else { typed() }.unwrap_or_else(|| text.into())
}
