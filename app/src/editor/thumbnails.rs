//! Small pictures and plots of nodes, made on a thread of their own.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant},
};

use eframe::egui::{self, Color32, ColorImage, Pos2, Rect, Stroke, TextureHandle, TextureOptions, pos2};
use flipwire_gpu::{Backend, Renderer, View};
use flipwire_graph::{
    Anim, Animatable, Cancel, Compiled, DrawList, Length, Picture, Sampler, Value,
    kurbo::{self, Affine, PathEl},
};

use super::{edits::duration, player::Player, theme};

pub(super) const SIZE: [f32; 2] = [134.0, 52.0];
const PLOT_POINTS: u32 = 72;
/// A round of thumbnails stops after this long, and the next starts no sooner than this after it began.
const BUDGET: Duration = Duration::from_millis(25);
const INTERVAL_SECONDS: f64 = 0.08;

pub(super) struct Thumbnails {
    requests: Sender<Request>,
    replies: Receiver<Vec<(Stamp, String, Face<ColorImage>)>>,
    shown: HashMap<String, (Stamp, Face<TextureHandle>)>,
    /// Counts the compiles, of which it holds the last.
    compiled: Option<(u64, Arc<Compiled>)>,
    is_waiting: bool,
    last_request: f64,
}

/// What a thumbnail was made from: which compile, when in the clip, and in which round.
#[derive(Clone, Copy)]
struct Stamp {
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

enum Face<Image> {
    Nothing,
    Picture(Image),
    /// Lines in the unit square, and the seconds that its width stands for.
    Plot(Vec<Vec<Pos2>>, f64),
    /// A line whose shape must be kept.
    Outline(Vec<Vec<Pos2>>),
    Colors(Vec<Color32>, f64),
}

impl Thumbnails {
    pub(super) fn new(context: egui::Context) -> Self {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel::<Request>(), mpsc::channel());
        std::thread::spawn(move || {
            let Ok(mut renderer) = Renderer::new(Backend::Cpu) else { return };
            let mut fits = HashMap::new();
            for request in inbox {
                let (start, mut sampler) = (Instant::now(), Sampler::with_cancel(request.cancel.clone()));
                let in_time = request
                    .nodes
                    .iter()
                    .enumerate()
                    .take_while(|(index, _)| *index == 0 || start.elapsed() < BUDGET);
                let faces = in_time.map(|(_, (stamp, id))| {
                    let face = super::crash::contained(|| match request.compiled.value(id) {
                        Ok(Value::Picture(clip)) => {
                            let fit = fits.entry(id.clone()).or_insert((0, None));
                            if fit.0 != stamp.compile {
                                *fit = (stamp.compile, extent(clip, &mut sampler));
                            }
                            picture(clip, stamp.seconds, fit.1, &request, &mut sampler, &mut renderer)
                        }
                        value => value.ok().and_then(|value| plot(value, stamp.seconds, &mut sampler)),
                    });
                    (*stamp, id.clone(), face.ok().flatten().unwrap_or(Face::Nothing))
                });
                outbox
                    .send(
                        faces
                            .collect::<Vec<_>>()
                            .into_iter()
                            .filter(|_| !request.cancel.is_cancelled())
                            .collect(),
                    )
                    .ok();
                context.request_repaint();
            }
        });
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
    pub(super) fn refresh(&mut self, context: &egui::Context, player: &Player, visible: &[String]) {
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
            let (seconds, old) = (
                if is_live { local_time(player, id) } else { 0.0 },
                self.shown.get(id).map(|(stamp, _)| *stamp),
            );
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
        (self.is_waiting, self.last_request) = (self.requests.send(request).is_ok(), round);
    }

