//! Samples, draws and hands over a run of frames, with all three going on at once.

use std::{
    panic::resume_unwind,
    sync::mpsc::{self, SyncSender},
    time::{Duration, Instant},
};

use flipwire_gpu::{Frame, Renderer};
use flipwire_graph::{Anchor, DrawList, Time};

use super::FramePipeline;
use crate::{ExportError, ScheduledFrame};

/// How many frames may wait between two stages. Memory does not grow past that.
const AHEAD: usize = 1;
/// Frames that wait to be encoded together take at most this many pixels.
const BATCH_PIXELS: usize = 1 << 25;
/// Larger frames are made one at a time, as a script that ran meanwhile would be charged for their memory.
const MAX_OVERLAPPED_PIXELS: usize = 1 << 23;

/// What it took to make some frames.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cost {
    /// From the start until the last frame was finished. Sampling and drawing overlap in it.
    pub wall: Duration,
    /// The time spent sampling, and making draw lists.
    pub sampling: Duration,
    /// The time spent drawing, and reading frames back.
    pub drawing: Duration,
    /// The most quads in a frame, those inside layers aside.
    pub most_quads: usize,
}

type Sample = (Time, DrawList, Vec<Anchor>);

impl FramePipeline<'_> {
    /// Gives `take` each frame in order, on this thread, with its index and, if it `wants_anchors`, those.
    pub(crate) fn run(
        &mut self,
        shots: &[ScheduledFrame],
        wants_anchors: bool,
        renderer: &mut Renderer,
        mut take: impl FnMut(usize, Frame, Vec<Anchor>) -> Result<(), ExportError>,
    ) -> Result<Cost, ExportError> {
        let start = Instant::now();
        let mut cost = Cost::default();
        let pixels = area(self.size());
        let Self { sampler, drawer, .. } = self;
        let Cost { sampling, drawing, most_quads, .. } = &mut cost;
        let (done_with, spare_lists) = mpsc::channel::<DrawList>();
        let samples = shots.iter().map(move |shot| {
            let start = Instant::now();
            let mut list = spare_lists.try_recv().unwrap_or_default();
            sampler.sample(shot.at, &mut list)?;
            let anchors = sampler.anchors(wants_anchors)?;
            *sampling += start.elapsed();
            *most_quads = list.quads().len().max(*most_quads);
            Ok((shot.at, list, anchors))
        });
        let draw = move |sample: Result<Sample, ExportError>| {
            let start = Instant::now();
            let (at, list, anchors) = sample?;
            let frame = drawer.draw(at, &list, renderer)?;
            done_with.send(list).ok();
            *drawing += start.elapsed();
            Ok((frame, anchors))
        };
        let hand_over = |(index, drawn): (usize, Result<_, ExportError>)| {
            drawn.and_then(|(frame, anchors)| take(index, frame, anchors))
        };
        if pixels > MAX_OVERLAPPED_PIXELS {
            samples.map(draw).enumerate().try_for_each(hand_over)?;
        } else {
            overlap(samples, draw, hand_over)?;
        }
        Ok(Cost { wall: start.elapsed(), ..cost })
    }
}

/// Runs `samples` and `draw` on a thread each, and `hand_over` on this one.
fn overlap<S: Send, D: Send>(
    samples: impl Iterator<Item = Result<S, ExportError>> + Send,
    draw: impl FnMut(Result<S, ExportError>) -> Result<D, ExportError> + Send,
    hand_over: impl FnMut((usize, Result<D, ExportError>)) -> Result<(), ExportError>,
) -> Result<(), ExportError> {
    let (sampled, to_draw) = mpsc::sync_channel(AHEAD);
    let (drawn, to_take) = mpsc::sync_channel(AHEAD);
    std::thread::scope(|scope| {
        let workers = [
            scope.spawn(move || flipwire_graph::with_room_for_scripts(|| feed(samples, &sampled))),
            scope.spawn(move || feed(to_draw.into_iter().map(draw), &drawn)),
        ];
        let taken = to_take.into_iter().enumerate().try_for_each(hand_over);
        workers.into_iter().for_each(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
        taken
    })
}

/// Ends after the first error, or once the next stage has stopped listening.
fn feed<T>(results: impl Iterator<Item = Result<T, ExportError>>, next: &SyncSender<Result<T, ExportError>>) {
    for result in results {
        let has_failed = result.is_err();
        if next.send(result).is_err() || has_failed {
            return;
        }
    }
}

/// How many frames of this size to encode at once, each on a core of its own.
pub(crate) fn batch_size(size: [u32; 2]) -> usize {
    (BATCH_PIXELS / area(size)).clamp(1, rayon::current_num_threads())
}

fn area([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}
