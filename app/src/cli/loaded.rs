//! A compiled project, and how its problems are reported.

use std::{collections::BTreeSet, fmt::Display};

use flipwire_export::Export;
use flipwire_graph::{Cancel, Compiled, Compiler, Severity};

use super::{args::Input, print, tell};
use crate::{
    job::{self, Drawing, counted},
    project::Project,
};

pub(super) struct Loaded {
    pub(super) project: Project,
    pub(super) compiler: Compiler,
    pub(super) compiled: Compiled,
}

/// What scripts printed goes out once the command is done with them, whether or not it worked.
impl Drop for Loaded {
    fn drop(&mut self) {
        self.flush_prints();
    }
}

impl Loaded {
    pub(super) fn open(input: &Input) -> Result<Self, String> {
        Self::new(Project::open(&input.project)?, &input.drawing, &Cancel::default())
    }

    pub(super) fn new(project: Project, drawing: &Drawing, cancel: &Cancel) -> Result<Self, String> {
        let mut compiler = job::compiler(&project, drawing);
        let compiled = compiler.try_compile(&project.document, cancel).ok_or("the export was cancelled")?;
        Ok(Self { project, compiler, compiled })
    }

    pub(super) fn flush_prints(&self) {
        self.compiler.console().take().into_iter().for_each(|line| tell("print", line));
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
        let outputs: Vec<_> = self
            .project
            .document
            .outputs()
            .filter_map(|(name, _)| self.compiled.output(Some(name)).ok())
            .collect();
        let sampled = outputs
            .iter()
            .filter_map(|output| output.clip.at(0.0).err())
            .map(|e| (Severity::Error, e.to_string()));
        let seams = outputs.iter().flat_map(|output| {
            let view = || Export::new(output.clone()).view().ok();
            job::visible_seams(&self.compiled, output, view, &Cancel::default())
        });
        let seams: BTreeSet<_> = seams.map(|seam| (Severity::Warning, seam.warning.to_string())).collect();
        let presets = job::presets(&self.project).into_iter().filter_map(|(_, preset)| preset.err());
        let (mut errors, mut warnings) = (0, 0);
        for (severity, problem) in
            diagnostics.chain(sampled).chain(seams).chain(presets.map(|error| (Severity::Error, error)))
        {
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
