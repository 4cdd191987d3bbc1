//! Samples and draws thumbnails.

use std::{
    collections::HashMap,
    sync::mpsc::{Receiver, Sender},
    time::{Duration, Instant},
};

use flipwire_gpu::{Backend, Frame, Renderer, View};
use flipwire_graph::{
    Anim, Animatable, DrawList, Length, Picture, Sampler, Value,
    kurbo::{self, Affine, PathEl},
};

use super::{Request, Revision, Round, SIZE, Thumbnail};
use crate::editor::{
    preview::stick_figure,
    project::{
        background::{Waker, catch_panic},
        edits::duration,
    },
};

const PLOT_POINTS: u32 = 72;
/// A round stops after this long.
const BUDGET: Duration = Duration::from_millis(25);
const ASPECT: f64 = (SIZE[0] / SIZE[1]) as f64;

pub(super) fn serve<Image>(
    inbox: &Receiver<Request>,
    outbox: &Sender<Round<Image>>,
    waker: &Waker,
    to_image: fn(&Frame) -> Image,
) {
    let Ok(mut renderer) = Renderer::new(Backend::Cpu) else { return };
    // Each picture's extent, and the compile that it was found for.
    let mut fits = HashMap::new();
    for request in inbox {
        let start = Instant::now();
        let mut sampler = Sampler::with_cancel(request.cancel.clone());
        let mut make = |revision: &Revision, id: &String| {
            sampler.set_moment(revision.moment.and(request.moment.clone()));
            let clip = match request.compiled.value(id).ok()? {
                Value::Picture(clip) => clip.clone(),
                Value::Pose(clip) => stick_figure::of(clip),
                value => return plot(value, revision.seconds, &mut sampler),
            };
            let fit = fits.entry(id.clone()).or_insert((0, None));
            if fit.0 != revision.compile || revision.moment.is_some() {
                *fit = (revision.compile, extent(&clip, &mut sampler));
            }
            let frame = picture(&clip, revision.seconds, fit.1, &request, &mut sampler, &mut renderer)?;
            Some(Thumbnail::Picture(to_image(&frame)))
        };
        let mut round = Round::new();
        for (revision, id) in &request.nodes {
            let thumbnail = catch_panic(|| make(revision, id)).ok().flatten().unwrap_or(Thumbnail::Nothing);
            round.push((id.clone(), (*revision, thumbnail)));
            if start.elapsed() >= BUDGET {
                break;
            }
        }
        outbox.send(if request.cancel.is_cancelled() { Round::new() } else { round }).ok();
        waker.wake();
    }
}

/// The seconds that a thumbnail covers, and the values at `count` + 1 even steps through them.
fn spread<T: Animatable>(clip: &Anim<T>, count: u32, sampler: &mut Sampler) -> Option<(f64, Vec<T>)> {
    let seconds = duration::span(clip.length()).unwrap_or(4.0);
    let steps = 0..=if clip.length() == Length::STILL { 1 } else { count };
    Some((
        seconds,
        steps
            .map(|step| sampler.sample(clip, seconds * f64::from(step) / f64::from(count)).ok())
            .collect::<Option<_>>()?,
    ))
}

fn extent(clip: &Anim<Picture>, sampler: &mut Sampler) -> Option<kurbo::Rect> {
    spread(clip, 8, sampler)?.1.iter().filter_map(Picture::frame).reduce(|a, b| a.union(b))
}

/// Maps `extent` into the middle of a box of `size`.
fn fitting(extent: kurbo::Rect, size: kurbo::Vec2) -> Affine {
    let scale = (size.x / extent.width()).min(size.y / extent.height()).min(1e6);
    Affine::translate(size / 2.0).pre_scale(scale).pre_translate(-extent.center().to_vec2())
}

fn picture(
    clip: &Anim<Picture>,
    seconds: f64,
    extent: Option<kurbo::Rect>,
    request: &Request,
    sampler: &mut Sampler,
    renderer: &mut Renderer,
) -> Option<Frame> {
    let mut list = DrawList::default();
    list.fill(&sampler.sample(clip, seconds).ok()?).ok()?;
    let extent = extent.or(list.bounds())?;
    let zoom = f64::from(request.scale)
        * (f64::from(SIZE[0]) / extent.width()).min(f64::from(SIZE[1]) / extent.height());
    let mut view = View::new([extent.width(), extent.height()].map(|side| ((side * zoom) as u32).max(1)));
    view.transform = fitting(extent, kurbo::Vec2::new(view.size[0].into(), view.size[1].into()));
    view.pixel_art = request.is_pixel_art && zoom >= 1.0;
    renderer.render(&list, &view).ok()
}

fn plot<Image>(value: &Value, seconds: f64, sampler: &mut Sampler) -> Option<Thumbnail<Image>> {
    let curves = |seconds: f64, curves: Vec<Vec<f64>>| {
        let values = || curves.iter().flatten().copied();
        let low = values().reduce(f64::min).unwrap_or_default();
        let high = values().reduce(f64::max).unwrap_or_default();
        let height = |value: f64| if high > low { ((high - value) / (high - low)) as f32 } else { 0.5 };
        let line = |curve: &Vec<f64>| {
            curve
                .iter()
                .enumerate()
                .map(|(step, value)| [step as f32 / (curve.len() - 1) as f32, height(*value)])
                .collect()
        };
        Thumbnail::Plot(curves.iter().map(line).collect(), seconds)
    };
    match value {
        Value::Number(clip) => {
            spread(clip, PLOT_POINTS, sampler).map(|(seconds, values)| curves(seconds, vec![values]))
        }
        Value::Vec2(clip) => spread(clip, PLOT_POINTS, sampler).map(|(seconds, values)| {
            curves(
                seconds,
                <[Vec<f64>; 2]>::from(values.iter().map(|value| (value.x, value.y)).unzip()).into(),
            )
        }),
        Value::Color(clip) => {
            spread(clip, PLOT_POINTS, sampler).map(|(seconds, colors)| Thumbnail::Colors(colors, seconds))
        }
        Value::Path(clip) => {
            let path = sampler.sample(clip, seconds).ok()?;
            let mut lines = Vec::<Vec<[f32; 2]>>::new();
            kurbo::flatten(
                fitting(path.control_box(), kurbo::Vec2::new(ASPECT, 1.0)) * &*path,
                0.005,
                |element| {
                    lines.extend(matches!(element, PathEl::MoveTo(_)).then(Vec::new));
                    lines.last_mut().into_iter().for_each(|line| {
                        line.extend(element.end_point().map(|at| [(at.x / ASPECT) as f32, at.y as f32]))
                    });
                },
            );
            Some(Thumbnail::Outline(lines))
        }
        _ => None,
    }
}
