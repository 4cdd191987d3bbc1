//! Runs the controls' history on the sampling thread.

use std::sync::Arc;

use flipwire_graph::{Cancel, Marker, Moment, Playback, SampleError, StateChange, Take};
use serde_json::json;

use crate::editor::{
    preview::sampled_frame::{PreviewRequest, SampledFrame},
    project::edits::exact,
};

/// How the project's controls and machines stand in one frame.
pub(crate) struct LiveFrame {
    pub(crate) playback: Playback,
    pub(crate) moment: Moment,
    /// Counts the frames of one clip.
    pub(crate) serial: u64,
    /// Up to the playhead, or to the end of a stored take.
    pub(crate) changes: Arc<[StateChange]>,
    /// Those that are heard during a stored take.
    pub(crate) markers: Option<Arc<[Marker]>>,
}

impl LiveFrame {
    /// `None` if nothing in the project is live. What `last` has worked out is not worked out again.
    pub(in crate::editor::preview) fn sample(
        request: &PreviewRequest,
        last: Option<&SampledFrame>,
        cancel: &Cancel,
    ) -> Result<Option<Self>, SampleError> {
        let PreviewRequest { clip, compiled, options, .. } = request;
        let Some(at_rest) = &clip.playback else { return Ok(None) };
        let last = last.filter(|last| Arc::ptr_eq(&last.request.clip, clip));
        let last = last.and_then(|last| Some((&last.request.options, last.live.as_ref()?)));
        let same = last
            .filter(|(old, _)| old.history == options.history && old.take_seconds == options.take_seconds);
        let (playback, markers) = match same {
            Some((_, same)) => (same.playback.clone(), same.markers.clone()),
            None => {
                let take = options.history.added_to(Take::default(), compiled.controls());
                let heard = |end: f64| {
                    let stored = compiled.read_take(&json!({ "duration": exact(end) })).ok()?;
                    clip.anim
                        .under(&options.history.added_to(stored, compiled.controls()))
                        .ok()?
                        .all_markers()
                        .ok()
                };
                let playback = last.map_or(at_rest, |(_, last)| &last.playback).with_take(&take);
                (playback, options.take_seconds.map(|end| heard(end).unwrap_or_default().into()))
            }
        };
        let moment = playback.moment(options.seconds, cancel)?;
        // A fault later in the take is told once the playhead gets there.
        let to_the_end =
            options.take_seconds.and_then(|end| playback.changes(end.max(options.seconds), cancel).ok());
        let changes = to_the_end.map_or_else(|| playback.changes(options.seconds, cancel), Ok)?.into();
        let serial = last.map_or(0, |(_, last)| last.serial + 1);
        Ok(Some(Self { playback, moment, serial, changes, markers }))
    }
}
