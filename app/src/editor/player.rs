//! The playhead, and the latest results from the worker.

use std::{sync::Arc, time::Duration};

use eframe::egui;
use flipwire_graph::{Compiled, Document, DrawList, SampleError};

use super::{
    reel::Reel,
    worker::{Reply, Worker},
};
use crate::project::Project;

pub(super) struct Player {
    worker: Worker,
    pub(super) compiled: Option<Arc<Compiled>>,
    /// The last reel that worked.
    pub(super) reel: Option<Arc<Reel>>,
    /// Why the reel is not what the document says.
    pub(super) trouble: Option<String>,
    pub(super) sample_error: Option<SampleError>,
    /// A sampled frame that has not been drawn yet.
    pub(super) fresh_frame: Option<(Arc<Reel>, DrawList)>,
    pub(super) output: Option<String>,
    pub(super) is_playing: bool,
    seconds: f64,
    last_tick: Option<f64>,
    requested_frame: Option<usize>,
}

impl Player {
    pub(super) fn new(project: &Project, context: &egui::Context) -> Self {
        Self {
            worker: Worker::start(project.files(), context.clone()),
            compiled: None,
            reel: None,
            trouble: None,
            sample_error: None,
            fresh_frame: None,
            output: None,
            is_playing: true,
            seconds: 0.0,
            last_tick: None,
            requested_frame: None,
        }
    }

    /// Reads the project's files from its new folder from now on.
    pub(super) fn follow_move(&mut self, project: &Project, context: &egui::Context) {
        self.worker = Worker::start(project.files(), context.clone());
    }

    pub(super) fn receive(&mut self) {
        for reply in self.worker.replies() {
            match reply {
                Reply::Compiled { compiled, reel, trouble } => {
                    self.reel = reel.or(self.reel.take().filter(|_| trouble.is_some()));
                    (self.compiled, self.trouble) = (Some(compiled), trouble);
                    (self.requested_frame, self.sample_error) = (None, None);
                }
                Reply::Sampled(reel, Ok(list)) => {
                    (self.fresh_frame, self.sample_error) = (Some((reel, list)), None)
                }
                Reply::Sampled(_, Err(error)) => self.sample_error = Some(error),
            }
        }
    }

    /// Moves the playhead, and asks the worker for whatever is now out of date.
    pub(super) fn advance(&mut self, document: Arc<Document>, context: &egui::Context) {
        let preference = |name: &&str| (Some(*name) != self.output.as_deref(), *name != "main");
        self.output = document.outputs().map(|(name, _)| name).min_by_key(preference).map(str::to_owned);
        self.worker.compile(document, self.output.clone());

        let now = context.input(|input| input.time);
        let last_tick = std::mem::replace(&mut self.last_tick, self.is_playing.then_some(now));
        let Some(reel) = &self.reel else { return };
        self.seconds += last_tick.filter(|_| self.is_playing).map_or(0.0, |last| now - last);
        if self.seconds >= reel.end_seconds {
            let start = reel.loop_start_seconds;
            self.seconds = start + (self.seconds - start) % (reel.end_seconds - start);
        }
        let frame = reel.frame_at(self.seconds);
        if self.requested_frame.replace(frame) != Some(frame) {
            self.worker.sample(reel.clone(), reel.frames[frame]);
        }
        if self.is_playing && reel.frames.len() > 1 {
            let next = reel.frames.get(frame + 1).map_or(reel.end_seconds, |at| at.seconds());
            context
                .request_repaint_after(Duration::try_from_secs_f64(next - self.seconds).unwrap_or_default());
        }
    }

    /// What scripts have printed since the last call.
    pub(super) fn printed(&self) -> Vec<String> {
        self.worker.console.take()
    }

    pub(super) fn frame(&self) -> usize {
        self.reel.as_ref().map_or(0, |reel| reel.frame_at(self.seconds))
    }

    /// Pauses on a frame, counting round past either end.
    pub(super) fn seek(&mut self, frame: isize) {
        if let Some(reel) = &self.reel {
            self.seconds = reel.frames[frame.rem_euclid(reel.frames.len() as isize) as usize].seconds();
            self.is_playing = false;
        }
    }
}
