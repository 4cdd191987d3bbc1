//! Compiles and samples off the interface's thread, so that slow work never freezes it.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use eframe::egui;
use flipwire_graph::{Cancel, Compiled, Compiler, Document, DrawList, Files, SampleError, Sampler, Time};

use super::reel::{self, Reel};

const FILE_POLL: Duration = Duration::from_millis(150);

/// The interface's end. Dropping it stops the thread.
pub(super) struct Worker {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    job: Option<Job>,
}

#[derive(Clone)]
struct Job {
    document: Arc<Document>,
    output: Option<String>,
    cancel: Cancel,
}

enum Request {
    Compile(Job),
    Sample(Arc<Reel>, Time),
}

pub(super) enum Reply {
    Compiled { compiled: Arc<Compiled>, reel: Option<Arc<Reel>>, trouble: Option<String> },
    Sampled(Arc<Reel>, Result<DrawList, SampleError>),
}

impl Worker {
    pub(super) fn start(files: Arc<dyn Files>, context: egui::Context) -> Self {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            serve(Compiler::new(files), &inbox, |reply| {
                // Sending fails only once the editor has moved on.
                outbox.send(reply).ok();
                context.request_repaint();
            });
        });
        Self { requests, replies, job: None }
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
        self.requests.send(Request::Compile(job)).ok();
    }

    pub(super) fn sample(&self, reel: Arc<Reel>, at: Time) {
        self.requests.send(Request::Sample(reel, at)).ok();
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

fn serve(mut compiler: Compiler, inbox: &Receiver<Request>, reply: impl Fn(Reply)) {
    let mut job: Option<Job> = None;
    let mut last_poll = std::time::Instant::now();
    loop {
        let first = match inbox.recv_timeout(FILE_POLL) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        // Only the newest request of each kind still matters.
        let (mut is_stale, mut wanted) = (false, None);
        for request in first.into_iter().chain(inbox.try_iter()) {
            match request {
                Request::Compile(newer) => (job, is_stale) = (Some(newer), true),
                Request::Sample(reel, at) => wanted = Some((reel, at)),
            }
        }
        if last_poll.elapsed() >= FILE_POLL {
            is_stale |= compiler.files_changed();
            last_poll = std::time::Instant::now();
        }
        let Some(job) = &job else { continue };
        if let Some((reel, at)) = wanted {
            let mut list = DrawList::default();
            let picture = Sampler::with_cancel(job.cancel.clone()).sample(&reel.clip, at);
            let filled = picture.and_then(|picture| Ok(list.fill(&picture)?));
            if filled.is_ok() || !job.cancel.is_cancelled() {
                reply(Reply::Sampled(reel, filled.map(|()| list)));
            }
        }
        if is_stale && let Some(compiled) = compile(&mut compiler, job) {
            reply(compiled);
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
