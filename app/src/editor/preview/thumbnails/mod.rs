//! Small pictures and plots of nodes, made on a thread of their own.

mod make;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
};

use eframe::egui::{self, Color32, ColorImage, Pos2, TextureHandle, TextureOptions};
use flipwire_graph::{Cancel, Compiled, Length, Value};

use super::player::Player;

pub(crate) const SIZE: [f32; 2] = [134.0, 52.0];
/// A round starts no sooner than this after the last began.
const INTERVAL_SECONDS: f64 = 0.08;

pub(crate) struct Thumbnails {
    requests: Sender<Request>,
    replies: Receiver<Round>,
    pub(crate) shown: HashMap<String, (Stamp, Face<TextureHandle>)>,
    /// Counts the compiles, of which it holds the last.
    compiled: Option<(u64, Arc<Compiled>)>,
    is_waiting: bool,
    last_request: f64,
}

type Round = Vec<(Stamp, String, Face<ColorImage>)>;

/// What a thumbnail was made from: which compile, when in the clip, and in which round.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    compile: u64,
    seconds: f64,
    round: f64,
}

struct Request {
    compiled: Arc<Compiled>,
    nodes: Vec<(Stamp, String)>,
    scale: f32,
    is_pixel_art: bool,
    cancel: Cancel,
}

pub(crate) enum Face<Image> {
    Nothing,
    Picture(Image),
    /// Lines in the unit square, and the seconds that its width stands for.
    Plot(Vec<Vec<Pos2>>, f64),
    /// A line whose shape must be kept.
    Outline(Vec<Vec<Pos2>>),
    Colors(Vec<Color32>, f64),
}

impl Thumbnails {
    pub(crate) fn new(context: egui::Context) -> Self {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, replies) = mpsc::channel();
        std::thread::spawn(move || make::serve(&inbox, &outbox, &context));
        Self {
            requests,
            replies,
            shown: HashMap::new(),
            compiled: None,
            is_waiting: false,
            last_request: f64::NEG_INFINITY,
        }
    }

    /// Takes what is ready, and asks for those of the `visible` nodes that are out of date, oldest first.
    pub(crate) fn refresh(&mut self, context: &egui::Context, player: &Player, visible: &[String]) {
        for faces in self.replies.try_iter() {
            self.is_waiting = false;
            self.shown.extend(faces.into_iter().map(|(stamp, id, face)| (id, (stamp, face.loaded(context)))));
        }
        let Some(compiled) = &player.compiled else { return };
        let compile =
            self.compiled.as_ref().map_or(1, |(count, last)| count + u64::from(!Arc::ptr_eq(last, compiled)));
        self.compiled = Some((compile, compiled.clone()));
        if self.shown.len() > 2 * visible.len() + 256 {
            self.shown.retain(|id, _| visible.contains(id));
        }
        let round = context.input(|input| input.time);
        let stale = |id: &String| {
            let value = compiled.value(id).ok()?;
            let is_live =
                value.length() != Length::STILL && matches!(value, Value::Picture(_) | Value::Path(_));
            let seconds = if is_live { local_time(player, id) } else { 0.0 };
            let old = self.shown.get(id).map(|(stamp, _)| *stamp);
            let is_current = old.is_some_and(|old| (old.compile, old.seconds) == (compile, seconds));
            (!is_current)
                .then(|| (old.map_or(-1.0, |old| old.round), Stamp { compile, seconds, round }, id.clone()))
        };
        let mut nodes: Vec<_> = visible.iter().filter(|_| !self.is_waiting).filter_map(stale).collect();
        let wait = self.last_request + INTERVAL_SECONDS - round;
        if nodes.is_empty() {
            return;
        } else if wait > 0.0 {
            return context.request_repaint_after_secs(wait as f32);
        }
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nodes = nodes.into_iter().map(|(_, stamp, id)| (stamp, id)).collect();
        let request = Request {
            compiled: compiled.clone(),
            nodes,
            scale: context.pixels_per_point(),
            is_pixel_art: player.reel.as_ref().is_some_and(|reel| reel.view.pixel_art),
            cancel: player.cancel_flag(),
        };
        self.is_waiting = self.requests.send(request).is_ok();
        self.last_request = round;
    }
}

impl Face<ColorImage> {
    fn loaded(self, context: &egui::Context) -> Face<TextureHandle> {
        match self {
            Self::Nothing => Face::Nothing,
            Self::Picture(image) => {
                Face::Picture(context.load_texture("thumbnail", image, TextureOptions::LINEAR))
            }
            Self::Plot(lines, seconds) => Face::Plot(lines, seconds),
            Self::Outline(lines) => Face::Outline(lines),
            Self::Colors(colors, seconds) => Face::Colors(colors, seconds),
        }
    }
}

pub(crate) fn local_time(player: &Player, id: &str) -> f64 {
    player.shot.as_ref().map_or(player.seconds(), |shot| shot.now.at(id))
}
