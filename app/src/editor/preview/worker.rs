//! Compiles and samples off the interface's thread, so that slow work never freezes it.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use flipwire_graph::{
    Cancel, Compiled, Compiler, Console, Document, Files, SampleError, with_room_for_scripts,
};

use super::{
    checker::{Checker, Findings, Subject},
    clip::{PreviewClip, Target},
    error::PreviewError,
    partial_output::working_part,
    sampled_frame::{PreviewRequest, SampledFrame},
};
use crate::editor::project::{
    background::{Panic, Waker, catch_panic},
    clock::Clocks,
};

const FILE_POLL: Duration = Duration::from_millis(60);
/// An outdated compile gets this long to finish, or a drag would cancel every one and show none.
const GRACE: Duration = Duration::from_millis(250);

/// The interface's end. Dropping it stops the threads.
///
/// Sampling has a thread of its own, so that the last good clip plays on while a rope is simulated.
pub(crate) struct Worker {
    jobs: Sender<Job>,
    requests: Sender<(PreviewRequest, Cancel)>,
    replies: Receiver<Reply>,
    pub(crate) console: Console,
    job: Option<Job>,
    outdated: Vec<Job>,
    waker: Waker,
}

#[derive(Clone)]
struct Job {
    document: Arc<Document>,
    target: Target,
    cancel: Cancel,
    started: Instant,
}

pub(crate) struct CompileResult {
    pub(crate) document: Arc<Document>,
    pub(crate) whole: Arc<Compiled>,
    /// The part that is inside the target's scope.
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) scope: Vec<String>,
    pub(crate) clip: Option<Arc<PreviewClip>>,
    pub(crate) clip_error: Option<PreviewError>,
}

pub(crate) enum Reply {
    Compiled(CompileResult),
    Checked(Arc<PreviewClip>, Findings),
    Sampled(Result<Arc<SampledFrame>, SampleError>),
    Panicked(Panic),
}

