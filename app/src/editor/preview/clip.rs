//! What the preview plays: an output, cut into the frames that an export would have.

use flipwire_export::{Export, ExportError, Part, Schedule};
use flipwire_gpu::View;
use flipwire_graph::{
    Anim, Cancel, Compiled, Diagnostic, Output, Picture, Playback, Take, Time, Value, Wire,
    kurbo::{Affine, Rect},
    limits,
};

use super::{canvas_fit::whole_clip, stick_figure};

/// How much of a clip to preview when it has no usable period or end.
pub(super) const FALLBACK_SECONDS: u32 = 20;

/// What to preview.
#[derive(Clone, PartialEq)]
pub(crate) struct Target {
    /// The nodes that were stepped into.
    pub(crate) scope: Vec<String>,
    pub(crate) output_name: Option<String>,
    /// A node in that scope to show in place of the output, but on its canvas.
    pub(crate) wire: Option<String>,
}

impl Target {
    /// A pose plays as a stick figure, and any other value that is no picture as an empty one of its length.
    pub(crate) fn output(&self, whole: &Compiled, scoped: &Compiled) -> Option<Result<Output, Diagnostic>> {
        let of_project = || self.output_name.as_deref().map(|name| whole.output(Some(name)));
        let Some(wire) = &self.wire else { return of_project() };
        let alone = |value: &Value| {
            let clip = match value {
                Value::Picture(clip) => clip.clone(),
                Value::Pose(clip) => stick_figure::of(clip),
                other => other.without_values().map(|()| Picture::default()),
            };
            let canvas = of_project()
                .and_then(Result::ok)
                .map_or_else(|| whole.canvas(), |output| Ok(output.canvas))?;
            let mut output = Output::new(clip, canvas);
            output.node = Wire::new(wire).node.to_owned();
            Ok(output)
        };
        Some(scoped.value(wire).and_then(alone))
    }
}

pub(crate) struct PreviewClip {
    /// The node that makes it.
    pub(crate) node: String,
    pub(crate) fps: f64,
    pub(crate) markers: Vec<flipwire_graph::Marker>,
    pub(crate) anim: Anim<Picture>,
    /// The project's controls and machines while nothing drives them, if it has any.
    pub(super) playback: Option<Playback>,
    pub(crate) view: View,
    /// The instant of each frame.
    pub(crate) frames: Vec<Time>,
    pub(crate) loop_start_seconds: f64,
    pub(crate) end_seconds: f64,
}

impl PreviewClip {
    /// The canvas grows to hold a node that `is_alone`, as nothing has placed it on the canvas yet. It comes with
    /// the export whose frames it has.
    pub(crate) fn new(
        output: Output,
        is_alone: bool,
        whole: &Compiled,
        cancel: &Cancel,
    ) -> Result<(Self, Export), ExportError> {
        let mut export = Export::new(output);
        export.cancel = cancel.clone();
        let schedule: Schedule = export.schedule().or_else(|_| {
            export.part = Part::First(FALLBACK_SECONDS.into());
            export.schedule()
        })?;
        let frames: Vec<Time> = schedule.all_shots().map(|shot| shot.at).collect();
        let mut view = export.view()?;
        if is_alone {
            export.output.canvas.size = None;
            view = export.view().ok().and_then(|fitted| widened(view, fitted)).unwrap_or(view);
        }
        if export.output.canvas.size.is_none() && export.output.clip.is_live() {
            // Left alone, a machine shows only its first state.
            let states = whole.each_state(export.output.clone()).into_iter();
            let views = states.filter_map(|state| whole_clip(state, cancel).view().ok());
            view = views.fold(view, |view, fitted| widened(view, fitted).unwrap_or(view));
        }
        let clip = Self {
            view,
            playback: whole.playback(&Take::default()),
            fps: export.output.canvas.fps.seconds(),
            markers: export.output.clip.all_markers().unwrap_or_default(),
            node: export.output.node.clone(),
            anim: export.output.clip.clone(),
            loop_start_seconds: schedule
                .loop_start
                .and_then(|index| frames.get(index))
                .map_or(0.0, |at| at.seconds()),
            end_seconds: schedule.all_shots().map(|shot| shot.duration.seconds()).sum(),
            frames,
        };
        Ok((clip, export))
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.anim.length().finite().is_none()
    }

    /// The clip's own time at an instant of the playhead, which for a live loop runs on past the first round.
    pub(crate) fn own_seconds(&self, seconds: f64) -> f64 {
        let Some(cycle) = self.anim.length().cycle().filter(|_| self.anim.is_live()) else { return seconds };
        let past_intro = seconds - cycle.intro.seconds();
        let rounds = (past_intro / cycle.period.seconds() + 1e-9).floor().max(0.0);
        (seconds - rounds * cycle.period.seconds()).max(0.0)
    }

    /// The instant of its last frame.
    pub(crate) fn last_seconds(&self) -> f64 {
        self.instant_of(self.frames.len() - 1)
    }

    /// Frames go on past the end, at the canvas's rate. A live clip's all come at that rate, as they do under a take.
    pub(crate) fn frame_at(&self, seconds: f64) -> usize {
        if self.anim.is_live() {
            return (seconds * self.fps + 1e-6) as usize;
        }
        let last = self.frames.len() - 1;
        let beyond = ((seconds - self.instant_of(last)) * self.fps + 1e-6).max(0.0) as usize;
        self.frames.partition_point(|at| at.seconds() <= seconds + 1e-9).saturating_sub(1) + beyond
    }

    pub(crate) fn instant_of(&self, frame: usize) -> f64 {
        let known = if self.anim.is_live() { 0 } else { frame.min(self.frames.len() - 1) };
        self.frames[known].seconds() + (frame - known) as f64 / self.fps
    }
}

/// What a view shows, in the picture's coordinates.
pub(crate) fn area_of(view: View) -> Rect {
    view.transform.inverse().transform_rect_bbox(Rect::new(
        0.0,
        0.0,
        view.size[0].into(),
        view.size[1].into(),
    ))
}

/// `None` if that would be larger than a canvas can be.
fn widened(mut view: View, other: View) -> Option<View> {
    let area = area_of(view).union(area_of(other));
    view.size = [area.width(), area.height()].map(|side| side.ceil() as u32);
    view.transform = Affine::translate(-area.origin().to_vec2());
    view.size.iter().all(|side| u64::from(*side) <= limits::CANVAS_SIDE.max()).then_some(view)
}
