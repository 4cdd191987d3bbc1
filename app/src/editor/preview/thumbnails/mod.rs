//! Small pictures and plots of nodes, made on a thread of their own.

pub(crate) mod examples;
mod make;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use flipwire_gpu::Frame;
use flipwire_graph::{Cancel, Color, Compiled, Length, Moment, Value, with_room_for_scripts};

use super::player::Player;
use crate::editor::project::background::Waker;

pub(crate) const SIZE: [f32; 2] = [134.0, 52.0];
/// A round starts no sooner than this after the last began.
const INTERVAL_SECONDS: f64 = 0.08;

/// `Image` is whatever the interface paints pixels from.
pub(crate) struct ThumbnailCache<Image> {
    waker: Waker,
    requests: Sender<Request>,
    replies: Receiver<Round<Image>>,
    shown: HashMap<String, (Revision, Thumbnail<Image>)>,
    /// Counts the compiles, of which it holds the last.
    compiled: Option<(u64, Arc<Compiled>)>,
    is_waiting: bool,
    last_request: f64,
}

type Round<Image> = Vec<(String, (Revision, Thumbnail<Image>))>;

/// What a thumbnail was made from: which compile, when in the clip, and in which round.
#[derive(Clone, Copy)]
struct Revision {
    compile: u64,
    seconds: f64,
    /// For a live clip, which of the frames that were sampled gave it its controls.
    moment: Option<u64>,
    round: f64,
}

struct Request {
    compiled: Arc<Compiled>,
    nodes: Vec<(Revision, String)>,
    moment: Option<Moment>,
    scale: f32,
    is_pixel_art: bool,
    cancel: Cancel,
}

pub(crate) enum Thumbnail<Image> {
    Nothing,
    Picture(Image),
    /// Lines in the unit square, and the seconds that its width stands for.
    Plot(Vec<Vec<[f32; 2]>>, f64),
    /// A line whose shape must be kept.
    Outline(Vec<Vec<[f32; 2]>>),
    Colors(Vec<Color>, f64),
}

impl<Image: Send + 'static> ThumbnailCache<Image> {
    /// `to_image` runs on the thumbnails' thread.
    pub(crate) fn new(waker: Waker, to_image: fn(&Frame) -> Image) -> Self {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, replies) = mpsc::channel();
        let thread_waker = waker.clone();
        std::thread::spawn(move || {
            with_room_for_scripts(|| make::serve(&inbox, &outbox, &thread_waker, to_image))
        });
        Self {
            waker,
            requests,
            replies,
            shown: HashMap::new(),
            compiled: None,
            is_waiting: false,
            last_request: f64::NEG_INFINITY,
        }
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Thumbnail<Image>> {
        self.shown.get(id).map(|(_, thumbnail)| thumbnail)
    }

    /// Takes what is ready, and asks for those of the `visible` nodes that are out of date, oldest first. `now` is
    /// in seconds on the window's clock.
    pub(crate) fn refresh(&mut self, player: &Player, visible: &[String], now: f64, pixels_per_point: f32) {
        for round in self.replies.try_iter() {
            self.is_waiting = false;
            self.shown.extend(round);
        }
        let Some(compiled) = &player.compiled else { return };
        let compile =
            self.compiled.as_ref().map_or(1, |(count, last)| count + u64::from(!Arc::ptr_eq(last, compiled)));
        self.compiled = Some((compile, compiled.clone()));
        if self.shown.len() > 2 * visible.len() + 256 {
            self.shown.retain(|id, _| visible.contains(id));
        }

        let sampled =
            player.sampled.as_ref().filter(|sampled| Arc::ptr_eq(&sampled.request.compiled, compiled));
        let live = sampled.and_then(|sampled| sampled.live.as_ref());
        let stale = |id: &String| {
            let value = compiled.value(id).ok()?;
            let moment = live.filter(|_| value.is_live()).map(|live| live.serial);
            let moves = value.length() != Length::STILL
                && matches!(value, Value::Picture(_) | Value::Path(_) | Value::Pose(_));
            let seconds = if moves { local_time(player, id) } else { 0.0 };
            let old = self.shown.get(id).map(|(revision, _)| *revision);
            let is_current =
                old.is_some_and(|old| (old.compile, old.seconds, old.moment) == (compile, seconds, moment));
            (!is_current).then(|| {
                (
                    old.map_or(-1.0, |old| old.round),
                    Revision { compile, seconds, moment, round: now },
                    id.clone(),
                )
            })
        };
        let mut nodes: Vec<_> = visible.iter().filter(|_| !self.is_waiting).filter_map(stale).collect();
        let wait = self.last_request + INTERVAL_SECONDS - now;
        if nodes.is_empty() {
            return;
        } else if wait > 0.0 {
            return self.waker.wake_after(Duration::try_from_secs_f64(wait).unwrap_or_default());
        }
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nodes = nodes.into_iter().map(|(_, revision, id)| (revision, id)).collect();
        let request = Request {
            compiled: compiled.clone(),
            nodes,
            moment: live.map(|live| live.moment.clone()),
            scale: pixels_per_point,
            is_pixel_art: player.clip.as_ref().is_some_and(|clip| clip.view.pixel_art),
            cancel: player.cancel_flag(),
        };
        self.is_waiting = self.requests.send(request).is_ok();
        self.last_request = now;
    }
}

pub(crate) fn local_time(player: &Player, id: &str) -> f64 {
    player.sampled.as_ref().map_or(player.seconds(), |sampled| sampled.now.at(id))
}
