//! Finds out after each edit whether the clip that plays leaves its canvas.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Weak},
};

use flipwire_gpu::Renderer;
use flipwire_graph::{Cancel, Compiled};

use super::{
    canvas_fit::{ways_to_play, whole_clip},
    task::Task,
};
use crate::editor::project::background::Waker;

/// Enough to catch the top of a hop, and few enough not to keep a core busy for long.
const MAX_FRAMES: usize = 48;

#[derive(Default)]
pub(crate) struct CutOffWatch {
    compiled: Weak<Compiled>,
    clip: Option<String>,
    take: Option<String>,
    task: Option<Task<bool>>,
    is_cut_off: bool,
}

impl CutOffWatch {
    /// As it was last found. The answer stands while the next is worked out, so that nothing flickers.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    pub(crate) fn follow(
        &mut self,
        compiled: Option<&Arc<Compiled>>,
        clip: Option<&str>,
        take: Option<&str>,
        waker: &Waker,
    ) {
        if self.clip.as_deref() != clip || self.take.as_deref() != take {
            *self = Self { clip: clip.map(str::to_owned), take: take.map(str::to_owned), ..Self::default() };
        }
        let Some((compiled, clip)) = compiled.zip(clip) else {
            *self = Self::default();
            return;
        };
        if !self.compiled.ptr_eq(&Arc::downgrade(compiled)) {
            self.compiled = Arc::downgrade(compiled);
            let compiled = compiled.clone();
            let clip = clip.to_owned();
            let take = self.take.clone();
            self.task =
                Some(Task::start(waker, move |cancel| is_cut_off(&compiled, &clip, take.as_deref(), cancel)));
        }
        if let Some(found) = self.task.as_ref().and_then(Task::poll) {
            self.is_cut_off = found.unwrap_or(false);
            self.task = None;
        }
    }
}

/// If the clip cannot be sampled, the preview says why.
fn is_cut_off(compiled: &Compiled, clip: &str, take: Option<&str>, cancel: &Cancel) -> bool {
    compiled.output(Some(clip)).is_ok_and(|output| {
        let mut renderer = Renderer::on_threads(NonZeroUsize::MIN);
        let mut ways = ways_to_play(output, compiled, take).into_iter();
        ways.any(|way| whole_clip(way, cancel).is_cut_off(MAX_FRAMES, &mut renderer).unwrap_or(false))
    })
}
