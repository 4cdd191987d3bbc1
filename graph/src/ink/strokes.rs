//! Times a pen along a path, and draws what it has written so far.

use std::{ops::Range, sync::Arc};

use kurbo::{BezPath, CubicBez, ParamCurve, PathEl, Point, Rect, Vec2};

use super::{frame_of, inked, trail::Trail};
use crate::{
    Color, Picture, Quad, Texture,
    limits::{self, LimitError},
    path::{arc_length, cubic, unit},
};

/// Curves are followed in steps of about this length.
const STEP_PIXELS: f64 = 2.0;
/// At full `slowdown`, a radian of turning takes as long as this much straight line.
const PIXELS_PER_RADIAN: f64 = 14.0;
/// The pen slows over this many steps before and after a turn.
const BRAKING_STEPS: usize = 3;
/// The pen presses down, and lifts, over this distance.
const TAPER_PIXELS: f64 = 14.0;

/// Settles which pixels a line through whole coordinates fills: those that a pen code stamps.
const TIE_BREAK: Vec2 = Vec2::new(0.01, 0.01);

/// How the pen is moved.
#[derive(Clone, Copy)]
pub(crate) struct PenSettings {
    pub(crate) pixels_per_second: f64,
    pub(crate) slowdown: f64,
    pub(crate) lift_seconds: f64,
    pub(crate) pressure: f64,
}

/// A point that the pen passes.
#[derive(Clone, Copy)]
pub(super) struct PenSample {
    pub(super) at: Point,
    pub(super) seconds: f64,
    /// The share of the pen's width.
    pub(super) weight: f64,
    /// Whether the pen was on the paper on its way here.
    pub(super) is_joined: bool,
}

pub(crate) struct Strokes {
    pub(super) samples: Vec<PenSample>,
    bounds: Rect,
}

impl Strokes {
    /// `times` is empty, or has the time of each element of the path.
    pub(crate) fn new(path: &BezPath, settings: PenSettings, mut times: &[f64]) -> Result<Self, LimitError> {
        let mut samples: Vec<PenSample> = Vec::new();
        let subpaths: Vec<&[PathEl]> =
            path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).collect();
        for stroke in &subpaths {
            let own_times = times.split_off(..stroke.len()).unwrap_or_default();
            // A move that leads nowhere is no stroke, unless it is all there is.
            if stroke.len() == 1 && subpaths.len() > 1 {
                continue;
            }
            let points = flatten(stroke)?;
            let start = samples.last().map_or(0.0, |last| last.seconds + settings.lift_seconds);
            let mut written = settings.write(&points, start);
            retime(&mut written, &points, stroke, own_times);
            samples.extend(written);
            limits::PEN_MARKS.check(samples.len())?;
        }
        let bounds =
            samples.iter().map(|sample| Rect::from_points(sample.at, sample.at)).reduce(|a, b| a.union(b));
        Ok(Self { samples, bounds: bounds.unwrap_or_default() })
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples.last().map_or(0.0, |last| last.seconds)
    }

    /// Speeds the writing up or slows it down to take this long.
    pub(crate) fn fit(&mut self, seconds: f64) {
        let own = self.seconds();
        if own > 0.0 {
            self.samples.iter_mut().for_each(|sample| sample.seconds = sample.seconds / own * seconds);
        }
    }

    /// Between strokes the pen glides to the next one.
    pub(crate) fn pen(&self, seconds: f64) -> Point {
        self.reached(seconds).1.map_or(Point::ZERO, |tip| tip.at)
    }

    /// Draws what has been written after so many seconds, at a width and in a colour. With a `fixed_width`,
    /// finished marks are made only once.
    pub(crate) fn painter(self: Arc<Self>, fixed_width: Option<f64>) -> impl Fn(f64, f64, Color) -> Picture {
        let trail = fixed_width.map(|width| {
            let strokes = self.clone();
            Trail::new(self.samples.len(), self.inked_bounds(width), move |samples| {
                strokes.marks(samples, width)
            })
        });
        move |seconds, width, color| {
            let (passed, tip) = self.reached(seconds);
            let frame = frame_of(self.inked_bounds(width));
            let is_blank = width <= 0.0 || (seconds <= 0.0 && self.seconds() > 0.0);
            let Some(&last) = passed.last().filter(|_| !is_blank) else {
                return Picture::mesh(Vec::new(), frame);
            };
            let tip = tip.filter(|tip| tip.is_joined).into_iter().flat_map(|tip| tip.marks(last, width));
            match &trail {
                Some(trail) => trail.picture(passed.len(), tip.collect(), color),
                None => {
                    let mut marks = self.marks(0..passed.len(), width);
                    marks.extend(tip);
                    inked(Picture::mesh(marks, frame), frame, color)
                }
            }
        }
    }

    fn inked_bounds(&self, width: f64) -> Rect {
        self.bounds.inflate(width / 2.0, width / 2.0)
    }

    fn marks(&self, samples: Range<usize>, width: f64) -> Vec<Quad> {
        samples
            .flat_map(|index| self.samples[index].marks(self.samples[index.saturating_sub(1)], width))
            .collect()
    }

    /// The samples that the pen has passed, and where it is.
    fn reached(&self, seconds: f64) -> (&[PenSample], Option<PenSample>) {
        let (passed, ahead) =
            self.samples.split_at(self.samples.partition_point(|sample| sample.seconds <= seconds + 1e-9));
        let tip = passed.last().map(|&from| {
            let Some(&to) = ahead.first() else { return PenSample { is_joined: false, ..from } };
            let share = ((seconds - from.seconds) / (to.seconds - from.seconds)).max(0.0);
            let share = if to.is_joined { share } else { share * share * (3.0 - 2.0 * share) };
            PenSample {
                at: from.at.lerp(to.at, share),
                weight: from.weight + (to.weight - from.weight) * share,
                ..to
            }
        });
        (passed, tip)
    }
}

