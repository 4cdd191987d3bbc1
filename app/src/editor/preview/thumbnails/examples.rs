//! Short films of the examples, drawn once on a thread of their own.

use std::sync::mpsc::{self, Receiver};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Frame, Renderer, View};
use flipwire_graph::{
    Anim, Cancel, Compiler, DrawList, Picture, Sampler, kurbo::Affine, with_room_for_scripts,
};

use crate::{
    editor::project::{
        background::{Waker, catch_panic},
        edits::duration,
    },
    project::Project,
};

const FPS: f64 = 15.0;
/// A clip that would need more is shown at a lower rate.
const MOST_FRAMES: usize = 64;
/// Only so much of a longer clip is shown.
const LONGEST_SECONDS: f64 = 6.0;
/// How far through its film an example's first picture is taken. Many begin with nothing.
const POSTER_SHARE: f64 = 0.4;

/// Frames that play round and round. `Image` is whatever the interface paints pixels from.
pub(crate) struct Film<Image> {
    pub(crate) frames: Vec<Image>,
    pub(crate) seconds: f64,
}

/// The thread's other end. The thread stops when all films are made, or when this is dropped.
pub(crate) struct FilmMaker<Image> {
    films: Receiver<(usize, Film<Image>)>,
    cancel: Cancel,
}

/// An example's clip, fitted to the size of its film.
struct FilmSource {
    clip: Anim<Picture>,
    view: View,
    seconds: f64,
}

impl<Image: Send + 'static> FilmMaker<Image> {
    /// Makes a still of each project, and then a film of each, to fit `size` pixels.
    pub(crate) fn start(
        projects: Vec<Project>,
        size: [f32; 2],
        waker: Waker,
        to_image: fn(&Frame) -> Image,
    ) -> Self {
        let (outbox, films) = mpsc::channel();
        let cancel = Cancel::default();
        let flag = cancel.clone();
        let deliver = move |index, frames: Vec<Frame>, seconds| {
            // Sending fails only once the screen has closed.
            outbox.send((index, Film { frames: frames.iter().map(to_image).collect(), seconds })).ok();
            waker.wake();
        };
        std::thread::spawn(move || {
            with_room_for_scripts(|| catch_panic(|| make(&projects, size, &flag, deliver)).ok())
        });
        Self { films, cancel }
    }

    /// The films that have been finished since the last call, each with its project's index.
    pub(crate) fn finished(&self) -> impl Iterator<Item = (usize, Film<Image>)> {
        self.films.try_iter()
    }
}

impl<Image> Drop for FilmMaker<Image> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

fn make(projects: &[Project], size: [f32; 2], cancel: &Cancel, deliver: impl Fn(usize, Vec<Frame>, f64)) {
    let Ok(mut renderer) = Renderer::new(Backend::Cpu) else { return };
    let mut sources = Vec::new();
    for (index, project) in projects.iter().enumerate().take_while(|_| !cancel.is_cancelled()) {
        let Some(source) = FilmSource::of(project, size) else { continue };
        if let Some(poster) = source.frame(POSTER_SHARE, &mut renderer, cancel) {
            deliver(index, vec![poster], source.seconds);
        }
        sources.push((index, source));
    }
    for (index, source) in sources {
        let count = ((source.seconds * FPS).round() as usize).clamp(1, MOST_FRAMES);
        let frames = (0..count).map(|frame| source.frame(frame as f64 / count as f64, &mut renderer, cancel));
        if let Some(frames) = frames.collect() {
            deliver(index, frames, source.seconds);
        }
    }
}

impl FilmSource {
    fn of(project: &Project, size: [f32; 2]) -> Option<Self> {
        let compiled = Compiler::new(project.files()).compile(&project.document);
        // A live example would stand still, so it is shown as its preset exports it, under a take.
        let preset =
            project.document.exports().map(|(_, preset)| preset).find(|preset| preset["take"].is_string());
        let setting = |key: &str| preset.and_then(|preset| preset[key].as_str());
        let mut output = compiled.output(setting("clip")).ok()?;
        if let Some(take) = setting("take") {
            output.clip = output.clip.under(&compiled.take(take).ok()?).ok()?;
        }
        let seconds = duration::span(output.clip.length()).unwrap_or(LONGEST_SECONDS).min(LONGEST_SECONDS);
        let export = Export::new(output);
        let mut view = export.view().ok()?;
        let zoom = f64::min(
            f64::from(size[0]) / f64::from(view.size[0]),
            f64::from(size[1]) / f64::from(view.size[1]),
        );
        // Pixel art is drawn as it is, and only then scaled.
        if !view.pixel_art || zoom < 0.5 {
            view.size = view.size.map(|side| ((f64::from(side) * zoom) as u32).max(1));
            view.transform = Affine::scale(zoom) * view.transform;
            view.pixel_art = false;
        }
        Some(Self { clip: export.output.clip, view, seconds })
    }

    /// The frame a share of the way through; `None` once it is no longer wanted.
    fn frame(&self, share: f64, renderer: &mut Renderer, cancel: &Cancel) -> Option<Frame> {
        if cancel.is_cancelled() {
            return None;
        }
        let picture = Sampler::with_cancel(cancel.clone()).sample(&self.clip, share * self.seconds).ok()?;
        let mut list = DrawList::default();
        list.fill(&picture).ok()?;
        renderer.render(&list, &self.view).ok()
    }
}
