//! Work on a project in the background, which stops when its handle is dropped.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, TryRecvError},
    },
};

use flipwire_export::ExportError;
use flipwire_graph::{Cancel, Compiled, Compiler};

use crate::{
    editor::project::background::{Panic, Waker, catch_panic},
    job::{self, Drawing, Job, JobError, Settings},
    project::Project,
};

#[derive(Debug, thiserror::Error)]
pub(super) enum TaskError {
    #[error("{}", ExportError::Cancelled)]
    Cancelled,
    /// With the warnings that the job gave before it failed, which may explain why.
    #[error("{}", describe_failure(.error, .warnings))]
    Failed { error: Box<JobError>, warnings: Vec<String> },
    #[error(transparent)]
    Panicked(#[from] Panic),
}

impl TaskError {
    pub(super) fn is_cancelled(&self) -> bool {
        match self {
            Self::Cancelled => true,
            Self::Failed { error, .. } => matches!(**error, JobError::Export(ExportError::Cancelled)),
            Self::Panicked(_) => false,
        }
    }
}

impl<E: Into<JobError>> From<E> for TaskError {
    fn from(error: E) -> Self {
        Self::Failed { error: Box::new(error.into()), warnings: Vec::new() }
    }
}

/// A compiler that outlives its task, so that the next one's unchanged clips are the same clips.
#[derive(Clone, Default)]
pub(super) struct KeptCompiler(Arc<Mutex<Option<(Owner, Compiler)>>>);

/// The file and the name of the project whose art a compiler reads.
type Owner = (Option<PathBuf>, String);

impl KeptCompiler {
    fn compile(&self, project: &Project, drawing: &Drawing, cancel: &Cancel) -> Option<Compiled> {
        let owner = (project.path().map(PathBuf::from), project.name());
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(own, _)| *own != owner);
        let (_, compiler) = kept.get_or_insert_with(|| (owner, Compiler::new(project.files())));
        job::set_params(compiler, project, drawing);
        compiler.try_compile(&project.document, cancel)
    }
}

pub(super) struct Task<T> {
    updates: Receiver<Update<T>>,
    /// How much is done, from 0 to 1.
    pub(super) fraction: f32,
    cancel: Cancel,
    thread: Option<std::thread::JoinHandle<()>>,
}

enum Update<T> {
    Progress(f32),
    Finished(Result<T, TaskError>),
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(
        project: &Project,
        settings: &Settings,
        compiler: KeptCompiler,
        waker: Waker,
        work: impl FnOnce(Job<'_>, &dyn Fn(usize, usize)) -> Result<T, TaskError> + Send + 'static,
    ) -> Self {
        let (sender, updates) = mpsc::channel();
        let cancel = Cancel::default();
        let project = project.clone();
        let settings = settings.clone();
        let flag = cancel.clone();
        let thread = std::thread::spawn(move || {
            let send = |update| {
                sender.send(update).ok();
                waker.wake();
            };
            let result = catch_panic(|| {
                let compiled = compiler.compile(&project, &settings.drawing, &flag);
                let job = Job {
                    project: &project,
                    compiled: &compiled.ok_or(TaskError::Cancelled)?,
                    settings: &settings,
                    cancel: &flag,
                };
                let progress = |done, total| send(Update::Progress(done as f32 / total as f32));
                flipwire_graph::with_room_for_scripts(|| work(job, &progress))
            });
            send(Update::Finished(result.map_err(TaskError::Panicked).flatten()));
        });
        Self { updates, fraction: 0.0, cancel, thread: Some(thread) }
    }

    /// The result, once there is one.
    pub(super) fn poll(&mut self) -> Option<Result<T, TaskError>> {
        loop {
            match self.updates.try_recv() {
                Ok(Update::Progress(fraction)) => self.fraction = fraction,
                Ok(Update::Finished(result)) => return Some(result),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => return Some(Err(TaskError::Cancelled)),
            }
        }
    }

    pub(super) fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Stops the work, and waits until it has cleared its half-written files away.
    pub(super) fn stop(mut self) {
        self.cancel();
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn describe_failure(error: &JobError, warnings: &[String]) -> String {
    in_dialog_words(&[&[error.to_string()], warnings].concat().join("; "))
}

/// Messages speak of the command line's flags and the file's settings, which in the editor are fields and buttons.
pub(super) fn in_dialog_words(message: &str) -> String {
    let words = [
        ("`--duration`", "“Duration”"),
        ("`--renderer cpu`", "“Drawn by”"),
        ("`--clip`", "“Clip”"),
        ("with its rim", "with its edge padding"),
        ("raise the maximum size", "raise “Largest page”"),
        ("a canvas size of \"auto\" would fit it", "“Fit canvas” makes room"),
    ];
    words.iter().fold(message.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours))
}
