//! Compiles and samples off the interface's thread, so that slow work never freezes it.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use eframe::egui;
use flipwire_graph::{
    Cancel, Compiled, Compiler, Console, Document, DrawList, Files, SampleError, Sampler, Time,
};

use super::reel::{self, Reel};

const FILE_POLL: Duration = Duration::from_millis(60);

/// The interface's end. Dropping it stops the threads.
///
/// Sampling has a thread of its own, so that the last good reel plays on while a rope is simulated.
pub(super) struct Worker {
    jobs: Sender<Job>,
    frames: Sender<Wanted>,
    replies: Receiver<Reply>,
    pub(super) console: Console,
    job: Option<Job>,
}

#[derive(Clone)]
struct Job {
    document: Arc<Document>,
    output: Option<String>,
    cancel: Cancel,
}

type Wanted = (Arc<Reel>, Time, Cancel);

pub(super) enum Reply {
    Compiled { compiled: Arc<Compiled>, reel: Option<Arc<Reel>>, trouble: Option<String> },
    Sampled(Arc<Reel>, Result<DrawList, SampleError>),
}

impl Worker {
    pub(super) fn start(files: Arc<dyn Files>, context: egui::Context) -> Self {
        let ((jobs, job_inbox), (frames, frame_inbox), (outbox, replies)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let reply = move |reply| {
            // Sending fails only once the editor has moved on.
            outbox.send(reply).ok();
            context.request_repaint();
        };
        let (second, compiler) = (reply.clone(), Compiler::live(files));
        let console = compiler.console();
        std::thread::spawn(move || serve_compiles(compiler, &job_inbox, reply));
        std::thread::spawn(move || serve_frames(&frame_inbox, second));
        Self { jobs, frames, replies, console, job: None }
    }

    /// Does nothing if this is what it was last asked for.
    pub(super) fn compile(&mut self, document: Arc<Document>, output: Option<String>) {
        if self.job.as_ref().is_some_and(|job| Arc::ptr_eq(&job.document, &document) && job.output == output)
        {
            return;
        }
        let job = Job { document, output, cancel: Cancel::default() };
        if let Some(outdated) = self.job.replace(job.clone()) {
            outdated.cancel.cancel();
        }
        self.jobs.send(job).ok();
    }

    pub(super) fn sample(&self, reel: Arc<Reel>, at: Time) {
        self.frames
            .send((reel, at, self.job.as_ref().map(|job| job.cancel.clone()).unwrap_or_default()))
            .ok();
    }

    pub(super) fn replies(&self) -> Vec<Reply> {
        self.replies.try_iter().collect()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.job.iter().for_each(|job| job.cancel.cancel());
    }
}

/// Only the newest request still matters, here and for frames.
fn serve_compiles(mut compiler: Compiler, inbox: &Receiver<Job>, reply: impl Fn(Reply)) {
    let mut job = None;
    loop {
        match inbox.recv_timeout(FILE_POLL) {
            Ok(first) => job = Some(inbox.try_iter().last().unwrap_or(first)),
            Err(RecvTimeoutError::Timeout) if compiler.files_changed() => {}
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        }
        job.iter().filter_map(|job| compile(&mut compiler, job)).for_each(&reply);
    }
}

fn serve_frames(inbox: &Receiver<Wanted>, reply: impl Fn(Reply)) {
    for first in inbox {
        let (reel, at, cancel) = inbox.try_iter().last().unwrap_or(first);
        let mut list = DrawList::default();
        let picture = Sampler::with_cancel(cancel.clone()).sample(&reel.clip, at);
        let filled = picture.and_then(|picture| Ok(list.fill(&picture)?));
        if filled.is_ok() || !cancel.is_cancelled() {
            reply(Reply::Sampled(reel, filled.map(|()| list)));
        }
    }
}

fn compile(compiler: &mut Compiler, job: &Job) -> Option<Reply> {
    let compiled = Arc::new(compiler.try_compile(&job.document, &job.cancel)?);
    let Some(name) = &job.output else {
        return Some(Reply::Compiled { compiled, reel: None, trouble: None });
    };
    let output = compiled.output(Some(name));
    let mut trouble = output.as_ref().err().map(ToString::to_string);
    let output = output.ok().or_else(|| reel::salvage(compiler, &job.document, &compiled, name, &job.cancel));
    let reel = output
        .and_then(|output| Reel::new(output, &job.cancel).map_err(|e| trouble = Some(e.to_string())).ok());
    (reel.is_some() || !job.cancel.is_cancelled()).then(|| Reply::Compiled {
        compiled,
        reel: reel.map(Arc::new),
        trouble,
    })
}