    /// Returns what kind of thing it painted.
    pub(super) fn paint(
        &self,
        painter: &egui::Painter,
        area: Rect,
        id: &str,
        player: &Player,
    ) -> Option<&'static str> {
        painter.rect_filled(area, 3.0, theme::WELL);
        let (inner, face) = (area.shrink(area.height() / 12.0), &self.shown.get(id)?.1);
        let lines = |lines: &[Vec<Pos2>], area: Rect| {
            for (line, color) in lines.iter().zip(theme::COMPONENTS.iter().cycle()) {
                painter.line(
                    line.iter().map(|point| area.lerp_inside(point.to_vec2())).collect(),
                    Stroke::new(1.3, *color),
                );
            }
        };
        let playhead = |seconds: f64| {
            let is_endless = player
                .compiled
                .as_ref()
                .and_then(|compiled| compiled.value(id).ok())
                .is_some_and(|value| value.length().finite().is_none());
            let share = local_time(player, id) / seconds;
            let share = if is_endless { share.fract() } else { share.min(1.0) };
            painter.vline(
                inner.left() + inner.width() * share as f32,
                area.y_range(),
                Stroke::new(1.0, theme::DIM_TEXT),
            );
        };
        match face {
            Face::Nothing => return None,
            Face::Picture(texture) => {
                let size = texture.size_vec2() * (area.shrink(1.0).size() / texture.size_vec2()).min_elem();
                painter.image(
                    texture.id(),
                    Rect::from_center_size(area.center(), size),
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            Face::Outline(outline) => lines(
                outline,
                Rect::from_center_size(
                    inner.center(),
                    egui::Vec2::from(SIZE) * (inner.size() / egui::Vec2::from(SIZE)).min_elem(),
                ),
            ),
            Face::Plot(curves, seconds) => {
                lines(curves, inner);
                playhead(*seconds);
            }
            Face::Colors(colors, seconds) => {
                theme::checkerboard(painter, inner);
                painter.add(gradient(colors, inner));
                playhead(*seconds);
            }
        }
        Some(if matches!(face, Face::Picture(_)) { "Picture" } else { "Plot" })
    }
}

const ASPECT: f64 = (SIZE[0] / SIZE[1]) as f64;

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

fn local_time(player: &Player, id: &str) -> f64 {
    player.shot.as_ref().map_or(player.seconds(), |shot| shot.now.at(id))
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
) -> Option<Face<ColorImage>> {
    let mut list = DrawList::default();
    list.fill(&sampler.sample(clip, seconds).ok()?).ok()?;
    let extent = extent.or(list.bounds())?;
    let zoom = f64::from(request.scale)
        * (f64::from(SIZE[0]) / extent.width()).min(f64::from(SIZE[1]) / extent.height());
    let mut view = View::new([extent.width(), extent.height()].map(|side| ((side * zoom) as u32).max(1)));
    view.transform = fitting(extent, kurbo::Vec2::new(view.size[0].into(), view.size[1].into()));
    view.pixel_art = request.is_pixel_art && zoom >= 1.0;
    let frame = renderer.render(&list, &view).ok()?;
    Some(Face::Picture(ColorImage::from_rgba_unmultiplied(
        view.size.map(|side| side as usize),
        frame.pixels().as_flattened(),
    )))
}

fn plot(value: &Value, seconds: f64, sampler: &mut Sampler) -> Option<Face<ColorImage>> {
    let curves = |seconds: f64, curves: Vec<Vec<f64>>| {
        let [low, high] = [f64::min, f64::max]
            .map(|pick| curves.iter().flatten().copied().reduce(pick).unwrap_or_default());
        let height = |value: f64| if high > low { ((high - value) / (high - low)) as f32 } else { 0.5 };
        let line = |curve: &Vec<f64>| {
            curve
                .iter()
                .enumerate()
                .map(|(step, value)| pos2(step as f32 / (curve.len() - 1) as f32, height(*value)))
                .collect()
        };
        Face::Plot(curves.iter().map(line).collect(), seconds)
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
        Value::Color(clip) => spread(clip, PLOT_POINTS, sampler)
            .map(|(seconds, colors)| Face::Colors(colors.into_iter().map(theme::color32).collect(), seconds)),
        Value::Path(clip) => {
            let (path, mut lines) = (sampler.sample(clip, seconds).ok()?, Vec::<Vec<Pos2>>::new());
            kurbo::flatten(
                fitting(path.control_box(), kurbo::Vec2::new(ASPECT, 1.0)) * &*path,
                0.005,
                |element| {
                    lines.extend(matches!(element, PathEl::MoveTo(_)).then(Vec::new));
                    lines.last_mut().into_iter().for_each(|line| {
                        line.extend(element.end_point().map(|at| pos2((at.x / ASPECT) as f32, at.y as f32)))
                    });
                },
            );
            Some(Face::Outline(lines))
        }
        _ => None,
    }
}

/// The colours from left to right. One mesh, as translucent strips would darken where they overlap.
fn gradient(colors: &[Color32], area: Rect) -> egui::Mesh {
    let (mut mesh, width) = (egui::Mesh::default(), area.width() / colors.len() as f32);
    for (index, color) in colors.iter().enumerate() {
        let left = area.left() + width * index as f32;
        mesh.add_colored_rect(area.with_min_x(left).with_max_x(left + width), *color);
    }
    mesh
}
