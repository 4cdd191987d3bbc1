//! A clip as one file that plays: an animated image or a video.

use std::path::Path;

use flipwire_gpu::{Frame, Renderer};
use flipwire_graph::Time;

use crate::{
    Export, ExportError, Format, Report, ScheduledFrame, apng, delays, destination::Destination, gif,
    pipeline::FramePipeline, video, webp,
};

/// A file that takes frames as they come, so that memory does not grow with their number.
pub(crate) trait Encoder {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError>;

    /// Returns how many frames the file has.
    fn finish(self: Box<Self>) -> Result<usize, ExportError>;
}

pub(crate) fn write(
    export: &Export,
    path: &Path,
    format: Format,
    destination: &mut Destination,
    renderer: &mut Renderer,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Report, ExportError> {
    let mut frames = 0;
    let mut notes = Vec::new();
    let (schedule, is_stepped) = match format {
        Format::Mp4 | Format::Webm => (export.schedule()?, false),
        _ => delays::schedule(export, format, &mut notes)?,
    };
    if format == Format::Mp4 && export.output.canvas.background.0[3] < 1.0 {
        notes.push("MP4 has no transparency, so the background is black; WebM keeps it clear".to_owned());
    }
    let mut pipeline = FramePipeline::new(export, || Ok(schedule.instants()))?;
    let shots = pipeline.shots(&schedule, false, renderer)?;
    let size = pipeline.size();
    let loops = schedule.loop_start.is_some();
    destination.stage(path, |out| {
        let mut encoder: Box<dyn Encoder> = match format {
            Format::Gif => {
                let settings = gif::Settings { size, loops, merges_equal_frames: is_stepped };
                let draw: gif::FrameSource<'_> =
                    &mut |shots, take| draw_while(&mut pipeline, shots, renderer, take);
                frames = gif::write(out, settings, &shots, draw, progress)?;
                return Ok(());
            }
            Format::Apng => Box::new(apng::Writer::new(out, size, loops, shots.len())?),
            Format::Webp => Box::new(webp::Writer::new(out, size, loops)?),
            _ => Box::new(video::Writer::new(out, size, format, export.rate())?),
        };
        pipeline.run(&shots, false, renderer, |index, frame, _| {
            encoder.push(frame, shots[index].duration)?;
            progress(index + 1, shots.len());
            Ok(())
        })?;
        frames = encoder.finish()?;
        Ok(())
    })?;
    notes.extend(pipeline.overflow_note());
    Ok(Report::new(frames, size, notes))
}

/// Draws shots for as long as `take` wants more.
fn draw_while(
    pipeline: &mut FramePipeline<'_>,
    shots: &[ScheduledFrame],
    renderer: &mut Renderer,
    take: gif::FrameSink<'_>,
) -> Result<(), ExportError> {
    let mut has_enough = false;
    let outcome = pipeline.run(shots, false, renderer, |_, frame, _| {
        has_enough = take(frame)?.is_break();
        if has_enough { Err(ExportError::Cancelled) } else { Ok(()) }
    });
    if has_enough { Ok(()) } else { outcome.map(drop) }
}