impl Worker {
    pub(crate) fn start(files: Arc<dyn Files>, waker: Waker) -> Self {
        let (jobs, job_inbox) = mpsc::channel();
        let (requests, request_inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let thread_waker = waker.clone();
        let reply = move |reply| {
            // Sending fails only once the editor has moved on.
            outbox.send(reply).ok();
            thread_waker.wake();
        };
        let frame_reply = reply.clone();
        let compiler = Compiler::live(files);
        let console = compiler.console();
        std::thread::spawn(move || with_room_for_scripts(|| serve_compiles(compiler, &job_inbox, reply)));
        std::thread::spawn(move || with_room_for_scripts(|| serve_frames(&request_inbox, frame_reply)));
        Self { jobs, requests, replies, console, job: None, outdated: Vec::new(), waker }
    }

    /// Does nothing new if this is what it was last asked for.
    pub(crate) fn compile(&mut self, document: Arc<Document>, target: Target) {
        if !self.job.as_ref().is_some_and(|job| Arc::ptr_eq(&job.document, &document) && job.target == target)
        {
            let job = Job { document, target, cancel: Cancel::default(), started: Instant::now() };
            self.outdated.extend(self.job.replace(job.clone()));
            self.jobs.send(job).ok();
        }
        self.outdated
            .extract_if(.., |job| job.started.elapsed() >= GRACE)
            .for_each(|job| job.cancel.cancel());
        if !self.outdated.is_empty() {
            self.waker.wake_after(GRACE);
        }
    }

    pub(crate) fn sample(&self, request: PreviewRequest) {
        self.requests.send((request, self.cancel_flag())).ok();
    }

    /// Raised once the document has changed again, and this compile has had its [`GRACE`].
    pub(crate) fn cancel_flag(&self) -> Cancel {
        self.job.as_ref().map(|job| job.cancel.clone()).unwrap_or_default()
    }

    pub(crate) fn replies(&self) -> Vec<Reply> {
        self.replies.try_iter().collect()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.job.iter().chain(&self.outdated).for_each(|job| job.cancel.cancel());
    }
}

/// Only the newest request still matters, here and for sampled frames.
fn serve_compiles(
    mut compiler: Compiler,
    inbox: &Receiver<Job>,
    reply: impl Fn(Reply) + Clone + Send + 'static,
) {
    let of_checker = reply.clone();
    let mut checker = Checker::start(move |clip, findings| {
        let findings = findings.map_err(|bug| of_checker(Reply::Panicked(bug)));
        of_checker(Reply::Checked(clip, findings.unwrap_or_default()));
    });
    let mut job = None;
    loop {
        match inbox.recv_timeout(FILE_POLL) {
            Ok(first) => job = Some(inbox.try_iter().last().unwrap_or(first)),
            Err(RecvTimeoutError::Timeout) if compiler.files_changed() => {}
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        }
        match catch_panic(|| compile(&mut compiler, job.as_ref()?)) {
            Ok(Some((result, subject))) => {
                reply(Reply::Compiled(result));
                subject.into_iter().for_each(|subject| checker.check(subject));
            }
            Ok(None) => {}
            Err(bug) => reply(Reply::Panicked(bug)),
        }
    }
}

fn serve_frames(inbox: &Receiver<(PreviewRequest, Cancel)>, reply: impl Fn(Reply)) {
    let mut last = None;
    let mut kept_clocks: Option<Clocks> = None;
    // A large frame takes a while to free, so the last hold on each is this thread's.
    let mut lent: Vec<Arc<SampledFrame>> = Vec::new();
    for first in inbox {
        let (request, cancel) = inbox.try_iter().last().unwrap_or(first);
        let PreviewRequest { document, compiled, .. } = &request;
        let outdated = kept_clocks.take_if(|clocks| !clocks.are_of(document, compiled));
        let clocks = kept_clocks.get_or_insert_with(|| Clocks::new(document, compiled));
        let sampled =
            catch_panic(|| SampledFrame::sample(request, last.as_deref(), clocks, &cancel).map(Arc::new));
        let Ok(sampled) = sampled.map_err(|bug| reply(Reply::Panicked(bug))) else { continue };
        last = sampled.clone().ok();
        if sampled.is_ok() || !cancel.is_cancelled() {
            reply(Reply::Sampled(sampled));
        }
        drop(outdated);
        lent.retain(|frame| Arc::strong_count(frame) > 1);
        lent.extend(last.clone());
    }
}

/// The results of the graph that is reached by stepping into these nodes.
pub(super) fn in_scope(whole: &Arc<Compiled>, scope: &[String]) -> Arc<Compiled> {
    if scope.is_empty() { whole.clone() } else { Arc::new(whole.inside(&scope.join("/"))) }
}

fn compile(
    compiler: &mut Compiler,
    Job { document, target, cancel, .. }: &Job,
) -> Option<(CompileResult, Option<Subject>)> {
    let whole = Arc::new(compiler.try_compile(document, cancel)?);
    let compiled = in_scope(&whole, &target.scope);
    let output = target.output(&whole, &compiled);
    let mut clip_error =
        output.as_ref().and_then(|output| output.as_ref().err()).cloned().map(PreviewError::Output);
    let name = target.output_name.as_deref().filter(|_| target.wire.is_none());
    let mut mended = None;
    let output = output.and_then(|output| {
        output.ok().or_else(|| {
            let (output, results) = working_part(compiler, document, &whole, name?, cancel)?;
            mended = Some(Arc::new(results));
            Some(output)
        })
    });
    let subject = output.and_then(|output| {
        // Its machines are those of the compile that made it.
        let source = mended.filter(|_| output.clip.is_live()).unwrap_or_else(|| whole.clone());
        let (clip, export) = PreviewClip::new(output, target.wire.is_some(), &source, cancel)
            .map_err(|error| clip_error = Some(PreviewError::Frames(error)))
            .ok()?;
        Some(Subject { clip: Arc::new(clip), export, compiled: source })
    });
    let clip = subject.as_ref().map(|subject| subject.clip.clone());
    let is_whole = clip.is_some() || !cancel.is_cancelled();
    let result = CompileResult {
        document: document.clone(),
        whole,
        compiled,
        scope: target.scope.clone(),
        clip,
        clip_error,
    };
    is_whole.then_some((result, subject))
}
