//! A compiled project, and how its problems are reported.

use std::fmt::Display;

use flipwire_export::Export;
use flipwire_graph::{Cancel, Compiled, Compiler};

use super::{args::Input, tell};
use crate::{
    job::{self, Drawing, Job, Settings},
    project::Project,
};
use flipwire_gpu::Renderer;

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

    /// What `render` and `bench` draw, and the renderer to draw it with.
    pub(super) fn drawing(&self, drawing: &Drawing) -> Result<(Export, Renderer), String> {
        let settings = &Settings { drawing: drawing.clone(), ..Settings::default() };
        let cancel = &Cancel::default();
        let job = Job { project: &self.project, compiled: &self.compiled, settings, cancel };
        Ok((job.export().map_err(|error| self.in_file(error))?, job.renderer()?))
    }
}
