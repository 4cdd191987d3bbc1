//! Checks a clip's loops and markers once it already shows, so that no edit waits for that.

use std::sync::{
    Arc,
    mpsc::{self, Sender},
};

use flipwire_export::Export;
use flipwire_graph::{Cancel, Compiled, Diagnostic, Seam, limits, with_room_for_scripts};

use super::clip::PreviewClip;
use crate::{
    editor::project::background::{Panic, catch_panic},
    job,
};

/// It runs after every edit, so it gets fewer steps than `flipwire check` gives it.
const LOOP_CHECK_STEPS: u64 = limits::LOOP_CHECK_STEPS.max() / 10;

#[derive(Default)]
pub(crate) struct Findings {
    /// Where its loops jump.
    pub(crate) seams: Vec<Seam>,
    /// Where the loop check or the markers fell short.
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(super) struct Subject {
    pub(super) clip: Arc<PreviewClip>,
    pub(super) export: Export,
    /// What made the clip.
    pub(super) compiled: Arc<Compiled>,
}

/// Dropping it stops its thread.
pub(super) struct Checker {
    subjects: Sender<(Subject, Cancel)>,
    cancel: Cancel,
}

impl Checker {
    pub(super) fn start(reply: impl Fn(Arc<PreviewClip>, Result<Findings, Panic>) + Send + 'static) -> Self {
        let (subjects, inbox) = mpsc::channel::<(Subject, Cancel)>();
        let serve = move || {
            for (subject, cancel) in inbox.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                let findings = catch_panic(|| subject.check(&cancel));
                if !cancel.is_cancelled() {
                    reply(subject.clip, findings);
                }
            }
        };
        std::thread::spawn(move || with_room_for_scripts(serve));
        Self { subjects, cancel: Cancel::default() }
    }

    /// In place of any check that is under way.
    pub(super) fn check(&mut self, subject: Subject) {
        std::mem::take(&mut self.cancel).cancel();
        self.subjects.send((subject, self.cancel.clone())).ok();
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Subject {
    fn check(&self, cancel: &Cancel) -> Findings {
        let Self { clip, export, compiled } = self;
        let mut loops =
            job::check_loops(compiled, &export.output, LOOP_CHECK_STEPS, || Some(clip.view), cancel);
        if let Some(warning) = &mut loops.gave_up {
            warning.message += ". `flipwire check` has ten times the steps";
        }
        let warnings = loops.gave_up.into_iter().chain(job::marker_warning(export)).collect();
        Findings { seams: loops.seams, warnings }
    }
}
