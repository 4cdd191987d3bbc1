//! Draws a project's outputs as a sheet's named clips.

use std::sync::Arc;

use flipwire_gpu::Renderer;
use flipwire_graph::{Anchor, Anim, Color, Marker, Picture, Time, kurbo::Point, limits};

use super::{Place, Sprites};
use crate::{
    Export, ExportError, Part, Schedule, ScheduledFrame,
    anchors::{self, Numbering},
    pipeline::FramePipeline,
    pixels,
    schedule::markers_through,
};

/// A marker that a curve has moved is known only to about this.
const MARKER_SLACK_SECONDS: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) loops: bool,
    /// The loop that an intro leads into.
    pub(crate) next: Option<String>,
    /// The untrimmed size of its frames.
    pub(crate) size: [u32; 2],
    /// In pixels from a frame's top left corner.
    pub(crate) pivot: Point,
    pub(crate) pixel_art: bool,
    /// Frames a second, unless it `is_stepped` and so has delays of its own.
    pub(crate) rate: Time,
    pub(crate) is_stepped: bool,
    /// At least one.
    pub(crate) frames: Vec<ClipFrame>,
}

#[derive(Clone, Debug)]
pub(crate) struct ClipFrame {
    pub(super) sprite: usize,
    pub(crate) place: Place,
    /// Where its image starts in the untrimmed frame.
    pub(crate) offset: [u32; 2],
    pub(crate) duration: Time,
    pub(crate) markers: Vec<Arc<str>>,
    /// In pixels from the pivot, and with names that differ.
    pub(crate) anchors: Vec<Anchor>,
}

/// The intro if there is one and then the rest, and a note if the picture leaves the canvas.
pub(super) type DrawnOutput = (Vec<Clip>, Option<String>);

pub(super) fn draw(
    export: &Export,
    sprites: &mut Sprites,
    renderer: &mut Renderer,
    progress: &mut dyn FnMut(usize, usize),
    notes: &mut Vec<String>,
) -> Result<Vec<Clip>, ExportError> {
    let plans = plans(export)?;
    let total: usize = plans.iter().map(|(_, schedule)| schedule.shots.len()).sum();
    let mut clips = Vec::<Clip>::new();
    let mut done = 0;
    for (single, schedule) in &plans {
        let advance = &mut || {
            done = total.min(done + 1);
            progress(done, total);
        };
        let normals = export.normals_of(&single.output)?;
        let cache = export.cache.as_ref().filter(|_| normals.is_none());
        let slot = cache.map(|cache| cache.slot(single, sprites, renderer));
        let (own, overflow) = match slot.as_ref().map(|slot| slot.fetch(sprites)).transpose()?.flatten() {
            Some(kept) => {
                schedule.shots.iter().for_each(|_| advance());
                kept
            }
            None => {
                let drawn = draw_output(single, schedule, normals, sprites, renderer, advance);
                let (own, overflow) = drawn.map_err(|error| export.name_clip(&single.output, error))?;
                if let Some(slot) = slot {
                    slot.store(&own, overflow.clone(), sprites);
                }
                (own, overflow)
            }
        };
        notes.extend(overflow.map(|overflow| format!("in `{}`, {overflow}", single.output.name)));
        if let Some(twin) = own.iter().find(|clip| clips.iter().any(|other| other.name == clip.name)) {
            return Err(ExportError::Unsuitable(format!(
                "two clips would be called `{}`, as an intro gets its loop's name and `_intro`; rename an output",
                twin.name
            )));
        }
        clips.extend(own);
    }
    number_anchors(&mut clips);
    Ok(clips)
}

fn number_anchors(clips: &mut [Clip]) {
    let all = clips.iter().flat_map(|clip| &clip.frames).flat_map(|frame| &frame.anchors);
    let mut numbering = Numbering::new(all.map(|anchor| anchor.name.clone()));
    for frame in clips.iter_mut().flat_map(|clip| &mut clip.frames) {
        let repeats = anchors::repeats(&frame.anchors);
        for (anchor, repeat) in frame.anchors.iter_mut().zip(repeats) {
            anchor.name = numbering.name(&anchor.name, repeat);
        }
    }
}

/// An export and its frames for each clip.
pub(crate) fn plans(export: &Export) -> Result<Vec<(Export, Schedule)>, ExportError> {
    let mut plans = Vec::new();
    let mut frames = 0;
    for output in export.outputs().filter(|output| !export.takes_normals_from(output)) {
        let mut single = Export { output: output.clone(), others: Vec::new(), ..export.clone() };
        // Among several clips, a choice that is about loops leaves those that end whole.
        if single.part == Part::Loop && !export.others.is_empty() && output.clip.length().finite().is_some() {
            single.part = Part::All;
        }
        let schedule = schedule(&single).map_err(|error| export.name_clip(output, error))?;
        frames += schedule.shots.len();
        limits::FRAMES.check(frames)?;
        plans.push((single, schedule));
    }
    Ok(plans)
}

