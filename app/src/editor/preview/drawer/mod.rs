//! Draws the preview on a thread of its own, so that a heavy frame never holds up the interface.

mod draft;
mod request;
mod thread;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use flipwire_gpu::RenderError;
use flipwire_graph::{Cancel, kurbo::Rect};

use self::{draft::Draft, thread::Renderers};
pub(crate) use self::{
    request::DrawRequest,
    thread::{DeviceSource, hardware_device},
};
use crate::editor::project::background::{Panic, Waker};

/// While frames take less than this, the interface waits for each, so that handles and picture move as one.
const BRIEF_WAIT: Duration = Duration::from_millis(8);
/// An outdated frame gets this long to finish, if a coarser one could be drawn in its place.
const GRACE: Duration = Duration::from_millis(250);
/// A frame that takes longer is worth telling the user about.
const NOTICEABLE: Duration = Duration::from_millis(700);

/// The interface's end. One frame is drawn at a time, and the next is whichever is wanted by then.
///
/// `Image` is whatever the interface paints pixels from.
pub(crate) struct Drawer<Image> {
    /// `None` only while it is being dropped.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    replies: Receiver<Reply<Image>>,
    /// Raised while the interface waits for a reply, and so need not be woken.
    is_waiting: Arc<AtomicBool>,
    waker: Waker,
    running: Option<Job>,
    /// The last job that was not given up, and when it ended.
    finished: Option<(Job, Instant)>,
    untaken: Option<Result<DrawnFrame<Image>, DrawError>>,
    draft: Draft,
    was_brief: bool,
}

pub(crate) struct DrawnFrame<Image> {
    pub(crate) image: Image,
    /// What it shows, in the picture's coordinates.
    pub(crate) area: Rect,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum DrawError {
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    Panicked(#[from] Panic),
}

#[derive(Clone)]
struct Job {
    request: DrawRequest,
    /// Of the screen's resolution.
    share: f32,
    /// Whether it only draws in full what already shows as a draft.
    is_sharpening: bool,
    started: Instant,
    cancel: Cancel,
}

struct Reply<Image> {
    drawn: Result<DrawnFrame<Image>, DrawError>,
    took: Duration,
}

impl<Image: Send + 'static> Drawer<Image> {
    /// `to_image` runs on the drawing thread, and gets a size and premultiplied pixels.
    pub(crate) fn start(
        devices: DeviceSource,
        waker: Waker,
        to_image: fn([u32; 2], &[[u8; 4]]) -> Image,
    ) -> Self {
        let (jobs, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let is_waiting = Arc::new(AtomicBool::new(false));
        let is_awaited = is_waiting.clone();
        let thread_waker = waker.clone();
        let thread = std::thread::spawn(move || {
            let mut renderers = Renderers::new(devices);
            for job in inbox {
                outbox.send(renderers.draw(&job, to_image)).ok();
                if !is_awaited.load(Ordering::SeqCst) {
                    thread_waker.wake();
                }
            }
        });
        Self {
            thread: Some((jobs, thread)),
            replies,
            is_waiting,
            waker,
            running: None,
            finished: None,
            untaken: None,
            draft: Draft::default(),
            was_brief: true,
        }
    }

    /// Says what should show. Call it for each of the interface's frames; it starts only what is needed.
    pub(crate) fn request(&mut self, request: DrawRequest) {
        self.receive();
        if let Some(running) = &self.running {
            return self.watch(running, &request);
        }
        let Some(job) = self.next_job(request) else { return };
        let waits = self.was_brief && !job.is_sharpening;
        self.is_waiting.store(waits, Ordering::SeqCst);
        if let Some((jobs, _)) = &self.thread {
            jobs.send(job.clone()).ok();
        }
        self.running = Some(job);
        if waits {
            self.replies.recv_timeout(BRIEF_WAIT).into_iter().for_each(|reply| self.finish(reply));
            self.is_waiting.store(false, Ordering::SeqCst);
            self.receive();
        }
        if self.running.is_some() {
            self.waker.wake_after(NOTICEABLE);
        }
    }

    pub(crate) fn receive(&mut self) {
        self.replies.try_recv().into_iter().for_each(|reply| self.finish(reply));
    }

    /// The latest frame, once.
    pub(crate) fn take(&mut self) -> Option<Result<DrawnFrame<Image>, DrawError>> {
        self.untaken.take()
    }

    /// Drops all that was asked for, so that the next request is drawn even if it is the same.
    pub(crate) fn forget(&mut self) {
        self.running.iter().for_each(|job| job.cancel.cancel());
        self.finished = None;
        self.untaken = None;
    }

    /// Whether the latest frame has less than the screen's resolution.
    pub(crate) fn is_draft(&self) -> bool {
        self.finished.as_ref().is_some_and(|(job, _)| job.share < 1.0)
    }

    /// Whether the frame that is being drawn has kept the user waiting.
    pub(crate) fn is_late(&self) -> bool {
        self.running.as_ref().is_some_and(|job| job.started.elapsed() >= NOTICEABLE)
    }

    #[cfg(test)]
    pub(crate) fn is_drawing(&self) -> bool {
        self.running.is_some()
    }

    /// Gives the running job up, if that would bring what is `wanted` much sooner.
    fn watch(&self, running: &Job, wanted: &DrawRequest) {
        let elapsed = running.started.elapsed();
        let could_be_coarser = running.request.can_be_drafted() && self.draft.can_go_lower();
        if running.request != *wanted && (running.is_sharpening || could_be_coarser) {
            match GRACE.checked_sub(elapsed).filter(|_| !running.is_sharpening) {
                Some(wait) => self.waker.wake_after(wait),
                None => running.cancel.cancel(),
            }
        }
        NOTICEABLE.checked_sub(elapsed).into_iter().for_each(|wait| self.waker.wake_after(wait));
    }

    fn next_job(&self, request: DrawRequest) -> Option<Job> {
        let same = self.finished.as_ref().filter(|(job, _)| job.request == request);
        if let Some((_, ended)) = same {
            if !self.is_draft() {
                return None;
            } else if let Some(wait) = Draft::REST.checked_sub(ended.elapsed()) {
                self.waker.wake_after(wait);
                return None;
            }
        }
        let is_sharpening = same.is_some();
        let share = if request.can_be_drafted() && !is_sharpening { self.draft.share() } else { 1.0 };
        Some(Job { request, share, is_sharpening, started: Instant::now(), cancel: Cancel::default() })
    }

    fn finish(&mut self, Reply { drawn, took }: Reply<Image>) {
        let Some(job) = self.running.take() else { return };
        if !job.is_sharpening {
            self.was_brief = took < BRIEF_WAIT;
            if job.request.can_be_drafted() {
                self.draft.note(took, Instant::now());
            }
        }
        if !job.cancel.is_cancelled() {
            self.untaken = Some(drawn);
            self.finished = Some((job, Instant::now()));
        }
        if self.is_draft() {
            self.waker.wake_after(Draft::REST);
        }
    }
}

/// Waits for the thread, as a graphics driver may crash if the program ends while it draws.
impl<Image> Drop for Drawer<Image> {
    fn drop(&mut self) {
        self.running.iter().for_each(|job| job.cancel.cancel());
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            thread.join().ok();
        }
    }
}