impl PenSample {
    /// The line that leads here from the sample `before`, if the pen was down, and a disc.
    fn marks(self, before: Self, width: f64) -> impl Iterator<Item = Quad> {
        let from = before.at + TIE_BREAK;
        let to = self.at + TIE_BREAK;
        let line = unit(to - from).filter(|_| self.is_joined).map(|along| {
            let side = along.turn_90() * width / 2.0;
            let near = side * before.weight;
            let far = side * self.weight;
            Quad::new(Texture::solid(), [from - near, to - far, to + far, from + near])
        });
        let diameter = width * self.weight;
        line.into_iter()
            .chain([Quad::upright(Texture::ellipse(), Rect::from_center_size(to, (diameter, diameter)))])
    }
}

/// Points along one stroke, each with its true distance from the start.
fn flatten(stroke: &[PathEl]) -> Result<Vec<(Point, f64)>, LimitError> {
    let mut points: Vec<(Point, f64)> =
        stroke.first().and_then(PathEl::end_point).map(|start| (start, 0.0)).into_iter().collect();
    let mut distance = 0.0;
    let measured = kurbo::segments(stroke.iter().copied()).map(cubic).map(|curve| (curve, arc_length(curve)));
    for (curve, length) in measured.filter(|(_, length)| *length > 0.0) {
        let steps = (length / STEP_PIXELS).ceil().clamp(4.0, 400.0);
        for step in 0..steps as u32 {
            let piece: CubicBez = curve.subsegment(f64::from(step) / steps..f64::from(step + 1) / steps);
            distance += arc_length(piece);
            points.push((piece.p3, distance));
        }
        limits::PEN_MARKS.check(points.len())?;
    }
    Ok(points)
}

/// Moves evenly from each element's time to the next one's.
fn retime(samples: &mut [PenSample], points: &[(Point, f64)], stroke: &[PathEl], times: &[f64]) {
    let lengths = kurbo::segments(stroke.iter().copied()).map(cubic).map(arc_length);
    let reached = std::iter::once(0.0).chain(lengths).scan(0.0, |sum: &mut f64, length: f64| {
        *sum += length;
        Some(*sum)
    });
    let knots: Vec<(f64, f64)> = reached.zip(times.iter().copied()).collect();
    for (sample, (_, distance)) in samples.iter_mut().zip(points).filter(|_| !knots.is_empty()) {
        let next = knots.partition_point(|(reached, _)| reached + 1e-6 < *distance).min(knots.len() - 1);
        let (from, start) = knots[next.saturating_sub(1)];
        let (to, end) = knots[next];
        sample.seconds =
            if to > from { start + (end - start) * ((distance - from) / (to - from)).min(1.0) } else { end };
    }
}

impl PenSettings {
    fn write(self, points: &[(Point, f64)], start_seconds: f64) -> Vec<PenSample> {
        let headings: Vec<Vec2> =
            points.array_windows().map(|[from, to]| unit(to.0 - from.0).unwrap_or_default()).collect();
        let mut delays = vec![0.0; headings.len()];
        for (before, [a, b]) in headings.array_windows().enumerate() {
            let turn = libm::atan2(a.cross(*b), a.dot(*b)).abs();
            let near = &mut delays[(before + 1).saturating_sub(BRAKING_STEPS)
                ..(before + 1 + BRAKING_STEPS).min(headings.len())];
            let each = self.slowdown * PIXELS_PER_RADIAN * turn / near.len() as f64;
            near.iter_mut().for_each(|delay| *delay += each);
        }
        let length = points.last().map_or(0.0, |last| last.1);
        let mut delayed = 0.0;
        let sample = |(index, &(at, distance)): (usize, &(Point, f64))| {
            delayed += index.checked_sub(1).map_or(0.0, |step| delays[step]);
            let near =
                &headings[index.saturating_sub(BRAKING_STEPS)..(index + BRAKING_STEPS).min(headings.len())];
            // A hand presses hardest on the way down, and in the middle of a stroke that is long enough to have one.
            let downwards = near.iter().map(|heading| heading.y).sum::<f64>() / near.len().max(1) as f64;
            let landed = (distance.min(length - distance) / TAPER_PIXELS).min(1.0);
            let press = (0.68 + 0.32 * downwards) * (0.35 + 0.65 * landed.sqrt());
            let weight = if length < 2.0 { 1.0 } else { 1.0 - self.pressure * (1.0 - press) };
            PenSample {
                at,
                seconds: start_seconds + (distance + delayed) / self.pixels_per_second,
                weight,
                is_joined: index > 0,
            }
        };
        points.iter().enumerate().map(sample).collect()
    }
}