/// A step that is held is split where a marker would otherwise be heard a frame or more early.
fn schedule(export: &Export) -> Result<Schedule, ExportError> {
    let Some(mut schedule) = export.steps(export.rate())? else { return export.schedule() };
    let frame = Time::ONE.over(export.rate())?;
    let intro = schedule.loop_start.map(|index| schedule.shots[index].at);
    let mut shots = Vec::<ScheduledFrame>::new();
    let markers = markers_of(&export.output.clip, &schedule.shots)?;
    for mut shot in schedule.shots {
        let end = shot.at.plus(shot.duration)?;
        let later = &markers[markers.partition_point(|marker| marker.at <= shot.at)..];
        for marker in
            later.iter().take_while(|marker| marker.at.seconds() < end.seconds() - MARKER_SLACK_SECONDS)
        {
            let waited = marker.at.minus(shot.at)?;
            if waited >= frame {
                shots.push(ScheduledFrame { duration: waited, ..shot });
                shot = ScheduledFrame { at: marker.at, duration: end.minus(marker.at)? };
            }
        }
        shots.push(shot);
    }
    schedule.loop_start = intro.map(|intro| shots.partition_point(|shot| shot.at < intro));
    Ok(Schedule { shots, ..schedule })
}

fn draw_output(
    export: &Export,
    schedule: &Schedule,
    normals: Option<(Anim<Picture>, Color)>,
    sprites: &mut Sprites,
    renderer: &mut Renderer,
    advance: &mut dyn FnMut(),
) -> Result<DrawnOutput, ExportError> {
    let output = &export.output;
    let mut pipeline = FramePipeline::new(export, || Ok(schedule.instants()))?;
    let shots = pipeline.shots(schedule, true, renderer)?;
    let mut frames = Vec::new();
    let mut markers = markers_by_frame(export, schedule, &shots)?;
    pipeline.run(&shots, true, renderer, |index, frame, anchors| {
        let (sprite, offset) = sprites.add(&frame)?;
        let duration = shots[index].duration;
        let place = Place { page: 0, cell: pixels::ONE_PIXEL };
        let markers = std::mem::take(&mut markers[index]);
        frames.push(ClipFrame { sprite, place, offset, duration, markers, anchors });
        advance();
        Ok(())
    })?;
    if let Some((normals, background)) = &normals {
        pipeline.of_another(normals, *background).run(&shots, false, renderer, |index, drawn, _| {
            let ClipFrame { sprite, offset, .. } = &mut frames[index];
            *sprite = sprites.add_normals(*sprite, *offset, &drawn)?;
            Ok(())
        })?;
    }
    let is_stepped = export.steps(export.rate())?.is_some();
    let clip = |name: String, loops: bool, next: Option<String>, frames: Vec<ClipFrame>| Clip {
        name,
        loops,
        next,
        size: pipeline.size(),
        pivot: pipeline.pivot,
        pixel_art: output.canvas.pixel_art,
        rate: export.rate(),
        is_stepped,
        frames,
    };
    let rest = frames.split_off(schedule.loop_start.unwrap_or(0));
    let mut clips = vec![
        clip(format!("{}_intro", output.name), false, Some(output.name.clone()), frames),
        clip(output.name.clone(), schedule.loop_start.is_some(), None, rest),
    ];
    clips.retain(|clip| !clip.frames.is_empty());
    Ok((clips, pipeline.overflow_note()))
}

/// Each marker goes to the frame that shows when it happens.
fn markers_by_frame(
    export: &Export,
    schedule: &Schedule,
    shots: &[ScheduledFrame],
) -> Result<Vec<Vec<Arc<str>>>, ExportError> {
    let clip = &export.output.clip;
    let mut frames = vec![Vec::<Arc<str>>::new(); shots.len()];
    let markers = markers_of(clip, &schedule.shots)?;
    let end = end_of(&schedule.shots)?;
    let is_at = |marker: &Marker, at: Time| (marker.at.seconds() - at.seconds()).abs() < MARKER_SLACK_SECONDS;
    let period_start = schedule.loop_start.filter(|_| !matches!(export.part, Part::First(_)));
    // What happens as the loop comes round belongs to its first frame, and what happens there only the first
    // time to the last frame of the intro.
    let (at_end, before): (Vec<&Marker>, Vec<&Marker>) =
        markers.iter().partition(|marker| is_at(marker, end));
    let mut add = |index: usize, marker: &Marker| frames[index].push(marker.name.clone());
    for marker in before {
        let showing =
            shots.partition_point(|shot| shot.at.seconds() <= marker.at.seconds() + MARKER_SLACK_SECONDS);
        match period_start.filter(|&start| is_at(marker, shots[start].at)) {
            Some(_) if at_end.iter().any(|again| again.name == marker.name) => {}
            Some(0) => {}
            Some(start) => add(start - 1, marker),
            None => add(showing.saturating_sub(1), marker),
        }
    }
    if let Some(index) = period_start.or(schedule.end_pose.map(|_| shots.len() - 1)) {
        at_end.into_iter().for_each(|marker| add(index, marker));
    }
    Ok(frames)
}

fn markers_of(clip: &Anim<Picture>, shots: &[ScheduledFrame]) -> Result<Vec<Marker>, ExportError> {
    let start = shots.first().map_or(Time::ZERO, |first| first.at);
    markers_through(clip, start, end_of(shots)?)
}

fn end_of(shots: &[ScheduledFrame]) -> Result<Time, ExportError> {
    Ok(shots.last().map_or(Ok(Time::ZERO), |last| last.at.plus(last.duration))?)
}
