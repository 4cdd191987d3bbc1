//! Work on a project in the background, which stops when its handle is dropped.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui;
use flipwire_graph::Cancel;

use crate::{
    job::{self, Job, Settings},
    project::Project,
};

const CANCELLED: &str = "the export was cancelled";

pub(super) struct Task<T> {
    updates: Receiver<Update<T>>,
    /// How much is done, from 0 to 1.
    pub(super) fraction: f32,
    cancel: Cancel,
    thread: Option<std::thread::JoinHandle<()>>,
}

enum Update<T> {
    Progress(f32),
    Finished(Result<T, String>),
}

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(
        project: &Project,
        settings: &Settings,
        context: &egui::Context,
        work: impl FnOnce(Job<'_>, &dyn Fn(usize, usize)) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let (sender, updates) = mpsc::channel();
        let cancel = Cancel::default();
        let project = project.clone();
        let settings = settings.clone();
        let context = context.clone();
        let flag = cancel.clone();
        let thread = std::thread::spawn(move || {
            let send = |update| {
                sender.send(update).ok();
                context.request_repaint();
            };
            let result = crate::editor::project::background::contained(|| {
                let compiled =
                    job::compiler(&project, &settings.drawing).try_compile(&project.document, &flag);
                let job = Job {
                    project: &project,
                    compiled: &compiled.ok_or(CANCELLED)?,
                    settings: &settings,
                    cancel: &flag,
                };
                work(job, &|done, total| send(Update::Progress(done as f32 / total as f32)))
            })
            .flatten();
            send(Update::Finished(result.map_err(|error| without_flags(&error))));
        });
        Self { updates, fraction: 0.0, cancel, thread: Some(thread) }
    }

    /// The result, once there is one.
    pub(super) fn poll(&mut self) -> Option<Result<T, String>> {
        loop {
            match self.updates.try_recv() {
                Ok(Update::Progress(fraction)) => self.fraction = fraction,
                Ok(Update::Finished(result)) => return Some(result),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => return Some(Err(CANCELLED.to_owned())),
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

/// Errors name the flags of the command line, which in the dialog are fields.
fn without_flags(error: &str) -> String {
    let fields = [("`--duration`", "“Duration”"), ("`--renderer cpu`", "“Renderer”"), ("`--clip`", "“Clip”")];
    fields.iter().fold(error.to_owned(), |error, (flag, field)| error.replace(flag, field))
}
