//! A compiled project, and how its problems are reported.

use std::{error::Error, fmt::Display, path::Path};

use flipwire_export::Export;
use flipwire_gpu::Renderer;
use flipwire_graph::{Cancel, Compiled, Compiler};

use super::{args::Input, error::CliError, tell};
use crate::{
    job::{self, Drawing, Job, Settings},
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
    pub(super) fn open(input: &Input) -> Result<Self, CliError> {
        Self::new(Project::open(&input.project)?, &input.drawing, &Cancel::default())
    }

    pub(super) fn new(project: Project, drawing: &Drawing, cancel: &Cancel) -> Result<Self, CliError> {
        let mut compiler = job::compiler(&project, drawing);
        let compiled = compiler.try_compile(&project.document, cancel).ok_or(CliError::Cancelled)?;
        Ok(Self { project, compiler, compiled })
    }

    /// Keeps all that the edits have left alone.
    pub(super) fn reload(
        &mut self,
        project: Project,
        drawing: &Drawing,
        cancel: &Cancel,
    ) -> Result<(), CliError> {
        job::set_params(&mut self.compiler, &project, drawing);
        self.compiled = self.compiler.try_compile(&project.document, cancel).ok_or(CliError::Cancelled)?;
        self.project = project;
        Ok(())
    }

    pub(super) fn flush_prints(&self) {
        self.compiler.console().take().into_iter().for_each(|line| tell("print", line));
    }

    fn file(&self) -> &Path {
        self.project.path().unwrap_or(Path::new(""))
    }

    /// The problem, with the file's name before it.
    pub(super) fn in_file(&self, problem: impl Display) -> String {
        format!("{}: {problem}", self.file().display())
    }

    /// As [`in_file`](Self::in_file), for an error that ends the command.
    pub(super) fn blame(&self, error: impl Error + 'static) -> CliError {
        CliError::InProject { file: self.file().to_owned(), source: error.into() }
    }

    pub(super) fn warn_about(&self, node: &str) {
        for warning in self.compiled.warnings_for(node) {
            tell(warning.severity, self.in_file(warning));
        }
    }

    /// What `render` and `bench` draw, and the renderer to draw it with.
    pub(super) fn drawing(&self, drawing: &Drawing) -> Result<(Export, Renderer), CliError> {
        let settings = &Settings { drawing: drawing.clone(), ..Settings::default() };
        let cancel = &Cancel::default();
        let job = Job { project: &self.project, compiled: &self.compiled, settings, cancel };
        Ok((job.export().map_err(|error| self.blame(error))?, job.renderer()?))
    }
}
